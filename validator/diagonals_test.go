package validator_test

import (
	"fmt"
	"math"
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

// wander returns a maze of eight moves, and what depthFirst finds in it.
func wander(t *testing.T, seed uint64, spec maze.GridSpec) (m *maze.Maze, path, visited []maze.Point) {
	r := rand.New(rand.NewPCG(seed, 0))
	spec.Moves, spec.CutCorners, spec.Header = 8, seed%2 == 0, ""
	f, _ := maze.NewGridFormat(spec)
	m, err := generator.Generate(generator.Spec{Kind: maze.Grid, Grid: f, Seed: seed, Rows: 10 + r.IntN(91), Algorithm: oneOf(r, generator.Algorithms(maze.Grid)...), Loops: new(oneOf(r, 0.1, 0.5, 0.9))})
	if err != nil {
		t.Fatal(err)
	}
	path, visited = depthFirst(r, m, seed%4 < 2)
	return m, path, visited
}

func withMarks(m *maze.Maze, marks []maze.Point) []byte {
	answer := m.Bytes()
	for _, p := range marks {
		answer[p.Row*(m.Cols+1)+p.Col] = '*'
	}
	return answer
}

func TestALengthBesideManyOrdersMustBePossible(t *testing.T) {
	for _, seed := range []uint64{2, 3, 4, 8, 9} {
		spec := maze.DefaultGridSpec()
		if spec.Answer = "{grid}\n{length}"; seed%3 == 0 {
			spec.Costs = map[string]float64{"~": 5}
		}
		m, path, _ := wander(t, seed, spec)
		tally := m.NewTally()
		for i, p := range path[1:] {
			h, _ := path[i].HeadingTo(p)
			tally.Add(m.At(p), h)
		}
		cost := tally.Cost()
		wrong := []float64{cost + 1, cost - 0.1}
		if spec.Costs == nil {
			wrong = append(wrong, cost+math.Sqrt2-1) // One more diagonal would end on the other colour.
		}
		if moves := float64(len(path) - 1); moves < cost {
			wrong = append(wrong, moves)
		}
		for i, stated := range append([]float64{cost}, wrong...) {
			got := validator.Check(m, fmt.Appendf(withMarks(m, path), "%.2f\n", stated), validator.Options{})
			if i == 0 && !got.Valid || i > 0 && got.Fault != validator.WrongLength {
				t.Errorf("seed %d: %.2f for a path of %.2f: %q: %s", seed, stated, cost, got.Fault, got.Message)
			}
		}
	}
}

func TestMarksUnderEightMovesAreDecided(t *testing.T) {
	verdicts := map[validator.Fault]int{}
	for _, seed := range []uint64{1, 2, 3, 10, 28, 224, 334, 344, 379, 944} { // All but the first three trap a search that only mends rings.
		m, path, visited := wander(t, seed, maze.DefaultGridSpec())
		var floor []maze.Point
		for i, c := range m.Cells {
			if c != maze.Wall {
				floor = append(floor, m.Point(i))
			}
		}
		for i, marks := range [][]maze.Point{path, visited, floor} {
			got := validator.Check(m, withMarks(m, marks), validator.Options{})
			if verdicts[got.Fault]++; got.Fault == validator.Undecided || i == 0 && !got.Valid || got.Valid && got.Cost < float64(len(marks)-1) {
				t.Errorf("seed %d, set %d of %d marks: %q at the cost %v: %s", seed, i, len(marks), got.Fault, got.Cost, got.Message)
			}
		}
	}
	if verdicts[validator.NotAPath] == 0 {
		t.Errorf("no marks were rejected: %v", verdicts)
	}
}
