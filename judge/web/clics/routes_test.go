package clics

import (
	"archive/zip"
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

func TestEveryRouteAgainstEveryRole(t *testing.T) {
	for _, viewers := range []string{"public", "entrants", "staff"} {
		t.Run(viewers, func(t *testing.T) { testRoutes(serve(t, viewers), viewers) })
	}
}

func testRoutes(f *fixture, viewers string) {
	owner, disabled := f.account("owner", live.Entrant), f.account("disabled", live.Entrant)
	check(f.contest.Registry().DisableAccount(live.Operator(), disabled.name))
	users := []user{f.visitor(), f.account("rival", live.Entrant), owner, f.account("staff", live.Staff), f.account("organiser", live.Organiser)}
	id, team := owner.handIn(wrong), live.TeamID(owner.name)
	question := decode[identified](owner.post("clarifications", `{"text":"a private question"}`).body).ID

	// The statuses are those of the users above, in order. Every object is the owner's.
	type statuses [5]int
	open, private := statuses{200, 200, 200, 200, 200}, statuses{401, 404, 200, 200, 200}
	byViewers := func(public, entrants, staff statuses) statuses {
		return map[string]statuses{"public": public, "entrants": entrants, "staff": staff}[viewers]
	}
	onBoard := byViewers(open, statuses{404, 200, 200, 200, 200}, statuses{404, 404, 200, 200, 200})
	members := statuses{401, 200, 200, 200, 200}
	untested := f.routes()
	for _, c := range []struct {
		path, body string // a body makes it a POST
		want       statuses
	}{
		{"/api", "", open}, {"/api/", "", open}, {"/api/contests", "", open}, {"/api/contests/contest", "", open},
		{"access", "", open}, {"state", "", open}, {"event-feed?stream=false", "", open},
		{"judgement-types", "", open}, {"judgement-types/AC", "", open},
		{"languages", "", open}, {"languages/cpp", "", open},
		{"problems", "", open}, {"problems/maze", "", open},
		{"teams", "", open}, {"teams/" + team, "", onBoard},
		{"submissions", "", open}, {"submissions/" + id, "", onBoard},
		{"judgements", "", open}, {"judgements/" + id, "", onBoard},
		{"submissions/" + id + "/files", "", private}, {"submissions/" + id + "/system-test", "", private},
		{"scoreboard", "", byViewers(open, members, statuses{401, 403, 403, 200, 200})},
		{"clarifications", "", byViewers(open, members, members)},
		{"clarifications/" + string(question), "", byViewers(statuses{404, 404, 200, 200, 200}, private, private)},
		{"clarifications", `{"text":"hello"}`, statuses{401, 201, 201, 201, 201}},
		{"clarifications", fmt.Sprintf(`{"text":"hello","from_team_id":%q}`, team), statuses{401, 403, 201, 403, 403}},
		{"clarifications", fmt.Sprintf(`{"text":"hello","to_team_ids":[%q]}`, team), statuses{401, 403, 403, 201, 201}},
		{"clarifications", fmt.Sprintf(`{"text":"a private answer","reply_to_id":%q,"to_team_ids":[%q]}`, question, team), statuses{401, 403, 403, 201, 201}},
		{"submissions", uploadOf(wrong, `,"team_id":"`+team+`"`), statuses{401, 403, 201, 403, 403}},
		{"submissions", uploadOf(wrong, ""), statuses{401, 201, 201, 403, 403}},
		{"accounts", "", statuses{404, 404, 404, 404, 404}}, {"/api/contests/another/teams", "", statuses{404, 404, 404, 404, 404}},
		{"teams", "{}", statuses{405, 405, 405, 405, 405}},
	} {
		method := "GET"
		if c.body != "" {
			method = "POST"
		}
		strangers := []user{disabled, {f, owner.name, users[1].token}, {f, "nobody", "x"}}
		f.ahead.Add(int64(2 * time.Second)) // which allows two more wrong tokens
		for i, u := range append(users, strangers...) {
			r, want := read(u.open(method, c.path, "application/json", c.body)), http.StatusUnauthorized
			if i < len(users) {
				want = c.want[i]
			}
			if r.StatusCode != want || want >= 400 && decode[refusal.Reply](r.body).Code != want {
				f.Errorf("%s %s by %q: status %d, want %d: %s", method, c.path, u.name, r.StatusCode, want, r.body)
			}
			if i < 2 && (strings.Contains(r.body, "private") || strings.Contains(r.body, id+"/files") || onBoard[i] != 200 && strings.Contains(r.body, team)) {
				f.Errorf("%s %s shows %q what is the owner's: %s", method, c.path, u.name, r.body)
			}
			_, pattern := f.mux.Handler(r.Request)
			delete(untested, pattern)
		}
	}
	for pattern := range untested {
		f.Errorf("%s is not tested", pattern)
	}
	for _, u := range users[:2] {
		if seen := u.get("event-feed?stream=false").body + u.get("clarifications").body; strings.Contains(seen, "private") {
			f.Errorf("%q sees the owner's messages: %s", u.name, seen)
		}
	}
}

func TestUploads(t *testing.T) {
	f := serve(t, "public")
	u := f.account("Zoë <b>", live.Entrant)
	form := func(parts ...string) (body string) {
		for i := 0; i < len(parts); i += 2 {
			body += "--cut\r\nContent-Disposition: form-data; name=" + parts[i] + "\r\n\r\n" + parts[i+1] + "\r\n"
		}
		return body + "--cut--\r\n"
	}
	code, standard := `"code[]"; filename="hopeful.sh"`, uploadOf(wrong, "")
	domjudge := form("problem", "maze", "language", "shell", "entry_point", "hopeful.sh", code, string(wrong.Data))
	for _, c := range []struct {
		body    string
		status  int
		message string
	}{
		{standard, 201, ""},
		{domjudge, 201, ""},
		{uploadOf(wrong, `,"id":null,"entry_point":null`), 201, ""},
		{uploadOf(wrong, `,"time":"2001-01-01T00:00:00.000Z"`), 400, "set by the server"},
		{strings.Replace(standard, `"maze"`, `"A"`, 1), 400, `must be "maze"`},
		{strings.Replace(standard, `"awk"`, `"cobol"`, 1), 400, "one of c, cpp,"},
		{strings.Replace(standard, `"data"`, `"mime":"text/plain","data"`, 1), 400, "one zip"},
		{`{"problem_id":"maze","language_id":"c","files":[{"data":"aGVsbG8="}]}`, 400, "one zip"},
		{`{"problem_id":"maze","language_id":"c","files":[{"data":"?"}]}`, 400, "base64"},
		{`{"files":1}`, 400, "files cannot be a JSON number"},
		{standard + "x", 400, "could not be read"},
		{strings.Repeat(" ", 1<<20) + standard, 413, "too large"},
		{form("problem", "maze", "language", "c"), 400, "empty"},
		{form("problem", "maze", "language", "c", code, "a", code, "b"), 400, "name of its own"},
		{domjudge[:len(domjudge)-20], 400, "could not be read"},
	} {
		contentType := cmp.Or(map[byte]string{'-': "multipart/form-data; boundary=cut"}[c.body[0]], "application/json")
		r := read(u.open("POST", "submissions", contentType, c.body))
		if r.StatusCode != c.status || !strings.Contains(decode[refusal.Reply](r.body).Message, c.message) {
			t.Errorf("%.200q: got %s, want %d and %q", c.body, r.body, c.status, c.message)
		} else if c.status == 201 {
			location := r.Header.Get("Location")
			archive := u.get(location + "/files").body
			source := must(fs.ReadFile(must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))), wrong.Name))
			if u.get(location).body != r.body || string(source) != string(wrong.Data) {
				t.Errorf("%s is not what was sent: %s", location, r.body)
			}
		}
	}
	for query, want := range map[string]int{"": 3, "language_id=shell&team_id=" + live.TeamID(u.name): 3, "language_id=c": 0, "team_id=": 0} {
		if got := len(decode[[]identified](u.get("submissions?" + query).body)); got != want {
			t.Errorf("?%s gives %d submissions, want %d", query, got, want)
		}
	}
}
