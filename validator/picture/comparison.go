package picture

import (
	"cmp"
	"iter"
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

// compareMarks compares a set of cells with all the shortest paths at once.
func compareMarks(scene Scene) Comparison {
	m := scene.Maze
	kept := cmp.Or(scene.toEnd, new(distanceMap))
	if kept.maze != m {
		*kept = newDistanceMap(m, m.Start, m.End)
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

// cellsOf yields the cells of a route from start, each with the steps taken to it.
func cellsOf(start maze.Point, r maze.Route) iter.Seq2[int, maze.Point] {
	return func(yield func(int, maze.Point) bool) {
		p := start
		for i := 0; yield(i, p) && i < len(r); i++ {
			p = p.Step(r[i])
		}
	}
}
