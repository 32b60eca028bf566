package picture

import (
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A landmark is a cell that gets a symbol of its own.
type landmark int

// The landmarks, each drawn over those before it.
const (
	keyTaken landmark = iota
	keyLeft
	departed
	start
	end
	stopped
	fault
	landmarkCount
)

// A diagram is a scene worked out, ready to be drawn in any medium.
type diagram struct {
	Scene
	Comparison
	plot
	style     style
	landmarks map[landmark][]maze.Point
}

// A plot is the part of a diagram that depends on how a kind's mazes are built.
type plot interface {
	layers() []layer            // of an image, from back to front
	symbolAt(maze.Point) symbol // in a terminal, where no landmark stands
	remarks() []string          // the places that the picture is meant to point out, in words

	// A terminal's rulers. A column's label is "" if it has none.
	rowLabel(row int) string
	columnLabel(col int, first bool) string
	describeView(view image.Rectangle) string
}

func newDiagram(scene Scene) *diagram {
	s := &diagram{Scene: scene, Comparison: compare(scene), style: styleOf(scene), landmarks: map[landmark][]maze.Point{}}
	s.plot = s.style.plot(s)
	return s
}

func (s *diagram) addLandmark(l landmark, p maze.Point) { s.landmarks[l] = append(s.landmarks[l], p) }

// label returns what a legend calls a landmark.
func (s *diagram) label(l landmark) string {
	if l == keyLeft && (len(s.Marked) == 0 || s.Cut) {
		return "key"
	}
	return [landmarkCount]string{
		keyTaken: "key taken", keyLeft: "key missed", departed: "leaves the " + s.best(),
		start: "start", end: s.style.end, stopped: "stopped here", fault: s.style.fault,
	}[l]
}

func (s *diagram) cutNotice() string {
	return fmt.Sprintf("The walk is cut: only its first %d steps were stored.", len(s.Marked)-1)
}

// shown returns the landmarks that s has, from back to front.
func (s *diagram) shown() []landmark { return slices.Sorted(maps.Keys(s.landmarks)) }
