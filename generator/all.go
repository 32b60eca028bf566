package generator

import (
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// Chance alone would seldom give an extreme, and a contest may have three mazes.
// So under All these positions of every cycle of mazes hold one, and the others hold any maze.
const (
	largestOpen = 0 // Fills a queue or a list of visited cells.
	longAndThin = 1 // Has an even side.
	smallest    = 2
	widest      = 4 // This and the next catch a mix-up of rows and columns.
	tallest     = 5
	longestPath = 7  // Fills a stack.
	mostFloor   = 10 // Has the most routes.

	cycle = 20
)

// mostDrawnKeys is few enough for the optimum to be proven.
const mostDrawnKeys = 18

// drawDesign returns the design for a position in the cycle of All.
func (p profile) drawDesign(r *random, kind maze.Kind, position int) design {
	least, most := kind.Sides()
	if p.square {
		least = max(least, p.leastLongSide)
	}
	span := most - least
	d := design{
		rows: least + r.below(span+1), cols: least + r.below(span+1),
		algorithm: p.families[r.below(len(p.families))],
		// Halving makes few loops, which give the harder mazes, as common as many.
		loops: share(r.below(int(whole)+1) >> r.below(5)),
	}
	if r.below(5) == 0 {
		d.loops = 0
	}
	if p.hasKeys {
		d.keys = r.below(mostDrawnKeys + 1)
	}

	switch {
	case position == largestOpen:
		d.rows, d.cols, d.algorithm, d.loops = most, most, p.familyOrDefault(Pillars), max(d.loops, 90*percent)
	case position == smallest:
		d.rows, d.cols = least, least
	case position == longestPath:
		d.rows, d.cols, d.algorithm, d.loops = most, most, Backtracker, 0
	case position == mostFloor:
		d.rows, d.cols, d.algorithm, d.loops = most, most, p.familyOrDefault(Rooms), whole
	case position == longAndThin:
		d.rows, d.cols = (most-r.below(span/3))&^1, least+r.below(span/10+1)
		if !p.square && r.below(2) == 0 {
			d.rows, d.cols = d.cols, d.rows
		}
	case p.square:
	case position == widest:
		d.rows, d.cols = least, most
	case position == tallest:
		d.rows, d.cols = most, least
	}
	if p.square {
		d.cols = d.rows
	}
	if d.rows < p.leastLongSide {
		d.cols = max(d.cols, p.leastLongSide)
	}
	return d
}

func (p profile) familyOrDefault(a Algorithm) Algorithm {
	if slices.Contains(p.families, a) {
		return a
	}
	return p.families[0]
}
