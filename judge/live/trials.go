package live

import (
	"cmp"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// Trials is the team whose History holds staff's trial solutions. Those are judged on all
// three sets of mazes, at any time. They are in no list, scoreboard, result or feed.
var Trials = Team{ID: TeamID(engine.TrialEntry), Name: engine.TrialEntry}

// Trying returns the Actor whose Submit and Paste make a trial solution, if it is staff.
func (a Actor) Trying() Actor {
	if a.IsStaff() {
		a.entry = Trials.Name
	}
	return a
}

var submitters = permission{func(a Actor) bool { return a.role == Entrant || a.IsStaff() && a.entry == Trials.Name }, entrants.holders}

// IsTrial reports whether it is a trial solution.
func (r Receipt) IsTrial() bool { return r.TeamID == Trials.ID }

// admitTrial is admit for the trial solutions, which have no limit by the hour.
func admitTrial(e record.Entry) (record.Entry, error) {
	if e.ID != 0 && e.Status != record.Trial {
		return e, refuse(ErrConflict, "an entry of the contest has the name of the trial solutions")
	}
	e.Status = record.Trial
	return e, nil
}

// openEntryOrTrials is openEntry for reading submissions. Nothing else may take the trial solutions for an entry.
func (c *Contest) openEntryOrTrials(who Actor, teamID string) (*engine.State, *engine.Entry, error) {
	if teamID != Trials.ID || c.authorise(who, staff) != nil {
		return c.openEntry(who, teamID)
	}
	s, err := c.engine.State()
	if err != nil {
		return nil, nil, err
	}
	return s, s.TrialSolutions(), nil
}

// listTrials describes trial solutions, on which no deadline and no freeze bears.
func (c *Contest) listTrials(s *engine.State, e *engine.Entry) (list []Submission) {
	for _, v := range e.Versions {
		result := func(set record.MazeSet) Result { return summarise(s.Alone(e, &v, set, engine.Everything, false)) }
		list = append(list, Submission{Receipt: receiptOf(e.Entry, v, cmp.Or(v.Language, c.config().languageOf(v.Main))),
			Ineligible: score.IsIneligible(v), Samples: result(Samples), Provisional: result(Provisional), Final: result(Final)})
	}
	return list
}
