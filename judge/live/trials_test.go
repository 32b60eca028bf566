package live

import (
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/engine"
)

func TestATrialSolutionIsJudgedAndStandsNowhere(t *testing.T) {
	t.Parallel()
	s := serve(t, tenDays+smallMazes+"start = 2030-01-02T00:00:00Z\n")
	helper, who := s.account("helper", Staff), s.account("a", Entrant)
	wantRefusal(t, "staff's ordinary submission", errorOf(s.Submit(t.Context(), helper, program(paints))), ErrForbidden)
	early := s.submit(helper.Trying(), paints)
	s.setClock(day(3))
	s.submit(who, idles)
	s.judged()
	seen := func() string {
		must(s.views.fresh())
		var all []any
		for _, a := range []Actor{{}, who, helper} {
			all = append(all, must(s.Scoreboard(a)), must(s.Teams(a)), must(s.Submissions(a)), must(s.Events(a, "")))
		}
		return asJSON(all, must(s.FinalScoreboard(helper)))
	}
	before := seen()
	id := s.submit(helper.Trying(), idles)
	s.open().start()
	s.await("both trials", func() bool {
		return must(s.Submission(helper, id)).Final.Done() && must(s.Submission(helper, early)).Final.Done()
	})
	for i, trial := range must(s.History(helper, Trials.ID)) {
		want(t, "the mazes that a trial was run on", trial.Provisional.Mazes+trial.Final.Judged, 4)
		want(t, "the trial that solves them", trial.Final.Solved == 2, i == 0)
	}
	runs := must(s.db.LastRun())
	check(s.Rejudge(helper, id))
	s.await("the rejudge", func() bool { return must(s.db.LastRun()) >= runs+4 && len(s.engine.Queue()) == 0 })
	want(t, "all that is listed", seen(), before)
	want(t, "a trial in that", strings.Contains(before, Trials.ID), false)

	wantRefusal(t, "an entrant's look", errorOf(s.Source(who, id)), ErrNotFound)
	wantRefusal(t, "making it compete", s.Reinstate(helper, Trials.ID), ErrNotFound)
	want(t, "an account for that name", must(s.Registry().AddAccount(Operator(), "b", Entrant, Trials.Name)).Entry == Trials.Name, false)

	c := must(judge.Open(s.dir, engine.Options{}))
	defer c.Close()
	want(t, "the standings of a command", len(must(c.Run(t.Context(), judge.Request{})).Board.Standings), 1)
	want(t, "the pairs", must(c.Similar(t.Context())).Scores().Pairs(), 0)
}
