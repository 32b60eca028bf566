package page

import (
	"encoding/base64"
	"html/template"
	"io"
	"iter"
	"strings"
	"sync"

	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

const sheetLogLines = 200

// A sheetView is what the template of the feedback is given.
type sheetView struct {
	score.Sheet
	Contest, Home string
	Pictures      iter.Seq[runView] // drawn one at a time, as the page is written
	Policy        string
	CSS           template.CSS
}

type runView struct {
	score.Run
	Position        int
	Image, MazeFile template.HTMLAttr // a src and an href; MazeFile is "" for a large maze
	Stdout, Stderr  string
	Input, Expected string // of a package's case
	HasPath         bool
}

var sheetTemplate = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("page.html").Funcs(report.Functions).Funcs(template.FuncMap{
		"runs": report.Runs, "addressee": report.Addressee, "version": report.DescribeVersion, "attachment": report.DescribeAttachment,
	}).ParseFS(assets, "assets/feedback/*.html"))
})

var sheetStyle = sync.OnceValues(func() (template.CSS, string) {
	css := joinAssets("assets/base.css") + joinAssets("assets/feedback/*.css")
	return template.CSS(css), policy(css, "")
})

// WriteSheet writes one entrant's feedback. The page has no script, so that a course system can show it.
// It links to home, the address of the contest's site, unless that is "".
func WriteSheet(w io.Writer, contest, home string, s score.Sheet, outputs report.Outputs) error {
	css, policy := sheetStyle()
	v := sheetView{Sheet: s, Contest: contest, Home: home, Policy: policy, CSS: css}
	var failure error
	v.Pictures = func(yield func(runView) bool) {
		for i, run := range s.Runs {
			if !report.HasPicture(run) {
				continue
			}
			var drawn runView
			if drawn, failure = newRunView(s.EntryReport, i, outputs); failure != nil || !yield(drawn) {
				return
			}
		}
	}
	if err := sheetTemplate().Execute(w, v); err != nil {
		return err
	}
	return failure
}

func newRunView(d score.EntryReport, position int, outputs report.Outputs) (runView, error) {
	m, run := d.Mazes[position], d.Runs[position]
	output, err := outputs(run.ID)
	if err != nil {
		return runView{}, err
	}
	v := runView{Run: run, Position: position}
	if run.Verdict != record.Accepted {
		v.Stdout, v.Stderr = report.HeadAndTail(output.Stdout, sheetLogLines), report.HeadAndTail(output.Stderr, sheetLogLines)
	}
	if d.Kind.Opaque {
		input, expected := kind.Preview(m.Text)
		if image, mediaType := problem.Image(output.Image); image != nil {
			v.Image = inline("src", mediaType, image)
		}
		v.Input, v.Expected = report.HeadAndTail(input, sheetLogLines), report.HeadAndTail(expected, sheetLogLines)
		return v, nil
	}
	scene, err := report.SceneOf(d.Kind, m, run, output)
	if err != nil {
		return runView{}, err
	}
	v.HasPath = len(scene.Marked) > 0
	image, format, err := report.Image(scene)
	v.Image = inline("src", format.MediaType(), image)
	if format == report.SVG { // The maze is small.
		v.MazeFile = inline("href", "text/plain", m.Text)
	}
	return v, err
}

// imageURL returns what a package's validator drew, or "".
func imageURL(output record.Output) template.URL {
	image, mediaType := problem.Image(output.Image)
	if image == nil {
		return ""
	}
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(image))
}

// inline returns an attribute that holds a file. That is most of a page, so it is written once, and spared the template's escaping.
func inline(name, mediaType string, data []byte) template.HTMLAttr {
	var text strings.Builder
	text.Grow(base64.StdEncoding.EncodedLen(len(data)) + 100)
	text.WriteString(name + `="data:` + mediaType + ";base64,")
	encoder := base64.NewEncoder(base64.StdEncoding, &text)
	encoder.Write(data) // A Builder cannot fail.
	encoder.Close()
	text.WriteByte('"')
	return template.HTMLAttr(text.String())
}
