package picture

import (
	"image/png"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func mouseScene(answer string) Scene {
	const text = "o---o---o---o\n|         G |\no   o   o   o\n|           |\no   o---o   o\n| S |       |\no---o---o---o\n"
	m := must(maze.Parse("", []byte(text), maze.Mouse))
	return Scene{Maze: m, Answer: []byte(answer), Optimal: must(solver.Solve(m)).Route}
}

func TestMouseInTerminal(t *testing.T) {
	want := `    0   1   2
  ┌───────────┐
2 │       + G │
  │   · + ·   │
1 │ . + . . ! │
  │ + ┌───╴ . │
0 │ S │ @ . . │
  └───┴───────┘
S start   G goal   + optimal trip only   . walked   @ stopped here   ! crash
The mouse ended in cell (1, 0), facing west.
`
	scene := mouseScene("moveForward\nturnRight\nmoveForward 3\nturnRight\nmoveForward\nturnRight\nmoveForward\n")
	if got := inTerminal(t, scene, Window{}); got != want {
		t.Errorf("got\n%s", got)
	}
}

func TestMouseImagesHaveThinWallsAndDiagonals(t *testing.T) {
	if svg := drawn(t, SVG, mouseScene("")).String(); strings.Count(svg, "l1 -1") != 3 || !strings.Contains(svg, "3 rows and 3 columns") {
		t.Errorf("got %s", svg)
	}
	// A half step is 40 pixels, after a margin of one.
	image := must(png.Decode(drawn(t, PNG, mouseScene(""))))
	for at, want := range map[[2]int]ink{{140, 260}: wallInk, {150, 260}: paperInk, {160, 160}: bestInk, {170, 170}: paperInk} {
		if got := image.At(at[0], at[1]); got != want.rgba() {
			t.Errorf("pixel %v is %v, want %v", at, got, want)
		}
	}
}
