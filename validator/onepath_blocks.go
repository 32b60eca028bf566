package validator

// A subtree is what Tarjan's depth-first search knows about one mark and those
// that it reached first.
type subtree struct {
	parent   int32
	order    int32 // When the search reached the mark, from 1.
	low      int32 // The least order of a neighbour of the subtree.
	balance  int32 // The sum of the subtree's colours.
	side     uint8 // The next side to look at.
	holdsEnd bool
}

// flawInBlocks looks at every mark that cuts the others in two. A path passes
// such a mark once, so all that lies beyond it must hold the end, and must have
// the colours of a path from there to the end. It returns a mark at which that
// fails and what was found there, or an empty string. The graph is connected.
func (g *markGraph) flawInBlocks() (mark int32, found string) {
	trees := make([]subtree, len(g.next))
	reached := int32(0)
	reach := func(v, parent int32) {
		reached++
		trees[v] = subtree{parent: parent, order: reached, low: reached, balance: int32(g.colour[v]), holdsEnd: v == g.end}
	}
	reach(g.start, noMark)

	for v := g.start; ; {
		t := &trees[v]
		if t.side < 4 {
			w := g.next[v][t.side]
			t.side++
			switch {
			case w == noMark:
			case trees[w].order == 0:
				reach(w, v)
				v = w
			default:
				t.low = min(t.low, trees[w].order)
			}
			continue
		}
		if v == g.start {
			return mark, found
		}

		cut, parent := t.parent, &trees[t.parent]
		switch {
		case t.low < parent.order:
		case !t.holdsEnd:
			return v, "this mark on a branch that has no way back to it"
		case found == "" && 2*t.balance != int32(g.colour[g.end]-g.colour[cut]):
			// A branch elsewhere would be the plainer fault, so keep looking.
			mark, found = cut, "more marks from here on than one walk can visit: coloured as a chessboard, they cannot alternate"
		}
		parent.low = min(parent.low, t.low)
		parent.balance += t.balance
		parent.holdsEnd = parent.holdsEnd || t.holdsEnd
		v = cut
	}
}
