package picture

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func drawn(t *testing.T, draw func(io.Writer, Scene) error, s Scene) *bytes.Buffer {
	t.Helper()
	var file bytes.Buffer
	if err := draw(&file, s); err != nil {
		t.Fatal(err)
	}
	return &file
}

func TestPNG(t *testing.T) {
	s := answered(parsed(maze.Digits, "0111/1131/1311/2113"), "EEESSWSWW")
	s.Fault = &maze.Point{Row: 3, Col: 3}
	image := must(png.Decode(drawn(t, PNG, s)))
	const scale = 40 // with a margin of one cell
	for _, c := range []struct {
		row, col float64
		want     ink
	}{
		{0, 0, goalInk}, {1, 2, wallInk}, {1, 1, paperInk}, {0, 2, pathInk}, {0.5, 3, pathInk}, {0.4, 2, paperInk},
		{1.5, 0, bestInk}, {1.5, 0.25, paperInk}, {0, 1.35, departureInk}, {3.3, 3.3, faultInk},
	} {
		if got := image.At(int((c.col+1.5)*scale), int((c.row+1.5)*scale)); got != c.want.rgba() {
			t.Errorf("row %v, column %v is %v, want %v", c.row, c.col, got, c.want)
		}
	}
}

func TestAFaultHidesNothing(t *testing.T) {
	m := parsed(maze.Keys, "2134")
	for col, c := range map[int]struct {
		beneath string
		ink     ink
	}{0: {"the start", goalInk}, 2: {"a key", keyInk}, 3: {"the exit", goalInk}} {
		s := Scene{Maze: m, Fault: &maze.Point{Col: col}}
		image, seen := must(png.Decode(drawn(t, PNG, s))), map[color.Color]bool{}
		for i := range 40 * 40 {
			seen[image.At((col+1)*40+i%40, 40+i/40)] = true
		}
		if !seen[faultInk.rgba()] || !seen[c.ink.rgba()] {
			t.Errorf("the image does not show both the fault and %s", c.beneath)
		}
		if text := inTerminal(t, s, Window{}); !strings.Contains(text, ", on "+c.beneath+".") {
			t.Errorf("the terminal does not name %s:\n%s", c.beneath, text)
		}
	}
}

func TestPNGHasALegend(t *testing.T) {
	for _, side := range []int{9, 301} {
		m := must(generator.Generate(generator.Spec{Kind: maze.Keys, Rows: side, Cols: side}))
		s := Scene{Maze: m, Optimal: must(solver.Solve(m)).Route}
		image := must(png.Decode(drawn(t, PNG, s)))
		size, below := image.Bounds().Max, map[color.Color]bool{}
		for y := min(size.X, (side+2)*40); y < size.Y; y++ { // The maze is square.
			for x := range size.X {
				below[image.At(x, y)] = true
			}
		}
		for want, shown := range map[ink]bool{bestInk: true, keyInk: true, goalInk: true, wallInk: true, pathInk: false, faultInk: false} {
			if below[want.rgba()] != shown {
				t.Errorf("side %d: the legend should show %v: %v", side, want, shown)
			}
		}
	}
}

func TestPNGOfAThinMaze(t *testing.T) {
	s := answered(parsed(maze.Keys, "2"+strings.Repeat("1", 9998)+"34"), "EEEW")
	if size := must(png.DecodeConfig(drawn(t, PNG, s))); size.Width < 10001 || size.Width > 10500 {
		t.Errorf("it is %d pixels wide", size.Width)
	}
}

func TestSVG(t *testing.T) {
	m := must(generator.Generate(generator.Spec{Kind: maze.Keys, Rows: 20, Cols: 31}))
	s := Scene{Maze: m, Optimal: must(solver.Solve(m)).Route, Unproven: true}
	var svg struct {
		Paths []struct {
			Data string `xml:"d,attr"`
		} `xml:"g>path"`
		Labels []string `xml:"g>g>text"`
	}
	if err := xml.NewDecoder(drawn(t, SVG, s)).Decode(&svg); err != nil {
		t.Fatal(err)
	}
	if want := []string{"best known route of a player who knows the map", "key", "start", "exit"}; !slices.Equal(svg.Labels, want) {
		t.Errorf("the legend is %q, want %q", svg.Labels, want)
	}

	walls, route := cellsUnder(svg.Paths[1].Data), cellsUnder(svg.Paths[2].Data)
	onRoute := map[maze.Point]bool{}
	for _, p := range cellsOf(m.Start, s.Optimal) {
		onRoute[p] = true
	}
	for i := range m.Rows * m.Cols {
		p := maze.Point{Row: i / m.Cols, Col: i % m.Cols}
		if walls[p] != (m.At(p) == maze.Wall) || route[p] != onRoute[p] {
			t.Errorf("%v is drawn as wall: %v, as route: %v", p, walls[p], route[p])
		}
	}
}

// cellsUnder follows the strokes of an SVG path.
func cellsUnder(data string) map[maze.Point]bool {
	cells := map[maze.Point]bool{}
	var pen maze.Point
	for _, stroke := range regexp.MustCompile(`m[^m]*`).FindAllString(data, -1) {
		var right, down, length int
		var way rune
		must(fmt.Sscanf(stroke, "m%d %d%c%d", &right, &down, &way, &length))
		direction := map[rune]maze.Direction{'h': maze.East, 'v': maze.South}[way]
		for _, pen = range cellsOf(maze.Point{Row: pen.Row + down, Col: pen.Col + right}, slices.Repeat(maze.Route{direction}, length)) {
			cells[pen] = true
		}
	}
	return cells
}

func TestSVGRefusesAHugeMaze(t *testing.T) {
	var file bytes.Buffer
	large := maze.New(maze.Potm, 2001, 2002)
	large.Set(large.Start, maze.Floor)
	if err := SVG(&file, Scene{Maze: large}); err == nil || !strings.Contains(err.Error(), "use PNG") || file.Len() > 0 {
		t.Errorf("got %v, and %d bytes", err, file.Len())
	}
}

// BenchmarkLargest draws the largest solved maze that each format takes.
func BenchmarkLargest(b *testing.B) {
	for _, c := range []struct {
		name string
		side int
		draw func(io.Writer, Scene) error
	}{{"svg", 2001, SVG}, {"png", maze.MaxSide, PNG}} {
		b.Run(c.name, func(b *testing.B) {
			m := must(generator.Generate(generator.Spec{Rows: c.side, AnySize: true}))
			s := Scene{Maze: m, Optimal: must(solver.Solve(m)).Route}
			var file bytes.Buffer
			b.ReportAllocs()
			for b.Loop() {
				file.Reset()
				if err := c.draw(&file, s); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(file.Len())/1e6, "MB")
		})
	}
}
