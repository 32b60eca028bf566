package picture

import (
	"iter"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A layer is everything that an image draws in one ink, between the paper and the landmarks.
type layer struct {
	ink   ink
	width float64 // of its lines, in cells; 1 fills the cells
	label string  // "" for a layer that needs none

	// A layer covers some cells, by their index, and joins some of them to the
	// next one east or south. Filled cells need no joining southwards.
	covers, east, south func(i int) bool
}

// layers returns the layers of s from back to front.
func (s *sheet) layers() []layer {
	layers := []layer{filled(wallInk, "", func(i int) bool { return s.Maze.Cells[i] == maze.Wall })}
	has := func(bits trace) func(int) bool { return func(i int) bool { return s.traces[i]&bits != 0 } }
	best := layer{bestInk, bestWidth, s.best() + s.style().caveat, has(onBest), has(bestEast), has(bestSouth)}
	if len(s.Marked) == 0 {
		best.width *= 2
	} else {
		path := layer{pathInk, pathWidth, "the entry's " + s.style().path, has(visitBits), has(pathEast), has(pathSouth)}
		if s.style().ordered {
			path.width = 0.44 // It leaves room for the heat to show.
			for _, h := range heats() {
				layers = append(layers, filled(h.ink, h.label, func(i int) bool {
					return h.least <= s.traces[i].visits() && s.traces[i].visits() <= h.most
				}))
			}
		}
		layers = append(layers, path)
	}
	if len(s.Route) > 0 {
		layers = append(layers, best)
	}
	return layers
}

func filled(i ink, label string, covers func(int) bool) layer {
	return layer{ink: i, width: 1, label: label, covers: covers, east: func(i int) bool { return covers(i + 1) }}
}

// A stroke is a straight line from the centre of one cell to that of another,
// east or south of it. A lone cell is a stroke to itself.
type stroke struct{ from, to maze.Point }

// strokes yields the longest strokes that make up l.
func (l layer) strokes(m *maze.Maze) iter.Seq[stroke] {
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
