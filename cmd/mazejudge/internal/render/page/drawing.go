package page

import (
	"github.com/mazejudge/mazejudge/judge/standings"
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
	encode   func(picture.Scene) []byte
}

var styles = maze.Table[style]{
	maze.Potm:   {"Length", "the shortest paths", "picture", false, "blocks", encodeMarks},
	maze.Digits: {"Length", "the shortest paths", "picture", false, "blocks", encodeMarks},
	maze.Keys:   {"Steps", "for a player who knows the map", "replay", true, "blocks", encodeWalk},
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

func (c *content) draw(m *maze.Maze, optimal maze.Route, run *standings.Run, answer []byte) drawing {
	scene := picture.Scene{Maze: m, Marked: c.marked(m, answer, run), Optimal: optimal}.WithRun(answer, run.Fault, run.Wall > 0)
	compared := picture.Compare(scene)
	d := drawing{Path: c.pack(c.style.encode(scene)), Optimal: c.detour(optimal, compared.Route), Cut: scene.Cut}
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
func encodeMarks(s picture.Scene) []byte {
	cells := make([]byte, len(s.Maze.Cells))
	for _, p := range s.Marked {
		cells[s.Maze.Index(p)] = 1
	}
	return cells
}
