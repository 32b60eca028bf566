package maze

// An alphabet gives the character of each kind of cell.
type alphabet struct {
	cells      [4]byte // Indexed by Cell, and padded so that a mask bounds the index.
	start, end byte
}

// draw returns the header and then the rows of m, each ended by a newline.
func (m *Maze) draw(header string, a alphabet) []byte {
	text := make([]byte, len(header)+m.Rows*(m.Cols+1))
	grid := text[copy(text, header):]
	for row := range m.Rows {
		line := grid[m.offset(Point{row, 0}):][:m.Cols+1]
		for col, c := range m.Row(row) {
			line[col] = a.cells[c&3]
		}
		line[m.Cols] = '\n'
	}
	grid[m.offset(m.Start)] = a.start
	grid[m.offset(m.End)] = a.end
	return text
}

// drawRoute draws m with mark on every cell of r, the start included.
func (m *Maze) drawRoute(a alphabet, r Route, mark byte) []byte {
	grid := m.draw("", a)
	p := m.Start
	grid[m.offset(p)] = mark
	for _, d := range r {
		p = p.Step(d)
		if !m.Contains(p) {
			return nil
		}
		grid[m.offset(p)] = mark
	}
	return grid
}

// offset returns the position of p in a drawing that has no header.
func (m *Maze) offset(p Point) int { return p.Row*(m.Cols+1) + p.Col }
