package maze_test

import (
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

func ExampleMaze_Validate() {
	m := maze.New(maze.Keys, 1, 3)
	for col := range m.Cols {
		m.Set(maze.Point{Col: col}, maze.Floor)
	}
	m.End = maze.Point{Col: 3}
	fmt.Println(m.Validate())
	m.End = maze.Point{Col: 2}
	fmt.Println(m.Validate())
	fmt.Printf("%s", m.Bytes())
	// Output:
	// invalid maze: End {Row:0 Col:3} lies outside the 1x3 grid
	// <nil>
	// 214
}
