package similarity

import (
	"context"
	"slices"
)

// Of a gram's hash, the first partBits split the index, and the next 32 tell grams apart within a part.
const (
	partBits  = 8
	entryBits = 64 - partBits - 32
	entryMask = 1<<entryBits - 1
)

// A gramList is one entry's grams, at four bytes each.
type gramList struct {
	grams []uint32 // in order of part
	ends  [1<<partBits + 1]int32
}

// A gramSorter makes gramLists, with buffers that it keeps. The zero value is ready for use.
type gramSorter struct{ parts [1 << partBits][]uint32 }

func (s *gramSorter) list(p program, step int) *gramList {
	size := 0
	p.grams(step, func(gram uint64, _, _ int) {
		part, added := &s.parts[gram>>(64-partBits)], uint32(gram>>entryBits)
		// This finds most repeats, and keeps a huge program linear.
		if !slices.Contains((*part)[max(0, len(*part)-32):], added) {
			*part, size = append(*part, added), size+1
		}
	})
	list := &gramList{grams: make([]uint32, 0, size)}
	for i, part := range s.parts {
		list.grams, s.parts[i] = append(list.grams, part...), part[:0]
		list.ends[i+1] = int32(len(list.grams))
	}
	return list
}

// A posting says that an entry has a gram. It holds the gram's high bits and,
// below them, the entry's index, so that sorting groups the entries by gram.
type posting uint64

func (p posting) gram() uint64 { return uint64(p) &^ entryMask }
func (p posting) entry() int   { return int(p & entryMask) }

// eachGram visits the holders of each gram, in order of entry, until ctx ends. An entry's list may be nil.
// Only one part at a time is turned into postings, which are twice as large, and sort faster if they are few.
func eachGram(ctx context.Context, lists []*gramList, visit func(holders []posting)) {
	var postings, spare []posting
	for part := 0; part < 1<<partBits && ctx.Err() == nil; part++ {
		postings = postings[:0]
		for e, list := range lists {
			if list == nil {
				continue
			}
			for _, gram := range list.grams[list.ends[part]:list.ends[part+1]] {
				postings = append(postings, posting(part)<<(64-partBits)|posting(gram)<<entryBits|posting(e))
			}
		}
		spare = slices.Grow(spare[:0], len(postings))[:len(postings)]
		sortByGram(postings, spare)
		for rest := slices.Compact(postings); len(rest) > 0; {
			n := 1
			for n < len(rest) && rest[n].gram() == rest[0].gram() {
				n++
			}
			visit(rest[:n])
			rest = rest[n:]
		}
	}
}

// sortByGram sorts the postings of one part, and spoils spare. It is a radix sort, so it keeps the order of their entries.
func sortByGram(postings, spare []posting) {
	from, to := postings, spare
	for shift := entryBits; shift < 64-partBits; shift += 8 { // After an even number of passes they are back.
		var starts [257]int32
		for _, p := range from {
			starts[int(byte(p>>shift))+1]++
		}
		for digit := range 256 {
			starts[digit+1] += starts[digit]
		}
		for _, p := range from {
			start := &starts[byte(p>>shift)]
			to[*start] = p
			*start++
		}
		from, to = to, from
	}
}
