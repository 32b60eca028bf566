package maze

import (
	"bytes"
	"fmt"
	"slices"
)

func mouseFormat() format {
	return format{least: leastMouseSide, most: mostMouseSide, pitch: 2, parse: parseMouse, write: writeMouse, answer: answerMouse, claims: claimsMouse,
		highest: Goal, directions: headingLetters, checkShape: checkMouseShape, checkText: anyMaze}
}

func claimsMouse(s source) bool { return s.beginsWithPost() || s.listsCells() }

func parseMouse(s source) (*Maze, *SyntaxError) {
	first := s.skipSpace(0)
	if first < len(s) && s[first]-'0' <= 9 {
		return parseCellList(s)
	}
	return parseMouseMap(s)
}

// answerMouse writes the fewest commands that drive a route.
func answerMouse(_ *Maze, r Route) []byte {
	turns := [Headings]string{"", "turnRight45\n", "turnRight\n", "turnRight\nturnRight45\n",
		"turnRight\nturnRight\n", "turnLeft\nturnLeft45\n", "turnLeft\n", "turnLeft45\n"}
	var commands bytes.Buffer
	for facing := Heading(0); len(r) > 0; {
		steps := slices.IndexFunc(r, func(d Direction) bool { return d != r[0] })
		if steps < 0 {
			steps = len(r)
		}
		heading := r[0].Heading()
		if heading.Direction() != r[0] {
			return nil
		}
		commands.WriteString(turns[heading.Turn(-int(facing))])
		if steps%2 == 0 && heading%2 == 0 {
			fmt.Fprintln(&commands, "moveForward", steps/2)
		} else {
			fmt.Fprintln(&commands, "moveForwardHalf", steps)
		}
		facing, r = heading, r[steps:]
	}
	return commands.Bytes()
}

func checkMouseShape(m *Maze) error {
	height, width := m.Rows/2, m.Cols/2
	switch {
	case m.Rows%2 == 0 || m.Cols%2 == 0 || min(height, width) < leastMouseSide || max(height, width) > mostMouseSide:
		return invalid("a mouse maze has odd sides from %d to %d, not %dx%d: make it with NewMouse", 2*leastMouseSide+1, 2*mostMouseSide+1, m.Rows, m.Cols)
	case m.Start != m.Middle(0, 0):
		return invalid("a mouse starts in the south-west cell, at %+v, not at %+v", m.Middle(0, 0), m.Start)
	case m.At(m.End) != Goal || m.End != m.Goals()[0]:
		return invalid("End %+v is not the first Goal: use SetGoals", m.End)
	case m.At(m.Start) == Goal:
		return invalid("a goal in the start cell")
	}
	for row := range m.Rows {
		for col, c := range m.Row(row) {
			isOuter := row == 0 || col == 0 || row == m.Rows-1 || col == m.Cols-1
			switch p := (Point{row, col}); {
			case row%2 == 1 && col%2 == 1:
				if c != Floor && c != Goal {
					return invalid("%+v is the middle of a cell, but neither Floor nor Goal", p)
				}
			case c != Wall && (isOuter || row%2 == 0 && col%2 == 0):
				return invalid("%+v is a post or in the outer wall, but not Wall", p)
			case c > Floor:
				return invalid("%+v is an edge, but neither Wall nor Floor", p)
			}
		}
	}
	return nil
}
