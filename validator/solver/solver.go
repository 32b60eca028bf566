// Package solver finds the shortest answer to a maze.
package solver

import "github.com/mazejudge/mazejudge/validator/maze"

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
