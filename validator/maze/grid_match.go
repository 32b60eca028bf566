package maze

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// LastReply finds the answer to a grid maze in an output that TidyText has seen. Of the runs of whole
// lines that match answer or no_path, it is the one that ends last. A line that matches no_path is that, unless it is a row of the grid.
func (m *Maze) LastReply(output []byte) (reply Reply, found bool) {
	answer, noPath := newMatcher(m, output, m.Grid.answer.parts), newMatcher(m, output, m.Grid.answer.noPath)
	for end := trimSpace(output, len(output)); end > 0; end = trimSpace(output, lineStart(output, end)) {
		if !found {
			reply, found = answer.matchLines(end)
		}
		// A grid is found from the banner below it, which may yet be no_path.
		reached := found && end <= reply.To
		if none, ok := noPath.matchLines(end); ok && (!reached || !answer.endsWithGrid()) {
			none.NoPath = true
			return none, true
		} else if reached {
			break
		}
	}
	return reply, found
}

func trimSpace(text []byte, end int) int { return len(bytes.TrimRight(text[:end], " \t\n")) }

func lineStart(text []byte, end int) int { return bytes.LastIndexByte(text[:end], '\n') + 1 }

// A matcher matches the parts of a template backwards, since the last answer counts.
type matcher struct {
	Reply
	finder *finder
	format *GridFormat
	parts  []part

	spacings       []int // The blank lines between the rows of a grid, in the order in which they are tried.
	literal, chose bool  // It may take no header, nor a possible row for spacing; it has done so.

	// failed holds, by part and spacing, the stretch in which a list or a grid is known not to end. It keeps the search linear.
	failed [][2]span
	misses int // The grids of the right size that were not the maze.
}

func newMatcher(m *Maze, text []byte, parts []part) *matcher {
	x := &matcher{Reply: Reply{maze: m, text: text}, finder: newFinder(m, &m.Grid.inAnswer, text), format: m.Grid, parts: parts,
		spacings: []int{anyBlanks}, failed: make([][2]span, len(parts))}
	for row := range m.Rows {
		if x.isBlank(row) { // So a blank line may be a row, though all may yet be double-spaced.
			x.spacings = []int{1, 0}
		}
	}
	return x
}

// matchLines matches all the parts, up to the end of a line.
func (x *matcher) matchLines(end int) (Reply, bool) {
	if len(x.parts) == 0 || !x.match(len(x.parts)-1, end) {
		return Reply{}, false
	}
	if x.Grid = x.finder.PrintedGrid; x.chose {
		literal := newMatcher(x.maze, x.text, x.parts)
		literal.literal = true
		if other, ok := literal.matchLines(end); ok {
			x.Other = &other
		}
	}
	if x.endsWithGrid() {
		end = x.Grid.rows[len(x.Grid.rows)-1].offset
	}
	x.To = len(x.text)
	if n := bytes.IndexByte(x.text[end:], '\n'); n >= 0 {
		x.To = end + n + 1
	}
	return x.Reply, true
}

func (x *matcher) endsWithGrid() bool { return x.parts[len(x.parts)-1].name == "grid" }

// match reports whether part i ends at end, and those before it reach back to the beginning of a line.
func (x *matcher) match(i, end int) bool {
	if i < 0 {
		x.From = len(bytes.TrimRight(x.text[:end], " \t"))
		return x.From == 0 || x.text[x.From-1] == '\n'
	}
	if end = trimSpace(x.text, end); end == 0 {
		return false
	}
	switch p := x.parts[i]; p.name {
	case "":
		from, ok := literalBefore(x.text, end, p.literal)
		return ok && x.match(i-1, from)
	case "length":
		return x.matchLength(i, end)
	case "grid":
		for way, blanks := range x.spacings {
			if failed := &x.failed[i][way]; !failed.has(end-1) && !(x.literal && blanks == 1) && x.matchGrid(i, end, blanks, failed) {
				x.chose = x.chose || blanks == 1
				return true
			}
		}
		return false
	}
	return !x.failed[i][0].has(end-1) && x.matchList(i, end)
}

func (p span) has(offset int) bool { return p.from <= offset && offset < p.to }

// literalBefore returns where a literal that ends at end begins, whatever its letter case and spaces.
func literalBefore(text []byte, end int, literal string) (from int, ok bool) {
	for literal != "" {
		end = trimSpace(text, end)
		want, wantSize := utf8.DecodeLastRuneInString(literal)
		found, size := utf8.DecodeLastRune(text[:end])
		if size == 0 || unicode.ToLower(found) != unicode.ToLower(want) {
			return 0, false
		}
		literal, end = literal[:len(literal)-wantSize], end-size
	}
	return end, true
}

