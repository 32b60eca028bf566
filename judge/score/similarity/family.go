package similarity

import (
	"cmp"
	"context"
	"math"
	"runtime"
	"slices"
	"sync"
)

// A family is the entries whose code can be compared: those of one language,
// or of C and C++, or of the shells. Rarity is measured within it, since one
// language's commonplaces would look rare among the entries of another.
type family struct {
	syntax  syntax
	members []int // indexes of entries, ascending
	step    int   // the length of the shortest gram
	// Of the grams that many entries have, one in this many stands for all. That keeps the work on a very
	// large class linear, and long programs have so many of them that scores hardly move.
	sampled int

	starter map[uint64]bool // its grams
	common  map[uint64]bool // the other grams that most of a term has
}

// A size says how much code an entry has, apart from the starter's.
type size struct{ grams, weight float32 }

// compareCode sets the overlap of each pair within f, and the sizes that those are measured against.
func (c *Comparison) compareCode(ctx context.Context, f *family, starter []File) error {
	f.chooseStep(c.entries)
	f.starter, f.common = map[uint64]bool{}, map[uint64]bool{}
	for _, file := range starter {
		parse(&f.syntax, []File{file}).grams(f.step, func(gram uint64, _, _ int) { f.starter[gram&^entryMask] = true })
	}
	frequent := &frequentGrams{sets: make([][]uint64, len(c.entries)), next: map[overlap]int{}}
	eachGram(ctx, c.listGrams(ctx, f), func(holders []posting) { c.addGram(f, frequent, holders) })
	c.eachPair(ctx, f, func(a, b int, shared *overlap) { *shared += frequent.shared(a, b) })
	sizes := c.sizes(ctx, f)
	for _, e := range f.members {
		c.summaries[e].size = sizes[e]
	}
	return ctx.Err()
}

func (c *Comparison) eachPair(ctx context.Context, f *family, visit func(a, b int, shared *overlap)) {
	for i, a := range f.members {
		if a >= c.present || ctx.Err() != nil {
			return
		}
		for _, b := range f.members[i+1:] {
			visit(a, b, &c.rows[a][b-a-1])
		}
	}
}

// sizes returns, by entry, the size that what it shares is measured against. That is
// its own, unless others would contain all of it without having copied it: an entry with
// next to no code of its own has a least size, and a helper file that of the programs that include it.
func (c *Comparison) sizes(ctx context.Context, f *family) []size {
	sizes := make([]size, len(c.entries))
	var members []size
	for _, e := range f.members {
		members = append(members, c.summaries[e].own.size())
	}
	typical := medianSize(members)
	fewest := 10 * float32(f.step)
	for _, e := range f.members {
		own := c.summaries[e].own.size()
		sizes[e] = own.atLeast(size{max(fewest, typical.grams/10), max(fewest, typical.weight/10, own.grams*float32(f.step)/30)})
	}

	const muchLarger = 1.5
	includers := map[int][]size{}
	c.eachPair(ctx, f, func(small, large int, shared *overlap) {
		if sizes[small].grams > sizes[large].grams {
			small, large = large, small
		}
		own, other, both := sizes[small], sizes[large], shared.size()
		included := both.weight > 0.6*own.weight || both.grams > 0.9*own.grams
		// Copies of one program have one size, and count once.
		if included && other.grams > muchLarger*own.grams && !c.entries[small].Solution && !slices.Contains(includers[small], other) {
			includers[small] = append(includers[small], other)
		}
	})
	for e, larger := range includers {
		// Two may each have padded a copy of an entry of ordinary size.
		if len(larger) > 2 || len(larger) == 2 && typical.grams > muchLarger*sizes[e].grams {
			sizes[e] = sizes[e].atLeast(medianSize(larger))
		}
	}
	return sizes
}

func (s size) atLeast(least size) size {
	return size{max(s.grams, least.grams), max(s.weight, least.weight)}
}

func medianSize(sizes []size) size {
	var grams, weights []float32
	for _, s := range sizes {
		grams, weights = append(grams, s.grams), append(weights, s.weight)
	}
	return size{median(grams), median(weights)}
}

func median[T cmp.Ordered](values []T) T {
	return slices.Sorted(slices.Values(values))[len(values)/2]
}

