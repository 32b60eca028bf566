package picture

import (
	"iter"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A layer is everything that an image draws in one ink, between the paper and the landmarks.
type layer struct {
	ink     ink
	width   float64 // of its lines, in cells
	label   string  // "" for a layer that needs none
	square  bool    // its lines end in corners, and are not rounded
	strokes iter.Seq[stroke]
}

// A mask covers some cells, by their index, and joins some of them to the next
// one east or south. Cells that are filled whole have no south.
type mask struct{ covers, east, south func(i int) bool }

// A stroke is a straight line from the centre of one cell to that of another,
// along a row, a column or a diagonal. A lone cell is a stroke to itself.
type stroke struct{ from, to maze.Point }

// strokes yields the longest strokes that make up l.
func (l mask) strokes(m *maze.Maze) iter.Seq[stroke] {
	return func(yield func(stroke) bool) {
		for row := range m.Rows {
			first := m.Index(maze.Point{Row: row})
			for col := 0; col < m.Cols; col++ {
				if !l.covers(first + col) {
					continue
				}
				from := col
				for col+1 < m.Cols && l.east(first+col) {
					col++
				}
				inColumn := l.south != nil && (l.south(first+col) || l.south(first+col-m.Stride()))
				if (col > from || !inColumn) && !yield(stroke{maze.Point{Row: row, Col: from}, maze.Point{Row: row, Col: col}}) {
					return
				}
			}
			for col := 0; l.south != nil && col < m.Cols; col++ {
				if !l.south(first+col) || l.south(first+col-m.Stride()) {
					continue
				}
				to := maze.Point{Row: row, Col: col}
				for l.south(m.Index(to)) {
					to.Row++
				}
				if !yield(stroke{maze.Point{Row: row, Col: col}, to}) {
					return
				}
			}
		}
	}
}
