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
	f := floodFloor(m, m.Index(m.End))
	end := f.vertex[m.Index(m.End)]
	if end == unreached {
		return Solution{}, fmt.Errorf("%w: walls cut off the exit at line %d, column %d", ErrUnsolvable, m.End.Row+1, m.End.Col+1)
	}
	var keys []int32
	for _, key := range m.Keys() {
		v := f.vertex[m.Index(key)]
		if v == unreached {
			return Solution{}, unreachableKey(m, key)
		}
		keys = append(keys, v)
	}
	return shortestTour(f.graph, 0, end, keys), nil
}

func shortestTour(graph tour.Graph, start, end int32, keys []int32) Solution {
	walk, lowerBound := tour.Shortest(graph, start, end, keys)
	route := make(maze.Route, len(walk))
	at := start
	for i, v := range walk {
		route[i] = maze.Directions()[slices.Index(graph[at][:], v)]
		at = v
	}
	return Solution{Route: route, Length: len(route), LowerBound: lowerBound, Proven: lowerBound == len(route)}
}

func unreachableKey(m *maze.Maze, key maze.Point) error {
	why := "is cut off by walls"
	if floodFloor(m, 0).vertex[m.Index(key)] != unreached {
		why = "lies behind the exit, which is locked until every key is held"
	}
	return fmt.Errorf("%w: the key at line %d, column %d %s", ErrUnsolvable, key.Row+1, key.Col+1, why)
}

const unreached = -1

// A floorGraph is the part of a maze that the player can reach, as a graph whose
// vertex 0 is the start and whose neighbours are in the order of maze.Directions.
type floorGraph struct {
	graph  tour.Graph
	vertex []int32 // For each of the maze's Cells; or unreached.
}

// floodFloor returns what can be reached without crossing Cells[locked].
func floodFloor(m *maze.Maze, locked int) floorGraph {
	vertex := slices.Repeat([]int32{unreached}, len(m.Cells))
	cells := slices.Collect(m.Reachable(locked))
	for v, cell := range cells {
		vertex[cell] = int32(v)
	}
	graph := make(tour.Graph, len(cells))
	for v, cell := range cells {
		for side, next := range m.Neighbours(cell) {
			graph[v][side] = vertex[next]
		}
	}
	return floorGraph{graph, vertex}
}
