package live

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

func TestMain(m *testing.M) { need.OwnCache(m) }

// Entries for potm.
const (
	paints  = "#!/bin/sh\n" + `tr ' ' '*' <"$1" >answer && mv answer "$1"` + "\n"
	idles   = "#!/bin/sh\necho a secret of the maze >&2\n"
	unbuilt = "#!/no/such/interpreter\n"
)

// The tests' contests begin on the 1st, and most end on the 10th.
const (
	tenDays    = "deadline = 2030-01-10T00:00:00Z\n"
	smallMazes = "[mazes]\nseed = 7\ncount = 2\nrows = 11\ncols = 11\n[live]\nprovisional = 2\n"
)

func day(n float64) time.Time {
	return time.Date(2029, 12, 31, 0, 0, 0, 0, time.UTC).Add(time.Duration(n * 24 * float64(time.Hour)))
}

// A served is a real contest with a clock that the test sets.
type served struct {
	*Contest
	t       *testing.T
	dir     string
	options Options
	clock   atomic.Int64
	stop    func()
}

// newFolder returns a contest that is not open yet. Its files are given as name and content in turn.
func newFolder(t *testing.T, settings string, files ...string) *served {
	need.Isolation(t, "landlock")
	s := &served{t: t, dir: t.TempDir(), stop: func() {}}
	s.write(append(files, "contest.toml", settings)...)
	s.setClock(day(1))
	s.options.Now = func() time.Time { return time.Unix(0, s.clock.Add(1000)).UTC() }
	t.Cleanup(func() { s.stop() })
	return s
}

func serve(t *testing.T, settings string, files ...string) *served {
	return newFolder(t, settings, files...).open().start()
}

func (s *served) write(files ...string) {
	for i := 0; i < len(files); i += 2 {
		path := filepath.Join(s.dir, files[i])
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(files[i+1]), 0o755))
	}
}

func (s *served) setClock(t time.Time) { s.clock.Store(t.UnixNano()) }

// open opens the contest, anew if it was open, and judges nothing.
func (s *served) open() *served {
	s.stop()
	s.Contest = must(Open(s.t.Context(), s.dir, s.options))
	s.stop = sync.OnceFunc(func() { check(s.Close()) })
	return s
}

func (s *served) start() *served {
	ctx, cancel := context.WithCancel(context.Background())
	done, closeContest := make(chan error), s.stop
	go func() { done <- s.Serve(ctx) }()
	s.stop = sync.OnceFunc(func() {
		cancel()
		check(<-done)
		closeContest()
	})
	return s
}

// batch stops the server, and opens the folder as the other commands do.
func (s *served) batch() *judge.Contest {
	s.stop()
	c := must(judge.Open(s.dir, engine.Options{}))
	s.stop = sync.OnceFunc(func() { check(c.Close()) })
	return c
}

func (s *served) account(name string, role Role) Actor {
	return must(s.ByToken(name, must(s.Registry().AddAccount(Operator(), name, role, "")).Token, ""))
}

func program(source string) []record.File {
	return []record.File{{Name: "solver.sh", Data: []byte(source)}}
}

func (s *served) submit(who Actor, source string) string {
	return must(s.Submit(s.t.Context(), who, program(source))).ID
}

// judged waits until nothing is left to judge.
func (s *served) judged() {
	s.t.Helper()
	s.await("the end of judging", func() bool {
		v := must(s.views.fresh())
		isPending := func(sub *Submission) bool {
			competes := v.state.Entry(sub.Entry).Status == record.Competing
			return competes && (sub.Samples.Verdict == score.Pending || sub.Provisional.Verdict == score.Pending)
		}
		return !v.state.AwaitsRuns() && !slices.ContainsFunc(must(v.submissions(engine.ForStaff)), isPending) && len(s.engine.Queue()) == 0
	})
}

func (s *served) await(what string, done func() bool) {
	s.t.Helper()
	for limit := time.Now().Add(2 * time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			s.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// intercept has every Run task go through a function, which may pass it on to the real executor.
func (s *served) intercept(run func(context.Context, execute.Executor, execute.Run) (execute.Ran, error)) {
	s.options.Jobs = 1
	s.options.Executor = func(_ *store.Store, _ record.Limits, config local.Config) (execute.Pool, error) {
		executor, err := local.New(config)
		return intercepted{executor, run}, err
	}
}

type intercepted struct {
	execute.Pool
	run func(context.Context, execute.Executor, execute.Run) (execute.Ran, error)
}

func (i intercepted) Run(ctx context.Context, t execute.Run) (execute.Ran, error) {
	return i.run(ctx, i.Pool, t)
}

// versions returns the version that stands for each entry on a board.
func versions(b score.Board) map[string]int {
	found := map[string]int{}
	for _, s := range b.Standings {
		found[s.Entry] = s.Version
	}
	return found
}

func asJSON(values ...any) string { return string(must(json.Marshal(values))) }

// allText returns the text that a value holds. JSON follows pointers, but has bytes in base64 and errors as {}.
func allText(value any) string { return asJSON(value) + fmt.Sprintf("%s", value) }

func want[T any](t *testing.T, what string, got, wanted T) {
	t.Helper()
	if asJSON(got) != asJSON(wanted) {
		t.Errorf("%s: got %s, want %s", what, asJSON(got), asJSON(wanted))
	}
}

func wantRefusal(t *testing.T, what string, err, reason error) {
	t.Helper()
	if !errors.Is(err, reason) {
		t.Errorf("%s: got the error %v, want %v", what, err, reason)
	}
}

func errorOf[T any](_ T, err error) error { return err }

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
