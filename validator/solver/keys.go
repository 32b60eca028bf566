package solver

import (
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// solveKeys walks to the nearest key until none is left, and then to the exit.
func solveKeys(m *maze.Maze) (Solution, error) {
	left := map[maze.Point]bool{}
	for _, p := range m.Keys() {
		left[p] = true
	}
	keys := len(left)
	var route maze.Route
	for at := m.Start; at != m.End; {
		type link struct {
			from maze.Point
			d    maze.Direction
		}
		came := map[maze.Point]link{at: {}}
		queue := []maze.Point{at}
		for ; len(queue) > 0 && !left[queue[0]] && queue[0] != m.End; queue = queue[1:] {
			for _, d := range maze.Directions() {
				next := queue[0].Step(d)
				if _, seen := came[next]; !seen && m.At(next) != maze.Wall && (next != m.End || len(left) == 0) {
					came[next] = link{queue[0], d}
					queue = append(queue, next)
				}
			}
		}
		if len(queue) == 0 {
			return Solution{}, fmt.Errorf("%w: a key or the exit cannot be reached", ErrUnsolvable)
		}
		mark := len(route)
		for p := queue[0]; p != at; p = came[p].from {
			route = append(route, came[p].d)
		}
		slices.Reverse(route[mark:])
		at = queue[0]
		delete(left, at)
	}
	if keys <= 1 {
		return Solution{Route: route, Length: len(route), LowerBound: len(route), Proven: true}, nil
	}
	return Solution{Route: route, Length: len(route), LowerBound: keys + 1, Proven: len(route) == keys+1}, nil
}
