package maze

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/validator/lazy"
)

// A row of text holds these values beside those of a Cell.
const (
	StartSymbol Cell = CellValues + iota
	EndSymbol
	MarkSymbol
	UnknownSymbol
	notACell  // A separator, or space that is no symbol.
	multibyte // Begins a character beyond ASCII.
)

// A symbolTable turns the rows of a maze, or of an answer, into cells and back.
type symbolTable struct {
	symbols   [UnknownSymbol]string
	ascii     [256]Cell
	others    map[rune]Cell
	separator string
	ends      [2]Cell // What the start and the end show; Wall for one that has no character.
}

func (t *symbolTable) set(symbols []symbolSetting, separator, ignored string) error {
	if strings.ContainsFunc(separator, func(r rune) bool { return r < ' ' && r != '\t' }) {
		return badSetting("separator", `","`, "%q has a control character", separator)
	}
	t.others, t.separator = map[rune]Cell{}, separator
	for c := range t.ascii {
		t.ascii[c] = [2]Cell{UnknownSymbol, multibyte}[c/utf8.RuneSelf]
	}
	assign := func(characters string, c Cell) {
		for _, r := range characters {
			if r < utf8.RuneSelf {
				t.ascii[r] = c
			} else {
				t.others[r] = c
			}
		}
	}
	assign(" \t"+separator+ignored, notACell)
	for i, s := range symbols {
		if err := checkSymbol(s, symbols[:i], separator); err != nil {
			return err
		}
		assign(s.text, s.cell)
		if t.symbols[s.cell] = s.text; s.cell == StartSymbol || s.cell == EndSymbol {
			t.ends[s.cell-StartSymbol] = s.cell
		}
	}
	return nil
}

// space returns the cell that a space stands for, if any. Such a row may have lost its end to an editor.
func (t *symbolTable) space() (c Cell, ok bool) { return t.ascii[' '], t.ascii[' '] != notACell }

func (t *symbolTable) isBlank(r rune) bool {
	return r == ' ' || r == '\n' || r < utf8.RuneSelf && t.ascii[r] == notACell
}

// next reads the character at the beginning of text.
func (t *symbolTable) next(text []byte) (c Cell, size int) {
	if c = t.ascii[text[0]]; c != multibyte {
		return c, 1
	}
	r, size := utf8.DecodeRune(text)
	if c, known := t.others[r]; known {
		return c, size
	}
	return UnknownSymbol, size
}

// read returns the cells of a line, up to the last that is not a space. It stops at one more than most.
func (t *symbolTable) read(line []byte, most int) []Cell {
	line = bytes.TrimRight(line, " \t\n")
	cells, n := make([]Cell, min(len(line), most+1)), 0
	for i := 0; i < len(line) && n < len(cells); i++ {
		c := t.ascii[line[i]]
		if c == multibyte {
			var size int
			c, size = t.next(line[i:])
			i += size - 1
		}
		if c != notACell {
			cells[n] = c
			n++
		}
	}
	return cells[:n]
}

// offsetOf returns where a column stands in the first line of text, or where that line ends.
func (t *symbolTable) offsetOf(text []byte, col int) (offset int) {
	for offset < len(text) && text[offset] != '\n' {
		c, size := t.next(text[offset:])
		if c != notACell {
			if col--; col < 0 {
				break
			}
		}
		offset += size
	}
	return offset
}

// misplaced returns the offset in a line of the first cell that the separator does not part from the one before, or -1.
func (t *symbolTable) misplaced(line []byte) int {
	const padding = " \t\""
	from, separator := -1, strings.Trim(t.separator, padding) // From the end of the last cell.
	if _, spaced := t.space(); spaced && t.separator == "" {
		from = 0
	}
	for i := 0; i < len(line); {
		c, size := t.next(line[i:])
		if c != notACell {
			if from >= 0 && string(line[from:i]) != t.separator && (from == i || t.separator == "" || string(bytes.Trim(line[from:i], padding)) != separator) {
				return i
			}
			from = i + size
		}
		i += size
	}
	return -1
}

