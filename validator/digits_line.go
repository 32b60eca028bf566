package validator

import "bytes"

// A printedLine is a line of output, from its beginning to its last digit.
type printedLine struct {
	from, to      int
	digits, words int  // A word is a run of digits.
	longest       int  // The digits in the longest word.
	plain         bool // The line holds only digits and spaces.
	label, remark bool // Other text stands before the digits; after them.
	prose         bool // Other text stands between them.
}

// lastLine describes the last line of text that is not blank.
func lastLine(text []byte) printedLine {
	text = bytes.TrimRight(text, " \t\r\n")
	start := bytes.LastIndexByte(text, '\n') + 1
	l := printedLine{from: start, to: start, plain: true}
	word := 0
	for i, c := range text[start:] {
		if !isDigit(c) {
			word = 0
			if c != ' ' && c != '\t' && c != '\r' {
				l.plain = false
				l.remark = l.remark || c != ',' && c != '[' && c != ']' && c != '|'
			}
			continue
		}
		word++
		if word == 1 {
			l.words++
			l.label = l.label || l.remark && l.digits == 0
			l.prose = l.prose || l.remark && l.digits > 0
			l.remark = false
		}
		l.digits++
		l.longest = max(l.longest, word)
		l.to = start + i + 1
	}
	return l
}

func isDigit(c byte) bool { return c-'0' <= 9 }

// blankColours returns text with spaces in place of a terminal's colour codes,
// whose digits belong to no grid.
func blankColours(text []byte) []byte {
	const opening = "\x1b["
	if !bytes.Contains(text, []byte(opening)) {
		return text
	}
	text = bytes.Clone(text)
	for rest := text; ; {
		at := bytes.Index(rest, []byte(opening))
		if at < 0 {
			return text
		}
		code := rest[at:]
		rest = bytes.TrimPrefix(bytes.TrimLeft(code[len(opening):], "0123456789;"), []byte("m"))
		for i := range len(code) - len(rest) {
			code[i] = ' '
		}
	}
}
