package validator

import (
	"unicode"

	"github.com/mazejudge/mazejudge/validator/maze"
)

func checkSavedKeys(m *maze.Maze, _, answer []byte, opts Options) Result {
	return checkKeys(m, maze.TidyText(answer), opts)
}

func markedKeys(m *maze.Maze, answer []byte) []maze.Point {
	g := NewGame(m)
	walked := append(make([]maze.Point, 0, min(len(answer), 1<<21)+1), m.Start)
	for _, letter := range string(maze.DecodeText(answer)) {
		if unicode.IsSpace(letter) {
			continue
		}
		if playLetter(g, letter).Fault != "" {
			break
		}
		walked = append(walked, g.Position())
	}
	return walked
}
