package validator

import (
	"bytes"
	"fmt"
	"math"
	"strconv"

	"github.com/mazejudge/mazejudge/validator/lazy"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// The faults that only an answer to a grid maze can have.
const (
	WrongLength Fault = "wrong_length"
	NotShortest Fault = "not_shortest"
	PathExists  Fault = "path_exists"

	// Undecided is no fault of the answer: the judge could not tell whether it is right.
	Undecided Fault = "undecided"
)

// colourCode is removed, not blanked, since a space may be a cell.
var colourCode = lazy.Regexp(`\x1b\[[0-9;]*m`)

// A gridCheck judges the reply to one grid maze.
type gridCheck struct {
	maze.Reply
	maze   *maze.Maze
	opts   Options
	text   []byte
	origin int // The offset of line 1.
}

func findReply(m *maze.Maze, output []byte) (g *gridCheck, found bool) {
	g = &gridCheck{maze: m, text: maze.TidyText(output)}
	if bytes.IndexByte(g.text, 0x1b) >= 0 {
		g.text = colourCode().ReplaceAll(g.text, nil)
	}
	g.Reply, found = m.LastReply(g.text)
	return g, found
}

func checkGrid(m *maze.Maze, output []byte, opts Options) Result {
	return checkReply(m, output, opts, false)
}

func checkSavedGrid(m *maze.Maze, _, answer []byte, opts Options) Result {
	return checkReply(m, answer, opts, true)
}

func checkReply(m *maze.Maze, output []byte, opts Options, saved bool) Result {
	g, found := findReply(m, output)
	if !found {
		return g.noReply()
	}
	if g.opts = opts; !saved {
		g.origin = g.From
	}
	r := g.judge()
	if other := *g; !r.Valid && g.Other != nil {
		other.Reply = *g.Other
		if second := other.judge(); second.Valid || second.Fault == Undecided {
			r = second
		}
	}
	if r.Answer = g.text[g.From:g.To]; 2*len(r.Answer) < cap(g.text) {
		r.Answer = bytes.Clone(r.Answer) // It must not keep a huge output alive.
	}
	return r
}

func (g *gridCheck) noReply() Result {
	spec := g.maze.Grid.Spec
	want := "lines that match " + strconv.Quote(spec.Answer)
	if spec.NoPath != "" {
		want += " or " + strconv.Quote(spec.NoPath)
	}
	if g.maze.Grid.Uses("grid") {
		want += fmt.Sprintf(", with %d rows of %d cells", g.maze.Rows, g.maze.Cols)
	}
	text, found := bytes.TrimSpace(g.text), "no output at all"
	if len(text) > 0 {
		last := text[bytes.LastIndexByte(text, '\n')+1:]
		found = fmt.Sprintf("none; the last line is %.60q", last[:min(len(last), 240)])
	}
	return Result{Fault: NoAnswer, Message: fmt.Sprintf("expected %s, found %s", want, found)}
}

func (g *gridCheck) best() solver.Solution {
	if g.opts.Optimum != nil {
		return g.opts.Optimum()
	}
	best, err := solver.Solve(g.maze)
	best.NoPath = best.NoPath || err != nil
	return best
}

func (g *gridCheck) place(offset int) (line, column int) {
	return maze.Place(g.text[g.origin:], max(0, offset-g.origin))
}

// faultAt returns the verdict on a fault at an offset, which concerns a cell unless that is nil.
func (g *gridCheck) faultAt(offset int, cell *maze.Point, fault Fault, format string, args ...any) Result {
	line, column := g.place(offset)
	r := faultAt(fault, line, column, format, args...)
	r.Cell = cell
	return r
}

func (g *gridCheck) judge() (r Result) {
	f, path := g.maze.Grid, "path given"
	switch {
	case g.NoPath && g.best().NoPath:
		return Result{Valid: true}
	case g.NoPath:
		return g.faultAt(g.From, nil, PathExists, "the answer says that there is no path, but there is one")
	case f.HasList() || f.Uses("grid"):
		r = g.judgePath()
	case g.best().NoPath:
		return g.faultAt(g.LengthAt, nil, WrongLength, "the answer gives a length, but there is no path")
	default:
		best := g.best()
		r, path = Result{Valid: true, Length: best.Length, Cost: best.Cost}, "best path"
	}
	switch {
	case r.Fault == Undecided && g.opts.Shortest: // A best path is never undecided.
		return Result{Fault: NotShortest, Message: fmt.Sprintf("expected a path of the least %s, %.9g, found marks that leave room for a short cut", f.Measure(), g.best().Cost)}
	case !r.Valid:
	case f.Uses("length") && !sameCost(g.Length, r.Cost):
		return g.faultAt(g.LengthAt, nil, WrongLength, "expected the length of the %s, %s, found %.12g", path, maze.FormatCost(r.Cost), g.Length)
	case g.opts.Shortest && maze.Dearer(r.Cost, g.best().Cost):
		return Result{Fault: NotShortest, Message: fmt.Sprintf("expected a path of the least %s, %.9g, found one of %.9g", f.Measure(), g.best().Cost, r.Cost)}
	}
	return r
}

// sameCost reports whether a stated cost is right to two decimals.
func sameCost(stated, cost float64) bool {
	return math.Abs(stated-cost) <= 0.005+1e-9 || math.Round(100*stated) == math.Round(100*cost)
}

// judgePath judges the list, the grid, or both, which must then show one path.
func (g *gridCheck) judgePath() Result {
	m := g.maze
	if !m.Grid.Uses("grid") {
		return g.judgeList(nil)
	}
	k := newMarking(m, strconv.QuoteRune([]rune(m.Grid.Spec.Mark)[0]), func(p maze.Point) (line, column int) { return g.place(g.Grid.OffsetOf(p)) })
	if r := k.read(&g.Grid); r.Fault != "" {
		return r
	}
	switch {
	case m.Grid.HasList():
		r := g.judgeList(k.cells)
		if i := bytes.IndexByte(k.cells, marked); r.Valid && i >= 0 {
			return k.faultIn(m.Point(i), NotAPath, "expected marks on the path that is listed, found this one off it")
		}
		return r
	case m.Grid.Diagonals() && m.Grid.Uses("length"):
		return k.judgeWithDiagonals(&g.Length)
	case m.Grid.Diagonals():
		return k.judgeWithDiagonals(nil)
	}
	r := k.judge(PathMarks)
	if r.Valid {
		r.Length = m.Grid.LengthOf(k.count - 1)
		if r.Cost = float64(r.Length); m.Grid.Weighted() {
			r.Cost = k.costIfAll(maze.North.Heading())
		}
	}
	return r
}

// costIfAll returns the cost of entering every mark by a step like one toward h.
func (k *marking) costIfAll(h maze.Heading) float64 {
	tally, start := k.maze.NewTally(), k.maze.Index(k.maze.Start)
	for i, c := range k.cells {
		if c != unmarked && i != start {
			tally.Add(k.maze.Cells[i], h)
		}
	}
	return tally.Cost()
}

// maxMoves bounds a walk, since a few counts in {turns} can ask for billions of moves.
func maxMoves(m *maze.Maze) int { return max(1<<22, 4*len(m.Cells)) }

// judgeList follows the list. If there are marks, it must keep to them, and those that it enters become joined.
func (g *gridCheck) judgeList(marks []byte) Result {
	m, name := g.maze, g.maze.Grid.CellName
	at, moves, last, tally := m.Start, -1, 0, m.NewTally()
	for offset, p := range g.Cells() {
		h, adjacent := at.HeadingTo(p)
		switch moves++; {
		case moves == 0 && p != m.Start:
			return g.faultAt(offset, &at, StartUnmarked, "expected the start, %s, as the first cell, found %s", name(at), name(p))
		case moves == 0:
		case !adjacent || h%2 == 1 && !m.Grid.Diagonals():
			return g.faultAt(offset, &at, PathBroken, "expected a neighbour of %s, found %s", name(at), name(p))
		case !m.CanStep(at, h):
			return g.faultAt(offset, &at, BlockedMove, "move %d, from %s to %s, %s", moves, name(at), name(p), obstacle(m, p))
		case moves > maxMoves(m):
			return g.faultAt(offset, &at, NotAPath, "the path has more than %d moves", maxMoves(m))
		default:
			tally.Add(m.At(p), h)
		}
		if at, last = p, offset; marks == nil {
			continue
		} else if marks[m.Index(p)] == unmarked {
			return g.faultAt(offset, &at, PathBroken, "the path enters %s, which is not marked in the grid", name(p))
		}
		marks[m.Index(p)] = joined
	}
	if at != m.End {
		return g.faultAt(last, &at, EndUnmarked, "expected the path to stop at the end, %s, but it stops at %s", name(m.End), name(at))
	}
	return Result{Valid: true, Length: m.Grid.LengthOf(moves), Cost: tally.Cost()}
}

// obstacle says what blocks a step into p.
func obstacle(m *maze.Maze, p maze.Point) string {
	switch {
	case !m.Contains(p):
		return "leaves the grid"
	case m.At(p) == maze.Wall:
		return "hits a wall"
	}
	return "cuts the corner of a wall"
}

// markedGrid returns the cells of the list, as far as they are a walk in the maze, or else the marks.
func markedGrid(m *maze.Maze, answer []byte) (cells []maze.Point) {
	g, found := findReply(m, answer)
	if !found || g.NoPath {
		return nil
	}
	for _, p := range g.Cells() {
		if m.At(p) == maze.Wall || len(cells) > maxMoves(m) {
			break
		} else if last := len(cells) - 1; last >= 0 {
			if h, adjacent := cells[last].HeadingTo(p); !adjacent || !m.CanStep(cells[last], h) {
				break
			}
		}
		cells = append(cells, p)
	}
	for row := 0; row < m.Rows && m.Grid.Uses("grid") && !m.Grid.HasList(); row++ {
		for col, c := range g.Grid.Row(row) {
			if c >= maze.StartSymbol && c <= maze.MarkSymbol {
				cells = append(cells, maze.Point{Row: row, Col: col})
			}
		}
	}
	return cells
}
