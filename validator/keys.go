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
	result := playLetters(NewGame(m), maze.TidyText(answer))
	result.Answer = answer
	return result
}

func playLetters(g *Game, letters []byte) Result {
	line, column := 1, 0
	for _, r := range string(letters) {
		column++
		if r == '\n' {
			line, column = line+1, 0
		}
		if unicode.IsSpace(r) {
			continue
		}
		if fault := playLetter(g, r); fault.Fault != "" {
			fault.Line, fault.Column = line, column
			fault.Message = fmt.Sprintf("line %d, column %d: %s", line, column, fault.Message)
			return fault
		}
	}
	return g.Result()
}

// playLetter makes one move. Its result has a Fault if the move was not made.
func playLetter(g *Game, letter rune) Result {
	if !strings.ContainsRune("NESWnesw", letter) {
		return Result{Fault: BadCharacter, Message: fmt.Sprintf("expected N, E, S or W, found %q", letter)}
	}
	d := maze.Direction(unicode.ToUpper(letter))
	if to := g.at.Step(d); !g.Move(to) {
		return refusedMove(g, d, to)
	}
	return Result{}
}

func refusedMove(g *Game, d maze.Direction, to maze.Point) Result {
	move := fmt.Sprintf("move %d (%c)", g.steps+1, d)
	if g.locked(to) {
		return Result{Fault: KeysMissing, Cell: &to, Message: fmt.Sprintf(
			"%s tries the exit, which is locked, with %d of %d keys", move, g.held, g.total)}
	}
	if to.Row < 0 || to.Row >= g.maze.Rows || to.Col < 0 || to.Col >= g.maze.Cols {
		from := g.at
		return Result{Fault: BlockedMove, Cell: &from, Message: move + " walks off the edge from " + mazePlace(from)}
	}
	return Result{Fault: BlockedMove, Cell: &to, Message: move + " hits the wall at " + mazePlace(to)}
}
