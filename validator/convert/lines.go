package convert

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A line is one line of a text, without its trailing white space.
type line struct {
	text   []byte
	number int // From 1.
}

// linesOf returns the lines of a file from the first that is not blank to the last.
// A line of nothing but the given padding is blank.
func linesOf(data []byte, padding string, most int) ([]line, error) {
	var lines []line
	number := 0
	for text := range bytes.Lines(bytes.TrimRight(maze.TidyText(data), " \t\n"+padding)) {
		number++
		l := line{bytes.TrimRight(text, " \t\n"+padding), number}
		if len(lines) == most {
			return nil, l.errorAt(0, "the file has more than %d lines", most)
		}
		if len(l.text) > 0 || lines != nil {
			lines = append(lines, l)
		}
	}
	return lines, nil
}

// errorAt returns an error for the character at an offset in l.
func (l line) errorAt(offset int, format string, args ...any) error {
	return &maze.SyntaxError{Line: l.number, Column: 1 + utf8.RuneCount(l.text[:offset]), Cause: fmt.Sprintf(format, args...)}
}

func (l line) unexpected(offset int, expected string) error {
	r, _ := utf8.DecodeRune(l.text[offset:])
	if r == '*' {
		return l.errorAt(offset, "expected %s, found '*': this maze already has a path in it", expected)
	}
	return l.errorAt(offset, "expected %s, found %+q", expected, r)
}

// inFile adds a file's name to an error, which may be nil.
func inFile(name string, err error) error {
	var syntax *maze.SyntaxError
	switch {
	case errors.As(err, &syntax):
		syntax.File = name
	case err != nil:
		return fmt.Errorf("%s: %w", name, err)
	}
	return err
}
