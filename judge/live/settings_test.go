package live

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// awaitProblem waits until staff are told of one problem that holds some text, or with "" of none.
func (s *served) awaitProblem(text string) {
	s.t.Helper()
	s.await("the problem "+text, func() bool {
		problems := must(s.Info(Operator())).Problems
		return text == "" && problems == nil || text != "" && len(problems) == 1 && strings.Contains(problems[0], text)
	})
}

func TestSavedSettingsApplyAndAFaultyFileBlocksOnlyPublishing(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	const settings = "kind = 'digits'\nadjustments = 'marks.csv'\n[mazes]\ncount = 2\n[live]\nprovisional = 2\n"
	s := newFolder(t, settings)
	s.write("marks.csv", "student,points\n")
	who := s.open().start().account("a", Entrant)
	s.submit(who, "true")
	s.judged()
	points := func() float64 { return *must(s.FinalScoreboard(Operator())).Standings[0].Points }

	s.write("marks.csv", "student,points\na,7\n")
	s.await("the mark", func() bool { return points() == 7 })

	for row, word := range map[string]string{"a,seven": "seven", "nobody,3": "nobody"} {
		s.write("marks.csv", "student,points\n"+row+"\n")
		s.awaitProblem(word)
		want(t, "the place of the fault", strings.Contains(must(s.Info(Operator())).Problems[0], "marks.csv:2"), true)
		want(t, "the last good mark", points(), 7)
		c := must(judge.Open(s.dir, engine.Options{}))
		want(t, "the last good mark for a command", *must(c.Leaderboard()).Standings[0].Points, 7)
		must(c.Run(t.Context(), judge.Request{}))
		check(c.Close())
	}
	want(t, "what an entrant is told", len(must(s.Info(who)).Problems), 0)
	must(s.Announce(Operator(), "news"))
	s.submit(who, "false")
	s.judged()
	want(t, "messages and submissions", asJSON(len(must(s.Messages(who))), len(must(s.Submissions(Operator())))), asJSON(1, 2))
	s.write("contest.toml", "name = 'Renamed'\n"+settings+"[scoring]\npoints_per_maze = 3\n")
	s.await("the new settings", func() bool { return must(s.Info(who)).Name == "Renamed" })
	wantRefusal(t, "publishing", s.Publish(Operator()), ErrConflict)

	// Publishing does not miss what was saved a moment ago.
	s.write("marks.csv", "student,points\na,2\n")
	check(s.Publish(Operator()))
	want(t, "the mended mark", points(), 2)
	var logged []string
	for _, act := range must(s.AuditLog(Operator())) {
		if act.Action == "change settings" {
			logged = append(logged, act.Subject)
		}
	}
	want(t, "the log", asJSON(logged), asJSON([]string{"marks.csv", "contest.toml", "marks.csv"}))
}

func TestAChangeThatRunRefusesIsRefusedInItsWords(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	s := newFolder(t, smallMazes).open().start()
	who := s.account("a", Entrant)
	s.submit(who, paints)
	s.judged()
	runs := must(s.db.LastRun())
	for change, words := range map[string]string{"[scoring]\nanswer = 'stdout'\n": "scoring.answer has changed", "[limits]\ntime = '3s'\n": "the time limit has changed"} {
		s.write("contest.toml", smallMazes+change)
		s.awaitProblem(words)
		want(t, "the advice", strings.Contains(must(s.Info(Operator())).Problems[0], "stop the server first"), true)
	}
	check(os.Remove(filepath.Join(s.dir, "contest.toml")))
	s.awaitProblem("contest.toml is gone")
	s.write("contest.toml", smallMazes)
	s.awaitProblem("")
	s.judged()
	want(t, "runs", must(s.db.LastRun()), runs)

	// Nor does a restart judge the same round by other rules.
	s.write("contest.toml", smallMazes+"[scoring]\nanswer = 'stdout'\n")
	s.stop()
	if _, err := Open(t.Context(), s.dir, s.options); err == nil || !strings.Contains(err.Error(), "scoring.answer has changed, so the stored results no longer apply") {
		t.Errorf("serving again gave %v", err)
	}
}

