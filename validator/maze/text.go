package maze

import (
	"bytes"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/encoding/unicode/utf32"
)

// DecodeText returns a text file as UTF-8 without a byte order mark. It knows
// UTF-16, with a mark or without, and UTF-32 with one. Anything else comes back
// as it is, sharing the memory of data.
func DecodeText(data []byte) []byte {
	if enc := wideEncoding(data); enc != nil {
		// These decoders replace what they cannot read, and do not fail.
		if text, err := enc.NewDecoder().Bytes(data); err == nil {
			data = text
		}
	}
	return bytes.TrimLeft(data, "\uFEFF")
}

// wideEncoding returns the encoding of data, or nil if it is not a wide one.
func wideEncoding(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xff\xfe\x00\x00")), bytes.HasPrefix(data, []byte("\x00\x00\xfe\xff")):
		return utf32.UTF32(utf32.LittleEndian, utf32.ExpectBOM)
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM)
	}
	// Without a mark, UTF-16 shows by the zero half of each Latin character.
	head := data[:min(len(data), 512)]
	var zeros [2]int
	for i, c := range head {
		if c == 0 {
			zeros[i%2]++
		}
	}
	switch {
	case len(data)%2 != 0:
	case zeros[1] > len(head)/4 && zeros[0] < zeros[1]/2+1:
		return unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case zeros[0] > len(head)/4 && zeros[1] < zeros[0]/2+1:
		return unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	}
	return nil
}

// TidyText is DecodeText, and also turns every kind of line end into LF and
// no-break spaces into spaces. Each character keeps its line and column.
func TidyText(data []byte) []byte {
	text := bytes.TrimRight(DecodeText(data), "\x1a") // The end-of-file mark of DOS.
	for _, r := range [][2]string{{"\r\r\n", "\n"}, {"\r\n", "\n"}, {"\r", "\n"}, {"\u00a0", " "}} {
		if found := []byte(r[0]); bytes.Contains(text, found) {
			text = bytes.ReplaceAll(text, found, []byte(r[1]))
		}
	}
	return text
}
