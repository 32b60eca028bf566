package validator

import (
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// CheckRoute judges a walk from the start as Check judges the answer that shows
// it. The walk must also be possible step by step, and stop at the end or in a goal.
func CheckRoute(m *maze.Maze, route maze.Route, opts Options) Result {
	if err := m.CheckGrid(); err != nil {
		return badMaze(err)
	}
	at, steps := m.Follow(route)
	if steps < len(route) {
		d := route[steps]
		if !m.Kind.Allows(d) {
			return Result{Fault: BadCharacter, Cell: &at, Message: fmt.Sprintf("step %d is %s, which is not a direction", steps+1, describeByte(byte(d)))}
		}
		return Result{Fault: BlockedMove, Cell: &at, Message: fmt.Sprintf("step %d (%c) from %s hits a wall or the edge", steps+1, d, mazePlace(at))}
	}
	result := Check(m, m.Answer(route), opts)
	if result.Valid && at != m.End && !m.InGoal(at) {
		return Result{Fault: EndUnmarked, Cell: &at, Message: "the route passes the end, and stops at " + mazePlace(at)}
	}
	return result
}
