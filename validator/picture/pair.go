package picture

import (
	"io"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// TerminalPair draws the paths of two named entries on their one maze, as Terminal
// draws one. It is cropped around the first one's fault, else where that leaves the second.
func TerminalPair(w io.Writer, scenes [2]Scene, names [2]string, win Window) error {
	both := pair{names: names}
	for i, s := range scenes {
		if err := s.check(); err != nil {
			return err
		}
		s.Optimal = nil
		both.paths[i] = newDiagram(s)
	}
	first := scenes[0]
	d := newDiagram(Scene{Maze: first.Maze, Fault: first.Fault})
	if i := slices.IndexFunc(first.Marked, func(p maze.Point) bool { return both.paths[0].visits(p) > both.paths[1].visits(p) }); i >= 0 {
		d.Departure = &first.Marked[i]
	}
	both.plot, d.plot = d.plot, &both
	return d.writeText(w, win)
}

// A pair is the plot of a bare maze, with two paths laid over it.
type pair struct {
	plot
	paths [2]plot
	names [2]string
}

func (s *pair) symbolAt(p maze.Point) symbol {
	a, b := s.paths[0].visits(p), s.paths[1].visits(p)
	switch {
	case a+b == 0:
		return s.plot.symbolAt(p)
	case a == b:
		return symbol{text: ".", colour: green, legend: "both", order: 3}
	case b == 0:
		return symbol{text: "x", colour: red, legend: "only " + s.names[0], order: 4}
	case a == 0:
		return symbol{text: "o", colour: cyan, legend: "only " + s.names[1], order: 5}
	case a > b:
		return symbol{text: "+", colour: red, legend: s.names[0] + " more often", order: 6}
	}
	return symbol{text: "-", colour: cyan, legend: s.names[1] + " more often", order: 7}
}

func (s *pair) remarks() []string { return nil }
