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

// placeEnds puts the start anywhere, and the end in the third of the floor that
// is farthest from it, where it cuts no other cell off. It returns the number of
// floor cells.
func placeEnds(r *random, m *maze.Maze) (floor int) {
	for _, c := range m.Cells {
		floor += int(c)
	}
	start := 0
	for m.Cells[start] == maze.Wall {
		start = r.below(len(m.Cells))
	}
	end, visited, leaves := 0, 0, 0
	keepReachable(m, start, func(cell int, leaf bool) {
		visited++
		if leaf && 3*visited > 2*floor {
			leaves++
			if r.below(leaves) == 0 {
				end = cell
			}
		}
	})
	m.Start, m.End = m.Point(start), m.Point(end)
	return floor
}
