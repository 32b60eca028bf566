package maze

import (
	"bytes"
	"fmt"
	"strconv"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/mazejudge/mazejudge/validator/lazy"
)

// Parse reads a maze of any size up to MaxSide. If kind is empty, it recognises
// the kind from the content. The name is used in errors only.
//
// A file gives the same maze however it was saved: with any line ends, a byte
// order mark for UTF-8 or UTF-16, blank lines around it, trailing spaces or an indent. For
// anything else the error is a *SyntaxError. Parse does not check that the maze
// can be solved, or that its size is within the rules.
func Parse(name string, data []byte, kind Kind) (*Maze, error) {
	if kind == "" {
		return parseFile(name, data, func(s source) (*Maze, *SyntaxError) {
			m, err := recognise(s)
			if err != nil && !resemblesMaze(s) {
				err = s.errorAt(s.skipSpace(0), "the file is not a maze of any known kind or form")
			}
			return m, err
		})
	}
	known, err := ParseKind(string(kind))
	if err != nil {
		return nil, err
	}
	return parseFile(name, data, formats.Must(known).parse)
}

func parseFile(name string, data []byte, parse func(source) (*Maze, *SyntaxError)) (*Maze, error) {
	text := TidyText(data)
	m, err := parse(text)
	if err != nil {
		if bytes.IndexByte(text, 0) >= 0 {
			err.Cause += " (the file has NUL bytes: save it as UTF-8, or as UTF-16 with a byte order mark)"
		}
		err.File = name
		return nil, err
	}
	return m, nil
}

// recognise parses s as the kind that it most resembles.
func recognise(s source) (*Maze, *SyntaxError) {
	for _, f := range formats {
		if f.claims != nil && f.claims(s) {
			return f.parse(s)
		}
	}
	head := bytes.TrimSpace(s)
	head = head[:min(len(head), 1<<16)]
	if count(head, "Xx") > count(head, "0123456789") || count(head, "0123456789") == 0 {
		return parsePotm(s)
	}

	// A digits maze of size 4, 14, 34 or 40 is also a keys maze whose first row
	// holds the exit, so digits goes first.
	m, asDigits := parseDigits(s)
	if asDigits == nil {
		return m, nil
	}
	m, asKeys := parseKeys(s)
	layout := s.digitsLayout()
	switch {
	case asKeys == nil && !layout.numbered:
		return m, nil
	case asKeys == nil:
		asDigits.Cause += " (or this is a keys maze with a short first row: say which with --kind)"
		return nil, asDigits
	case layout.numbered || layout.spaced && count(s, "4") == 0:
		return nil, asDigits
	}

	// Only keys has a 4, and its walls are 0 where those of digits are 3. With
	// no 2 either, many 0s are more likely a digits answer.
	err, kind := asDigits, Digits
	if count(s, "4") > 0 || count(s, "2") > 0 && count(s, "0") > max(2, count(s, "3")) {
		err, kind = asKeys, Keys
	}
	err.Cause += " (read as a " + string(kind) + " maze; if it is not one, use --kind)"
	return nil, err
}

// sizeLine is the rows and columns that many grids begin with.
var sizeLine = lazy.Regexp(`\A\d+ +\d+\n`)

// resemblesMaze reports whether a file that could not be read is close enough to
// one of the kinds for the place of its first fault to be of help.
func resemblesMaze(s source) bool {
	for _, f := range formats {
		if f.claims != nil && f.claims(s) {
			return true
		}
	}
	head := bytes.TrimSpace(s)
	head = head[:min(len(head), 1<<16)]
	if len(head) > 0 && count(sizeLine().ReplaceAll(head, nil), "Xx23456789") == 0 {
		return false // No kind has only 0s and 1s.
	}
	foreign := utf8.RuneCount(head) - count(head, "Xx*01234 \t\n>")
	return foreign <= 1 || 4*foreign <= count(head, "Xx*01234")
}

// Resembles tells a mouse or keys maze with a mistake in it from prose, or from a table of other numbers.
func (k Kind) Resembles(data []byte) bool {
	const leastLines = 5
	s := source(TidyText(data))
	isMostly := func(symbols string) bool { return 4*(len(s)-count(s, symbols+" \t\n")) < count(s, symbols) }
	switch {
	case bytes.Count(s, []byte("\n")) < leastLines:
		return false
	case isMostly("#X%|+-o."): // It is drawn, if not as the kind is.
		return true
	case k == Mouse:
		return claimsMouse(s)
	}
	return isMostly("01") && count(s, "234") > 0
}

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

// DecodeText returns a text file as UTF-8 without a byte order mark. A file
// that has no mark comes back as it is, sharing the memory of data.
func DecodeText(data []byte) []byte {
	if len(data) == 0 || data[0] < 0xEF {
		return data // No mark begins so, and a maze of 100 MB is spared a copy.
	}
	// The decoders replace what they cannot read, and do not fail.
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	return bytes.TrimLeft(text, "\uFEFF")
}

// TidyText is DecodeText, and also turns every kind of line end into LF and
// no-break spaces into spaces. Each character keeps its line and column.
func TidyText(data []byte) []byte {
	text := bytes.TrimRight(DecodeText(data), "\x1a") // The end-of-file mark of DOS.
	for _, r := range [][2]string{{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}} {
		if bytes.Contains(text, []byte(r[0])) {
			text = bytes.ReplaceAll(text, []byte(r[0]), []byte(r[1]))
		}
	}
	return text
}

// Place returns the line and the column, in characters from 1, of an offset in text.
func Place(text []byte, offset int) (line, column int) {
	before := text[:offset]
	return 1 + bytes.Count(before, []byte("\n")), 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
}
