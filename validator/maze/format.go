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
}

var formats = Table[format]{
	Potm:   {9, 75, 1, parsePotm, writePotm, answerPotm, nil},
	Digits: {2, 40, 1, parseDigits, writeDigits, answerDigits, nil},
	Keys:   {1, 500, 1, parseKeys, writeKeys, answerKeys, nil},
	Mouse:  mouseFormat(),
}

// Sides returns the fewest and the most rows, and columns, that the contest's
// rules allow. Both are 0 for an unknown kind.
func (k Kind) Sides() (least, most int) {
	f, _ := formats.Of(k)
	return f.least, f.most
}

// Size returns the rows and columns of m as its contest counts them.
func (m *Maze) Size() (rows, cols int) {
	pitch := formats.Must(m.Kind).pitch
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

// Bytes returns m in the clean form that entries get.
func (m *Maze) Bytes() []byte { return formats.Must(m.Kind).write(m) }

// Answer returns what an entry that takes route r hands in: the maze with
// stars for potm, the grid with 0s for digits, a line of letters for keys.
// The route must stay inside the maze.
func (m *Maze) Answer(r Route) []byte { return formats.Must(m.Kind).answer(m, r) }
