package main

import (
	"fmt"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// A terminal is an entrant's home folder.
type terminal struct {
	home string
	env  []string
}

func (e terminal) run(args ...string) (stdout, stderr string, status int) {
	var out, errs strings.Builder
	command := exec.Command("mazejudge", args...)
	command.Dir, command.Stdout, command.Stderr = e.home, &out, &errs
	command.Env = slices.Concat(os.Environ(), []string{tokenVariable + "=", "NETRC=" + filepath.Join(e.home, ".netrc")}, e.env)
	command.Run()
	return out.String(), errs.String(), command.ProcessState.ExitCode()
}

func (e terminal) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(filepath.Join(e.home, name)), 0o755))
	check(os.WriteFile(filepath.Join(e.home, name), []byte(text), 0o755))
}

func TestSubmitExplainsAndExitsAsTryDoes(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	s := newServedContest(t, "mazejudge", "kind = 'potm'\n[mazes]\ncount = 1\nrows = 11\n[live]\nprovisional = 1\n", 1)
	check(exec.Command("mazejudge", "generate", "--rows", "11", "--seed", "1", "--count", "2", "--out", filepath.Join(s.dir, "samples")).Run())
	s.start()
	account, e := s.entrants[0], terminal{home: t.TempDir()}
	source := func(name string) string { return string(must(os.ReadFile(testdata + "/potm/entries/" + name))) }
	e.write(".netrc", fmt.Sprintf("machine 127.0.0.1 login %q password %s", account.Name, account.Token))
	e.write("project/src/flood.awk", source("flood.awk"))
	e.write("project/.git/objects", strings.Repeat("x", live.MaxUploadBytes))
	e.write("hopeful.sh", "printf '\\033[2J'\n"+source("hopeful.sh"))
	e.write("script", "#!/bin/sh\nexit 3\n")
	e.write("broken.c", "int main() { return }\n")
	e.write("notes.txt", "to do\n")
	check(zipFolder(e.home+"/project.zip", e.home+"/project/src"))

	// Only the name in the first line, and the costs in the table, may differ.
	costs := regexp.MustCompile(`\A.*\n|[\d.]+ ?(ms|s|[KM]iB)\b|[ ─-]+`)
	for path, want := range map[string]int{"project": 0, "project.zip": 0, "hopeful.sh": 1, "script": 1, "broken.c": 1, "notes.txt": 1} {
		submitted, messages, status := e.run("submit", path, "--to", s.site.String()+"/scoreboard")
		tried, _, tryStatus := e.run("try", path, "--dir", s.dir)
		if status != want || tryStatus != want || !strings.Contains(messages, "received as "+s.site.String()+"/submissions/") {
			t.Errorf("%s: status %d, want %d as try's %d: %s", path, status, want, tryStatus, messages)
		}
		if costs.ReplaceAllString(submitted, "") != costs.ReplaceAllString(tried, "") {
			t.Errorf("%s: submit prints\n%s\nand try\n%s", path, submitted, tried)
		}
	}

	e.write("large/data.c", strings.Repeat("x", live.MaxUploadBytes+1))
	to := " --to " + s.site.String()
	for _, c := range []struct{ token, line, want string }{
		{"", "hopeful.sh", "--to URL is missing"},
		{"", "hopeful.sh --to example.org", "not an address"},
		{"", "missing.c" + to, "no such file"},
		{"", "large" + to, "at most 8 MiB"},
		{"", "hopeful.sh --user other" + to, `machine 127.0.0.1 login other password TOKEN`},
		{account.Password, "hopeful.sh" + to, "takes the token, not the password"},
		{s.staff.Token, "hopeful.sh --user staff" + to, "only an entrant"},
	} {
		e.env = []string{tokenVariable + "=" + c.token}
		_, messages, status := e.run(strings.Fields("submit " + c.line)...)
		if status != statusFailed || !strings.Contains(messages, c.want) {
			t.Errorf("%s: status %d and %q, want 2 and %q", c.line, status, messages, c.want)
		}
	}
}

