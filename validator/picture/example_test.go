package picture_test

import (
	"bytes"
	"fmt"
	"image/png"
	"log"
	"strings"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/picture"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// This draws a route of one's own against the optimal one.
func ExampleSVG() {
	m, err := maze.Parse("tiny", []byte("X XXX\nX   X\nX   X\nXXX X\n"), maze.Potm)
	if err != nil {
		log.Fatal(err)
	}
	best, err := solver.Solve(m)
	if err != nil {
		log.Fatal(err)
	}
	answer := m.Answer(maze.Route("SSENESS"))
	scene := picture.Scene{Maze: m, Optimal: best.Route, Answer: answer, Marked: validator.Marked(m, answer)}
	var svg strings.Builder
	if err := picture.SVG(&svg, scene); err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.Split(svg.String(), "\n")[1])
	// Output:
	// <title>A potm maze of 4 rows and 5 columns. The path leaves the optimal route at line 3, column 2.</title>
}

func ExamplePNG() {
	m, err := maze.Parse("tiny", []byte("21314\n"), maze.Keys)
	if err != nil {
		log.Fatal(err)
	}
	var file bytes.Buffer
	if err := picture.PNG(&file, picture.Scene{Maze: m, Optimal: maze.Route("EEEE")}); err != nil {
		log.Fatal(err)
	}
	size, err := png.DecodeConfig(&file)
	fmt.Println(size.Width, size.Height, err)
	// Output: 420 175 <nil>
}
