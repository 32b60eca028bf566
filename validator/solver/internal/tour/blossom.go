package tour

import (
	"cmp"
	"slices"
)

// A blossom is a limit that every order obeys and that trees, on average, may
// not. Take a handle of places, and some links that leave it, its teeth. Each
// place has its two links (one at an end), so of the teeth and the links within
// the handle an order uses at most half of that sum plus the teeth: rounded down.
type blossom struct {
	handle []int32
	inside []bool // By place.
	teeth  []pair
	limit  int64

	penalty, gradient int64
}

// tighten raises the bound past that of ascend, by putting penalties on blossoms too.
// Each round takes many steps, and then seeks the blossoms that its trees broke.
// It spoils the costs for any further use.
func (r *relaxation) tighten(length int) (best int64) {
	const rounds, trees = 80, 80
	var blossoms []*blossom
	gradient := make([]int64, r.n)
	uses := make([]int32, r.n*r.n)
	for round := int64(0); round < rounds && r.work > 0; round++ {
		clear(uses)
		for range trees {
			bound := r.span()
			for place, parent := range r.parent {
				if parent != none {
					uses[min(place, int(parent))*r.n+max(place, int(parent))]++
				}
			}
			norm := r.updateGradient(gradient)
			for _, b := range blossoms {
				bound -= b.penalty * b.limit
				norm += b.updateGradient(r.parent)
				r.work -= int64(len(b.handle) * len(b.handle))
			}
			best = max(best, bound)
			if rulesOut(best, length) || r.work <= 0 {
				return best
			}
			s := stepSize{gap: int64(length)*scale - best, norm: norm, damping: 2 + round*round*round/5000}
			r.raisePenalties(gradient, s)
			for _, b := range blossoms {
				r.raiseBlossom(b, max(s.along(b.gradient), -b.penalty))
			}
		}
		blossoms = slices.DeleteFunc(blossoms, func(b *blossom) bool { return b.penalty == 0 })
		for _, b := range r.brokenBlossoms(uses, trees) {
			if !slices.ContainsFunc(blossoms, b.equals) {
				blossoms = append(blossoms, b)
			}
		}
	}
	return best
}

func (b *blossom) equals(other *blossom) bool {
	return slices.Equal(b.handle, other.handle) && slices.Equal(b.teeth, other.teeth)
}

// updateGradient moves the gradient by how far a tree exceeds the limit, and returns its square.
func (b *blossom) updateGradient(parent []int32) int64 {
	excess := -b.limit
	for _, place := range b.handle {
		if parent[place] != none && b.inside[parent[place]] {
			excess++
		}
	}
	for _, tooth := range b.teeth {
		if parent[tooth.a] == tooth.b || parent[tooth.b] == tooth.a {
			excess++
		}
	}
	b.gradient = blendGradient(b.gradient, excess)
	if b.penalty == 0 {
		b.gradient = max(b.gradient, 0)
	}
	return b.gradient * b.gradient
}

func (r *relaxation) raiseBlossom(b *blossom, amount int64) {
	if amount == 0 {
		return
	}
	b.penalty += amount
	for _, place := range b.handle {
		costs := r.row(place)
		for _, other := range b.handle {
			costs[other] += amount
		}
	}
	for _, tooth := range b.teeth {
		r.addCost(tooth, amount)
	}
}

// A linkUse says how many of a round's trees used a link.
type linkUse struct {
	pair
	used, unused int32
}

func (t linkUse) disagreement() int32 { return min(t.used, t.unused) }

// brokenBlossoms returns blossoms that the trees broke on average. A good handle
// is left only by links on which the trees agree, so it grows handles by merging
// along the links with the most disagreement first.
func (r *relaxation) brokenBlossoms(uses []int32, trees int32) (broken []*blossom) {
	var links []linkUse
	for i, used := range uses {
		if used > 0 {
			links = append(links, linkUse{pair{int32(i / r.n), int32(i % r.n)}, used, trees - used})
		}
	}
	group := make([]int, r.n)
	for place := range group {
		group[place] = place
	}
	for _, l := range slices.SortedStableFunc(slices.Values(links), func(x, y linkUse) int { return cmp.Compare(y.disagreement(), x.disagreement()) }) {
		kept, merged := group[l.a], group[l.b]
		if kept == merged {
			continue
		}
		inside := make([]bool, r.n)
		for place, g := range group {
			if g == kept || g == merged {
				group[place], inside[place] = kept, true
			}
		}
		b, slack := newBlossom(inside, links)
		if b != nil && slack < trees*9/10 {
			broken = append(broken, b)
		}
		r.work -= int64(r.n + len(links))
	}
	return broken
}

// newBlossom picks the best teeth for a handle. The trees break the blossom if its
// slack is less than their number. The handle's complement would give the same
// limit, so it returns nil for the larger of the two, which costs more to keep.
func newBlossom(inside []bool, links []linkUse) (b *blossom, slack int32) {
	b = &blossom{inside: inside}
	sum := 0
	for place, in := range inside {
		if in {
			b.handle = append(b.handle, int32(place))
			sum += 2
			if place == 0 || place == len(inside)-1 {
				sum--
			}
		}
	}
	if 2*len(b.handle) > len(inside) {
		return nil, 0
	}
	var weakest linkUse
	for _, l := range links {
		if inside[l.a] == inside[l.b] {
			continue
		}
		slack += l.disagreement()
		if l.used > l.unused {
			b.teeth = append(b.teeth, l.pair)
		}
		if l.disagreement() >= weakest.disagreement() {
			weakest = l
		}
	}
	// Only an odd sum loses anything by rounding.
	if (sum+len(b.teeth))%2 == 0 {
		slack += max(weakest.used, weakest.unused) - weakest.disagreement()
		if i := slices.Index(b.teeth, weakest.pair); i >= 0 {
			b.teeth = slices.Delete(b.teeth, i, i+1)
		} else {
			b.teeth = append(b.teeth, weakest.pair)
		}
	}
	b.limit = int64(sum+len(b.teeth)) / 2
	return b, slack
}
