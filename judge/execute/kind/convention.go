package kind

import (
	"bytes"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/validator/lazy"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Convention says in a sentence how a program gets its maze and gives its answer.
func Convention(spec contest.KindSpec) string {
	switch spec.Name {
	case maze.Keys:
		return "the maze stays hidden: a MazeSolver.h calls look() and move(), and any other program reads a line " +
			"`ROW COL HELD TOTAL NORTH EAST SOUTH WEST` and prints a line of the moves N, E, S and W, in turn"
	case maze.Mouse:
		return "the maze stays hidden: a program prints commands such as wallFront and moveForward, one a line, and reads each reply, as in the simulator mms"
	}
	io := ioOf(spec)
	return "the maze is " + inputInWords(io) + ", and the answer goes to " + outputInWords(io)
}

// ioOf returns the input and output of a kind that is not interactive.
func ioOf(spec contest.KindSpec) contest.IO {
	switch {
	case spec.Name == maze.Digits:
		return contest.IO{Input: "in.txt"}
	case spec.Name != maze.Potm:
		return spec.IO
	case spec.AnswerOnStdout:
		return contest.IO{Input: "argument"}
	}
	return contest.IO{Input: "argument", Output: "maze"}
}

func inputInWords(io contest.IO) string {
	switch {
	case io.InputFile() == "":
		return "on standard input"
	case io.Words() == "{maze}":
		return "the file whose path is the program's one argument"
	case strings.Contains(io.Words(), "{maze}"):
		return "the file whose path stands for {maze} in the arguments `" + io.Words() + "`"
	}
	return "the file " + io.InputFile() + " in the working folder"
}

func outputInWords(io contest.IO) string {
	switch io.OutputFile() {
	case "":
		return "standard output"
	case io.InputFile():
		return "the maze's own file"
	}
	return "the file " + io.OutputFile() + " in the working folder"
}

// These match what programs print, or their runtimes do, when they look for the maze in the wrong place.
var (
	fileNotFound = lazy.Regexp(`(?i)FileNotFound|NoSuchFile|no such file|file.{0,40}(not found|not exist)|(find|open|read) (the )?file`)
	noInput      = lazy.Regexp(`NoSuchElementException|EOFError|\bstdin\b|\bargv\b|Index 0 out of bounds for length 0|ERR_INVALID_ARG_TYPE|(?i:\busage:)`)
)

// misdirected returns the hint for a run that gave no answer at all, or "" if it failed for some reason of its own.
func misdirected(io contest.IO, o Outcome) string {
	log := slices.Concat(o.StderrLog, o.StdoutLog)
	failed := o.Ending != sandbox.Exited || o.ExitCode != 0 && len(o.StderrLog) > 0
	if o.Refused > 0 || bytes.Contains(log, []byte("Read-only")) || failed && !fileNotFound().Match(log) && !noInput().Match(log) {
		return ""
	}
	hint := Convention(contest.KindSpec{IO: io})
	var unused []string
	if io.InputFile() != "" {
		unused = append(unused, "standard input is empty")
	} else if io.Words() == "" {
		unused = append(unused, "there is no argument")
	}
	if io.OutputFile() != "" && o.StdoutSize > 0 {
		unused = append(unused, "what is printed does not count")
	}
	if unused != nil {
		hint += " (" + strings.Join(unused, ", and ") + ")"
	}
	return hint
}
