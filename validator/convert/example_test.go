package convert_test

import (
	"fmt"
	"log"

	"github.com/mazejudge/mazejudge/validator/convert"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func ExampleRead() {
	grid, err := convert.Read("tiny", []byte("S.#\n#.#\n#.E\n"), convert.Options{})
	if err != nil {
		log.Fatal(err)
	}
	best, err := solver.Solve(grid.Maze)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", grid.Answer(best.Route))
	// Output:
	// S*#
	// #*#
	// #*E
}
