package live

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestFromUploadToPublishing(t *testing.T) {
	t.Parallel()
	s := serve(t, tenDays+smallMazes)
	painter, idler, visitor := s.account("painter", Entrant), s.account("idler", Entrant), Actor{}
	changed := s.Changes(visitor, ScoreboardChanges)
	good, bad := s.submit(painter, paints), s.submit(idler, idles)
	s.judged()
	<-changed

	test := must(s.Trial(idler, bad, Samples))
	if run := test.Board.Standings[0].Runs[0]; run.Verdict != record.WrongAnswer || run.Message == "" || !strings.Contains(string(must(test.ReadOutput(0)).Stderr), "secret") {
		t.Errorf("the system test does not explain itself: %+v", run)
	}
	hidden := must(s.Trial(idler, bad, Provisional))
	want(t, "a run on a hidden maze", hidden.Board.Standings[0].Runs[0], score.Run{Maze: "01", Verdict: record.WrongAnswer})
	want(t, "its output", must(hidden.ReadOutput(0)), record.Output{})
	want(t, "the samples and the hidden mazes show what was printed", []bool{strings.Contains(allText(must(test.WithOutputs()))+allText(must(test.ReadOutput(0))), "a secret"), strings.Contains(allText(hidden)+allText(must(hidden.ReadOutput(0))), "a secret")}, []bool{true, false})
	board := must(s.Scoreboard(visitor))
	for _, m := range slices.Concat(hidden.Board.Mazes, board.Mazes) {
		if m.Text != nil || m.Route != "" || m.BestKnown+m.Rows != 0 {
			t.Errorf("a hidden maze is shown: %+v", m)
		}
	}
	want(t, "the leader", []string{board.Standings[0].Entry, board.Standings[0].Reason}, []string{"painter", "all solved"})
	want(t, "the final result before publishing", must(s.Submission(painter, good)).Final, Result{})
	wantRefusal(t, "the final runs", errorOf(s.Trial(painter, good, Final)), ErrForbidden)
	want(t, "the salt", must(s.Info(painter)).Salt, "")
	want(t, "the final result for staff", must(s.Submission(Operator(), good)).Final.Verdict, record.Accepted)

	promised := must(s.Info(visitor)).Hash
	check(s.Extend(Operator(), TeamID("idler"), day(12)))
	s.setClock(day(11))
	wantRefusal(t, "publishing during an extension", s.Publish(Operator()), ErrConflict)
	practice, extended := s.submit(painter, idles), s.submit(idler, paints)
	want(t, "practice", []bool{must(s.Submission(painter, practice)).Practice, must(s.Submission(idler, extended)).Practice}, []bool{true, false})
	wantRefusal(t, "choosing after the end", s.Choose(painter, good), ErrConflict)
	s.setClock(day(13))
	s.judged()
	check(s.Publish(Operator()))

	var joined []byte
	for _, f := range must(s.FinalMazes(visitor)) {
		joined = append(joined, f.Data...)
	}
	want(t, "the hash of the salt and mazes", fmt.Sprintf("%x", sha256.Sum256(joined)), promised)
	wantRefusal(t, "an extension after publishing", s.Extend(Operator(), TeamID("painter"), day(20)), ErrConflict)
	board = must(s.Scoreboard(visitor))
	want(t, "the versions that count", versions(board.Board), map[string]int{"painter": 1, "idler": 2})
	want(t, "the published board", board.Board, must(s.batch().PublicLeaderboard()))
}

func TestTheSetsShareNoMaze(t *testing.T) {
	t.Parallel()
	own := string(must(generator.Nth(generator.Spec{Kind: maze.Potm, Seed: 99}, 0)).Maze.Bytes())
	for name, files := range map[string][]string{"generated": nil, "own": {"mazes/own.txt", own}} {
		s := newFolder(t, smallMazes, files...).open()
		digests := func() (all []string) {
			for _, set := range []record.MazeSet{Samples, Provisional, Final} {
				for _, m := range s.view().state.Round(set).Mazes {
					all = append(all, m.Digest)
				}
			}
			return all
		}
		first, hash := digests(), must(s.Info(Actor{})).Hash
		want(t, name+": different mazes", len(slices.Compact(slices.Sorted(slices.Values(first)))), 6+2+len(s.view().state.Round(Final).Mazes))
		s.open()
		want(t, name+": after a restart", asJSON(digests(), must(s.Info(Actor{})).Hash), asJSON(first, hash))
	}
	a, b := newFolder(t, smallMazes).open(), newFolder(t, smallMazes).open()
	if a.view().state.Round(Provisional).Mazes[0].Digest == b.view().state.Round(Provisional).Mazes[0].Digest {
		t.Error("the provisional mazes follow from the final seed")
	}
}

