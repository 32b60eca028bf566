package maze

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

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
