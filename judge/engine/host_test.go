package engine

import (
	"context"
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

const (
	twoMazes = "[mazes]\ncount = 2\nrows = 11\ncols = 11\n"
	paints   = `tr ' ' '*' <"$1" >answer && mv answer "$1"` + "\n"
)

// writeFiles takes names and contents in turn.
func writeFiles(dir string, files ...string) {
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(dir, file[0])
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(file[1]), 0o755))
	}
}

// A testSite is a Host with contests that are served until the test ends.
type testSite struct {
	t    *testing.T
	dir  string
	host *Host
}

func newTestSite(t *testing.T, options Options) testSite {
	need.Isolation(t, "landlock")
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	db := must(store.OpenMemory())
	s := testSite{t, filepath.Join(t.TempDir(), "site"), NewHost(options, func() *store.Store { return db })}
	writeFiles(s.dir, "site.toml", "")
	t.Cleanup(func() { db.Close() })
	t.Cleanup(s.host.Close)
	s.inBackground(s.host.Serve)
	return s
}

func (s testSite) inBackground(work func(context.Context)) {
	var working sync.WaitGroup
	working.Go(func() { work(s.t.Context()) })
	s.t.Cleanup(working.Wait)
}

func (s testSite) prepare(folder string) *Engine {
	e := must(Open(filepath.Join(s.dir, folder), Options{}))
	e.Troubles = trouble.New(nil)
	check(e.Prepare(s.t.Context(), s.host))
	s.t.Cleanup(func() { e.Close() })
	return e
}

func (s testSite) serve(e *Engine) *Engine {
	s.inBackground(func(ctx context.Context) { e.Serve(ctx, func(string) {}) })
	return e
}

func (s testSite) await(what string, done func() bool) {
	s.t.Helper()
	for limit := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(limit) {
			s.t.Fatalf("waited in vain for %s", what)
		}
	}
}

// wantSolved waits until a contest is judged, and checks that its one entry has solved everything.
func (s testSite) wantSolved(e *Engine) {
	s.t.Helper()
	s.await("the judging of "+e.Folder().Dir, func() bool { return !must(e.State()).AwaitsRuns() })
	runs := must(e.db.Runs(must(e.State()).Round(Final).ID, 1))
	if len(runs) != 2 || slices.ContainsFunc(runs, func(r record.Run) bool { return r.Verdict != record.Accepted }) {
		s.t.Errorf("%s: %+v", e.Folder().Dir, runs)
	}
}

func TestAnEntryReadsNothingOfAnyContestOfItsSite(t *testing.T) {
	need.Slow(t)
	for _, level := range []string{"namespaces", "landlock"} {
		t.Run(level, func(t *testing.T) {
			need.Isolation(t, level)
			s := newTestSite(t, Options{Isolation: level})
			around := filepath.Dir(s.dir)
			writeFiles(around, "granted", "x", "site/granted", "x", "marks.csv", "entry,points,reason\n", "site/faulty/contest.toml", "[", "site/faulty/notes", "x",
				"site/other/contest.toml", "adjustments = '../../marks.csv'\n"+twoMazes, "site/other/solution/a.c", "x")
			secrets := fmt.Sprintf("%[1]s/marks.csv %[2]s/site.toml %[2]s/faulty/notes %[2]s/other/solution/a.c %[2]s/first/contest.toml %[2]s/second/contest.toml", around, s.dir)
			// Both contests get the same program, so one build serves both.
			pries := fmt.Sprintf("#!/bin/sh\nfor f in %s; do grep -q . $f && exit 1; done\ncat %s/granted %s/granted || exit 2\n%s", secrets, around, s.dir, paints)
			for _, folder := range []string{"first", "second", "batch"} {
				grants := fmt.Sprintf("[entry.pries]\nread_paths = [%q, '..', '../granted', '../other', '../other/solution', '../faulty', '../first', '../second']\n", around)
				writeFiles(filepath.Join(s.dir, folder), "contest.toml", twoMazes+grants, "entries/pries.sh", pries)
			}
			s.wantSolved(s.serve(s.prepare("first")))
			s.wantSolved(s.serve(s.prepare("second")))

			batch := must(Open(filepath.Join(s.dir, "batch"), Options{Isolation: level}))
			defer batch.Close()
			must(batch.Run(t.Context(), Request{}))
			s.wantSolved(batch)
		})
	}
}

func TestAContestWhoseDatabaseFailsHoldsUpNoOther(t *testing.T) {
	need.Slow(t)
	s := newTestSite(t, Options{Jobs: 1})
	for _, folder := range []string{"locked", "sound"} {
		writeFiles(filepath.Join(s.dir, folder), "contest.toml", twoMazes, "entries/paints.sh", "#!/bin/sh\n"+paints)
	}
	locked := s.prepare("locked")
	locked.db.LimitWait(10 * time.Millisecond)
	other := must(sql.Open("sqlite3", locked.Folder().Path(DatabaseFile)+"?_txlock=immediate"))
	defer other.Close()
	lock := must(other.Begin())
	s.serve(locked)
	s.await("a pause", func() bool {
		return slices.ContainsFunc(locked.Troubles.Present(), func(t trouble.Trouble) bool { return t.Kind == trouble.Paused })
	})

	sound := s.serve(s.prepare("sound"))
	s.wantSolved(sound)
	if queue := locked.Queue(); sound.Troubles.Present() != nil || len(queue) != 3 || queue[0].Started {
		t.Errorf("the sound contest has the troubles %v, and the locked one the queue %+v", sound.Troubles.Present(), queue)
	}
	check(lock.Rollback())
	s.wantSolved(locked)
}

func TestTheExecutorIsSizedForTheContestThatNeedsMostMemory(t *testing.T) {
	sizes := make(chan int64, 10)
	s := newTestSite(t, Options{Executor: func(_ *store.Store, limits record.Limits, machine local.Config) (execute.Pool, error) {
		sizes <- limits.Memory
		return local.New(machine)
	}})
	<-sizes
	for i, memory := range []string{"64MiB", "4GiB", "2GiB"} {
		folder := fmt.Sprint(i)
		writeFiles(filepath.Join(s.dir, folder), "contest.toml", twoMazes+"[limits]\nmemory = '"+memory+"'\n", "entries/paints.sh", "#!/bin/sh\n"+paints)
		s.wantSolved(s.serve(s.prepare(folder)))
	}
	if len(sizes) != 1 || <-sizes != 4<<30 {
		t.Error("it should have started again once, for 4 GiB")
	}

	wantSize := func(after string, want int64) {
		t.Helper()
		s.await("a start after "+after, func() bool { return len(sizes) > 0 })
		if got := <-sizes; got != want {
			t.Errorf("after %s it is sized for %d bytes, want %d", after, got, want)
		}
	}
	draft := func(memory string) *Engine {
		writeFiles(filepath.Join(s.dir, "draft"), "contest.toml", twoMazes+"[limits]\nmemory = '"+memory+"'\n")
		e := must(Open(filepath.Join(s.dir, "draft"), Options{}))
		check(e.Prepare(t.Context(), s.host))
		return e
	}
	check(draft("64GiB").Close())
	wantSize("a mistake", 64<<30)
	corrected := draft("8GiB")
	wantSize("its correction", 8<<30)
	check(os.RemoveAll(corrected.Folder().Dir))
	corrected.Close()
	wantSize("the contest has gone", 4<<30)
}
