package convert

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// From returns a maze of one of the kinds as a Grid, so that As can make it one
// of another. Of opts only the ends apply.
func From(m *maze.Maze, opts Options) (*Grid, error) {
	if err := m.CheckGrid(); err != nil {
		return nil, err
	}
	if opts.Wall != "" || opts.Scale != 0 {
		return nil, fmt.Errorf("--wall and --scale do not apply to a %s maze", m.Kind)
	}
	if len(m.Keys()) > 0 {
		return nil, errors.New("a maze with keys cannot be converted, since they would be lost")
	} else if m.Grid != nil && slices.Max(m.Cells) >= maze.Costly {
		return nil, errors.New("a maze with costly cells cannot be converted, since their costs would be lost")
	}
	g := &Grid{Form: Text, Maze: copyInto(maze.New(maze.Potm, m.Rows, m.Cols), m, 0)}
	g.sheet.rows = bytes.Fields(bytes.ReplaceAll(bytes.ReplaceAll(g.Maze.Bytes(), []byte(" "), []byte(".")), []byte("X"), []byte("#")))
	g.sheet.text = func(path *maze.Maze) []byte { return starred(g.sheet.rows, path) }
	g.sheet.readAnswer = answerReader(hashesAndDots)
	start, end, err := g.statedEnds(opts)
	if err == nil {
		err = g.placeEnds(cmp.Or(start, &m.Start), cmp.Or(end, &m.End))
	}
	if err != nil {
		return nil, err
	}
	return g, nil
}

type converter func(*maze.Maze) (m *maze.Maze, note string, err error)

var converters = maze.Table[converter]{
	maze.Potm:   asPotm,
	maze.Digits: asDigits,
	maze.Keys:   asKeys,
	maze.Mouse:  asMouse,
	maze.Grid:   func(from *maze.Maze) (*maze.Maze, string, error) { return asGrid(maze.DefaultGridFormat())(from) },
}

// As returns the maze as one of a kind, whatever its size. The note says what
// had to change, if that may change the length of an answer.
func (g *Grid) As(kind maze.Kind) (m *maze.Maze, note string, err error) {
	convert, err := converters.Of(kind)
	if err != nil {
		return nil, "", err
	}
	return g.as(convert)
}

// AsGrid is As, for a grid maze of any format.
func (g *Grid) AsGrid(f *maze.GridFormat) (m *maze.Maze, note string, err error) {
	return g.as(asGrid(f))
}

func (g *Grid) as(convert converter) (m *maze.Maze, note string, err error) {
	if err := g.Maze.CheckGrid(); err != nil {
		return nil, "", err
	}
	if g.Maze.Start == g.Maze.End {
		return nil, "", fmt.Errorf("the start and the end are both %s: choose another --start or --end", cellName(g.Maze.Start))
	}
	m, note, err = convert(g.Maze)
	if err == nil {
		err = m.Validate()
	}
	if err != nil {
		return nil, "", err
	}
	return m, note, nil
}

// copyInto gives m the floor and the ends of from, so many cells down and to the right.
func copyInto(m, from *maze.Maze, shift int) *maze.Maze {
	moved := func(p maze.Point) maze.Point { return maze.Point{Row: p.Row + shift, Col: p.Col + shift} }
	for row := range from.Rows {
		for col, c := range from.Row(row) {
			m.Set(moved(maze.Point{Row: row, Col: col}), min(c, maze.Floor))
		}
	}
	m.Start, m.End = moved(from.Start), moved(from.End)
	return m
}

func asKeys(from *maze.Maze) (*maze.Maze, string, error) {
	return copyInto(maze.New(maze.Keys, from.Rows, from.Cols), from, 0), "", nil
}

func asDigits(from *maze.Maze) (*maze.Maze, string, error) {
	side := max(from.Rows, from.Cols)
	return copyInto(maze.New(maze.Digits, side, side), from, 0), "", nil
}

