package page

import (
	"fmt"
	"html/template"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score/similarity"
)

// The page lists at most maxListed pairs, and shows the sources of at most maxOpened.
const maxListed, maxOpened = 1000, 100

// A similarView is what the template of the similar pairs is given.
type similarView struct {
	Pairs    []pairView
	Total    int // of all pairs
	Median   float64
	Bars     []bar
	Warnings []string
	Policy   string
	CSS      template.CSS
	Script   template.JS
}

type pairView struct {
	similarity.Pair
	Number  int
	AsHigh  int    // how many other pairs score at least as much
	Sources []pane // two, or none if the page has no room for them
}

// A bar is one range of scores in the histogram, whose sides are 100 long.
type bar struct {
	From, To, Pairs int // From and To are percentages
	Height          float64
}

// WriteSimilar writes the top pairs of a comparison, each side by side, or all if top is 0.
func WriteSimilar(w io.Writer, c *similarity.Comparison, top int) error {
	css, script := SimilarAssets()
	css = joinAssets("assets/base.css") + "body { max-width: 96rem; }\n" + css
	v := newSimilarView(c, top)
	v.Policy, v.CSS, v.Script = policy(css, script), template.CSS(css), template.JS(script)
	return similarTemplate().Execute(w, v)
}

// SimilarAssets returns the style sheet and the module that a page with SimilarPairs must load.
func SimilarAssets() (css, script string) {
	return joinAssets("assets/similar/*.css"), joinAssets("assets/similar/*.js")
}

// SimilarPairs returns what WriteSimilar shows, as markup for another page.
func SimilarPairs(c *similarity.Comparison, top int) (template.HTML, error) {
	var markup strings.Builder
	err := similarTemplate().ExecuteTemplate(&markup, "pairs", newSimilarView(c, top))
	return template.HTML(markup.String()), err
}

func newSimilarView(c *similarity.Comparison, top int) similarView {
	if top == 0 || top > maxListed {
		top = maxListed
	}
	scores := c.Scores()
	v := similarView{Total: scores.Pairs(), Median: scores.Median(), Bars: histogram(scores), Warnings: c.Warnings}
	room := maxBytes
	for i, pair := range c.Top(top) {
		p := pairView{Pair: pair, Number: i + 1, AsHigh: scores.AtLeast(pair.Score) - 1}
		if i < maxOpened && room > 0 {
			a, b := c.Listings(pair)
			left, right := fmt.Sprintf("a%d-", p.Number), fmt.Sprintf("b%d-", p.Number)
			p.Sources = []pane{newPane(pair.A, a, left, right), newPane(pair.B, b, right, left)}
			room -= p.Sources[0].size + p.Sources[1].size
		}
		v.Pairs = append(v.Pairs, p)
	}
	return v
}

func similarTemplate() *template.Template {
	return template.Must(template.New("page.html").Funcs(report.Functions).Funcs(template.FuncMap{
		"join":    strings.Join,
		"score":   func(x float64) string { return fmt.Sprintf("%.2f", x) },
		"percent": func(x float64) string { return fmt.Sprintf("%.1f", 100*x) },
	}).ParseFS(assets, "assets/similar/*.html"))
}

// histogram has a logarithmic height, so that one pair shows beside thousands.
func histogram(scores *similarity.Scores) []bar {
	const width = 2
	bars := make([]bar, 100/width)
	most := 1
	higher := 0
	for i := range slices.Backward(bars) {
		bars[i].Pairs = scores.AtLeast(float64(i*width)/100) - higher
		higher, most = higher+bars[i].Pairs, max(most, bars[i].Pairs)
	}
	for i := range bars {
		b := &bars[i]
		b.From, b.To = i*width, (i+1)*width
		b.Height = math.Round(100 * math.Log1p(float64(b.Pairs)) / math.Log1p(float64(most)))
	}
	return bars
}

// maxPaneLines is how many lines of one entry are shown.
const maxPaneLines = 6000

// A pane is one entry's sources, cut into lines and marked.
type pane struct {
	Entry string
	Files []paneFile
	Cut   bool // it has more than maxPaneLines
	size  int  // roughly, in bytes of HTML
}

type paneFile struct {
	Name  string
	Lines [][]span
}

// A span is a part of a line.
type span struct {
	Text  string
	Class string // "" unless it is in a passage
	// The first span of a match has its number, and links to the other pane's.
	Match    int
	ID, Link string
}

// newPane lays out a listing. The ids of its matches begin with own, and those of the other pane's with other.
func newPane(entry string, listing similarity.Listing, own, other string) pane {
	const colours, markupPerSpan = 6, 50
	p := pane{Entry: entry}
	passages, room := listing.Passages, maxPaneLines
	for i, file := range listing.Files {
		lines := [][]span{nil}
		// add appends text to the last line, and starts a new line after each line end.
		add := func(text string, s span) {
			for part := range strings.Lines(text) {
				if room == 0 {
					p.Cut = true
					return
				}
				content, ended := strings.CutSuffix(part, "\n")
				s.Text = report.PlainLines(content)
				lines[len(lines)-1] = append(lines[len(lines)-1], s)
				s, p.size = span{Class: s.Class}, p.size+len(s.Text)+markupPerSpan
				if ended {
					lines, room = append(lines, nil), room-1
				}
			}
		}
		at := 0
		for ; len(passages) > 0 && passages[0].File == i; passages = passages[1:] {
			passage, s := passages[0], span{Class: "common"}
			if n := passage.Match; n != 0 {
				s = span{Class: fmt.Sprint("colour", n%colours), Match: n, ID: fmt.Sprint(own, n), Link: fmt.Sprint(other, n)}
			}
			add(file.Text[at:passage.Start], span{})
			add(file.Text[passage.Start:passage.End], s)
			at = passage.End
		}
		add(file.Text[at:], span{})
		if lines[len(lines)-1] == nil {
			lines = lines[:len(lines)-1]
		}
		p.Files = append(p.Files, paneFile{file.Name, lines})
	}
	return p
}
