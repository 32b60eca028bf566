package picture

import (
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestAPairShowsWhoWentWhereAndHowOften(t *testing.T) {
	m := maze.New(maze.Keys, 4, 7)
	for col := 1; col <= 5; col++ {
		m.Set(maze.Point{Row: 1, Col: col}, maze.Floor)
		m.Set(maze.Point{Row: 2, Col: col}, maze.Floor)
	}
	m.Start, m.End = maze.Point{Row: 1, Col: 1}, maze.Point{Row: 1, Col: 5}
	scenes := [2]Scene{{Maze: m, Marked: m.Walk(maze.Route("ESNEEE"))}, {Maze: m, Marked: m.Walk(maze.Route("EEESNE"))}}
	var text strings.Builder
	if err := TerminalPair(&text, scenes, [2]string{"new", "old"}, Window{Columns: 100}); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"██S + . - E ██", "██  x   o   ██", ". both   x only new   o only old   + new more often   - old more often"} {
		if !strings.Contains(text.String(), want) {
			t.Errorf("no %q in\n%s", want, &text)
		}
	}
}
