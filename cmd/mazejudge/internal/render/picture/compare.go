package picture

import (
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Comparison sets an entry's path against the optimum.
type Comparison struct {
	// Route is no longer than the scene's optimal route. Where there is a
	// choice it keeps to the entry's path, so that a different way of the same
	// length is never shown as a mistake.
	Route maze.Route

	// Departure is the entry's first cell off Route, or nil if it has none.
	Departure *maze.Point

	// Step is the move of a walk that enters Departure, from 1, and Goal is the
	// key or the exit that Route was then heading for. Step is 0 for the kinds
	// whose answers have no order.
	Step int
	Goal maze.Point
}

// Compare finds where the path of s leaves the optimum.
func Compare(s Scene) Comparison {
	if len(s.Marked) == 0 || len(s.Optimal) == 0 {
		return Comparison{Route: s.Optimal}
	}
	return s.style().compare(s)
}

// A slope holds each cell's distance from a goal, which makes every shortest
// route a descent. Neighbours differ by one, so the distance modulo 3 is enough,
// and a cell fits in a byte along with two flags.
type slope struct {
	maze  *maze.Maze
	cells []uint8 // laid out like maze.Cells
}

const (
	heightBits = 3 // 1 + distance%3, or 0 for a cell that was not reached
	preferred  = 4 // the entry marked it
	followed   = 8 // a descent from the start reaches it over preferred cells
)

// newSlope spreads from goal as far as from. It treats the end as a wall unless
// it is the goal, because the exit of a keys maze is locked until then.
func newSlope(m *maze.Maze, from, goal maze.Point) slope {
	s := slope{m, make([]uint8, len(m.Cells))}
	first, end := m.Index(from), m.Index(m.End)
	level, next := []int{m.Index(goal)}, []int(nil)
	s.cells[level[0]] = 1
	for height := uint8(2); len(level) > 0 && s.cells[first] == 0; height = height%3 + 1 {
		for _, i := range level {
			for _, n := range s.around(i) {
				if m.Cells[n] != maze.Wall && s.cells[n] == 0 && n != end {
					s.cells[n] = height
					next = append(next, n)
				}
			}
		}
		level, next = next, level[:0]
	}
	return s
}

func (s slope) around(i int) [4]int {
	return [4]int{i - s.maze.Stride(), i + 1, i + s.maze.Stride(), i - 1}
}

// falls reports whether a step from cell i to its neighbour n nears the goal.
func (s slope) falls(i, n int) bool {
	below := s.cells[n] & heightBits
	return below != 0 && below%3+1 == s.cells[i]&heightBits
}

// descend returns a shortest route from cell i, over preferred cells where it can.
func (s slope) descend(i int) maze.Route {
	var route maze.Route
	for {
		best := -1
		for d, n := range s.around(i) {
			if s.falls(i, n) && (best < 0 || s.cells[n]&preferred != 0) {
				best = d
			}
		}
		if best < 0 {
			return route
		}
		route, i = append(route, maze.Directions()[best]), s.around(i)[best]
	}
}

// compareMarks compares a set of cells with all the shortest paths at once.
func compareMarks(scene Scene) Comparison {
	m := scene.Maze
	s := newSlope(m, m.Start, m.End)
	for _, p := range scene.Marked {
		s.cells[m.Index(p)] |= preferred
	}
	shared, fork := s.follow(m.Index(m.Start))
	c := Comparison{Route: append(shared, s.descend(fork)...)}

	for _, p := range cellsOf(m.Start, c.Route) {
		s.cells[m.Index(p)] &^= preferred
	}
	for _, p := range cellsOf(m.Start, shared) {
		for _, n := range s.around(m.Index(p)) {
			if s.cells[n]&preferred != 0 {
				departure := m.Point(n)
				c.Departure = &departure
				return c
			}
		}
	}
	return c
}

// follow returns the longest descent from start over preferred cells, and its last cell.
func (s slope) follow(start int) (route maze.Route, last int) {
	s.cells[start] |= followed
	for level, next := []int{start}, []int(nil); len(level) > 0; level, next = next, level[:0] {
		last = level[0]
		for _, i := range level {
			for _, n := range s.around(i) {
				if s.falls(i, n) && s.cells[n]&(preferred|followed) == preferred {
					s.cells[n] |= followed
					next = append(next, n)
				}
			}
		}
	}
	for i := last; i != start; {
		around := s.around(i)
		d := slices.IndexFunc(around[:], func(n int) bool { return s.cells[n]&followed != 0 && s.falls(n, i) })
		route, i = append(route, maze.Directions()[(d+2)%4]), around[d]
	}
	slices.Reverse(route)
	return route, last
}
