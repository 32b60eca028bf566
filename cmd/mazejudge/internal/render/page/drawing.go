package page

import (
	"encoding/binary"

	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/picture"
)

// A style holds everything in this package that differs by kind.
type style struct {
	Length   string // what the figure of an answer is called
	Optimum  string // says what the optimum is
	Picture  string // what a run's drawing is called
	Replayed bool   // an answer is a walk, in order
	Scene    string // the scripts' name for the class that draws it
	Faults   faultNames
	encode   func(picture.Scene) []byte
}

// faultNames words the faults whose own names do not suit a kind.
type faultNames map[validator.Fault]string

var keysFaults = faultNames{validator.EndUnmarked: "did not end at the exit", validator.NoAnswer: "never left the start"}

var styles = maze.Table[style]{
	maze.Potm:   {"Length", "the shortest paths", "picture", false, "blocks", nil, encodeMarks},
	maze.Digits: {"Length", "the shortest paths", "picture", false, "blocks", nil, encodeMarks},
	maze.Keys:   {"Steps", "for a player who knows the map", "replay", true, "blocks", keysFaults, encodeWalk},
	maze.Mouse:  mouseStyle(),
}

// A drawing is what the picture of a run adds to its maze. Cells are numbered
// as in maze.Maze, so that 0 is none.
type drawing struct {
	Path      packed `json:"path"` // as the style encodes it
	Optimal   detour `json:"optimal"`
	Fault     int    `json:"fault,omitempty"`
	Departure int    `json:"departure,omitempty"`
	Step      int    `json:"step,omitempty"` // of the departure
	Goal      int    `json:"goal,omitempty"` // of the optimal route at that step
	Cut       bool   `json:"cut,omitempty"`  // only the beginning of the walk was stored
}

// A detour describes a route by how it differs from the maze's own: it keeps the
// first Head and the last Tail steps, and has the letters of Via between them.
type detour struct {
	Head int    `json:"head"`
	Via  packed `json:"via,omitempty"`
	Tail int    `json:"tail"`
}

func (e *encoder) draw(run *standings.Run, answer []byte) drawing {
	m := e.maze
	scene := picture.Scene{Maze: m, Marked: e.marked(m, answer, run), Optimal: e.optimal}.WithRun(answer, run.Fault, run.Wall > 0)
	compared := picture.Compare(scene)
	scene.Optimal = compared.Route
	d := drawing{Path: e.pack(e.style.encode(scene)), Optimal: e.detour(e.optimal, compared.Route), Cut: scene.Cut}
	if compared.Step > 0 {
		d.Step, d.Goal = compared.Step, m.Index(compared.Goal)
	}
	if compared.Departure != nil {
		d.Departure = m.Index(*compared.Departure)
	}
	if scene.Fault != nil {
		d.Fault = m.Index(*scene.Fault)
	}
	return d
}

func (e *encoder) detour(from, to maze.Route) detour {
	var d detour
	most := min(len(from), len(to))
	for d.Head < most && from[d.Head] == to[d.Head] {
		d.Head++
	}
	for d.Head+d.Tail < most && from[len(from)-1-d.Tail] == to[len(to)-1-d.Tail] {
		d.Tail++
	}
	d.Via = e.pack([]byte(to[d.Head : len(to)-d.Tail].String()))
	return d
}

// encodeMarks lists the cells that are either marked or on the optimal route, but not both,
// so an optimal answer takes nothing. Each is a varint: how far it lies after the one before.
func encodeMarks(s picture.Scene) []byte {
	const onRoute, marked = 1, 2
	m := s.Maze
	cells, at := make([]byte, len(m.Cells)), m.Start
	for _, d := range s.Optimal {
		next := at.Step(d)
		cells[m.Index(at)], cells[m.Index(next)], at = onRoute, onRoute, next
	}
	for _, p := range s.Marked {
		cells[m.Index(p)] |= marked
	}
	var code []byte
	last := 0
	for i, cell := range cells {
		if cell == onRoute || cell == marked {
			code, last = binary.AppendUvarint(code, uint64(i-last)), i
		}
	}
	return code
}
