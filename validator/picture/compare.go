package picture

import (
	"cmp"
	"iter"
	"slices"
	"sync/atomic"

	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// A Comparer finds where paths leave the optimum. It is fastest on many scenes of one maze,
// which must not change meanwhile. The zero value is ready for concurrent use.
type Comparer struct{ toEnd atomic.Pointer[distanceMap] }

// Compare compares the path of s. A scene that cannot be drawn has no comparison.
func (c *Comparer) Compare(s Scene) Comparison {
	if s.check() != nil {
		return Comparison{}
	}
	s.Comparer = c
	return compare(s)
}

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

// compareMarks compares a set of cells with all the shortest paths at once.
func compareMarks(scene Scene) Comparison {
	m := scene.Maze
	comparer := cmp.Or(scene.Comparer, new(Comparer))
	kept := comparer.toEnd.Load()
	if kept == nil || kept.maze != m {
		kept = new(newDistanceMap(m, m.Start, m.End))
		comparer.toEnd.Store(kept)
	}
	s := distanceMap{m, slices.Clone(kept.cells)}
	for _, p := range scene.Marked {
		s.cells[m.Index(p)] |= preferred
	}
	shared, fork := s.follow(m.Index(m.Start))
	c := Comparison{Route: append(shared, s.shortestRoute(fork)...)}

	for _, p := range cellsOf(m.Start, c.Route) {
		s.cells[m.Index(p)] &^= preferred
	}
	for _, p := range cellsOf(m.Start, shared) {
		for _, n := range s.maze.Neighbours(m.Index(p)) {
			if s.cells[n]&preferred != 0 {
				departure := m.Point(n)
				c.Departure = &departure
				return c
			}
		}
	}
	return c
}

// compareGrid is compareMarks, unless moves differ in cost or may be diagonal.
func compareGrid(s Scene) Comparison {
	m := s.Maze
	if !m.Grid.Weighted() && !m.Grid.Diagonals() {
		return compareMarks(s)
	}
	marks := make([]byte, len(m.Cells))
	for _, p := range s.Marked {
		marks[m.Index(p)] = 1
	}
	c := Comparison{Route: s.Optimal}
	if own, err := solver.NewSearch(m, marks).Route(); err == nil && !maze.Dearer(m.Cost(own), m.Cost(s.Optimal)) {
		c.Route = own
	}
	route := m.Walk(c.Route)
	for _, p := range route {
		marks[m.Index(p)] *= 2
	}
	for i := 0; i < len(route) && marks[m.Index(route[i])] == 2; i++ {
		for h := range maze.Heading(maze.Headings) {
			if next := route[i].Toward(h); m.CanStep(route[i], h) && marks[m.Index(next)] == 1 {
				c.Departure = &next
				return c
			}
		}
	}
	return c
}

// cellsOf yields the cells of a route from start, each with the steps taken to it.
func cellsOf(start maze.Point, r maze.Route) iter.Seq2[int, maze.Point] {
	return func(yield func(int, maze.Point) bool) {
		p := start
		for i := 0; yield(i, p) && i < len(r); i++ {
			p = p.Step(r[i])
		}
	}
}

// compareWalk compares a walk with the routes that take the keys in the order
// of the optimal one, by any shortest way from each key to the next. Other
// orders are too many to try, so one counts only if the walk itself proves it.
func compareWalk(s Scene) Comparison {
	m, walk := s.Maze, s.Marked
	last := len(walk) - 1
	if last <= len(s.Optimal) && walk[last] == m.End {
		return Comparison{Route: stepsOf(walk)}
	}

	// Pass over the legs that the walk ends at the same key after as many steps.
	agreed, taken := 0, map[maze.Point]bool{}
	for step, goal := range cellsOf(m.Start, s.Optimal) {
		if step < len(s.Optimal) && (m.At(goal) != maze.Key || taken[goal]) {
			continue
		}
		taken[goal] = true
		if step <= last && walk[step] == goal {
			agreed = step
			continue
		}
		leg := newDistanceMap(m, walk[agreed], goal)
		for agreed < last && leg.nearsGoal(m.Index(walk[agreed]), m.Index(walk[agreed+1])) {
			agreed++
		}
		route := slices.Concat(stepsOf(walk[:agreed+1]), leg.shortestRoute(m.Index(walk[agreed])), s.Optimal[step:])
		return departure(walk, route, agreed, goal)
	}
	return departure(walk, stepsOf(walk[:agreed+1]), agreed, m.End)
}

// departure describes a walk that shares its first steps with route.
func departure(walk []maze.Point, route maze.Route, shared int, goal maze.Point) Comparison {
	if shared+1 == len(walk) {
		return Comparison{Route: route}
	}
	return Comparison{Route: route, Departure: &walk[shared+1], Step: shared + 1, Goal: goal}
}

// stepsOf returns the route of a walk whose every cell is next to the one before.
func stepsOf(walk []maze.Point) maze.Route {
	route := make(maze.Route, len(walk)-1)
	for i, to := range walk[1:] {
		// A table is faster than branches here, since a walk turns unpredictably.
		route[i] = maze.Direction("NW?ES"[2+2*(to.Row-walk[i].Row)+to.Col-walk[i].Col])
	}
	return route
}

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
