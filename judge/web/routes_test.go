package web

import (
	"cmp"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/clics"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// statuses are those that a route must give a visitor, the entrant whose
// submission and entry the path names, another entrant, staff and an organiser.
type statuses [5]int

var (
	openToAll        = statuses{200, 200, 200, 200, 200}
	missing          = statuses{404, 404, 404, 404, 404}
	entrantsPage     = statuses{303, 200, 200, 403, 403}
	entrantsForm     = statuses{401, 303, 303, 403, 403}
	ownersPage       = statuses{303, 200, 404, 200, 200}
	staffPage        = statuses{303, 403, 403, 200, 200}
	staffForm        = statuses{401, 403, 403, 303, 303}
	staffAct         = statuses{401, 403, 403, 303, 409} // The second time it changes nothing.
	organisersPage   = statuses{303, 403, 403, 403, 200}
	organisersForm   = statuses{401, 403, 403, 403, 303}
	organisersResult = statuses{401, 403, 403, 403, 200}
)

// An accessRow is a request of one route. Its form is names and values.
type accessRow struct {
	pattern string
	path    string // if it is not the pattern's
	form    string
	want    statuses
}

// accessRows are made in order.
var accessRows = []accessRow{
	{"/", "/nowhere", "", missing},
	{"/api", "", "", openToAll},
	{"/api/", "", "", openToAll},
	{"GET /healthz", "", "", openToAll},
	{"GET /metrics", "", "", statuses{401, 401, 401, 401, 401}}, // It takes a token, and no cookie.
	{"GET /static/{version}/{name}", "/static/0/site.css", "", openToAll},
	{"GET /{$}", "/", "", openToAll},
	{"GET /rules", "", "", openToAll},
	{"GET /statement/{name}", "/statement/problem.pdf", "", statuses{404, 404, 404, 404, 404}},
	{"GET /handout.zip", "", "", openToAll},
	{"GET /mazes", "", "", openToAll},
	{"GET /mazes.zip", "", "", statuses{403, 403, 403, 200, 200}},
	{"GET /scoreboard", "", "", openToAll},
	{"GET /questions", "", "", openToAll},
	{"GET /login", "", "", openToAll},
	{"POST /login", "", "name spare password wrong", statuses{401, 401, 401, 401, 401}},
	{"GET /signup", "", "", openToAll},
	{"POST /signup", "", "name newcomer password short", statuses{400, 400, 400, 400, 400}},
	{"GET /setup", "", "", missing},
	{"POST /setup", "", "name usurper password long-enough", missing},
	{"GET /account", "", "", statuses{303, 200, 200, 200, 200}},
	{"POST /account", "", "old wrong password long-enough", statuses{401, 400, 400, 400, 400}},
	{"POST /account/token", "", "sure 1", statuses{401, 303, 303, 303, 303}},

	{"GET /submit", "", "", entrantsPage},
	{"GET /submissions", "", "", entrantsPage},
	{"GET /feedback", "", "", statuses{303, 403, 403, 403, 403}},
	{"POST /choose", "", "id {id}", statuses{401, 303, 404, 403, 403}},
	{"POST /questions", "", "question why", entrantsForm},
	{"GET /submissions/{id}", "", "", ownersPage},
	{"GET /team/submission/{id}", "", "", ownersPage},
	{"GET /submissions/{id}/source", "", "", ownersPage},
	{"GET /submissions/{id}/changes", "", "", ownersPage},
	{"GET /submissions/{id}/source.zip", "", "", ownersPage},
	{"GET /submissions/{id}/{set}/viewer", "/submissions/{id}/samples/viewer", "", ownersPage},
	{"GET /submissions/{id}/{set}/viewer", "/submissions/{id}/provisional/viewer", "", statuses{303, 403, 404, 200, 200}},
	{"GET /submissions/{id}/{set}/viewer", "/submissions/{id}/final/viewer", "", statuses{303, 403, 404, 200, 200}},
	{"GET /submissions/{id}/{set}/pictures/{index}", "/submissions/{id}/samples/pictures/0", "", ownersPage},
	{"GET /submissions/{id}/{set}/pictures/{index}", "/submissions/{id}/provisional/pictures/0", "", statuses{303, 403, 404, 200, 200}},
	{"GET /submissions/{id}/{set}/pictures/{index}", "/submissions/{id}/final/pictures/0", "", statuses{303, 403, 404, 200, 200}},
	{"GET /submissions/{id}/{set}/pictures/{index}", "/submissions/{id}/samples/pictures/99", "", statuses{303, 404, 404, 404, 404}},

	{"GET /staff/submissions", "", "", staffPage},
	{"GET /staff/entries", "", "", staffPage},
	{"GET /staff/entries/{team}", "", "", staffPage},
	{"GET /staff/final", "", "", staffPage},
	{"GET /staff/queue", "", "", staffPage},
	{"GET /staff/log", "", "", staffPage},
	{"POST /staff/announce", "", "announcement hello", staffForm},
	{"POST /staff/answer", "", "id 1 answer because", staffForm},
	{"GET /staff/messages/{id}", "/staff/messages/4", "", staffPage},
	{"POST /staff/messages/{id}", "/staff/messages/4", "message mended", staffAct},
	{"POST /staff/entries/{team}/write", "", "message hello", staffForm},
	{"POST /staff/entries/{team}/disqualify", "", "reason copied", staffAct},
	{"POST /staff/rejudge/{id}", "", "", statuses{401, 403, 403, 409, 409}},
	{"POST /staff/rejudge", "", "sure 1", statuses{401, 403, 403, 409, 409}},
	{"POST /staff/entries/{team}/reinstate", "", "", staffAct},
	{"POST /staff/view-as", "", "name owner", staffForm},
	{"POST /stop-viewing", "", "", statuses{303, 303, 303, 303, 303}},
	{"GET /staff/compare", "/staff/compare?a={team}&b={team}&bn=1", "", staffPage},
	{"GET /staff/similar", "", "", staffPage},
	{"GET /staff/trials", "", "", staffPage},
	{"POST /staff/trials", "", "language awk source BEGIN{}", staffForm},
	{"GET /staff/marks", "", "", statuses{303, 403, 403, 404, 404}}, // The kind has no points.
	{"POST /staff/marks", "", "for entry:owner reason why", statuses{401, 403, 403, 404, 404}},
	{"GET /staff/marks/{key}", "", "", statuses{303, 403, 403, 404, 404}},
	{"POST /staff/marks/{key}", "", "reason why", statuses{401, 403, 403, 404, 404}},
	{"POST /staff/marks/{key}/take-back", "", "", statuses{401, 403, 403, 404, 404}},
	{"GET /staff/downloads", "", "", staffPage},
	{"GET /staff/downloads/{order}", "", "", statuses{303, 403, 403, 404, 404}},
	{"POST /staff/downloads/grades", "", "", statuses{401, 403, 403, 409, 409}},
	{"POST /staff/downloads/gradebook", "", "", statuses{401, 403, 403, 400, 400}},
	{"POST /staff/downloads/feedback", "", "", staffForm},
	{"POST /staff/downloads/report", "", "", statuses{401, 403, 403, 200, 200}},
	{"POST /staff/downloads/similar", "", "", statuses{401, 403, 403, 200, 200}},
	{"POST /staff/downloads/export", "", "", organisersForm},
	{"POST /submit", "", "language awk source BEGIN{}", entrantsForm},

	{"POST /staff/entries/{team}/extend", "", "until " + time.Now().AddDate(0, 0, 2).Format("2006-01-02T15:04"), organisersForm},
	{"GET /staff/accounts", "", "", organisersPage},
	{"POST /staff/accounts", "", "name added role organiser", organisersForm},
	{"GET /staff/accounts/credentials/{id}", "", "", statuses{303, 403, 403, 403, 404}},
	{"GET /staff/accounts/edit", "", "", statuses{303, 403, 403, 403, 404}},
	{"POST /staff/accounts/edit", "/staff/accounts/edit?account=added", "role staff", organisersForm},
	{"GET /staff/accounts/import/{id}", "", "", statuses{303, 403, 403, 403, 404}},
	{"POST /staff/accounts/import/{id}", "", "", statuses{401, 403, 403, 403, 404}},
	{"POST /staff/accounts/reset-unused", "", "sure 1", organisersForm},
	{"POST /staff/accounts/import", "", "", statuses{401, 403, 403, 403, 400}},
	{"POST /staff/accounts/reset", "", "name spare sure 1", organisersForm},
	{"POST /staff/accounts/disable", "", "name spare", organisersForm},
	{"POST /staff/accounts/enable", "", "name spare", organisersForm},
	{"GET /staff/contest", "", "", organisersPage},
	{"POST /staff/thaw", "", "sure 1", statuses{401, 403, 403, 403, 409}},
	{"POST /staff/time", "", "", statuses{401, 403, 403, 403, 409}},
	{"POST /staff/publish", "", "sure 1", statuses{401, 403, 403, 403, 409}},
	{"POST /staff/backup", "", "", organisersResult},
	{"POST /logout", "", "", statuses{303, 303, 303, 303, 303}},
}

func TestEveryRouteAgainstEveryRole(t *testing.T) {
	t.Parallel()
	everyRouteAgainstEveryRole(t, serve(t, "deadline = END\n"+small, func(s *Site) { s.API = clics.New(s.site, "test", s.Log) }))
}

func TestEveryRouteAgainstEveryRoleInASite(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	f := serveSite(t, "site.toml", "signup = 'open'\n", "first/contest.toml", "deadline = END\n"+brief)
	f.hold("first")
	everyRouteAgainstEveryRole(t, f)
}

func (f *fixture) isOfContest(pattern string) bool {
	return slices.ContainsFunc(f.contestRoutes(), func(r route) bool { return r.pattern == pattern })
}

// frontRows are for the routes that only a site has.
var frontRows = []accessRow{
	{"GET /{$}", "/", "", openToAll},
	{"GET /season", "", "", openToAll},
	{"GET /staff/log", "", "", staffPage},
	{"GET /submissions/{id}", "", "", statuses{303, 303, 303, 303, 303}},
	{"GET /team/submission/{id}", "", "", statuses{303, 303, 404, 303, 303}},
}

// rows returns those of all routes, as the fixture's site has them.
func (f *fixture) rows() []accessRow {
	if f.site.IsAlone() {
		return accessRows
	}
	rows := slices.Clone(accessRows)
	for i, row := range rows {
		if f.isOfContest(row.pattern) {
			rows[i].pattern, rows[i].path = under(row.pattern), f.base+row.target()
		}
	}
	return append(slices.Clone(frontRows), rows...)
}

func (r accessRow) target() string { return cmp.Or(r.path, r.pattern[strings.Index(r.pattern, "/"):]) }

var address = regexp.MustCompile(`(?:href|src|action|name="next" value)="(/[^"]*)"`)

// leadsNowhere returns the addresses in a reply that no route has, as when one has been written without its contest's base.
func (f *fixture) leadsNowhere(r reply) (lost []string) {
	for _, found := range append(address.FindAllStringSubmatch(r.body, -1), []string{"", cmp.Or(r.Header.Get("Location"), "/")}) {
		path := must(url.Parse(found[1]))
		_, page := f.mux.Handler(&http.Request{Method: "GET", URL: path})
		_, form := f.mux.Handler(&http.Request{Method: "POST", URL: path})
		if page == "/" && form == "/" || f.base != "" && page == "GET /submissions/{id}" {
			lost = append(lost, found[1])
		}
	}
	return lost
}

func everyRouteAgainstEveryRole(t *testing.T, f *fixture) {
	const secret = "only-for-the-owner"
	owner, disabled := f.member("owner", live.Entrant), f.member("disabled", live.Organiser)
	clients := []*client{f.visitor(), owner, f.member("other", live.Entrant), f.member("helper", live.Staff), f.member("chair", live.Organiser)}
	f.member("spare", live.Entrant)
	check(f.contest.Registry().DisableAccount(live.Operator(), "disabled"))
	owner.submit("first.awk", optimal)
	id := path.Base(owner.submit("second.sh", wrong+"echo "+secret+" >&2\n"))
	owner.post(f.base+"/questions", "question", secret).want(http.StatusSeeOther)
	fill := strings.NewReplacer("{id}", id, "{team}", live.TeamID("owner")).Replace

	untested := f.routes()
	for _, row := range f.rows() {
		untested = slices.DeleteFunc(untested, func(r route) bool { return r.pattern == row.pattern })
		target := fill(row.target())
		isForm := strings.HasPrefix(row.pattern, "POST")
		newRequest := func(c *client) *http.Request {
			if isForm {
				return c.form(target, strings.Fields(fill(row.form))...)
			}
			return c.request("GET", target, nil)
		}
		// Whoever was disabled while logged in is a visitor.
		for i, c := range append([]*client{disabled}, clients...) {
			want := row.want[max(0, i-1)]
			if isForm {
				forged := newRequest(c)
				forged.Header.Set("Sec-Fetch-Site", "cross-site")
				c.do(forged).want(http.StatusForbidden, "came from another site")
			}
			acts := len(must(f.contest.AuditLog(live.Operator())))
			got := c.do(newRequest(c))
			if got.StatusCode != want {
				t.Errorf("%s by %q: status %d, want %d\n%s", target, c.account.Name, got.StatusCode, want, got.main())
			}
			// A reload would repeat an act that ended in a page. A download leaves the browser where it was.
			if isForm && got.StatusCode == http.StatusOK && got.Header.Get("Content-Disposition") == "" {
				t.Errorf("%s ends in a page, and not in a redirect", target)
			}
			if want >= 400 && len(must(f.contest.AuditLog(live.Operator()))) != acts {
				t.Errorf("%s by %q was refused, and still logged as done", target, c.account.Name)
			}
			if lost := f.leadsNowhere(got); lost != nil && !strings.HasPrefix(row.pattern, "GET /static") {
				t.Errorf("%s leads to %q, which no route has", target, lost)
			}
			if c == disabled || c == clients[0] || c == clients[2] {
				got.lacks(secret)
			}
			if got.Header.Get("Content-Security-Policy") != policy || got.Header.Get("X-Content-Type-Options") != "nosniff" {
				t.Errorf("%s lacks the protective headers: %v", target, got.Header)
			}
			if !isForm && want != http.StatusOK && !strings.HasPrefix(got.Header.Get("Location"), "/c/") {
				// A stream cannot be sent to the login page.
				c.get(withQuery(must(url.Parse(target)), "stream", "1")).want(map[bool]int{true: http.StatusUnauthorized, false: want}[want == http.StatusSeeOther]).lacks(secret)
			}
		}
	}
	for _, r := range untested {
		t.Errorf("%s has no row in accessRows", r.pattern)
	}
}

func TestARouteWithoutRolesIsClosed(t *testing.T) {
	t.Parallel()
	f := serve(t, small, func(s *Site) {
		s.mount(route{pattern: "GET /forgotten", handle: func(*request) error { t.Error("it was let in"); return nil }})
	})
	f.visitor().get("/forgotten").want(http.StatusSeeOther)
	f.member("chair", live.Organiser).get("/forgotten").want(http.StatusForbidden)
}
