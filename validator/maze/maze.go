// Package maze holds the grid that every contest is played on, and reads and
// writes its text formats.
package maze

import "iter"

// MaxSide is the most rows or columns that a maze of any kind may have.
const MaxSide = 10001

// A Cell is what one square of a maze holds. The start and the end are Floor.
type Cell uint8

// The contents of a cell.
const (
	Wall Cell = iota
	Floor
	Key
)

// A Point is a cell's row and column, counted from 0.
type Point struct{ Row, Col int }

// A Maze is a rectangle of cells with one start and one end.
type Maze struct {
	Kind       Kind
	Rows, Cols int
	Start, End Point

	// Cells holds the rows inside a frame of Wall one cell thick, so that a
	// search steps to any neighbour without checking for the edge. Index and
	// Point convert to and from positions in it.
	Cells []Cell
}

// New returns a maze that is all wall. Give it its floor, Start and End, and then
// call Validate. With a side below 0 or above MaxSide it has no Cells, and is invalid.
func New(kind Kind, rows, cols int) *Maze {
	if min(rows, cols) < 0 || max(rows, cols) > MaxSide {
		return &Maze{Kind: kind, Rows: rows, Cols: cols}
	}
	return &Maze{Kind: kind, Rows: rows, Cols: cols, Cells: make([]Cell, (rows+2)*(cols+2))}
}

// Stride is the distance in Cells from a cell to the one below it.
func (m *Maze) Stride() int { return m.Cols + 2 }

// Index returns the position of p in Cells.
func (m *Maze) Index(p Point) int { return (p.Row+1)*m.Stride() + p.Col + 1 }

// Point is the inverse of Index.
func (m *Maze) Point(index int) Point {
	stride := max(1, m.Stride())
	return Point{index/stride - 1, index%stride - 1}
}

// Neighbours returns the indexes of the four cells next to the one at index i,
// in the order of Directions.
func (m *Maze) Neighbours(i int) [4]int { return [4]int{i - m.Stride(), i + 1, i + m.Stride(), i - 1} }

// Contains reports whether p lies inside the maze.
func (m *Maze) Contains(p Point) bool {
	return p.Row >= 0 && p.Row < m.Rows && p.Col >= 0 && p.Col < m.Cols
}

// holds is Contains for a maze whose Cells may be too few.
func (m *Maze) holds(p Point) bool { return m.Contains(p) && uint(m.Index(p)) < uint(len(m.Cells)) }

// At returns the cell at p. Everything outside the maze is Wall.
func (m *Maze) At(p Point) Cell {
	if !m.Contains(p) {
		return Wall
	}
	return m.cell(m.Index(p))
}

func (m *Maze) cell(index int) Cell {
	if uint(index) >= uint(len(m.Cells)) {
		return Wall
	}
	return m.Cells[index]
}

// Set changes the cell at p. Everything outside the maze stays Wall.
func (m *Maze) Set(p Point, c Cell) {
	if m.holds(p) {
		m.Cells[m.Index(p)] = c
	}
}

// Keys returns the cells that hold a key, in reading order.
func (m *Maze) Keys() []Point { return m.pointsOf(Key) }

func (m *Maze) pointsOf(wanted Cell) (points []Point) {
	for i, c := range m.Cells {
		if c == wanted {
			points = append(points, m.Point(i))
		}
	}
	return points
}

// Row returns the cells of one row, without the frame. It shares their memory.
// A row that m does not have is nil.
func (m *Maze) Row(row int) []Cell {
	if !m.holds(Point{row, m.Cols - 1}) {
		return nil
	}
	return m.Cells[m.Index(Point{row, 0}):][:m.Cols]
}

// Border yields each cell of the first and last rows and columns once, in reading order.
func (m *Maze) Border() iter.Seq[Point] { return ring(Point{}, Point{m.Rows - 1, m.Cols - 1}) }

// ring yields the edge of the rectangle that has the given corners.
func ring(first, last Point) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		for row := first.Row; row <= last.Row; row++ {
			step := max(1, last.Col-first.Col)
			if row == first.Row || row == last.Row {
				step = 1
			}
			for col := first.Col; col <= last.Col; col += step {
				if !yield(Point{row, col}) {
					return
				}
			}
		}
	}
}
