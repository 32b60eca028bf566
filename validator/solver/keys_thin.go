package solver

import (
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// The search for a tour takes about 120 bytes for each cell of floor. A maze far
// past the contest's size is therefore first thinned to the shortest paths between
// its start, keys and exit, which hold an optimal tour. That takes a search for each key.
const (
	maxWholeCells = 2003 * 2003
	maxThinKeys   = 20
	maxThinFloor  = 3_000_000
)

// thin returns, in order, the cells of a shortest path between each two of the
// places. The last place is the exit, which no path crosses.
func thin(m *maze.Maze, places []maze.Point) ([]int32, error) {
	// A cell's state is its last step plus one, 0 until it is reached, and two flags.
	const stepBits, traced, kept = 7, 8, 16
	state, steps, exit := make([]uint8, len(m.Cells)), m.Neighbours(0), m.Index(m.End)
	var cells []int32
	for i, place := range places[:len(places)-1] {
		for cell := range state {
			state[cell] &= kept
		}
		source := m.Index(place)
		state[source] |= stepBits
		for front, next := []int{source}, []int(nil); len(front) > 0; front, next = next, front[:0] {
			for _, cell := range front {
				for side, step := range steps {
					if to := cell + step; cell != exit && m.Cells[to] != maze.Wall && state[to]&stepBits == 0 {
						state[to] |= uint8(side + 1)
						next = append(next, to)
					}
				}
			}
		}

		for _, target := range places[i+1:] {
			if state[m.Index(target)]&stepBits == 0 {
				return nil, explainUnreachable(m, target)
			}
			for cell := m.Index(target); state[cell]&traced == 0; {
				if state[cell]&kept == 0 {
					cells = append(cells, int32(cell))
				}
				state[cell] |= traced | kept
				if cell != source {
					cell -= steps[state[cell]&stepBits-1]
				}
			}
			if len(cells) > maxThinFloor {
				return nil, fmt.Errorf("this keys maze is too large to solve: the ways between its keys pass the limit of %d cells", maxThinFloor)
			}
		}
	}
	slices.Sort(cells)
	return cells, nil
}
