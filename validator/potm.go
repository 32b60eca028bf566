package validator

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// potmSize returns the number of bytes in a clean maze, and so in its answer.
func potmSize(m *maze.Maze) int { return m.Rows * (m.Cols + 1) }

func markedPotm(m *maze.Maze, answer []byte) []maze.Point {
	return cellsShowing(m, maze.TidyText(answer), '*')
}

func checkPotm(m *maze.Maze, answer []byte, opts Options) Result {
	var r Result
	if len(answer) == potmSize(m) {
		r = checkStars(m, answer, opts, placeInGrid)
	} else {
		r = explainSize(m, answer)
	}
	r.Answer = potmExcerpt(m, answer)
	return r
}

// potmExcerpt cuts an answer that is far too long down to one that still is.
// What is left has room for the whole maze in any encoding.
func potmExcerpt(m *maze.Maze, answer []byte) []byte {
	return answer[:min(len(answer), 8*potmSize(m))]
}

// checkStars judges an answer of the right size.
func checkStars(m *maze.Maze, answer []byte, opts Options, place func(maze.Point) (line, column int)) Result {
	k := newMarking(m, '*', place)
	for row := range m.Rows {
		line := answer[row*(m.Cols+1):][:m.Cols+1]
		first := m.Index(maze.Point{Row: row})
		stars, col := readStars(line, m.Row(row), k.cells[first:])
		if p := (maze.Point{Row: row, Col: col}); col < m.Cols || line[col] != '\n' {
			return k.changedCharacter(p, line[col])
		}
		k.count += stars
	}
	switch {
	case k.count == 0:
		return k.faultIn(m.Start, StartUnmarked, "the maze came back unsolved: expected '*' at the start, found no star anywhere")
	case k.cells[m.Index(m.Start)] == unmarked:
		return k.faultIn(m.Start, StartUnmarked, "expected '*' at the start, found a space")
	case k.cells[m.Index(m.End)] == unmarked:
		return k.faultIn(m.End, EndUnmarked, "expected '*' at the finish, found a space")
	}
	return k.judge(opts.Marks)
}

// readStars compares a line of an answer with a row of the maze, and records
// its stars in marks. It stops at the first column that is wrong, if any.
func readStars(line []byte, row []maze.Cell, marks []byte) (stars, col int) {
	// Eight columns at a time. Floor is 1 and Wall is 0, so multiplying gives
	// the row's text, and a star is the only difference allowed, on floor alone.
	const everyByte = 0x0101010101010101
	for ; col+8 <= len(row); col += 8 {
		c := row[col : col+8]
		floor := uint64(c[0]) | uint64(c[1])<<8 | uint64(c[2])<<16 | uint64(c[3])<<24 |
			uint64(c[4])<<32 | uint64(c[5])<<40 | uint64(c[6])<<48 | uint64(c[7])<<56
		changed := binary.LittleEndian.Uint64(line[col:]) ^ everyByte*'X' ^ floor*('X'^' ')
		starred := changed >> 1 & floor
		if changed != starred*('*'^' ') {
			break
		}
		binary.LittleEndian.PutUint64(marks[col:], starred)
		stars += bits.OnesCount64(starred)
	}
	for ; col < len(row); col++ {
		switch c, wall := line[col], row[col] == maze.Wall; {
		case c == '*' && !wall:
			marks[col] = marked
			stars++
		case wall && c != 'X', !wall && c != ' ':
			return stars, col
		}
	}
	return stars, col
}

// changedCharacter returns the verdict on finding c at p, which may be the
// newline after a row.
func (k *marking) changedCharacter(p maze.Point, c byte) Result {
	switch {
	case p.Col == k.maze.Cols:
		line, column := k.place(p)
		return faultAt(BadCharacter, line, column, "expected the end of the line, found %s", describeByte(c))
	case k.maze.At(p) == maze.Wall:
		return k.faultIn(p, WallChanged, "expected the wall 'X', found %s", describeByte(c))
	case c == 'X':
		return k.faultIn(p, WallChanged, "expected a space or '*', found a new wall 'X'")
	}
	return k.faultIn(p, BadCharacter, "expected a space or '*', found %s", describeByte(c))
}

// explainSize returns the verdict on an answer of the wrong size, naming the
// likeliest cause.
func explainSize(m *maze.Maze, answer []byte) Result {
	sizes := fmt.Sprintf("expected %d bytes, found %d", potmSize(m), len(answer))
	answer = potmExcerpt(m, answer)
	switch {
	case len(answer) == 0:
		return Result{Fault: SizeChanged, Message: "the answer is empty: " + sizes}
	case len(maze.DecodeText(answer)) != len(answer):
		return faultAt(SizeChanged, 1, 1, "the answer has a byte order mark or is not in ASCII: %s", sizes)
	}
	row := 0
	for line := range bytes.Lines(answer) {
		row++
		text, ended := bytes.CutSuffix(line, []byte("\n"))
		switch {
		case row > m.Rows:
			return faultAt(SizeChanged, row, 1, "the answer goes on after the maze's %d lines: %s", m.Rows, sizes)
		case ended && bytes.HasSuffix(text, []byte("\r")):
			return faultAt(SizeChanged, row, len(text), "the line ends in CRLF, not LF: %s", sizes)
		case len(text) != m.Cols:
			return faultAt(SizeChanged, row, min(len(text), m.Cols)+1, "the line has %d characters, not %d: %s", len(text), m.Cols, sizes)
		case !ended && row == m.Rows:
			return faultAt(SizeChanged, row, m.Cols+1, "the last newline is missing: %s", sizes)
		}
	}
	return faultAt(SizeChanged, row+1, 1, "the answer ends after %d of the maze's %d lines: %s", row, m.Rows, sizes)
}