func TestAChangeOfTheFinalMazesIsAnnouncedOrRefused(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	s.write("contest.toml", strings.Replace(smallMazes, "seed = 7", "seed = 8", 1))
	if messages := must(s.open().start().Messages(Actor{})); len(messages) != 1 || !strings.Contains(messages[0].Text, must(s.Info(Actor{})).Hash) {
		t.Errorf("the change was not announced: %v", messages)
	}
	s.submit(s.account("painter", Entrant), paints)
	s.judged()
	s.stop()
	s.write("contest.toml", smallMazes)
	if _, err := Open(t.Context(), s.dir, s.options); err == nil || !strings.Contains(err.Error(), "no longer apply") {
		t.Errorf("got %v", err)
	}
}

func TestWhichSubmissionCounts(t *testing.T) {
	t.Parallel()
	s := serve(t, tenDays+smallMazes)
	who := s.account("a", Entrant)
	first, _, broken := s.submit(who, paints), s.submit(who, idles), s.submit(who, unbuilt)
	counting := func(what string, number int) {
		t.Helper()
		s.judged()
		want(t, what+", live", versions(must(s.Scoreboard(who)).Board)["a"], number)
		want(t, what+", in the history", slices.IndexFunc(must(s.History(who, TeamID("a"))), func(s Submission) bool { return s.Counts })+1, number)
		board := must(s.batch().Leaderboard())
		want(t, what+", for leaderboard", asJSON(versions(board)["a"], board.Complete), asJSON(number, true))
		s.open().start()
	}
	counting("the newest that built", 2)
	wantRefusal(t, "choosing what did not build", s.Choose(who, broken), ErrConflict)
	check(s.Choose(who, first))
	s.submit(who, idles)
	counting("the chosen", 1)
	check(s.Choose(who, ""))
	counting("the choice taken back", 4)
}

func TestAScriptWithASyntaxErrorDisplacesNothing(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	sample := must(generator.Nth(generator.Spec{Kind: maze.Potm}, 0)).Maze.Bytes()
	s := serve(t, "[mazes]\ncount = 1\nrows = 11\ncols = 11\n[live]\nprovisional = 1\n", "samples/own.txt", string(sample))
	for _, tool := range []string{"python3", "node", "perl", "bash", "awk"} {
		need.Tool(t, tool)
	}
	who := s.account("a", Entrant)
	s.submit(who, paints)
	for _, script := range [][2]string{
		{"a.py", "print("}, {"a.py", "if 1:\npass"}, {"a.js", "a = {"}, {"a.pl", "if (1) {"}, {"a.pl", `print "a`},
		{"a.sh", "if true"}, {"a.sh", "#!/bin/bash\necho 'a"}, {"a.awk", "BEGIN {"}, {"a.awk", "BEGIN { x = = 1 }"},
		{"a.sed", "s/a"}, {"a", "#!/bin/sh\nif true"},
	} {
		id := must(s.Submit(t.Context(), who, []record.File{{Name: script[0], Data: []byte(script[1])}})).ID
		s.judged()
		d := must(s.Submission(who, id))
		want(t, script[1], asJSON(d.Samples.Verdict, d.Ineligible, d.Counts), asJSON(record.CompileError, true, false))
	}
	want(t, "the version on the scoreboard", versions(must(s.Scoreboard(who)).Board)["a"], 1)
	want(t, "the version for leaderboard", versions(must(s.batch().Leaderboard()))["a"], 1)

	s.open().start()
	for _, source := range []string{"exit 1", "echo syntax error >&2", `[ $(wc -l <"$1") -eq 11 ] && eval 'if'; exit 1`} {
		id := s.submit(who, source)
		s.judged()
		want(t, source+" counts", must(s.Submission(who, id)).Counts, true)
	}
	need.Tool(t, "cc")
	compiled := must(s.Submit(t.Context(), who, []record.File{{Name: "a.c", Data: []byte(`int main() { write(2, "parse error", 11); return 1; }`)}})).ID
	s.judged()
	d := must(s.Submission(who, compiled))
	want(t, "a program that built", asJSON(d.Samples.Verdict, d.Counts), asJSON(record.RuntimeError, true))
}

