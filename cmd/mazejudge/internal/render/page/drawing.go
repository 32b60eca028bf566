package page

import (
	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render/picture"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A style holds everything in this package that differs by kind.
type style struct {
	Length   string // what the length of an answer is called
	Picture  string // what a run's drawing is called
	Replayed bool   // an answer is a walk, in order
	encode   func(*maze.Maze, []maze.Point) []byte
}

var styles = maze.Table[style]{
	maze.Potm:   {"Length", "picture", false, encodeMarks},
	maze.Digits: {"Length", "picture", false, encodeMarks},
	maze.Keys:   {"Steps", "replay", true, encodeWalk},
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

func (c *content) draw(m *maze.Maze, optimal maze.Route, run *standings.Run, answer []byte) drawing {
	marked := c.marked(m, answer, run)
	scene := picture.Scene{Maze: m, Marked: marked, Optimal: optimal}.WithRun(*run, answer)
	compared := picture.Compare(scene)
	d := drawing{Path: c.pack(c.style.encode(m, marked)), Optimal: c.detour(optimal, compared.Route), Cut: scene.Cut}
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

func (c *content) detour(from, to maze.Route) detour {
	var d detour
	most := min(len(from), len(to))
	for d.Head < most && from[d.Head] == to[d.Head] {
		d.Head++
	}
	for d.Head+d.Tail < most && from[len(from)-1-d.Tail] == to[len(to)-1-d.Tail] {
		d.Tail++
	}
	d.Via = c.pack([]byte(to[d.Head : len(to)-d.Tail].String()))
	return d
}

// encodeMarks returns a byte for each cell, which is 1 if it is marked.
func encodeMarks(m *maze.Maze, marked []maze.Point) []byte {
	cells := make([]byte, len(m.Cells))
	for _, p := range marked {
		cells[m.Index(p)] = 1
	}
	return cells
}
