package page

import (
	"io"
	"slices"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/store/record"
)

// WriteComparison writes a page that plots one entry against another, and replays both on any maze.
func WriteComparison(w io.Writer, c report.Comparison) error {
	outputs := map[int64]record.Output{}
	for _, t := range []judge.Trial{c.New, c.Old} {
		for i, run := range t.Board.Standings[0].Runs {
			outputs[run.ID] = t.Outputs[i]
		}
	}
	r := Report{Board: c.New.Board, comparison: &c, EachOutput: func(runIDs []int64, use func(int, record.Output)) error {
		for i, id := range runIDs {
			use(i, outputs[id])
		}
		return nil
	}}
	r.Board.Standings = slices.Concat(c.New.Board.Standings, c.Old.Board.Standings)
	return Write(w, r)
}
