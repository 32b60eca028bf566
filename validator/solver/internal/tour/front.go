package tour

import "slices"

// maxFront is the most junctions that are open at once.
const maxFront = 16

// A front is all that a half-chosen walk means to its other half. For each open
// junction, one with corridors both chosen and yet to choose, it holds twice the
// number of the walk's piece that touches it (0 for none), plus 1 if an odd number
// of steps do.
type front [maxFront]uint8

// finished fills the first slot of a front whose walk is whole and can take no more.
const finished = 1

// A slot describes the junction at one end of the corridor being chosen.
type slot struct {
	index       int  // In a front.
	closes      bool // This is its last corridor.
	needed, odd bool // The walk must touch it, and do so an odd number of times.
	locked      bool
}

// apply adds a use of a corridor, and reports whether a walk can still result.
func (f *front) apply(u use, ends [2]slot) bool {
	if f[0] == finished {
		return u == use{} && !ends[0].needed && !ends[1].needed
	}
	for side, end := range ends {
		if u.through == 0 && u.depth[side] == 0 {
			continue
		}
		if end.locked && (u.through != 1 || f[end.index] != 0) {
			return false
		}
		if f[end.index] == 0 {
			f[end.index] = uint8(2 * (maxFront + 1 + side))
		}
		f[end.index] ^= uint8(u.through & 1)
	}
	if u.through > 0 {
		kept, merged := f[ends[0].index]&^1, f[ends[1].index]&^1
		for i, x := range f {
			if x&^1 == merged {
				f[i] = kept | x&1
			}
		}
	}
	var closed [2]uint8
	for side, end := range ends {
		if !end.closes {
			continue
		}
		was := f[end.index]
		if end.needed && was == 0 || end.odd != (was&1 == 1) {
			return false
		}
		closed[side], f[end.index] = was&^1, 0
	}
	if f.lacks(closed[0]) || f.lacks(closed[1]) {
		// A piece can grow no further, so it has to be the only one, and the whole walk.
		alone := *f == front{} && (closed[0] == closed[1] || min(closed[0], closed[1]) == 0)
		f[0] = finished
		return alone
	}
	f.renumber()
	return true
}

// lacks reports whether a piece touches no open junction.
func (f *front) lacks(piece uint8) bool {
	return piece != 0 && !slices.ContainsFunc(f[:], func(x uint8) bool { return x&^1 == piece })
}

// renumber numbers the pieces in order of appearance, so that like fronts are equal.
func (f *front) renumber() {
	var number [maxFront + 3]uint8
	var pieces uint8
	for i, x := range f {
		if x == 0 {
			continue
		}
		if number[x/2] == 0 {
			pieces++
			number[x/2] = pieces
		}
		f[i] = 2*number[x/2] | x&1
	}
}
