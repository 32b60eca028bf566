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
	return mouse.Walk(m, mouse.PlayUndrawn(m, answer).Replay().Steps)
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

// checkOfficial returns the ways in which a mouse maze is not an official one.
func checkOfficial(m *maze.Maze) (problems []string) {
	for _, rule := range []func(*maze.Maze) string{
		checkCellsReachable, checkStartWalls, checkCentre, checkPosts, checkWallFollowers,
	} {
		problem := rule(m)
		if problem != "" {
			problems = append(problems, problem)
		}
	}
	return problems
}

func checkCellsReachable(m *maze.Maze) string {
	reached := make([]bool, len(m.Cells))
	for i := range m.Reachable(0) {
		reached[i] = true
	}
	height, width := m.Size()
	for i := range width * height {
		if x, y := i%width, i/width; !reached[m.Index(m.Middle(x, y))] {
			return fmt.Sprintf("cell (%d, %d) cannot be reached", x, y)
		}
	}
	return ""
}

func checkStartWalls(m *maze.Maze) string {
	if ways := m.Ways(m.Index(m.Start)); ways != 1 {
		return fmt.Sprintf("the start has %d walls, not 3", 4-ways)
	}
	return ""
}

func checkCentre(m *maze.Maze) string {
	centre := m.Centre()
	if !slices.Equal(m.Goals(), centre) {
		return "the goal is not the centre"
	}
	entrances := 0
	for _, middle := range centre {
		for _, d := range maze.Directions() {
			edge := middle.Step(d)
			inner, open := m.At(edge.Step(d)) == maze.Goal, m.At(edge) != maze.Wall
			if inner && !open {
				return "the centre has a wall inside it"
			}
			if open && !inner {
				entrances++
			}
		}
	}
	if entrances != 1 {
		return fmt.Sprintf("the centre has %d ways in, not 1", entrances)
	}
	return ""
}

func checkPosts(m *maze.Maze) string {
	central := maze.Point{Row: m.Rows / 2, Col: m.Cols / 2}
	for row := 2; row < m.Rows-1; row += 2 {
		for col := 2; col < m.Cols-1; col += 2 {
			if post := (maze.Point{Row: row, Col: col}); post != central && m.Ways(m.Index(post)) == 4 {
				x, y := m.XY(post)
				return fmt.Sprintf("no wall touches the post at the south-west corner of cell (%d, %d)", x, y)
			}
		}
	}
	return ""
}

// checkWallFollowers follows the start's wall with one hand until the walk
// repeats. The other hand passes the same cells in reverse.
func checkWallFollowers(m *maze.Maze) string {
	at, heading := m.Start, maze.Heading(0)
	for range 4 * len(m.Cells) {
		if m.At(at) == maze.Goal {
			return "a mouse that follows a wall reaches the goal"
		}
		if m.At(at.Toward(heading)) == maze.Wall {
			heading = heading.Turn(2)
		} else {
			at, heading = at.Toward(heading), heading.Turn(-2)
		}
	}
	return ""
}
