package picture

import (
	"fmt"
	"image"
	"strconv"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// heats gives the tint of the cells that a walk entered so often.
var heats = []struct {
	least, most int
	ink         ink
	label       string
}{
	{2, 2, 0xffe9b8, "2 visits"},
	{3, 4, 0xffbf73, "3 or 4 visits"},
	{5, manyVisits, 0xf07f5e, "5 visits or more"},
}

// fineSide is the size from which a thin line is lost among dark walls.
const fineSide = 150

func (s *blocks) layers() []layer {
	has := func(bits trace) func(int) bool { return func(i int) bool { return s.traces[i]&bits != 0 } }
	walls := s.filled(wallInk, "", func(i int) bool { return s.Maze.Cells[i] == maze.Wall })
	path := layer{pathInk, pathWidth, "the entry's " + s.style.path, false, mask{has(visitBits), has(pathEast), has(pathSouth)}.strokes(s.Maze)}
	best := layer{bestInk, bestWidth, s.best() + s.style.caveat, false, mask{has(onBest), has(bestEast), has(bestSouth)}.strokes(s.Maze)}
	if max(s.Maze.Rows, s.Maze.Cols) >= fineSide && s.traces != nil {
		walls.ink, path.ink = paleWallInk, deepPathInk
		path.width, best.width = 1, 0.5
	}
	if len(s.Marked) == 0 {
		best.width *= 2
	}

	layers := []layer{walls}
	if len(s.Marked) > 0 && s.style.ordered {
		path.width *= 0.7 // It leaves room for the heat to show.
		for _, h := range heats {
			layers = append(layers, s.filled(h.ink, h.label, func(i int) bool {
				return h.least <= s.traces[i].visits() && s.traces[i].visits() <= h.most
			}))
		}
	}
	if len(s.Marked) > 0 {
		layers = append(layers, path)
	}
	if len(s.Route) > 0 {
		layers = append(layers, best)
	}
	return layers
}

func (s *blocks) filled(i ink, label string, covers func(int) bool) layer {
	return layer{i, 1, label, true, mask{covers: covers, east: func(i int) bool { return covers(i + 1) }}.strokes(s.Maze)}
}

func (s *blocks) symbolAt(p maze.Point) symbol {
	kind, trace := s.style, s.at(p)
	switch visits := trace.visits(); {
	case visits == manyVisits:
		return symbol{text: "+", colour: red, legend: fmt.Sprintf("%d visits or more", manyVisits), order: 6}
	case visits > 1:
		return symbol{text: strconv.Itoa(visits), colour: yellow, legend: "visits", order: 5}
	case visits == 1 && len(s.Route) > 0 && trace&onBest == 0:
		return symbol{text: "o", colour: yellow, legend: kind.path + " off the " + s.best(), order: 4}
	case visits == 1:
		return symbol{text: "*", colour: green, legend: kind.path, order: 3}
	case trace&onBest != 0 && len(s.Marked) == 0:
		return symbol{text: "*", colour: green, legend: s.best(), order: 3}
	case trace&onBest != 0 && s.Cut:
		return symbol{text: ".", colour: cyan, legend: s.best(), order: 7}
	case trace&onBest != 0:
		return symbol{text: ".", colour: cyan, legend: s.best() + " not taken", order: 7}
	case s.Maze.At(p) == maze.Wall:
		return symbol{text: "█", padding: "█", colour: faint}
	}
	return symbol{text: " "}
}

func (s *blocks) rowLabel(row int) string { return strconv.Itoa(row + 1) }

// columnLabel numbers the first column in view and every tenth.
func (s *blocks) columnLabel(col int, first bool) string {
	if first || (col+1)%10 == 0 {
		return strconv.Itoa(col + 1)
	}
	return ""
}

func (s *blocks) describeView(view image.Rectangle) string {
	return fmt.Sprintf("Showing lines %d-%d of %d, columns %d-%d of %d.",
		view.Min.Y+1, view.Max.Y, s.Maze.Rows, view.Min.X+1, view.Max.X, s.Maze.Cols)
}