func (x *matcher) matchLength(i, end int) bool {
	const digits = "0123456789."
	before := bytes.TrimRight(x.text[:end], digits)
	// C++ prints a million as 1e+06, and Java ten as 1.0E7.
	if mantissa := bytes.TrimSuffix(before, []byte("+")); len(mantissa) > 1 && mantissa[len(mantissa)-1]|0x20 == 'e' && isDigit(mantissa[len(mantissa)-2]) {
		before = bytes.TrimRight(mantissa[:len(mantissa)-1], digits)
	}
	if i == 0 || !strings.HasSuffix(x.parts[i-1].literal, "-") {
		before = bytes.TrimSuffix(before, []byte("-"))
	}
	if len(before) == end || !isDigit(x.text[end-1]) {
		return false
	}
	length, err := strconv.ParseFloat(string(x.text[len(before):end]), 64)
	x.Length, x.LengthAt = length, len(before)
	return err == nil && x.match(i-1, len(before))
}

// matchList takes line after line, until the parts before it match.
func (x *matcher) matchList(i, end int) bool {
	x.list.to = end
	for total := 0; ; {
		from, items := x.itemsBefore(end)
		starts := []int{from}
		if _, digits := leadingNumber(x.text[from:end]); x.format.Uses("turns") && digits > 0 && items > 0 && x.text[from+digits] <= ' ' {
			// A number before the first turn may be its count, or end the part before.
			if starts = append(starts, from+digits); x.format.answer.afterNumber {
				slices.Reverse(starts)
			}
		}
		total += items
		for _, x.list.from = range starts {
			if items > 0 && x.match(i-1, x.list.from) && (i > 0 || !x.continues(from, end, items)) {
				return true
			}
		}
		// A closing bracket may have a line to itself, but a line without items never ends an answer.
		if from == 0 || x.text[from-1] != '\n' || total == 0 && i == len(x.parts)-1 {
			x.failed[i][0] = span{from, x.list.to}
			return false
		}
		end = trimSpace(x.text, from)
	}
}

// continues reports whether a line of items carries on the list of the line above it. Only a list that
// begins the answer must ask. Two answers on two lines must not be taken for one.
func (x *matcher) continues(from, end, items int) bool {
	firstCell := func(from, end int) Point {
		for _, p := range x.format.cellsIn(x.text[:end], from) {
			return p
		}
		return Point{}
	}
	cells := x.format.answer.list == "cells"
	midway := cells && firstCell(from, end) != x.maze.Start
	for beside := false; from > 0; {
		above, itemsAbove := x.itemsBefore(from - 1)
		switch {
		case above > 0 && x.text[above-1] != '\n':
			return false
		case midway && itemsAbove == 0: // A blank line, or an arrow on a line of its own.
			from = above
		case midway:
			return true
		case items != 1 || itemsAbove != 1:
			return false
		case cells:
			// The path came back to the start only if it also began there. Otherwise the lines above are such as an echo of the size.
			cell := firstCell(above, from)
			if _, adjacent := cell.HeadingTo(x.maze.Start); !beside && !adjacent || cell == x.maze.Start {
				return beside
			}
			from, beside = above, true
		default:
			return true
		}
	}
	return false
}

// itemsBefore counts the items of the list on one line, from end back to the first thing that is none.
func (x *matcher) itemsBefore(end int) (from, items int) {
	a, numbers, afterOdd := &x.format.answer, 0, 0
	for from = end; ; {
		from = len(bytes.TrimRightFunc(x.text[:from], a.filler))
		size := 0
		if a.list == "cells" {
			size = from - len(bytes.TrimRight(x.text[:from], "0123456789"))
			if numbers%2 == 0 {
				afterOdd = from
			}
			if size == 0 {
				return afterOdd, numbers / 2 // An odd number is not the list's.
			}
			numbers++
		} else {
			word := x.text[len(bytes.TrimRightFunc(x.text[:from], a.inWord)):from]
			if before := bytes.TrimRight(x.text[:from-len(word)], " \t"); a.list == "turns" && len(word) > 0 && !isDigit(word[0]) {
				if count := len(bytes.TrimRight(before, "0123456789")); count < len(before) && bytes.IndexByte(word, ':') < 0 {
					word = x.text[count:from]
				}
			}
			n, cut := x.movesIn(word)
			if items += n; n == 0 || cut > 0 {
				return from - min(n, 1)*(len(word)-cut), items
			}
			size = len(word)
		}
		from -= size
	}
}

