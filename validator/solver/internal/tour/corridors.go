package tour

import (
	"math/rand/v2"
	"slices"
)

// A corridor runs between two junctions through vertices of two neighbours each.
type corridor struct {
	ends  [2]int  // Junctions.
	cells []int32 // The vertices from one junction to the other, both included.
	uses  []use
}

// A use is one way for a walk to take in a corridor's stops: straight through
// once or twice, or in and back out from either end.
type use struct {
	through int
	depth   [2]int
}

func (c *corridor) cost(u use) int32 {
	return int32(u.through*(len(c.cells)-1) + 2*(u.depth[0]+u.depth[1]))
}

// A network is a block reduced to its junctions, of which head is number 0.
type network struct {
	junctions []int32 // Vertices.
	corridors []corridor
	isStop    []bool // By vertex.
}

func newNetwork(b *block) *network {
	n := &network{isStop: make([]bool, len(b.graph))}
	for _, v := range b.stops {
		n.isStop[v] = true
	}
	junction := slices.Repeat([]int{none}, len(b.graph))
	for v, neighbours := range b.graph {
		ways := len(slices.DeleteFunc(neighbours[:], func(w int32) bool { return w == none }))
		if ways != 2 || v == head || int32(v) == b.last {
			junction[v] = len(n.junctions)
			n.junctions = append(n.junctions, int32(v))
		}
	}
	for _, v := range n.junctions {
		for _, w := range b.graph[v] {
			if w == none {
				continue
			}
			cells := []int32{v, w}
			for junction[w] == none {
				behind := cells[len(cells)-2]
				w = b.graph[w][slices.IndexFunc(b.graph[w][:], func(x int32) bool { return x != none && x != behind })]
				cells = append(cells, w)
			}
			// Every corridor is found from both of its ends.
			if v < w || v == w && cells[1] < cells[len(cells)-2] {
				n.corridors = append(n.corridors, corridor{[2]int{junction[v], junction[w]}, cells, n.uses(cells)})
			}
		}
	}
	return n
}

// uses returns the ways to use a corridor that a shortest walk might choose.
func (n *network) uses(cells []int32) []use {
	length := len(cells) - 1
	var stops []int
	for i := 1; i < length; i++ {
		if n.isStop[cells[i]] {
			stops = append(stops, i)
		}
	}
	uses := []use{{through: 1}, {through: 2}}
	if len(stops) == 0 {
		return append(uses, use{})
	}
	uses = append(uses, use{depth: [2]int{stops[len(stops)-1], 0}}, use{depth: [2]int{0, length - stops[0]}})
	if len(stops) == 1 {
		return uses
	}
	widest := 1 // Entering from both ends, the walk leaves out the widest gap.
	for i := range stops[1:] {
		if stops[i+1]-stops[i] > stops[widest]-stops[widest-1] {
			widest = i + 1
		}
	}
	return append(uses, use{depth: [2]int{stops[widest-1], length - stops[widest]}})
}

// moveWork is the work of trying one use of a corridor on one front.
const moveWork = 60

// schedule sorts the corridors so that few junctions at a time have some behind
// them and some ahead. It returns a guess at the work of a sweep in that order.
func (n *network) schedule(budget int64) (work int64) {
	neighbours := make([][]int, len(n.junctions))
	for _, c := range n.corridors {
		neighbours[c.ends[0]] = append(neighbours[c.ends[0]], c.ends[1])
		neighbours[c.ends[1]] = append(neighbours[c.ends[1]], c.ends[0])
	}
	var best []int
	random := rand.NewPCG(1, 1)
	// Looking for a better order is worth a fraction of the sweep that it shortens.
	perTry := int64(5 * len(neighbours) * len(neighbours))
	for spent := int64(0); best == nil || spent < min(budget, work/8); spent += perTry {
		rank, guess := greedyRanks(neighbours, random)
		if best == nil || guess < work {
			best, work = rank, guess
		}
	}
	later := func(c corridor) int { return max(best[c.ends[0]], best[c.ends[1]]) }
	slices.SortStableFunc(n.corridors, func(a, b corridor) int { return later(a) - later(b) })
	return work
}

// greedyRanks numbers the junctions from 1, always taking the one that has most
// corridors to those already taken and fewest to the rest. Chance decides
// the first, and ties.
func greedyRanks(neighbours [][]int, random rand.Source) (rank []int, work int64) {
	rank = make([]int, len(neighbours))
	behind := make([]int, len(neighbours))
	for number, next := 1, int(random.Uint64()%uint64(len(rank))); next != none; number++ {
		rank[next] = number
		for _, j := range neighbours[next] {
			behind[j]++
		}
		next = none
		states, bestScore := int64(1), 0
		for j := range neighbours {
			ahead := len(neighbours[j]) - behind[j]
			if rank[j] != 0 && ahead > 0 {
				states = min(4*states, 1<<40)
			} else if rank[j] == 0 && behind[j] > 0 {
				score := (behind[j]-ahead)*16 + int(random.Uint64()%16)
				if next == none || score > bestScore {
					next, bestScore = j, score
				}
			}
		}
		work += states * moveWork * 6
	}
	return rank, work
}

// walk returns a walk from head that uses each corridor as chosen, by
// Hierholzer's algorithm.
func (n *network) walk(chosen []use) []int32 {
	exits := make([][]int32, len(n.isStop))
	for i, c := range n.corridors {
		u := chosen[i]
		for step := 1; step < len(c.cells); step++ {
			times := u.through
			if step <= u.depth[0] || step >= len(c.cells)-u.depth[1] {
				times = 2
			}
			for range times {
				v, w := c.cells[step-1], c.cells[step]
				exits[v], exits[w] = append(exits[v], w), append(exits[w], v)
			}
		}
	}
	var walk []int32
	for trail := []int32{head}; len(trail) > 0; {
		v := trail[len(trail)-1]
		if len(exits[v]) == 0 {
			walk, trail = append(walk, v), trail[:len(trail)-1]
			continue
		}
		w := exits[v][0]
		back := slices.Index(exits[w], v)
		exits[v], exits[w] = exits[v][1:], slices.Delete(exits[w], back, back+1)
		trail = append(trail, w)
	}
	slices.Reverse(walk)
	return walk[1:]
}
