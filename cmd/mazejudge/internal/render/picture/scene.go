// Package picture draws a maze with an entry's path against the optimal one, in
// a terminal, as SVG and as PNG. Every picture can be read without colour.
package picture

import (
	"iter"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Scene is what a picture shows.
type Scene struct {
	Maze     *maze.Maze
	Marked   []maze.Point // the entry's path, as validator.Marked gives it; nil for a bare maze
	Optimal  maze.Route   // nil to leave it out
	Unproven bool         // Optimal is only the best route known
	Fault    *maze.Point  // nil if no one cell is at fault
}

// A style holds everything in this package that differs by kind.
type style struct {
	path    string // what the entry's cells are called
	end     string // what the last cell is called
	caveat  string // qualifies the optimum
	ordered bool   // Marked is a walk, in order, and not a set
	compare func(Scene) Comparison
}

func (s Scene) style() style {
	if s.Maze.Kind == maze.Keys {
		return style{"walk", "exit", " of a player who knows the map", true, compareWalk}
	}
	return style{"path", "end", "", false, compareMarks}
}

// best names the route in Optimal, and claims no more than was proven.
func (s Scene) best() string {
	if s.Unproven {
		return "best known route"
	}
	return "optimal route"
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

// stepsOf returns the route of a walk whose every cell is next to the one before.
func stepsOf(walk []maze.Point) maze.Route {
	route := make(maze.Route, max(0, len(walk)-1))
	for i := range route {
		route[i] = towards(walk[i], walk[i+1])
	}
	return route
}

// towards returns the step from a cell to its neighbour.
func towards(from, to maze.Point) maze.Direction {
	// A table is faster than branches here, since a walk turns unpredictably.
	return maze.Direction("NW?ES"[2+2*(to.Row-from.Row)+to.Col-from.Col])
}
