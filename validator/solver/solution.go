package solver

import (
	"errors"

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
