package maze

import (
	"bytes"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/validator/lazy"
)

// An answerTemplate is the settings answer, no_path, letters and cell.
type answerTemplate struct {
	template
	list string // "moves", "turns" or "cells", whichever it has; or "".
	cell template

	parts, noPath []part // As they are matched.
	fillers       string // What may stand between the items of the list.
	isFiller      [utf8.RuneSelf]bool
	afterNumber   bool // A number may stand before the list on its line, and look like a count.
	runTogether   bool // The names of moves can be told apart with nothing between them.
}

// A part is a placeholder, or else literal text without its spaces.
type part struct{ name, literal string }

func literalPart(text string) part { return part{literal: strings.Join(strings.Fields(text), "")} }

// Uses reports whether the answer has the placeholder with a name, such as "grid".
func (f *GridFormat) Uses(name string) bool { return f.answer.has(name) }

// MovesRunTogether reports whether moves may be written with nothing between them, which N, NE and E may not.
func (f *GridFormat) MovesRunTogether() bool { return f.answer.runTogether }

const answerExample = `"YES\n{length}\n{moves}"`

var gridAlone = lazy.Regexp(`(?m)^[ \t]*\{grid\}[ \t]*$`)

func (f *GridFormat) setAnswer() (err error) {
	a, s := &f.answer, f.Spec
	if a.template, err = parseTemplate("answer", answerExample, strings.TrimSpace(s.Answer), "grid", "moves", "turns", "cells", "length"); err != nil {
		return err
	}
	lists := slices.DeleteFunc(slices.Clone(a.names), func(name string) bool { return name == "grid" || name == "length" })
	switch {
	case len(a.names) == 0:
		return badSetting("answer", answerExample, "it needs one of {grid} {moves} {turns} {cells} {length}")
	case len(lists) > 1:
		return badSetting("answer", answerExample, "{%s} and {%s} both list the path; keep one", lists[0], lists[1])
	case a.has("grid") && !gridAlone().MatchString(s.Answer):
		return badSetting("answer", `"Solution:\n{grid}"`, "{grid} needs a line to itself")
	case a.has("turns") && f.Diagonals():
		return badSetting("answer", `"{moves}"`, "{turns} has only right angles, so it cannot give eight moves")
	case s.NoPath != "" && (strings.TrimSpace(s.NoPath) == "" || placeholder().MatchString(s.NoPath) || strings.Contains(s.NoPath, `\n`)):
		return badSetting("no_path", `"NO"`, "it must be visible text, without a placeholder")
	}
	a.list, a.fillers = strings.Join(lists, ""), " \t,;()[]{}<>-=→⟶⇒⟹➔➜➡'\""
	if err := f.setLetters(); err != nil {
		return err
	}
	if err := f.setCell(); err != nil {
		return err
	}
	for _, r := range a.fillers {
		if r < utf8.RuneSelf {
			a.isFiller[r] = true
		}
	}

	for i, literal := range a.literals {
		// A list takes the fillers at its edges, so they are no part of the text beside it.
		if i > 0 && a.names[i-1] == a.list {
			literal = strings.TrimLeft(literal, a.fillers)
		}
		if i < len(a.names) && a.names[i] == a.list {
			literal = strings.TrimRight(literal, a.fillers)
			a.afterNumber = i > 0 && literal == ""
		}
		if p := literalPart(literal); p.literal != "" {
			a.parts = append(a.parts, p)
		}
		if i < len(a.names) {
			a.parts = append(a.parts, part{name: a.names[i]})
		}
	}
	if s.NoPath != "" {
		a.noPath = []part{literalPart(s.NoPath)}
	}
	return nil
}

func (f *GridFormat) setLetters() error {
	a, example := &f.answer, `"NESW"`
	names := strings.Fields("U R D L")
	if f.Diagonals() {
		names, example = strings.Fields("U UR R DR D DL L UL"), `["N", "NE", "E", "SE", "S", "SW", "W", "NW"]`
	}
	// The default is written as four letters, whatever the moves.
	if f.Spec.Letters != nil && strings.Join(f.Spec.Letters, " ") != "U R D L" {
		names = f.Spec.Letters
	}
	if len(names) != f.Spec.Moves {
		return badSetting("letters", example, "it names %d moves, but there are %d", len(names), f.Spec.Moves)
	}
	f.Spec.Letters, a.runTogether = names, true
	for i, name := range names {
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r == ' ' || r == ',' || !unicode.IsPrint(r) }) {
			return badSetting("letters", example, "%q cannot be told from the spaces and commas between moves", name)
		}
		for j, other := range names {
			if j < i && strings.EqualFold(name, other) {
				return badSetting("letters", example, "%q names two moves, since letter case does not matter", name)
			}
			a.runTogether = a.runTogether && (i == j || !hasPrefixFold([]byte(name), other))
		}
		if a.list == "moves" {
			a.fillers = string(slices.DeleteFunc([]rune(a.fillers), func(r rune) bool { return strings.ContainsRune(name, r) }))
		}
	}
	return nil
}