func TestNewCommandsAndPathsApplyWhileServed(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes)
	check(os.Mkdir(filepath.Join(s.dir, engine.EntriesFolder), 0o700))
	data := filepath.Join(t.TempDir(), "paint.sed")
	check(os.WriteFile(data, []byte("s/ /*/g\n"), 0o644))
	s.write("entries/reader.sh", "sed -i -f "+data+" \"$1\"\n")
	s.open().start().judged()
	solved := func() int { return must(s.FinalScoreboard(Operator())).Standings[0].Solved }
	want(t, "solved without the path", solved(), 0)
	s.write("contest.toml", smallMazes+"[entry.reader]\nread_paths = ['"+data+"']\n")
	s.await("the new runs", func() bool { return solved() == 2 })
	want(t, "problems", len(must(s.Info(Operator())).Problems), 0)
}

func TestAChangedDriverAppliesWhileServed(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	s := newFolder(t, smallMazes)
	check(os.MkdirAll(filepath.Join(s.dir, "include/shell"), 0o700))
	check(os.Mkdir(filepath.Join(s.dir, engine.EntriesFolder), 0o700))
	s.write("entries/painter.sh", "paint() { sed -i 's/ /*/g' \"$1\"; }\n", "include/shell/main.sh", ". ./solver.sh\n")
	s.open().start().judged()
	solved := func() int { return must(s.FinalScoreboard(Operator())).Standings[0].Solved }
	want(t, "solved while the driver calls nothing", solved(), 0)
	s.write("include/shell/main.sh", ". ./solver.sh\npaint \"$1\"\n")
	s.await("the new runs", func() bool { return solved() == 2 })

	team := s.account("painter-too", Entrant)
	id := s.submit(team, string(must(os.ReadFile(filepath.Join(s.dir, "entries/painter.sh")))))
	s.judged()
	want(t, "the system test", must(s.Submission(team, id)).Samples.Verdict, record.Accepted)
	handout := must(s.Handout(team))
	driver := handout[slices.IndexFunc(handout, func(f record.File) bool { return f.Name == "include/shell/main.sh" })]
	want(t, "the handout's driver", string(driver.Data), ". ./solver.sh\npaint \"$1\"\n")

	s.write("include/stray.sh", "")
	s.await("the refusal", func() bool { return len(must(s.Info(Operator())).Problems) == 1 })
	want(t, "solved with the last good driver", solved(), 2)
}

func TestRefusedSettingsLiftNoFreezeForTheSiteOrTheCommands(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	// The commands read the real clock, by which this freeze has begun.
	s := serve(t, smallMazes+"freeze = 2020-01-05T00:00:00Z\n")
	s.submit(s.account("frozen", Entrant), paints)
	s.judged()
	for problem, save := range map[string]func(){
		"contest.toml is gone":       func() { check(os.Remove(filepath.Join(s.dir, "contest.toml"))) },
		"contest.toml is empty":      func() { s.write("contest.toml", "") },
		"contest.toml:8":             func() { s.write("contest.toml", smallMazes+"freeze = 2020-0") },
		"the time limit has changed": func() { s.write("contest.toml", smallMazes+"[limits]\ntime = '3s'\n") },
	} {
		save()
		c := must(judge.Open(s.dir, engine.Options{}))
		want(t, problem+": entries for the command", len(must(c.PublicLeaderboard()).Standings), 0)
		s.awaitProblem(problem)
		want(t, problem+": entries on the site", len(must(s.Scoreboard(Actor{})).Standings), 0)
		if _, err := c.Run(t.Context(), judge.Request{}); err == nil || !strings.Contains(err.Error(), problem) {
			t.Errorf("%s: run gave %v", problem, err)
		}
		check(c.Close())
		s.write("contest.toml", smallMazes+"freeze = 2020-01-05T00:00:00Z\n")
		s.awaitProblem("")
	}
}

func TestRunBesideAServerFollowsSettingsThatChangeWhileItWaits(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes)
	change := sync.OnceFunc(func() {
		s.write("contest.toml", smallMazes+"[entry.painter]\nrun = 'true'\n")
		s.AdoptSettings(t.Context())
	})
	s.intercept(func(ctx context.Context, real execute.Executor, run execute.Run) (execute.Ran, error) {
		change()
		return real.Run(ctx, run)
	})
	s.open().start().write("painter.sh", paints)
	c := must(judge.Open(s.dir, engine.Options{}))
	defer c.Close()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	out := must(c.Run(ctx, judge.Request{Entries: []string{filepath.Join(s.dir, "painter.sh")}}))
	want(t, "complete, and solved by the new command", asJSON(out.Complete, out.Standings[0].Solved), asJSON(true, 0))
}
