package live

import (
	"testing"

	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// rerun stores a run of an entry's version on the Nth maze of a set, as if a rejudge had come that far.
func (s *served) rerun(entry string, number int, set record.MazeSet, maze int, verdict record.Verdict) {
	round, version := must(s.db.RoundOn(set)), must(s.db.Entry(entry)).Versions[number-1]
	run := must(s.db.Runs(round.ID, version.ID))[0]
	run.MazeID, run.Verdict = round.Mazes[maze].ID, verdict
	check(s.db.AddRuns(round.ID, []store.Result{{Run: run}}))
	must(s.views.fresh())
}

func TestOldResultsStandUntilAllNewOnesAreIn(t *testing.T) {
	t.Parallel()
	s := serve(t, smallMazes)
	who := s.account("a", Entrant)
	id := s.submit(who, paints)
	s.judged()
	old, events := must(s.open().Submission(who, id)).Submission, must(s.views.fresh()).events
	check(s.Rejudge(Operator(), id))
	wantRefusal(t, "rejudging it again at once", s.Rejudge(Operator(), id), ErrConflict)

	s.rerun("a", 1, Provisional, 0, record.TimeLimit)
	s.rerun("a", 1, Final, 1, record.WrongAnswer)
	want(t, "final mazes solved", must(s.FinalScoreboard(Operator())).Standings[0].Solved, 2)
	old.Rejudging = true
	want(t, "the submission meanwhile", must(s.Submission(who, id)).Submission, old)
	want(t, "its runs", must(s.Trial(Operator(), id, Provisional)).Board.Standings[0].Runs[0].Verdict, record.Accepted)
	board := must(s.Scoreboard(who))
	want(t, "mazes solved, and rows being judged again", []int{board.Standings[0].Solved, board.Rejudging}, []int{2, 1})
	want(t, "the number of events", s.view().events, events)

	// A second rejudge does not make the half-finished first one stand.
	check(s.Rejudge(Operator(), id))
	s.rerun("a", 1, Provisional, 0, record.TimeLimit)
	want(t, "the result during a second rejudge", must(s.Submission(who, id)).Provisional, old.Provisional)
	s.rerun("a", 1, Provisional, 1, record.TimeLimit)
	board = must(s.Scoreboard(who))
	want(t, "the same once all are in", []int{board.Standings[0].Solved, board.Rejudging}, []int{0, 0})
	s.start().judged()
	want(t, "it is still marked", must(s.Submission(who, id)).Rejudging, false)
}

func TestWhatBuildsInARejudgeTakesItsPlaceOnceItIsJudged(t *testing.T) {
	t.Parallel()
	s := serve(t, smallMazes)
	who := s.account("a", Entrant)
	s.submit(who, paints)
	s.submit(who, "if true")
	s.judged()
	check(s.open().Rejudge(Operator(), ""))
	s.rerun("a", 2, Samples, 0, record.Accepted)
	want(t, "the versions on the board", versions(must(s.Scoreboard(who)).Board), map[string]int{"a": 1})
}

func TestADisqualifiedEntryKeepsItsResults(t *testing.T) {
	t.Parallel()
	s := serve(t, smallMazes)
	who, team := s.account("a", Entrant), TeamID("a")
	id := s.submit(who, paints)
	s.judged()
	unjudged := s.open().submit(who, paints)
	check(s.Rejudge(Operator(), ""))
	check(s.Disqualify(Operator(), team, "copied"))
	for _, target := range []string{id, team, ""} {
		wantRefusal(t, "rejudging "+target, s.Rejudge(Operator(), target), ErrConflict)
	}
	d := must(s.Submission(who, id))
	want(t, "its verdict, and whether it is being judged", []any{d.Provisional.Verdict, d.Rejudging}, []any{record.Accepted, false})
	want(t, "what will not be judged", must(s.Submission(who, unjudged)).Samples, Result{})
}
