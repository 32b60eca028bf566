// Package similarity ranks pairs of entries by how alike they are. It gives
// evidence for a person to weigh, never a verdict, and does no input or output.
//
// Each source is reduced to tokens, without comments, layout or the names that
// its author chose. Its grams are the short runs of those tokens, wherever they
// lie, so moving code changes few of them. A gram weighs more the fewer entries
// have it, and nothing if the starter or most of a term has it. The likeness of
// two sources is the weight that they share over that of the lighter one, so
// adding code to a copy does not hide it. Rarity would excuse a program that most
// of a class copied, so sources that are nearly the same as wholes are alike too.
//
// Answers are evidence too: two entries that take the same needless detours on
// every maze behave alike, whatever their sources look like.
package similarity

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// An Entry is one program to compare.
type Entry struct {
	Name     string
	Term     string // "" for the present term; entries of past terms are not paired with each other
	Language string // a built-in language's name, or else the extension of its sources, such as ".hs"
	Files    []File
	Answers  []Answer // one for each maze, in the same order for all entries; unused for past terms

	// Solution says that this is a published solution. However many entries
	// contain it, it is not taken for code that they were given.
	Solution bool
}

// A File is one source of an entry.
type File struct {
	Name string
	Text string
}

// An Answer is Unsolved, Shortest, or else a hash of a right answer that is needlessly long.
type Answer uint64

// The answers that are not detours.
const (
	Unsolved Answer = iota
	Shortest
)

// A Comparison holds the scores of all pairs.
type Comparison struct {
	Warnings []string // about entries that were not compared in full

	entries   []Entry // in order of term, so the present ones are first
	present   int     // the number of those
	termSizes map[string]int
	summaries []summary
	rows      [][]overlap       // rows[a] holds what a present entry shares with each later one, apart from the starter
	detours   []map[int]detours // of the few pairs that have any, by their entries in order
}

// A likeness is how alike a pair is.
type likeness struct {
	code    float32
	whole   bool // code is their likeness as wholes
	detours detours
}

// A summary is what is kept of every entry's code.
type summary struct {
	family       *family // nil if it has no source
	own          overlap // all its grams, apart from the starter's
	size         size    // that what it shares is measured against
	text, tokens uint64  // hashes of its files and of its program
	cut          bool
}

func (c *Comparison) pair(a, b int) likeness {
	l := likeness{detours: c.detours[a][b]}
	if c.rows[a][b-a-1] == 0 {
		return l
	}
	// Unrelated programs of one class can have this share of all their grams in common.
	const byChance = 0.8
	shared, x, y := c.rows[a][b-a-1].size(), c.summaries[a].size, c.summaries[b].size
	l.code = shared.weight / min(x.weight, y.weight)
	if whole := (shared.grams/max(x.grams, y.grams) - byChance) / (1 - byChance); whole > l.code {
		l.code, l.whole = min(whole, 1), true
	}
	return l
}

func (l likeness) score() float64 { return round(1 - (1-float64(l.code))*(1-l.detours.strength())) }

// Compare scores each pair of entries of which at least one is of the present
// term. The starter is the code that entrants were given, in any language.
// It fails only if ctx ends.
func Compare(ctx context.Context, entries []Entry, starter []File) (*Comparison, error) {
	c := &Comparison{entries: slices.Clone(entries), termSizes: map[string]int{}, summaries: make([]summary, len(entries))}
	slices.SortStableFunc(c.entries, func(a, b Entry) int { return cmp.Or(cmp.Compare(a.Term, b.Term), cmp.Compare(a.Name, b.Name)) })
	families := map[string]*family{}
	for i, e := range c.entries {
		if e.Term == "" {
			c.present++
			c.rows = append(c.rows, make([]overlap, len(entries)-i-1))
		}
		if len(e.Files) == 0 {
			continue
		}
		c.termSizes[e.Term]++
		s := syntaxOf(e.Language)
		if families[s.family] == nil {
			families[s.family] = &family{syntax: s}
		}
		families[s.family].members = append(families[s.family].members, i)
	}
	for _, f := range families {
		if err := c.compareCode(ctx, f, starter); err != nil {
			return nil, err
		}
	}
	c.detours = compareDetours(c.entries[:c.present])
	for i, s := range c.summaries {
		if s.cut {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: only its first %d tokens are compared", c.entries[i].Name, maxTokens))
		}
	}
	return c, nil
}

// A Pair is two entries and what they have in common.
type Pair struct {
	A        string   `json:"a"`
	B        string   `json:"b"`       // of a past term, if either is
	Score    float64  `json:"score"`   // from 0 to 1; it joins Code and Detours, and is not a probability
	Code     float64  `json:"code"`    // from 0 to 1: the part of Score that comes from the sources
	Detours  int      `json:"detours"` // the mazes on which they took the same detours, if that is evidence
	Evidence []string `json:"evidence"`

	a, b int // indexes of the entries
}

// Top returns the n pairs that are most alike, in that order, or all if n is 0.
func (c *Comparison) Top(n int) []Pair {
	type ranked struct {
		score float64
		a, b  int
	}
	var all []ranked
	floor := -1.0 // n earlier pairs score as much, so only a higher score can displace one
	prune := func() {
		slices.SortFunc(all, func(x, y ranked) int { return cmp.Or(cmp.Compare(y.score, x.score), x.a-y.a, x.b-y.b) })
		if n > 0 && len(all) >= n {
			all, floor = all[:n], all[n-1].score
		}
	}
	for a := range c.present {
		for b := a + 1; b < len(c.entries); b++ {
			if score := c.pair(a, b).score(); score > floor {
				all = append(all, ranked{score, a, b})
			}
		}
		if n > 0 && len(all)/2 > n {
			prune()
		}
	}
	prune()
	pairs := make([]Pair, len(all))
	for i, r := range all {
		l := c.pair(r.a, r.b)
		pairs[i] = Pair{
			A: c.entries[r.a].Name, B: c.entries[r.b].Name, a: r.a, b: r.b,
			Score: r.score, Code: round(float64(l.code)), Detours: int(l.detours.mazes), Evidence: c.evidence(r.a, r.b),
		}
	}
	return pairs
}

// evidence says in words what the score of a pair rests on.
func (c *Comparison) evidence(a, b int) []string {
	l, x, y := c.pair(a, b), c.summaries[a], c.summaries[b]
	evidence := []string{}
	switch {
	case round(float64(l.code)) == 0:
	case x.text == y.text:
		evidence = append(evidence, "identical sources")
	case x.tokens == y.tokens && !x.cut:
		evidence = append(evidence, "the same code apart from names, comments and layout")
	case l.whole:
		evidence = append(evidence, "nearly the same code as a whole")
	default:
		evidence = append(evidence, fmt.Sprintf("%.0f%% of the smaller entry's own code is in the other", 100*l.code))
	}
	if l.detours.mazes > 0 {
		others := [mostSharers - 1]string{"no other entry", "one other entry"}[l.detours.others]
		evidence = append(evidence, fmt.Sprintf("the same needless detours on %d mazes, like %s", l.detours.mazes, others))
	}
	return evidence
}
