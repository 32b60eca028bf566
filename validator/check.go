// Package validator decides whether an answer to a maze is right, and holds the
// rules of the keys game. It does no input or output, and trusts nothing in an
// answer: whatever the bytes, the outcome is a Result. For a maze that was built
// wrongly by hand, every answer has the fault BadMaze.
package validator

import "github.com/mazejudge/mazejudge/validator/maze"

// A checker holds everything in this package that differs by kind.
type checker struct {
	check   func(m *maze.Maze, output []byte, opts Options) Result
	saved   func(m *maze.Maze, mazeFile, answer []byte, opts Options) Result
	marked  func(m *maze.Maze, answer []byte) []maze.Point
	design  func(m *maze.Maze) (problems []string)
	warning func(m *maze.Maze) string
}

var checkers = maze.Table[checker]{
	maze.Potm:   {checkPotm, checkSavedPotm, markedPotm, checkFloorDesign, noWarning},
	maze.Digits: {checkDigits, checkSavedDigits, markedDigits, checkFloorDesign, noWarning},
	maze.Keys:   {checkKeys, checkSavedKeys, markedKeys, checkFloorDesign, noWarning},
	maze.Mouse:  {checkMouse, checkSavedMouse, markedMouse, checkOfficial, warnOfGoal},
}

// Check judges the raw bytes that a run produced: the rewritten file for potm,
// all that was printed for digits, the letters for keys. For digits, lines and
// columns are those of the last grid, as Result.Answer holds it.
func Check(m *maze.Maze, output []byte, opts Options) Result {
	if err := m.CheckGrid(); err != nil {
		return badMaze(err)
	}
	return checkers.Must(m.Kind).check(m, output, opts)
}

// CheckSaved judges an answer that a person saved; m was parsed from mazeFile.
// A potm answer must be laid out like mazeFile or like the clean maze. The other
// kinds may have any encoding and line ends that maze.Parse accepts. Lines and
// columns are those of the answer as saved, and Result.Answer is its clean form.
func CheckSaved(m *maze.Maze, mazeFile, answer []byte, opts Options) Result {
	if err := m.CheckGrid(); err != nil {
		return badMaze(err)
	}
	return checkers.Must(m.Kind).saved(m, mazeFile, answer, opts)
}

// Marked returns the cells that an answer marks, right or wrong, for drawing
// it. For keys they are the cells walked, in order, from the start up to the
// first blocked move. All of them lie inside the maze.
func Marked(m *maze.Maze, answer []byte) []maze.Point {
	if m.CheckGrid() != nil {
		return nil
	}
	return checkers.Must(m.Kind).marked(m, answer)
}

// CheckDesign returns the reasons, other than being unsolvable, why a maze
// earns no credit as a design.
func CheckDesign(m *maze.Maze) (problems []string) {
	if err := m.CheckGrid(); err != nil {
		return []string{err.Error()}
	}
	return checkers.Must(m.Kind).design(m)
}

// Warning says what makes a legal maze a doubtful choice for a contest, or returns "".
func Warning(m *maze.Maze) string {
	if err := m.CheckGrid(); err != nil {
		return err.Error()
	}
	return checkers.Must(m.Kind).warning(m)
}

func noWarning(*maze.Maze) string { return "" }
