package maze

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"
)

// A SyntaxError says why a file is not a maze.
type SyntaxError struct {
	File         string
	Line, Column int // In the file as saved, from 1. Columns count characters.
	Cause        string
}

// Error formats the error as compilers do: file:line:column: cause.
func (e *SyntaxError) Error() string {
	return fmt.Sprintf("%s:%d:%d: %s", e.File, e.Line, e.Column, e.Cause)
}

// A source is the text of a maze file after TidyText. Parsers keep offsets into
// it, and only an error pays for turning one into a line and column.
type source []byte

// errorAt returns an error for the character at offset.
func (s source) errorAt(offset int, format string, args ...any) *SyntaxError {
	line, column := Place(s, offset)
	return &SyntaxError{Line: line, Column: column, Cause: fmt.Sprintf(format, args...)}
}

// unexpected returns the error for a character that does not belong at offset.
func (s source) unexpected(offset int, expected string) *SyntaxError {
	r, size := utf8.DecodeRune(s[offset:])
	found := fmt.Sprintf("%+q", r)
	switch {
	case size == 0 || r == '\n':
		found = "the end of the line"
	case r == utf8.RuneError && size == 1:
		found = fmt.Sprintf("the byte 0x%02X", s[offset])
	case r == ' ':
		found = "a space"
	case r == '\t':
		found = "a tab"
	}
	return s.errorAt(offset, "expected %s, found %s", expected, found)
}

// tooLarge returns the error for a maze that passes MaxSide at offset.
func (s source) tooLarge(offset int) *SyntaxError {
	return s.errorAt(offset, "the maze has more than %d rows or columns", MaxSide)
}

// A span is the stretch of a source from one offset up to another.
type span struct{ from, to int }

func (p span) len() int { return p.to - p.from }

// rows returns the lines from the first that is not blank to the last, less
// the indent of the first and any trailing spaces.
func (s source) rows() ([]span, *SyntaxError) {
	const margin = " \t>" // A mail quotes with >.
	first := len(s) - len(bytes.TrimLeft(s, margin+"\n"))
	offset := bytes.LastIndexByte(s[:first], '\n') + 1
	indent := s[offset:first]

	var rows []span
	last := len(bytes.TrimRight(s, margin+"\n"))
	for line := range bytes.Lines(s[offset:]) {
		if offset >= last {
			break
		}
		text := bytes.TrimRight(line, " \t\n")
		row := span{offset, offset}
		if len(bytes.TrimLeft(text, margin)) > 0 {
			if !bytes.HasPrefix(text, indent) {
				return nil, s.errorAt(offset, "this row is not indented like the first")
			}
			row = span{offset + len(indent), offset + len(text)}
		}
		if len(rows) == MaxSide {
			return nil, s.tooLarge(row.from)
		}
		if row.len() > MaxSide {
			return nil, s.tooLarge(row.from + MaxSide)
		}
		rows = append(rows, row)
		offset += len(line)
	}
	if len(rows) == 0 {
		return nil, s.errorAt(0, "the file holds no maze")
	}
	return rows, nil
}

// A landmark is a cell, such as the start, that a maze must have exactly once.
type landmark struct {
	name  string
	point *Point // Where its position goes.
	found bool
}

// note records that the landmark stands at p, written at offset in s.
func (l *landmark) note(s source, offset int, p Point) *SyntaxError {
	if l.found {
		return s.errorAt(offset, "a second %s; a maze has only one", l.name)
	}
	*l.point, l.found = p, true
	return nil
}

// require returns an error at offset for the first landmark that was not found.
func (s source) require(offset int, landmarks ...landmark) *SyntaxError {
	for _, l := range landmarks {
		if !l.found {
			return s.errorAt(offset, "the maze has no %s", l.name)
		}
	}
	return nil
}

// count returns how many bytes of text are among chars.
func count(text []byte, chars string) int {
	n := 0
	for _, c := range []byte(chars) {
		n += bytes.Count(text, []byte{c})
	}
	return n
}

// word returns the next run of characters other than white space.
func (s source) word(offset int) span {
	from := s.skipSpace(offset)
	if n := bytes.IndexAny(s[from:], " \t\n"); n >= 0 {
		return span{from, from + n}
	}
	return span{from, len(s)}
}

func (s source) skipSpace(offset int) int {
	return len(s) - len(bytes.TrimLeft(s[offset:], " \t\n"))
}

// number returns the value of a word, or 0 if it is not a number or far too long.
func (s source) number(word span) int {
	if word.len() > 9 {
		return 0
	}
	n, _ := strconv.ParseUint(string(s[word.from:word.to]), 10, 32)
	return int(n)
}
