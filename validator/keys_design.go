package validator

import (
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// The least that a keys maze of a student's own design must have.
const (
	designSide        = 30
	designKeys        = 2
	designWallPercent = 10
)

// checkFloorDesign is the keys contest's test. It measures the box around the cells that
// the player can reach, so that padding a small maze with wall gains nothing.
func checkFloorDesign(m *maze.Maze) (problems []string) {
	first, last, junction := m.Start, m.Start, false
	exit := m.Index(m.End)
	for i := range m.Reachable(exit) {
		p := m.Point(i)
		first = maze.Point{Row: min(first.Row, p.Row), Col: min(first.Col, p.Col)}
		last = maze.Point{Row: max(last.Row, p.Row), Col: max(last.Col, p.Col)}
		junction = junction || i != exit && m.Ways(i) >= 3
	}
	rows, cols := last.Row-first.Row+1, last.Col-first.Col+1
	if rows+2 < designSide || cols+2 < designSide {
		problems = append(problems, fmt.Sprintf(
			"too small: the reachable floor with its border is %d rows by %d columns, and a design needs at least %d by %d",
			rows+2, cols+2, designSide, designSide))
	}
	if keys := len(m.Keys()); keys < designKeys {
		problems = append(problems, fmt.Sprintf("too few keys: it has %d, and a design needs at least %d", keys, designKeys))
	}
	walls := 0
	for row := first.Row; row <= last.Row; row++ {
		for col := first.Col; col <= last.Col; col++ {
			if m.At(maze.Point{Row: row, Col: col}) == maze.Wall {
				walls++
			}
		}
	}
	if 100*walls < designWallPercent*rows*cols {
		permille := 1000 * walls / (rows * cols) // Rounded down, so that a near miss does not read as enough.
		problems = append(problems, fmt.Sprintf(
			"trivial: %.1f%% of the box around the reachable floor is wall (%d of %d cells), and a design needs at least %d%%",
			float64(permille)/10, walls, rows*cols, designWallPercent))
	}
	if !junction {
		problems = append(problems, "trivial: it is a single corridor, and a design needs a junction, a cell with three or more ways out")
	}
	return problems
}
