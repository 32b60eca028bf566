package maze

func writeKeys(m *Maze) []byte {
	return m.draw("", alphabet{[4]byte{Wall: '0', Floor: '1', Key: '3'}, '2', '4'})
}

func answerKeys(_ *Maze, r Route) []byte { return []byte(r.String() + "\n") }

func parseKeys(s source) (*Maze, *SyntaxError) {
	rows, err := s.rows()
	if err != nil {
		return nil, err
	}
	cols := 0
	for _, row := range rows {
		cols = max(cols, row.len())
	}
	m := New(Keys, len(rows), cols)
	player := landmark{name: "player (2)", point: &m.Start}
	exit := landmark{name: "exit (4)", point: &m.End}
	for r, row := range rows {
		cells := m.Row(r)
		for col, c := range s[row.from:row.to] {
			if c-'0' <= 1 {
				cells[col] = Cell(c - '0')
				continue
			}
			cells[col] = Floor
			switch c {
			case '2':
				err = player.note(s, row.from+col, Point{r, col})
			case '3':
				cells[col] = Key
			case '4':
				err = exit.note(s, row.from+col, Point{r, col})
			default:
				err = s.unexpected(row.from+col, "a digit from 0 to 4")
			}
			if err != nil {
				return nil, err
			}
		}
	}
	return m, s.require(rows[0].from, player, exit)
}
