package referee

import (
	"bufio"
	"fmt"
	"io"
	"unicode"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// ServeLines referees an entry that plays over its standard output (requests)
// and standard input (replies).
//
// It writes the state line "ROW COL HELD TOTAL NORTH EAST SOUTH WEST", and
// another after each line of the letters N, E, S and W, in either case and with
// any spaces. A blocked move is skipped. It returns at the end of the requests,
// at the first foul, or after writing "done" when the player enters the exit.
//
// Each letter is played as it arrives, so a line may be of any length.
func ServeLines(m *maze.Maze, requests io.Reader, replies io.Writer) Outcome {
	match := newMatch(m)
	in := bufio.NewReader(eager(requests))
	for line := 1; ; line++ {
		match.writeState(replies)
		if !match.playLine(in, line) {
			break
		}
	}
	if match.foul == NoFoul && match.game.Complete() {
		_, _ = io.WriteString(replies, "done\n")
	}
	return match.outcome()
}

// writeState ignores errors: an entry that is gone may have left moves behind,
// and they count.
func (m *match) writeState(w io.Writer) {
	at, around := m.game.Position(), m.around()
	held, total := m.game.Keys()
	_, _ = fmt.Fprintln(w, at.Row, at.Col, held, total, around[0], around[1], around[2], around[3])
}

// playLine plays one line of moves and reports whether the game goes on.
func (m *match) playLine(in io.RuneReader, line int) bool {
	empty := true
	for column := 1; m.foul == NoFoul && !m.game.Complete(); column++ {
		r, _, err := in.ReadRune()
		if err != nil {
			break
		}
		switch r {
		case 'N', 'E', 'S', 'W', 'n', 'e', 's', 'w':
			m.step(maze.Direction(unicode.ToUpper(r)))
			empty = false
		case ' ', '\t', '\r':
		case '\n':
			if !empty {
				return true
			}
			// To answer it or to skip it would leave some entry waiting for ever.
			m.call(Garbled, "line %d of the output is empty: expected one or more of N, E, S and W", line)
		default:
			m.call(Garbled, "line %d, column %d of the output: expected N, E, S or W, found %q (print anything else to standard error)",
				line, column, r)
		}
	}
	return false
}
