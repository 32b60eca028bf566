package clics

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/store/record"
)

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func exampleEntry(name string) record.File {
	return record.File{Name: name, Data: must(os.ReadFile("../../../testdata/potm/entries/" + name))}
}

var optimal, wrong = exampleEntry("flood.awk"), exampleEntry("hopeful.sh")

// A fixture is a real contest, served on loopback. It freezes in an hour and ends in two, by a clock that can be put forward.
type fixture struct {
	*testing.T
	*API
	contest *live.Contest
	dir     string
	site    *url.URL
	ahead   atomic.Int64
	stop    func()
}

func serve(t *testing.T, viewers string) *fixture { return serveWith(t, viewers, "kind = 'potm'") }

func serveWith(t *testing.T, viewers, settings string) *fixture {
	t.Parallel()
	f := &fixture{T: t, dir: t.TempDir()}
	in := func(d time.Duration) string { return time.Now().Add(d).UTC().Format(time.RFC3339) }
	check(os.WriteFile(filepath.Join(f.dir, "contest.toml"), fmt.Appendf(nil,
		"%s\ndeadline = %s\n[mazes]\ncount = 3\n[live]\nprovisional = 2\nfreeze = %s\nscoreboard = %q\n", settings, in(2*time.Hour), in(time.Hour), viewers), 0o600))
	f.start()
	t.Cleanup(func() { f.stop() })
	return f
}

func (f *fixture) start() {
	site, err := live.OpenSite(f.Context(), f.dir, live.Options{Now: func() time.Time { return time.Now().Add(time.Duration(f.ahead.Load())) }})
	if err != nil {
		f.Fatal(err)
	}
	visit := must(site.Visit(live.Operator(), live.AloneID))
	visit.Leave() // One that is served alone stays open.
	f.contest, f.API = visit.Contest, New(site, "test", slog.New(slog.NewTextHandler(f.Output(), nil)))
	f.heartbeat = 50 * time.Millisecond
	server := httptest.NewServer(http.MaxBytesHandler(f.API, 1<<20))
	f.site = must(url.Parse(server.URL))
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	serving.Go(func() { site.Serve(ctx) })
	f.stop = func() {
		server.CloseClientConnections()
		server.Close()
		cancel()
		serving.Wait()
		check(site.Close())
		f.stop = func() {}
	}
}

func (f *fixture) advance(d time.Duration) {
	f.ahead.Add(int64(d))
	now := must(f.contest.Info(live.Actor{})).State
	f.eventually("the new state", func() bool {
		var last live.State
		for _, e := range must(f.contest.Events(live.Operator(), "")) {
			if e.Type == live.StateEvent {
				last = e.State
			}
		}
		return last.Frozen.Equal(now.Frozen) && last.Ended.Equal(now.Ended)
	})
}

func (f *fixture) eventually(what string, holds func() bool) {
	f.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			f.Fatalf("waited a minute for %s", what)
		}
	}
}

func (f *fixture) publish() {
	f.eventually("publishing", func() bool { return f.contest.Publish(live.Operator()) == nil })
}

// A user is an account, or a visitor if it has no name.
type user struct {
	*fixture
	name, token string
}

func (f *fixture) visitor() user { return user{fixture: f} }

func (f *fixture) account(name string, role live.Role) user {
	return user{f, name, must(f.contest.Registry().AddAccount(live.Operator(), name, role, "")).Token}
}

func (u user) client() Client { return Client{u.site, u.name, u.token, live.AloneID} }

// handIn submits a file, and waits until the API has its judgement.
func (u user) handIn(file record.File) string {
	u.Helper()
	id := must(u.client().Submit(u.Context(), file))
	u.eventually("the judgement of "+id, func() bool {
		return strings.Contains(u.get("event-feed?stream=false").body, `{"type":"judgements","id":"`+id+`"`)
	})
	return id
}

type response struct {
	*http.Response
	body string
}

// open takes a path that is relative to the contest, or absolute.
func (u user) open(method, path, contentType, body string) *http.Response {
	address := must(u.site.Parse("/api/" + contestPath(live.AloneID) + "/")).ResolveReference(must(url.Parse(path)))
	r := must(http.NewRequestWithContext(u.Context(), method, address.String(), strings.NewReader(body)))
	r.Header.Set("Content-Type", contentType)
	if u.name != "" {
		r.SetBasicAuth(u.name, u.token)
	}
	return must(http.DefaultClient.Do(r))
}

func read(r *http.Response) response {
	defer r.Body.Close()
	return response{r, string(must(io.ReadAll(r.Body)))}
}

func (u user) get(path string) response { return read(u.open("GET", path, "", "")) }

func (u user) post(path, body string) response {
	return read(u.open("POST", path, "application/json", body))
}

func decode[T any](text string) (value T) {
	check(json.Unmarshal([]byte(text), &value))
	return value
}

// uploadOf returns a submission in the standard's form, with more properties if they are given.
func uploadOf(file record.File, more string) string {
	archive := must(json.Marshal(must(Zip("", []record.File{file}))))
	return fmt.Sprintf(`{"problem_id":"maze","language_id":"awk","files":[{"data":%s}]%s}`, archive, more)
}
