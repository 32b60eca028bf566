package kind

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// newDigits returns the kind in which an entry reads a file and prints the grid with its path marked.
func newDigits(spec contest.KindSpec) *Kind {
	// A larger grid, with its digits spaced, would not fit the output that is searched.
	source := &mazeSource{kind: maze.Digits, maxSide: 700, play: playDigits}
	if spec.Partial {
		source.credit = digitsCredit
	}
	return &Kind{Rules: score.PointRules(), Source: source, Expected: "Homework2.java", Handout: newHandout(maze.Digits, generator.All), Style: marksStyle,
		defaults: contest.ScoringTable{PerMaze: new(10.0), Maximum: new(math.Inf(1)), CheatPenalty: new(50.0), ShortestBonus: new(10.0), Partial: new(false)}}
}

// digitsWindow is the end of the output, in which the answer is looked for.
const digitsWindow = 1 << 20

func playDigits(ctx context.Context, box *sandbox.Box, a Attempt, c *mazeCase) (Outcome, error) {
	b := a.batch(ioOf(contest.KindSpec{Name: maze.Digits}), c.stored.Text)
	b.job.KeepStdout = digitsWindow
	o, answer, err := b.run(ctx, box)
	if err != nil {
		return o, err
	}
	if o.Answer = c.checkOutput(answer); o.Answer.Fault == string(validator.NoAnswer) {
		o.Hint = misdirected(b.io, o)
	}
	// Students often catch the exception and print it, or words of their own.
	if log := slices.Concat(o.StderrLog, o.StdoutLog); o.Hint != "" && o.ExitCode == 0 && fileNotFound().Match(log) {
		o.Hint = fmt.Sprintf("it said %q; %s", program.TellingLine(bytes.TrimSpace(log), fileNotFound()), o.Hint)
	}
	return o, nil
}

// digitsCredit gives half for a right path whose start or end is not marked.
func digitsCredit(m *maze.Maze, run record.Run, grid []byte) float64 {
	fault := validator.Fault(run.Fault)
	if fault != validator.StartUnmarked && fault != validator.EndUnmarked || len(grid) < m.Rows*(m.Cols+1)-1 {
		return 0
	}
	marked := bytes.Clone(grid)
	for _, p := range []maze.Point{m.Start, m.End} {
		marked[p.Row*(m.Cols+1)+p.Col] = '0'
	}
	// Where the end is next to the start, the unsolved maze would pass too.
	r := validator.Check(m, marked, validator.Options{})
	if !r.Valid || r.Length <= 2 {
		return 0
	}
	return 0.5
}