func TestRunFinishesWhatTheServerLeft(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	who := s.account("a", Entrant)
	s.submit(who, paints)
	s.submit(who, "if true")
	s.submit(who, unbuilt)
	s.submit(who, "if false")
	out := must(s.batch().Run(t.Context(), judge.Request{}))
	want(t, "version and mazes solved", []int{out.Standings[0].Version, out.Standings[0].Solved}, []int{1, 2})

	check(s.open().Rejudge(Operator(), SubmissionID("a", 1)))
	c := s.batch()
	want(t, "the runs of a rejudge", must(c.Run(t.Context(), judge.Request{})).Judged, 2)
	want(t, "the runs after that", must(c.Run(t.Context(), judge.Request{})).Judged, 0)
}

func TestPublishingWaitsForABuildThatDecidesWhatCounts(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	who := s.account("a", Entrant)
	s.submit(who, paints)
	s.submit(who, "if true")
	wantRefusal(t, "publishing before the build", s.Publish(Operator()), ErrConflict)
	s.start().judged()
	check(s.Publish(Operator()))
	want(t, "the published version", versions(must(s.Scoreboard(who)).Board)["a"], 1)
}

func TestARestartJudgesWhatIsMissingOnce(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	a, b := s.account("a", Entrant), s.account("b", Entrant)
	s.submit(a, paints)
	want(t, "the second place in the queue", must(s.Submission(b, s.submit(b, paints))).Place, 2)
	s.open().start().judged()
	want(t, "runs", must(s.db.LastRun()), 2*(6+2+2))

	check(s.Rejudge(Operator(), TeamID("a")))
	s.open().start().judged()
	want(t, "runs after a rejudge", must(s.db.LastRun()), 3*(6+2+2))
}

func TestSystemTestsGoBeforeARejudgeAndEntriesTakeTurns(t *testing.T) {
	t.Parallel()
	s := serve(t, smallMazes)
	old, flooder, newcomer := s.account("old", Entrant), s.account("flooder", Entrant), s.account("newcomer", Entrant)
	s.submit(old, paints)
	s.judged()
	s.open()
	check(s.Rejudge(Operator(), ""))
	for range 5 {
		s.submit(flooder, paints)
	}
	s.submit(newcomer, paints)
	must(s.views.fresh())
	var order []string
	for _, job := range must(s.Queue(Operator()))[:4] {
		order = append(order, fmt.Sprint(job.Submission.Entry, "@", job.Submission.Number, " ", job.Set))
	}
	want(t, "the queue", order, []string{"flooder@5 samples", "newcomer@1 samples", "flooder@5 provisional", "newcomer@1 provisional"})

	check(s.Disqualify(Operator(), TeamID("flooder"), "flooding"))
	if slices.ContainsFunc(must(s.Queue(Operator())), func(j Job) bool { return j.Submission.Entry == "flooder" }) {
		t.Error("a disqualified entry is still queued")
	}
	wantRefusal(t, "its upload", s.MaySubmit(flooder), ErrForbidden)
	want(t, "the reason, to the entry and to another", []string{must(s.Teams(flooder))[0].Reason, must(s.Teams(old))[0].Reason}, []string{"flooding", ""})
}

