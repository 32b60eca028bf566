package validator

import (
	"math/bits"

	"github.com/mazejudge/mazejudge/validator/internal/graph"
)

// The search works on covers: choices of links that give the start and the end
// one link each and every other mark two. A cover is a path from the start to
// the end plus any number of rings, and the marks are one path exactly if some
// cover has no ring. Because a grid is bipartite, augmenting paths find a cover,
// or prove that there is none, in polynomial time. Most rings can then be
// spliced into a neighbour. A ring that cannot must lose one of its links, and
// the search tries each in turn, as is done for travelling salesmen.

// The effort of a search, in marks visited. The first keeps a 40x40 answer far
// inside 100 ms; the second lets a huge answer be covered and spliced.
const (
	baseEffort    = 1_500_000
	effortPerMark = 30
)

// A linkSet holds one bit for each side of a mark. Both ends of a link agree.
type linkSet struct {
	open uint8 // May be in the cover.
	used uint8 // Is in the cover.
	kept uint8 // Must stay in the cover.
}

type pathSearch struct {
	*markGraph
	links  []linkSet
	effort int // What is left of it.

	piece graph.Sets // The cover's path and rings.

	// These belong to augment.
	queue   []int32
	visited []int32 // The round in which a mark was last reached.
	entered []uint8 // The side by which it was.
	round   int32
}

func newPathSearch(g *markGraph) *pathSearch {
	n := len(g.next)
	s := &pathSearch{
		markGraph: g, links: make([]linkSet, n), effort: baseEffort + effortPerMark*n,
		piece: make([]int32, n), visited: make([]int32, n), entered: make([]uint8, n),
	}
	for v, next := range g.next {
		for side, w := range next {
			if w != noMark {
				s.links[v].open |= 1 << side
			}
		}
	}
	return s
}

// A link joins a mark to its neighbour on one side.
type link struct {
	from int32
	side uint8
}

// flip inverts the link's bit, at both ends, in each field where which is 1.
func (s *pathSearch) flip(l link, which linkSet) {
	for _, end := range [...]link{l, {s.next[l.from][l.side], l.side ^ 2}} {
		set := &s.links[end.from]
		set.open ^= which.open << end.side
		set.used ^= which.used << end.side
		set.kept ^= which.kept << end.side
	}
}

func (s *pathSearch) lacksLink(v int32) bool {
	used := bits.OnesCount8(s.links[v].used)
	return used == 0 || used == 1 && v != s.start && v != s.end
}

// augment gives root one more link, and takes none from any other mark, by
// inverting a chain of unused and used links. It reports whether there is one.
func (s *pathSearch) augment(root int32) bool {
	s.round++
	s.visited[root] = s.round
	s.queue = append(s.queue[:0], root)
	for head := 0; head < len(s.queue); head++ {
		s.effort--
		v := s.queue[head]
		gaining := s.colour[v] == s.colour[root]
		sides := s.links[v].used &^ s.links[v].kept
		if gaining {
			sides = s.links[v].open &^ s.links[v].used
		}
		for ; sides != 0; sides &= sides - 1 {
			side := uint8(bits.TrailingZeros8(sides))
			w := s.next[v][side]
			if s.visited[w] == s.round {
				continue
			}
			s.visited[w], s.entered[w] = s.round, side^2
			if gaining && s.lacksLink(w) {
				for ; w != root; w = s.next[w][s.entered[w]] {
					s.flip(link{w, s.entered[w]}, linkSet{used: 1})
				}
				return true
			}
			s.queue = append(s.queue, w)
		}
	}
	return false
}
