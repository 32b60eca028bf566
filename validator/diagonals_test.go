package validator_test

import (
	"math/rand/v2"
	"testing"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// depthFirst returns the path of a depth-first search, and every cell that it visited.
func depthFirst(r *rand.Rand, m *maze.Maze, shuffles bool) (path, visited []maze.Point) {
	order, seen := r.Perm(maze.Headings), map[maze.Point]bool{m.Start: true}
	for path, visited = []maze.Point{m.Start}, []maze.Point{m.Start}; path[len(path)-1] != m.End; {
		at, depth := path[len(path)-1], len(path)
		if shuffles {
			order = r.Perm(maze.Headings)
		}
		for _, h := range order {
			if p := at.Toward(maze.Heading(h)); !seen[p] && m.CanStep(at, maze.Heading(h)) {
				seen[p], path, visited = true, append(path, p), append(visited, p)
				break
			}
		}
		if len(path) == depth {
			path = path[:depth-1]
		}
	}
	return path, visited
}

func TestMarksUnderEightMovesAreDecided(t *testing.T) {
	verdicts := map[validator.Fault]int{}
	for _, seed := range []uint64{1, 2, 3, 10, 28, 224, 334, 344} { // All but the first three trap a search that only mends rings.
		r, spec := rand.New(rand.NewPCG(seed, 0)), maze.DefaultGridSpec()
		spec.Moves, spec.CutCorners, spec.Header = 8, seed%2 == 0, ""
		f, _ := maze.NewGridFormat(spec)
		m, err := generator.Generate(generator.Spec{Kind: maze.Grid, Grid: f, Seed: seed, Rows: 10 + r.IntN(91), Algorithm: oneOf(r, generator.Algorithms(maze.Grid)...), Loops: new(oneOf(r, 0.1, 0.5, 0.9))})
		if err != nil {
			t.Fatal(err)
		}
		path, visited := depthFirst(r, m, seed%4 < 2)
		var floor []maze.Point
		for i, c := range m.Cells {
			if c != maze.Wall {
				floor = append(floor, m.Point(i))
			}
		}
		for i, marks := range [][]maze.Point{path, visited, floor} {
			answer := m.Bytes()
			for _, p := range marks {
				answer[p.Row*(m.Cols+1)+p.Col] = '*'
			}
			got := validator.Check(m, answer, validator.Options{})
			if verdicts[got.Fault]++; got.Fault == validator.Undecided || i == 0 && !got.Valid || got.Valid && got.Cost < float64(len(marks)-1) {
				t.Errorf("seed %d, set %d of %d marks: %q at the cost %v: %s", seed, i, len(marks), got.Fault, got.Cost, got.Message)
			}
		}
	}
	if verdicts[validator.NotAPath] == 0 {
		t.Errorf("no marks were rejected: %v", verdicts)
	}
}
