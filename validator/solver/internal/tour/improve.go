package tour

import "math/rand/v2"

const (
	maxChain = 6    // Reversals in one move.
	maxSpan  = 2000 // Places in one reversal, whose cost must not grow with the order.
)

// An improver shortens an order in the manner of Lin and Kernighan: by chains of
// reversals that gain as a whole, though the first of them may lose.
type improver struct {
	*distances
	order    []int32
	position []int // The inverse of order.
	pending  []int32
	queued   []bool
	journal  []span // The reversals since the last kick, for undoing.
	work     int64
}

// A span is the positions first to last of an order.
type span struct{ first, last int }

// improve shortens order in place. Whenever no move helps, it kicks the order at
// random and keeps the outcome unless that is longer.
func improve(d *distances, order []int32, kicks int, work int64) {
	im := improver{distances: d, order: order, position: make([]int, d.n), queued: make([]bool, d.n), work: work}
	for i, place := range order {
		im.position[place] = i
		im.enqueue(place)
	}
	im.applyMoves()
	random := rand.NewPCG(1, 1)
	for ; kicks > 0 && im.work > 0; kicks-- {
		im.journal = im.journal[:0]
		loss := im.kick(random)
		if im.applyMoves() < loss {
			im.undo(0)
		}
	}
}

// applyMoves makes moves around the pending places until none gains, and returns
// the gain.
func (im *improver) applyMoves() (gain int) {
	for len(im.pending) > 0 && im.work > 0 {
		place := im.pending[0]
		im.pending, im.queued[place] = im.pending[1:], false
		for _, side := range [...]int{-1, 1} {
			if i := im.position[place] + side; i >= 0 && i < im.n {
				gain += im.chain(place, im.order[i], im.between(place, im.order[i]), 0)
			}
		}
	}
	return gain
}

// chain cuts the link from anchor to its neighbour loose, joins loose to a near
// place, and cuts that place's link in turn, until closing the gap at the anchor
// gains. Credit is the length cut so far, less that joined. It returns the gain,
// or 0 with the order as it was.
func (im *improver) chain(anchor, loose int32, credit, depth int) (gain int) {
	tries := max(5-2*depth, 1)
	for _, l := range im.near[loose] {
		if int(l.distance) >= credit || tries == 0 {
			break
		}
		im.work -= 10
		side := im.position[loose] - im.position[anchor]
		cut := im.position[l.place] - side
		if l.place == anchor || cut < 0 || cut >= im.n || im.order[cut] == loose {
			continue
		}
		here, there := min(im.position[anchor], im.position[loose]), min(cut, cut+side)
		reversal := span{min(here, there) + 1, max(here, there)}
		if reversal.last-reversal.first > maxSpan {
			continue
		}
		tries--
		freed := im.order[cut]
		left := credit - int(l.distance) + im.between(l.place, freed)
		gain = left - im.between(freed, anchor)
		if gain <= 0 && (depth+1 == maxChain || left <= int(im.near[freed][0].distance)) {
			continue
		}
		mark := len(im.journal)
		im.reverse(reversal)
		if gain <= 0 {
			gain = im.chain(anchor, freed, left, depth+1)
		}
		if gain > 0 {
			im.enqueue(anchor, loose, l.place, freed)
			return gain
		}
		im.undo(mark)
	}
	return 0
}

// kick swaps two adjacent stretches of the order, which no short chain undoes,
// and returns the length that this adds.
func (im *improver) kick(random rand.Source) (loss int) {
	below := func(n int) int { return int(random.Uint64() % uint64(n)) }
	reach := im.n / 2
	if im.table == nil {
		reach = 3 * nearCount // Places further apart have no known distance.
	}
	a := 1 + below(im.n-3)
	b := a + 1 + below(min(reach, im.n-2-a))
	c := b + 1 + below(min(reach, im.n-1-b))
	links := func(positions ...int) (sum int) {
		for _, i := range positions {
			sum += im.between(im.order[i-1], im.order[i])
			im.enqueue(im.order[i-1], im.order[i])
		}
		return sum
	}
	before := links(a, b, c)
	im.reverse(span{a, b - 1})
	im.reverse(span{b, c - 1})
	im.reverse(span{a, c - 1})
	return links(a, a+c-b, c) - before
}

func (im *improver) enqueue(places ...int32) {
	for _, place := range places {
		if !im.queued[place] {
			im.pending, im.queued[place] = append(im.pending, place), true
		}
	}
}

func (im *improver) reverse(s span) {
	im.journal = append(im.journal, s)
	im.flip(s)
}

// undo takes back the reversals from the journal's entry mark on.
func (im *improver) undo(mark int) {
	for i := len(im.journal) - 1; i >= mark; i-- {
		im.flip(im.journal[i])
	}
	im.journal = im.journal[:mark]
}

func (im *improver) flip(s span) {
	order, position := im.order, im.position
	for i, j := s.first, s.last; i < j; i, j = i+1, j-1 {
		a, b := order[j], order[i]
		order[i], order[j] = a, b
		position[a], position[b] = i, j
	}
	im.work -= int64(10 + s.last - s.first)
}
