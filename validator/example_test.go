package validator_test

import (
	"fmt"
	"log"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func ExampleCheck() {
	m, err := maze.Parse("tiny", []byte("X XXX\nX   X\nXXX X\n"), maze.Potm)
	if err != nil {
		log.Fatal(err)
	}
	right := validator.Check(m, []byte("X*XXX\nX***X\nXXX*X\n"), validator.Options{})
	fmt.Println(right.Valid, right.Length)
	wrong := validator.Check(m, []byte("X*XXX\nX*  X\nX***X\n"), validator.Options{})
	fmt.Println(wrong.Fault, wrong.Message)
	// Output:
	// true 5
	// wall_changed line 3, column 2: expected the wall 'X', found '*'
}

func ExampleCheckRoute() {
	m, err := maze.Parse("tiny", []byte("X XXX\nX   X\nXXX X\n"), maze.Potm)
	if err != nil {
		log.Fatal(err)
	}
	right := validator.CheckRoute(m, maze.Route("SEES"), validator.Options{})
	fmt.Println(right.Valid, right.Length)
	wrong := validator.CheckRoute(m, maze.Route("SSEE"), validator.Options{})
	fmt.Println(wrong.Fault, wrong.Message)
	// Output:
	// true 5
	// blocked_move step 2 (S) from line 2, column 2 of the maze hits a wall or the edge
}
