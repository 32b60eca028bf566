package validator

import (
	"bytes"
	"unicode"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// lastTable finds the last grid in text that is printed as a table: its rows
// may be labelled, numbered, quoted, and ruled off from one another. Like any
// decorated grid, it must resemble the maze.
func lastTable(m *maze.Maze, text []byte) (printedGrid, bool) {
	const longestNumber = 5
	var rows []printedLine // An unbroken run of them, from the bottom up.
	for end := len(text); end > 0; {
		line := lastLine(text[:end])
		switch extra := line.digits - m.Cols; {
		case extra >= 0 && extra <= longestNumber:
			rows = append(rows, line)
			if len(rows) >= m.Rows {
				g, ok := tableOf(m, text, rows[len(rows)-m.Rows:])
				if ok {
					return g, true
				}
			}
		case line.digits > 0 || bytes.ContainsFunc(text[line.from:end], unicode.IsLetter):
			rows = rows[:0]
		}
		end = line.from
	}
	return printedGrid{}, false
}

// tableOf returns the grid of the given rows, if the digits before their cells,
// where they have any, count down the page from 0 or from 1.
func tableOf(m *maze.Maze, text []byte, bottomUp []printedLine) (printedGrid, bool) {
	top := bottomUp[len(bottomUp)-1]
	first, numbered := rowNumber(m, text, top)
	if first > 1 {
		return printedGrid{}, false
	}
	for i, row := range bottomUp {
		if number, ok := rowNumber(m, text, row); ok != numbered || ok && number != first+len(bottomUp)-1-i {
			return printedGrid{}, false
		}
	}
	g := printedGrid{m, text[top.from:bottomUp[0].to], top.from}
	if numbered {
		g.text = bytes.Clone(g.text)
		for _, row := range bottomUp {
			cells := printedGrid{m, text[row.from:row.to], row.from}.offsetOfDigit(row.digits - m.Cols)
			for at := row.from; at < cells; at++ {
				if isDigit(text[at]) {
					g.text[at-g.offset] = ' '
				}
			}
		}
	}
	return g, g.resemblesMaze(false)
}

// rowNumber returns the number that the digits before a row's cells form, and whether there are any.
func rowNumber(m *maze.Maze, text []byte, row printedLine) (number int, found bool) {
	for at, left := row.from, row.digits-m.Cols; left > 0; at++ {
		if isDigit(text[at]) {
			number, left = 10*number+int(text[at]-'0'), left-1
		}
	}
	return number, row.digits > m.Cols
}
