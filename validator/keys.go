package validator

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// checkKeys plays an answer of the letters N, E, S and W, in either case and
// with any white space between them. The first fault decides.
func checkKeys(m *maze.Maze, answer []byte, _ Options) Result {
	result := playLetters(NewGame(m), maze.TidyText(answer), func(maze.Point) {})
	result.Answer = answer
	return result
}

func checkSavedKeys(m *maze.Maze, _, answer []byte, opts Options) Result {
	return checkKeys(m, maze.TidyText(answer), opts)
}

func markedKeys(m *maze.Maze, answer []byte) []maze.Point {
	walked := append(make([]maze.Point, 0, min(len(answer), 1<<21)+1), m.Start)
	playLetters(NewGame(m), maze.TidyText(answer), func(p maze.Point) { walked = append(walked, p) })
	return walked
}

// playLetters plays up to the first fault, and calls visit after each move.
func playLetters(g *Game, letters []byte, visit func(maze.Point)) Result {
	for offset, letter := range string(letters) {
		d := maze.Direction(unicode.ToUpper(letter))
		switch {
		case unicode.IsSpace(letter):
		case !strings.ContainsRune("NESWnesw", letter):
			line, column := maze.Place(letters, offset)
			return faultAt(BadCharacter, line, column, "expected N, E, S or W, found %q", letter)
		case g.Move(g.at.Step(d)):
			visit(g.at)
		default:
			fault, cell, cause := explainBlocked(g, g.at.Step(d))
			line, column := maze.Place(letters, offset)
			r := faultAt(fault, line, column, "move %d (%c) %s", g.steps+1, d, cause)
			r.Cell = &cell
			return r
		}
	}
	return g.Result()
}

// explainBlocked says why the player cannot move to a neighbour, and which cell is at fault.
func explainBlocked(g *Game, to maze.Point) (fault Fault, cell maze.Point, cause string) {
	switch {
	case g.locked(to):
		return KeysMissing, to, fmt.Sprintf("tries the exit, which is locked, with %d of %d keys", g.held, g.total)
	case !g.maze.Contains(to):
		return BlockedMove, g.at, "walks off the edge from " + mazePlace(g.at)
	}
	return BlockedMove, to, "hits the wall at " + mazePlace(to)
}
