package picture

import (
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// check reports why s cannot be drawn.
func (s Scene) check() error {
	m := s.Maze
	if err := m.CheckGrid(); err != nil {
		return err
	}
	at, steps := m.Follow(s.Optimal)
	switch {
	case steps < len(s.Optimal):
		return fmt.Errorf("step %d of the optimal route, from %s, is not possible", steps+1, place(at))
	case steps > 0 && at != m.End && !m.InGoal(at):
		return fmt.Errorf("the optimal route stops at %s, which is not the end", place(at))
	case s.Fault != nil && !m.Contains(*s.Fault):
		return fmt.Errorf("the fault at %+v lies outside the maze", *s.Fault)
	}
	stepwise := styleOf(s).stepwise
	for i, p := range s.Marked {
		switch {
		case !m.Contains(p):
			return fmt.Errorf("the marked cell %+v lies outside the maze", p)
		case stepwise && (i == 0 && p != m.Start || i > 0 && !adjacent(s.Marked[i-1], p)):
			return fmt.Errorf("the marked cells are not a walk from the start: %+v is out of place", p)
		}
	}
	return nil
}

func adjacent(a, b maze.Point) bool {
	down, right := a.Row-b.Row, a.Col-b.Col
	return down*down+right*right == 1
}
