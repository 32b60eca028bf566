package generator

import (
	"errors"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A design is a Spec with nothing left unset.
type design struct {
	rows, cols int
	algorithm  Algorithm
	loops      share
	keys       int
	keysExact  bool // If not, a small maze gets fewer.
}

// attempts is how many mazes may be drawn in search of one with some quality.
// Large mazes get few, and seldom need a second.
func (d design) attempts() int { return max(1, min(500, 4_000_000/(d.rows*d.cols))) }

var errNoRoom = errors.New("too many keys")

// A profile holds everything in this package that differs by kind.
type profile struct {
	single   design      // The defaults of Generate.
	contest  []design    // The defaults of Nth.
	families []Algorithm // The default first.
	largest  int         // The most rows or columns with AnySize.
	square   bool
	hasKeys  bool
	build    func(*random, design) (*maze.Maze, error)

	// leastLongSide is what one side must reach under All, if that is more than the kind's least.
	leastLongSide int

	// isHard reports whether a maze tells good entries from lazy ones. Nth
	// draws again until it does. It is nil if any maze will do.
	isHard func(*maze.Maze) bool
}
