package maze

func potmAlphabet() alphabet { return alphabet{[4]byte{Wall: 'X', Floor: ' '}, ' ', ' '} }

func writePotm(m *Maze) []byte { return m.draw("", potmAlphabet()) }

func answerPotm(m *Maze, r Route) []byte { return m.drawRoute(potmAlphabet(), r, '*') }

func parsePotm(s source) (*Maze, *SyntaxError) {
	rows, err := s.rows()
	if err != nil {
		return nil, err
	}
	top, bottom := rows[0], rows[len(rows)-1]
	m := New(Potm, len(rows), top.len())
	for r, row := range rows {
		if err := s.readPotmRow(row, m.Row(r)); err != nil {
			return nil, err
		}
	}

	m.Start, m.End = Point{0, 1}, Point{m.Rows - 1, m.Cols - 2}
	switch {
	case m.At(m.Start) != Floor:
		return nil, s.unexpected(top.from+1, "the start, a space as the top row's second character")
	case m.Rows == 1:
		return nil, s.errorAt(top.to, "the maze ends after one row")
	case m.At(m.End) != Floor:
		return nil, s.unexpected(bottom.to-2, "the finish, a space as the bottom row's last character but one")
	}
	return m, nil
}

func (s source) readPotmRow(row span, cells []Cell) *SyntaxError {
	// A table spares the loop a branch that no processor could predict.
	const known = 0x80
	table := [256]Cell{'X': known + Wall, 'x': known + Wall, ' ': known + Floor}
	for col, c := range s[row.from:row.to] {
		switch cell := table[c]; {
		case cell == 0 && c == '*':
			return s.errorAt(row.from+col, "expected X or a space, found '*': this maze already has a path in it")
		case cell == 0:
			return s.unexpected(row.from+col, "X or a space")
		case col < len(cells):
			cells[col] = cell - known
		}
	}
	// Trailing spaces are gone, so a row of the right length ends in X.
	switch {
	case row.len() == 0:
		return s.errorAt(row.from, "a blank line inside the maze")
	case row.len() != len(cells):
		return s.errorAt(row.from+min(row.len(), len(cells)),
			"expected a row of %d characters that ends in X, like the first; this one has %d up to its last X", len(cells), row.len())
	}
	return nil
}

func checkPotmText(m *Maze) error {
	start, end := Point{0, 1}, Point{m.Rows - 1, m.Cols - 2}
	switch {
	case m.Start != start || m.End != end || m.Rows == 1:
		return invalid("a potm maze has its Start at %+v, and its End in a later row at %+v", start, end)
	case m.At(Point{}) != Wall:
		return invalid("a potm maze begins with Wall")
	}
	for row := range m.Rows {
		if p := (Point{row, m.Cols - 1}); m.At(p) != Wall {
			return invalid("each row of a potm maze ends in Wall, but %+v is Floor", p)
		}
	}
	return nil
}
