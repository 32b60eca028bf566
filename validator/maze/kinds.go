package maze

import (
	"fmt"
	"strings"
)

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

// Allows reports whether a Route in a maze of this kind may hold d.
func (k Kind) Allows(d Direction) bool {
	f, _ := formats.Of(k)
	return strings.IndexByte(f.directions, byte(d)) >= 0
}

// Follow walks r from the start until a step hits a wall or is not a direction.
// It returns where the walk stops, and how many steps it took.
func (m *Maze) Follow(r Route) (at Point, steps int) {
	f, _ := formats.Of(m.Kind)
	at = m.Start
	for i, d := range r {
		next := at.Toward(d.Heading())
		if strings.IndexByte(f.directions, byte(d)) < 0 || m.At(next) == Wall {
			return at, i
		}
		at = next
	}
	return at, len(r)
}
