package maze

import (
	"fmt"
	"strings"
)

// MaxSide is the most rows or columns that a maze of any kind may have.
const MaxSide = 10001

// A format holds everything in this package that differs by kind.
type format struct {
	least, most int // The contest's limits on rows and on columns.
	parse       func(source) (*Maze, *SyntaxError)
	write       func(*Maze) []byte
	answer      func(*Maze, Route) []byte
}

// format treats a kind that nobody stated as Potm.
func (k Kind) format() format {
	switch k {
	case Digits:
		return format{2, 40, parseDigits, writeDigits, answerDigits}
	case Keys:
		return format{1, 500, parseKeys, writeKeys, answerKeys}
	}
	return format{9, 75, parsePotm, writePotm, answerPotm}
}

// Kinds lists the kinds of contest.
func Kinds() []Kind { return []Kind{Potm, Digits, Keys} }

// ParseKind returns the kind that s names, in any letter case.
func ParseKind(s string) (Kind, error) {
	for _, k := range Kinds() {
		if strings.EqualFold(s, string(k)) {
			return k, nil
		}
	}
	return "", fmt.Errorf("unknown kind %q: use %s, %s or %s", s, Potm, Digits, Keys)
}

// Sides returns the fewest and the most rows, and columns, that the contest's
// rules allow.
func (k Kind) Sides() (least, most int) {
	f := k.format()
	return f.least, f.most
}

// CheckSize reports whether m is within the Sides of its kind.
func (m *Maze) CheckSize() error {
	least, most := m.Kind.Sides()
	if min(m.Rows, m.Cols) < least || max(m.Rows, m.Cols) > most {
		return fmt.Errorf("the maze is %dx%d, but a %s maze has %d to %d rows and columns", m.Rows, m.Cols, m.Kind, least, most)
	}
	return nil
}

// Bytes returns m in the clean form that entries get.
func (m *Maze) Bytes() []byte { return m.Kind.format().write(m) }

// Answer returns what an entry that takes route r hands in: the maze with
// stars for potm, the grid with 0s for digits, a line of letters for keys.
// The route must stay inside the maze.
func (m *Maze) Answer(r Route) []byte { return m.Kind.format().answer(m, r) }
