package generator

import (
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

func keysProfile() profile {
	return profile{
		single: design{rows: 30, cols: 30, algorithm: Backtracker, loops: 10 * percent, keys: 5},
		contest: []design{
			{rows: 5, cols: 9, algorithm: Backtracker, keys: 0},
			{rows: 10, cols: 16, algorithm: Pillars, loops: 10 * percent, keys: 1},
			{rows: 15, cols: 15, algorithm: Prim, keys: 2},
			{rows: 17, cols: 31, algorithm: Rooms, loops: 5 * percent, keys: 3},
			{rows: 25, cols: 21, algorithm: Division, loops: 5 * percent, keys: 4},
			{rows: 30, cols: 40, algorithm: Caves, loops: 20 * percent, keys: 6},
			{rows: 41, cols: 41, algorithm: Kruskal, loops: 15 * percent, keys: 8},
			{rows: 45, cols: 65, algorithm: Wilson, loops: 5 * percent, keys: 11},
			{rows: 75, cols: 75, algorithm: Backtracker, loops: 10 * percent, keys: 14},
			{rows: 100, cols: 100, algorithm: Caves, loops: 25 * percent, keys: 18},
		},
		families: allFamilies, largest: maze.MaxSide,
		hasKeys: true, leastLongSide: 2,
		build: buildKeys,
	}
}

// buildKeys may put keys on any of the floor, since the exit cuts none of it off.
func buildKeys(r *random, d design) (*maze.Maze, error) {
	m := maze.New(maze.Keys, d.rows, d.cols)
	border := 1
	if min(d.rows, d.cols) < 5 {
		border = 0
	}
	newRegion(m, border).fill(r, d.algorithm, d.loops, 0)
	room := placeEnds(r, m) - 2
	if !d.keysExact {
		d.keys = min(d.keys, (room+3)/4)
	}
	if d.keys > room {
		return nil, fmt.Errorf("%w: this %dx%d maze has floor for %d, not %d", errNoRoom, d.rows, d.cols, room, d.keys)
	}

	// Selection sampling makes every cell equally likely, in one pass.
	start, end := m.Index(m.Start), m.Index(m.End)
	for i, c := range m.Cells {
		if c == maze.Floor && i != start && i != end {
			if r.below(room) < d.keys {
				m.Cells[i] = maze.Key
				d.keys--
			}
			room--
		}
	}
	return m, nil
}
