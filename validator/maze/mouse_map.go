package maze

import (
	"bytes"
	"strings"
	"unicode/utf8"
)

// A mouse maze's map has four characters a cell and two lines a row:
//
//	o---o---o---o
//	|     G     |
//	o   o---o   o

func (s source) beginsWithPost() bool {
	text := bytes.TrimLeft(s, " \t\n>")
	return len(text) > 1 && strings.IndexByte("oO+", text[0]) >= 0 && strings.IndexByte("-= \xe2", text[1]) >= 0
}

func parseMouseMap(s source) (*Maze, *SyntaxError) {
	rows, err := s.rows()
	if err != nil {
		return nil, err
	}
	top, bottom := rows[0], rows[len(rows)-1]
	length := utf8.RuneCount(s[top.from:top.to])
	switch {
	case !strings.ContainsRune("oO+", rune(s[top.from])):
		return nil, s.unexpected(top.from, "a post, o or +")
	case length%4 != 1:
		return nil, s.errorAt(top.to, "expected four characters a cell and a last post, found a line of %d", length)
	}
	if err := s.checkMouseSize(top.from, length/4, len(rows)/2); err != nil {
		return nil, err
	}

	r := mapReader{source: s, maze: NewMouse(length/4, len(rows)/2)}
	for row, line := range rows {
		if err := r.readLine(row, line); err != nil {
			return nil, err
		}
	}
	if len(rows)%2 == 0 {
		return nil, s.errorAt(bottom.to, "the maze is not enclosed: the line of its south wall is missing")
	}
	if r.misplaced != nil {
		return nil, r.misplaced
	}
	if len(r.goals) == 0 {
		r.goals = r.maze.Centre()
	}
	r.maze.SetGoals(r.goals)
	return r.maze, nil
}

// A mapReader fills a mouse maze line by line.
type mapReader struct {
	source
	maze  *Maze
	goals []Point
	// misplaced is a mark in the wrong cell. It is reported last, since a stray line would shift every cell.
	misplaced *SyntaxError
}

func (r *mapReader) readLine(row int, line span) *SyntaxError {
	length, column := 2*r.maze.Cols-1, 0
	if line.len() == 0 {
		return r.errorAt(line.from, "a blank line inside the maze")
	}
	for i, c := range string(r.source[line.from:line.to]) {
		if column == length {
			return r.errorAt(line.from+i, "expected a line of %d characters, like the first, found a longer one", length)
		}
		if err := r.readCharacter(line.from+i, c, row, column); err != nil {
			return err
		}
		column++
	}
	if column < length {
		return r.errorAt(line.to, "expected a line of %d characters that ends in the east wall, found %d", length, column)
	}
	return nil
}

func (r *mapReader) readCharacter(offset int, c rune, row, column int) *SyntaxError {
	m, p := r.maze, Point{row, column / 4 * 2}
	if column%4 != 0 {
		p.Col++
	}
	switch {
	case c == '\t':
		return r.unexpected(offset, "a wall or spaces")
	case p.Row%2 == 0 && p.Col%2 == 0:
		// A post is there whether or not it is drawn, but a wall here means that the line has slipped.
		if c == '-' || c == '|' {
			return r.unexpected(offset, "a post, o or +")
		}
	case p.Row%2 == 1 && p.Col%2 == 1:
		return r.readMark(offset, c, p)
	case c != ' ' || column%2 == 1: // Only the middle of a wall counts.
	case p.Row == 0 || p.Row == m.Rows-1 || p.Col == 0 || p.Col == m.Cols-1:
		return r.errorAt(offset, "the maze is not enclosed: expected its outer wall, found a space")
	default:
		m.Set(p, Floor)
	}
	return nil
}

// readMark reads a character inside the cell whose middle is p.
func (r *mapReader) readMark(offset int, c rune, p Point) *SyntaxError {
	switch c {
	case ' ':
	case 'S', 's':
		if p != r.maze.Start {
			x, y := r.maze.XY(p)
			r.misplaced = r.errorAt(offset, "the start is marked in cell (%d, %d), but a mouse starts in (0, 0), the south-west one", x, y)
		}
	case 'G', 'g':
		if p == r.maze.Start {
			r.misplaced = r.errorAt(offset, "a goal in the start cell")
		}
		r.goals = append(r.goals, p)
	default:
		return r.unexpected(offset, "a space, G or S inside a cell")
	}
	return nil
}

func writeMouse(m *Maze) []byte {
	var text []byte
	for row := range m.Rows {
		for col, c := range m.Row(row) {
			shapes := [2][2][4]string{
				{{Wall: "o"}, {Wall: "---", Floor: "   "}},
				{{Wall: "|", Floor: " "}, {Floor: "   ", Goal: " G "}},
			}
			if (Point{row, col}) == m.Start {
				text = append(text, " S "...)
			} else {
				text = append(text, shapes[row%2][col%2][c]...)
			}
		}
		text = append(text, '\n')
	}
	return text
}
