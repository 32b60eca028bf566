// Package convert reads mazes in other people's forms: grids of text, Moving AI
// maps and black and white PNGs. It writes a route in the form that was read, and
// turns such a maze into one of a kind. Where a file can mean two things, the
// error names the flag of the mazejudge command that sets the missing option.
package convert

import (
	"bytes"
	"cmp"
	"errors"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
)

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
		return errors.New("the file is not a maze of any known form")
	case opts.Scale != 0 && g.Form != PNG:
		return errors.New("--scale is for a PNG")
	}
	g.sheet, err = readers[g.Form](data, opts)
	if err != nil {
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
