// Package solver finds the shortest answer to a maze.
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

var solvers = maze.Table[func(*maze.Maze) (Solution, error)]{
	maze.Potm:   solvePath,
	maze.Digits: solvePath,
	maze.Keys:   solveKeys,
	maze.Mouse:  solveMouse,
}

// Solve returns the best answer to m that it can find. It does not change m,
// gives one maze the same solution every time, and is safe for concurrent use.
// The error wraps ErrUnsolvable, or maze.ErrInvalid for a maze built wrongly by hand.
func Solve(m *maze.Maze) (Solution, error) {
	if err := m.CheckGrid(); err != nil {
		return Solution{}, err
	}
	return solvers.Must(m.Kind)(m)
}