func hasPrefixFold(text []byte, prefix string) bool {
	return len(text) >= len(prefix) && (text[0]|0x20 == prefix[0]|0x20 || text[0] >= utf8.RuneSelf) && strings.EqualFold(string(text[:len(prefix)]), prefix)
}

func (f *GridFormat) setCell() (err error) {
	const example = `"({col}, {row})"`
	a := &f.answer
	if a.cell, err = parseTemplate("cell", example, strings.TrimSpace(f.Spec.Cell), "row", "col"); err != nil {
		return err
	}
	literals := strings.Join(a.cell.literals, "")
	switch {
	case len(a.cell.names) != 2:
		return badSetting("cell", example, "it needs {row} and {col}")
	case !a.cell.partsNumbers() || strings.ContainsAny(literals, "0123456789\n"):
		return badSetting("cell", example, "it needs two numbers that can be told apart, on one line")
	case a.list == "cells":
		a.fillers += strings.ToLower(literals) + strings.ToUpper(literals)
	}
	return nil
}

// checkAnswers reads back what the format writes, which finds the parts of an answer that run together.
func (f *GridFormat) checkAnswers() error {
	m := f.New(4, 4)
	for i := range m.Rows * m.Cols {
		m.Set(Point{i / m.Cols, i % m.Cols}, Floor)
	}
	m.End = Point{1, 1}
	if err := f.checkNoPath(m); err != nil {
		return err
	}
	route := Route("EEESSSWWWNNE")
	text := answerGrid(m, route)
	r, found := m.LastReply(text)
	var cells []Point
	for _, p := range r.Cells() {
		cells = append(cells, p)
	}
	if !found || r.NoPath || f.HasList() && !slices.Equal(cells, m.Walk(route)) || f.Uses("length") && r.Length != m.Cost(route) {
		return badSetting("answer", answerExample, "its parts cannot be told apart in %q; put spaces or line ends between them", text)
	}
	return nil
}

func (f *GridFormat) checkNoPath(m *Maze) error {
	if !f.AllowsNoPath() {
		return nil
	}
	noPath := []byte(strings.TrimSpace(f.Spec.NoPath))
	// It must be no right answer, nor the last line of one. None has a length of 0 or a cell at -1.
	for _, parts := range [][]part{f.answer.parts, f.answer.parts[len(f.answer.parts)-1:]} {
		r, matches := newMatcher(m, noPath, parts).matchLines(len(noPath))
		impossible := slices.Contains(parts, part{name: "length"}) && r.Length <= 0 || f.Uses("cells") && bytes.Contains(noPath, []byte("-1"))
		if matches && !impossible {
			return badSetting("no_path", `"no path"`, "%q could also be an answer, or its last line", f.Spec.NoPath)
		}
	}
	for line := range strings.Lines(f.Spec.Answer) {
		if strings.EqualFold(literalPart(line).literal, f.answer.noPath[0].literal) {
			return badSetting("no_path", `"no path"`, "%q is also a line of the answer", f.Spec.NoPath)
		}
	}
	return nil
}

// Walk returns the cells of a route, the start included.
func (m *Maze) Walk(r Route) []Point {
	cells := append(make([]Point, 0, len(r)+1), m.Start)
	for i, d := range r {
		cells = append(cells, cells[i].Toward(d.Heading()))
	}
	return cells
}

// answerGrid takes the empty route for no path.
func answerGrid(m *Maze, r Route) []byte {
	f := m.Grid
	if len(r) == 0 && f.AllowsNoPath() {
		return []byte(strings.TrimSpace(f.Spec.NoPath) + "\n")
	}
	return append(f.answer.fill(nil, func(text []byte, name string) []byte {
		switch name {
		case "grid":
			return bytes.TrimSuffix(f.inAnswer.write(text, m, m.Walk(r)), []byte("\n"))
		case "length":
			return append(text, FormatCost(m.Cost(r))...)
		}
		items, between := f.listItems(m, r)
		return append(text, strings.Join(items, between)...)
	}), '\n')
}

// FormatCost writes a whole number as such, and any other to two decimals.
func FormatCost(cost float64) string {
	return strings.TrimSuffix(strconv.FormatFloat(cost, 'f', 2, 64), ".00")
}

// CellName returns p as the setting cell writes it.
func (f *GridFormat) CellName(p Point) string {
	return string(f.answer.cell.fill(nil, func(text []byte, name string) []byte {
		n := p.Row
		if name == "col" {
			n = p.Col
		}
		return strconv.AppendInt(text, int64(n+f.Spec.First), 10)
	}))
}

