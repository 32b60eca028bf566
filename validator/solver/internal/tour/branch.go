package tour

import "slices"

// A prover searches for a shorter order by branch and bound. Where the cheapest
// tree forks, it tries both without one of the fork's links and with it.
type prover struct {
	relaxation
	distances *distances
	order     []int32 // The shortest so far.
	length    int
	kept      []int // The number of required links at each place.
}

// prove returns a lower bound on the length of any order. If it finds one that
// is shorter than order, it writes it there.
func prove(d *distances, order []int32, work int64) (lowerBound int) {
	p := prover{relaxation: newRelaxation(d, work), distances: d, order: order, length: d.length(order), kept: make([]int, d.n)}
	bound := p.ascend(p.length, rootPatience)
	penalty := slices.Clone(p.penalty)

	// Branching seldom finishes on many places, so there it gets little of the work.
	reserve := p.work / 8
	if d.n > 100 {
		reserve = p.work - p.work/16
	}
	p.work -= reserve
	if p.searchAll(bound) {
		return p.length
	}
	p.penalty, p.work = penalty, reserve
	bound = max(bound, p.tighten(p.length))
	return roundUp(int((bound+scale-1)/scale), p.length)
}

// The patience of ascend from nothing, and from the penalties of a branch's parent.
const rootPatience, branchPatience = 25, 3

// searchAll searches all orders that obey the present constraints, given their
// cheapest tree and its bound. It reports false if the work ran out first.
func (p *prover) searchAll(bound int64) bool {
	if rulesOut(bound, p.length) {
		return true
	}
	if p.isOrder() {
		p.adoptTree()
		return true
	}
	if p.work <= 0 {
		return false
	}
	link := p.forkLink()
	penalty := slices.Clone(p.penalty)

	p.addCost(link, forcingCost)
	finished := p.searchAll(p.ascend(p.length, branchPatience))
	p.addCost(link, -forcingCost)
	if !finished {
		return false
	}

	copy(p.penalty, penalty)
	defer p.require(link)()
	return p.searchAll(p.ascend(p.length, branchPatience))
}

// forkLink returns the longest link of the tree that is at a fork and is not
// required.
func (p *prover) forkLink() (link pair) {
	longest := int64(-1)
	for place, parent := range p.parent {
		if parent == none || max(p.degree[place], p.degree[parent]) <= 2 {
			continue
		}
		if cost := p.row(parent)[place]; cost > longest {
			longest, link = cost, pair{int32(place), parent}
		}
	}
	return link
}

// require forces a link into every tree, forbids the other links of a stop that
// now has two, and returns a function that undoes both.
func (p *prover) require(link pair) (undo func()) {
	var forbidden []pair
	p.addCost(link, -forcingCost)
	p.required++
	for _, place := range [...]int32{link.a, link.b} {
		p.kept[place]++
		if p.kept[place] < 2 {
			continue
		}
		for other, cost := range p.row(place) {
			if cost >= 0 && cost < forcingCost && int32(other) != place {
				p.addCost(pair{place, int32(other)}, forcingCost)
				forbidden = append(forbidden, pair{place, int32(other)})
			}
		}
	}
	return func() {
		for _, l := range forbidden {
			p.addCost(l, -forcingCost)
		}
		p.addCost(link, forcingCost)
		p.required--
		p.kept[link.a]--
		p.kept[link.b]--
	}
}

// adoptTree makes the tree, which must be a path, the shortest order so far.
func (p *prover) adoptTree() {
	// With both neighbours folded into one number, either gives away the other.
	neighbours := make([]int32, p.n)
	for place, parent := range p.parent {
		if parent != none {
			neighbours[place] ^= parent
			neighbours[parent] ^= int32(place)
		}
	}
	p.order[1] = p.parent[0]
	for i := 2; i < p.n; i++ {
		p.order[i] = neighbours[p.order[i-1]] ^ p.order[i-2]
	}
	p.length = p.distances.length(p.order)
}
