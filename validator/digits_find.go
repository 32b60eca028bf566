package validator

import (
	"bytes"
	"slices"
	"strconv"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A digits program prints what it likes, and its answer is the last grid in
// that. A plain grid, of digits and spaces in one of the forms of the rules,
// always counts. A decorated one, with a label, brackets or commas, counts only
// if it resembles the maze, so that a trace of coordinates is not taken for the answer.

// searchedBytes is how much of the end of the output is searched: a MiB, or
// more for a maze whose grid would not fit in that.
func searchedBytes(m *maze.Maze) int { return max(1<<20, 4*len(m.Cells)) }

// lastGrid finds the last grid of m's size in output.
func lastGrid(m *maze.Maze, output []byte) (g printedGrid, found bool) {
	skipped := max(0, len(output)-searchedBytes(m))
	text := blankColours(output[skipped:])
	f := gridFinder{maze: m, text: text}
	for end := len(text); end > 0 && !found; {
		line := lastLine(text[:end])
		g, found = f.gridIn(line)
		end = line.from
		if line.digits == m.Cols {
			g, found, end = f.gridAbove(line)
		}
	}
	after := 0
	if found {
		after = g.offset + len(g.text)
	}
	table, ok := lastTable(m, text[after:])
	if ok {
		g, found = table, true
		g.offset += after
	}
	g.offset += skipped
	return g, found
}

// A gridFinder searches the end of an output.
type gridFinder struct {
	maze *maze.Maze
	text []byte
}

// gridAbove looks for a grid in the run of rows that ends with last. It also
// returns the offset at which to go on looking.
func (f gridFinder) gridAbove(last printedLine) (g printedGrid, found bool, resume int) {
	n := f.maze.Rows
	rows := []printedLine{last} // From the bottom up.
	for top := last; !top.label && !top.prose && top.from > 0; {
		top = lastLine(f.text[:top.from])
		if top.digits != n || top.remark || top.prose {
			break
		}
		rows = append(rows, top)
	}
	resume = rows[len(rows)-1].from

	decorated := func(l printedLine) bool { return !l.plain || l.words != 1 && l.words != n }
	for skip, limit := 0, len(rows)-n; skip <= limit; skip++ {
		candidate := f.grid(rows[skip+n-1].from, rows[skip].to)
		plain := !slices.ContainsFunc(rows[skip:skip+n], decorated)
		if plain && !found && (len(rows)-skip)%n == 0 || candidate.resemblesMaze(plain) {
			return candidate, true, resume
		}
		if plain && !found {
			// The rows are too many for whole grids. The last may be a number
			// printed below the grid, such as a time, so look one row higher.
			g, found, limit = candidate, true, min(limit, skip+1)
		}
	}
	return g, found, resume
}

// gridIn looks for a grid that is all on one line.
func (f gridFinder) gridIn(l printedLine) (g printedGrid, found bool) {
	n := f.maze.Rows
	extra := l.digits - n*n
	if extra < 0 {
		return g, false
	}
	line := f.grid(l.from, l.to)
	g = f.grid(line.offsetOfDigit(extra), l.to)
	head := bytes.TrimSpace(f.text[l.from:g.offset])
	if l.plain && (extra == 0 || string(head) == strconv.Itoa(n) && !isDigit(f.text[g.offset-1])) {
		if rows := lastLine(g.text); rows.words == n && rows.longest == n || rows.words == n*n {
			return g, true
		}
	}
	// Other numbers may share the line, on one side of the grid or the other.
	for _, g := range [...]printedGrid{g, f.grid(l.from, line.offsetOfDigit(n*n-1)+1)} {
		if !lastLine(g.text).prose && g.resemblesMaze(false) {
			return g, true
		}
	}
	return printedGrid{}, false
}

func (f gridFinder) grid(from, to int) printedGrid { return printedGrid{f.maze, f.text[from:to], from} }
