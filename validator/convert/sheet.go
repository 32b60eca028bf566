package convert

import "github.com/mazejudge/mazejudge/validator/maze"

// A sheet is a file's cells before it is settled which are wall and where the ends are.
type sheet struct {
	rows       [][]byte    // One symbol a cell. All are equally long, and none is empty.
	start, end *maze.Point // As marked in the file.

	walls wallRule
	// text returns the file as text, with a star on each cell of a path.
	text func(path *maze.Maze) []byte

	// Of a PNG.
	scale      int
	whiteWalls bool
}

func (s sheet) at(p maze.Point) byte { return s.rows[p.Row][p.Col] }

// A wallRule returns the symbols that are wall, given the ends that are known so far.
type wallRule func(start, end *maze.Point) (symbols, note string, err error)

func alwaysWall(symbols string) wallRule {
	return func(_, _ *maze.Point) (string, string, error) { return symbols, "", nil }
}

// starred returns rows of symbols, with stars on the floor of path.
func starred(rows [][]byte, path *maze.Maze) []byte {
	var text []byte
	for row, symbols := range rows {
		first := len(text)
		text = append(append(text, symbols...), '\n')
		for col, c := range path.Row(row) {
			if c == maze.Floor {
				text[first+col] = '*'
			}
		}
	}
	return text
}
