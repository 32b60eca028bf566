package validator

import (
	"slices"

	"github.com/mazejudge/mazejudge/validator/internal/graph"
)

// The sides of a mark. Opposite sides differ in the bit of value 2.
const (
	sideNorth = iota
	sideEast
	sideSouth
	sideWest
)

const noMark = -1

// A markGraph numbers the marks in reading order and links the neighbours.
type markGraph struct {
	next       [][4]int32 // By side; noMark where there is none.
	cell       []int32    // Each mark's index in maze.Cells.
	colour     []int8     // As on a chessboard: 1 or -1.
	start, end int32
}

func (k *marking) markGraph() *markGraph {
	m := k.maze
	g := &markGraph{next: make([][4]int32, 0, k.count), cell: make([]int32, 0, k.count), colour: make([]int8, 0, k.count)}
	lastInColumn := make([]int32, m.Cols)
	for i, c := range k.cells {
		if c == unmarked {
			continue
		}
		v, p := int32(len(g.next)), m.Point(i)
		next := [4]int32{noMark, noMark, noMark, noMark}
		if k.cells[i-m.Stride()] != unmarked {
			next[sideNorth] = lastInColumn[p.Col]
			g.next[next[sideNorth]][sideSouth] = v
		}
		if k.cells[i-1] != unmarked {
			next[sideWest] = v - 1
			g.next[v-1][sideEast] = v
		}
		lastInColumn[p.Col] = v
		g.next, g.cell, g.colour = append(g.next, next), append(g.cell, int32(i)), append(g.colour, int8(1-(p.Row+p.Col)%2*2))
		switch p {
		case m.Start:
			g.start = v
		case m.End:
			g.end = v
		}
	}
	return g
}

// flawInBlocks looks at every mark that cuts the others in two. A path passes
// such a mark once, so all that lies beyond it must hold the end, and must have
// the colours of a path from there to the end. It returns a mark at which that
// fails and what was found there, or an empty string. The graph is connected.
func (g *markGraph) flawInBlocks() (mark int32, found string) {
	last, balance := g.end, 0 // The way on to the end, and the sum of the colours beyond it.
	for cut, members := range graph.Blocks(g.next, g.start) {
		if !slices.Contains(members, last) {
			return members[0], "this mark on a branch that has no way back to it"
		}
		for _, v := range members {
			balance += int(g.colour[v])
		}
		if found == "" && 2*balance != int(g.colour[g.end]-g.colour[cut]) {
			// A branch elsewhere would be the plainer fault, so keep looking.
			mark, found = cut, "more marks from here on than one walk can visit: coloured as a chessboard, they cannot alternate"
		}
		last = cut
	}
	return mark, found
}
