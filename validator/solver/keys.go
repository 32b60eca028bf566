package solver

import (
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver/internal/tour"
)

// solveKeys returns the shortest route that it can find for a player who knows
// the whole map. The exit is locked, so no route crosses it.
func solveKeys(m *maze.Maze) (Solution, error) {
	if len(m.Cells) > maxWholeCells {
		return solveHugeKeys(m)
	}
	var cells []int32
	vertex := slices.Repeat([]int32{unreached}, len(m.Cells))
	for cell := range m.Reachable(m.Index(m.End)) {
		vertex[cell], cells = int32(len(cells)), append(cells, int32(cell))
	}
	return shortestTour(m, cells, func(cell int) int32 { return vertex[cell] })
}

const unreached = -1

// shortestTour solves m on the given cells alone. Vertex returns the position of
// a cell among them, or unreached.
func shortestTour(m *maze.Maze, cells []int32, vertex func(cell int) int32) (Solution, error) {
	var stops []int32 // The exit, and then the keys.
	for _, p := range append([]maze.Point{m.End}, m.Keys()...) {
		if vertex(m.Index(p)) == unreached {
			return Solution{}, explainUnreachable(m, p)
		}
		stops = append(stops, vertex(m.Index(p)))
	}
	graph := make(tour.Graph, len(cells))
	for v, cell := range cells {
		for side, next := range m.Neighbours(int(cell)) {
			graph[v][side] = vertex(next)
		}
	}
	at := vertex(m.Index(m.Start))
	walk, lowerBound := tour.Shortest(graph, at, stops[0], stops[1:])
	route := make(maze.Route, len(walk))
	for i, v := range walk {
		route[i], at = maze.Directions()[slices.Index(graph[at][:], v)], v
	}
	return Solution{Route: route, Length: len(route), LowerBound: lowerBound, Proven: lowerBound == len(route)}, nil
}

// explainUnreachable returns the error for a key or an exit that the player cannot reach.
func explainUnreachable(m *maze.Maze, p maze.Point) error {
	place := fmt.Sprintf("line %d, column %d", p.Row+1, p.Col+1)
	if p == m.End {
		return fmt.Errorf("%w: walls cut off the exit at %s", ErrUnsolvable, place)
	}
	for cell := range m.Reachable(0) {
		if cell == m.Index(p) {
			return fmt.Errorf("%w: the key at %s lies behind the exit, which is locked until every key is held", ErrUnsolvable, place)
		}
	}
	return fmt.Errorf("%w: the key at %s is cut off by walls", ErrUnsolvable, place)
}
