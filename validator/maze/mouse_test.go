package maze_test

import (
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/mazejudge/mazejudge/validator/maze"
)

const (
	mouseMap = `o---o---o---o---o
|               |
o   o---o---o   o
|   | G   G     |
o   o---o---o   o
| S |           |
o---o---o---o---o
`
	mouseList = `0 0 0 1 1 1
0 1 0 1 0 1
0 2 1 0 0 1
1 0 1 0 1 1
1 1 1 0 1 1
1 2 1 0 1 0
2 0 1 0 1 0
2 1 1 0 1 0
2 2 1 0 1 0
3 0 0 1 1 0
3 1 0 1 0 0
3 2 1 1 0 0
`
)

func mouseForms() map[string]string {
	lines := slices.Collect(strings.Lines(mouseList))
	slices.Reverse(lines)
	return map[string]string{
		"marked":      mouseMap,
		"unmarked":    strings.NewReplacer("o", "+", "G", " ", "S", " ").Replace(mouseMap),
		"other walls": strings.NewReplacer("---", " = ", "|", "│", " G ", "g  ").Replace(mouseMap),
		"list":        mouseList,
		"list, tabs":  strings.ReplaceAll(strings.Join(lines, "\n"), " ", "\t"),
	}
}

func TestMouseFormsGiveOneMaze(t *testing.T) {
	for form, clean := range mouseForms() {
		for how, text := range map[string]string{
			"clean":    clean,
			"Windows":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
			"pasted":   "\n\n  " + strings.ReplaceAll(clean, "\n", "  \n  ") + "\n",
			"unending": strings.TrimSpace(clean),
		} {
			for _, kind := range []maze.Kind{"", maze.Mouse} {
				m, err := maze.Parse("m", []byte(text), kind)
				if err != nil || string(m.Bytes()) != mouseMap {
					t.Errorf("%s, %s, as kind %q: %v", form, how, kind, err)
				} else if rows, cols := m.Size(); rows != 3 || cols != 4 {
					t.Errorf("%s, %s: %dx%d", form, how, rows, cols)
				}
			}
		}
	}
}

func TestSpacedDigitsAreNotAListOfCells(t *testing.T) {
	text := "0 1 1 1 1 1\n" + strings.Repeat("3 1 1 1 1 1\n", 4) + "2 1 1 1 1 1\n"
	if m, err := maze.Parse("m", []byte(text), ""); err != nil || m.Kind != maze.Digits {
		t.Errorf("got %v, %v", m, err)
	}
}

func TestMouseErrorsNameTheCause(t *testing.T) {
	inMap := func(old, with string) string { return strings.Replace(mouseMap, old, with, 1) }
	inList := func(old, with string) string { return strings.Replace(mouseList, old, with, 1) }
	for want, text := range map[string]string{
		"2:3: the start is marked in cell (0, 2)":            inMap("|    ", "| S  "),
		"8:1: a blank line inside the maze":                  mouseMap + "\nFinal\n",
		"6:3: a goal in the start cell":                      inMap("S", "G"),
		"4:7: expected a space, G or S inside a cell":        inMap("G", "7"),
		"2:1: the maze is not enclosed":                      inMap("|", " "),
		"1:7: the maze is not enclosed":                      inMap("o---o---o", "o---o   o"),
		"2:2: expected a line of 17 characters that ends":    inMap("               |", ""),
		"2:18: expected a line of 17 characters, like":       inMap("  |\n", "  ||\n"),
		"2:2: expected a wall or spaces, found a tab":        inMap("|    ", "|\t"),
		"3:5: expected a post":                               inMap("o   o---o---o", "o  o---o---o "),
		"1:17: expected four characters a cell":              inMap("o---", "o--"),
		"6:18: the maze is not enclosed: the line of its":    strings.TrimSuffix(mouseMap, "o---o---o---o---o\n"),
		"1:1: the maze is 2 cells wide and 1 high":           "o---o---o\n|       |\no---o---o\n",
		"1:1: the maze is 65 cells wide":                     "o" + strings.Repeat("---o", 65),
		"2:7: cell (0, 1) has no east wall, but its":         inList("0 1 0 1 0 1", "0 1 0 0 0 1"),
		"1:11: the maze is not enclosed: cell (0, 0) has no": inList("0 0 0 1 1 1", "0 0 0 1 1 0"),
		"13:1: a second line for cell (0, 0)":                mouseList + "0 0 0 1 1 1",
		"12:1: the maze is 4 cells wide and 3 high, but has": inList("2 1 1 0 1 0\n", ""),
		"4:9: expected a lone 0 or 1 for the south wall":     inList("1 0 1 0 1 1", "1 0 1 0 2 1"),
		"4:10: expected a lone 0 or 1 for the west wall":     inList("1 0 1 0 1 1", "1 0 1 0 1"),
		"4:13: expected the end of the line":                 inList("1 0 1 0 1 1", "1 0 1 0 1 1 1"),
		"13:3: expected X Y N E S W, with X and Y from 0":    mouseList + "0 99999999999 1 1 1 1",
	} {
		if _, err := maze.Parse("m", []byte(text), ""); err == nil || !strings.HasPrefix(err.Error(), "m:"+want) {
			t.Errorf("got %v, want m:%s", err, want)
		}
	}
}

func FuzzParseMouse(f *testing.F) {
	for _, text := range mouseForms() {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		m, err := maze.Parse("fuzz", data, maze.Mouse)
		if err != nil {
			var syntax *maze.SyntaxError
			if !errors.As(err, &syntax) || strings.ContainsFunc(err.Error(), unicode.IsControl) {
				t.Fatalf("a bad error: %q", err)
			}
			return
		}
		if m.CheckSize() != nil || m.InGoal(m.Start) || !m.InGoal(m.End) {
			t.Fatalf("an illegal maze:\n%s", m.Bytes())
		}
		for i, c := range m.Cells {
			p := m.Point(i)
			outer := min(p.Row, p.Col, m.Rows-1-p.Row, m.Cols-1-p.Col) <= 0
			if c != maze.Wall && (outer || p.Row%2 == 0 && p.Col%2 == 0) {
				t.Fatalf("a post or the outer wall is open at %v", p)
			}
		}
		if again, err := maze.Parse("clean", m.Bytes(), ""); err != nil || !reflect.DeepEqual(again, m) {
			t.Fatalf("the clean form does not read back: %v\n%s", err, m.Bytes())
		}
	})
}