func TestSubmitTrustsNoServer(t *testing.T) {
	t.Parallel()
	e := terminal{t.TempDir(), []string{tokenVariable + "=token"}}
	e.write("solver.sh", "true\n")
	const escape = `\u001b[2J\u009b`
	report := func(kind, run string) string {
		return strings.ReplaceAll(`{"trial":{"board":{"kind":"`+kind+`","mazes":[{"name":"@"}],"standings":[{"entry":"@","language":"@","notes":["@"],"runs":[`+run+`]}]},`+
			`"build_log":"@","samples":[{"maze":"X XXX\nX   X\nXXX X\n","stderr":"G1sySg=="}]}}`+"\n", "@", escape)
	}
	for _, c := range []struct {
		code    int // of the upload
		replies []string
		status  int
		want    string
	}{
		{403, []string{`{"code":403,"message":"` + escape + `"}`}, 2, `\x1b[2J`},
		{200, []string{"<html>"}, 2, "is that the contest's address?"},
		{404, []string{"<html>"}, 2, "answered 404 Not Found"},
		{308, []string{""}, 2, "redirects to http://127.0.0.1"},
		{201, []string{`{"id":"../` + escape + `"}`}, 2, "did not answer with a submission"},
		{201, []string{`{"id":"1"}`, "<html>\n"}, 2, "is stored, but"},
		{201, []string{`{"id":"1"}`, report("potm", "")}, 2, "do not match"},
		{201, []string{`{"id":"1"}`, report("@", "{}")}, 2, "a newer mazejudge"},
		{201, []string{`{"id":"1"}`, report("potm", `{"verdict":"compile_error"}`)}, 1, `\x1b[2J`},
		{201, []string{`{"id":"1"}`, report("potm", `{"verdict":"accepted"}`)}, 0, `\x1b[2J`},
		// The first stream breaks off, and submit asks again.
		{201, []string{`{"id":"1"}`, `{"place":7,"mazes":1}` + "\n\n", report("potm", `{"maze":"@","verdict":"@","message":"@","fault":"@","wall_ms":1}`)}, 1, "place 7 in the queue"},
	} {
		var requests atomic.Int64
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/api/contests" {
				fmt.Fprint(w, `[{"id":"`+escape+`"}]`)
				return
			} else if r.Method == http.MethodPost {
				w.Header().Set("Location", "/elsewhere")
				w.WriteHeader(c.code)
			}
			fmt.Fprint(w, c.replies[requests.Add(1)-1])
		}))
		stdout, stderr, status := e.run("submit", "solver.sh", "--user", "name", "--to", server.URL)
		server.Close()
		if all := stdout + stderr; status != c.status || !strings.Contains(all, c.want) || strings.ContainsAny(all, "\x1b\u009b") {
			t.Errorf("%q: status %d and %q, want %d and %q", c.replies, status, all, c.status, c.want)
		}
	}
}

func TestTheNetrcLineIsQuotedOnlyWhereItMustBe(t *testing.T) {
	t.Setenv("NETRC", filepath.Join(t.TempDir(), "missing"))
	t.Setenv(tokenVariable, "")
	for name, written := range map[string]string{"solver": "solver", "équipe#1": "équipe#1", "it's": "it's",
		"the team": `"the team"`, "#1": `"#1"`, `a"b\c`: `"a\"b\\c"`} {
		_, _, err := credentials(&url.URL{Host: "maze.example.org"}, name)
		_, line, _ := strings.Cut(err.Error(), "\n")
		if line != "machine maze.example.org login "+written+" password TOKEN" || parseNetrc([]byte(line))[1].login != name {
			t.Errorf("%s gets the line %s", name, line)
		}
	}
}

func TestNetrcAsPeopleWriteIt(t *testing.T) {
	want := machine{"maze.example.org", "the team", "T#1"}
	for _, text := range []string{
		`machine maze.example.org login "the team" password T#1`,
		"\ufeffmachine maze.example.org\r\n\tpassword \"T\\#1\" # a comment\r\n\tlogin \"the team\"\r\n",
		"# machine maze.example.org\nmachine other login machine account login\nmacdef init\nmachine maze.example.org\n\n" +
			"machine maze.example.org login \"the team\" password T#1\ndefault login other password other\nmachine",
	} {
		got := slices.DeleteFunc(parseNetrc([]byte(text)), func(m machine) bool { return m.host != want.host })
		if !slices.Equal(got, []machine{want}) {
			t.Errorf("%q gives %q", text, got)
		}
	}
}

func TestSubmitSaysThatAnEarlierChoiceCounts(t *testing.T) {
	t.Parallel()
	s := newServedContest(t, "mazejudge", "kind = 'potm'\n[mazes]\ncount = 1\nrows = 11\n[live]\nprovisional = 1\n", 1)
	s.start()
	account := s.entrants[0]
	e := terminal{home: t.TempDir(), env: []string{tokenVariable + "=" + account.Token}}
	e.write("idle.sh", "true\n")
	warns := func() bool {
		_, messages, _ := e.run("submit", "idle.sh", "--to", s.site.String(), "--user", account.Name)
		return strings.Contains(messages, "will not count, since you chose submission 1")
	}
	if warns() {
		t.Error("it warns before any choice")
	}
	browser := http.Client{Jar: must(cookiejar.New(nil))}
	must(browser.PostForm(s.site.JoinPath("login").String(), url.Values{"name": {account.Name}, "password": {account.Password}})).Body.Close()
	must(browser.PostForm(s.site.JoinPath("choose").String(), url.Values{"id": {live.SubmissionID(account.Entry, 1)}})).Body.Close()
	if !warns() {
		t.Error("it does not warn after the choice")
	}
}
