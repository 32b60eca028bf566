package validator

import (
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Fault names what is wrong with an answer. Scripts rely on the spelling.
type Fault string

// The faults of an answer.
const (
	SizeChanged   Fault = "size_changed"
	WallChanged   Fault = "wall_changed"
	BadCharacter  Fault = "bad_character"
	StartUnmarked Fault = "start_unmarked"
	EndUnmarked   Fault = "end_unmarked"
	PathBroken    Fault = "path_broken"
	NotAPath      Fault = "not_a_path"
	NoAnswer      Fault = "no_answer"
	BlockedMove   Fault = "blocked_move"
	KeysMissing   Fault = "keys_missing"

	// BadMaze is not the answer's fault: the maze fails maze.Maze.CheckGrid.
	BadMaze Fault = "bad_maze"
)

// A Result is the verdict on one answer.
type Result struct {
	Valid  bool
	Length int   // As the maze's kind counts it; 0 unless Valid.
	Fault  Fault // Empty if Valid.

	// Score is set for a valid answer in a kind that does not rank by Length.
	Score *Score

	// Line and Column place the fault in the answer, from 1. They are 0 for a
	// fault that has no one place.
	Line, Column int

	// Cell is the cell of the maze that is at fault, if there is one.
	Cell *maze.Point

	// Message says where the fault is, what was expected and what was found.
	// For a valid answer it is empty, or a remark such as the number of surplus
	// marks. It holds no control character.
	Message string

	// Answer is the part of the output that is worth keeping: Check gives it
	// the same verdict. It may share memory with the output.
	Answer []byte
}

// A Score is what a Micromouse run cost. Lower is better.
type Score struct {
	Total    float64 // BestTrip plus a tenth of the cost of everything done.
	BestTrip float64 // The cost of the cheapest trip from the start to the goal.
	Turns    int     // In the whole run.
	Distance float64 // In the whole run, in cells.
}

// Options holds the rulings that a contest may change.
type Options struct {
	Marks Marks // For potm only; digits always applies PathMarks.
}

// Marks says which sets of marked cells count as an answer. The zero value
// means AnyMarks.
type Marks string

const (
	// AnyMarks accepts any marks that join the start to the end.
	AnyMarks Marks = "any"
	// PathMarks accepts only marks that one walk visits once each.
	PathMarks Marks = "path"
)

// ParseMarks returns the Marks that s names.
func ParseMarks(s string) (Marks, error) {
	if marks := Marks(s); marks == AnyMarks || marks == PathMarks {
		return marks, nil
	}
	return "", fmt.Errorf("unknown marks %q: use %s or %s", s, AnyMarks, PathMarks)
}
