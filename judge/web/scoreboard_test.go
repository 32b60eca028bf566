package web

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
)

func TestAScoreboardIsRenderedOnceForEachChange(t *testing.T) {
	t.Parallel()
	f := serve(t, small)
	first, second := f.member("first", live.Entrant), f.member("second", live.Entrant)
	rendered := func(c *client) *fragment {
		r := &request{Request: httptest.NewRequest("GET", "/scoreboard", nil)}
		r.who, _ = f.registry.ByToken(c.account.Name, c.account.Token, "")
		check(f.enter(r))
		defer r.leave()
		return must(f.scoreboard(r)).shared
	}
	empty, watchers := rendered(first), []watcher{first.watch("/scoreboard"), f.visitor().watch("/scoreboard")}
	second.submit("flood.awk", optimal)
	for _, w := range watchers {
		w.until("live", "all solved")
	}
	shared := rendered(first)
	if shared == empty || rendered(second) != shared || rendered(f.visitor()) != shared {
		t.Error("entrants and visitors do not share one fresh rendering")
	}
	if rendered(f.member("helper", live.Staff)) == shared {
		t.Error("staff share the public's rendering")
	}
	first.get("/scoreboard?q=nobody").want(http.StatusOK, "Nothing matches")
	first.get("/scoreboard").want(http.StatusOK, "<bdi>second</bdi>")
}

func TestOnlyStaffAreToldWhomTheFinalMazesCannotTellApart(t *testing.T) {
	t.Parallel()
	f := serve(t, small)
	first, staff := f.member("first", live.Entrant), f.member("helper", live.Staff)
	watcher := staff.watch("/staff/final")
	first.submit("flood.awk", optimal)
	f.member("second", live.Entrant).submit("flood.awk", optimal)
	watcher.until("live", "first and second: the same result on every maze")
	for _, c := range []*client{first, f.visitor()} {
		if page := c.get("/scoreboard").want(http.StatusOK, "<bdi>first</bdi>"); strings.Contains(page.body, "close-calls") {
			t.Error("the public scoreboard has the close calls")
		}
	}
}

func TestPaging(t *testing.T) {
	var rows []string
	for i := range 2*pageSize + 1 {
		rows = append(rows, fmt.Sprint("Row ", i))
	}
	for query, want := range map[string]listPage[string]{
		"page=-1":       {Rows: rows[:pageSize], Next: "?page=2"},
		"page=2&x=1":    {Rows: rows[pageSize : 2*pageSize], Previous: "?page=1", Next: "?page=3"},
		"page=99&q=row": {Rows: rows[2*pageSize:], Previous: "?page=2&q=row"},
		"q=ROW+10":      {Rows: []string{"Row 10", "Row 100"}},
	} {
		got := paginate(&request{Request: httptest.NewRequest("GET", "/?"+query, nil)}, rows, func(s string) string { return s })
		if !slices.Equal(got.Rows, want.Rows) || got.Previous != want.Previous || got.Next != want.Next {
			t.Errorf("%s: got %+v", query, got)
		}
	}
}

func TestAFrozenScoreboardClaimsNothingOfLaterWork(t *testing.T) {
	t.Parallel()
	f := serve(t, "deadline = END\n"+small+"freeze = FREEZE\n")
	f.advance(90 * time.Minute)
	ann := f.member("ann", live.Entrant)
	ann.submit("flood.awk", optimal)
	ann.get("/").want(http.StatusOK).lacks("Nobody has submitted")
	page := ann.get("/scoreboard").want(http.StatusOK, "appear here after the thaw")
	if above, _, _ := strings.Cut(page.main(), `id="live"`); strings.Contains(above, "Frozen") {
		t.Errorf("an open page would still say so after the thaw:\n%s", above)
	}
}
