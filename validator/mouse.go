package validator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/mouse"
)

// GoalNotReached is the fault of a mouse that completed no trip.
const GoalNotReached Fault = "goal_not_reached"

func checkMouse(m *maze.Maze, answer []byte, _ Options) Result {
	return MouseResult(m, mouse.Play(m, answer))
}

func checkSavedMouse(m *maze.Maze, _, answer []byte, opts Options) Result {
	return checkMouse(m, answer, opts)
}

func markedMouse(m *maze.Maze, answer []byte) []maze.Point {
	return mouse.Walk(m, mouse.Play(m, answer).Replay().Steps)
}

// MouseResult returns the verdict on a game of m if it ends now. Its Answer is the game's transcript.
func MouseResult(m *maze.Maze, g *mouse.Game) Result {
	if err := m.CheckGrid(); err != nil {
		return badMaze(err)
	}
	r := Result{Answer: g.Transcript()}
	var remarks []string
	switch x, y := m.XY(g.At); {
	case g.Trips > 0:
		r.Valid, r.Length = true, g.Movements
		r.Score = &Score{Total: g.Score(), BestTrip: g.Best.Cost().Points(), Turns: g.Total.Turns, Distance: g.Total.Distance()}
	case g.Movements == 0:
		r.Fault, remarks = GoalNotReached, []string{"the mouse never moved or turned"}
	default:
		r.Fault, r.Cell = GoalNotReached, new(g.At)
		remarks = []string{fmt.Sprintf("no move ended in the goal; after move or turn %d the mouse was in cell (%d, %d)", g.Movements, x, y)}
	}
	if g.Crashes > 0 {
		remarks = append(remarks, describeCrashes(m, g))
	}
	if g.UnknownLine > 0 {
		remarks = append(remarks, fmt.Sprintf("line %d, %+q, is not a command and was ignored (a log belongs on standard error)", g.UnknownLine, g.Unknown))
	}
	r.Message = strings.Join(remarks, "; ")
	return r
}

func describeCrashes(m *maze.Maze, g *mouse.Game) string {
	steps := g.Replay().Steps
	x, y := m.XY(steps[slices.IndexFunc(steps, func(s mouse.Step) bool { return s.Crashed })].At)
	if g.Crashes == 1 {
		return fmt.Sprintf("it crashed once, in cell (%d, %d)", x, y)
	}
	return fmt.Sprintf("it crashed %d times, first in cell (%d, %d)", g.Crashes, x, y)
}

func warnOfGoal(m *maze.Maze) string {
	if slices.Equal(m.Goals(), m.Centre()) {
		return ""
	}
	return "its goal is not the centre, and the protocol does not tell a mouse where it is"
}
