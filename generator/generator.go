// Package generator makes mazes from a seed. One Spec gives the same
// maze on every machine and in every release.
package generator

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Generated is one maze of a contest.
type Generated struct {
	Maze      *maze.Maze
	Algorithm Algorithm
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
	return s.build(p, r, s.apply(d, 0))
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
	d = s.apply(d, i)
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

	// Grid is the format of a grid maze. If it has an answer for a maze without
	// a solution, the share Unsolvable of the mazes has none. All others have one.
	Grid       *maze.GridFormat
	Unsolvable float64

	// AnySize lifts the kind's upper limit on the size to maze.MaxSide, if
	// its files can be that large.
	AnySize bool
}

func (s Spec) mostSide() int {
	if s.AnySize {
		return profiles.Must(s.Kind).largest
	}
	_, most := s.Kind.Sides()
	return most
}

// normalise checks s, and fills in what follows from its other fields.
func (s *Spec) normalise() (err error) {
	s.Kind, err = maze.ParseKind(string(cmp.Or(s.Kind, maze.Potm)))
	if err != nil {
		return err
	}
	p := profiles.Must(s.Kind)
	if s.Kind == maze.Grid {
		s.Grid = cmp.Or(s.Grid, maze.DefaultGridFormat())
		p.square = s.Grid.Square()
	}
	if s.Algorithm != "" {
		s.Algorithm, err = ParseAlgorithm(string(s.Algorithm))
		if err == nil && s.Algorithm != All {
			_, err = findFamily(p.families, string(s.Algorithm), fmt.Sprintf("a %s maze cannot have the algorithm", s.Kind))
		}
		if err != nil {
			return err
		}
	}
	if err := cmp.Or(s.checkSide("rows", s.Rows), s.checkSide("cols", s.Cols)); err != nil {
		return err
	}
	s.Rows, s.Cols = cmp.Or(s.Rows, s.Cols), cmp.Or(s.Cols, s.Rows)

	switch {
	case p.square && s.Rows != s.Cols:
		return fmt.Errorf("a %s maze is square, so it cannot be %dx%d; give only its rows", s.Kind, s.Rows, s.Cols)
	case s.Rows*s.Cols == 1:
		return errors.New("a 1x1 maze has no room for both a start and an exit")
	case s.Loops != nil && !(*s.Loops >= 0 && *s.Loops <= 1):
		return fmt.Errorf("loops is a share from 0 to 1, not %v", *s.Loops)
	case s.Keys == nil:
	case *s.Keys < 0:
		return fmt.Errorf("keys must be 0 or more, not %d", *s.Keys)
	case !p.hasKeys && *s.Keys > 0:
		return fmt.Errorf("a %s maze has no keys; leave them out, or choose the kind %s", s.Kind, maze.Keys)
	default:
		rows, cols := cmp.Or(s.Rows, s.mostSide()), cmp.Or(s.Cols, s.mostSide())
		if *s.Keys > rows*cols-2 {
			return fmt.Errorf("%w: %d cannot fit in a %dx%d maze", errNoRoom, *s.Keys, rows, cols)
		}
	}
	return nil
}

func (s Spec) checkSide(name string, n int) error {
	least, _ := s.Kind.Sides()
	if n == 0 || n >= least && n <= s.mostSide() {
		return nil
	}
	hint := ""
	largest := profiles.Must(s.Kind).largest
	if n > s.mostSide() && s.mostSide() < largest {
		hint = fmt.Sprintf(" (generate --any-size allows up to %d)", largest)
	}
	return fmt.Errorf("%s must be from %d to %d for a %s maze, not %d%s", name, least, s.mostSide(), s.Kind, n, hint)
}

// apply returns the design of maze i, with all that s sets put in its place.
func (s Spec) apply(d design, i int) design {
	if s.Kind == maze.Grid {
		d.grid, d.unsolvable = s.Grid, s.isUnsolvable(i)
		if s.Grid.Square() {
			d.cols = d.rows
		}
		if len(s.Grid.Spec.Costs) > 0 {
			d.loops = max(d.loops, 10*percent) // Costs matter only where there is a choice.
		}
	}
	d.rows, d.cols = cmp.Or(s.Rows, d.rows), cmp.Or(s.Cols, d.cols)
	if s.Algorithm != "" && s.Algorithm != All {
		d.algorithm = s.Algorithm
	}
	if s.Loops != nil {
		d.loops = share(math.Round(*s.Loops * float64(whole)))
	} else if d.loops > 0 {
		// A small maze needs a larger share to have a choice of routes at all.
		walls := max(1, (d.rows/2-1)*(d.cols/2-1))
		d.loops = max(d.loops, min(3*whole/share(walls), 30*percent))
	}
	if s.Keys != nil {
		d.keys, d.keysExact = *s.Keys, true
	}
	return d
}