// write appends the rows of m, with the characters of its ends and a mark on the cells of path.
func (t *symbolTable) write(text []byte, m *Maze, path []Point) []byte {
	shown := *m
	shown.Cells = slices.Clone(m.Cells)
	for _, p := range path {
		shown.Set(p, MarkSymbol)
	}
	for i, p := range [2]Point{m.Start, m.End} {
		if t.ends[i] != Wall {
			shown.Set(p, t.ends[i])
		}
	}
	text = slices.Grow(text, m.Rows*(m.Cols*(1+len(t.separator))+1))
	for row := range m.Rows {
		text = append(t.append(text, shown.Row(row), t.separator), '\n')
	}
	return text
}

func (t *symbolTable) append(text []byte, row []Cell, separator string) []byte {
	for col, c := range row {
		if separator != "" && col > 0 {
			text = append(text, separator...)
		}
		if symbol := t.symbols[min(c, MarkSymbol)]; len(symbol) == 1 {
			text = append(text, symbol[0])
		} else {
			text = append(text, symbol...)
		}
	}
	return text
}

var placeholder = lazy.Regexp(`\{(\w+)\}`)

// A template is a text with placeholders. It has one more literal than it has names.
type template struct{ literals, names []string }

func parseTemplate(key, example, text string, allowed ...string) (t template, err error) {
	t.literals = placeholder().Split(text, -1)
	for _, found := range placeholder().FindAllStringSubmatch(text, -1) {
		switch name := found[1]; {
		case !slices.Contains(allowed, name):
			return t, badSetting(key, example, "unknown placeholder {%s}; allowed: {%s}", name, strings.Join(allowed, "} {"))
		case t.has(name):
			return t, badSetting(key, example, "it has {%s} twice", name)
		}
		t.names = append(t.names, found[1])
	}
	if strings.Contains(text, `\n`) {
		return t, badSetting(key, example, `\n is a line end only between double quotes`)
	}
	return t, nil
}

func (t template) has(name string) bool { return slices.Contains(t.names, name) }

// fill appends the template, with what value appends for each placeholder.
func (t template) fill(text []byte, value func(text []byte, name string) []byte) []byte {
	for i, name := range t.names {
		text = value(append(text, t.literals[i]...), name)
	}
	return append(text, t.literals[len(t.names)]...)
}

// partsNumbers reports whether numbers in place of the placeholders could be read back.
func (t template) partsNumbers() bool {
	return !slices.Contains(t.literals[min(1, len(t.names)):len(t.names)], "") && !touchesDigit().MatchString(strings.Join(t.literals, "\x00"))
}

var touchesDigit = lazy.Regexp(`\d\x00|\x00\d`)

// A header is the lines before the grid.
type header struct {
	template
	pattern *regexp.Regexp
}

func (f *GridFormat) setHeader() (err error) {
	const example = `"{rows} {cols}\n{start_row} {start_col}\n{end_row} {end_col}"`
	h := &f.header
	h.template, err = parseTemplate("header", example, strings.TrimSpace(f.Spec.Header), "rows", "cols", "size", "start_row", "start_col", "end_row", "end_col")
	switch {
	case err != nil:
		return err
	case !h.partsNumbers():
		return badSetting("header", example, "its numbers would run together")
	case h.has("size") && (h.has("rows") || h.has("cols")):
		return badSetting("header", `"{size}"`, "{size} stands for both {rows} and {cols}")
	}
	for i, e := range f.Ends() {
		if key := endKeys[i]; e == "header" && !(h.has(key+"_row") && h.has(key+"_col")) {
			return badSetting("header", example, `%s = "header" needs {%[1]s_row} and {%[1]s_col}`, key)
		}
	}
	pieces := make([]string, len(h.literals))
	for i, literal := range h.literals {
		pieces[i] = `\s*?` + strings.Join(strings.Fields(regexp.QuoteMeta(literal)), `\s*`) + `\s*?`
		if literal != "" && strings.TrimSpace(literal) == "" {
			pieces[i] = `\s+`
		}
	}
	h.pattern, err = regexp.Compile(`(?i)\A` + strings.Join(pieces, `(\d+)`) + `[ \t]*(?:\n|\z)`)
	return err
}

// Square reports whether every maze must be one.
func (f *GridFormat) Square() bool { return f.header.has("size") }

