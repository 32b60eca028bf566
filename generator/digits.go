package generator

import "github.com/mazejudge/mazejudge/validator/maze"

func digitsProfile() profile {
	plan := func(side int, a Algorithm) design {
		return design{rows: side, cols: side, algorithm: a, loops: 12 * percent}
	}
	return profile{
		single: plan(20, Backtracker),
		contest: []design{
			plan(3, Backtracker), plan(5, Backtracker), plan(6, Prim), plan(9, Backtracker), plan(12, Kruskal),
			plan(15, Backtracker), plan(20, Wilson), plan(25, Backtracker), plan(33, Prim), plan(40, Backtracker),
		},
		families: allFamilies, largest: maze.MaxSide,
		square: true,
		build:  buildDigits,
		// At 2x2, a trace of coordinates after the answer would be taken for the last grid.
		leastLongSide: 3,
	}
}

// buildDigits prefers a maze with a dead end, in which marking all the floor is
// not a path.
func buildDigits(r *random, d design) (*maze.Maze, error) {
	clearings := 0
	if d.loops > 0 && d.rows >= 9 {
		clearings = 1 + d.rows*d.cols/250
	}
	for left := d.attempts(); ; left-- {
		m := maze.New(maze.Digits, d.rows, d.cols)
		newRegion(m, 0).fill(r, d.algorithm, d.loops, clearings)
		placeEnds(r, m)
		if d.rows <= 5 || left <= 1 || m.Character().DeadEnds > 0 {
			return m, nil
		}
	}
}
