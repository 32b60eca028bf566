package contest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/validator/lazy"
)

// IO says how a program that is not interactive gets its case and gives its
// answer. The zero value is standard input and output.
type IO struct {
	Input     string `toml:"input,omitempty" json:",omitempty"`     // "stdin", "argument" or a file's name
	Arguments string `toml:"arguments,omitempty" json:",omitempty"` // shell words, in which {maze} is the input's path
	Output    string `toml:"output,omitempty" json:",omitempty"`    // "stdout", "maze" or a file's name
}

// InputFile returns the name of the case's file in the working folder, or "" for standard input.
func (io IO) InputFile() string {
	switch {
	case io.Input == "argument" || io.Input == "" && strings.Contains(io.Arguments, "{maze}"):
		return "maze.txt"
	case io.Input == "stdin":
		return ""
	}
	return io.Input
}

// OutputFile returns the name of the answer's file in the working folder, or "" for standard output.
func (io IO) OutputFile() string {
	switch io.Output {
	case "stdout":
		return ""
	case "maze":
		return io.InputFile()
	}
	return io.Output
}

// Words returns what follows the program's name in its command.
func (io IO) Words() string {
	if io.Input == "argument" {
		return cmp.Or(io.Arguments, "{maze}")
	}
	return io.Arguments
}

var fileName = lazy.Regexp(`^\w[\w.-]{0,99}$`)

func (io IO) check(c *checker, table string) {
	isName := func(value string, mistakes ...string) bool {
		return value == "" || fileName().MatchString(value) && !slices.Contains(mistakes, value)
	}
	c.require(isName(io.Input, "file", "arguments", "stdout", "maze"), table+".input", `give "stdin", "argument" or a file's name without a folder, such as input = "in.txt"`)
	c.require(isName(io.Output, "file", "argument", "stdin", "stderr"), table+".output", `give "stdout", "maze" or a file's name without a folder, such as output = "out.txt"`)
	c.command(table+".arguments", io.Arguments, "{maze}")
	namesMaze := strings.Contains(io.Words(), "{maze}")
	c.require(io.Input != "argument" || namesMaze, table+".arguments", `they must give the maze's path, such as arguments = "-i {maze}"`)
	c.require(io.InputFile() != "" || !namesMaze, table+".arguments", `standard input has no path for {maze}; write input = "argument"`)
	c.require(io.InputFile() != "" || io.Output != "maze", table+".output", `standard input cannot be rewritten; give the maze a file, such as input = "argument"`)
}
