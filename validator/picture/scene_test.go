package picture

import (
	"bytes"
	"image/png"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestLongFailedWalk(t *testing.T) {
	m := parsed(maze.Keys, "2111134")
	walk := strings.Repeat("EW", 99_999) + "EE\n"
	sceneOf := func(answer string, wall float64) Scene {
		s := Scene{Maze: m, Marked: validator.Marked(m, []byte(answer)), Optimal: maze.Route("EEEEEE")}
		return s.WithRun([]byte(answer), string(validator.KeysMissing), wall > 0)
	}
	const notice = "The walk is cut: only its first 65553 steps were stored."
	whole, cut := sceneOf(walk, 1), sceneOf(walk[:65_553], 1)

	for name, s := range map[string]Scene{"whole": whole, "cut": cut, "saved without a newline": sceneOf(walk[:200_000], 0)} {
		var svg strings.Builder
		if err := SVG(&svg, s); err != nil {
			t.Fatal(err)
		}
		for _, text := range []string{inTerminal(t, s, Window{}), svg.String()} {
			for phrase, ifCut := range map[string]bool{notice: true, "stopped here": false, "fault": false} {
				if want := ifCut == (name == "cut"); strings.Contains(text, phrase) != want {
					t.Errorf("%s: %q should be there: %v\n%s", name, phrase, want, text)
				}
			}
		}
	}

	// The notice, in the legend's last line, is the PNG's only red.
	var file bytes.Buffer
	if err := PNG(&file, cut); err != nil {
		t.Fatal(err)
	}
	img, err := png.Decode(&file)
	if err != nil {
		t.Fatal(err)
	}
	red, size := 0, img.Bounds().Max
	for i := range size.X * size.Y {
		if x, y := i%size.X, i/size.X; img.At(x, y) == faultInk.rgba() {
			red++
			if y < size.Y-2*legendLine {
				t.Fatalf("a fault is drawn at %d, %d", x, y)
			}
		}
	}
	if red == 0 {
		t.Error("the PNG does not say that the walk is cut")
	}
}