// listItems returns a route as the answer's list has it.
func (f *GridFormat) listItems(m *Maze, r Route) (items []string, between string) {
	switch f.answer.list {
	case "cells":
		for _, p := range m.Walk(r) {
			items = append(items, f.CellName(p))
		}
		if slices.Contains(strings.Split(f.Spec.Answer, "\n"), "{cells}") {
			return items, "\n"
		}
	case "moves":
		for _, d := range r {
			items = append(items, f.Spec.Letters[int(d.Heading())*f.Spec.Moves/Headings])
		}
		if utf8.RuneCountInString(strings.Join(f.Spec.Letters, "")) == f.Spec.Moves {
			return items, ""
		}
	case "turns":
		for facing := f.Facing(); len(r) > 0; {
			h, n := r[0].Heading(), 1
			for n < len(r) && r[n] == r[0] {
				n++
			}
			items = append(items, [4][]string{nil, {"R"}, {"2R"}, {"L"}}[h.Turn(-int(facing))/2]...)
			if items, facing, r = append(items, "F"), h, r[n:]; n > 1 {
				items[len(items)-1] = strconv.Itoa(n) + "F"
			}
		}
	}
	return items, " "
}

// A Reply is the part of a program's output that matches the answer of a grid maze, or its no_path.
// Offsets are those of the whole output.
type Reply struct {
	From, To int // Of its lines.
	NoPath   bool

	Length   float64 // As stated, if the format has {length}.
	LengthAt int

	Grid PrintedGrid

	// Other is a second reading, if the grid's header could be the end of the part before it, or the blank lines between its rows could be rows.
	Other *Reply

	maze *Maze
	text []byte
	list span
}

// HasList reports whether the answer has {moves}, {turns} or {cells}.
func (f *GridFormat) HasList() bool { return f.answer.list != "" }

// Cells yields the cells that the list names, the first included, each with the offset of its
// item. They may lie anywhere, and a count may make them billions.
func (r *Reply) Cells() iter.Seq2[int, Point] {
	return func(yield func(int, Point) bool) {
		if r.list.len() == 0 {
			return
		}
		f, text := r.maze.Grid, r.text[:r.list.to]
		if f.answer.list == "cells" {
			for offset, p := range f.cellsIn(text, r.list.from) {
				if !yield(offset, p) {
					return
				}
			}
			return
		}
		at, h := r.maze.Start, f.Facing()
		if !yield(r.list.from, at) {
			return
		}
		for offset := r.list.from; offset < len(text); {
			var steps, size int
			h, steps, size = f.nextMove(text[offset:], h)
			for range steps {
				if at = at.Toward(h); !yield(offset, at) {
					return
				}
			}
			offset += max(1, size)
		}
	}
}

func (a *answerTemplate) filler(r rune) bool {
	if r < utf8.RuneSelf {
		return a.isFiller[r]
	}
	return strings.ContainsRune(a.fillers, r)
}

func (a *answerTemplate) inWord(r rune) bool { return r != '\n' && !a.filler(r) }

// nextMove reads the item of {moves} or {turns} that text begins with. Its size is 0 if there is none.
func (f *GridFormat) nextMove(text []byte, facing Heading) (h Heading, steps, size int) {
	if f.answer.list == "moves" {
		for i, name := range f.Spec.Letters {
			if !hasPrefixFold(text, name) {
				continue
			} else if next, size := utf8.DecodeRune(text[len(name):]); f.answer.runTogether || size == 0 || !f.answer.inWord(next) {
				return Heading(i * Headings / f.Spec.Moves), 1, len(name)
			}
		}
		return facing, 0, 0
	}
	count, digits := leadingNumber(text)
	if digits == 0 {
		count = 1
	} else {
		digits = len(text) - len(bytes.TrimLeft(text[digits:], " \t"))
	}
	if digits < len(text) && count < math.MaxInt32 {
		switch text[digits] | 0x20 {
		case 'f':
			return facing, count, digits + 1
		case 'l':
			return facing.Turn(count % 4 * -2), 0, digits + 1
		case 'r':
			return facing.Turn(count % 4 * 2), 0, digits + 1
		}
	}
	return facing, 0, 0
}

// leadingNumber returns the number that text begins with, or math.MaxInt32 if it is larger.
func leadingNumber(text []byte) (n, digits int) {
	for ; digits < len(text) && isDigit(text[digits]); digits++ {
		n = int(min(10*int64(n)+int64(text[digits]-'0'), math.MaxInt32))
	}
	return n, digits
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// cellsIn yields the cells that the numbers of text give, from an offset on.
func (f *GridFormat) cellsIn(text []byte, from int) iter.Seq2[int, Point] {
	return func(yield func(int, Point) bool) {
		var numbers [2]int
		for i, count, offset := from, 0, 0; i < len(text); i++ {
			n, digits := leadingNumber(text[i:])
			if digits == 0 {
				continue
			}
			// A dash that only joins two numbers or cells is no sign.
			if i > from && text[i-1] == '-' && (i-1 == from || strings.IndexByte("0123456789)]}", text[i-2]) < 0) {
				n = -n
			}
			numbers[count%2] = n - f.Spec.First
			if count++; count%2 == 1 {
				offset = i
			} else if row := slices.Index(f.answer.cell.names, "row"); !yield(offset, Point{numbers[row], numbers[1-row]}) {
				return
			}
			i += digits
		}
	}
}
