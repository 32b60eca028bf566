package maze

import (
	"bytes"
	"slices"
	"strconv"
	"unicode"
)

// A digits program prints what it likes, and its answer is the last grid in
// that. A plain grid, of digits and spaces in one of the forms of the rules,
// always counts. A decorated one, with a label, brackets or commas, counts only
// if it resembles the maze, so that a trace of coordinates is not taken for the answer.

// digitSymbols reads every digit as a cell, and passes over all else. Its start is
// the mark, and its end is a symbol like any other, since that must be marked too.
var digitSymbols = func() *symbolTable {
	t := &symbolTable{ascii: [256]Cell(slices.Repeat([]Cell{notACell}, 256)), ends: [2]Cell{MarkSymbol, Costly}}
	for digit, c := range []Cell{MarkSymbol, Floor, Costly, Wall, Costly + 1, Costly + 2, Costly + 3, Costly + 4, Costly + 5, Costly + 6} {
		t.ascii['0'+digit], t.symbols[c] = c, strconv.Itoa(digit)
	}
	return t
}()

// LastDigits finds the last grid of a digits maze's size in an output.
func (m *Maze) LastDigits(output []byte) (g PrintedGrid, found bool) {
	x := newFinder(m, digitSymbols, output)
	for end := len(output); end > 0 && !found; {
		if line := x.lineAbove(end, anyBlanks, len(output)); len(line.cells) == m.Cols {
			found, end = x.digitsAbove(line)
		} else {
			found, end = x.digitsIn(line), line.offset
		}
	}
	if g = x.PrintedGrid; found {
		x.top = g.OffsetOf(Point{m.Rows - 1, m.Cols - 1}) + 1
	}
	if x.table() {
		return x.PrintedGrid, true
	}
	return g, found
}

// digitsAbove looks for a grid in the run of rows that ends with last. It also returns where that run begins.
func (x *finder) digitsAbove(last printedRow) (found bool, from int) {
	n, rows := x.maze.Rows, []printedRow{last} // From the bottom up.
	for label, prose, _ := x.wordsIn(last); !label && !prose; {
		above, remark := x.lineAbove(rows[len(rows)-1].offset, anyBlanks, x.cols), false
		if label, prose, remark = x.wordsIn(above); len(above.cells) != x.cols || remark || prose {
			break
		}
		rows = append(rows, above)
	}
	var fallback []printedRow
	for skip, limit, plainTo := 0, len(rows)-n, 0; skip <= limit; skip++ {
		for plainTo = max(plainTo, skip); plainTo < skip+n; plainTo++ {
			if words := len(x.numbers(rows[plainTo])); words != 1 && words != n {
				break
			}
		}
		plain := plainTo == skip+n
		if x.take(rows[skip:]); plain && fallback == nil && (len(rows)-skip)%n == 0 || x.resemblesDigits(plain) {
			return true, 0
		} else if plain && fallback == nil {
			// The rows are too many for whole grids. The last may be a number
			// printed below the grid, such as a time, so look one row higher.
			fallback, limit = x.rows, min(limit, skip+1)
		}
	}
	x.rows = fallback
	return fallback != nil, rows[len(rows)-1].offset
}

// digitsIn looks for a grid that is all on one line. Other numbers may share that, on one side of the grid or the other.
func (x *finder) digitsIn(line printedRow) bool {
	n := x.maze.Rows
	extra := len(line.cells) - n*x.cols
	if extra < 0 {
		return false
	}
	words := x.numbers(line)
	if extra > 0 && len(words) > 0 && len(words[0]) == extra && string(words[0]) == strconv.Itoa(n) {
		words = words[1:]
	} else if extra > 0 {
		words = nil
	}
	plain := len(words) == n*n || len(words) == n && !slices.ContainsFunc(words, func(word []byte) bool { return len(word) != n })
	for _, skip := range []int{extra, 0} {
		x.rows = []printedRow{x.after(line, skip)}
		for len(x.rows) < n {
			x.rows = append(x.rows, x.after(x.rows[len(x.rows)-1], x.cols))
		}
		if plain || !hasWords(x.text[x.rows[0].offset:x.OffsetOf(Point{n - 1, x.cols - 1})]) && x.resemblesDigits(false) {
			return true
		}
	}
	return false
}

// table looks for a grid whose rows may be labelled, quoted and ruled off from
// one another. If they are numbered, they count down the page from 0 or from 1.
func (x *finder) table() bool {
	const longestNumber = 5
	var rows []printedRow // An unbroken run of them, from the bottom up.
	for end, below, counted := len(x.text), 0, 0; end > x.top; {
		line := x.lineAbove(end, anyBlanks, x.cols+longestNumber)
		switch extra := len(line.cells) - x.cols; {
		case extra >= 0 && extra <= longestNumber:
			number := -1
			if extra > 0 {
				number, _ = strconv.Atoi(string(x.symbols.append(nil, line.cells[:extra], "")))
			}
			if counted++; number < 0 && below >= 0 || number >= 0 && number != below-1 {
				counted = 1
			}
			if rows, below = append(rows, x.after(line, extra)), number; min(counted, len(rows)) >= x.maze.Rows && number <= 1 {
				if x.take(rows[len(rows)-x.maze.Rows:]); x.resemblesDigits(false) {
					return true
				}
			}
		case len(line.cells) > 0 || bytes.ContainsFunc(x.text[line.offset:end], unicode.IsLetter):
			rows = rows[:0]
		}
		end = line.offset
	}
	return false
}

// resemblesDigits reports whether nine cells in ten are as in the maze, or marked
// floor. A tiny decorated grid must also show a wall: 0s and 1s alone could be anything.
func (x *finder) resemblesDigits(plain bool) bool {
	most := x.maze.Rows * x.cols / 10
	c := x.compare(most)
	return c.movedWalls+c.otherChanges <= most && (plain || c.keptWalls > 0 || x.maze.Rows > 3)
}

// after returns a row without its first cells.
func (x *finder) after(r printedRow, cells int) printedRow {
	return printedRow{r.offset + x.symbols.offsetOf(x.text[r.offset:], cells), r.cells[cells:]}
}

// numbers returns the words of a line that has only digits and spaces, or else nil.
func (x *finder) numbers(r printedRow) [][]byte {
	if line := x.line(r); len(bytes.Trim(line, "0123456789 \t\r")) == 0 {
		return bytes.Fields(line)
	}
	return nil
}

// wordsIn reports whether other text stands before the digits of a line, between them and after them.
func (x *finder) wordsIn(r printedRow) (label, prose, remark bool) {
	line := x.line(r)
	first, last := max(0, bytes.IndexAny(line, "0123456789")), bytes.LastIndexAny(line, "0123456789")+1
	return hasWords(line[:first]), hasWords(line[first:last]), hasWords(line[last:])
}

func hasWords(text []byte) bool { return len(bytes.Trim(text, "0123456789 \t\r,[]|")) > 0 }