// movesIn counts the moves of a word, which must all be such. They may follow a label, as in "path:RRD", which ends at cut.
func (x *matcher) movesIn(word []byte) (moves, cut int) {
	for at := 0; at < len(word); {
		if _, _, size := x.format.nextMove(word[at:], 0); size > 0 {
			moves, at = moves+1, at+size
		} else if colon := bytes.IndexByte(word[at:], ':'); colon >= 0 {
			at += colon + 1
			moves, cut = 0, at
		} else {
			return 0, 0
		}
	}
	return moves, cut
}

// maxBanner is how many lines that look like rows, such as *****, may follow a grid.
const maxBanner = 8

// matchGrid reads the run of rows that ends at end.
func (x *matcher) matchGrid(i, end, blanks int, failed *span) bool {
	m := x.maze
	if x.misses > max(64, 1<<24/len(m.Cells)) {
		return false
	}
	// The blank lines that may be its last rows were trimmed away.
	var rows []printedRow // From the bottom up.
	for len(rows) < m.Rows-1 && x.isBlank(m.Rows-1-len(rows)) {
		rows = append(rows, printedRow{offset: end})
	}
	slack := len(rows)
	if i == 0 {
		slack = min(slack+maxBanner, m.Rows-1) // It must not reach a whole earlier grid.
	}
	from := end
	for from > 0 && (i > 0 || len(rows) < m.Rows+slack) {
		row := x.finder.lineAbove(from, blanks, m.Cols)
		if !x.isRow(row.cells) || blanks == 1 && from < end && !bytes.HasSuffix(x.text[:from], []byte("\n\n")) {
			break
		}
		rows, from = append(rows, row), row.offset
		if len(rows) > m.Rows+slack && i == len(x.parts)-1 {
			rows = rows[1:] // What follows a whole answer does no harm.
		}
		extra := len(rows) - m.Rows
		if i > 0 && extra >= 0 && extra <= slack && (len(row.cells) > 0 || extra == 0) && x.matchHeader(i, from) && x.choose(rows[extra:]) {
			return true
		}
	}
	if i == 0 && len(rows) >= m.Rows {
		return x.choose(rows) && x.match(-1, x.finder.rows[0].offset)
	}
	*failed = span{from, end}
	return false
}

// matchHeader matches the parts before a grid, which may have its header.
func (x *matcher) matchHeader(i, end int) bool {
	from, found := literalBefore(x.text, end, literalPart(string(x.format.HeaderOf(x.maze))).literal)
	x.chose = found && !x.literal && from < end && x.match(-1, from) && x.match(i-1, from)
	return x.chose || x.match(i-1, end)
}

// isBlank reports whether a row of the maze is all spaces.
func (x *matcher) isBlank(row int) bool {
	space, _ := x.format.inAnswer.space()
	return !slices.ContainsFunc(x.maze.Row(row), func(c Cell) bool { return c != space })
}

// isRow reports whether a line has the length of a row, and at least half of what it shows is symbols.
func (x *matcher) isRow(cells []Cell) bool {
	space, spaced := x.format.inAnswer.space()
	if len(cells) > x.maze.Cols || len(cells) < x.maze.Cols && !spaced {
		return false
	} else if !slices.Contains(cells, UnknownSymbol) {
		return true
	}
	known := 0
	for _, c := range cells {
		if c == UnknownSymbol {
			known--
		} else if c != space {
			known++
		}
	}
	return known >= 0
}

// choose takes as the grid those of the rows whose walls are most like the maze's, and of equals the lowest.
// Where a space is a cell any short line is a row, so there half of the walls, or nine cells in ten, must be right.
func (x *matcher) choose(bottomUp []printedRow) bool {
	m := x.maze
	_, spaced := x.format.inAnswer.space()
	if x.finder.take(bottomUp); len(bottomUp) == m.Rows && !spaced {
		return true
	}
	best, least := 0, len(m.Cells)
	for skip := 0; skip+m.Rows <= len(bottomUp) && least > 0; skip++ {
		x.finder.take(bottomUp[skip:])
		if moved := x.finder.compare(least).movedWalls; moved < least {
			best, least = skip, moved
		}
	}
	if x.finder.take(bottomUp[best:]); spaced && least > max(2, m.Rows*m.Cols/10) && least > m.countWalls()/2 {
		x.misses++
		return false
	}
	return true
}

func (m *Maze) countWalls() int {
	walls := m.Rows * m.Cols
	for _, c := range m.Cells {
		walls -= int(min(c, 1))
	}
	return walls
}
