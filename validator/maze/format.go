package maze

import (
	"errors"
	"fmt"
)

// A format holds everything in this package that differs by kind.
type format struct {
	least, most int // The contest's limits on rows and on columns.
	pitch       int // The rows of Cells to one of the contest's: 2 where walls lie between cells.
	parse       func(source) (*Maze, *SyntaxError)
	write       func(*Maze) []byte
	answer      func(*Maze, Route) []byte

	// claims reports whether a file can be of this kind only. It is nil for the
	// kinds whose files resemble one another, which recognise tells apart.
	claims func(source) bool

	highest    Cell              // The last of the values that a cell may hold.
	directions string            // The letters of a Route.
	checkShape func(*Maze) error // What the kind adds to Maze.checkShape.
	checkText  func(*Maze) error // Whether the text format can hold a maze.
}

// ErrInvalid is wrapped by the error for a maze whose fields contradict one
// another or its kind. No maze that was parsed or generated is invalid.
var ErrInvalid = errors.New("invalid maze")

func invalid(format string, args ...any) error {
	return fmt.Errorf("%w: %s", ErrInvalid, fmt.Sprintf(format, args...))
}

func anyMaze(*Maze) error { return nil }
