package maze

import (
	"bytes"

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
