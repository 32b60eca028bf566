package picture

import (
	"fmt"
	"image"
	"maps"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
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

// radius returns the size of a landmark in cells. In a large maze it outgrows
// its cell so that it can be found, except that keys, if many, must not hide the maze.
func (s *diagram) radius(l landmark) float64 {
	share := 110.0
	if l == keyTaken || l == keyLeft {
		share = 130 + float64(len(s.landmarks[keyTaken])+len(s.landmarks[keyLeft]))
	}
	return max(0.46, float64(max(s.Maze.Rows, s.Maze.Cols))/share)
}

// margin returns the cells of paper around the maze, enough for a landmark on its edge.
func (s *diagram) margin() int { return int(1.35*s.radius(fault)-0.5) + 1 }
