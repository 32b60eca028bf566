package maze

import (
	"fmt"
	"slices"
)

// Validate checks a maze that was built by hand. If it passes, Parse reads its
// Bytes as the same maze. Like Parse, it does not check that the maze can be
// solved, or that its size is within the rules.
func (m *Maze) Validate() error {
	if err := m.CheckGrid(); err != nil {
		return err
	}
	if m.Start == m.End {
		return invalid("Start and End are both %+v", m.Start)
	}
	return formats.Must(m.Kind).checkText(m)
}

// CheckGrid is the part of Validate that solving and drawing need. It allows
// what only the text format forbids, such as a potm maze with its ends elsewhere.
func (m *Maze) CheckGrid() error {
	if err := m.checkShape(); err != nil {
		return err
	}
	if anyAbove(m.Cells, formats.Must(m.Kind).highest) {
		highest := slices.Max(m.Cells)
		return invalid("the cell at %+v is %d, which a %s maze cannot hold", m.Point(slices.Index(m.Cells, highest)), highest, m.Kind)
	}
	switch {
	case m.At(m.Start) != Floor:
		return invalid("Start %+v is not Floor", m.Start)
	case m.At(m.End) == Wall || m.At(m.End) == Key:
		return invalid("End %+v is not Floor", m.End)
	case m.Start == m.End && slices.Contains(m.Cells, Key):
		return invalid("Start %+v is the exit, which is locked", m.Start)
	}
	return nil
}

// checkShape checks what a function needs so as to stay inside Cells. It takes
// time in proportion to the sides of a large maze, not to its area.
func (m *Maze) checkShape() error {
	if m == nil {
		return invalid("it is nil")
	}
	f, err := formats.Of(m.Kind)
	switch {
	case err != nil:
		return fmt.Errorf("%w: %w", ErrInvalid, err)
	case min(m.Rows, m.Cols) < 1 || max(m.Rows, m.Cols) > MaxSide:
		return invalid("it is %dx%d, but Rows and Cols must be from 1 to %d", m.Rows, m.Cols, MaxSide)
	case len(m.Cells) != (m.Rows+2)*m.Stride():
		return invalid("it has %d Cells, but %dx%d in a frame takes %d: make it with New", len(m.Cells), m.Rows, m.Cols, (m.Rows+2)*m.Stride())
	case !m.Contains(m.Start):
		return invalid("Start %+v lies outside the %dx%d grid", m.Start, m.Rows, m.Cols)
	case !m.Contains(m.End):
		return invalid("End %+v lies outside the %dx%d grid", m.End, m.Rows, m.Cols)
	}
	for p := range ring(Point{-1, -1}, Point{m.Rows, m.Cols}) {
		if m.Cells[m.Index(p)] != Wall {
			return invalid("the cell at %+v, outside the grid, is not Wall", p)
		}
	}
	return f.checkShape(m)
}

// anyAbove reports whether a cell exceeds limit. It tests 32 at a time, since
// one at a time would take as long as checking an answer.
func anyAbove(cells []Cell, limit Cell) bool {
	const each = 0x0101010101010101
	word := func(c []Cell) uint64 {
		return uint64(c[0]) | uint64(c[1])<<8 | uint64(c[2])<<16 | uint64(c[3])<<24 |
			uint64(c[4])<<32 | uint64(c[5])<<40 | uint64(c[6])<<48 | uint64(c[7])<<56
	}
	bias := each * uint64(0x7f-limit) // It sets the top bit of a byte that is too high.
	var seen uint64
	for ; len(cells) >= 32; cells = cells[32:] {
		a, b, c, d := word(cells[:8]), word(cells[8:16]), word(cells[16:24]), word(cells[24:32])
		seen |= a | b | c | d | (a + bias) | (b + bias) | (c + bias) | (d + bias)
	}
	return seen&(each*0x80) != 0 || slices.ContainsFunc(cells, func(c Cell) bool { return c > limit })
}
