package web

import (
	"archive/zip"
	"crypto/sha256"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
)

func TestWhatPeopleWriteStaysText(t *testing.T) {
	t.Parallel()
	const markup = `"'><img src=x onerror=alert(1)></textarea></script>`
	f := serve(t, "name = '<img src=x>'\n"+small)
	entrant, chair := f.member(markup, live.Entrant), f.member("chair", live.Organiser)
	entrant.submit("a.sh", "true")
	shown := entrant.submit("<img src=x>.sh", "cat <<'END' | tee /dev/stderr >\"$1\"\n"+markup+"\nEND\n")
	unbuilt := entrant.submit("b.c", "#error "+markup)
	entrant.post("/questions", "question", markup)
	chair.post("/staff/announce", "announcement", markup+" [a](javascript:alert(1)) **bold**")
	chair.post("/staff/answer", "id", "1", "answer", markup)
	team := "/staff/entries/" + live.TeamID(markup)

	replies := []reply{
		entrant.get("/account"), entrant.get("/submit"), entrant.get("/"), entrant.get("/login?next=" + url.QueryEscape(markup)),
		entrant.post("/submit", "source", markup), f.visitor().post("/login", "name", markup), f.visitor().get("/scoreboard"),
		chair.post("/staff/accounts/reset", "name", markup),
		chair.follow(chair.post("/staff/accounts/reset", "name", markup, "sure", "1")), chair.get("/staff/accounts/edit?account=" + url.QueryEscape(markup)),
	}
	chair.post(team+"/disqualify", "reason", markup).want(http.StatusSeeOther)
	for _, page := range []string{shown, shown + "/source", shown + "/changes", unbuilt, team, "/questions", "/staff/submissions",
		"/staff/entries", "/staff/accounts", "/staff/log", "/scoreboard?q=" + url.QueryEscape(markup)} {
		replies = append(replies, chair.get(page).want(http.StatusOK))
	}
	inline := regexp.MustCompile(`<script>|<style| style="| on[a-z]+="|(src|href)="(https?:)?//`)
	for _, r := range replies {
		r.lacks("<img src=x", `href="javascript:`)
		if !strings.Contains(r.main(), "&lt;img src") {
			t.Errorf("%s does not show the text at all", r.Request.URL)
		}
		if found := inline.FindString(r.body); found != "" {
			t.Errorf("%s has %s, which the policy forbids", r.Request.URL, found)
		}
	}
	chair.get("/questions").want(http.StatusOK, "<strong>bold</strong>")
	chair.get(shown + "/samples/viewer").want(http.StatusOK).lacks("<img src=x")
}

