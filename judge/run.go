package judge

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"

	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Request says which entries Run takes in. The zero value takes those in the folder entries/.
type Request struct {
	Entries []string // each PATH, NAME=PATH, or a stored ENTRY or ENTRY@N
	From    string   // a folder or zip of entries
	// Answers is a folder of answers that were made on another machine, for the one name in Entries.
	Answers string
	// Rejudge allows a change of mazes or limits, and repeats every run. With no
	// such change, and with Entries, it repeats only theirs.
	Rejudge bool
	// Forget lets mazes and limits fall back to their defaults, not to those of
	// the last run. The kind and the seed are still remembered.
	Forget bool
}

// An Outcome is what Run has achieved.
type Outcome struct {
	standings.Board
	Changes []standings.Change `json:"changes,omitempty"` // nil unless results were judged again
	Judged  int                `json:"judged"`            // the number of runs made

	// Problems say what the judge failed to judge. The rest of the Board stands.
	Problems []error `json:"-"`
}

// ErrNoEntries is returned by Run, Try and Bench when there is nothing to judge.
var ErrNoEntries = errors.New("there are no entries yet")

// Run takes in entries, judges whatever has no stored result on the contest's
// mazes, and returns the standings. If ctx ends, finished runs are kept.
func (c *Contest) Run(ctx context.Context, request Request) (out Outcome, err error) {
	if err := c.claim(); err != nil {
		return out, err
	}
	plan, err := c.planRun(request)
	if err != nil {
		return out, err
	}
	// Nothing has been changed so far, so a mistake in the request costs nothing.
	if err := c.persist(); err != nil {
		return out, err
	}
	picks, err := c.takeIn(ctx, plan, &out)
	if err != nil {
		return out, err
	}
	if !reflect.DeepEqual(plan.round, plan.last) {
		if err := c.db.SaveRound(&plan.round); err != nil {
			return out, err
		}
	}
	if seed := plan.round.Plan.Seed; seed != nil && c.settings.Plan.Seed == nil && plan.last.Plan.Seed == nil {
		c.notify("drew the seed %d, which the contest keeps; it reveals the mazes", *seed)
	}

	facts, err := c.facts()
	if err != nil {
		return out, err
	}
	if len(facts.Entries) == 0 {
		return out, ErrNoEntries
	}
	if _, err := standings.Compute(facts); err != nil {
		return out, err
	}
	if out.Judged, err = c.judgePending(ctx, facts, picks, request.Rejudge); err != nil {
		return out, err
	}
	if out.Board, err = c.finish(ctx, out.Judged > 0); err != nil {
		return out, err
	}
	if plan.before != nil {
		out.Changes = standings.Changes(*plan.before, out.Board)
	}
	out.Problems = append(out.Problems, judgeErrors(out.Board)...)
	return out, nil
}

// takeIn stores the plan's entries, and returns those that were named.
func (c *Contest) takeIn(ctx context.Context, plan runPlan, out *Outcome) ([]pick, error) {
	r, err := openRegistry(c.db, record.Competing)
	if err != nil {
		return nil, err
	}
	var picks []pick
	for _, a := range plan.arguments {
		p, err := c.take(r, a)
		if err != nil {
			return nil, err
		}
		picks = append(picks, p)
		if err := r.admit(r.byName[p.entry.Name]); err != nil {
			return nil, err
		}
		if p.version != nil {
			if err := c.db.SetRemoved(p.version.ID, false); err != nil {
				return nil, err
			}
		}
	}
	if plan.from != "" {
		out.Problems, err = c.takeAll(ctx, r, plan.from, plan.round)
	}
	return picks, err
}

// judgeErrors returns one error for each cause of a judge_error on the board.
func judgeErrors(board standings.Board) (problems []error) {
	victims := map[string][]string{}
	for _, s := range board.Standings {
		for _, run := range s.Runs {
			if run.Verdict == record.JudgeError && !slices.Contains(victims[run.Message], s.Entry) {
				victims[run.Message] = append(victims[run.Message], s.Entry)
			}
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(victims)) {
		who := victims[cause][0]
		if others := len(victims[cause]) - 1; others > 0 {
			who += fmt.Sprintf(" and %d more", others)
		}
		problems = append(problems, fmt.Errorf("could not judge %s: %s", who, cause))
	}
	return problems
}

// isEmpty reports whether path is missing, or a folder with nothing visible in it.
func isEmpty(path string) bool {
	children, err := os.ReadDir(path)
	return !exists(path) || err == nil && !slices.ContainsFunc(children, func(d os.DirEntry) bool { return d.Name()[0] != '.' })
}
