// Package picture draws a maze with an entry's path against the optimal one, in
// a terminal, as SVG and as PNG. Every picture can be read without colour.
// An invalid maze, or a route or mark that does not fit it, is an error.
package picture

import (
	"bytes"
	"fmt"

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

	Comparer *Comparer // if set, it keeps what the next scene of this maze will need again
}

// best names the route in Optimal, and claims no more than was proven.
func (s Scene) best() string {
	if s.Unproven {
		return "best known route"
	}
	return "optimal route"
}

func place(p maze.Point) string { return fmt.Sprintf("line %d, column %d", p.Row+1, p.Col+1) }

// check reports why s cannot be drawn.
func (s Scene) check() error {
	m := s.Maze
	if err := m.CheckGrid(); err != nil {
		return err
	}
	at, steps := m.Follow(s.Optimal)
	switch {
	case steps < len(s.Optimal):
		return fmt.Errorf("step %d of the optimal route, from %s, is not possible", steps+1, place(at))
	case steps > 0 && at != m.End && !m.InGoal(at):
		return fmt.Errorf("the optimal route stops at %s, which is not the end", place(at))
	case s.Fault != nil && !m.Contains(*s.Fault):
		return fmt.Errorf("the fault at %+v lies outside the maze", *s.Fault)
	}
	stepwise := styleOf(s).stepwise
	for i, p := range s.Marked {
		switch {
		case !m.Contains(p):
			return fmt.Errorf("the marked cell %+v lies outside the maze", p)
		case stepwise && (i == 0 && p != m.Start || i > 0 && !adjacent(s.Marked[i-1], p)):
			return fmt.Errorf("the marked cells are not a walk from the start: %+v is out of place", p)
		}
	}
	return nil
}

func adjacent(a, b maze.Point) bool {
	down, right := a.Row-b.Row, a.Col-b.Col
	return down*down+right*right == 1
}

var styles = maze.Table[style]{
	maze.Potm:   {"path", "end", "fault", "", false, false, compareMarks, plotBlocks},
	maze.Digits: {"path", "end", "fault", "", false, false, compareMarks, plotBlocks},
	maze.Keys:   {"walk", "exit", "fault", " of a player who knows the map", true, true, compareWalk, plotBlocks},
	maze.Mouse:  mouseStyle(),
	maze.Grid:   {"path", "end", "fault", "", false, false, compareGrid, plotBlocks},
}

func styleOf(s Scene) style { return styles.Must(s.Maze.Kind) }

func newDiagram(scene Scene) *diagram {
	s := &diagram{Scene: scene, Comparison: compare(scene), style: styleOf(scene), landmarks: map[landmark][]maze.Point{}}
	s.plot = s.style.plot(s)
	return s
}

func compare(s Scene) Comparison {
	if len(s.Marked) == 0 || len(s.Optimal) == 0 {
		return Comparison{Route: s.Optimal}
	}
	return styleOf(s).compare(s)
}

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
