package similarity

import "math/bits"

// An overlap is the number and the weight of some grams. Both are in one
// integer, so that the millions of pairs in a large class are small, and add up quickly.
type overlap uint64

const (
	countBits  = 24
	weightUnit = 1 << 16
)

func newOverlap(count int, weight float64) overlap {
	return overlap(weight*weightUnit+0.5)<<countBits | overlap(count)
}

func (o overlap) size() size {
	return size{grams: float32(int64(o) & (1<<countBits - 1)), weight: float32(int64(o>>countBits)) / weightUnit}
}

// frequentGrams holds the grams that many entries have. Those have the most pairs,
// which bit sets count 64 grams at a time. The grams of one word count the same.
type frequentGrams struct {
	sets  [][]uint64      // by entry
	words []overlap       // what each gram of a word counts
	next  map[overlap]int // the free bit of each such word that is not full
}

func (f *frequentGrams) add(holders []posting, counts overlap) {
	bit := f.next[counts]
	if bit%64 == 0 {
		bit, f.words = 64*len(f.words), append(f.words, counts)
	}
	f.next[counts] = bit + 1
	for _, holder := range holders {
		set := &f.sets[holder.entry()]
		for len(*set) <= bit/64 {
			*set = append(*set, 0)
		}
		(*set)[bit/64] |= 1 << (bit % 64)
	}
}

// shared returns what two entries both have.
func (f *frequentGrams) shared(a, b int) (sum overlap) {
	x, y := f.sets[a], f.sets[b]
	words := f.words[:min(len(x), len(y))]
	x, y = x[:len(words)], y[:len(words)]
	for i, counts := range words {
		sum += counts * overlap(bits.OnesCount64(x[i]&y[i]))
	}
	return sum
}
