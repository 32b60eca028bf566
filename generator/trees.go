package generator

import "math/bits"

// The algorithms of this file each link a lattice into a spanning tree.

// unlinkedSides returns one bit for each heading in which i has an unlinked node.
func (l *lattice) unlinkedSides(i int) uint8 {
	n, stride := l.nodes, l.cols+2
	return uint8(n[i-stride]&unlinked>>3 | n[i+1]&unlinked>>2 | n[i+stride]&unlinked>>1 | n[i-1]&unlinked)
}

// nthSide lists the headings in each of the 16 sets of sides, two bits apiece.
const nthSide = "\x00\x00\x01\x04\x02\x08\x09\x24\x03\x0c\x0d\x34\x0e\x38\x39\xe4"

// anySide picks one heading from a set that is not empty, without a branch.
func (r *random) anySide(sides uint8) heading {
	return nthSide[sides&15] >> (2 * r.below(bits.OnesCount8(sides)) & 7) & 3
}

// backtrack walks at random until it is stuck, and then backs up. Each node
// records the way back, so it needs no stack.
func (l *lattice) backtrack(r *random) {
	i := l.anyNode(r)
	l.nodes[i] &^= unlinked
	for left := l.rows*l.cols - 1; left > 0; {
		sides := l.unlinkedSides(i)
		if sides == 0 {
			i -= l.offsets[l.nodes[i]>>headingShift]
			continue
		}
		h := r.anySide(sides)
		i = l.link(i, h)
		l.nodes[i] = l.nodes[i]&^unlinked | node(h)<<headingShift
		left--
	}
}

// prim grows the maze outward, by one of the nodes that touch it at a time.
func (l *lattice) prim(r *random) {
	frontier := []int32{int32(l.anyNode(r))}
	for len(frontier) > 0 {
		pick, last := r.below(len(frontier)), len(frontier)-1
		i := int(frontier[pick])
		frontier[pick], frontier = frontier[last], frontier[:last]

		var linked uint8
		for h, offset := range l.offsets {
			switch l.nodes[i+offset] & (inside | unlinked | queued) {
			case inside:
				linked |= 1 << h
			case inside | unlinked:
				l.nodes[i+offset] |= queued
				frontier = append(frontier, int32(i+offset))
			}
		}
		l.nodes[i] &^= unlinked | queued
		if linked != 0 {
			l.link(i, r.anySide(linked))
		}
	}
}

// kruskal takes the walls in random order, and opens those that part two pieces.
func (l *lattice) kruskal(r *random) {
	walls := make([]int32, 0, 2*l.rows*l.cols) // Twice the node, plus 1 for its south wall.
	parent := make([]int32, len(l.nodes))      // At a root, minus the size of its piece.
	for i, n := range l.nodes {
		parent[i] = -1
		for south, offset := range l.offsets[1:3] {
			if n&inside != 0 && l.nodes[i+offset]&inside != 0 {
				walls = append(walls, int32(2*i+south))
			}
		}
	}
	for i := range walls {
		j := r.below(i + 1)
		walls[i], walls[j] = walls[j], walls[i]
	}

	root := func(i int) int {
		for parent[i] >= 0 {
			if grandparent := parent[parent[i]]; grandparent >= 0 {
				parent[i] = grandparent
			}
			i = int(parent[i])
		}
		return i
	}
	for _, wall := range walls {
		i, h := int(wall/2), heading(1+wall%2)
		large, small := root(i), root(i+l.offsets[h])
		if large == small {
			continue
		}
		if parent[large] > parent[small] {
			large, small = small, large
		}
		parent[large] += parent[small]
		parent[small] = int32(large)
		l.link(i, h)
	}
}

// wilson adds one loop-erased random walk after another. A walk leaves its last
// heading in every node that it passes, which erases the loops by itself.
func (l *lattice) wilson(r *random) {
	// Any root gives the same distribution; the centre is the soonest found.
	l.nodes[l.index(l.rows/2, l.cols/2)] &^= unlinked
	for first := range l.nodes {
		for i := first; l.nodes[i]&unlinked != 0; {
			h := heading(r.next() >> 62)
			if next := i + l.offsets[h]; l.nodes[next]&inside != 0 {
				l.nodes[i] = l.nodes[i]&(1<<headingShift-1) | node(h)<<headingShift
				i = next
			}
		}
		for i := first; l.nodes[i]&unlinked != 0; {
			l.nodes[i] &^= unlinked
			i = l.link(i, heading(l.nodes[i]>>headingShift))
		}
	}
}

// divide splits a by a wall with one gap, and each half again, until the pieces
// are corridors or rooms. A room is at most roomSide nodes each way.
func (l *lattice) divide(r *random, a area, roomSide int) {
	if min(a.rows, a.cols) == 1 || max(a.rows, a.cols) <= roomSide {
		l.clear(a)
		return
	}
	// A cut leaves rooms at least two nodes wide, if it can.
	cut := func(side int) int {
		margin := min(roomSide, 2, side/2)
		return margin + r.below(side-2*margin+1)
	}
	first, second := a, a
	if a.rows > a.cols || a.rows == a.cols && r.below(2) == 0 {
		first.rows = cut(a.rows)
		second.top, second.rows = a.top+first.rows, a.rows-first.rows
		l.nodes[l.index(second.top-1, a.left+r.below(a.cols))] |= southOpen
	} else {
		first.cols = cut(a.cols)
		second.left, second.cols = a.left+first.cols, a.cols-first.cols
		l.nodes[l.index(a.top+r.below(a.rows), second.left-1)] |= eastOpen
	}
	l.divide(r, first, roomSide)
	l.divide(r, second, roomSide)
}
