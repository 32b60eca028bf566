package picture

import (
	"fmt"
	"image"
	"iter"
	"slices"
	"strconv"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A trace says what passes through one cell. A step between two cells is
// recorded in the western or northern one.
type trace uint8

const (
	visitBits trace = 7 // how often the entry was there, up to manyVisits
	onBest    trace = 4 << iota
	pathEast
	pathSouth
	bestEast
	bestSouth
)

const manyVisits = int(visitBits)

func (t trace) visits() int { return int(t & visitBits) }

// blocks is the plot of a maze whose walls fill whole cells.
type blocks struct {
	*diagram
	traces []trace // laid out like Maze.Cells; nil for a bare maze

	pathDiagonals, bestDiagonals []stroke
	terrains                     []terrain
}

func plotBlocks(d *diagram) plot {
	s, m := &blocks{diagram: d, terrains: terrainsOf(d.Maze)}, d.Maze
	if len(s.Marked) > 0 || len(s.Route) > 0 {
		s.traces = make([]trace, len(m.Cells))
	}
	s.tracePath()
	p := m.Start
	for _, d := range s.Route {
		next := p.Toward(d.Heading())
		s.traces[m.Index(p)] |= onBest
		s.traces[m.Index(next)] |= onBest
		if d.Heading()%2 == 1 {
			s.bestDiagonals = append(s.bestDiagonals, stroke{p, next})
		} else {
			s.link(p, next, bestEast, bestSouth)
		}
		p = next
	}
	s.placeLandmarks()
	return s
}

func (s *blocks) tracePath() {
	for _, p := range s.Marked {
		if s.at(p).visits() < manyVisits {
			s.traces[s.Maze.Index(p)]++
		}
	}
	if s.style.ordered {
		for i := 1; i < len(s.Marked); i++ {
			s.link(s.Marked[i-1], s.Marked[i], pathEast, pathSouth)
		}
		return
	}
	for _, p := range s.Marked {
		for _, n := range [2]maze.Point{p.Step(maze.East), p.Step(maze.South)} {
			if s.at(n).visits() > 0 {
				s.link(p, n, pathEast, pathSouth)
			}
		}
		// A diagonal is drawn only between marks that nothing else joins.
		for h := maze.Heading(3); h <= 5 && s.Maze.Grid.Diagonals(); h += 2 {
			if n := p.Toward(h); s.Maze.CanStep(p, h) && s.at(n).visits() > 0 && s.at(p.Toward(h-1)).visits()+s.at(p.Toward(h+1)).visits() == 0 {
				s.pathDiagonals = append(s.pathDiagonals, stroke{p, n})
			}
		}
	}
}

func (s *blocks) link(a, b maze.Point, east, south trace) {
	way := south
	if a.Row == b.Row {
		way = east
	}
	s.traces[min(s.Maze.Index(a), s.Maze.Index(b))] |= way
}

func (s *blocks) placeLandmarks() {
	s.addLandmark(start, s.Maze.Start)
	s.addLandmark(end, s.Maze.End)
	for _, key := range s.Maze.Keys() {
		if s.at(key).visits() > 0 {
			s.addLandmark(keyTaken, key)
		} else {
			s.addLandmark(keyLeft, key)
		}
	}
	if last := len(s.Marked) - 1; s.style.ordered && !s.Cut && last > 0 && s.Marked[last] != s.Maze.End {
		s.addLandmark(stopped, s.Marked[last])
	}
	if s.Departure != nil {
		s.addLandmark(departed, *s.Departure)
	}
	if s.Fault != nil {
		s.addLandmark(fault, *s.Fault)
	}
}

// at returns the trace of a cell of the maze or of its frame.
func (s *blocks) at(p maze.Point) trace {
	if s.traces == nil {
		return 0
	}
	return s.traces[s.Maze.Index(p)]
}

func (s *blocks) visits(p maze.Point) int { return s.at(p).visits() }

// beneath names what stands in a cell, since a terminal shows only the fault there.
func (s *blocks) beneath(p maze.Point) string {
	switch {
	case p == s.Maze.Start:
		return ", on the start"
	case p == s.Maze.End:
		return ", on the " + s.style.end
	case s.Maze.At(p) == maze.Key:
		return ", on a key"
	}
	return ""
}

func (s *blocks) remarks() []string {
	var remarks []string
	if s.Cut {
		remarks = append(remarks, s.cutNotice())
	}
	if s.Fault != nil {
		remarks = append(remarks, fmt.Sprintf("The fault is at %s%s.", place(*s.Fault), s.beneath(*s.Fault)))
	}
	switch {
	case s.Step > 0:
		// The route may pass the same cell at another time, so say what it does instead.
		goal := "the key at " + place(s.Goal)
		if s.Goal == s.Maze.End {
			goal = "the exit"
		}
		remarks = append(remarks, fmt.Sprintf("Step %d, to %s, leaves the %s%s, which heads for %s.",
			s.Step, place(*s.Departure), s.best(), s.style.caveat, goal))
	case s.Departure != nil:
		remarks = append(remarks, fmt.Sprintf("The path leaves the %s at %s.", s.best(), place(*s.Departure)))
	}
	return remarks
}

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
	path.strokes, best.strokes = andThen(path.strokes, s.pathDiagonals), andThen(best.strokes, s.bestDiagonals)
	if max(s.Maze.Rows, s.Maze.Cols) >= fineSide && s.traces != nil {
		walls.ink, path.ink = paleWallInk, deepPathInk
		path.width, best.width = 1, 0.5
	}
	if len(s.Marked) == 0 {
		best.width *= 2
	}

	layers := []layer{walls}
	for _, t := range s.terrains {
		layers = append(layers, s.filled(t.ink, t.label, func(i int) bool { return t.holds(s.Maze.Cells[i]) }))
	}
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

func andThen(first iter.Seq[stroke], rest []stroke) iter.Seq[stroke] {
	return func(yield func(stroke) bool) {
		for s := range first {
			if !yield(s) {
				return
			}
		}
		slices.Values(rest)(yield)
	}
}

// A terrain is the cells of some costs, which are drawn alike.
type terrain struct {
	cells        uint64 // a bit for each maze.Cell
	ink          ink
	shade, label string
}

func (t terrain) holds(c maze.Cell) bool { return t.cells>>c&1 == 1 }

// terrainsOf divides the costs of a maze, other than 1, among as many shades as can be told apart.
func terrainsOf(m *maze.Maze) (terrains []terrain) {
	if m.Grid == nil {
		return nil
	}
	shades := []terrain{{ink: 0xf0e2b6, shade: "░"}, {ink: 0xdcbf80, shade: "▒"}, {ink: 0xbf9a5a, shade: "▓"}}
	costs := m.Grid.Costs()
	distinct := slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(costs))), func(cost float64) bool { return cost == 1 })
	for band := range slices.Chunk(distinct, max(1, (len(distinct)+len(shades)-1)/len(shades))) {
		t := shades[len(terrains)]
		if t.label = fmt.Sprint("cost ", band[0]); len(band) > 1 {
			t.label += fmt.Sprint(" to ", band[len(band)-1])
		}
		for c, cost := range costs {
			if slices.Contains(band, cost) {
				t.cells |= 1 << c
			}
		}
		terrains = append(terrains, t)
	}
	return terrains
}

func (s *blocks) filled(i ink, label string, covers func(int) bool) layer {
	return layer{i, 1, label, true, mask{covers: covers, east: func(i int) bool { return covers(i + 1) }}.strokes(s.Maze)}
}

func (s *blocks) symbolAt(p maze.Point) symbol {
	kind, trace := &s.style, s.at(p)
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
	for _, t := range s.terrains {
		if t.holds(s.Maze.At(p)) {
			return symbol{text: t.shade, padding: t.shade, colour: yellow, legend: t.label, order: 13}
		}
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
