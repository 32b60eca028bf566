// Package picture draws a maze with an entry's path against the optimal one, in
// a terminal, as SVG and as PNG. Every picture can be read without colour.
// An invalid maze, or a route or mark that does not fit it, is an error.
package picture

import (
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Scene is what a picture shows.
type Scene struct {
	Maze     *maze.Maze
	Marked   []maze.Point // the entry's path, as validator.Marked gives it; nil for a bare maze
	Answer   []byte       // that Marked came from
	Optimal  maze.Route   // nil to leave it out
	Unproven bool         // Optimal is only the best route known
	Fault    *maze.Point  // nil if no one cell is at fault
	Cut      bool         // the walk went on after the last of Marked

	toEnd *distanceMap // if set, it keeps the distances of the last maze that needed them
}

// best names the route in Optimal, and claims no more than was proven.
func (s Scene) best() string {
	if s.Unproven {
		return "best known route"
	}
	return "optimal route"
}

func place(p maze.Point) string { return fmt.Sprintf("line %d, column %d", p.Row+1, p.Col+1) }
