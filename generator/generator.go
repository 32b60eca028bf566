// Package generator makes solvable mazes from a seed. One Spec gives the same
// maze on every machine and in every release.
package generator

import (
	"errors"
	"fmt"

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
	return s.build(p, r, s.apply(d))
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
