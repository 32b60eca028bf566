package mouse

import (
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// cutNotice is the line of a transcript that says that MaxMarks was reached.
const cutNotice = "# The drawing is cut: what follows is how it stood at the end."

// A Replay is the record of a game.
type Replay struct {
	Steps []Step

	// The cheapest trip is Steps[BestFrom:BestTo], which is empty if there was none.
	BestFrom, BestTo int

	// LastMarks were drawn after the last step. If the drawing is Cut, they also
	// stand for all that was drawn after the last step that has marks.
	LastMarks []Mark
	Cut       bool
}

// Replay returns the record of the game so far.
func (g *Game) Replay() Replay {
	return Replay{g.steps, g.bestAt[0], g.bestAt[1], g.drawing.changes(), g.drawing.cut}
}

// Play plays a file of commands, such as a Transcript, and returns the game as it then stands.
func Play(m *maze.Maze, commands []byte) *Game { return play(m, commands, true) }

// PlayUndrawn is Play for a caller who needs only the movements. It passes over what
// the mouse drew, which is most of a transcript.
func PlayUndrawn(m *maze.Maze, commands []byte) *Game { return play(m, commands, false) }

func play(m *maze.Maze, commands []byte, draws bool) *Game {
	g := NewGame(m)
	for line := range strings.Lines(string(maze.TidyText(commands))) {
		if !draws && (strings.HasPrefix(line, "set") || strings.HasPrefix(line, "clear")) {
			line = ""
		} else if line = strings.Trim(line, " \t\n"); line == cutNotice {
			g.drawing.cut, line = true, ""
		}
		g.Do(line)
	}
	return g
}

// Transcript returns the commands that give the same Replay and the same score:
// those that moved the mouse or changed its drawing. It is at most 2 MB long.
func (g *Game) Transcript() []byte {
	var text []byte
	r := g.Replay()
	for _, step := range r.Steps {
		text = append(append(appendMarks(text, g.maze, step.Marks), step.Command...), '\n')
	}
	if r.Cut {
		text = append(text, cutNotice+"\n"...)
	}
	return appendMarks(text, g.maze, r.LastMarks)
}

// appendMarks appends the commands that draw some marks.
func appendMarks(text []byte, m *maze.Maze, marks []Mark) []byte {
	for _, mark := range marks {
		commands, argument := [...]string{"setWall ", "setColor ", "setText "}, mark.Value
		if mark.Value == "" {
			commands = [...]string{"clearWall ", "clearColor ", "clearText "}
		}
		x, y := m.XY(mark.At)
		if mark.Layer == Walls {
			x, y, argument = nameWall(m, mark.At)
		}
		text = strconv.AppendInt(append(text, commands[mark.Layer]...), int64(x), 10)
		text = strconv.AppendInt(append(text, ' '), int64(y), 10)
		if argument != "" {
			text = append(append(text, ' '), argument...)
		}
		text = append(text, '\n')
	}
	return text
}

// nameWall returns a cell beside an edge, and the letter of that side.
func nameWall(m *maze.Maze, edge maze.Point) (x, y int, side string) {
	x, y = m.XY(edge)
	switch {
	case edge.Row == 0:
		return x, y - 1, "n"
	case edge.Col == m.Cols-1:
		return x - 1, y, "e"
	case edge.Row%2 == 0:
		return x, y, "s"
	}
	return x, y, "w"
}

// Walk returns the start and then every half step of some steps that begin there.
// After a reset the walk jumps back to the start.
func Walk(m *maze.Maze, steps []Step) []maze.Point {
	walk := []maze.Point{m.Start}
	for _, step := range steps {
		if step.Reset {
			walk = append(walk, m.Start)
		}
		for at := walk[len(walk)-1]; at != step.At && m.At(at.Toward(step.Heading)) != maze.Wall; {
			at = at.Toward(step.Heading)
			walk = append(walk, at)
		}
	}
	return walk
}
