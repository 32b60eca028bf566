package solver

import (
	"errors"
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// ErrUnsolvable is wrapped by the error for a maze that has no answer.
var ErrUnsolvable = errors.New("the maze has no solution")

// A Solution is the best answer that was found for a maze.
type Solution struct {
	Route maze.Route

	// Length is the route's length as the maze's kind counts it: marked cells
	// for potm and digits, moves for keys.
	Length int

	// No answer is shorter than LowerBound. Proven reports that Length equals
	// it, which only a keys maze with many keys can fail to do.
	LowerBound int
	Proven     bool

	// OptimalTrip is the cost of Route in a kind that ranks by a score, and not
	// by Length. It is 0 in the others.
	OptimalTrip float64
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
