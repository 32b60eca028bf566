package maze

import "bytes"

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
	return cells
}

// OffsetOf returns where the text shows p.
func (g *PrintedGrid) OffsetOf(p Point) int {
	offset := g.rows[p.Row].offset
	return offset + g.symbols.offsetOf(g.text[offset:], p.Col)
}

// Bytes returns a line for each row, with nothing but its symbols, which must be ASCII.
func (g *PrintedGrid) Bytes() []byte {
	text := make([]byte, len(g.rows)*(g.cols+1))
	for row := range g.rows {
		line := text[row*(g.cols+1):]
		for col, c := range g.Row(row) {
			line[col] = g.symbols.symbols[c][0]
		}
		line[g.cols] = '\n'
	}
	return text
}

// Marked returns the rows as they are laid out, with a mark in place of some of their ASCII symbols.
func (g *PrintedGrid) Marked(mark byte, isMarked func(Point) bool) (text []byte) {
	for row, r := range g.rows {
		line, _, _ := bytes.Cut(g.text[r.offset:], []byte("\n"))
		text = append(text, g.text[lineStart(g.text, r.offset):r.offset]...)
		at := len(text)
		text = append(text, bytes.TrimRight(line, " \t,;"+g.symbols.separator)...)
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
