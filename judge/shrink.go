package judge

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

const (
	// shrinkTime is how long shrink searches before it settles for what it has.
	shrinkTime = 30 * time.Second
	// probeTime is the least CPU limit under which an entry that ran out of time is probed.
	probeTime = 100 * time.Millisecond
)

// shrink takes the smallest maze on which an entry failed, and reduces it for
// as long as the entry fails in the same way. With optimal, a valid answer
// that is not optimal is a failure too. It returns the result on the reduced
// maze, or nil if there is no failure that depends on a maze.
func (t *trial) shrink(ctx context.Context, tried Trial, optimal bool) (*Trial, error) {
	at := smallestFailure(tried.Board, optimal)
	if at < 0 {
		return nil, nil
	}
	name := tried.Board.Standings[0].Entry
	// The board leaves out void mazes.
	original := t.samples.Mazes[slices.IndexFunc(t.samples.Mazes, func(m record.Case) bool { return m.Name == tried.Board.Mazes[at].Name })]
	want := symptomOf(tried.Board.Standings[0].Runs[at], tried.Board.Mazes[at])
	limits := []record.Limits{t.samples.Limits}
	if want.verdict == record.TimeLimit {
		// Every step that succeeds would take the whole limit, so first try a shorter one.
		short := t.samples.Limits
		short.Time = min(short.Time, max(probeTime, short.Time/100))
		limits = []record.Limits{short, t.samples.Limits}
	}

	for _, limit := range limits {
		small := t.samples
		reduced, err := t.reduce(ctx, name, original, limit, want)
		if err != nil {
			return nil, err
		}
		reduced.Name = original.Name + "-shrunk"
		small.Mazes = []record.Case{reduced}
		results, err := t.judge(ctx, small, false, name)
		if err != nil {
			return nil, err
		}
		if board := results[0].Board; symptomOf(board.Standings[0].Runs[0], board.Mazes[0]) == want {
			return &results[0], nil
		}
	}
	t.engine.Folder().Warn("%s does not always fail in the same way, so maze %s cannot be shrunk; --save DIR keeps it as it is", name, original.Name)
	return nil, nil
}

// smallestFailure returns the position of the maze to shrink, or -1. A real failure goes before a longer path.
func smallestFailure(b score.Board, optimal bool) int {
	best, bestCost := -1, 0
	for i, run := range b.Standings[0].Runs {
		cost := b.Mazes[i].Rows * b.Mazes[i].Cols
		switch {
		case run.Wall == 0: // nothing ran
			continue
		case run.Verdict != record.Accepted:
		case optimal && run.OverOptimum(b.Mazes[i]) > 1:
			cost += maze.MaxSide * maze.MaxSide
		default:
			continue
		}
		if best < 0 || cost < bestCost {
			best, bestCost = i, cost
		}
	}
	return best
}

// A symptom is what two runs share if they fail in the same way.
type symptom struct {
	verdict    record.Verdict
	fault      string // of a wrong answer; for a crash, the signal or the exit status
	notOptimal bool
}

func symptomOf(run score.Run, m score.Maze) symptom {
	s := symptom{verdict: run.Verdict, notOptimal: run.OverOptimum(m) > 1}
	switch run.Verdict {
	case record.WrongAnswer:
		s.fault = run.Fault
	case record.RuntimeError:
		s.fault = run.Message[:strings.IndexAny(run.Message+":", ":;")]
	}
	return s
}

// reduce returns the least maze that it finds on which the entry shows the symptom.
func (t *trial) reduce(ctx context.Context, name string, original record.Case, limits record.Limits, want symptom) (record.Case, error) {
	s, err := t.engine.State()
	if err != nil {
		return original, err
	}
	runner, err := t.engine.Runner(t.samples)
	if err != nil {
		return original, err
	}
	entry := s.Entry(name).Entry
	c := s.Folder.Candidates(s.Kind)(entry, score.Newest(entry))
	build, err := runner.Build(ctx, c)
	if err != nil {
		return original, err
	}
	opened, err := s.Kind.Open(original)
	if err != nil {
		return original, err
	}
	search, stop := context.WithTimeout(ctx, shrinkTime)
	defer stop()
	least, err := opened.Shrink(search, func(m record.Case) bool {
		results := runner.Run(search, c, build, limits, m)
		if len(results) == 0 {
			return false
		}
		r, err := s.Kind.Reviewed(m, results[0], limits)
		run := score.Run{Verdict: r.Verdict, Message: r.Message, Fault: r.Fault, Details: r.Details}
		if r.Verdict == record.Accepted {
			run.Length, run.Score = &r.Length, r.Score
		}
		return err == nil && symptomOf(run, score.Maze{BestKnown: m.Best, BestScore: m.BestScore}) == want
	})
	return least, cmp.Or(ctx.Err(), err)
}
