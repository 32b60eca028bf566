package convert

import "github.com/mazejudge/mazejudge/validator/maze"

// A Form is a way of writing a maze down.
type Form string

// The forms that Read knows.
const (
	Text     Form = "grid"  // Rows of # and ., of # and spaces, or of 0 and 1.
	MovingAI Form = "map"   // A .map file of the Moving AI benchmarks.
	PNG      Form = "image" // Black and white, with square cells.
)

// Options say what a file leaves open. Each overrules the file.
type Options struct {
	Start, End *maze.Point
	Problem    *Problem // Gives the ends that Start and End do not.
	Wall       string   // "0" or "1" in a grid of those, "black" or "white" in a PNG.
	Scale      int      // The pixels on a side of a PNG's cell; 0 for the most that fit.
}

// A Grid is a maze that was read.
type Grid struct {
	Form Form

	// Maze is of the kind potm, so a length counts cells. Its ends may be
	// anywhere: it can be solved and drawn, but only As gives one that can be written.
	Maze *maze.Maze

	// Notes say what was inferred, for the user to check.
	Notes []string

	sheet sheet
}

// Answer returns the maze as text with a * on each cell of a route. A text keeps
// its layout and its marks, and a PNG becomes a grid of # and dots.
func (g *Grid) Answer(r maze.Route) []byte { return g.sheet.text(g.path(r)) }

// path returns a maze whose floor is the cells of r, as far as it can be walked.
func (g *Grid) path(r maze.Route) *maze.Maze {
	path, at := maze.New(maze.Potm, g.Maze.Rows, g.Maze.Cols), g.Maze.Start
	path.Set(at, maze.Floor)
	_, steps := g.Maze.Follow(r)
	for _, d := range r[:steps] {
		at = at.Step(d)
		path.Set(at, maze.Floor)
	}
	return path
}
