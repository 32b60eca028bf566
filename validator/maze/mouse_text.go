package maze

import (
	"bytes"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/validator/lazy"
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

// A mouse maze's list of cells has a line "X Y N E S W" for each, with 1 for a wall.

var cellListStart = lazy.Regexp(`\A\s*(\d+[ \t]+\d+([ \t]+[01]){4}[ \t]*\n\s*){2}`)

// listsCells reports whether s begins like a list of cells. So may a digits maze
// of size 6 with spaces, but that has only one 0.
func (s source) listsCells() bool {
	return cellListStart().Match(s[:min(len(s), 4096)]) && count(s, "0") > 1
}

// A listedCell is one line of a list.
type listedCell struct {
	walls   [4]bool // In the order of Directions.
	offsets [4]int  // Of each wall's digit.
}

var sideNames = [4]string{"north", "east", "south", "west"}

func parseCellList(s source) (*Maze, *SyntaxError) {
	cells := map[[2]int]listedCell{}
	width, height, offset := 0, 0, 0
	for line := range bytes.Lines(s) {
		from := offset
		offset += len(line)
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		xy, cell, err := s[:from+len(bytes.TrimRight(line, " \t\n"))].readListedCell(from)
		if err != nil {
			return nil, err
		}
		if _, listed := cells[xy]; listed {
			return nil, s.errorAt(from, "a second line for cell (%d, %d)", xy[0], xy[1])
		}
		cells[xy], width, height = cell, max(width, xy[0]+1), max(height, xy[1]+1)
	}
	if err := s.checkMouseSize(s.skipSpace(0), width, height); err != nil {
		return nil, err
	}
	for i := range width * height {
		if _, listed := cells[[2]int{i / height, i % height}]; !listed {
			return nil, s.errorAt(len(s), "the maze is %d cells wide and %d high, but has no line for cell (%d, %d)", width, height, i/height, i%height)
		}
	}

	m := NewMouse(width, height)
	for i := range width * height {
		if err := s.placeWalls(m, cells, i/height, i%height); err != nil {
			return nil, err
		}
	}
	m.SetGoals(m.Centre())
	return m, nil
}

// readListedCell reads the last line of s, which begins at offset.
func (s source) readListedCell(offset int) (xy [2]int, cell listedCell, err *SyntaxError) {
	for i := range xy {
		word := s.word(offset)
		n, err := strconv.ParseUint(string(s[word.from:word.to]), 10, 8)
		if err != nil || n >= mostMouseSide {
			return xy, cell, s.errorAt(word.from, "expected X Y N E S W, with X and Y from 0 to %d", mostMouseSide-1)
		}
		xy[i], offset = int(n), word.to
	}
	for side, name := range sideNames {
		word := s.word(offset)
		if word.len() != 1 || s[word.from]-'0' > 1 {
			return xy, cell, s.unexpected(word.from+max(0, word.len()-1), "a lone 0 or 1 for the "+name+" wall")
		}
		cell.walls[side], cell.offsets[side], offset = s[word.from] == '1', word.from, word.to
	}
	if offset < len(s) {
		return xy, cell, s.unexpected(s.skipSpace(offset), "the end of the line after X Y N E S W")
	}
	return xy, cell, nil
}

// placeWalls opens the sides of a cell on which it and its neighbour both list no wall.
func (s source) placeWalls(m *Maze, cells map[[2]int]listedCell, x, y int) *SyntaxError {
	cell := cells[[2]int{x, y}]
	for side, step := range [4][2]int{{0, 1}, {1, 0}, {0, -1}, {-1, 0}} {
		xy := [2]int{x + step[0], y + step[1]}
		neighbour, inside := cells[xy]
		switch {
		case cell.walls[side]:
		case !inside:
			return s.errorAt(cell.offsets[side], "the maze is not enclosed: cell (%d, %d) has no %s wall", x, y, sideNames[side])
		case neighbour.walls[side^2]:
			return s.errorAt(cell.offsets[side], "cell (%d, %d) has no %s wall, but its neighbour (%d, %d) has that wall to its %s",
				x, y, sideNames[side], xy[0], xy[1], sideNames[side^2])
		default:
			m.Set(m.Middle(x, y).Step(Directions()[side]), Floor)
		}
	}
	return nil
}
