package page

import (
	"encoding/base64"
	"html/template"
	"io"
	"iter"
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
		v.Image, v.Input, v.Expected = attribute("src", imageURL(output)), report.HeadAndTail(input, sheetLogLines), report.HeadAndTail(expected, sheetLogLines)
		return v, nil
	}
	scene, err := report.SceneOf(d.Kind, m, run, output)
	if err != nil {
		return runView{}, err
	}
	v.HasPath = len(scene.Marked) > 0
	image, format, err := report.Image(scene)
	v.Image = attribute("src", dataURL(format.MediaType(), image))
	if format == report.SVG { // The maze is small.
		v.MazeFile = attribute("href", dataURL("text/plain", m.Text))
	}
	return v, err
}

// imageURL returns what a package's validator drew, or "".
func imageURL(output record.Output) template.URL {
	image, mediaType := problem.Image(output.Image)
	if image == nil {
		return ""
	}
	return dataURL(mediaType, image)
}

func dataURL(mediaType string, data []byte) template.URL {
	return template.URL("data:" + mediaType + ";base64," + base64.StdEncoding.EncodeToString(data))
}

// attribute spares the template its escaping of what dataURL gives, which is most of a page and needs none.
func attribute(name string, url template.URL) template.HTMLAttr {
	if url == "" {
		return ""
	}
	return template.HTMLAttr(name + `="` + string(url) + `"`)
}