func TestHiddenMazesAndTheFreezeLeakNothing(t *testing.T) {
	t.Parallel()
	f := serve(t, "deadline = END\n"+small+"freeze = FREEZE\n")
	prober, rival, chair := f.member("prober", live.Entrant), f.member("rival", live.Entrant), f.member("chair", live.Organiser)
	probe := prober.submit("probe.sh", `echo "seen:$(cksum <"$1")" >&2; exit 3`)
	seen := regexp.MustCompile(`Error output</h3><pre[^>]*>seen:\d+`)
	count := func(c *client) int { return len(seen.FindAllString(c.get(probe).body, -1)) }
	samples := must(f.contest.Info(live.Actor{})).Mazes[live.Samples]
	f.eventually("staff to see every run", func() bool { return count(chair) == samples+4 })
	if got := count(prober); got != samples {
		t.Errorf("the entrant sees the output of %d runs, want the %d samples'", got, samples)
	}

	// Nothing that others see changes with a submission during the freeze.
	f.advance(90 * time.Minute)
	others := func() (all string) {
		for _, page := range []string{"/", "/scoreboard", "/scoreboard?q=rival", "/questions", "/submissions"} {
			all += prober.get(page).main() + f.visitor().get(page).main()
		}
		return hiddenField.ReplaceAllString(all, "") // Each page has its own key.
	}
	f.eventually("the freeze", func() bool { return strings.Contains(others(), "Frozen") })
	before := others()
	rival.submit("flood.awk", optimal)
	f.eventually("staff to see through it", func() bool { return strings.Contains(chair.get("/scoreboard").body, "<bdi>rival") })
	if others() != before {
		t.Errorf("a frozen submission changed others' pages:\n%s", others())
	}

	hash := must(f.contest.Info(live.Actor{})).Hash
	f.visitor().get("/mazes").want(http.StatusOK, hash).lacks(`id="salt"`)
	f.advance(time.Hour)
	f.eventually("publishing", func() bool { return chair.post("/staff/publish", "sure", "on").StatusCode == http.StatusSeeOther })
	if got := count(prober); got != samples+2 {
		t.Errorf("after publishing the entrant sees the output of %d runs, want %d", got, samples+2)
	}
	archive, sum := f.visitor().get("/mazes.zip").want(http.StatusOK).body, sha256.New()
	for _, file := range must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))).File {
		must(io.Copy(sum, must(file.Open())))
	}
	if got := fmt.Sprintf("%x", sum.Sum(nil)); got != hash {
		t.Errorf("the published files have the hash %s, and %s was promised", got, hash)
	}
}

func TestAPrivateContestShowsVisitorsNothing(t *testing.T) {
	t.Parallel()
	f := serve(t, small+"scoreboard = 'staff'\n")
	f.member("rival", live.Entrant).submit("flood.awk", optimal)
	entrant := f.member("entrant", live.Entrant)
	for _, page := range []string{"/rules", "/handout.zip", "/scoreboard", "/questions"} {
		f.visitor().get(page).want(http.StatusSeeOther)
	}
	entrant.get("/scoreboard").want(http.StatusForbidden)
	for _, c := range []*client{f.visitor(), entrant} {
		c.get("/").want(http.StatusOK).lacks("rival", "/scoreboard")
	}
}

func TestRedirectsStayOnTheSite(t *testing.T) {
	for next, want := range map[string]string{
		"/submissions?page=2": "/submissions?page=2", "": "/", "https://elsewhere.invalid/": "/", "//elsewhere.invalid": "/",
		`/\elsewhere.invalid`: "/", `/a/../\elsewhere.invalid`: "/", "/\t/elsewhere.invalid": "/", "javascript:alert(1)": "/",
	} {
		if got := localPath(next); got != want {
			t.Errorf("localPath(%q) = %q, want %q", next, got, want)
		}
	}
}

func TestSessions(t *testing.T) {
	t.Parallel()
	f := serve(t, small, func(s *Site) { s.heartbeat = 20 * time.Millisecond })
	key, c := must(f.contest.Registry().SetupKey()), f.visitor()
	c.get(SetupPath(key)).want(http.StatusOK)
	c.post("/setup", "key", key, "name", "chair", "password", "first password").want(http.StatusSeeOther)
	login := c.post("/login", "name", "chair", "password", "first password", "next", "//elsewhere.invalid").want(http.StatusSeeOther)
	cookie := login.Cookies()[0]
	if !cookie.HttpOnly || cookie.SameSite != http.SameSiteLaxMode || login.Header.Get("Location") != "/" {
		t.Errorf("the login gave %v", login.Header)
	}

	// A stream ends with its login, and a copy of the cookie is then worth nothing.
	stream := c.watch("/staff/submissions")
	c.post("/logout").want(http.StatusSeeOther)
	stream.until("refused", "login has ended")
	c.do(c.request("GET", "/account", nil, "Cookie", cookie.Name+"="+cookie.Value)).want(http.StatusSeeOther)

	here, there := f.loggedIn(live.Credentials{Name: "chair", Password: "first password"}), f.loggedIn(live.Credentials{Name: "chair", Password: "first password"})
	here.post("/account", "old", "first password", "password", "second password").want(http.StatusSeeOther)
	here.get("/account").want(http.StatusOK, "password is changed")
	there.get("/account").want(http.StatusSeeOther)
	here.follow(here.post("/staff/accounts/reset", "name", "chair", "sure", "1")).want(http.StatusOK, `class="password"`)

	f.stop()
	log := f.log.String()
	for _, secret := range []string{key, cookie.Value, "first password", "second password"} {
		if strings.Contains(log, secret) {
			t.Errorf("the log holds the secret %q", secret)
		}
	}
	if !strings.Contains(log, `"method":"POST","path":"/logout","status":303`) || !strings.Contains(log, `"account":"chair"`) {
		t.Errorf("the log is %s", log)
	}
}