// chooseStep suits the grams to the median length of the programs. Short ones
// have few long grams that outlast a disguise, and long ones share most short
// grams by chance. So do all in a family too small to show what is common.
func (f *family) chooseStep(entries []Entry) {
	const tokensPerStep, longestStep, smallFamily, largeFamily, sample = 250, 3, 5, 800, 50
	var lengths []int
	for members := range slices.Chunk(f.members, 1+len(f.members)/sample) {
		lengths = append(lengths, len(parse(&f.syntax, entries[members[0]].Files).tokens))
	}
	f.step = 1 + median(lengths)/tokensPerStep
	if len(f.members) < smallFamily {
		f.step++
	}
	f.step, f.sampled = min(f.step, longestStep), 1
	if f.step == longestStep {
		f.sampled = max(1, len(f.members)/largeFamily)
	}
}

// listGrams returns the grams of f's members, by entry, and fills in their summaries.
func (c *Comparison) listGrams(ctx context.Context, f *family) []*gramList {
	lists := make([]*gramList, len(c.entries))
	var parsers sync.WaitGroup
	for members := range slices.Chunk(f.members, 1+len(f.members)/runtime.GOMAXPROCS(0)) {
		parsers.Go(func() {
			var sorter gramSorter
			for _, e := range members {
				if ctx.Err() != nil {
					return
				}
				p := parse(&f.syntax, c.entries[e].Files)
				c.summaries[e], lists[e] = summarise(c.entries[e], p, f), sorter.list(p, f.step)
			}
		})
	}
	parsers.Wait()
	return lists
}

func summarise(e Entry, p program, f *family) summary {
	s := summary{family: f, cut: p.cut}
	for _, file := range e.Files {
		s.text = mix(s.text, hashText(file.Text))
	}
	for _, value := range p.values {
		s.tokens = mix(s.tokens, value)
	}
	return s
}

// addGram adds one gram to the entries that hold it, and to each pair of them.
func (c *Comparison) addGram(f *family, frequent *frequentGrams, holders []posting) {
	gram := holders[0].gram()
	if f.starter[gram] {
		return
	}
	// Qualifiers play no part in the likeness of wholes, except among programs so short that little else tells them apart.
	count := 0
	if gram&styleBit == 0 || f.step == 1 {
		count = 1
	}
	// A gram that only a pair has weighs 1, and one that the whole family has next to nothing.
	all, weight := float64(len(f.members)+1), 1.0
	const manyHolders = 16
	isFrequent := len(holders) >= max(64, len(f.members)/32)
	switch {
	case c.isCommon(holders):
		f.common[gram], weight, isFrequent = true, 0, true
	case isFrequent:
		const steps = 128 // With few different weights, the words of the bit sets are full.
		weight = math.Ceil(steps*math.Log(all/float64(len(holders)))/math.Log(all/2)) / steps
	case len(holders) > 2:
		weight = math.Log(all/float64(len(holders))) / math.Log(all/2)
	}
	counts := newOverlap(count, weight)
	if len(holders) >= manyHolders {
		if gram/styleBit/2%uint64(f.sampled) != 0 {
			return
		}
		counts *= overlap(f.sampled)
	}
	for _, holder := range holders {
		c.summaries[holder.entry()].own += counts
	}
	if isFrequent {
		frequent.add(holders, counts)
		return
	}
	for i, holder := range holders[:len(holders)-1] {
		if a := holder.entry(); a < c.present {
			row := c.rows[a]
			for _, other := range holders[i+1:] {
				row[other.entry()-a-1] += counts
			}
		}
	}
}

// isCommon reports whether a gram looks like code that a term was given: its holders
// outnumber the term's other entries by a margin, which a few copies in a small class do not.
func (c *Comparison) isCommon(holders []posting) bool {
	const margin = 5
	if len(holders) < margin {
		return false
	}
	count, term, common := 0, "", false
	for _, holder := range holders { // Entries are in order of term.
		e := &c.entries[holder.entry()]
		if e.Solution {
			return false
		}
		if e.Term != term {
			count, term = 0, e.Term
		}
		count++
		common = common || 2*count >= c.termSizes[term]+margin
	}
	return common
}
