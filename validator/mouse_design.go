package validator

import (
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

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