func TestUploadsAreLimited(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes+"submissions_per_hour = 3\nstart = 2030-01-02T00:00:00Z\n").open()
	who := s.account("a", Entrant)
	wantRefusal(t, "before the start", errorOf(s.Submit(t.Context(), who, program(paints))), ErrForbidden)
	wantRefusal(t, "the handout before the start", errorOf(s.Handout(who)), ErrForbidden)
	s.setClock(day(2))
	wantRefusal(t, "nothing", errorOf(s.Submit(t.Context(), who, program(""))), ErrInvalid)
	wantRefusal(t, "too much", errorOf(s.Submit(t.Context(), who, program(strings.Repeat("#", MaxUploadBytes+1)))), ErrTooLarge)

	errs := make(chan error)
	for range 10 {
		go func() { errs <- errorOf(s.Submit(t.Context(), who, program(paints))) }()
	}
	for range 10 {
		if err := <-errs; err != nil {
			wantRefusal(t, "one too many", err, ErrTooOften)
		}
	}
	want(t, "submissions", len(must(s.History(who, TeamID("a")))), 3)
	wantRefusal(t, "after a restart", s.open().MaySubmit(who), ErrTooOften)
	s.setClock(day(2).Add(61 * time.Minute))
	s.submit(who, paints)
}

func TestPublishingWaitsForTheLastLateDay(t *testing.T) {
	t.Parallel()
	s := serve(t, "kind = 'keys'\n"+tenDays+"[late]\npercent_per_day = 10\nmost_days = 2\n[mazes]\ncount = 1\n[live]\nprovisional = 1\n")
	who := s.account("a", Entrant)
	s.setClock(day(10.5))
	late := must(s.Submission(who, s.submit(who, idles)))
	want(t, "late, and practice", []bool{late.Late, late.Practice}, []bool{true, false})
	s.judged()
	wantRefusal(t, "publishing on a late day", s.Publish(Operator()), ErrConflict)
	wantRefusal(t, "a graded kind's scoreboard", errorOf(s.Scoreboard(who)), ErrForbidden)
	s.setClock(day(12.5))
	want(t, "after the last late day", must(s.Submission(who, s.submit(who, idles))).Practice, true)
	check(s.Publish(Operator()))
}

func TestEveryKindIsServed(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	for kind, entry := range map[string]string{"potm": "breadth-first.c", "digits": "shortest", "keys": "strong", "mouse": "strong.c", "grid": "../plain.c"} {
		t.Run(kind, func(t *testing.T) {
			need.Tool(t, map[string]string{"potm": "cc", "digits": "javac", "keys": "c++", "mouse": "cc", "grid": "cc"}[kind])
			settings := "kind = '" + kind + "'\n[mazes]\ncount = 1\n[live]\nprovisional = 1\nscoreboard = 'public'\n"
			if kind == "keys" {
				settings += "[scoring]\nfastest = 'time'\n"
			}
			sample := must(generator.Nth(generator.Spec{Kind: maze.Kind(kind)}, 0)).Maze.Bytes()
			s := serve(t, settings, "samples/own.txt", string(sample))
			who := s.account("a", Entrant)
			path := filepath.Join("../../testdata", kind, "entries", entry)
			if inside, err := os.ReadDir(path); err == nil {
				path = filepath.Join(path, inside[0].Name())
			}
			files := []record.File{{Name: filepath.Base(path), Data: must(os.ReadFile(path))}}
			id := must(s.Submit(t.Context(), who, files)).ID
			s.judged()
			d := must(s.Submission(who, id))
			want(t, "the verdicts", []record.Verdict{d.Samples.Verdict, d.Provisional.Verdict}, []record.Verdict{record.Accepted, record.Accepted})
			run := must(must(s.Scoreboard(Actor{})).Standings[0].ReadRuns())[0]
			shown := score.Run{Maze: "01", Verdict: record.Accepted, Length: &d.Provisional.Length}
			if kind == "mouse" {
				shown.Length, shown.Score = nil, &d.Provisional.Score
				want(t, "the lengths, which rank nothing", []int{d.Provisional.Length, must(s.Scoreboard(who)).Standings[0].Length}, []int{0, 0})
			}
			if kind == "grid" {
				shown.Cost = new(float64(d.Provisional.Length))
			}
			want(t, "the public run", run, shown)

			if kind == "keys" {
				check(s.Time(Operator()))
			}
			s.await("publishing", func() bool { return s.Publish(Operator()) == nil })
			want(t, "it has a speed bonus", must(s.Scoreboard(Operator())).Standings[0].SpeedBonus > 0, kind == "keys")
		})
	}
}