// HeaderOf returns the header of m, with its last line end, or nothing if the format has none.
func (f *GridFormat) HeaderOf(m *Maze) []byte {
	text := f.header.fill(nil, func(text []byte, name string) []byte {
		return strconv.AppendInt(text, int64(f.headerValue(m, name)), 10)
	})
	if len(text) == 0 {
		return nil
	}
	return append(text, '\n')
}

func (f *GridFormat) headerValue(m *Maze, name string) int {
	first := f.Spec.First
	return map[string]int{"rows": m.Rows, "cols": m.Cols, "size": m.Rows,
		"start_row": m.Start.Row + first, "start_col": m.Start.Col + first, "end_row": m.End.Row + first, "end_col": m.End.Col + first}[name]
}

func writeGrid(m *Maze) []byte { return m.Grid.inMaze.write(m.Grid.HeaderOf(m), m, nil) }

var plainGrid = lazy.Regexp(`\A\s*\d+ +\d+ *\n\s*[#.SE]+ *(\n|\z)`)

func claimsGrid(s source) bool {
	return plainGrid().Match(s) && bytes.IndexByte(s, 'S') >= 0 && bytes.IndexByte(s, 'E') >= 0
}

// Parse is the package's Parse, for a maze of this format.
func (f *GridFormat) Parse(name string, data []byte) (*Maze, error) {
	return parseFile(name, data, f.parse)
}

// ReadRows reads a maze as Parse does, but leaves its ends to the caller. The error is a *SyntaxError.
func (f *GridFormat) ReadRows(data []byte) (*PrintedGrid, error) {
	r, err := f.readRows(TidyText(data))
	if err != nil {
		return nil, err
	}
	for _, line := range r.lines {
		// With no ends to check it against, an empty line is more likely a slip than a row that cuts through every wall.
		if len(bytes.Trim(r.source[line.from:line.to], "\n"+punctuation)) == 0 {
			return nil, r.errorAt(lineStart(r.source, line.from), "a blank line inside the maze; remove it, or fill it with spaces if it is a row of floor")
		}
	}
	return &r.grid, nil
}

// punctuation is what a spreadsheet may put round the cells of a maze file.
const punctuation = `,;"`

// A formatReader reads one maze of a GridFormat.
type formatReader struct {
	source
	*GridFormat
	stated map[string]int // By the header.
	lines  []span
	grid   PrintedGrid
	ends   [2]landmark
	maze   *Maze
}

func (f *GridFormat) readRows(s source) (*formatReader, *SyntaxError) {
	r := &formatReader{source: s, GridFormat: f, stated: map[string]int{}}
	if err := r.findLines(); err != nil {
		return nil, err
	}
	return r, r.readCells()
}

func (f *GridFormat) parse(s source) (*Maze, *SyntaxError) {
	r, err := f.readRows(s)
	if err != nil {
		return nil, err
	}
	for _, step := range []func() *SyntaxError{r.fillMaze, r.checkMargins, r.placeEnds} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return r.maze, nil
}

// readHeader returns the offset of the line after it.
func (r *formatReader) readHeader() (int, *SyntaxError) {
	if len(r.header.names) == 0 && r.header.literals[0] == "" {
		return 0, nil
	}
	found := r.header.pattern.FindSubmatchIndex(r.source)
	if found == nil {
		return 0, r.errorAt(r.skipSpace(0), "expected the header %q", r.Spec.Header)
	}
	for i, name := range r.header.names {
		word := span{found[2*i+2], found[2*i+3]}
		r.stated[name] = r.number(word)
		switch isSide := !strings.Contains(name, "_"); {
		case r.stated[name] > MaxSide || word.len() > 9:
			return 0, r.tooLarge(word.from)
		case r.stated[name] == 0 && isSide:
			return 0, r.errorAt(word.from, "{%s} is 0", name)
		}
	}
	return found[1], nil
}

