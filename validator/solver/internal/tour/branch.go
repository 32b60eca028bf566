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
	if p.exhaust(bound) {
		return p.length
	}
	return roundUp(int((bound+scale-1)/scale), p.length)
}

var (
	rootPatience   = 50
	branchPatience = 3
)

// exhaust searches all orders that obey the present decrees, given their
// cheapest tree and its bound. It reports false if the work ran out first.
func (p *prover) exhaust(bound int64) bool {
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
	a, b := p.forkLink()
	toll := slices.Clone(p.toll)

	p.charge(a, b, decree)
	finished := p.exhaust(p.ascend(p.length, branchPatience))
	p.charge(a, b, -decree)
	if !finished {
		return false
	}

	copy(p.toll, toll)
	defer p.require(a, b)()
	return p.exhaust(p.ascend(p.length, branchPatience))
}

// forkLink returns the longest link of the tree that is at a fork and is not
// required.
func (p *prover) forkLink() (a, b int32) {
	longest := int64(-1)
	for place, parent := range p.parent {
		if parent == none || max(p.degree[place], p.degree[parent]) <= 2 {
			continue
		}
		if cost := p.row(parent)[place]; cost > longest {
			longest, a, b = cost, int32(place), parent
		}
	}
	return a, b
}

// require forces a link into every tree, forbids the other links of a stop that
// now has two, and returns a function that undoes both.
func (p *prover) require(a, b int32) (undo func()) {
	var forbidden [][2]int32
	p.charge(a, b, -decree)
	p.required++
	for _, place := range [...]int32{a, b} {
		if p.kept[place]++; p.kept[place] < 2 {
			continue
		}
		for other, cost := range p.row(place) {
			if cost >= 0 && cost < decree && int32(other) != place {
				p.charge(place, int32(other), decree)
				forbidden = append(forbidden, [2]int32{place, int32(other)})
			}
		}
	}
	return func() {
		for _, link := range forbidden {
			p.charge(link[0], link[1], -decree)
		}
		p.charge(a, b, decree)
		p.required--
		p.kept[a]--
		p.kept[b]--
	}
}

func (p *prover) charge(a, b int32, amount int64) {
	p.row(a)[b] += amount
	p.row(b)[a] += amount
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
