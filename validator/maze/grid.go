package maze

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Grid is the kind whose symbols, moves and answers are given by a GridFormat.
const Grid Kind = "grid"

// Costly is what a cell with the first symbol of GridSpec.Costs holds. The others follow it, in the order of their symbols.
const Costly = Goal + 1

// CellValues is one more than the highest value of a Cell.
const CellValues = 64

// A GridSpec is the table [grid] of contest.toml, which the manual explains. Begin with DefaultGridSpec.
type GridSpec struct {
	Header       string             `toml:"header"`
	Wall         string             `toml:"wall"`
	Floor        string             `toml:"floor"`
	Start        string             `toml:"start"`
	End          string             `toml:"end"`
	Separator    string             `toml:"separator"`
	Border       bool               `toml:"border"`
	Costs        map[string]float64 `toml:"costs,inline,omitempty" json:",omitempty"`
	Moves        int                `toml:"moves"`
	DiagonalCost float64            `toml:"diagonal_cost"`
	CutCorners   bool               `toml:"cut_corners"`

	Answer     string   `toml:"answer"`
	NoPath     string   `toml:"no_path"`
	Mark       string   `toml:"mark"`
	AnswerWall string   `toml:"answer_wall"`
	Letters    []string `toml:"-"` // Clockwise from up; nil for U, R, D and L, and pairs of those.
	Cell       string   `toml:"cell"`
	First      int      `toml:"first"`
	Length     string   `toml:"length"`
}

// DefaultGridSpec returns the plain convention.
func DefaultGridSpec() GridSpec {
	return GridSpec{Header: "{rows} {cols}", Wall: "#", Floor: ".", Start: "S", End: "E", Border: true, Moves: 4, DiagonalCost: math.Sqrt2,
		Answer: "{grid}", Mark: "*", Cell: "{row} {col}", Length: "moves"}
}

// A GridFormat is a GridSpec that was checked. It never changes, and is safe for concurrent use.
type GridFormat struct {
	Spec GridSpec // With its Letters filled in.

	costs            [CellValues]float64
	inMaze, inAnswer symbolTable
	header           header
	answer           answerTemplate
}

// DefaultGridFormat returns the format of DefaultGridSpec.
var DefaultGridFormat = sync.OnceValue(func() *GridFormat {
	f, _ := NewGridFormat(DefaultGridSpec()) // The defaults are sound.
	return f
})

