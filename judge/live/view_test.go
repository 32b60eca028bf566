package live

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// addRuns stores a run of a version on each maze of a set.
func addRuns(db *store.Store, s *engine.State, set record.MazeSet, v record.Version, verdict record.Verdict, over int) {
	var runs []store.Result
	for _, m := range s.Round(set).Mazes {
		runs = append(runs, store.Result{Run: record.Run{VersionID: v.ID, MazeID: m.ID, Verdict: verdict, Measures: record.Measures{Length: m.Best + over}}})
	}
	check(db.AddRuns(s.Round(set).ID, runs))
}

// addJudged stores an upload that has solved every maze.
func addJudged(db *store.Store, s *engine.State, e *record.Entry, now time.Time, over int) {
	check(db.AddVersion(e, record.Version{Origin: record.Upload.Origin(""), Received: now, Modified: now}, nil))
	for _, set := range []record.MazeSet{Samples, Provisional, Final} {
		addRuns(db, s, set, *e.Version(e.Count()), record.Accepted, over)
	}
}

// It measures the whole process, so it is not parallel.
func TestMemoryDoesNotGrowWithTheUploads(t *testing.T) {
	need.Slow(t)
	for _, settings := range []string{"", "kind = 'digits'\n" + tenDays + "[late]\npercent_per_day = 10\n"} {
		s := newFolder(t, settings+smallMazes).open()
		const entries, first = 10, 200
		uploads := 0
		heapAfter := func(total int) int {
			for uploads < total {
				state := s.views.newest().state
				check(s.db.Commit(func(tx *store.Store) error {
					for range 2 * entries {
						e := must(tx.Newest(fmt.Sprint("entry", uploads%entries), 1))
						addJudged(tx, state, &e, s.now(), uploads%3)
						uploads++
					}
					return nil
				}))
				must(s.views.fresh())
				s.storeEvents()
			}
			runtime.GC()
			runtime.GC() // The first only ages what pools hold.
			var stats runtime.MemStats
			runtime.ReadMemStats(&stats)
			return int(stats.HeapAlloc)
		}
		before := heapAfter(first)
		if each := (heapAfter(4*first) - before) / (3 * first); each > 200 {
			t.Errorf("with %q, each upload adds %d bytes", settings, each)
		}
		events, _ := s.allEvents(Operator(), "")
		replayed := map[string]bool{}
		for _, e := range events {
			if e.Type == JudgementEvent {
				replayed[e.Submission.ID] = true
			}
		}
		forgotten := SubmissionID("entry0", 7)
		want(t, "the submissions that are replayed, listed and in a history, and what a forgotten one solved",
			[]int{len(replayed), len(must(s.Submissions(Operator()))), len(must(s.History(Operator(), TeamID("entry0")))),
				must(s.Submission(Operator(), forgotten)).Provisional.Solved, must(s.Trial(Operator(), forgotten, Provisional)).Board.Standings[0].Solved},
			[]int{uploads, uploads, uploads / entries, 2, 2})
	}
}

func TestAViewThatFollowsTheChangesEqualsOneDerivedFromNothing(t *testing.T) {
	t.Parallel()
	for seed := range uint64(3) {
		random := rand.New(rand.NewPCG(seed, 0))
		now := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
		s := newFolder(t, "kind = 'digits'\ndeadline = 2027-03-04T00:00:00Z\n[late]\npercent_per_day = 50\n[mazes]\ncount = 2\n[live]\nfreeze = 2027-03-03T00:00:00Z\n")
		s.options.Now = func() time.Time { return now }
		s.open()
		// A command's State has every version.
		command := must(engine.Open(s.dir, engine.Options{}))
		defer command.Close()
		for step := range 140 {
			now = now.Add(time.Hour)
			last, entry := s.views.newest(), must(s.db.Entry(fmt.Sprint("entry", random.IntN(3))))
			switch choice := random.IntN(20); {
			case step == 125:
				site := last.state.Site
				site.Published = now
				check(s.db.SaveSite(site))
			case choice < 3 || entry.ID == 0:
				check(s.db.AddVersion(&entry, record.Version{Origin: record.Upload.Origin(""), Received: now, Modified: now}, nil))
			case choice > 12:
				addJudged(s.db, last.state, &entry, now, random.IntN(2))
			case choice == 7:
				v := entry.Versions[random.IntN(len(entry.Versions))]
				check(s.db.SetRemoved(v.ID, !v.Removed))
			case choice == 3:
				check(s.db.AddChoice(record.Choice{Entry: entry.Name, Version: random.IntN(len(entry.Versions) + 1), Time: now}))
			case choice == 4:
				check(s.db.SaveExtension(record.Extension{Entry: entry.Name, Deadline: now.Add(time.Duration(random.IntN(40)) * time.Hour)}))
			case choice == 5:
				check(s.db.SetStatus(entry.ID, []record.Status{record.Competing, record.Removed}[random.IntN(2)]))
			case choice == 6:
				check(s.db.AddMessage(&record.Message{Time: now, From: entry.Name, Text: "?"}))
			default:
				verdict := []record.Verdict{record.Accepted, record.Accepted, record.WrongAnswer, record.CompileError}[random.IntN(4)]
				addRuns(s.db, last.state, []record.MazeSet{Samples, Provisional, Final}[random.IntN(3)], entry.Versions[random.IntN(len(entry.Versions))], verdict, random.IntN(2))
			}

			if random.IntN(3) == 0 {
				continue // A view may skip some States.
			}
			v, nothing := must(s.views.fresh()), new(view)
			s.storeEvents()
			whole := must(deriveView(nothing, must(command.State()), s.db, now))
			for a := range engine.ForStaff + 1 {
				want(t, fmt.Sprint("seed ", seed, ", step ", step, ", audience ", a), asJSON(must(v.submissions(a))), asJSON(must(whole.submissions(a))))
			}
			if unlogged := must(whole.logEvents(nothing, s.db)); len(unlogged) > 0 {
				t.Fatalf("seed %d, step %d: the feed lacks %v", seed, step, unlogged)
			}
			if step > 120 {
				whole.feed = v.feed
				events := must(s.db.Events(0, v.events))
				want(t, "the replay", asJSON(must(s.Events(Operator(), ""))), asJSON(must(whole.appendEvents(nil, Operator(), events))))
			}
		}
	}
}

// BenchmarkView measures what one entry's new runs cost, in a contest of 1,000 entries with 25 judged submissions each.
func BenchmarkView(b *testing.B) {
	dir := b.TempDir()
	check(os.WriteFile(filepath.Join(dir, "contest.toml"), []byte("[mazes]\ncount = 10\nrows = 11\ncols = 11\n"), 0o600))
	c := must(Open(b.Context(), dir, Options{}))
	defer c.Close()
	s := c.views.newest().state
	var last record.Version
	check(c.db.Commit(func(tx *store.Store) error {
		for i := range 1000 {
			e := record.Entry{Name: fmt.Sprint("entry-", i), Status: record.Competing}
			for range 25 {
				check(tx.AddVersion(&e, record.Version{Origin: record.Upload.Origin("")}, nil))
				last = e.Versions[len(e.Versions)-1]
				for _, set := range []record.MazeSet{Samples, Provisional, Final} {
					addRuns(tx, s, set, last, record.Accepted, i)
				}
			}
		}
		return nil
	}))
	must(c.views.fresh())
	over := 0
	for b.Loop() {
		over++
		addRuns(c.db, s, Provisional, last, record.Accepted, over)
		must(c.views.fresh())
	}
}
