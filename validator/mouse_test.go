package validator_test

import (
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

const officialMouse = `o---o---o---o---o---o
|                   |
o   o   o---o---o   o
|   |           |   |
o   o---o   o   o   o
|       | G |   |   |
o   o   o---o   o   o
|   |               |
o   o   o---o---o   o
| S |               |
o---o---o---o---o---o
`

func mouseMaze(t *testing.T, replacements ...string) *maze.Maze {
	m, err := maze.Parse("m", []byte(strings.NewReplacer(replacements...).Replace(officialMouse)), maze.Mouse)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestOfficialMouseMazes(t *testing.T) {
	for want, replacements := range map[string][]string{
		"":                                {},
		"cell (1, 0) cannot be reached":   {"o   o   o---o---o   o\n| S |    ", "o   o---o---o---o   o\n| S |   |"},
		"the start has 2 walls, not 3":    {"| S |", "| S  "},
		"the centre has 2 ways in, not 1": {"| G |", "| G  "},
		"the goal is not the centre":      {"G |   |", "  | G |"},
		"no wall touches the post at the south-west corner of cell (2, 1)": {"o   o   o---o---o   o\n| S", "o   o   o   o---o   o\n| S"},
		"a mouse that follows a wall reaches the goal":                     {"|       | G", "|   |   | G"},
	} {
		problems := strings.Join(validator.CheckDesign(mouseMaze(t, replacements...)), "; ")
		if !strings.HasPrefix(problems, want) || want == "" && problems != "" {
			t.Errorf("got %q, want %q", problems, want)
		}
	}
}

func TestMouseAnswers(t *testing.T) {
	const trip = "moveForward 4\nturnRight\nmoveForward\nturnRight\nmoveForward\nturnLeft\nmoveForward\nturnRight\nmoveForward\n"
	m := mouseMaze(t)
	saved := "\ufeff" + strings.ReplaceAll(trip, "\n", " \r\n")
	r := validator.CheckSaved(m, nil, []byte(saved), validator.Options{})
	if !r.Valid || r.Length != 9 || *r.Score != (validator.Score{Total: 12.1, BestTrip: 11, Turns: 4, Distance: 8}) || r.Message != "" {
		t.Errorf("got %+v, %+v", r, r.Score)
	}
	for answer, want := range map[string]string{
		"":                    "the mouse never moved or turned",
		"moveForward 9\n":     "no move ended in the goal; after move or turn 1 the mouse was in cell (0, 4); it crashed once, in cell (0, 4)",
		"wallLeft\n\x1b[Hi\n": `the mouse never moved or turned; line 2, "\x1b[Hi", is not a command and was ignored (a log belongs on standard error)`,
	} {
		if r := validator.Check(m, []byte(answer), validator.Options{}); r.Valid || r.Fault != "goal_not_reached" || r.Score != nil || r.Message != want {
			t.Errorf("%q: got %+v", answer, r)
		}
	}
}
