package maze

import (
	"bytes"
	"math"
	"slices"
	"unicode/utf8"
)

// A PrintedGrid is the rows of a grid as they stand in a maze file or in a program's output.
type PrintedGrid struct {
	symbols *symbolTable
	text    []byte
	cols    int
	rows    []printedRow // From the top.
}

type printedRow struct {
	offset int
	cells  []Cell // Without the spaces at its end.
}

// Row returns what a row shows, which may be values such as MarkSymbol.
func (g *PrintedGrid) Row(row int) []Cell {
	cells := g.rows[row].cells
	for space, _ := g.symbols.space(); len(cells) < g.cols; {
		cells = append(cells, space)
	}
	return cells[:g.cols]
}

// OffsetOf returns where the text shows p.
func (g *PrintedGrid) OffsetOf(p Point) int {
	offset := g.rows[p.Row].offset
	return offset + g.symbols.offsetOf(g.text[offset:], p.Col)
}

// Symbol returns the character for c.
func (g *PrintedGrid) Symbol(c Cell) string { return g.symbols.symbols[c] }

// Unmarked returns what the cell p of m shows until it is marked.
func (g *PrintedGrid) Unmarked(m *Maze, p Point) Cell {
	if i := slices.Index([]Point{m.Start, m.End}, p); i >= 0 && g.symbols.ends[i] != Wall {
		return g.symbols.ends[i]
	}
	return m.At(p)
}

// Shown returns the character at p, which is a space where its row has ended.
func (g *PrintedGrid) Shown(p Point) rune {
	if r, size := utf8.DecodeRune(g.text[g.OffsetOf(p):]); size > 0 && r != '\n' {
		return r
	}
	return ' '
}

// Bytes returns a line for each row, with nothing but its symbols.
func (g *PrintedGrid) Bytes() []byte {
	text := make([]byte, 0, len(g.rows)*(g.cols+1))
	for row := range g.rows {
		text = append(g.symbols.append(text, g.Row(row), ""), '\n')
	}
	return text
}

func (g *PrintedGrid) line(r printedRow) []byte {
	line, _, _ := bytes.Cut(g.text[r.offset:], []byte("\n"))
	return line
}

// Marked returns the rows as they are laid out, with a mark in place of some of their ASCII symbols.
func (g *PrintedGrid) Marked(mark byte, isMarked func(Point) bool) (text []byte) {
	for row, r := range g.rows {
		text = append(text, g.text[lineStart(g.text, r.offset):r.offset]...)
		at := len(text)
		text = append(text, bytes.TrimRight(g.line(r), " \t,;"+g.symbols.separator)...)
		for col := range g.cols {
			if at += g.symbols.offsetOf(text[at:], 0); at == len(text) {
				text = append(text, ' ')
			}
			if isMarked(Point{row, col}) {
				text[at] = mark
			}
			at++
		}
		text = append(text, '\n')
	}
	return text
}

// A finder searches an output backwards for the rows of a maze. Its grid is the one that it took last.
type finder struct {
	PrintedGrid
	maze *Maze
	top  int // It reads nothing before this offset.
}

func newFinder(m *Maze, symbols *symbolTable, text []byte) *finder {
	return &finder{PrintedGrid: PrintedGrid{symbols: symbols, text: text, cols: m.Cols}, maze: m}
}

const anyBlanks = math.MaxInt

// lineAbove reads the line that ends at end or just before it, after passing over so many
// blank lines, if there are. It stops at one cell more than most.
func (x *finder) lineAbove(end, blanks, most int) printedRow {
	for {
		text := bytes.TrimSuffix(x.text[x.top:end], []byte("\n"))
		from := lineStart(text, len(text))
		if end, blanks = x.top+from, blanks-1; from == 0 || blanks < 0 || len(bytes.TrimLeft(text[from:], " \t\r")) > 0 {
			return printedRow{end, x.symbols.read(text[from:], most)}
		}
	}
}

// take makes a grid of the lowest of some rows.
func (x *finder) take(bottomUp []printedRow) {
	x.rows = slices.Clone(bottomUp[:x.maze.Rows])
	slices.Reverse(x.rows)
}

// A comparison counts the cells of a grid by how they stand to the maze. A mark on floor is no change.
type comparison struct{ keptWalls, movedWalls, otherChanges int }

// compare stops after the row in which more than most walls have moved.
func (x *finder) compare(most int) (c comparison) {
	m := x.maze
	for row := 0; row < m.Rows && c.movedWalls <= most; row++ {
		shown, hasEnd := x.Row(row), row == m.Start.Row || row == m.End.Row
		for col, cell := range m.Row(row) {
			if hasEnd {
				cell = x.Unmarked(m, Point{row, col})
			}
			switch s := shown[col]; {
			case s == cell:
				c.keptWalls += int(1 - min(s, 1))
			case min(s, cell) == Wall:
				c.movedWalls++
			case s != MarkSymbol:
				c.otherChanges++
			}
		}
	}
	return c
}
