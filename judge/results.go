package judge

import (
	"errors"
	"fmt"

	"github.com/mazejudge/mazejudge/judge/course"
	"github.com/mazejudge/mazejudge/judge/internal/results"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// ErrNoResults is returned when a contest is asked about before its first run.
var ErrNoResults = errors.New("nothing has been judged in this folder yet; start with `mazejudge run`, or name the contest with --dir")

// Leaderboard returns the standings, from stored runs and today's scoring. It runs nothing.
func (c *Contest) Leaderboard() (standings.Board, error) {
	facts, err := c.facts()
	if err != nil {
		return standings.Board{}, err
	}
	board, err := standings.Compute(facts)
	board.Warnings = append(board.Warnings, c.settings.EntryWarnings(facts.Entries)...)
	return board, err
}

// PublicLeaderboard returns the standings as they may be published: without
// mazes, messages, adjustments, penalties, or anything that depends on the roster.
func (c *Contest) PublicLeaderboard() (standings.Board, error) {
	facts, err := c.facts()
	if err != nil {
		return standings.Board{}, err
	}
	return results.Public{Pseudonym: c.options.Pseudonym}.Leaderboard(facts)
}

// PublicBenches returns what Benches does, as it may be published.
func (c *Contest) PublicBenches() ([]standings.Bench, error) {
	return c.benches(results.Public{Pseudonym: c.options.Pseudonym}.Bench)
}

// Output returns the answer and the diagnostics of a run on a board.
func (c *Contest) Output(runID int64) (record.Output, error) { return c.db.Output(runID) }

// facts gathers what the standings are derived from.
func (c *Contest) facts() (f standings.Facts, err error) {
	f = standings.Facts{Name: c.settings.Name, Deadline: c.settings.Deadline, Adjustments: c.settings.Adjustments}
	if f.Round, err = c.db.Round(); err != nil {
		return f, err
	}
	if f.Round.ID == 0 {
		return f, ErrNoResults
	}
	if f.Scoring, err = c.settings.Scoring(maze.Kind(f.Round.Kind)); err != nil {
		return f, err
	}
	var errs [5]error
	f.Entries, errs[0] = entriesOf(c.db, false)
	for _, e := range f.Entries {
		if c.settings.For(e).Excused {
			f.Excused = append(f.Excused, e.Name)
		}
	}
	f.Builds, errs[1] = c.db.Builds()
	f.Runs, errs[2] = c.db.Runs(f.Round.ID)
	if f.Scoring.FastestByTime {
		f.Timing, errs[3] = c.db.LatestBench(record.SpeedBonus)
	}
	f.Roster, errs[4] = c.roster()
	if err := errors.Join(errs[:]...); err != nil {
		return f, err
	}
	if f.Scoring.Marks == validator.PathMarks && maze.Kind(f.Round.Kind) == maze.Potm {
		err = c.applyPathTest(f.Round, f.Runs)
	}
	return f, err
}

func (c *Contest) roster() ([]course.Member, error) {
	if c.settings.Roster == "" {
		return nil, nil
	}
	data, err := readSmallFile(c.path(c.settings.Roster))
	if err != nil {
		return nil, fmt.Errorf("read the roster: %w", err)
	}
	return course.ReadRoster(c.settings.Roster, text.Decode(data, c.settings.Encoding))
}

// applyPathTest holds accepted answers to the strict test of marks. Runs are
// stored under the lenient one, so that the choice can change without a rerun.
func (c *Contest) applyPathTest(round record.Round, runs []record.Run) error {
	for _, m := range round.Mazes {
		var grid *maze.Maze
		for i, run := range runs {
			if run.MazeID != m.ID || run.Verdict != record.Accepted || run.Length == m.Best {
				continue // a shortest answer has no mark to spare
			}
			output, err := c.db.Output(run.ID)
			if err == nil && grid == nil {
				grid, err = parseStored(round.Kind, m)
			}
			if err != nil {
				return err
			}
			result := store.Result{Run: run, Output: output}
			checkAsPath(&result, grid)
			runs[i] = result.Run
		}
	}
	return nil
}

func checkAsPath(r *store.Result, grid *maze.Maze) {
	setAnswer(r, validator.Check(grid, r.Answer, validator.Options{Marks: validator.PathMarks}))
}
