package maze

import (
	"bytes"
	"math"
	"strconv"
)

func digitsAlphabet() alphabet { return alphabet{[4]byte{Wall: '3', Floor: '1'}, '0', '2'} }

func writeDigits(m *Maze) []byte { return m.draw(strconv.Itoa(m.Rows)+"\n", digitsAlphabet()) }

func answerDigits(m *Maze, r Route) []byte { return m.drawRoute(digitsAlphabet(), r, '0') }

// A digitsLayout says which of the forms of a digits maze a file takes.
type digitsLayout struct {
	size     int
	body     int  // The offset of the first row.
	numbered bool // The size is written before the rows.
	spaced   bool // Spaces separate the digits or the rows.
	oneLine  bool // All the rows share a line.
}

// digitsLayout works out the layout exactly for a sound file, and for a broken
// one guesses the layout that its author meant.
func (s source) digitsLayout() digitsLayout {
	first := s.word(0)
	second := s.word(first.to)
	rest := bytes.TrimSpace(s[first.to:])
	secondLine, _, manyLines := bytes.Cut(rest, []byte("\n"))
	alone := bytes.IndexByte(s[first.to:second.from], '\n') >= 0
	width := len(secondLine) - count(secondLine, " \t")
	cells := len(rest) - count(rest, " \t\n")

	l := digitsLayout{size: first.len(), body: first.from, spaced: width < len(secondLine), oneLine: !manyLines}
	size := s.number(first)
	if size > 1 && first.len() < width {
		exact := cells%size == 0 && cells/size == size
		likeRow := size == second.len() && first.len() != second.len()
		// A short first line is a size, unless it could begin a keys maze.
		likeSize := alone && s[first.from] != '0' &&
			(size == width || size == count(rest, "\n")+1 || first.len() <= 2 && count(s, "4") == 0)
		if exact || likeRow || likeSize {
			l.size, l.body, l.numbered = size, second.from, true
			return l
		}
	}
	l.oneLine = l.oneLine && !alone
	switch {
	case first.len() != 1 || alone:
	case l.oneLine:
		l.size = int(math.Round(math.Sqrt(float64(1 + cells))))
	default:
		l.size = 1 + width
	}
	return l
}

func parseDigits(s source) (*Maze, *SyntaxError) {
	l := s.digitsLayout()
	switch {
	case l.size == 0:
		return nil, s.errorAt(0, "the file holds no maze")
	case l.size > MaxSide:
		return nil, s.tooLarge(s.skipSpace(0))
	}
	// A short file cannot fill the rows that it announces, so it gets no
	// memory for them.
	m := New(Digits, min(l.size, len(s)/l.size+1), l.size)
	r := digitsReader{
		source: s, digitsLayout: l, maze: m, offset: l.body,
		start: landmark{name: "start (0)", point: &m.Start},
		end:   landmark{name: "end (2)", point: &m.End},
	}
	for row := range l.size {
		if err := r.readRow(row); err != nil {
			return nil, err
		}
	}
	if next := s.skipSpace(r.offset); next < len(s) {
		return nil, s.unexpected(next, "the end of the maze after "+strconv.Itoa(l.size)+" rows")
	}
	return m, s.require(l.body, r.start, r.end)
}

// A digitsReader fills a maze row by row.
type digitsReader struct {
	source
	digitsLayout
	maze       *Maze
	offset     int
	start, end landmark
}

func (r *digitsReader) readRow(row int) (err *SyntaxError) {
	s, from := r.source, r.skipSpace(r.offset)
	if from == len(s) {
		return s.errorAt(r.offset, "expected %d rows, found %d", r.size, row)
	}
	// Rows that share a line end at a space, unless their digits are spaced.
	to := s.word(from).to
	switch {
	case to-from == r.size:
	case !r.oneLine:
		line, _, _ := bytes.Cut(s[from:], []byte("\n"))
		to = from + len(bytes.TrimRight(line, " \t"))
	case to-from == 1:
		for n := 1; n < r.size && s.skipSpace(to) < len(s); n++ {
			to = s.word(to).to
		}
	}

	cells, col := r.maze.Row(row), 0
	for i := from; i < to; i++ {
		switch c := s[i]; {
		case c == ' ' || c == '\t':
			continue
		case c-'0' > 3:
			return s.unexpected(i, "a digit from 0 to 3")
		case col == r.size:
			return s.errorAt(i, "expected a row of %d digits, found a longer one", r.size)
		case c&1 == 1:
			cells[col] = Cell('3'-c) / 2 // Floor for 1, Wall for 3.
		case c == '0':
			cells[col], err = Floor, r.start.note(s, i, Point{row, col})
		default:
			cells[col], err = Floor, r.end.note(s, i, Point{row, col})
		}
		if err != nil {
			return err
		}
		col++
	}
	if col < r.size {
		return s.errorAt(to, "expected a row of %d digits, found %d", r.size, col)
	}
	r.offset = to
	return nil
}

func checkDigitsText(m *Maze) error {
	if m.Rows != m.Cols {
		return invalid("a digits maze is square, not %dx%d", m.Rows, m.Cols)
	}
	return nil
}
