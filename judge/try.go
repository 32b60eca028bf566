package judge

import (
	"context"
	"time"

	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Trial is the result of trying one entry.
type Trial struct {
	Board    standings.Board // with the one entry
	BuildLog string
	Outputs  []record.Output // one for each maze
	PerMaze  float64         // what a solved maze is worth
	Problems []error         // what the judge failed to judge
}

// Try judges one entry, given as PATH or NAME=PATH, and stores nothing. It
// plays under the contest's rules, but never on its mazes: it takes those that
// the Options ask for, or those in samples/, or else makes some from a public seed.
func (c *Contest) Try(ctx context.Context, path string) (t Trial, err error) {
	last, err := c.db.Round()
	if err != nil {
		return t, err
	}
	round := c.sampleTerms(last, []string{path})
	if c.options.Plan == (record.Plan{}) && !isEmpty(c.path(samplesFolder)) {
		round.Plan.Path = samplesFolder
	}

	// The trial is a contest of its own, in memory, with nobody to compete against.
	trial := *c
	trial.settings.Roster, trial.settings.Adjustments, trial.settings.Deadline = "", nil, time.Time{}
	if trial.db, err = store.OpenMemory(); err != nil {
		return t, err
	}
	defer trial.db.Close()
	arguments, err := trial.readArguments([]string{path}, round)
	if err != nil {
		return t, err
	}
	if err := trial.furnish(&round, record.Round{}); err != nil {
		return t, err
	}
	if err := trial.db.SaveRound(&round); err != nil {
		return t, err
	}
	picks, err := trial.takeIn(ctx, runPlan{arguments: arguments}, new(Outcome))
	if err != nil {
		return t, err
	}
	facts, err := trial.facts()
	if err != nil {
		return t, err
	}
	if _, err := trial.judgePending(ctx, facts, nil, false); err != nil {
		return t, err
	}
	return trial.trialResult(picks[0].entry.Versions[0])
}

func (c *Contest) trialResult(v record.Version) (t Trial, err error) {
	facts, err := c.facts()
	if err != nil {
		return t, err
	}
	facts.Scoring.SpeedBonus = 0
	if t.Board, err = standings.Compute(facts); err != nil {
		return t, err
	}
	t.Board.Warnings, t.PerMaze, t.Problems = nil, facts.Scoring.PerMaze, judgeErrors(t.Board)
	for _, run := range t.Board.Standings[0].Runs {
		output, err := c.db.Output(run.ID)
		if err != nil {
			return t, err
		}
		t.Outputs = append(t.Outputs, output)
	}
	log, err := c.db.BuildLog(v.ID)
	t.BuildLog = string(log)
	return t, err
}

// sampleTerms returns the contest's terms with mazes that reveal nothing of its own.
func (c *Contest) sampleTerms(last record.Round, entryPaths []string) record.Round {
	quiet := *c
	quiet.options.Notify = nil
	round := quiet.terms(last, entryPaths)
	round.Plan.Path = c.options.Plan.Path
	if c.options.Plan.Seed == nil {
		round.Plan.Seed = sampleSeed(round.Plan.Seed, last.Plan.Seed)
	}
	return round
}
