package java

import (
	"iter"
	"strings"
	"unicode/utf8"
)

// Words yields the identifiers, keywords and numbers of src, in order and with
// repeats. Comments and literals are skipped.
func Words(src string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for token := range tokens(src) {
			if isWord(token) && !yield(token) {
				return
			}
		}
	}
}

// tokens yields each word and each byte of punctuation outside comments and literals.
func tokens(src string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := src; rest != ""; {
			switch {
			case rest[0] <= ' ':
				rest = rest[1:]
			case strings.HasPrefix(rest, "//"):
				rest = skipLine(rest)
			case strings.HasPrefix(rest, "/*"):
				_, rest, _ = strings.Cut(rest[2:], "*/")
			case strings.HasPrefix(rest, `"""`):
				rest = skipLiteral(rest, `"""`)
			case rest[0] == '"' || rest[0] == '\'':
				rest = skipLiteral(rest, rest[:1])
			default:
				end := 1
				for end < len(rest) && isWord(rest) && isWord(rest[end:]) {
					end++
				}
				if !yield(rest[:end]) {
					return
				}
				rest = rest[end:]
			}
		}
	}
}

func skipLine(text string) string {
	end := strings.IndexAny(text, "\r\n")
	if end < 0 {
		return ""
	}
	return text[end:]
}

// skipLiteral returns what follows the literal that text starts with. Only a
// text block spans lines, so a stray quote hides no more than its own line.
func skipLiteral(text, quote string) string {
	for i := len(quote); i < len(text); i++ {
		switch {
		case text[i] == '\\':
			i++
		case strings.HasPrefix(text[i:], quote):
			return text[i+len(quote):]
		case len(quote) == 1 && (text[i] == '\n' || text[i] == '\r'):
			return text[i:]
		}
	}
	return ""
}

// isWord reports whether text starts with a byte that can be part of an identifier.
func isWord(text string) bool {
	if text == "" {
		return false
	}
	c := text[0]
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
}
