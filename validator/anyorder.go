package validator

import (
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/mazejudge/mazejudge/validator/internal/graph"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A coverSearch decides whether marks are one path under eight moves. Like a pathSearch it mends a
// cover until that has no ring. But these links form triangles, where an augmenting walk may use a
// link twice, so it gets out of a corner by a seeded random change, and not by trying every one.
type coverSearch struct {
	next             [][maze.Headings]int32 // By heading; noMark where there is no link.
	open, used, kept []uint8                // As in a linkSet.
	start, end       int32
	effort           int
	random           *rand.Rand

	// These belong to augment. A state is twice a mark, and one more if that is to lose a link.
	visited []int32 // The round in which a state was last reached.
	entered []uint8 // The side by which it was.
	round   int32
}

func newCoverSearch(next [][maze.Headings]int32, start, end int32) *coverSearch {
	n := len(next)
	s := &coverSearch{next: next, open: make([]uint8, n), used: make([]uint8, n), kept: make([]uint8, n), start: start, end: end,
		effort: 40*baseEffort + 10*effortPerMark*n, random: rand.New(rand.NewPCG(1, 1)), visited: make([]int32, 2*n), entered: make([]uint8, 2*n)}
	for v, around := range next {
		for side, w := range around {
			if w != noMark {
				s.open[v] |= 1 << side
			}
		}
	}
	return s
}

// flip inverts a link at both its ends, and returns the far one.
func (s *coverSearch) flip(set []uint8, v int32, side uint8) int32 {
	w := s.next[v][side]
	set[v] ^= 1 << side
	set[w] ^= 1 << (side ^ 4)
	return w
}

// lacks returns how many more links v needs than it has in a set.
func (s *coverSearch) lacks(set []uint8, v int32) int {
	if v == s.start || v == s.end {
		return 1 - bits.OnesCount8(set[v])
	}
	return 2 - bits.OnesCount8(set[v])
}

func lowest(sides uint8) uint8 { return uint8(bits.TrailingZeros8(sides)) }

// anyOf returns one of some sides, of which there must be one.
func (s *coverSearch) anyOf(sides uint8) uint8 {
	for range s.random.IntN(bits.OnesCount8(sides)) {
		sides &= sides - 1
	}
	return lowest(sides)
}

// deduce keeps the links that every path has, and takes those that none has out of
// next. It returns a mark at which that leads to a contradiction, or noMark.
func (s *coverSearch) deduce() int32 {
	queue, left := make([]int32, len(s.next)), len(s.next)-1
	for v := range queue {
		queue[v] = int32(v)
	}
	// The other end of each chain of kept links. With the start and the end tied, only the last link may close a ring.
	far := slices.Clone(queue)
	far[s.start], far[s.end] = s.end, s.start
	for ; len(queue) > 0; queue = queue[1:] {
		v := queue[0]
		if s.lacks(s.open, v) > 0 {
			return v
		}
		for free := s.open[v] &^ s.kept[v]; free != 0; free &= free - 1 {
			side := lowest(free)
			if w := s.next[v][side]; s.lacks(s.kept, v) == 0 || s.lacks(s.kept, w) == 0 || far[v] == w && left > 1 {
				queue = append(queue, v, s.flip(s.open, v, side))
				s.next[v][side], s.next[w][side^4] = noMark, noMark
				break
			} else if s.lacks(s.open, v) == 0 {
				a, b := far[v], far[s.flip(s.kept, v, side)]
				far[a], far[b], left, queue = b, a, left-1, append(queue, v, w, a)
				break
			}
		}
	}
	// A link has two ends, so the marks of a room of undecided links must lack an even number.
	rooms, odd := s.pieces(func(v int) uint8 { return s.open[v] &^ s.kept[v] }), make([]bool, len(s.next))
	for v := range int32(len(s.next)) {
		odd[rooms.Find(v)] = odd[rooms.Find(v)] != (s.lacks(s.kept, v) == 1)
	}
	return int32(slices.Index(odd, true))
}

// pieces joins each mark to its neighbours on some sides.
func (s *coverSearch) pieces(sidesOf func(v int) uint8) graph.Sets {
	sets := make(graph.Sets, len(s.next)).Reset()
	for v := range s.next {
		for sides := sidesOf(v) & 0xF; sides != 0; sides &= sides - 1 {
			sets.Unite(int32(v), s.next[v][lowest(sides)])
		}
	}
	s.effort -= len(s.next)
	return sets
}

// run searches after deduce. A path that it finds is in used.
func (s *coverSearch) run() searchOutcome {
	for pass := 0; s.effort > 0; pass++ {
		if pass%1024 == 0 { // A cover may be far from every path, so it begins afresh at times.
			copy(s.used, s.kept)
		}
		covered := true
		for v := range int32(len(s.next)) {
			for s.lacks(s.used, v) > 0 && s.effort > 0 {
				if mended, possible := s.augment(v); !possible {
					return noPath
				} else if !mended {
					s.force(v, s.anyOf(s.open[v]&^s.used[v]))
					covered = false
				}
			}
		}
		if s.effort -= len(s.next) / 8; covered && s.effort > 0 && s.joinRings() {
			return pathFound
		}
	}
	return gaveUp
}

// augment gives root one more link by inverting a chain of unused and used links. If there is not even a walk of them, no cover is possible.
func (s *coverSearch) augment(root int32) (mended, possible bool) {
	s.round++
	s.visited[2*root] = s.round
	for queue := []int32{2 * root}; len(queue) > 0; queue = queue[1:] {
		v, losing := queue[0]/2, queue[0]%2
		sides := [2]uint8{s.open[v] &^ s.used[v], s.used[v] &^ s.kept[v]}[losing]
		turn := uint8(s.round) // Otherwise the same mending would undo each change.
		s.effort--
		for sides = bits.RotateLeft8(sides, -int(turn)); sides != 0; sides &= sides - 1 {
			side := (lowest(sides) + turn) % maze.Headings
			w := s.next[v][side]
			state := 2*w + 1 - losing
			if s.visited[state] == s.round {
				continue
			}
			s.visited[state], s.entered[state], queue = s.round, side^4, append(queue, state)
			if lacking := s.lacks(s.used, w); losing == 0 && (lacking > 1 || lacking == 1 && w != root) {
				if possible = true; s.invert(state, 2*root) {
					return true, true
				}
			}
		}
	}
	return false, possible
}

// invert inverts the links from a state back to the first, unless one of them comes twice.
func (s *coverSearch) invert(state, first int32) bool {
	var done []link
	for ; state != first; s.effort-- {
		v, side := state/2, s.entered[state]
		if int32(s.used[v]>>side&1) == state%2 {
			for _, l := range done {
				s.flip(s.used, l.from, l.side)
			}
			return false
		}
		state, done = 2*s.flip(s.used, v, side)+1-state%2, append(done, link{v, side})
	}
	return true
}

// force uses a link, in place of others by chance, and returns the marks that lost those.
func (s *coverSearch) force(v int32, side uint8) (losers []int32) {
	for _, u := range [2]int32{v, s.next[v][side]} {
		if s.lacks(s.used, u) == 0 {
			losers = append(losers, s.flip(s.used, u, s.anyOf(s.used[u]&^s.kept[u])))
		}
	}
	s.flip(s.used, v, side)
	return losers
}

// joinRings reports whether the cover is one path. Otherwise it forces a link out of each ring, and mends what it can around that.
func (s *coverSearch) joinRings() bool {
	pieces := s.pieces(func(v int) uint8 { return s.used[v] })
	exits, path := make(map[int32][]link), pieces.Find(s.start)
	var rings []int32
	for v := range int32(len(s.next)) {
		ring := pieces.Find(v)
		if ring == v && ring != path {
			rings = append(rings, ring)
		}
		for sides := s.open[v]; sides != 0 && ring != path; sides &= sides - 1 {
			if pieces.Find(s.next[v][lowest(sides)]) != ring {
				exits[ring] = append(exits[ring], link{v, lowest(sides)})
			}
		}
	}
	for _, ring := range rings {
		l := exits[ring][s.random.IntN(len(exits[ring]))]                 // The marks are connected.
		for range s.random.IntN(2) * s.random.IntN(1<<s.random.IntN(7)) { // What holds a ring in place may lie a little way off.
			l.from = s.next[l.from][l.side]
			l.side = s.anyOf(s.open[l.from])
		}
		if s.used[l.from]>>l.side&1 == 1 || s.effort < 0 {
			continue
		}
		losers := s.force(l.from, l.side)
		s.flip(s.kept, l.from, l.side)
		for _, v := range losers {
			if s.lacks(s.used, v) > 0 {
				s.augment(v)
			}
		}
		s.flip(s.kept, l.from, l.side)
	}
	return rings == nil
}
