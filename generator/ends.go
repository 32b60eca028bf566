package generator

import "github.com/mazejudge/mazejudge/validator/maze"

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
