package picture

import (
	"fmt"
	"image"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/mouse"
)

func mouseStyle() style {
	// Many trips cost alike, and a mouse has to explore, so no one step of its walk is a departure.
	noDeparture := func(s Scene) Comparison { return Comparison{Route: s.Optimal} }
	return style{"walk", "goal", "crash", " of a mouse that knows the map", true, false, noDeparture, plotMouse}
}

// thinWalls is the plot of a mouse maze, whose points are half a cell apart.
type thinWalls struct {
	*diagram
	game                *mouse.Game
	walk, trip, optimum trail
}

// A trail is the points that a walk passed, and the half steps between them, each once.
type trail struct {
	visits []int32 // laid out like Maze.Cells
	steps  []stroke
}

func newTrail(m *maze.Maze, steps []mouse.Step) trail {
	t, drawn := trail{visits: make([]int32, len(m.Cells))}, make([]uint8, len(m.Cells)) // a bit for each heading
	at := m.Start
	for _, step := range steps {
		for !step.Reset && at != step.At {
			next := at.Toward(step.Heading)
			if drawn[m.Index(at)]>>step.Heading&1 == 0 {
				t.steps = append(t.steps, stroke{at, next})
			}
			drawn[m.Index(at)] |= 1 << step.Heading
			drawn[m.Index(next)] |= 1 << step.Heading.Turn(maze.Headings/2)
			t.visits[m.Index(next)]++
			at = next
		}
		at = step.At
	}
	return t
}

func plotMouse(d *diagram) plot {
	m := d.Maze
	s := &thinWalls{diagram: d, game: mouse.PlayUndrawn(m, d.Answer)}
	r := s.game.Replay()
	s.walk, s.trip = newTrail(m, r.Steps), newTrail(m, r.Steps[r.BestFrom:r.BestTo])
	s.optimum = newTrail(m, mouse.PlayUndrawn(m, m.Answer(d.Route)).Replay().Steps)

	s.addLandmark(start, m.Start)
	for _, goal := range m.Goals() {
		s.addLandmark(end, goal)
	}
	if len(r.Steps) > 0 && s.game.Trips == 0 {
		s.addLandmark(stopped, s.game.At)
	}
	crashed := map[maze.Point]bool{}
	for _, step := range r.Steps {
		if step.Crashed && !crashed[step.At] {
			crashed[step.At] = true
			s.addLandmark(fault, step.At)
		}
	}
	return s
}

func (s *thinWalls) isWall(p maze.Point) bool {
	return s.Maze.Contains(p) && s.Maze.At(p) == maze.Wall
}

func (s *thinWalls) visits(p maze.Point) int { return int(s.walk.visits[s.Maze.Index(p)]) }

func (s *thinWalls) layers() []layer {
	joins := func(d maze.Direction) func(int) bool {
		return func(i int) bool { return s.isWall(s.Maze.Point(i)) && s.isWall(s.Maze.Point(i).Step(d)) }
	}
	walls := mask{func(i int) bool { return s.Maze.Cells[i] == maze.Wall }, joins(maze.East), joins(maze.South)}
	line := func(i ink, width float64, label string, strokes iter.Seq[stroke]) layer {
		return layer{ink: i, width: width, label: label, strokes: strokes}
	}
	return []layer{
		{ink: wallInk, width: 0.2, square: true, strokes: walls.strokes(s.Maze)},
		line(paleWallInk, 0.3, "the mouse's walk", slices.Values(s.walk.steps)),
		line(pathInk, pathWidth, "its best trip", slices.Values(s.trip.steps)),
		line(bestInk, bestWidth, "optimal trip"+s.style.caveat, slices.Values(s.optimum.steps)),
	}
}

// postShapes draws a post by its walls: 1 for north, 2 for east, 4 for south and 8 for west.
var postShapes = strings.Split("·╵╶└╷│┌├╴┘─┴┐┤┬┼", "")

func (s *thinWalls) symbolAt(p maze.Point) symbol {
	switch trip, optimal := s.trip.visits[s.Maze.Index(p)] > 0, s.optimum.visits[s.Maze.Index(p)] > 0; {
	case s.isWall(p):
		return s.wallSymbol(p)
	case trip && !optimal && len(s.Route) > 0:
		return symbol{text: "o", colour: yellow, legend: "best trip off the optimal one", order: 4}
	case trip:
		return symbol{text: "*", colour: green, legend: "best trip", order: 3}
	case optimal && len(s.walk.steps) == 0:
		return symbol{text: "*", colour: green, legend: "optimal trip", order: 3}
	case optimal:
		return symbol{text: "+", colour: cyan, legend: "optimal trip only", order: 5}
	case s.visits(p) > 0:
		return symbol{text: ".", colour: faint, legend: "walked", order: 6}
	}
	return symbol{text: " "}
}

func (s *thinWalls) wallSymbol(p maze.Point) symbol {
	sides := 0
	for i, d := range maze.Directions() {
		if s.isWall(p.Step(d)) {
			sides |= 1 << i
		}
	}
	wall := symbol{text: postShapes[sides]}
	if s.isWall(p.Step(maze.East)) {
		wall.padding = "─"
	}
	return wall
}

func (s *thinWalls) remarks() []string {
	if s.game.Movements == 0 {
		return nil
	}
	x, y := s.Maze.XY(s.game.At)
	facing := [maze.Headings]string{"north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west"}
	return []string{fmt.Sprintf("The mouse ended in cell (%d, %d), facing %s.", x, y, facing[s.game.Heading])}
}

// The rulers give a cell's coordinates as the protocol does.

func (s *thinWalls) rowLabel(row int) string {
	_, y := s.Maze.XY(maze.Point{Row: row})
	return middleLabel(row, y)
}

func (s *thinWalls) columnLabel(col int, _ bool) string { return middleLabel(col, col/2) }

func middleLabel(line, coordinate int) string {
	if line%2 == 0 {
		return ""
	}
	return strconv.Itoa(coordinate)
}

func (s *thinWalls) describeView(view image.Rectangle) string {
	height, width := s.Maze.Size()
	west, south := s.Maze.XY(maze.Point{Row: view.Max.Y - 1, Col: view.Min.X})
	east, north := s.Maze.XY(maze.Point{Row: view.Min.Y + 1, Col: view.Max.X - 2})
	return fmt.Sprintf("Showing cells (%d, %d) to (%d, %d) of a maze %d wide and %d high.", west, south, east, north, width, height)
}
