package validator

import "github.com/mazejudge/mazejudge/validator/maze"

// A printedGrid is a stretch of output whose digits are the cells of a grid.
type printedGrid struct {
	maze   *maze.Maze
	text   []byte
	offset int // Of text in the output.
}

// clean returns the grid as one unspaced row a line.
func (g printedGrid) clean() []byte {
	n := g.maze.Cols
	grid := make([]byte, 0, n*(n+1))
	col := 0
	for _, c := range g.text {
		if isDigit(c) {
			grid = append(grid, c)
			col++
			if col == n {
				grid, col = append(grid, '\n'), 0
			}
		}
	}
	return grid
}

// offsetOf returns the offset in the output of the cell p.
func (g printedGrid) offsetOf(p maze.Point) int { return g.offsetOfDigit(p.Row*g.maze.Cols + p.Col) }

// offsetOfDigit returns the offset of the digit that has n others before it.
func (g printedGrid) offsetOfDigit(n int) int {
	for i, c := range g.text {
		if isDigit(c) {
			if n == 0 {
				return g.offset + i
			}
			n--
		}
	}
	return g.offset + len(g.text)
}

// resemblesMaze reports whether nine cells in ten are as in the maze, or marked
// floor. A tiny decorated grid must also show a wall: 0s and 1s alone could be anything.
func (g printedGrid) resemblesMaze(plain bool) bool {
	m := g.maze
	cell, differences, walls := 0, 0, 0
	for _, c := range g.text {
		if !isDigit(c) {
			continue
		}
		switch want := digitAt(m, maze.Point{Row: cell / m.Cols, Col: cell % m.Cols}); {
		case c == '3' && want == '3':
			walls++
		case c != want && (c != '0' || want == '3'):
			differences++
			if differences > m.Rows*m.Cols/10 {
				return false
			}
		}
		cell++
	}
	return plain || walls > 0 || m.Rows > 3
}

// digitAt returns the digit that the unsolved maze has at p.
func digitAt(m *maze.Maze, p maze.Point) byte {
	switch {
	case p == m.Start:
		return '0'
	case p == m.End:
		return '2'
	case m.At(p) == maze.Wall:
		return '3'
	}
	return '1'
}