func TestBehindAProxy(t *testing.T) {
	t.Parallel()
	f := serve(t, small, func(s *Site) { s.BehindProxy = true })
	account := must(f.contest.Registry().AddAccount(live.Operator(), "entrant", live.Entrant, ""))
	logIn := func(password, forwarded string) reply {
		c := f.visitor()
		r := c.form("/login", "name", "entrant", "password", password)
		r.Header.Set("X-Forwarded-For", forwarded)
		r.Header.Set("X-Forwarded-Proto", "https")
		return c.do(r)
	}
	// What a client claims of itself gains it no more guesses, and locks nobody else out.
	guess := logIn("wrong", "192.0.2.1").want(http.StatusUnauthorized, "password is wrong")
	for i := 0; i < 30 && guess.StatusCode == http.StatusUnauthorized; i++ {
		guess = logIn("wrong", fmt.Sprintf("198.51.100.%d, 192.0.2.1", i))
	}
	if guess.want(http.StatusTooManyRequests, "try again in").Header.Get("Retry-After") == "" {
		t.Error("there is no Retry-After")
	}
	cookie := logIn(account.Password, "192.0.2.2").want(http.StatusSeeOther).Cookies()[0]
	if !cookie.Secure || !strings.HasPrefix(cookie.Name, "__Host-") {
		t.Errorf("over HTTPS the cookie is %v", cookie)
	}
}

func TestClientAddress(t *testing.T) {
	for _, c := range []struct {
		remote, forwarded string
		proxy             bool
		want              string
	}{
		{"192.0.2.1:5000", "198.51.100.1", false, "192.0.2.1"},
		{"192.0.2.1:5000", "", true, "192.0.2.1"},
		{"127.0.0.1:5000", "1.1.1.1, 198.51.100.1:443", true, "198.51.100.1"},
		{"[::ffff:192.0.2.1]:5000", "", false, "192.0.2.1"},
		{"[2001:db8::1:2:3:4]:5000", "", false, "2001:db8::/64"},
	} {
		r := &http.Request{RemoteAddr: c.remote, Header: http.Header{"X-Forwarded-For": {c.forwarded}}}
		if got := clientAddress(r, c.proxy); got != c.want {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestPastedSourceIsStoredAsItWasTyped(t *testing.T) {
	t.Parallel()
	f := serve(t, small+"submissions_per_hour = 1\n")
	c := f.member("entrant", live.Entrant)
	c.post("/submit", "source", "int unsent;").want(http.StatusBadRequest, "choose the language", "int unsent;")
	c.post("/submit").want(http.StatusBadRequest, "empty")
	stored := c.post("/submit", "source", "int main() {\r\n}\r\n", "language", "c").want(http.StatusSeeOther).Header.Get("Location")
	file := must(f.contest.Source(live.Operator(), path.Base(stored)))[0]
	if file.Name != "solver.c" || string(file.Data) != "int main() {\n}\n" {
		t.Errorf("stored %s: %q", file.Name, file.Data)
	}
	c.post("/submit", "source", "int kept;", "language", "c").want(http.StatusTooManyRequests, "try again in", "int kept;")
}