func TestTheHandoutHoldsNoSecret(t *testing.T) {
	t.Parallel()
	s := newFolder(t, "[mazes]\nseed = 123456789\n[live]\nsignup = 'code'\nsignup_code = 'sesame'\n").open()
	var names []string
	for _, f := range must(s.Handout(Actor{})) {
		names = append(names, f.Name)
		if text := string(f.Data); strings.Contains(text, "sesame") || strings.Contains(text, "123456789") {
			t.Errorf("%s holds a secret", f.Name)
		}
	}
	if !slices.Contains(names, "README.md") || !slices.Contains(names, "samples/06.txt") {
		t.Errorf("the handout is %v", names)
	}

	s.write("handout/README.md", "Our own rules.")
	check(os.Symlink("../contest.toml", filepath.Join(s.dir, "handout/link")))
	files := must(s.open().Handout(Actor{}))
	want(t, "the organiser's handout, and the samples", asJSON(string(files[0].Data), len(files)), asJSON("Our own rules.", 1+6))
}

func TestItRefusesToServeWithoutIsolation(t *testing.T) {
	t.Parallel()
	s := newFolder(t, "trusted = true\n"+smallMazes)
	s.options.Isolation = "none"
	want(t, "Open", strings.Contains(fmt.Sprint(errorOf(Open(t.Context(), s.dir, s.options))), "never without isolation"), true)
}

func TestABackupWhileServingIsAWholeContest(t *testing.T) {
	t.Parallel()
	s, restored := serve(t, smallMazes), newFolder(t, smallMazes)
	token := must(s.Registry().AddAccount(Operator(), "a", Entrant, "")).Token
	id := s.submit(must(s.ByToken("a", token, "")), paints)
	path := filepath.Join(restored.dir, "mazejudge.db")
	check(s.Backup(Operator(), path))
	if s.Backup(Operator(), path) == nil {
		t.Error("a backup overwrote a file")
	}
	restored.open().start().judged()
	want(t, "the verdict", must(restored.Submission(must(restored.ByToken("a", token, "")), id)).Provisional.Verdict, record.Accepted)
}

func TestAFolderOfFormat1IsServed(t *testing.T) {
	t.Parallel()
	released := func(name string) string { return string(must(os.ReadFile("../../testdata/released/1/potm/" + name))) }
	s := newFolder(t, released("contest.toml")+"\n[live]\nprovisional = 1\n", "mazejudge.db", released("mazejudge.db"))
	before := must(s.batch().Leaderboard())
	want(t, "the final board", must(s.open().FinalScoreboard(Operator())).Board, before)

	s.write("entries/in-folder.sh", paints, "contest.toml", "[live]\nprovisional = 1\n")
	who := s.open().start().account("in-folder", Entrant)
	want(t, "an upload follows the file", s.submit(who, idles), SubmissionID("in-folder", 2))
	s.judged()
	board := must(s.Scoreboard(Actor{}))
	want(t, "entries, and completeness", asJSON(len(board.Standings), board.Complete), asJSON(len(before.Standings)+1, true))
	events, _ := s.allEvents(Operator(), "")

	s.open().judged()
	want(t, "the version after a restart", versions(must(s.Scoreboard(Actor{})).Board)["in-folder"], 2)
	s.stop()
	want(t, "the feed for an export", must(ReadArchive(s.dir, s.options)).Events, events)
	check(os.WriteFile(filepath.Join(s.dir, "..", "site.toml"), nil, 0o600))
	want(t, "its name once it is in a site", must(ReadArchive(s.dir, s.options)).Info.Name, filepath.Base(s.dir))
}

func TestABrokenRosterStopsNoUpload(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	const roster = "student,entry\na,a\n"
	s := serve(t, "roster = 'roster.csv'\n"+smallMazes, "roster.csv", roster)
	who := s.account("a", Entrant)
	s.write("roster.csv", "half saved")
	id := s.submit(who, paints)
	s.await("the system test", func() bool { return must(s.Submission(who, id)).Samples.Done() })
	s.awaitProblem("roster.csv")
	want(t, "the scoreboard", len(must(s.Scoreboard(who)).Standings), 1)
	s.account("b", Entrant)
	s.write("roster.csv", roster)
	s.awaitProblem("")
}
