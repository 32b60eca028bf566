package web

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/testdata/need"
)

const testdata = "../../testdata/"

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func sample(path string) string { return string(must(os.ReadFile(testdata + path))) }

var (
	optimal = sample("potm/entries/flood.awk")
	wrong   = sample("potm/entries/hopeful.sh")
)

// A fixture is a real contest, served on loopback. Its clock can be put forward.
type fixture struct {
	*testing.T
	*Site
	contest  *live.Contest // the one that is served alone, or that a test of a site is about
	base     string        // of its pages
	url, dir string
	ahead    atomic.Int64
	log      lockedBuffer

	beginJudging func()
	stop         func() // shuts the site down, and waits for that
}

const small = "kind = 'potm'\n[mazes]\ncount = 2\n[live]\nprovisional = 2\nsignup = 'open'\n"

// serve starts a contest. In its settings, FREEZE stands for a moment in an hour, and END for one in two.
func serve(t *testing.T, settings string, adjust ...func(*Site)) *fixture {
	t.Helper()
	f := serveWithoutJudging(t, settings, adjust...)
	f.beginJudging()
	return f
}

func serveWithoutJudging(t *testing.T, settings string, adjust ...func(*Site)) *fixture {
	t.Helper()
	return serveFolder(t, t.TempDir(), settings, adjust...)
}

// serveFolder is serveWithoutJudging in a folder that may hold other files.
func serveFolder(t *testing.T, dir, settings string, adjust ...func(*Site)) *fixture {
	t.Helper()
	f := &fixture{T: t, dir: dir}
	f.write("contest.toml", settings)
	f.start(adjust...)
	f.hold(live.AloneID)
	return f
}

// write saves files, given as paths and contents. In a contest.toml, FREEZE and END stand for moments.
func (f *fixture) write(files ...string) {
	in := func(d time.Duration) string {
		return time.Now().Add(time.Duration(f.ahead.Load()) + d).UTC().Format(time.RFC3339)
	}
	for i := 0; i < len(files); i += 2 {
		path, text := filepath.Join(f.dir, files[i]), files[i+1]
		if filepath.Base(path) == "contest.toml" {
			text = strings.NewReplacer("FREEZE", in(time.Hour), "END", in(2*time.Hour)).Replace(text)
		}
		check(os.MkdirAll(filepath.Dir(path), 0o700))
		check(os.WriteFile(path, []byte(text), 0o600))
	}
}

// hold keeps a contest open for the rest of the test, as the one that it is about.
func (f *fixture) hold(folder string) {
	visit := must(f.site.Visit(live.Operator(), folder))
	f.Cleanup(visit.Leave)
	if f.contest = visit.Contest; !f.site.IsAlone() {
		f.base = basePath(folder)
	}
}

func (f *fixture) start(adjust ...func(*Site)) {
	t, log := f.T, slog.New(slog.NewJSONHandler(&f.log, nil))
	t.Helper()
	need.Isolation(t, "landlock")
	site, err := live.OpenSite(t.Context(), f.dir, live.Options{Options: judge.Options{Log: log}, Now: func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) }})
	if err != nil {
		t.Fatal(err)
	}
	f.Site = must(New(site, Options{Log: log}))
	for _, change := range adjust {
		change(f.Site)
	}
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	f.url = "http://" + listener.Addr().String()

	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	f.beginJudging = func() { running.Go(func() { site.Serve(ctx) }) }
	running.Go(func() { check(f.Serve(ctx, listener, nil)) })
	f.stop = func() { cancel(); running.Wait() }
	t.Cleanup(func() {
		f.stop()
		site.Close()
		for line := range strings.Lines(f.log.String()) {
			if strings.Contains(line, `"level":"ERROR"`) || strings.Contains(line, "panic") {
				t.Errorf("the log has %s", line)
			}
		}
	})
}

func (f *fixture) advance(d time.Duration) { f.ahead.Add(int64(d)) }

func (f *fixture) eventually(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("waited a minute for %s", what)
		}
	}
}

type lockedBuffer struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (b *lockedBuffer) Write(data []byte) (int, error) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.Write(data)
}

func (b *lockedBuffer) String() string {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	return b.text.String()
}

// A client keeps cookies, and follows no redirect.
type client struct {
	*fixture
	http    *http.Client
	account live.Credentials
}

func (f *fixture) visitor() *client {
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{fixture: f, http: &http.Client{Jar: must(cookiejar.New(nil)), CheckRedirect: stay, Timeout: 2 * time.Minute}}
}

