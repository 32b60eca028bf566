// Package generator makes solvable mazes from a seed. One Spec gives the same
// maze on every machine and in every release.
package generator

import (
	"errors"
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Spec asks for a maze. Fields that are zero or nil take the kind's defaults.
type Spec struct {
	Kind maze.Kind // Default potm.
	Seed uint64

	// Rows and Cols are the exact size, border included. If only one is given
	// the maze is square, as a digits maze always is.
	Rows, Cols int

	Algorithm Algorithm

	// Loops is the share, from 0 to 1, of the walls between corridors or rooms
	// that are opened after the maze is carved. In caves it counts tunnels, and
	// among pillars gaps in the long ones; those two have some loops even at 0.
	Loops *float64

	// Keys is the number of keys in a keys maze. If they do not fit and no size
	// is given, the maze grows until they do.
	Keys *int

	// AnySize lifts the kind's upper limit on the size to maze.MaxSide, if
	// its files can be that large.
	AnySize bool
}

// A Generated is one maze of a contest.
type Generated struct {
	Maze      *maze.Maze
	Algorithm Algorithm
}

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

var profiles = maze.Table[profile]{
	maze.Potm:   potmProfile(),
	maze.Digits: digitsProfile(),
	maze.Keys:   keysProfile(),
	maze.Mouse:  mouseProfile(),
}

// Generate returns the maze that s describes.
func Generate(s Spec) (*maze.Maze, error) {
	if err := s.normalise(); err != nil {
		return nil, err
	}
	p, r := profiles.Must(s.Kind), &random{s.Seed}
	d := p.single
	if s.Algorithm == All {
		d = p.drawDesign(r, s.Kind, r.below(cycle))
	}
	return s.build(p, r, s.apply(d))
}

// DefaultCount returns the number of mazes in a contest of the given kind, or 0
// if the kind is unknown.
func DefaultCount(kind maze.Kind) int {
	p, _ := profiles.Of(kind)
	return len(p.contest)
}

// Nth returns maze i, from 0, of the contest whose seed is s.Seed. What s leaves
// unset comes from the kind's plan for that position, which repeats after
// DefaultCount mazes, or under All from its whole range. No maze reveals the
// contest's seed, or another maze.
//
// On a potm maze, both wall followers miss the optimum even with their dead ends
// erased, if the size and the loops allow that.
func Nth(s Spec, i int) (Generated, error) {
	if err := s.normalise(); err != nil {
		return Generated{}, err
	}
	if i < 0 {
		return Generated{}, fmt.Errorf("there is no maze number %d", i)
	}
	p, r := profiles.Must(s.Kind), &random{mazeSeed(s.Seed, i)}
	d := p.contest[i%len(p.contest)]
	if s.Algorithm == All {
		d = p.drawDesign(r, s.Kind, i%cycle)
	}
	d = s.apply(d)
	for left := d.attempts(); ; left-- {
		m, err := s.build(p, r, d)
		if err != nil {
			return Generated{}, err
		}
		if p.isHard == nil || d.loops == 0 || left <= 1 || p.isHard(m) {
			return Generated{m, d.algorithm}, nil
		}
	}
}

// build makes one maze, and enlarges it if it lacks room and s leaves that open.
func (s Spec) build(p profile, r *random, d design) (*maze.Maze, error) {
	for {
		m, err := p.build(r, d)
		if !errors.Is(err, errNoRoom) || s.Rows != 0 || min(d.rows, d.cols) == s.mostSide() {
			return m, err
		}
		d.rows, d.cols = min(2*d.rows, s.mostSide()), min(2*d.cols, s.mostSide())
	}
}
