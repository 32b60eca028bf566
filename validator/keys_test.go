package validator_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func keysMaze(t *testing.T, text string) *maze.Maze {
	t.Helper()
	m, err := maze.Parse("test", []byte(text), maze.Keys)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestKeysAnswers(t *testing.T) {
	const text = "4230\n1011\n"
	m := keysMaze(t, text)
	tests := []struct {
		answer       string
		length       int
		fault        validator.Fault
		line, column int
		message      string
	}{
		{"EWW", 3, "", 0, 0, ""},
		{"\uFEFFe w\r\n\tW\r\n", 3, "", 0, 0, ""},
		{"EWWSN", 5, "", 0, 0, ""},
		{" \n", 0, validator.NoAnswer, 0, 0, "never left the start"},
		{"E\nWS", 0, validator.BlockedMove, 2, 2, "move 3 (S) hits the wall at line 2, column 2 of the maze"},
		{"N", 0, validator.BlockedMove, 1, 1, "walks off the edge"},
		{"EWWW", 0, validator.BlockedMove, 1, 4, "walks off the edge"},
		{"W", 0, validator.KeysMissing, 1, 1, "locked, with 0 of 1 keys"},
		{"E,W", 0, validator.BadCharacter, 1, 2, "found ','"},
		{"E\x1b", 0, validator.BadCharacter, 1, 2, `found '\x1b'`},
		{"Eſ", 0, validator.BadCharacter, 1, 2, "found 'ſ'"}, // Its upper case is S.
		{"EW", 0, validator.EndUnmarked, 0, 0, "but the exit is at line 1, column 1"},
		{"EWWS", 0, validator.EndUnmarked, 0, 0, "having stepped off the exit"},
	}
	for _, test := range tests {
		r := validator.Check(m, []byte(test.answer), validator.Options{})
		if r.Valid != (test.fault == "") || r.Length != test.length || r.Fault != test.fault ||
			r.Line != test.line || r.Column != test.column || !strings.Contains(r.Message, test.message) {
			t.Errorf("%q: got %+v", test.answer, r)
		}
	}
	if !bytes.Equal(m.Bytes(), []byte(text)) {
		t.Errorf("playing changed the maze to\n%s", m.Bytes())
	}
}

func TestGameNamesAMissingKey(t *testing.T) {
	g := validator.NewGame(keysMaze(t, "32134"))
	g.Move(maze.Point{Col: 0})
	if r := g.Result(); r.Fault != validator.KeysMissing || *r.Cell != (maze.Point{Col: 3}) || !strings.Contains(r.Message, "1 of 2 keys") {
		t.Errorf("got %+v", r)
	}
}

func TestCheckDesign(t *testing.T) {
	// comb is a corridor with teeth hanging from it, in all rows by cols of floor.
	comb := func(top string, rows, cols int) string {
		return top + strings.Repeat("1", cols-len(top)) + strings.Repeat("\n"+strings.Repeat("10", cols)[:cols], rows-1)
	}
	hall := func(walls int) string {
		cells := "4233" + strings.Repeat("1", 27) + strings.Repeat("011", walls)
		cells += strings.Repeat("1", 900-len(cells))
		var text string
		for ; cells != ""; cells = cells[30:] {
			text += cells[:30] + "\n"
		}
		return text
	}
	lastIsExit := func(text string) string { return strings.Replace(text, "1\n", "4\n", 1) }
	tests := []struct {
		name, text string
		want       []string
	}{
		{"just large enough", lastIsExit(comb("233", 28, 28)), nil},
		{"a row short", lastIsExit(comb("233", 27, 28)), []string{"29 rows by 30 columns"}},
		{"padded with wall", lastIsExit(comb("233", 9, 10)) + strings.Repeat("\n"+strings.Repeat("0", 40), 40), []string{"11 rows by 12 columns"}},
		{"padded behind the exit", comb("2334", 40, 40), []string{"42 rows by 6 columns"}},
		{"one key", lastIsExit(comb("23", 28, 28)), []string{"it has 1,"}},
		{"just enough wall", hall(90), nil},
		{"a wall short", hall(89), []string{"9.8% of the box"}},
		{"one bend", "233" + strings.Repeat("1", 27) + strings.Repeat("\n"+strings.Repeat("0", 29)+"1", 29) + "4", []string{"single corridor"}},
		{"straight line", "24", []string{"too small", "too few keys", "0.0%", "single corridor"}},
	}
	for _, test := range tests {
		got := validator.CheckDesign(keysMaze(t, test.text))
		ok := len(got) == len(test.want)
		for i := 0; ok && i < len(got); i++ {
			ok = strings.Contains(got[i], test.want[i])
		}
		if !ok {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
