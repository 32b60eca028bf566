package solver_test

import (
	"fmt"
	"log"

	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func ExampleSolve() {
	m, err := maze.Parse("homework", []byte("3 011 331 211"), maze.Digits)
	if err != nil {
		log.Fatal(err)
	}
	best, err := solver.Solve(m)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s, length %d\n%s", best.Route, best.Length, m.Answer(best.Route))
	// Output:
	// EESSWW, length 7
	// 000
	// 330
	// 000
}
