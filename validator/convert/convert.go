// Package convert reads mazes in other people's forms: grids of text, Moving AI
// maps and black and white PNGs. It writes and checks a route in the form that was read,
// and turns such a maze into one of a kind. Where a file can mean two things, the
// error names the flag of the mazejudge command that sets the missing option.
package convert

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Form is a way of writing a maze down.
type Form string

// The forms that Read knows.
const (
	Text     Form = "grid"  // Rows of # and ., of # and spaces, or of 0 and 1.
	MovingAI Form = "map"   // A .map file of the Moving AI benchmarks.
	PNG      Form = "image" // Black and white, with square cells.
)

// Options say what a file leaves open. Each overrules the file.
type Options struct {
	Start, End *maze.Point
	Problem    *Problem // Gives the ends that Start and End do not.
	Wall       string   // "0" or "1" in a grid of those, "black" or "white" in a PNG.
	Scale      int      // The pixels on a side of a PNG's cell; 0 for the most that fit.

	solved bool // The file has a path in it.
}

// A Grid is a maze that was read.
type Grid struct {
	Form Form

	// Maze is of the kind potm, so a length counts cells. Its ends may be
	// anywhere: it can be solved and drawn, but only As gives one that can be written.
	Maze *maze.Maze

	// Notes say what was inferred, for the user to check.
	Notes []string

	sheet sheet
}

// Recognise returns the form that data resembles, or "" for none. Try maze.Parse first.
func Recognise(data []byte) Form {
	if bytes.HasPrefix(data, []byte(pngSignature)) {
		return PNG
	}
	text := maze.TidyText(data)
	switch {
	case isMap(text):
		return MovingAI
	case alphabetOf(text) != "":
		return Text
	}
	return ""
}

var readers = map[Form]func(data []byte, opts Options) (sheet, error){Text: readText, MovingAI: readMap, PNG: readPNG}

// Read reads a maze of any Form. The name is used in errors only. A text
// gives the same maze however it was saved, as in maze.Parse.
func Read(name string, data []byte, opts Options) (*Grid, error) {
	g := &Grid{Form: Recognise(data)}
	if err := g.read(data, opts); err != nil {
		return nil, inFile(name, err)
	}
	return g, nil
}

func (g *Grid) read(data []byte, opts Options) (err error) {
	switch {
	case g.Form == "":
		return errors.New("the file is not a maze of any known form; `mazejudge help convert` lists them")
	case opts.Scale != 0 && g.Form != PNG:
		return errors.New("--scale is for a PNG; leave it out")
	}
	g.sheet, err = readers[g.Form](data, opts)
	if err != nil {
		return err
	}
	g.Notes = g.sheet.notes
	g.Maze = maze.New(maze.Potm, len(g.sheet.rows), len(g.sheet.rows[0]))
	start, end, err := g.statedEnds(opts)
	if err != nil {
		return err
	}
	start, end = cmp.Or(start, g.sheet.start), cmp.Or(end, g.sheet.end)

	walls, note, err := g.sheet.walls(start, end)
	if err != nil {
		return err
	}
	if note != "" {
		g.Notes = append(g.Notes, note)
	}
	for row, symbols := range g.sheet.rows {
		cells := g.Maze.Row(row)
		for col, symbol := range symbols {
			if strings.IndexByte(walls, symbol) < 0 {
				cells[col] = maze.Floor
			}
		}
	}
	return g.placeEnds(start, end)
}

// A sheet is a file's cells before it is settled which are wall and where the ends are.
type sheet struct {
	rows       [][]byte    // One symbol a cell. All are equally long, and none is empty.
	start, end *maze.Point // As marked in the file.

	walls wallRule
	// text returns the file as text, with a star on each cell of a path.
	text func(path *maze.Maze) []byte
	// readAnswer returns the rows of an answer, in the same symbols and stars.
	readAnswer func(data []byte) ([][]byte, error)
	notes      []string

	// Of a PNG.
	scale      int
	whiteWalls bool
}

func (s sheet) at(p maze.Point) byte { return s.rows[p.Row][p.Col] }