func (r *formatReader) findLines() *SyntaxError {
	s := r.source
	offset, err := r.readHeader()
	if err != nil {
		return err
	}
	want := cmp.Or(r.stated["rows"], r.stated["size"])
	_, spaced := r.inMaze.space()
	first, last := len(s)-len(bytes.TrimLeftFunc(s[offset:], r.inMaze.isBlank)), len(bytes.TrimRightFunc(s, r.inMaze.isBlank))
	hasHeader := offset > 0
	if !spaced || want == 0 { // Otherwise a blank line may be a row.
		offset = bytes.LastIndexByte(s[:first], '\n') + 1
	}
	indent := MaxSide
	for line := range bytes.Lines(s[offset:]) {
		if offset >= last && (!spaced || len(r.lines) >= want) {
			break
		} else if len(r.lines) == MaxSide {
			return s.tooLarge(offset)
		}
		if text := bytes.TrimLeft(line, " \t\n"); len(text) > 0 {
			indent = min(indent, len(line)-len(text))
		}
		r.lines, offset = append(r.lines, span{offset, offset + len(line)}), offset+len(line)
	}
	if top := s.skipSpace(0); hasHeader {
		indent = min(indent, top-bytes.LastIndexByte(s[:top], '\n')-1)
	}
	for i, row := range r.lines {
		r.lines[i].from = min(row.from+indent, row.to-1)
	}
	switch {
	case want > 0 && len(r.lines) != want:
		return s.errorAt(last, "expected %d rows, as the header says, found %d", want, len(r.lines))
	case first >= last && (want == 0 || !spaced):
		return s.errorAt(last, "the file holds no maze")
	}
	return nil
}

func (r *formatReader) readCells() *SyntaxError {
	s, g := r.source, &r.grid
	*g = PrintedGrid{symbols: &r.inMaze, text: s, cols: cmp.Or(r.stated["cols"], r.stated["size"])}
	_, spaced := g.symbols.space()
	why, ragged := "as the header says", g.cols == 0 && spaced
	for i, e := range r.Ends() {
		r.ends[i] = landmark{name: fmt.Sprintf("%s (%s)", endKeys[i], e), point: new(Point), found: !e.IsSymbol()}
	}
	for row, line := range r.lines {
		text := bytes.TrimRight(s[line.from:line.to], " \t\n")
		if r.Spec.Separator == "" {
			text = bytes.TrimRightFunc(text, g.symbols.isBlank)
		}
		cells := g.symbols.read(text, MaxSide)
		if g.rows = append(g.rows, printedRow{offset: line.from, cells: cells}); g.cols == 0 || ragged {
			g.cols, why = max(g.cols, len(cells)), "like the first"
		}
		offsetOf := func(col int) int { return g.OffsetOf(Point{row, col}) }
		for col, c := range cells {
			if c == UnknownSymbol {
				err := s.unexpected(offsetOf(col), "one of "+strconv.Quote(strings.Join(g.symbols.symbols[:], "")))
				if bytes.HasPrefix(s[offsetOf(col):], []byte(r.Spec.Mark)) {
					err.Cause += ": this maze already has a path in it"
				}
				return err
			} else if c >= StartSymbol {
				if err := r.ends[c-StartSymbol].note(s, offsetOf(col), Point{row, col}); err != nil {
					return err
				}
			}
		}
		if len(text) != len(cells) || r.Spec.Separator != "" {
			if at := g.symbols.misplaced(text); at >= 0 {
				return s.errorAt(line.from+at, "the cells are not all separated alike, with one character each and %q between them", r.Spec.Separator)
			}
		}
		switch {
		case len(cells) > MaxSide:
			return s.tooLarge(offsetOf(MaxSide))
		case len(cells) > g.cols:
			return s.errorAt(offsetOf(g.cols), "expected a row of %d cells, %s, found a longer one", g.cols, why)
		case len(cells) == 0 && !spaced:
			return s.errorAt(line.from, "a blank line inside the maze")
		case len(cells) < g.cols && !spaced:
			return s.errorAt(offsetOf(g.cols), "expected a row of %d cells, %s, found %d", g.cols, why, len(cells))
		}
	}
	if g.cols == 0 {
		return s.errorAt(r.lines[0].from, "the first row has no cells")
	}
	return nil
}

