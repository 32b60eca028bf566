package generator

import "github.com/mazejudge/mazejudge/validator/maze"

// A region is the part of a maze that an algorithm fills: all of it, or all but
// the border. It begins as wall, and ends with its floor in one piece. Unless it
// is too small, that floor includes the top left and the bottom right corner.
type region struct {
	maze       *maze.Maze
	border     int
	rows, cols int
}

func newRegion(m *maze.Maze, border int) region {
	return region{m, border, m.Rows - 2*border, m.Cols - 2*border}
}

func (p region) row(row int) []maze.Cell { return p.maze.Row(row + p.border)[p.border:][:p.cols] }

// index returns the position of a cell of the region in the maze's Cells.
func (p region) index(row, col int) int {
	return p.maze.Index(maze.Point{Row: row + p.border, Col: col + p.border})
}

// tooSmall reports whether the region is too small for the families to differ.
func (p region) tooSmall() bool { return min(p.rows, p.cols) < 3 || max(p.rows, p.cols) < 5 }

// While a region is worked on, these two values of a cell join Wall and Floor.
const (
	tunnel  maze.Cell = 3 // Floor that erosion must leave; odd, like Floor.
	reached maze.Cell = 4 // Floor that keepReachable has come to.
)

// keepReachable visits the floor that can be reached from a cell, nearest first, and
// walls up the rest. A leaf is a cell without which all others can still be
// reached; visit is told of some leaves, always including the last cell.
func keepReachable(m *maze.Maze, from int, visit func(cell int, leaf bool)) {
	cells := m.Cells
	cells[from] = reached
	for level, next := []int{from}, []int(nil); len(level) > 0; level, next = next, level[:0] {
		for _, i := range level {
			before := len(next)
			for _, n := range m.Neighbours(i) {
				if cells[n] == maze.Floor {
					cells[n] = reached
					next = append(next, n)
				}
			}
			visit(i, len(next) == before)
		}
	}
	for i, c := range cells {
		cells[i] = c / reached
	}
}
