package tour

import (
	"slices"

	"github.com/mazejudge/mazejudge/validator/internal/graph"
)

// head is the vertex of a block's own graph at which the walk enters it.
const head = 0

// A block is a biconnected part of the graph that the walk has to enter.
// Except in vertices, it numbers its vertices from 0.
type block struct {
	vertices []int32 // Each vertex's number in the whole graph.
	graph    Graph
	stops    []int32 // The stops inside, and the ways to the stops in further blocks.
	last     int32   // The way on to the end; head if the block is a detour.
	locked   int32   // The end, if it is here; otherwise none.
	walk     []int32 // From head through the stops to last, without head.
}

// split returns the blocks that a walk through the stops must enter.
func split(g Graph, start, end int32, stops []int32) (blocks []*block) {
	wanted := make([]bool, len(g)) // The vertex is a stop, or a detour begins there.
	for _, v := range stops {
		wanted[v] = true
	}
	leadsToEnd, local := make([]bool, len(g)), make([]int32, len(g))
	leadsToEnd[end] = true
	for entrance, members := range graph.Blocks(g, start) {
		b := &block{last: head}
		for i, v := range members {
			if leadsToEnd[v] {
				b.last = int32(i + 1)
			} else if wanted[v] {
				b.stops = append(b.stops, int32(i+1))
			}
		}
		switch {
		case b.last != head:
			leadsToEnd[entrance] = true
		case len(b.stops) > 0:
			wanted[entrance] = true
		default:
			continue
		}
		b.vertices = append([]int32{entrance}, members...)
		b.graph, b.locked = g.subgraph(b.vertices, local), none
		if b.vertices[b.last] == end && b.last != head {
			b.locked = b.last
		}
		blocks = append(blocks, b)
	}
	return blocks
}

// subgraph renumbers some vertices from 0. Local is scratch space, one entry a vertex.
func (g Graph) subgraph(vertices, local []int32) Graph {
	for i, v := range vertices {
		local[v] = int32(i)
	}
	part := make(Graph, len(vertices))
	for i, v := range vertices {
		for side, w := range g[v] {
			part[i][side] = none
			if w != none && int(local[w]) < len(vertices) && vertices[local[w]] == w {
				part[i][side] = local[w]
			}
		}
	}
	return part
}

// splice joins the blocks' walks into one, taking each detour at first sight.
func splice(blocks []*block, vertices int, start int32) (walk []int32) {
	// The steps still to take, last first. The blocks on the way to the end were
	// found from the end backward, which is just that order.
	var ahead []int32
	plan := func(b *block) {
		for _, local := range slices.Backward(b.walk) {
			ahead = append(ahead, b.vertices[local])
		}
	}
	detours := make([][]*block, vertices)
	for _, b := range blocks {
		if v := b.vertices[head]; b.last == head {
			detours[v] = append(detours[v], b)
		} else {
			plan(b)
		}
	}
	for v := start; ; walk = append(walk, v) {
		for _, b := range detours[v] {
			plan(b)
		}
		detours[v] = nil
		if len(ahead) == 0 {
			return walk
		}
		v, ahead = ahead[len(ahead)-1], ahead[:len(ahead)-1]
	}
}

// loops returns the number of independent cycles in the block.
func (b *block) loops() int {
	ends := 0
	for _, neighbours := range b.graph {
		for _, w := range neighbours {
			if w != none {
				ends++
			}
		}
	}
	return ends/2 - len(b.graph) + 1
}

// places returns the vertices to put in order: head, the stops, and last.
func (b *block) places() []int32 { return slices.Concat([]int32{head}, b.stops, []int32{b.last}) }
