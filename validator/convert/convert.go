// Package convert reads mazes in other people's forms: grids of text, Moving AI
// maps and black and white PNGs. It writes a route in the form that was read, and
// turns such a maze into one of a kind. Where a file can mean two things, the
// error names the flag of the mazejudge command that sets the missing option.
package convert

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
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

// A sheet is a file's cells before it is settled which are wall and where the ends are.
type sheet struct {
	rows       [][]byte    // One symbol a cell. All are equally long, and none is empty.
	start, end *maze.Point // As marked in the file.

	walls wallRule
	// text returns the file as text, with a star on each cell of a path.
	text func(path *maze.Maze) []byte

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

func (g *Grid) read(data []byte, opts Options) (err error) {
	switch {
	case g.Form == "":
		return errors.New("the file is not a maze of any known form")
	case opts.Scale != 0 && g.Form != PNG:
		return errors.New("--scale is for a PNG")
	}
	if g.sheet, err = readers[g.Form](data, opts); err != nil {
		return err
	}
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

// Answer returns the maze as text with a * on each cell of a route. A text keeps
// its layout and its marks, and a PNG becomes a grid of # and dots.
func (g *Grid) Answer(r maze.Route) []byte { return g.sheet.text(g.path(r)) }

// path returns a maze whose floor is the cells of r, as far as it can be walked.
func (g *Grid) path(r maze.Route) *maze.Maze {
	path, at := maze.New(maze.Potm, g.Maze.Rows, g.Maze.Cols), g.Maze.Start
	path.Set(at, maze.Floor)
	_, steps := g.Maze.Follow(r)
	for _, d := range r[:steps] {
		at = at.Step(d)
		path.Set(at, maze.Floor)
	}
	return path
}

// starred returns rows of symbols, with stars on the floor of path.
func starred(rows [][]byte, path *maze.Maze) []byte {
	var text []byte
	for row, symbols := range rows {
		first := len(text)
		text = append(append(text, symbols...), '\n')
		for col, c := range path.Row(row) {
			if c == maze.Floor {
				text[first+col] = '*'
			}
		}
	}
	return text
}