// NewGridFormat refuses a spec under which a maze or an answer could mean two things. The error begins with the key at fault.
func NewGridFormat(spec GridSpec) (*GridFormat, error) {
	f := &GridFormat{Spec: spec}
	for _, step := range []func() error{f.setMoves, f.setEnds, f.setHeader, f.setAnswer, f.setSymbols, f.checkAnswers} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// badSetting returns the error for a key, with an example of a good value.
func badSetting(key, example, format string, args ...any) error {
	return fmt.Errorf("%s: %s; for example, %s = %s", key, fmt.Sprintf(format, args...), key, example)
}

func (f *GridFormat) setMoves() error {
	s := f.Spec
	switch {
	case s.Moves != 4 && s.Moves != 8:
		return badSetting("moves", "8", "there are 4 or 8, not %d", s.Moves)
	case !(s.DiagonalCost >= 1 && s.DiagonalCost <= 100):
		return badSetting("diagonal_cost", "1.4", "give a number from 1 to 100, not %v", s.DiagonalCost)
	case s.Moves == 4 && (s.CutCorners || s.DiagonalCost != math.Sqrt2):
		return badSetting("moves", "8", "cut_corners and diagonal_cost need diagonal moves")
	case s.Length != "moves" && s.Length != "cells":
		return badSetting("length", `"cells"`, `it counts "moves" or "cells", not %q`, s.Length)
	case s.First != 0 && s.First != 1:
		return badSetting("first", "1", "rows and columns count from 0 or 1, not %d", s.First)
	case len(s.Costs) > int(CellValues-Costly):
		return badSetting("costs", `{ "~" = 5 }`, "there may be %d symbols, not %d", CellValues-Costly, len(s.Costs))
	}
	for i := range f.costs {
		f.costs[i] = 1
	}
	for i, symbol := range slices.Sorted(maps.Keys(s.Costs)) {
		cost := s.Costs[symbol]
		if !(cost >= 0.01 && cost <= 1e6) {
			return badSetting("costs", `{ "~" = 5 }`, "%q costs %v, but a cost is from 0.01 to 1000000", symbol, cost)
		}
		f.costs[Costly+Cell(i)] = cost
	}
	return nil
}

// An End is a value of start or end: a character, "header", a corner or a gap.
type End string

// The sides that a corner lies on, or the one that has the gap.
var endSides = map[End][]Direction{
	"top-left": {North, West}, "top-right": {North, East}, "bottom-left": {South, West}, "bottom-right": {South, East},
	"gap-top": {North}, "gap-right": {East}, "gap-bottom": {South}, "gap-left": {West},
}

// IsSymbol reports whether the end has a character of its own.
func (e End) IsSymbol() bool { return utf8.RuneCountInString(string(e)) == 1 }

// Gap returns the side in which the end is the one gap, if it is.
func (e End) Gap() (side Direction, ok bool) {
	if sides := endSides[e]; len(sides) == 1 {
		return sides[0], true
	}
	return 0, false
}

// Corner returns the corner of m that the end is, if it is one.
func (e End) Corner(m *Maze) (p Point, ok bool) {
	sides := endSides[e]
	if slices.Contains(sides, South) {
		p.Row = m.Rows - 1
	}
	if slices.Contains(sides, East) {
		p.Col = m.Cols - 1
	}
	return p, len(sides) == 2
}

// Side returns the cells of the first or last row or column, in reading order.
func (m *Maze) Side(side Direction) (cells []Point) {
	for p := range m.Border() {
		if !m.Contains(p.Step(side)) {
			cells = append(cells, p)
		}
	}
	return cells
}

var endKeys = [2]string{"start", "end"}

// Ends returns where the start and the end are.
func (f *GridFormat) Ends() [2]End { return [2]End{End(f.Spec.Start), End(f.Spec.End)} }

func (f *GridFormat) setEnds() error {
	ends := f.Ends()
	for i, e := range ends {
		other, example := ends[1-i], [2]string{`"top-left"`, `"bottom-right"`}[i]
		side, isGap := e.Gap()
		switch {
		case !e.IsSymbol() && e != "header" && endSides[e] == nil:
			return badSetting(endKeys[i], example, `%q is neither one character, "header", nor one of %q`, e, slices.Sorted(maps.Keys(endSides)))
		case i == 1 && e == other && e != "header":
			return badSetting("end", `"B"`, "it is %q, as the start is", e)
		case isGap && e != other && slices.Contains(endSides[other], side):
			return badSetting(endKeys[i], `"B"`, "the corner %s would be a second gap in that side", other)
		}
	}
	return nil
}

// Facing returns the heading of the player at the start: into the maze from a gap, else east.
func (f *GridFormat) Facing() Heading {
	if side, ok := f.Ends()[0].Gap(); ok {
		return side.Heading().Turn(4)
	}
	return East.Heading()
}

// A symbolSetting gives a character to a Cell, or to one of the values that only a text has.
type symbolSetting struct {
	key, text string
	cell      Cell
}

func (f *GridFormat) setSymbols() (err error) {
	s := f.Spec
	symbols := []symbolSetting{{"wall", s.Wall, Wall}, {"floor", s.Floor, Floor}}
	for i, e := range f.Ends() {
		if e.IsSymbol() {
			symbols = append(symbols, symbolSetting{endKeys[i], string(e), StartSymbol + Cell(i)})
		}
	}
	for i, symbol := range slices.Sorted(maps.Keys(s.Costs)) {
		symbols = append(symbols, symbolSetting{"costs", symbol, Costly + Cell(i)})
	}
	if err := f.inMaze.set(symbols, s.Separator, punctuation); err != nil || !f.Uses("grid") {
		return err
	}
	if s.Mark == s.Wall {
		return badSetting("mark", `"o"`, "%q is the wall too", s.Mark)
	}
	symbols = append(symbols[1:], symbolSetting{"answer_wall", cmp.Or(s.AnswerWall, s.Wall), Wall}, symbolSetting{"mark", s.Mark, MarkSymbol})
	return f.inAnswer.set(symbols, s.Separator, "")
}

func checkSymbol(s symbolSetting, earlier []symbolSetting, separator string) error {
	example := map[string]string{"wall": `"X"`, "floor": `"_"`, "start": `"A"`, "end": `"B"`, "costs": `{ "~" = 5 }`, "mark": `"o"`, "answer_wall": `"█"`}[s.key]
	r, size := utf8.DecodeRuneInString(s.text)
	switch {
	case size == 0 || size < len(s.text) || !unicode.IsPrint(r):
		return badSetting(s.key, example, "%q is not one printable character", s.text)
	case r == ' ' && s.cell >= StartSymbol:
		return badSetting(s.key, example, "a space cannot be told from the end of a line")
	case strings.ContainsRune(separator, r) || r == ' ' && strings.Contains(separator, "\t"):
		return badSetting("separator", `","`, "%q cannot be told from the %s %q", separator, s.key, s.text)
	}
	for _, other := range earlier {
		// An end is on every path, so its character may be the mark.
		if other.text == s.text && !(s.cell == MarkSymbol && other.cell >= StartSymbol) {
			return badSetting(s.key, example, "%q is also the character of %s", s.text, other.key)
		}
	}
	return nil
}

// Costs returns the cost of entering each value of Cell that the format has, by that value.
func (f *GridFormat) Costs() []float64 { return slices.Clone(f.costs[:int(Costly)+len(f.Spec.Costs)]) }

// Weighted reports whether a path's cost can differ from its length.
func (f *GridFormat) Weighted() bool {
	return f != nil && (len(f.Spec.Costs) > 0 || f.Spec.Moves == 8 && f.Spec.DiagonalCost != 1)
}

// Measure names the figure by which paths are compared.
func (f *GridFormat) Measure() string {
	if f.Weighted() {
		return "cost"
	}
	return "length"
}

// Diagonals reports whether there are eight moves. The format of a maze of another kind is nil, and has four.
func (f *GridFormat) Diagonals() bool { return f != nil && f.Spec.Moves == 8 }

// AllowsNoPath reports whether a maze may lack a solution.
func (f *GridFormat) AllowsNoPath() bool { return f != nil && f.Spec.NoPath != "" }

// Unweighted returns the format with every move at the cost 1.
func (f *GridFormat) Unweighted() *GridFormat {
	plain := *f
	plain.Spec.DiagonalCost = 1
	for i := range plain.costs {
		plain.costs[i] = 1
	}
	return &plain
}

// LengthOf returns the length of a path of so many moves.
func (f *GridFormat) LengthOf(moves int) int {
	if f.Spec.Length == "cells" {
		return moves + 1
	}
	return moves
}

// New is the package's New, for a maze of this format.
func (f *GridFormat) New(rows, cols int) *Maze {
	m := allWall(Grid, rows, cols)
	m.Grid = f
	return m
}

// CanStep reports whether the rules of a grid maze allow the step from p toward h.
func (m *Maze) CanStep(p Point, h Heading) bool {
	if m.At(p.Toward(h)) == Wall {
		return false
	}
	return h%2 == 0 || m.Grid.Diagonals() && (m.Grid.Spec.CutCorners || m.At(p.Toward(h.Turn(-1))) != Wall && m.At(p.Toward(h.Turn(1))) != Wall)
}

// A Tally adds up the cost of a path. It counts the steps of each price, so the sum does not depend on their order.
type Tally struct {
	format *GridFormat
	steps  [2][CellValues]int // Straight, then diagonal.
}

// NewTally returns the tally of a path in a grid maze that has not left the start.
func (m *Maze) NewTally() *Tally {
	t := &Tally{format: m.Grid}
	t.steps[0][m.At(m.Start)] = m.Grid.LengthOf(0)
	return t
}

// Add counts a step toward h that enters c.
func (t *Tally) Add(c Cell, h Heading) { t.steps[h%2][c%CellValues]++ }

// Cost returns the sum.
func (t *Tally) Cost() float64 {
	var sums [2]float64
	for c, cost := range t.format.costs {
		// The conversions forbid a fused multiply-add, with which machines would differ.
		sums[0] += float64(cost * float64(t.steps[0][c]))
		sums[1] += float64(cost * float64(t.steps[1][c]))
	}
	return sums[0] + float64(sums[1]*t.format.Spec.DiagonalCost)
}

// Cost returns the cost of a route in a grid maze.
func (m *Maze) Cost(r Route) float64 {
	t, at := m.NewTally(), m.Start
	for _, d := range r {
		at = at.Toward(d.Heading())
		t.Add(m.At(at), d.Heading())
	}
	return t.Cost()
}

// Dearer reports whether cost exceeds best by more than the error of floating point.
func Dearer(cost, best float64) bool { return cost > best*(1+1e-13) }

func gridKindFormat() format {
	return format{least: 1, most: MaxSide, pitch: 1, write: writeGrid, answer: answerGrid, claims: claimsGrid,
		parse:   func(s source) (*Maze, *SyntaxError) { return DefaultGridFormat().parse(s) },
		highest: Costly - 1, directions: headingLetters, checkShape: anyMaze, checkText: checkGridText}
}

func checkGridText(m *Maze) error {
	read, err := m.Grid.Parse("", writeGrid(m))
	if syntax, ok := errors.AsType[*SyntaxError](err); ok {
		return invalid("its format cannot hold it: %s", syntax.Cause)
	}
	switch {
	case read.Cols != m.Cols || !slices.Equal(read.Cells, m.Cells):
		return invalid("its format cannot hold its cells: an edge is all spaces, or a cell has no symbol")
	case read.Start != m.Start || read.End != m.End:
		return invalid("its format has the start at %s and the end at %s", m.Grid.Spec.Start, m.Grid.Spec.End)
	}
	return nil
}
