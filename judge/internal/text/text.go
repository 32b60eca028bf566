// Package text turns the bytes of a file into text, without guessing, and shortens it.
package text

import (
	"bytes"
	"fmt"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// Advice ends a message about a name that may be garbled.
const Advice = `set encoding in contest.toml, such as encoding = "windows-1252"`

// AdviceFor returns what to add to a message about a name that matched nothing,
// which is "" for a name in ASCII.
func AdviceFor(name string) string {
	if utf8.RuneCountInString(name) == len(name) {
		return ""
	}
	return " (if the name is garbled, " + Advice + ")"
}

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

// ToUTF8 is Decode for text that must become UTF-8 although no encoding is stated.
// Each other byte becomes a letter of its own, so different names stay different.
func ToUTF8(data []byte) []byte { return Decode(data, "latin1") }

// ParseEncoding checks the name of an encoding.
func ParseEncoding(name string) (string, error) {
	if _, err := htmlindex.Get(name); err != nil {
		return "", fmt.Errorf("unknown encoding %q; use a name such as windows-1252, gbk or shift_jis", name)
	}
	return name, nil
}

// WholeLines takes the two ends of a text whose middle is cut out, and drops the line of each that the
// cut breaks, unless that is most of it. The head then lacks its last line end.
func WholeLines(head, tail []byte) (_, _ []byte) {
	if end := bytes.LastIndexByte(head, '\n'); end > len(head)/2 {
		head = head[:end]
	}
	if end := bytes.IndexByte(tail, '\n'); end < len(tail)/2 {
		tail = tail[end+1:]
	}
	return head, tail
}
