package tour

import "slices"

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

// A splitter finds blocks by the depth-first search of Hopcroft and Tarjan.
type splitter struct {
	graph      Graph
	end        int32
	wanted     []bool // The vertex is a stop, or a detour begins there.
	leadsToEnd []bool
	local      []int32 // The vertex's number in the last block that held it.
	blocks     []*block
}

// split returns the blocks that a walk through the stops must enter.
func split(g Graph, start, end int32, stops []int32) []*block {
	s := splitter{
		graph: g, end: end,
		wanted: make([]bool, len(g)), leadsToEnd: make([]bool, len(g)),
		local: make([]int32, len(g)),
	}
	for _, v := range stops {
		s.wanted[v] = true
	}
	s.leadsToEnd[end] = true
	s.search(start)
	return s.blocks
}

// search keeps its own stack, since a maze can be deeper than a goroutine's.
func (s *splitter) search(start int32) {
	type visit struct {
		vertex, side int32
		earliest     int32 // The earliest vertex touched from here or below.
		mark         int32 // Where the vertex stands in unassigned.
	}
	var path []visit
	var unassigned []int32
	found := make([]int32, len(s.graph)) // When each vertex was reached, from 1.
	clock := int32(0)
	enter := func(v int32) {
		clock++
		found[v] = clock
		path = append(path, visit{vertex: v, earliest: clock, mark: int32(len(unassigned))})
		unassigned = append(unassigned, v)
	}
	for enter(start); len(path) > 1 || path[0].side < 4; {
		top := &path[len(path)-1]
		if top.side < 4 {
			w := s.graph[top.vertex][top.side]
			top.side++
			if w != none && found[w] == 0 {
				enter(w)
			} else if w != none {
				top.earliest = min(top.earliest, found[w])
			}
			continue
		}
		path = path[:len(path)-1]
		parent := &path[len(path)-1]
		parent.earliest = min(parent.earliest, top.earliest)
		if top.earliest >= found[parent.vertex] {
			s.add(parent.vertex, unassigned[top.mark:])
			unassigned = unassigned[:top.mark]
		}
	}
}

// add records the block that hangs from entrance, unless the walk can skip it.
// All blocks that hang from its members have been added already.
func (s *splitter) add(entrance int32, members []int32) {
	b := &block{last: head, locked: none}
	for i, v := range members {
		if v == s.end {
			b.locked = int32(i + 1)
		}
		if s.leadsToEnd[v] {
			b.last = int32(i + 1)
		} else if s.wanted[v] {
			b.stops = append(b.stops, int32(i+1))
		}
	}
	switch {
	case b.last != head:
		s.leadsToEnd[entrance] = true
	case len(b.stops) > 0:
		s.wanted[entrance] = true
	default:
		return
	}
	b.vertices = append([]int32{entrance}, members...)
	b.graph = s.subgraph(b.vertices)
	s.blocks = append(s.blocks, b)
}

func (s *splitter) subgraph(vertices []int32) Graph {
	for i, v := range vertices {
		s.local[v] = int32(i)
	}
	g := make(Graph, len(vertices))
	for i, v := range vertices {
		for side, w := range s.graph[v] {
			g[i][side] = none
			if w != none && int(s.local[w]) < len(vertices) && vertices[s.local[w]] == w {
				g[i][side] = s.local[w]
			}
		}
	}
	return g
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
