// Package picture draws a maze with an entry's path against the optimal one, in
// a terminal, as SVG and as PNG. Every picture can be read without colour.
// An invalid maze, or a route or mark that does not fit it, is an error.
package picture

import (
	"bytes"

	"github.com/mazejudge/mazejudge/validator"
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
}

// A style holds everything in this package that differs by kind.
type style struct {
	path     string // what the entry's cells are called
	end      string // what the last cell is called
	fault    string // what a cell at fault is called
	caveat   string // qualifies the optimum
	ordered  bool   // Marked is a walk, in order, and not a set
	stepwise bool   // that walk goes from the start north, east, south or west
	compare  func(Scene) Comparison
	plot     func(*diagram) plot
}

var styles = maze.Table[style]{
	maze.Potm:   {"path", "end", "fault", "", false, false, compareMarks, plotBlocks},
	maze.Digits: {"path", "end", "fault", "", false, false, compareMarks, plotBlocks},
	maze.Keys:   {"walk", "exit", "fault", " of a player who knows the map", true, true, compareWalk, plotBlocks},
	maze.Mouse:  mouseStyle(),
}

func styleOf(s Scene) style { return styles.Must(s.Maze.Kind) }

// WithRun returns s with the Answer, Fault and Cut of a stored run, whose fault is ""
// if it has none. Refereed says that the judge recorded the answer, and no person saved it.
func (s Scene) WithRun(answer []byte, fault string, refereed bool) Scene {
	s.Answer = answer
	if s.Maze.CheckGrid() != nil {
		return s
	}
	// The referee ends a walk with a newline. Databases of format 1 hold only
	// the beginning of a long walk that failed.
	s.Cut = styleOf(s).ordered && refereed && len(answer) > 0 && !bytes.HasSuffix(answer, []byte("\n"))
	if fault == "" || s.Cut {
		return s
	}
	// A run keeps the place of its fault in the answer, not in the maze. The
	// strict test of marks finds every fault that the lenient one does, at the same cell.
	result := validator.Check(s.Maze, answer, validator.Options{Marks: validator.PathMarks})
	if string(result.Fault) == fault {
		s.Fault = result.Cell
	}
	return s
}

// best names the route in Optimal, and claims no more than was proven.
func (s Scene) best() string {
	if s.Unproven {
		return "best known route"
	}
	return "optimal route"
}
