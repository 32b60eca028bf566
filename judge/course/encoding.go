package course

import (
	"bytes"
	"errors"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"
)

// maxFileBytes is several times the gradebook of the largest courses.
const maxFileBytes = 8 << 20

// A charset is how a file was encoded. Its zero value is UTF-8.
type charset struct {
	// wide is set for UTF-16, which is converted as a whole.
	wide encoding.Encoding
	// legacy is set for Windows-1252. It agrees with UTF-8 on all that gives a
	// sheet its shape, so only single cells are converted, and a file that is
	// really in another code page comes through unharmed.
	legacy bool
}

// decode returns a file's text, with its byte order mark if it has one.
func decode(data []byte) (string, charset, error) {
	head := data[:min(len(data), 1024)]
	switch {
	case len(data) > maxFileBytes:
		return "", charset{}, fmt.Errorf("the file is larger than the limit of %d MiB", maxFileBytes>>20)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return "", charset{}, errors.New("this is a workbook or an archive; save the sheet as CSV")
	}
	var zeros [2]int
	for i, b := range head {
		if b == 0 {
			zeros[i%2]++
		}
	}
	var c charset
	switch {
	case bytes.HasPrefix(data, []byte("\xFF\xFE")), zeros[1] > len(head)/8 && zeros[1] > zeros[0]:
		c.wide = unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)
	case bytes.HasPrefix(data, []byte("\xFE\xFF")), zeros[0] > len(head)/8:
		c.wide = unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)
	default:
		c.legacy = !utf8.Valid(data)
		return string(data), c, nil
	}
	text, err := c.wide.NewDecoder().String(string(data))
	if err != nil || !bytes.Equal(c.encodeFile(text), data) {
		return "", c, errors.New("the file is damaged UTF-16; save it again as CSV in UTF-8")
	}
	return text, c, nil
}

func (c charset) encodeFile(text string) []byte {
	if c.wide != nil {
		text, _ = c.wide.NewEncoder().String(text) // UTF-16 can hold any text.
	}
	return []byte(text)
}

// decodeCell lets each cell speak for itself, as rows get pasted from other files.
func decodeCell(raw string) string {
	if !utf8.ValidString(raw) {
		raw, _ = charmap.Windows1252.NewDecoder().String(raw) // It rejects no byte.
	}
	return raw
}

func (c charset) encodeCell(text string) string {
	if !c.legacy {
		return text
	}
	var raw []byte
	for _, r := range text {
		b, ok := charmap.Windows1252.EncodeRune(r)
		if !ok {
			b = '?'
		}
		raw = append(raw, b)
	}
	return string(raw)
}
