package web

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"io/fs"
	"path"
	"strings"
	"sync"
	"time"

	"mvdan.cc/sh/v3/syntax"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/report/page"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// A wording is all that the templates' functions know of a contest. Contests that agree in it share their templates.
type wording struct {
	measure score.Measure
	graded  bool
}

// template returns the template of a page.
func (s *Site) template(info live.Info, page string) *template.Template {
	w := wording{info.Kind.Measure, info.Graded}
	templates, parsed := s.templates.Load(w)
	if !parsed {
		templates, _ = s.templates.LoadOrStore(w, sync.OnceValue(func() map[string]*template.Template { return parseTemplates(templateFunctions(s.assets, w)) }))
	}
	return templates.(func() map[string]*template.Template)()[page]
}

// parseTemplates returns the template of each page, which is its own file with those that all share.
func parseTemplates(functions template.FuncMap) map[string]*template.Template {
	shared := template.Must(template.New("").Funcs(report.Functions).Funcs(functions).ParseFS(embedded, "templates/shared/*.html"))
	templates := map[string]*template.Template{}
	names, _ := fs.Glob(embedded, "templates/*.html")
	for _, name := range names {
		templates[strings.TrimSuffix(path.Base(name), ".html")] = template.Must(template.Must(shared.Clone()).ParseFS(embedded, name))
	}
	return templates
}

func templateFunctions(static assets, w wording) template.FuncMap {
	return template.FuncMap{
		"static": static.path, "base": basePath, "markdown": markdown, "advice": forTheSite, "size": contest.FormatSize,
		"time": timeElement, "teamID": live.TeamID, "submissionID": live.SubmissionID, "setName": setName, "shellWord": shellWord,
		"measure": func() score.Measure { return w.measure },
		"percent": func(share float64) string { return fmt.Sprintf("%.3g%%", 100*share) },
		"total":   w.total,
		"tab":     func(f frame, path, name string) navLink { return navLink{f.Base + path, name, f.Tab == path} },
		"siteTab": func(f frame, path, name string) navLink { return navLink{path, name, f.Tab == path} },
	}
}

type navLink struct {
	Path, Name string
	Current    bool
}

// total returns the figure that a result is ranked by. A sum over some of the mazes would look better than it is.
func (w wording) total(r live.Result) string {
	switch {
	case w.graded:
		return score.FormatPoints(r.Points) + " points"
	case r.Solved < r.Mazes:
		return ""
	}
	return w.measure.Name + " " + score.FormatPoints(cmp.Or(r.Score, float64(r.Length)))
}

// timeElement writes a time in UTC, which times.js turns into the reader's own zone.
func timeElement(t time.Time, class ...string) template.HTML {
	return template.HTML(fmt.Sprintf(`<time class="%s" datetime="%s">%s</time>`,
		strings.Join(class, " "), t.UTC().Format(time.RFC3339), t.UTC().Format("2 Jan 2006, 15:04 UTC")))
}

// setName is what a set of mazes is called in addresses and on pages.
func setName(set record.MazeSet) string { return cmp.Or(string(set), "final") }

// shellWord quotes a name for a command that the reader will copy.
func shellWord(name string) (string, error) { return syntax.Quote(name, syntax.LangBash) }

//go:embed static templates
var embedded embed.FS

// assets are the style sheets and scripts. Their addresses hold a hash of them all, so browsers may keep them for ever.
type assets struct {
	files   map[string][]byte
	version string
}

var contentTypes = map[string]string{".css": "text/css; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".svg": "image/svg+xml"}

func loadAssets() assets {
	css, script := page.ViewerAssets()
	pairsCSS, pairsScript := page.SimilarAssets()
	files := map[string][]byte{"viewer.css": []byte(css), "viewer.js": []byte(script), "similar.css": []byte(pairsCSS), "similar.js": []byte(pairsScript)}
	hash := sha256.New()
	fmt.Fprint(hash, css, script, pairsCSS, pairsScript)
	names, _ := fs.Glob(embedded, "static/*") // Reading embedded files cannot fail.
	for _, name := range names {
		data, _ := embedded.ReadFile(name)
		files[path.Base(name)] = data
		hash.Write(data)
	}
	return assets{files, fmt.Sprintf("%.5x", hash.Sum(nil))}
}

func (a assets) path(name string) string { return "/static/" + a.version + "/" + name }

func (a assets) serve(r *request) error {
	name := r.PathValue("name")
	if a.files[name] == nil {
		return errNoPage
	}
	if r.PathValue("version") == a.version {
		r.w.Header().Set("Cache-Control", "public, max-age=31536000, immutable")
	}
	r.w.Header().Set("Content-Type", contentTypes[path.Ext(name)])
	r.w.Write(a.files[name])
	return nil
}
