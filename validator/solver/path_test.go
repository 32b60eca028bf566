package solver_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"slices"
	"testing"

	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func TestKnownShortestPaths(t *testing.T) {
	for name, want := range map[string]int{"potm": 85, "digits-6": 15, "digits-3": 3, "digits-20": 49} {
		data, err := os.ReadFile("../../testdata/mazes/" + name + ".txt")
		if err != nil {
			t.Fatal(err)
		}
		m, err := maze.Parse(name, data, "")
		if err != nil {
			t.Fatal(err)
		}
		if s, err := solver.Solve(m); err != nil || s.Length != want || s.LowerBound != want || !s.Proven {
			t.Errorf("%s: got %+v, %v; want a proven %d", name, s, err, want)
		}
	}
}

// relaxedLength shortens the way to every cell until none changes. It returns
// 0 if the end cannot be reached.
func relaxedLength(m *maze.Maze) int {
	length := map[maze.Point]int{m.Start: 1}
	for changed := true; changed; {
		changed = false
		for p, n := range length {
			for _, d := range maze.Directions() {
				if next := p.Step(d); m.At(next) != maze.Wall && (length[next] == 0 || length[next] > n+1) {
					length[next], changed = n+1, true
				}
			}
		}
	}
	return length[m.End]
}

func TestPathAgreesWithRelaxation(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	unsolvable := 0
	const trials = 1000
	for range trials {
		m := maze.New(maze.Digits, 2+r.IntN(30), 1+r.IntN(30))
		walls := r.IntN(50)
		anywhere := func() maze.Point { return maze.Point{Row: r.IntN(m.Rows), Col: r.IntN(m.Cols)} }
		for row := range m.Rows {
			for col := range m.Cols {
				if r.IntN(100) >= walls {
					m.Row(row)[col] = maze.Floor
				}
			}
		}
		for m.Start == m.End {
			m.Start, m.End = anywhere(), anywhere()
		}
		m.Set(m.Start, maze.Floor)
		m.Set(m.End, maze.Floor)

		before := slices.Clone(m.Cells)
		s, err := solver.Solve(m)
		want := relaxedLength(m)
		if s.Length != want || errors.Is(err, solver.ErrUnsolvable) != (want == 0) || !slices.Equal(before, m.Cells) {
			t.Fatalf("got %+v, %v; want length %d\n%s", s, err, want, m.Bytes())
		}
		if err != nil {
			unsolvable++
			continue
		}
		at := m.Start
		for _, d := range s.Route {
			if at = at.Step(d); m.At(at) == maze.Wall {
				t.Fatalf("%s crosses a wall\n%s", s.Route, m.Bytes())
			}
		}
		if at != m.End || len(s.Route) != want-1 {
			t.Fatalf("%s is no path of %d cells to the end\n%s", s.Route, want, m.Bytes())
		}
	}
	if unsolvable < trials/20 || unsolvable > trials/2 {
		t.Errorf("%d of %d mazes were unsolvable, so one outcome is barely tested", unsolvable, trials)
	}
}