func (r *formatReader) fillMaze() *SyntaxError {
	m := r.New(len(r.lines), r.grid.cols)
	for row := range m.Rows {
		copy(m.Row(row), r.grid.Row(row))
	}
	r.maze, m.Start, m.End = m, *r.ends[0].point, *r.ends[1].point
	for _, p := range [2]Point{m.Start, m.End} {
		if m.At(p) >= StartSymbol {
			m.Set(p, Floor)
		}
	}
	return r.require(r.lines[0].from, r.ends[:]...)
}

// checkMargins refuses the spaces that were dropped along a whole side, if as floor they would move an
// end or join two openings. Without a size in the header, they cannot be told from those that an editor left.
func (r *formatReader) checkMargins() *SyntaxError {
	s, m, ends := r.source, r.maze, r.Ends()
	if space, spaced := r.inMaze.space(); !spaced || space == Wall || slices.ContainsFunc(ends[:], func(e End) bool { _, isGap := e.Gap(); return isGap }) {
		return nil
	}
	spaceAt := func(line, col int) bool {
		return bytes.HasPrefix(s[line+r.inMaze.offsetOf(s[line:], col):], []byte(" "))
	}
	top, bottom := lineStart(s, r.lines[0].from), r.lines[m.Rows-1]
	above := lineStart(s, max(0, top-1))
	anyRows, anyCols := r.stated["rows"]+r.stated["size"] == 0, r.stated["cols"]+r.stated["size"] == 0
	openings := 0
	for _, margin := range []struct {
		side    Direction
		name    string
		offset  int
		dropped bool
	}{
		{North, "first row", above, anyRows && above < top && s.skipSpace(above) >= top && spaceAt(above, m.Cols-1)},
		{South, "last row", bottom.to, anyRows && spaceAt(bottom.to, m.Cols-1)},
		{West, "first column", top, r.lines[0].from > top && s.skipSpace(0) >= top},
		{East, "last column", r.lines[0].to - 1, anyCols && !slices.ContainsFunc(r.lines, func(row span) bool { return !spaceAt(row.from, m.Cols) })},
	} {
		if !margin.dropped {
			continue
		}
		before := Wall
		for _, p := range m.Side(margin.side) {
			if m.At(p) != Wall && before != Floor {
				openings++
			}
			before = m.At(p)
		}
		if openings > 1 || !ends[0].IsSymbol() || !ends[1].IsSymbol() {
			return s.errorAt(margin.offset, "the %s is all spaces, which may be floor or a margin; delete it, or draw a wall in it or beyond it", margin.name)
		}
	}
	return nil
}

// placeEnds finds the ends that have no character.
func (r *formatReader) placeEnds() *SyntaxError {
	m := r.maze
	errorIn := func(p Point, format string, args ...any) *SyntaxError {
		return r.errorAt(r.grid.OffsetOf(p), format, args...)
	}
	for i, p := range [2]*Point{&m.Start, &m.End} {
		e, key := r.Ends()[i], endKeys[i]
		if corner, ok := e.Corner(m); ok {
			*p = corner
		} else if e == "header" {
			*p = Point{r.stated[key+"_row"] - r.Spec.First, r.stated[key+"_col"] - r.Spec.First}
		} else if side, ok := e.Gap(); ok {
			cells := m.Side(side)
			gaps := slices.DeleteFunc(slices.Clone(cells), func(p Point) bool { return m.At(p) == Wall })
			if len(gaps) != 1 {
				return errorIn(append(gaps, cells[0])[min(1, len(gaps))], "the %s is %s, but that side has %d gaps, not one", key, e, len(gaps))
			}
			*p = gaps[0]
		}
		if !m.Contains(*p) {
			return r.errorAt(r.skipSpace(0), "the header puts the %s outside the grid, whose first row and column are %d", key, r.Spec.First)
		} else if m.At(*p) == Wall {
			return errorIn(*p, "the %s (%s) is a wall", key, e)
		}
	}
	if m.Start == m.End {
		return errorIn(m.Start, "the start and the end are the same cell")
	}
	for _, name := range r.header.names {
		if found := r.headerValue(m, name); found != r.stated[name] {
			return r.errorAt(r.skipSpace(0), "the header gives {%s} as %d, but it is %d", name, r.stated[name], found)
		}
	}
	return nil
}
