// Package page writes a contest as one HTML file that needs no network.
//
// The leaderboard is plain HTML, so it shows even where scripts do not run.
// Everything else travels as JSON, for the scripts in assets to draw. What is
// bulky is compressed, and stays so until a reader asks for it: that is why a
// large page opens quickly.
package page

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"html/template"
	"io"
	"io/fs"
	"net"
	"strings"

	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score"
)

// maxBytes is the size that a page stays under, by leaving out the largest pictures and logs.
// A browser's time to open a page grows with its size, and this one keeps it within 2 s.
const maxBytes = 16_000_000

// Write writes the page. If it fails before the page is whole, it writes nothing.
func Write(w io.Writer, r Report) error { return write(w, r, maxBytes) }

func write(w io.Writer, r Report, limit int) error {
	c, err := newContent(r)
	if err != nil {
		return err
	}
	if !r.Public {
		if err := c.attach(limit); err != nil {
			return err
		}
	}
	// Only the finished page tells how much room the rest of it leaves.
	for {
		page, err := c.render()
		if err != nil {
			return err
		}
		excess := -limit
		for _, piece := range page {
			excess += len(piece)
		}
		if excess <= 0 || c.budget.total == 0 {
			_, err := new(net.Buffers(page)).WriteTo(w)
			return err
		}
		c.budget.trim(c.budget.total - excess - limit/100)
	}
}

//go:embed assets
var assets embed.FS

// A view is what the template is given.
type view struct {
	Report
	kind.Style
	Title      string
	Proven     bool // the optimum of every maze
	Omissions  []omission
	CloseCalls []string
	Comparison *report.Comparison

	Policy string
	CSS    template.CSS
	Script template.JS
}

// An omission lists the mazes on which an entry's attachments were left out.
type omission struct {
	Entry          string
	Drawings, Logs string
}

// dataElement opens the element that holds what the scripts are given.
const dataElement = `<script id="data" type="application/json">`

// render returns the page in pieces.
func (c *content) render() ([][]byte, error) {
	data, err := c.json()
	if err != nil {
		return nil, err
	}
	name, start := "page.html", "main();\n"
	if c.comparison != nil {
		name, start = "comparison.html", "showComparison();\n"
	}
	// The scripts share one scope. They only declare, until they are started.
	css, script := joinAssets("assets/*.css"), joinAssets("assets/*.js")+start
	v := view{Report: c.Report, Comparison: c.comparison, CloseCalls: score.DescribeCloseCalls(c.Board.CloseCalls), Style: c.kind.Style, Omissions: c.omissions(),
		Title:  cmp.Or(c.Board.Name, "Maze contest"),
		Policy: policy(css, script), CSS: template.CSS(css), Script: template.JS(script)}
	_, v.Proven = c.Board.Metric()
	var page bytes.Buffer
	err = templates().ExecuteTemplate(&page, name, v)
	all := insertAfter(page.Bytes(), dataElement, data)
	if len(c.Board.Standings) == 0 || c.comparison != nil {
		return all, err
	}
	var table pieces
	report.ReportTable(c.Board, c.kind.Style, !c.Public).WriteHTML(&table)
	return append(insertAfter(all[0], " data-standings>", table), all[1:]...), err
}

// pieces keeps what is written to it, and unlike a buffer never needs room for that twice.
type pieces [][]byte

func (p *pieces) Write(data []byte) (int, error) {
	*p = append(*p, bytes.Clone(data))
	return len(data), nil
}

func templates() *template.Template {
	return template.Must(template.New("page.html").Funcs(report.Functions).ParseFS(assets, "assets/*.html"))
}

// joinAssets returns the matching files as a browser will read them, with LF line ends.
func joinAssets(pattern string) string {
	var all []byte
	names, _ := fs.Glob(assets, pattern) // Reading embedded files cannot fail.
	for _, name := range names {
		text, _ := assets.ReadFile(name)
		all = append(append(all, text...), '\n')
	}
	return strings.ReplaceAll(string(all), "\r\n", "\n")
}

// policy lets the page use its own style and script, and nothing else: it can
// load nothing, and its script cannot turn a string into markup.
func policy(css, script string) string {
	digest := func(text string) string {
		sum := sha256.Sum256([]byte(text))
		return base64.StdEncoding.EncodeToString(sum[:])
	}
	return fmt.Sprintf("default-src 'none'; style-src 'sha256-%s'; script-src 'sha256-%s'; img-src data:; "+
		"base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'", digest(css), digest(script))
}

func (c *content) omissions() []omission {
	var omissions []omission
	for i, s := range c.budget.shares {
		var names [parts][]string
		for m, run := range s.runs {
			for part, leftOut := range run.leftOut {
				if leftOut {
					names[part] = append(names[part], c.Board.Mazes[m].Name)
				}
			}
		}
		if o := (omission{c.Board.Standings[i].Entry, list(names[drawingPart]), list(names[logsPart])}); o.Drawings+o.Logs != "" {
			omissions = append(omissions, o)
		}
	}
	return omissions
}

// list names the first few of some mazes.
func list(names []string) string {
	const most = 12
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}

// ViewerAssets returns the style sheet and the module that a page with a Viewer must load.
func ViewerAssets() (css, script string) {
	return joinAssets("assets/*.css"), joinAssets("assets/*.js") + "showAlone();\n"
}

// Viewer returns the report's viewer with the runs of the board's one entry, as markup for another page.
func Viewer(r Report) (template.HTML, error) {
	c, err := newContent(r)
	if err != nil {
		return "", err
	}
	if err := c.attach(maxBytes); err != nil {
		return "", err
	}
	data, err := c.json()
	if err != nil {
		return "", err
	}
	var markup strings.Builder
	err = templates().ExecuteTemplate(&markup, "viewer.html", view{Report: r, Style: c.kind.Style})
	fmt.Fprintf(&markup, "%s%s</script>", dataElement, bytes.Join(data, nil))
	return template.HTML(markup.String()), err
}
