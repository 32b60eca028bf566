package validator_test

import (
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/validator"
)

const (
	tinyPotm   = "X XXXXX\nX   X X\nX X   X\nXXXXX X\n"
	tinyAnswer = "X*XXXXX\nX***X X\nX X***X\nXXXXX*X\n"
)

func crlf(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") }

// edit returns the tiny answer with one change.
func edit(old, new string) string { return strings.Replace(tinyAnswer, old, new, 1) }

func TestPotmMessages(t *testing.T) {
	m := mazeFrom(t, tinyPotm)
	for answer, want := range map[string]string{
		edit("X X*", "X*X*"):              "valid 9 1 surplus star: the other 8 join",
		tinyPotm:                          "start_unmarked 1:2 the maze came back unsolved",
		edit("X X***", "X X* *"):          "path_broken 3:4 the path from the start stops here",
		edit("X X*", "X\x1bX*"):           "bad_character 3:2 expected a space or '*', found the byte 0x1B",
		edit("\n", "\r"):                  "bad_character 1:8 expected the end of the line, found the byte 0x0D",
		edit("X", "x"):                    "wall_changed 1:1 expected the wall 'X', found 'x'",
		"":                                "size_changed 0:0 the answer is empty: expected 32 bytes, found 0",
		crlf(tinyAnswer):                  "size_changed 1:8 the line ends in CRLF",
		strings.TrimSpace(tinyAnswer):     "size_changed 4:8 the last newline is missing",
		"\uFEFF" + tinyAnswer:             "size_changed 1:1 the answer has a byte order mark",
		edit("X X*", "XX*"):               "size_changed 3:7 the line has 6 characters, not 7",
		tinyAnswer[:16]:                   "size_changed 3:1 the answer ends after 2 of the maze's 4 lines",
		strings.Repeat(tinyAnswer, 1_000): "size_changed 5:1 the answer goes on after the maze's 4 lines: expected 32 bytes, found 32000",
	} {
		expectResult(t, m, validator.Options{}, validator.Check(m, []byte(answer), validator.Options{}), want)
	}
}

// The comparison goes eight columns at a time, so try every byte in every place.
func TestOnlyAStarOnFloorMayChange(t *testing.T) {
	const clean, solved = "X XXXXXXXXX\nX         X\nX X  XX X X\nXXXXXXXXX X\n", "X*XXXXXXXXX\nX*********X\nX X  XX X*X\nXXXXXXXXX*X\n"
	m := mazeFrom(t, clean)
	for i := range solved {
		for c := range 256 {
			answer := []byte(solved)
			answer[i] = byte(c)
			want := answer[i] == solved[i] || c == '*' && clean[i] == ' '
			if r := validator.Check(m, answer, validator.Options{}); r.Valid != want {
				t.Fatalf("%q is %s", answer, summary(r))
			}
		}
	}
}

func TestSavedPotmAnswers(t *testing.T) {
	mailed := func(text string) string {
		return "\uFEFF\r\n  " + strings.ReplaceAll(strings.ToLower(text), "\n", " \r\n  ")
	}
	for _, c := range []struct{ maze, answer, want string }{
		{crlf(tinyPotm), crlf(tinyAnswer), "valid 8 "},
		{crlf(tinyPotm), tinyAnswer, "valid 8 "},
		{mailed(tinyPotm), mailed(tinyAnswer), "valid 8 "},
		{mailed(tinyPotm), tinyAnswer, "valid 8 "},
		{strings.ToLower(tinyPotm), strings.ToLower(tinyAnswer), "valid 8 "},
		{strings.TrimSpace(tinyPotm), strings.TrimSpace(tinyAnswer), "valid 8 "},
		{tinyPotm, crlf(tinyAnswer), "size_changed 1:8 the line ends in CRLF"},
		{tinyPotm, strings.TrimSpace(tinyAnswer), "size_changed 4:8 the last newline is missing"},
		{"\uFEFF" + tinyPotm, crlf(tinyAnswer), "size_changed 0:0 the answer's line ends"},
		{crlf(tinyPotm), crlf(edit("X X*", "XX*")), "size_changed 3:7 the answer is not laid out like the maze file"},
		{mailed(tinyPotm), mailed(edit("X X*", "X **")), "wall_changed 4:5 expected the wall"},
		{tinyPotm + " ", edit("X", "*") + "*", "bad_character 5:1 expected a space outside the maze"},
		{mailed(tinyPotm), edit("X X*", "X **"), "wall_changed 3:3 expected the wall"},
		{mailed(tinyPotm), strings.Replace(mailed(tinyAnswer), " ", "*", 1), "bad_character 2:1 expected a space outside the maze"},
	} {
		m := mazeFrom(t, c.maze)
		expectResult(t, m, validator.Options{}, validator.CheckSaved(m, []byte(c.maze), []byte(c.answer), validator.Options{}), c.want)
	}
}

func TestParseSolved(t *testing.T) {
	for _, text := range []string{tinyAnswer, "\n" + crlf(strings.ToLower(tinyAnswer))} {
		m, answer, ok, err := validator.ParseSolved("f", []byte(text))
		if !ok || err != nil || string(m.Bytes()) != tinyPotm || string(answer) != tinyAnswer {
			t.Errorf("%q: got %q, %v, %v", text, answer, ok, err)
		}
	}
	for _, text := range []string{tinyPotm, "3\n*11\n*31\n*11\n", ""} {
		if _, _, ok, err := validator.ParseSolved("f", []byte(text)); ok || err != nil {
			t.Errorf("%q is no solved maze, but got %v, %v", text, ok, err)
		}
	}
	for text, want := range map[string]string{edit("X X*", "X?X*"): "f:3:2: ", edit("\n", "*\n"): "f:1:8: a '*' outside the maze"} {
		if _, _, ok, err := validator.ParseSolved("f", []byte(text)); !ok || err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%q: got %v, %v; want %s", text, ok, err, want)
		}
	}
}
