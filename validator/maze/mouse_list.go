package maze

import (
	"bytes"
	"regexp"
	"strconv"
)

// A mouse maze's list of cells has a line "X Y N E S W" for each, with 1 for a wall.

var cellListStart = regexp.MustCompile(`\A\s*(\d+[ \t]+\d+([ \t]+[01]){4}[ \t]*\n\s*){2}`)

// listsCells reports whether s begins like a list of cells. So may a digits maze
// of size 6 with spaces, but that has only one 0.
func (s source) listsCells() bool {
	return cellListStart.Match(s[:min(len(s), 4096)]) && count(s, "0") > 1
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
