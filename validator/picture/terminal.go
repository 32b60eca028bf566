package picture

import (
	"cmp"
	"image"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/pkg/twwidth"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Window is the room that a picture has in a terminal.
type Window struct {
	Columns, Rows int // in characters; 0 means 80 columns, and 100 rows
	Colour        bool
}

// However small the window, a picture takes so many columns and shows so many rows of the maze.
const leastColumns, leastRows = 20, 5

// Terminal draws s in text, with rulers and a legend of the symbols that it
// used. A maze too large for the window is cropped around the fault, else the
// departure from the optimum, else the start.
func Terminal(w io.Writer, s Scene, win Window) error {
	if err := s.check(); err != nil {
		return err
	}
	return newDiagram(s).writeText(w, win)
}

func (s *diagram) writeText(w io.Writer, win Window) error {
	win.Columns, win.Rows = max(leastColumns, cmp.Or(win.Columns, 80)), cmp.Or(win.Rows, 100)
	t := terminal{diagram: s, Window: win, landmarksOf: map[int]map[int]landmark{}}
	for _, l := range t.shown() {
		for _, p := range t.landmarks[l] {
			if t.landmarksOf[p.Row] == nil {
				t.landmarksOf[p.Row] = map[int]landmark{}
			}
			t.landmarksOf[p.Row][p.Col] = l
		}
	}

	// The legend depends on what is in view, and takes rows from the view.
	rows := min(s.Maze.Rows, max(leastRows, win.Rows))
	lines := t.draw(rows)
	for len(lines) > win.Rows && rows > leastRows {
		rows = max(leastRows, rows-(len(lines)-win.Rows))
		lines = t.draw(rows)
	}
	_, err := io.WriteString(w, strings.Join(append(lines, ""), "\n"))
	return err
}

type terminal struct {
	*diagram
	Window
	landmarksOf map[int]map[int]landmark // by row and column
}

// draw returns the lines of a picture that shows so many rows of the maze.
func (t terminal) draw(rows int) []string {
	gutter := max(len(t.rowLabel(1)), len(t.rowLabel(t.Maze.Rows-1))) + 1
	room := t.Columns - gutter
	width := 1
	if 2*t.Maze.Cols <= room {
		width = 2 // Cells are then about square.
	}
	view := t.view(rows, min(t.Maze.Cols, room))

	lines := []string{t.paint(faint, strings.Repeat(" ", gutter)+t.ruler(view, width))}
	var used []symbol
	for row := view.Min.Y; row < view.Max.Y; row++ {
		label := t.rowLabel(row)
		number := t.paint(faint, strings.Repeat(" ", max(0, gutter-1-len(label)))+label+" ")
		lines = append(lines, strings.TrimRight(t.line(number, row, view, width, &used), " "))
	}
	lines = append(lines, t.legend(used)...)

	remarks := t.remarks()
	if view.Dy() < t.Maze.Rows || view.Dx() < t.Maze.Cols {
		remarks = append(remarks, t.describeView(view))
	}
	for _, remark := range remarks {
		lines = append(lines, wrap(strings.Fields(remark), " ", t.Columns)...)
	}
	return lines
}

// view returns the cells to show, as nearly centred on what matters as the edges allow.
func (t terminal) view(rows, cols int) image.Rectangle {
	focus := cmp.Or(t.Fault, t.Departure, &t.Maze.Start)
	top := max(0, min(focus.Row-rows/2, t.Maze.Rows-rows))
	left := max(0, min(focus.Col-cols/2, t.Maze.Cols-cols))
	return image.Rect(left, top, left+cols, top+rows)
}

// line draws one row of the view after its number, and adds its symbols to used.
func (t terminal) line(number string, row int, view image.Rectangle, width int, used *[]symbol) string {
	var line strings.Builder
	line.Grow(len(number) + view.Dx()*width*len("█"))
	line.WriteString(number)
	landmarks, colour := t.landmarksOf[row], ""
	for col := view.Min.X; col < view.Max.X; col++ {
		sym := t.symbolAt(maze.Point{Row: row, Col: col})
		if l, found := landmarks[col]; found {
			sym = t.landmarkSymbol(l)
		}
		if sym.legend != "" && !slices.Contains(*used, sym) {
			*used = append(*used, sym)
		}
		if t.Colour && sym.colour != colour {
			line.WriteString(changeColour(colour, sym.colour))
			colour = sym.colour
		}
		if line.WriteString(sym.text); width > 1 {
			line.WriteString(cmp.Or(sym.padding, " "))
		}
	}
	line.WriteString(changeColour(colour, ""))
	return line.String()
}

func changeColour(from, to string) (codes string) {
	if from != "" {
		codes = "\x1b[m"
	}
	if to != "" {
		codes += "\x1b[" + to + "m"
	}
	return codes
}

// ruler labels the columns in view, as far as there is room. A label begins over its column.
func (t terminal) ruler(view image.Rectangle, width int) string {
	text := t.columnLabel(view.Min.X, true)
	for col := view.Min.X + 1; col < view.Max.X; col++ {
		at, label := (col-view.Min.X)*width, t.columnLabel(col, false)
		if label != "" && at > len(text) && at+len(label) <= view.Dx()*width {
			text += strings.Repeat(" ", at-len(text)) + label
		}
	}
	return text
}

// wrap joins items into lines of at most width characters, and splits no item.
func wrap(items []string, gap string, width int) []string {
	var lines []string
	for _, item := range items {
		if last := len(lines) - 1; last >= 0 && twwidth.Width(lines[last]+gap+item) <= width {
			lines[last] += gap + item
		} else {
			lines = append(lines, item)
		}
	}
	return lines
}

// paint gives text a colour, if the window has colour.
func (t terminal) paint(colour, text string) string {
	if !t.Colour {
		return text
	}
	return changeColour("", colour) + text + changeColour(colour, "")
}

func (t terminal) landmarkSymbol(l landmark) symbol {
	text := [landmarkCount]string{"k", "K", "?", "S", strings.ToUpper(t.style.end[:1]), "@", "!"}[l]
	colour := [landmarkCount]string{yellow, gold, magenta, strong, strong, magenta, alarm}[l]
	order := [landmarkCount]int{8, 9, 10, 1, 2, 11, 12}[l]
	return symbol{text: text, colour: colour, legend: t.label(l), order: order}
}

// legend explains some symbols. Those of one meaning share an item.
func (t terminal) legend(symbols []symbol) []string {
	slices.SortFunc(symbols, func(a, b symbol) int {
		return cmp.Or(a.order-b.order, cmp.Compare(a.text, b.text))
	})
	var items []string
	item := ""
	for i, s := range symbols {
		item += t.paint(s.colour, s.text) + " "
		if i+1 == len(symbols) || symbols[i+1].legend != s.legend {
			items, item = append(items, item+s.legend), ""
		}
	}
	return wrap(items, "   ", t.Columns)
}

// Colours are the terminal's own sixteen, which its theme keeps legible.
const (
	faint   = "90"
	green   = "32"
	yellow  = "33"
	cyan    = "36"
	red     = "31"
	strong  = "1"
	gold    = "1;33"
	magenta = "1;7;35"
	alarm   = "1;7;31"
)

// A symbol is how a terminal shows a cell.
type symbol struct {
	text    string
	padding string // fills a wide cell; a space if empty
	colour  string
	legend  string // "" for a symbol that needs none
	order   int    // in the legend
}
