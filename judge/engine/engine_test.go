package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// inMemory returns an Engine with some settings, and a round on each of some sets of mazes.
func inMemory(t *testing.T, settings string, sets ...record.MazeSet) *Engine {
	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, contest.FileName), []byte(settings), 0o600))
	e := must(InMemory(must(LoadFolder(dir, Options{}))))
	t.Cleanup(func() { e.Close() })
	for i, set := range sets {
		r := e.folder.NextRound(t.Context(), record.Round{}, nil)
		r.Set, r.Plan.Seed = set, new(uint64(i))
		check(e.folder.LoadCases(set, &r, record.Round{}))
		check(e.db.SaveRound(&r))
	}
	return e
}

func TestWhichRunsAreMissing(t *testing.T) {
	e := inMemory(t, "[mazes]\ncount = 7\n", Final)
	round := must(e.db.Round())
	round.Mazes[5] = round.Mazes[4] // Copies share a run.
	check(e.db.SaveRound(&round))
	entry := record.Entry{Name: "a", Status: record.Competing}
	check(e.db.AddVersion(&entry, record.Version{}, nil))
	add := func(position int, verdict record.Verdict, commands string) {
		check(e.db.AddRuns(round.ID, []store.Result{{Run: record.Run{VersionID: 1, MazeID: round.Mazes[position].ID, Verdict: verdict, CommandsHash: commands}}}))
	}
	wantMissing := func(what string, want ...int) {
		t.Helper()
		s := must(e.State())
		if got := s.wantedRuns(s.Entry("a"), false)[0].Mazes; !slices.Equal(got, want) {
			t.Errorf("%s: %v are missing, want %v", what, got, want)
		}
	}
	add(0, record.WrongAnswer, "")
	add(1, record.Accepted, "")
	add(1, record.JudgeError, "")
	add(2, record.JudgeError, "")
	add(2, record.Accepted, "")
	add(3, record.Accepted, "other commands")
	check(e.retryFailures())
	wantMissing("at the start", 1, 3, 4, 6)
	add(1, record.JudgeError, "")
	wantMissing("after one more attempt", 3, 4, 6)
	check(e.db.Rejudge(1))
	add(6, record.Accepted, "")
	wantMissing("after a rejudge", 0, 1, 2, 3, 4)
}

// failingTwice is an executor whose first run fails, and whose second gives nothing.
type failingTwice struct {
	execute.Pool
	runs *int
}

func (e failingTwice) Run(ctx context.Context, t execute.Run) (execute.Ran, error) {
	switch *e.runs++; *e.runs {
	case 1:
		return execute.Ran{}, errors.New("the disk is full")
	case 2:
		return execute.Ran{}, nil
	}
	return e.Pool.Run(ctx, t)
}

func TestEachFailureOfTheJudgeCostsOneRunThatTheNextRunMakes(t *testing.T) {
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	dir, runs := t.TempDir(), 0
	check(os.WriteFile(filepath.Join(dir, contest.FileName), []byte("trusted = true\n[mazes]\ncount = 5\n"), 0o600))
	check(os.WriteFile(filepath.Join(dir, "paint.sed"), []byte("s/ /*/g\n"), 0o600))
	e := must(Open(dir, Options{Jobs: 1, Executor: func(_ *store.Store, _ record.Limits, machine local.Config) (execute.Pool, error) {
		executor, err := local.New(machine)
		return failingTwice{executor, &runs}, err
	}}))
	defer e.Close()
	for _, want := range [][2]int{{5, 2}, {2, 0}, {0, 0}} {
		out := must(e.Run(t.Context(), Request{Entries: []string{filepath.Join(dir, "paint.sed")}}))
		if got := [2]int{out.Judged, len(out.Problems)}; got != want || out.Complete != (want[1] == 0) {
			t.Errorf("got %d runs and the problems %v, want %v", out.Judged, out.Problems, want)
		}
	}
}

func TestAnUploadGetsNothingFromItsName(t *testing.T) {
	f := Folder{Settings: contest.Settings{Entries: map[string]contest.Entry{"a": {Run: "mine", ReadPaths: []string{"data"}}}}}
	candidate := f.Candidates(must(f.Kind("potm")))
	e := record.Entry{Name: "a"}
	if setup := candidate(e, record.Version{Origin: "entries/a"}).Setup; setup.RunCommand != "mine" || len(setup.Grants) != 1 {
		t.Errorf("the organiser's entry: %q, %q", setup.RunCommand, setup.Grants)
	}
	if setup := candidate(e, record.Version{Origin: record.Upload.Origin("a")}).Setup; setup.RunCommand != "" || setup.Grants != nil {
		t.Errorf("an upload: %q, %q", setup.RunCommand, setup.Grants)
	}
}

func TestOnlyOneCommandJudgesAndOnlyOneBesideAServer(t *testing.T) {
	f := Folder{Dir: t.TempDir()}
	server := must(f.lock(false))
	if _, err := f.lock(true); err == nil || f.isServed() {
		t.Error("a command was let in beside another")
	}
	server.share()
	beside := must(f.lock(true))
	_, errSecond := f.lock(true)
	_, errServer := f.lock(false)
	if !beside.besideServer || errSecond == nil || errServer == nil {
		t.Errorf("beside a server: %v; a second command: %v; a second server: %v", beside.besideServer, errSecond, errServer)
	}
	beside.Close()
	server.Close()
	if alone := must(f.lock(true)); alone.besideServer || alone.Close() != nil {
		t.Error("the server's lock has outlived it")
	}
}

