package web

import (
	"net/http"
	"path"
	"testing"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/testdata/need"
)

func TestShowSourcesOpensOnlyWhatCounted(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	f := serveSite(t, "cup/contest.toml", brief+"show_sources = true\nscoreboard = 'entrants'\n")
	winner, rival, copier, visitor := f.member("winner", live.Entrant), f.member("rival", live.Entrant), f.member("copier", live.Entrant), f.visitor()
	draft := winner.submitTo("cup", "draft.sh", wrong)
	counted := winner.submitTo("cup", "flood.awk", "# the-winning-idea\n"+optimal)
	copied := copier.submitTo("cup", "flood.awk", optimal)
	f.with("cup", func(c *live.Contest) { check(c.Disqualify(live.Operator(), live.TeamID("copier"), "copied")) })
	files := func(page string) string { return "/contests/cup/submissions/" + path.Base(page) + "/files" }
	closed := func(pages ...string) {
		t.Helper()
		for _, page := range pages {
			rival.get(page + "/source").want(http.StatusNotFound)
			rival.get(page + "/source.zip").want(http.StatusNotFound)
			rival.api("GET", files(page)).want(http.StatusNotFound)
			rival.get("/c/cup/scoreboard").lacks(page)
			rival.api("GET", "/contests/cup/submissions").lacks(files(page)[1:])
		}
	}
	closed(counted)

	f.publishIn("cup")
	practice := winner.submitTo("cup", "practice.sh", wrong+"\n")
	rival.get("/c/cup/scoreboard").want(http.StatusOK, counted+"/source")
	rival.get(counted+"/source").want(http.StatusOK, "the-winning-idea")
	rival.get(counted + "/source.zip").want(http.StatusOK)
	rival.api("GET", "/contests/cup/submissions").want(http.StatusOK, files(counted)[1:])
	rival.api("GET", files(counted)).want(http.StatusOK)
	for _, page := range []string{"", "/changes", "/final/viewer"} {
		rival.get(counted + page).want(http.StatusNotFound)
	}
	closed(draft, copied, practice)
	visitor.get(counted + "/source").want(http.StatusSeeOther)
	visitor.api("GET", files(counted)).want(http.StatusUnauthorized)

	f.write("cup/contest.toml", brief+"show_sources = true\n")
	visitor.awaits(counted+"/source", http.StatusOK, "the-winning-idea")
	f.write("cup/contest.toml", brief)
	rival.awaits(counted+"/source", http.StatusNotFound, "")
	closed(counted)
}
