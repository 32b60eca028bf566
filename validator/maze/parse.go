package maze

import (
	"bytes"
	"regexp"
	"unicode/utf8"
)

// Parse reads a maze of any size up to MaxSide. If kind is empty, it recognises
// the kind from the content. The name is used in errors only.
//
// A file gives the same maze however it was saved: with any line ends, a byte
// order mark for UTF-8 or UTF-16, blank lines around it, trailing spaces or an indent. For
// anything else the error is a *SyntaxError. Parse does not check that the maze
// can be solved, or that its size is within the rules.
func Parse(name string, data []byte, kind Kind) (*Maze, error) {
	parse := recognise
	if kind != "" {
		known, err := ParseKind(string(kind))
		if err != nil {
			return nil, err
		}
		parse = formats.Must(known).parse
	}
	text := TidyText(data)
	m, err := parse(text)
	if err != nil {
		if kind == "" && !resemblesMaze(text) {
			err = source(text).errorAt(source(text).skipSpace(0), "the file is not a maze of any known kind or form")
		}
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

// sizeLine is the rows and columns that many grids begin with, and no kind does.
var sizeLine = regexp.MustCompile(`\A\d+ +\d+\n`)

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
	if len(head) > 0 && count(sizeLine.ReplaceAll(head, nil), "Xx23456789") == 0 {
		return false // No kind has only 0s and 1s.
	}
	foreign := utf8.RuneCount(head) - count(head, "Xx*01234 \t\n>")
	return foreign <= 1 || 4*foreign <= count(head, "Xx*01234")
}
