package maze

import "fmt"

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

var formats = Table[format]{
	Potm: {least: 9, most: 75, pitch: 1, parse: parsePotm, write: writePotm, answer: answerPotm,
		highest: Floor, directions: "NESW", checkShape: anyMaze, checkText: checkPotmText},
	Digits: {least: 2, most: 40, pitch: 1, parse: parseDigits, write: writeDigits, answer: answerDigits,
		highest: Floor, directions: "NESW", checkShape: anyMaze, checkText: checkDigitsText},
	Keys: {least: 1, most: 500, pitch: 1, parse: parseKeys, write: writeKeys, answer: answerKeys,
		highest: Key, directions: "NESW", checkShape: anyMaze, checkText: anyMaze},
	Mouse: mouseFormat(),
}

// Sides returns the fewest and the most rows, and columns, that the contest's
// rules allow. Both are 0 for an unknown kind.
func (k Kind) Sides() (least, most int) {
	f, _ := formats.Of(k)
	return f.least, f.most
}

// Size returns the rows and columns of m as its contest counts them.
func (m *Maze) Size() (rows, cols int) {
	f, _ := formats.Of(m.Kind)
	pitch := max(1, f.pitch)
	return m.Rows / pitch, m.Cols / pitch
}

// CheckSize reports whether m is within the Sides of its kind.
func (m *Maze) CheckSize() error {
	f, err := formats.Of(m.Kind)
	if err != nil {
		return err
	}
	rows, cols := m.Size()
	if min(rows, cols) < f.least || max(rows, cols) > f.most {
		return fmt.Errorf("the maze is %dx%d, but a %s maze has %d to %d rows and columns", rows, cols, m.Kind, f.least, f.most)
	}
	return nil
}

// Bytes returns m in the clean form that entries get. It returns nil for a maze
// that is too broken to write, and Validate then says why.
func (m *Maze) Bytes() []byte {
	if m.checkShape() != nil {
		return nil
	}
	return formats.Must(m.Kind).write(m)
}

// Answer returns what an entry that takes route r hands in: the maze with stars
// for potm, the grid with 0s for digits, a line of letters for keys, commands for
// mouse. A wrong route gives a wrong answer, or nil if it cannot be written, as
// one that leaves the grid cannot be drawn. So does a maze whose Bytes are nil.
func (m *Maze) Answer(r Route) []byte {
	if m.checkShape() != nil {
		return nil
	}
	return formats.Must(m.Kind).answer(m, r)
}
