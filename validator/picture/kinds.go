package picture

import (
	"bytes"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

var styles = maze.Table[style]{
	maze.Potm:   {"path", "end", "fault", "", false, false, compareMarks, plotBlocks},
	maze.Digits: {"path", "end", "fault", "", false, false, compareMarks, plotBlocks},
	maze.Keys:   {"walk", "exit", "fault", " of a player who knows the map", true, true, compareWalk, plotBlocks},
	maze.Mouse:  mouseStyle(),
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