func asGrid(f *maze.GridFormat) converter {
	return func(from *maze.Maze) (*maze.Maze, string, error) {
		rows, cols := from.Rows, from.Cols
		if f.Square() {
			rows, cols = max(rows, cols), max(rows, cols)
		}
		return copyInto(f.New(rows, cols), from, 0), "", nil
	}
}

// asPotm moves the ends into potm's own gaps, if they are next to them or can be once there is a border.
func asPotm(from *maze.Maze) (*maze.Maze, string, error) {
	m := copyInto(maze.New(maze.Potm, from.Rows, from.Cols), from, 0)
	if m.Validate() == nil {
		return m, "", nil
	}
	if !closeGaps(m) {
		m = copyInto(maze.New(maze.Potm, from.Rows+2, from.Cols+2), from, 1)
	}
	if m.Start != (maze.Point{Row: 1, Col: 1}) || m.End != (maze.Point{Row: m.Rows - 2, Col: m.Cols - 2}) {
		return nil, "", fmt.Errorf("a potm maze runs from its top left corner to its bottom right, not from %s to %s: choose those with --start and --end, or another --kind",
			cellName(from.Start), cellName(from.End))
	}
	m.Start, m.End = m.Start.Step(maze.North), m.End.Step(maze.South)
	m.Set(m.Start, maze.Floor)
	m.Set(m.End, maze.Floor)
	return m, "the start and the end are now the gaps that potm has in its border, which may add a cell each to the length", nil
}

// closeGaps walls up the border, and moves an end that was in it to the cell
// inside. It reports false, and may have spoilt m, unless each gap is a dead end.
func closeGaps(m *maze.Maze) bool {
	border := slices.Collect(m.Border())
	inside := func(p maze.Point) maze.Point {
		return maze.Point{Row: min(max(p.Row, 1), m.Rows-2), Col: min(max(p.Col, 1), m.Cols-2)}
	}
	for _, p := range border {
		in := inside(p)
		isCorner := in.Row != p.Row && in.Col != p.Col
		if m.At(p) != maze.Wall && (min(m.Rows, m.Cols) < 3 || isCorner || m.Ways(m.Index(p)) != 1 || m.At(in) == maze.Wall) {
			return false
		}
	}
	for _, p := range border {
		m.Set(p, maze.Wall)
	}
	m.Start, m.End = inside(m.Start), inside(m.End)
	return true
}

// asMouse takes every second row and column for the walls between the cells.
func asMouse(from *maze.Maze) (*maze.Maze, string, error) {
	m := copyInto(maze.New(maze.Mouse, from.Rows, from.Cols), from, 0)
	least, most := maze.Mouse.Sides()
	height, width := m.Size()
	if m.Rows%2 == 0 || m.Cols%2 == 0 || min(height, width) < least || max(height, width) > most || !closeGaps(m) {
		return nil, "", fmt.Errorf("a mouse maze needs a border of wall and odd sides from %d to %d, with cells and walls in turn; this one is %dx%d",
			2*least+1, 2*most+1, m.Rows, m.Cols)
	}
	for row := range m.Rows {
		for col := row % 2; col < m.Cols; col += 2 {
			if p := (maze.Point{Row: row, Col: col}); (m.At(p) == maze.Wall) != (row%2 == 0) {
				return nil, "", fmt.Errorf("a mouse maze has wall where row and column are both odd, and floor where both are even, but %s is otherwise", cellName(p))
			}
		}
	}
	switch {
	case m.Start != m.Middle(0, 0):
		return nil, "", fmt.Errorf("a mouse starts in the south-west cell: give --start %s", cellName(m.Middle(0, 0)))
	case m.End.Row%2 == 0 || m.End.Col%2 == 0 || m.End == m.Start:
		return nil, "", errors.New("a mouse's goal is another cell, whose row and column are both even: give one with --end")
	}
	m.SetGoals([]maze.Point{m.End})
	return m, "", nil
}
