package validator

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// The states of a cell in a marking.
const (
	unmarked byte = iota
	marked
	joined // Marked, and reached from the start over marked cells.
)

// A marking is the set of floor cells that an answer marks.
type marking struct {
	maze  *maze.Maze
	cells []byte // Laid out like maze.Cells.
	count int

	mark  string                              // The character that marks a cell, in quotes.
	place func(maze.Point) (line, column int) // Where a cell is in the answer.
}

func newMarking(m *maze.Maze, mark string, place func(maze.Point) (line, column int)) marking {
	return marking{maze: m, cells: make([]byte, len(m.Cells)), mark: mark, place: place}
}

// faultIn returns the verdict on a fault in the cell p.
func (k *marking) faultIn(p maze.Point, fault Fault, format string, args ...any) Result {
	line, column := k.place(p)
	r := faultAt(fault, line, column, format, args...)
	r.Cell = &p
	return r
}

func (k *marking) brokenAt(p maze.Point) Result {
	return k.faultIn(p, PathBroken, "the path from the start stops here: expected another %s next to this one, found none that leads on", k.mark)
}

func (k *marking) notAPath(cell int, found string) Result {
	return k.faultIn(k.maze.Point(cell), NotAPath, "expected one path from the start to the end, found %s", found)
}

// read takes the marks from a grid, and returns the first fault, if there is one.
func (k *marking) read(g *maze.PrintedGrid) Result {
	m := k.maze
	shown := func(p maze.Point) string {
		if r := g.Shown(p); r != ' ' {
			return strconv.QuoteRune(r)
		}
		return "a space"
	}
	for row := range m.Rows {
		line, marks := g.Row(row), k.cells[m.Index(maze.Point{Row: row}):]
		for col, cell := range m.Row(row) {
			c := line[col]
			if c == cell {
				continue
			}
			switch p := (maze.Point{Row: row, Col: col}); {
			case cell == maze.Wall:
				return k.faultIn(p, WallChanged, "expected the wall '%s', found %s", g.Symbol(cell), shown(p))
			case c == maze.MarkSymbol || c == maze.StartSymbol && p == m.Start || c == maze.EndSymbol && p == m.End:
				marks[col] = marked
				k.count++
			case c == maze.Wall:
				if want := g.Unmarked(m, p); want != maze.MarkSymbol {
					cell = want
				}
				return k.faultIn(p, WallChanged, "expected '%s' or the path's %s, found a new wall %s", g.Symbol(cell), k.mark, shown(p))
			case p != m.Start && p != m.End:
				return k.faultIn(p, BadCharacter, "expected '%s' or the path's %s, found %s", g.Symbol(cell), k.mark, shown(p))
			}
		}
	}
	switch {
	case k.cells[m.Index(m.Start)] == unmarked:
		return k.faultIn(m.Start, StartUnmarked, "expected %s at the start, found %s", k.mark, shown(m.Start))
	case k.cells[m.Index(m.End)] != unmarked:
		return Result{}
	case k.count == 1 && g.Row(m.End.Row)[m.End.Col] == g.Unmarked(m, m.End):
		return k.faultIn(m.End, EndUnmarked, "the maze came back unsolved: expected %s at the end, found %s, and no path of %ss in the last whole grid",
			k.mark, shown(m.End), g.Symbol(maze.MarkSymbol))
	}
	return k.faultIn(m.End, EndUnmarked, "expected %s at the end, found %s", k.mark, shown(m.End))
}

// join spreads from the start over marked cells, breadth first, until it meets
// goal or runs out of them. It returns the last cell that it joined, and the
// number of cells on the shortest way there.
func (k *marking) join(goal int) (length, last int) {
	cells, stride := k.cells, k.maze.Stride()
	last = k.maze.Index(k.maze.Start)
	cells[last] = joined
	level, next := append(make([]int, 0, 16), last), make([]int, 0, 16)
	for length = 1; ; length++ {
		for _, i := range level {
			last = i
			if i == goal {
				return length, last
			}
			enter := func(n int) {
				if cells[n] == marked {
					cells[n] = joined
					next = append(next, n)
				}
			}
			enter(i - stride)
			enter(i + 1)
			enter(i + stride)
			enter(i - 1)
		}
		if len(next) == 0 {
			return length, last
		}
		level, next = next, level[:0]
	}
}

// cellsShowing returns the cells of m at which the lines of grid show mark.
func cellsShowing(m *maze.Maze, grid []byte, mark byte) []maze.Point {
	cells := slices.Grow([]maze.Point(nil), min(bytes.Count(grid, []byte{mark}), m.Rows*m.Cols))
	for row, line := range bytes.SplitN(grid, []byte("\n"), m.Rows+1) {
		for col, c := range line[:min(len(line), m.Cols)] {
			if c == mark && row < m.Rows {
				cells = append(cells, maze.Point{Row: row, Col: col})
			}
		}
	}
	return cells
}

// judge gives the verdict on marks that cover the start and the end.
func (k *marking) judge(marks Marks) Result {
	m := k.maze
	needed, last := k.join(m.Index(m.End))
	switch {
	case last != m.Index(m.End):
		return k.brokenAt(m.Point(last))
	case needed == k.count:
		return Result{Valid: true, Length: k.count}
	case marks == PathMarks:
		return k.judgeOnePath()
	}
	surplus := fmt.Sprintf("%d surplus star", k.count-needed)
	if k.count-needed > 1 {
		surplus += "s"
	}
	return Result{Valid: true, Length: k.count, Message: fmt.Sprintf("%s: the other %d join the start to the finish", surplus, needed)}
}