// describe returns all that is derived from a State.
func describe(s *State, now time.Time) string {
	final, mistake := s.Board()
	all := []any{must(s.LiveBoard(true).WithRuns()), must(final.WithRuns()), final.Grades, mistake, must(s.LiveBoard(false).WithRuns()),
		must(must(must(s.Public(now)).Board(nil)).WithRuns()), s.Closes(), s.AwaitsRuns()}
	for _, e := range s.Entries {
		whole := must(s.Recall(e))
		all = append(all, s.Scorer(Provisional).Choose(e.Entry))
		for _, v := range whole.Versions {
			all = append(all, v, whole.resultsOf(v.ID, Final, false).ByCase != nil)
		}
		for _, job := range s.wantedRuns(e, true) {
			all = append(all, fmt.Sprint(job.Version.ID, job.Round.Set, job.Mazes, job.Priority))
		}
	}
	return string(must(json.Marshal(all)))
}

// Most seeds follow a server's State, which forgets versions, and hold it against one that has them all.
func TestAStateThatFollowsTheChangesEqualsOneReadFromNothing(t *testing.T) {
	start := time.Date(2027, 3, 1, 0, 0, 0, 0, time.UTC)
	verdicts := []record.Verdict{record.Accepted, record.Accepted, record.Accepted, record.WrongAnswer, record.CompileError, record.Cheated, record.JudgeError}
	for seed := range uint64(8) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 0))
			e := inMemory(t, "kind = 'keys'\ndeadline = 2027-03-04T00:00:00Z\n[mazes]\ncount = 2\nrows = 11\ncols = 11\n[live]\nfreeze = 2027-03-03T00:00:00Z\n"+
				[]string{"", "[late]\npercent_per_day = 10\n[scoring]\npartial = true\n", "[late]\npercent_per_day = 100\n"}[seed%3], sets...)
			if seed >= 5 {
				e.folder.Settings.Adjustments = []contest.Adjustment{{Entry: "entry0", Cheated: true}}
				e.folder.Settings.MarksFile = "marks.csv"
				check(os.WriteFile(e.folder.Path("marks.csv"), []byte("entry,days_late\nentry1,1\n"), 0o600))
			}
			whole := e.folder
			e.folder.served = seed%4 > 0
			db, site := e.db, record.Site{Opened: start, Secret: []byte{0}}
			check(db.SaveSite(site))
			judge := func(v record.Version, round *record.Round, from int) {
				var runs []store.Result
				for _, m := range round.Mazes[from:] {
					run := record.Run{VersionID: v.ID, MazeID: m.ID, Verdict: verdicts[random.IntN(len(verdicts))], Measures: record.Measures{Length: m.Best + random.IntN(3)}}
					runs = append(runs, store.Result{Run: run, Output: record.Output{Answer: []byte(m.Route[:random.IntN(len(m.Route))])}})
				}
				check(db.AddRuns(round.ID, runs))
			}
			var earlier *State
			var earlierText string
			forgotten := 0
			for step := range 120 {
				now, last := start.Add(time.Duration(step)*time.Hour), must(e.State())
				entry := must(db.Entry(fmt.Sprint("entry", random.IntN(2))))
				version := record.Version{}
				if entry.ID != 0 {
					version = entry.Versions[max(random.IntN(len(entry.Versions)), len(entry.Versions)-1-random.IntN(6))]
				}
				switch choice := random.IntN(24); {
				case choice > 13 || entry.ID == 0:
					check(db.AddVersion(&entry, record.Version{Origin: record.Upload.Origin(""), Received: now, Modified: now}, nil))
					for _, set := range sets {
						if random.IntN(8) > 0 {
							judge(*entry.Version(entry.Count()), last.Round(set), 0)
						}
					}
				case choice == 2:
					check(db.AddVersion(&entry, record.Version{Origin: "entries/", Received: now, Modified: now}, nil))
					check(db.SetCorrects(entry.Version(entry.Count()).ID, random.IntN(entry.Count())))
				case choice < 2:
					check(db.SetRemoved(version.ID, !version.Removed))
				case choice == 3:
					check(db.AddChoice(record.Choice{Entry: entry.Name, Version: random.IntN(2) * random.IntN(entry.Count()), Time: now}))
				case choice == 4:
					check(db.SaveExtension(record.Extension{Entry: entry.Name, Deadline: now.Add(time.Duration(random.IntN(60)-30) * time.Hour)}))
				case choice == 5:
					check(db.Rejudge(entry.ID, version.Number))
				case choice == 6:
					check(db.SetStatus(entry.ID, []record.Status{record.Competing, record.Competing, record.Removed}[random.IntN(3)]))
				case choice == 7 && step > 100:
					site.Published = now.Add(-10 * time.Hour)
					check(db.SaveSite(site))
				default:
					judge(version, last.Round(sets[random.IntN(len(sets))]), random.IntN(2))
				}

				next := must(e.State())
				if got, want := describe(next, now), describe(must(readState(db, whole, e.retryUpTo)), now); got != want {
					t.Fatalf("step %d:\ngot  %s\nwant %s", step, got, want)
				}
				for _, other := range last.Entries {
					forgotten += other.Count() - len(other.Versions)
					if other.Name != entry.Name && next.Entry(other.Name) != other && next.Site.Published.Equal(last.Site.Published) {
						t.Fatalf("step %d: a change of %s had %s read again", step, entry.Name, other.Name)
					}
				}
				if step == 40 {
					earlier, earlierText = next, describe(next, start)
				}
			}
			if forgotten > 0 != e.folder.served {
				t.Errorf("%d versions were forgotten", forgotten)
			} else if !e.folder.served && describe(earlier, start) != earlierText {
				t.Error("an earlier State has changed")
			}
		})
	}
}
