package generator_test

import (
	"fmt"
	"log"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func ExampleGenerate() {
	m, err := generator.Generate(generator.Spec{Kind: maze.Potm, Seed: 1, Rows: 9, Cols: 21})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s", m.Bytes())
	// Output:
	// X XXXXXXXXXXXXXXXXXXX
	// X X         X       X
	// X X X XXX XXX X X XXX
	// X     X   X   X     X
	// X XXX XXXXX XXXXX X X
	// X X X       X   X X X
	// X X X XXXXXXX XXXXX X
	// X           X       X
	// XXXXXXXXXXXXXXXXXXX X
}

func ExampleNth() {
	contest := generator.Spec{Kind: maze.Potm, Seed: 1993}
	for i := range generator.DefaultCount(contest.Kind) {
		g, err := generator.Nth(contest, i)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%dx%d %s\n", g.Maze.Rows, g.Maze.Cols, g.Algorithm)
	}
	// Output:
	// 21x39 backtracker
	// 58x32 kruskal
	// 75x75 backtracker
}
