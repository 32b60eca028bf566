package picture

import (
	"fmt"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func inTerminal(t *testing.T, s Scene, win Window) string {
	t.Helper()
	var text strings.Builder
	if err := Terminal(&text, s, win); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestTerminal(t *testing.T) {
	bends := parsed(maze.Digits, "0111/1131/1311/2113")
	unproven := answered(parsed(maze.Keys, "112134/101000/301000"), "EEEWW")
	unproven.Unproven = true
	for want, s := range map[string]Scene{`
  1
1 S
2     ██
3   ██
4 E     ██
S start   E end
`: {Maze: bends}, `
  1
1 S ? o o
2 .   ██o
3 . ██o o
4 E o o ██
S start   E end   o path off the optimal route   . optimal route not taken
? leaves the optimal route
The path leaves the optimal route at line 1, column 2.
`: answered(bends, "EEESSWSWW"), `
  1
1 . . S ? @ !
2 . ██  ██████
3 K ██  ██████
S start   . best known route not taken   K key missed
? leaves the best known route   @ stopped here   ! fault
The fault is at line 1, column 6, on the exit.
Step 1, to line 1, column 4, leaves the best known route of a player who knows
the map, which heads for the key at line 3, column 1.
`: unproven, `
  1
1 S 3 2 * k E
S start   E exit   * walk   2 3 visits   k key taken
`: {Maze: parsed(maze.Keys, "211134"), Marked: answered(parsed(maze.Keys, "211134"), "EWEEWEEEE").Marked},
	} {
		if got := "\n" + inTerminal(t, s, Window{}); got != want {
			t.Errorf("got %s\nwant %s", got, want)
		}
		coloured := inTerminal(t, s, Window{Colour: true})
		plain := regexp.MustCompile("\x1b\\[[0-9;]*m").ReplaceAllString(coloured, "")
		if plain == coloured || regexp.MustCompile(" +\n").ReplaceAllString(plain, "\n") != want[1:] {
			t.Errorf("colour must add codes and nothing else: %q", coloured)
		}
	}
}

func TestTerminalCropsAroundTheFault(t *testing.T) {
	m := must(generator.Generate(generator.Spec{Rows: 201, Cols: 301, AnySize: true}))
	for _, win := range []Window{{Columns: 80, Rows: 24}, {Columns: 40, Rows: 20}, {Columns: 400, Rows: 30}} {
		for _, at := range []maze.Point{{}, {Row: 100, Col: 150}, {Row: 200, Col: 300}} {
			text := inTerminal(t, Scene{Maze: m, Fault: &at}, win)
			lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
			var top, bottom, left, right int
			_, shown, _ := strings.Cut(strings.Join(lines, " "), "Showing")
			must(fmt.Sscanf(shown, " lines %d-%d of 201, columns %d-%d of 301.", &top, &bottom, &left, &right))

			if row := []rune(lines[at.Row+2-top]); row[4+at.Col+1-left] != '!' || !strings.HasPrefix(lines[1+bottom-top], fmt.Sprintf("%3d ", bottom)) {
				t.Errorf("%v in %v is not where the picture says:\n%s", at, win, text)
			}
			for _, line := range lines {
				if utf8.RuneCountInString(line) > win.Columns || len(lines) > win.Rows {
					t.Fatalf("this overflows %v:\n%s", win, text)
				}
			}
		}
	}
}

func TestTerminalInNoRoom(t *testing.T) {
	s := answered(must(generator.Generate(generator.Spec{})), "S")
	if text := inTerminal(t, s, Window{Columns: 1, Rows: 1}); !strings.Contains(text, "!") || !strings.Contains(text, "Showing lines 17-21") {
		t.Errorf("got\n%s", text)
	}
}