// A wallRule returns the symbols that are wall, given the ends that are known so far.
type wallRule func(start, end *maze.Point) (symbols, note string, err error)

func alwaysWall(symbols string) wallRule {
	return func(_, _ *maze.Point) (string, string, error) { return symbols, "", nil }
}

// cellName names a cell as --start and --end do.
func cellName(p maze.Point) string { return fmt.Sprintf("%d,%d", p.Row+1, p.Col+1) }

var endNames = [2]string{"start", "end"}

// statedEnds returns the ends that opts give, which lie inside the maze. Either may be nil.
func (g *Grid) statedEnds(opts Options) (start, end *maze.Point, err error) {
	m := g.Maze
	start, end = opts.Start, opts.End
	if p := opts.Problem; p != nil {
		if p.Rows != m.Rows || p.Cols != m.Cols {
			return nil, nil, fmt.Errorf("the maze is %d wide and %d high, but the problem in --scen is for %+q, %d wide and %d high", m.Cols, m.Rows, p.Map, p.Cols, p.Rows)
		}
		start, end = cmp.Or(start, &p.Start), cmp.Or(end, &p.End)
	}
	for i, p := range [2]*maze.Point{start, end} {
		if p != nil && !m.Contains(*p) {
			return nil, nil, fmt.Errorf("the %s %s lies outside the %d rows and %d columns%s", endNames[i], cellName(*p), m.Rows, m.Cols, g.hint())
		}
	}
	return start, end, nil
}

// hint names the flags that change how a PNG is read.
func (g *Grid) hint() string {
	if g.Form != PNG {
		return ""
	}
	return fmt.Sprintf(" (a cell is %d by %[1]d pixels; --scale changes that, and --wall which colour is wall)", g.sheet.scale)
}

// placeEnds gives the maze its ends. Those that are nil are the gaps in its
// border, if it has just as many.
func (g *Grid) placeEnds(start, end *maze.Point) error {
	m, ends := g.Maze, [2]*maze.Point{start, end}
	var missing []int
	for i, p := range ends {
		if p == nil {
			missing = append(missing, i)
		} else if m.At(*p) == maze.Wall {
			return fmt.Errorf("the %s %s is a wall; --%[1]s takes ROW,COLUMN in cells from 1%[3]s", endNames[i], cellName(*p), g.hint())
		}
	}
	var gaps []maze.Point
	for p := range m.Border() {
		if m.At(p) != maze.Wall && (start == nil || p != *start) && (end == nil || p != *end) {
			gaps = append(gaps, p)
		}
	}
	if len(missing) > 0 && (len(gaps) != len(missing) || g.hasWideGap(gaps)) {
		return g.explainMissing(missing)
	}
	for n, i := range missing {
		ends[i] = &gaps[n]
		g.Notes = append(g.Notes, fmt.Sprintf("the %s is the gap in the border at %s", endNames[i], cellName(gaps[n])))
	}
	m.Start, m.End = *ends[0], *ends[1]
	return nil
}

// hasWideGap reports whether one of the gaps has more floor beside it in the border.
func (g *Grid) hasWideGap(gaps []maze.Point) bool {
	for p := range g.Maze.Border() {
		for _, d := range maze.Directions() {
			if g.Maze.At(p) != maze.Wall && slices.Contains(gaps, p.Step(d)) {
				return true
			}
		}
	}
	return false
}

func (g *Grid) explainMissing(missing []int) error {
	var names, flags []string
	for _, i := range missing {
		names, flags = append(names, endNames[i]), append(flags, "--"+endNames[i]+" ROW,COLUMN")
	}
	message := fmt.Sprintf("neither a mark nor a gap in the border tells the %s of these %d rows and %d columns: give %s",
		strings.Join(names, " and the "), g.Maze.Rows, g.Maze.Cols, strings.Join(flags, " and "))
	if g.Form == MovingAI {
		message += ", or --scen FILE"
	}
	return errors.New(message + g.hint())
}

// inFile adds a file's name to an error, which may be nil.
func inFile(name string, err error) error {
	var syntax *maze.SyntaxError
	switch {
	case errors.As(err, &syntax):
		syntax.File = name
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}
