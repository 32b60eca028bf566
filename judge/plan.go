package judge

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A runPlan is a Request that has been read and checked.
type runPlan struct {
	last, round record.Round // round has the ID 0 if it is a new one
	before      *standings.Board
	arguments   []argument
	from        string
}

func (c *Contest) planRun(request Request) (plan runPlan, err error) {
	if request.Answers != "" && (len(request.Entries) != 1 || strings.TrimSpace(request.Entries[0]) == "" || request.From != "") {
		return plan, errors.New("--answers needs one name to store the answers under: mazejudge run --answers DIR NAME")
	}
	if plan.from = request.From; plan.from != "" && !exists(plan.from) {
		return plan, fmt.Errorf("there is no folder or zip %s", plan.from)
	}
	if plan.from == "" && len(request.Entries) == 0 && exists(c.path(entriesFolder)) {
		plan.from = c.path(entriesFolder)
	}
	if plan.last, err = c.db.Round(); err != nil {
		return plan, err
	}
	remembered := plan.last
	if request.Forget {
		remembered.Plan, remembered.Limits = record.Plan{Seed: plan.last.Plan.Seed}, record.Limits{}
	}
	plan.round = c.terms(remembered, append(slices.Clone(request.Entries), plan.from))
	scoring, err := c.settings.Scoring(maze.Kind(plan.round.Kind))
	if err != nil {
		return plan, err
	}
	if request.Answers == "" {
		if plan.arguments, err = c.readArguments(request.Entries, plan.round); err != nil {
			return plan, err
		}
	}
	// With nothing to go by, remembering the default kind would only get in the way.
	if plan.last.ID == 0 && len(request.Entries) == 0 && isEmpty(plan.from) &&
		c.settings.Choices == (contest.Choices{}) && plan.round.Plan.Path == "" {
		if entries, err := entriesOf(c.db, false); len(entries) == 0 {
			return plan, cmp.Or(err, ErrNoEntries)
		}
	}
	if err := c.furnish(&plan.round, plan.last); err != nil {
		return plan, err
	}
	if request.Answers != "" {
		answers, err := c.readAnswers(request.Answers, request.Entries[0], plan.round)
		if err != nil {
			return plan, err
		}
		plan.arguments = []argument{{read: &answers}}
	}
	return plan, c.guardResults(&plan, request, scoring)
}

// guardResults decides whether the last round goes on or a new one opens.
func (c *Contest) guardResults(plan *runPlan, request Request, scoring contest.Scoring) error {
	runs, err := c.db.Runs(plan.last.ID)
	plan.round.ID = plan.last.ID
	if err != nil || len(runs) == 0 {
		return err
	}
	displaced := displaces(plan.round, plan.last)
	if strings.HasPrefix(runs[0].Recipe, stdoutRecipe) != scoring.AnswerOnStdout {
		displaced = cmp.Or(displaced, "scoring.answer has changed")
	}
	if !request.Rejudge {
		if displaced != "" {
			return fmt.Errorf("this would displace the stored results: %s.\nAdd --rejudge to judge every entry again; the old results stay in the database", displaced)
		}
		return nil
	}
	if displaced != "" || len(request.Entries) == 0 {
		plan.round.ID = 0
	}
	// Today's scoring may not fit the old round, whose kind may be another.
	if before, err := c.Leaderboard(); err == nil {
		plan.before = &before
	}
	return nil
}
