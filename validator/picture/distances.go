package picture

import (
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A distanceMap holds each cell's distance from a goal, which
// falls along every shortest route. Neighbours differ by one, so the distance modulo 3 is enough,
// and a cell fits in a byte along with two flags.
type distanceMap struct {
	maze  *maze.Maze
	cells []uint8 // laid out like maze.Cells
}

const (
	distanceBits = 3 // 1 + distance%3, or 0 for a cell that was not reached
	preferred    = 4 // the entry marked it
	followed     = 8 // a shortest route from the start reaches it over preferred cells
)

// newDistanceMap searches from goal as far as from. It treats the end as a wall unless
// it is the goal, because the exit of a keys maze is locked until then.
func newDistanceMap(m *maze.Maze, from, goal maze.Point) distanceMap {
	s := distanceMap{m, make([]uint8, len(m.Cells))}
	first, end := m.Index(from), m.Index(m.End)
	level, next := []int{m.Index(goal)}, []int(nil)
	s.cells[level[0]] = 1
	for distance := uint8(2); len(level) > 0 && s.cells[first] == 0; distance = distance%3 + 1 {
		for _, i := range level {
			for _, n := range s.maze.Neighbours(i) {
				if m.Cells[n] != maze.Wall && s.cells[n] == 0 && n != end {
					s.cells[n] = distance
					next = append(next, n)
				}
			}
		}
		level, next = next, level[:0]
	}
	return s
}

// nearsGoal reports whether a step from cell i to its neighbour n nears the goal.
func (s distanceMap) nearsGoal(i, n int) bool {
	below := s.cells[n] & distanceBits
	return below != 0 && below%3+1 == s.cells[i]&distanceBits
}

// shortestRoute returns a shortest route from cell i, over preferred cells where it can.
func (s distanceMap) shortestRoute(i int) maze.Route {
	var route maze.Route
	for {
		best := -1
		for d, n := range s.maze.Neighbours(i) {
			if s.nearsGoal(i, n) && (best < 0 || s.cells[n]&preferred != 0) {
				best = d
			}
		}
		if best < 0 {
			return route
		}
		route, i = append(route, maze.Directions()[best]), s.maze.Neighbours(i)[best]
	}
}

// follow returns the longest beginning of a shortest route from start over preferred cells, and its last cell.
func (s distanceMap) follow(start int) (route maze.Route, last int) {
	s.cells[start] |= followed
	for level, next := []int{start}, []int(nil); len(level) > 0; level, next = next, level[:0] {
		last = level[0]
		for _, i := range level {
			for _, n := range s.maze.Neighbours(i) {
				if s.nearsGoal(i, n) && s.cells[n]&(preferred|followed) == preferred {
					s.cells[n] |= followed
					next = append(next, n)
				}
			}
		}
	}
	for i := last; i != start; {
		around := s.maze.Neighbours(i)
		d := slices.IndexFunc(around[:], func(n int) bool { return s.cells[n]&followed != 0 && s.nearsGoal(n, i) })
		route, i = append(route, maze.Directions()[(d+2)%4]), around[d]
	}
	slices.Reverse(route)
	return route, last
}
