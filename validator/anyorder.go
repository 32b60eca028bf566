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
// Before that it tries to retrace a depth-first search, which makes most paths that are not short.
type coverSearch struct {
	next             [][maze.Headings]int32 // By heading; noMark where there is no link.
	open, used, kept []uint8                // As in a linkSet.
	start, end       int32
	effort           int
	random           *rand.Rand

	// The cover with the fewest rings so far, a mark in each of those, and the covers since it last had fewer.
	best    []uint8
	stuck   []int32
	stalled int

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
	if s.retrace(s.start, len(s.next)-1, precedence{}, new(baseEffort+effortPerMark*len(s.next))) {
		return pathFound
	}
	for copy(s.used, s.kept); s.effort > 0; {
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
	if rings == nil {
		return true
	} else if s.stalled++; s.best == nil || len(rings) <= len(s.stuck) {
		if len(rings) < len(s.stuck) {
			s.stalled = 1
		}
		s.best, s.stuck = append(s.best[:0], s.used...), s.stuck[:0]
		for _, ring := range rings {
			s.stuck = append(s.stuck, exits[ring][s.random.IntN(len(exits[ring]))].from)
		}
	}
	if s.stalled%12 == 0 { // A cover may be far from every path, so a part of any size begins afresh.
		copy(s.used, s.best)
		s.clearAround(s.stuck[s.random.IntN(len(s.stuck))], 16<<s.random.IntN(1+bits.Len(uint(len(s.next)/4))))
		return false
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
	return false
}

// clearAround takes the links that are not kept from about so many marks around one.
func (s *coverSearch) clearAround(centre int32, marks int) {
	s.round++
	for queue := []int32{centre}; len(queue) > 0 && marks > 0; queue, marks = queue[1:], marks-1 {
		v := queue[0]
		s.effort--
		for sides := s.open[v]; sides != 0; sides &= sides - 1 {
			side := lowest(sides)
			if (s.used[v]&^s.kept[v])>>side&1 == 1 {
				s.flip(s.used, v, side)
			}
			if w := s.next[v][side]; s.visited[2*w] != s.round {
				s.visited[2*w], queue = s.round, append(queue, w)
			}
		}
	}
}

// A precedence holds, for each side, those that a depth-first search tries after it.
type precedence [maze.Headings]uint8

// with returns p, and that first is tried before some others.
func (p precedence) with(first, others uint8) precedence {
	for sides := others; sides != 0; sides &= sides - 1 {
		others |= p[lowest(sides)]
	}
	for side := range p {
		if uint8(side) == first || p[side]>>first&1 == 1 {
			p[side] |= others
		}
	}
	return p
}

// retrace goes on from v as a depth-first search that tries the sides in a fixed order, which it
// learns on the way. What such a search passed over was a dead end, and so is not marked:
// it always took the first side that leads to a mark. A path that is found is in used.
func (s *coverSearch) retrace(v int32, left int, order precedence, effort *int) bool {
	var taken []link
	for ; left > 0 && *effort > 0; left-- {
		*effort--
		var options, later, needy uint8 // A needy mark cannot wait for a later step.
		for sides := s.open[v]; sides != 0; sides &= sides - 1 {
			if side, w := lowest(sides), s.next[v][lowest(sides)]; s.used[w] == 0 && (w != s.end || left == 1) {
				options, later = options|1<<side, later|order[side]
				if w != s.end && (s.kept[v]>>side&1 == 1 || s.waysOn(w) <= 2) {
					needy |= 1 << side
				}
			}
		}
		firsts := options &^ later
		if bits.OnesCount8(needy) > 1 {
			break
		} else if needy != 0 {
			firsts &= needy
		}
		for ; firsts&(firsts-1) != 0; firsts &= firsts - 1 {
			if s.retrace(v, left, order.with(lowest(firsts), options&^(firsts&-firsts)), effort) {
				return true
			}
		}
		if firsts == 0 {
			break
		}
		order, taken = order.with(lowest(firsts), options&^firsts), append(taken, link{v, lowest(firsts)})
		v = s.flip(s.used, v, lowest(firsts))
	}
	for i := 0; i < len(taken) && left > 0; i++ {
		s.flip(s.used, taken[i].from, taken[i].side)
	}
	return left == 0
}

// waysOn counts the neighbours of v that retrace has not left behind.
func (s *coverSearch) waysOn(v int32) (ways int) {
	for sides := s.open[v]; sides != 0; sides &= sides - 1 {
		if s.lacks(s.used, s.next[v][lowest(sides)]) > 0 {
			ways++
		}
	}
	return ways
}
