package validator

import (
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// faultAt returns the verdict on a fault that has a place in the answer.
func faultAt(fault Fault, line, column int, format string, args ...any) Result {
	message := fmt.Sprintf("line %d, column %d: ", line, column) + fmt.Sprintf(format, args...)
	return Result{Fault: fault, Line: line, Column: column, Message: message}
}

// placeInGrid places a cell in an answer that holds the grid and nothing else.
func placeInGrid(p maze.Point) (line, column int) { return p.Row + 1, p.Col + 1 }

// describeByte names a byte of an answer in words that are safe to print.
func describeByte(c byte) string {
	switch {
	case c == ' ':
		return "a space"
	case c == '\n':
		return "the end of the line"
	case c < ' ' || c > '~':
		return fmt.Sprintf("the byte 0x%02X", c)
	}
	return "'" + string(rune(c)) + "'"
}

func badMaze(err error) Result { return Result{Fault: BadMaze, Message: err.Error()} }

// mazePlace names a cell as an editor that shows the keys maze would.
func mazePlace(p maze.Point) string {
	return fmt.Sprintf("line %d, column %d of the maze", p.Row+1, p.Col+1)
}
