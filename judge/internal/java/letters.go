package java

import (
	"bytes"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ToUTF8 makes a source in an unknown encoding acceptable to javac. Each byte
// outside ASCII becomes a letter of its own, so comments, strings and names
// compile, and names that differ stay different. UTF-8 is returned as it is.
func ToUTF8(src []byte) []byte {
	if utf8.Valid(src) {
		return src
	}
	out := make([]byte, 0, 2*len(src))
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case c < utf8.RuneSelf:
			out = append(out, c)
		case i > 0 && i+2 < len(src) && src[i-1] == '\'' && src[i+1] != '\'' && src[i+2] == '\'':
			// A character literal holds one character, even if it takes two bytes.
			out = fmt.Appendf(out, `\u%02x%02x`, c, src[i+1])
			i++
		case unicode.IsLetter(rune(c)):
			out = utf8.AppendRune(out, rune(c))
		default:
			out = utf8.AppendRune(out, 0x100+rune(c)) // U+0180 to U+01FF are all letters.
		}
	}
	return out
}

// WithoutTrailPunctuation reads a source that is not UTF-8 as GBK, Big5 or Shift JIS
// would have it, where a backslash, bracket or the like can be the second byte of a
// character. It moves each such byte out of ASCII, so that ToUTF8 makes it a letter.
func WithoutTrailPunctuation(src []byte) []byte {
	if utf8.Valid(src) {
		return src
	}
	out := bytes.Clone(src)
	for i := 0; i+1 < len(out); i++ {
		if out[i] >= utf8.RuneSelf {
			i++
			if strings.IndexByte("@[\\]^`{|}~", out[i]) >= 0 {
				out[i] |= utf8.RuneSelf
			}
		}
	}
	return out
}
