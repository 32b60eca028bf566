package picture

import (
	"iter"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A layer is everything that an image draws in one ink, between the paper and the landmarks.
type layer struct {
	ink   ink
	width float64 // of its lines, in cells
	label string  // "" for a layer that needs none

	// A layer covers some cells, by their index, and joins some of them to the
	// next one east or south. Cells that are filled whole have no south.
	covers, east, south func(i int) bool
}

// fineSide is the size from which a thin line is lost among dark walls.
const fineSide = 150

// layers returns the layers of s from back to front.
func (s *diagram) layers() []layer {
	has := func(bits trace) func(int) bool { return func(i int) bool { return s.traces[i]&bits != 0 } }
	walls := filled(wallInk, "", func(i int) bool { return s.Maze.Cells[i] == maze.Wall })
	path := layer{pathInk, pathWidth, "the entry's " + s.style().path, has(visitBits), has(pathEast), has(pathSouth)}
	best := layer{bestInk, bestWidth, s.best() + s.style().caveat, has(onBest), has(bestEast), has(bestSouth)}
	if max(s.Maze.Rows, s.Maze.Cols) >= fineSide && s.traces != nil {
		walls.ink, path.ink = paleWallInk, deepPathInk
		path.width, best.width = 1, 0.5
	}
	if len(s.Marked) == 0 {
		best.width *= 2
	}

	layers := []layer{walls}
	if len(s.Marked) > 0 && s.style().ordered {
		path.width *= 0.7 // It leaves room for the heat to show.
		for _, h := range heats {
			layers = append(layers, filled(h.ink, h.label, func(i int) bool {
				return h.least <= s.traces[i].visits() && s.traces[i].visits() <= h.most
			}))
		}
	}
	if len(s.Marked) > 0 {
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
