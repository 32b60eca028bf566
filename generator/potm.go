package generator

import (
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func potmProfile() profile {
	contest := []design{
		{rows: 21, cols: 39, algorithm: Backtracker, loops: 8 * percent},
		{rows: 58, cols: 32, algorithm: Kruskal, loops: 8 * percent},
		{rows: 75, cols: 75, algorithm: Backtracker, loops: 4 * percent},
	}
	return profile{single: contest[0], contest: contest, families: allFamilies, largest: maze.MaxSide, build: buildPotm, isHard: defeatsFollowers}
}

func buildPotm(r *random, d design) (*maze.Maze, error) {
	m := maze.New(maze.Potm, d.rows, d.cols)
	newRegion(m, 1).fill(r, d.algorithm, d.loops, 0)
	m.Start, m.End = maze.Point{Row: 0, Col: 1}, maze.Point{Row: d.rows - 1, Col: d.cols - 2}
	m.Set(m.Start, maze.Floor)
	m.Set(m.End, maze.Floor)
	return m, nil
}

// defeatsFollowers reports whether keeping either hand on the wall gives a path
// that is longer than the shortest.
func defeatsFollowers(m *maze.Maze) bool {
	const left, right = 3, 1
	best, err := solver.Solve(m)
	return err == nil && followWall(m, left) > best.Length && followWall(m, right) > best.Length
}

// followWall walks from the start to the finish, always trying the given turn
// first. It returns the cells in its path once every detour is erased.
func followWall(m *maze.Maze, turn heading) int {
	offsets := m.Neighbours(0)
	start, end := m.Index(m.Start), m.Index(m.End)
	// Leaving each cell the way that the walk last did skips the detours.
	leftBy := make([]heading, len(m.Cells))
	for i, h := start, heading(2); i != end; i += offsets[h] {
		for h = (h + turn) & 3; m.Cells[i+offsets[h]] == maze.Wall; {
			h = (h - turn) & 3
		}
		leftBy[i] = h
	}
	length := 1
	for i := start; i != end; i += offsets[leftBy[i]] {
		length++
	}
	return length
}
