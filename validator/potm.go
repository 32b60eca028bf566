package validator

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"unicode/utf8"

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
		r.Cell = nearestCell(m, r.Line, r.Column)
	}
	r.Answer = potmExcerpt(m, answer)
	return r
}

// nearestCell returns the cell of m that is nearest to a place in its grid, or nil for the line 0.
func nearestCell(m *maze.Maze, line, column int) *maze.Point {
	if line < 1 {
		return nil
	}
	return &maze.Point{Row: min(line, m.Rows) - 1, Col: max(1, min(column, m.Cols)) - 1}
}

// potmExcerpt cuts an answer that is far too long down to one that still is.
// What is left has room for the whole maze in any encoding.
func potmExcerpt(m *maze.Maze, answer []byte) []byte {
	return answer[:min(len(answer), 8*potmSize(m))]
}

// checkStars judges an answer of the right size.
func checkStars(m *maze.Maze, answer []byte, opts Options, place func(maze.Point) (line, column int)) Result {
	k := newMarking(m, "'*'", place)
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

// ParseSolved reads a potm maze that already has stars in it, and returns the
// maze without them and the answer in its clean form. A changed wall cannot be
// seen without the original. If data is not such a file, ok is false and err is
// nil; if it is a broken one, ok is true and err is a *maze.SyntaxError.
func ParseSolved(name string, data []byte) (m *maze.Maze, answer []byte, ok bool, err error) {
	text := maze.TidyText(data)
	walls := bytes.Count(text, []byte("X")) + bytes.Count(text, []byte("x"))
	// The border alone puts a wall on every line.
	if !bytes.Contains(text, []byte("*")) || walls == 0 || 2*walls < bytes.Count(bytes.TrimSpace(text), []byte("\n")) {
		return nil, nil, false, nil
	}
	unsolved := bytes.ReplaceAll(text, []byte("*"), []byte(" "))
	m, err = maze.Parse(name, unsolved, maze.Potm)
	if err != nil {
		return nil, nil, true, err
	}
	answer, stray := layoutOf(m, unsolved).extract(text)
	if stray != nil {
		return nil, nil, true, &maze.SyntaxError{File: name, Line: stray.Line, Column: stray.Column, Cause: "a '*' outside the maze"}
	}
	return m, answer, true, nil
}

func checkSavedPotm(m *maze.Maze, mazeFile, answer []byte, opts Options) Result {
	asClean := checkPotm(m, answer, opts)
	if asClean.Valid || len(mazeFile) == potmSize(m) && bytes.Equal(mazeFile, m.Bytes()) {
		return asClean
	}
	l, text := layoutOf(m, maze.TidyText(mazeFile)), maze.TidyText(answer)
	want, got := utf8.RuneCount(maze.DecodeText(mazeFile)), utf8.RuneCount(maze.DecodeText(answer))
	line, column := l.firstMismatch(text)
	switch {
	case line == 0 && want == got: // Laid out like the file.
	case asClean.Fault != SizeChanged: // Laid out like the clean maze.
		return asClean
	case line == 0:
		asClean.Line, asClean.Column, asClean.Cell = 0, 0, nil
		asClean.Message = "the answer's line ends, CRLF or LF, are those of neither the maze file nor the clean maze"
		return asClean
	default:
		r := faultAt(SizeChanged, line, column,
			"the answer is not laid out like the maze file: expected %d characters, or the %d of the clean maze, found %d", want, potmSize(m), got)
		r.Answer, r.Cell = asClean.Answer, nearestCell(m, line-l.top, column-l.indent)
		return r
	}

	clean, stray := l.extract(text)
	if stray != nil {
		return *stray
	}
	r := checkStars(m, clean, opts, l.place)
	r.Answer = clean
	return r
}

// A savedLayout says where a potm maze stands in the file that it was read from.
type savedLayout struct {
	maze        *maze.Maze
	text        []byte // The file, after maze.TidyText.
	top, indent int    // The lines above the maze, and the columns left of it.
}

func layoutOf(m *maze.Maze, text []byte) savedLayout {
	before := text[:max(0, bytes.IndexAny(text, "Xx"))]
	return savedLayout{m, text, bytes.Count(before, []byte("\n")), len(before) - bytes.LastIndexByte(before, '\n') - 1}
}

func (l savedLayout) place(p maze.Point) (line, column int) {
	return l.top + p.Row + 1, l.indent + p.Col + 1
}

// firstMismatch returns the first place at which only one of the file and the
// answer has a line end, or zeros if their lines are equally long throughout.
func (l savedLayout) firstMismatch(answer []byte) (line, column int) {
	for i, c := range l.text {
		if i == len(answer) || (c == '\n') != (answer[i] == '\n') {
			return maze.Place(l.text, i)
		}
	}
	if len(answer) > len(l.text) {
		return maze.Place(l.text, len(l.text))
	}
	return 0, 0
}

// extract returns the clean form of an answer that has no mismatch, or the verdict
// on a change that it makes outside the maze.
func (l savedLayout) extract(answer []byte) (clean []byte, stray *Result) {
	m := l.maze
	clean = m.Bytes()
	p := maze.Point{Row: -l.top, Col: -l.indent}
	for i, c := range l.text {
		switch inside := p.Row >= 0 && p.Row < m.Rows && p.Col >= 0 && p.Col < m.Cols; {
		case answer[i] == c:
		case inside:
			clean[p.Row*(m.Cols+1)+p.Col] = answer[i]
		default:
			line, column := l.place(p)
			r := faultAt(BadCharacter, line, column, "expected %s outside the maze, found %s", describeByte(c), describeByte(answer[i]))
			// The nearest that the clean form comes to this fault is a changed newline.
			r.Answer = m.Bytes()
			r.Answer[m.Cols] = answer[i]
			return nil, &r
		}
		p.Col++
		if c == '\n' {
			p = maze.Point{Row: p.Row + 1, Col: -l.indent}
		}
	}
	return clean, nil
}
