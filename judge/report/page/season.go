package page

import (
	"html/template"
	"io"

	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score"
)

// WriteSeason writes a season's standings as a page without scripts. The name may be "".
func WriteSeason(w io.Writer, name string, season score.Season) error {
	css := joinAssets("assets/base.css") + joinAssets("assets/tables.css")
	page := template.Must(template.New("page.html").Funcs(report.Functions).ParseFS(assets, "assets/season/page.html"))
	return page.Execute(w, struct {
		score.Season
		Name, Policy string
		CSS          template.CSS
		Table        *report.Table
	}{season, name, policy(css, ""), template.CSS(css), report.SeasonTable(season, season.Standings)})
}
