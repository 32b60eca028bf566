// Package text turns the bytes of a file into text, without guessing.
package text

import (
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// Advice ends a message about a name that may be garbled.
const Advice = `set encoding in contest.toml, such as encoding = "windows-1252"`

// Decode returns data as UTF-8, as its byte order mark says, or else, if it is
// not UTF-8, by the organiser's encoding. With the encoding "", such data is
// returned unchanged.
func Decode(data []byte, encoding string) []byte {
	data = maze.DecodeText(data)
	stated, err := htmlindex.Get(encoding)
	if err != nil || utf8.Valid(data) {
		return data
	}
	decoded, _ := stated.NewDecoder().Bytes(data) // A decoder replaces what it cannot read.
	return decoded
}

// ParseEncoding checks the name of an encoding.
func ParseEncoding(name string) (string, error) {
	if _, err := htmlindex.Get(name); err != nil {
		return "", fmt.Errorf("unknown encoding %q; use a name such as windows-1252, gbk or shift_jis", name)
	}
	return name, nil
}
