package solver

import (
	"errors"
	"math/rand/v2"
	"testing"

	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestThinningKeepsTheOptimum(t *testing.T) {
	random, solvable := rand.New(rand.NewPCG(1, 2)), 0
	for range 2000 {
		m := maze.New(maze.Keys, 2+random.IntN(9), 2+random.IntN(9))
		for _, i := range random.Perm(m.Rows * m.Cols) {
			cell := []maze.Cell{maze.Wall, maze.Floor, maze.Floor, maze.Floor}[random.IntN(4)]
			if random.IntN(16) == 0 {
				cell = maze.Key
			}
			m.Start, m.End = m.End, maze.Point{Row: i / m.Cols, Col: i % m.Cols}
			m.Set(m.End, cell)
		}
		m.Set(m.Start, maze.Floor)
		m.Set(m.End, maze.Floor)

		whole, errWhole := solveKeys(m)
		thinned, errThinned := solveHugeKeys(m)
		if thinned.Length != whole.Length || thinned.Proven != whole.Proven || errors.Is(errThinned, ErrUnsolvable) != (errWhole != nil) {
			t.Fatalf("%s\nwhole: %+v, %v\nthinned: %+v, %v", m.Bytes(), whole, errWhole, thinned, errThinned)
		}
		if errWhole == nil {
			solvable++
		}
	}
	if solvable < 500 {
		t.Errorf("only %d mazes were solvable", solvable)
	}
}
