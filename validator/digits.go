package validator

import (
	"bytes"
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

func checkDigits(m *maze.Maze, output []byte, _ Options) Result {
	return checkLastGrid(m, output, false)
}

func checkSavedDigits(m *maze.Maze, _, answer []byte, _ Options) Result {
	return checkLastGrid(m, maze.TidyText(answer), true)
}

func markedDigits(m *maze.Maze, answer []byte) []maze.Point {
	g, found := m.LastDigits(searched(m, answer))
	if !found {
		return nil
	}
	return cellsShowing(m, g.Bytes(), '0')
}

// searched returns the end of an output: a MiB, or more for a maze whose grid would not fit in that.
func searched(m *maze.Maze, output []byte) []byte {
	return blankColours(output[max(0, len(output)-max(1<<20, 4*len(m.Cells))):])
}

// checkLastGrid judges the last grid in output. A fault is placed in that grid, or in the output if that was saved.
func checkLastGrid(m *maze.Maze, output []byte, saved bool) Result {
	text := searched(m, output)
	g, found := m.LastDigits(text)
	if !found {
		what := "none"
		if len(bytes.TrimSpace(output)) == 0 {
			what = "no output at all"
		} else if len(text) < len(output) {
			what = "none near the end of the output"
		}
		return Result{Fault: NoAnswer, Message: fmt.Sprintf("expected a grid of %d rows of %d digits, found %s", m.Rows, m.Cols, what)}
	}
	k := newMarking(m, "'0'", placeInGrid)
	if saved {
		k.place = func(p maze.Point) (line, column int) { return maze.Place(output, len(output)-len(text)+g.OffsetOf(p)) }
	}
	r := k.read(&g)
	if r.Fault == "" {
		r = k.judge(PathMarks)
	}
	r.Answer = g.Bytes()
	return r
}

// blankColours returns text with spaces in place of a terminal's colour codes,
// whose digits belong to no grid.
func blankColours(text []byte) []byte {
	const opening = "\x1b["
	if !bytes.Contains(text, []byte(opening)) {
		return text
	}
	text = bytes.Clone(text)
	for rest := text; ; {
		at := bytes.Index(rest, []byte(opening))
		if at < 0 {
			return text
		}
		code := rest[at:]
		rest = bytes.TrimPrefix(bytes.TrimLeft(code[len(opening):], "0123456789;"), []byte("m"))
		for i := range len(code) - len(rest) {
			code[i] = ' '
		}
	}
}