// member makes an account and logs it in.
func (f *fixture) member(name string, role live.Role) *client {
	return f.loggedIn(must(f.registry.AddAccount(live.Operator(), name, role, "")))
}

func (f *fixture) loggedIn(account live.Credentials) *client {
	c := f.visitor()
	c.account = account
	c.post("/login", "name", account.Name, "password", account.Password).want(http.StatusSeeOther)
	return c
}

type reply struct {
	t *testing.T
	*http.Response
	body string
}

func (c *client) request(method, path string, body io.Reader, headers ...string) *http.Request {
	r := must(http.NewRequest(method, c.url+path, body))
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	return r
}

func (c *client) do(r *http.Request) reply {
	response := must(c.http.Do(r))
	defer response.Body.Close()
	return reply{c.T, response, string(must(io.ReadAll(response.Body)))}
}

func (c *client) get(path string) reply { return c.do(c.request("GET", path, nil)) }

// form returns a request with these names and values.
func (c *client) form(path string, fields ...string) *http.Request {
	values := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		values.Set(fields[i], fields[i+1])
	}
	return c.request("POST", path, strings.NewReader(values.Encode()), "Content-Type", "application/x-www-form-urlencoded")
}

func (c *client) post(path string, fields ...string) reply { return c.do(c.form(path, fields...)) }

// upload sends files, given as names and contents.
func (c *client) upload(path, field string, files ...string) reply {
	var body bytes.Buffer
	w := multipart.NewWriter(&body)
	for i := 0; i < len(files); i += 2 {
		io.WriteString(must(w.CreateFormFile(field, files[i])), files[i+1])
	}
	w.Close()
	return c.do(c.request("POST", path, &body, "Content-Type", w.FormDataContentType()))
}

// submit uploads files, waits until they are judged on the provisional mazes, and returns the submission's path.
func (c *client) submit(files ...string) string {
	c.Helper()
	return c.submitIn(c.contest, c.base, files...)
}

func (c *client) submitIn(contest *live.Contest, base string, files ...string) string {
	c.Helper()
	path := c.upload(base+"/submit", "files", files...).want(http.StatusSeeOther).Header.Get("Location")
	c.eventually("the judging", func() bool {
		s := must(contest.Submission(live.Operator(), filepath.Base(path)))
		return s.Samples.Done() && s.Provisional.Done()
	})
	return path
}

func (r reply) want(status int, texts ...string) reply {
	r.t.Helper()
	if r.StatusCode != status {
		r.t.Fatalf("%s %s: status %d, want %d\n%s", r.Request.Method, r.Request.URL, r.StatusCode, status, r.main())
	}
	for _, text := range texts {
		if !strings.Contains(r.body, text) {
			r.t.Errorf("%s %s lacks %q:\n%s", r.Request.Method, r.Request.URL, text, r.main())
		}
	}
	return r
}

func (r reply) lacks(texts ...string) reply {
	r.t.Helper()
	for _, text := range texts {
		if strings.Contains(r.body, text) {
			r.t.Errorf("%s %s holds %q:\n%s", r.Request.Method, r.Request.URL, text, r.main())
		}
	}
	return r
}

func (r reply) main() string { return r.body[max(0, strings.Index(r.body, "<main")):] }

// A watcher reads a page's stream.
type watcher struct {
	t     *testing.T
	lines *bufio.Reader
	close func() error
}

func (c *client) watch(path string) watcher {
	c.Helper()
	response := must(c.http.Do(c.request("GET", path+"?stream=1", nil)))
	c.Cleanup(func() { response.Body.Close() })
	if response.StatusCode != http.StatusOK {
		c.Fatalf("the stream of %s has status %d", path, response.StatusCode)
	}
	return watcher{c.T, bufio.NewReader(response.Body), response.Body.Close}
}

// until reads up to an event of a name that holds a text.
func (w watcher) until(name, text string) {
	w.t.Helper()
	for event := ""; ; {
		line, err := w.lines.ReadString('\n')
		if err != nil {
			w.t.Fatalf("no event %s with %q: %v", name, text, err)
		}
		field, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		var data string
		if field == "event" {
			event = value
		} else if field == "data" && event == name && json.Unmarshal([]byte(value), &data) == nil && strings.Contains(data, text) {
			return
		}
	}
}

func TestMain(m *testing.M) { need.OwnCache(m) }
