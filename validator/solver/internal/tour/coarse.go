package tour

import (
	"cmp"
	"slices"

	"github.com/mazejudge/mazejudge/validator/internal/graph"
)

// coarseBound returns a lower bound at a cost that suits any number of places.
func coarseBound(s *searcher, places []int32) int {
	return max(spanningTreeLength(s.graph, places), chessboardBound(s, places))
}

// chessboardBound uses the fact that a walk's steps land on the two colours of a
// chessboard in turn.
func chessboardBound(s *searcher, places []int32) int {
	s.flood(places[0])
	var stops [2]int // By the parity of their distance.
	for _, v := range places[1:] {
		stops[s.marks[v].distance%2]++
	}
	return max(2*stops[0], 2*stops[1]-1)
}

// spanningTreeLength returns the length of a minimum spanning tree of the
// places, which no order can beat. By Mehlhorn's lemma the tree needs only links
// between places whose territories, the vertices nearest to each, touch.
func spanningTreeLength(g Graph, places []int32) (length int) {
	type border struct{ a, b, distance int32 }
	var borders []border
	owner := nearestPlaces(g, none, slices.Compact(slices.Sorted(slices.Values(places))), 1)
	for v, neighbours := range g {
		for _, w := range neighbours {
			if int(w) > v && owner[v][0].place != owner[w][0].place {
				a, b := owner[v][0], owner[w][0]
				borders = append(borders, border{a.place, b.place, a.distance + 1 + b.distance})
			}
		}
	}
	slices.SortFunc(borders, func(x, y border) int { return cmp.Compare(x.distance, y.distance) })

	trees := make(graph.Sets, len(places)).Reset()
	for _, x := range borders {
		if trees.Unite(x.a, x.b) {
			length += int(x.distance)
		}
	}
	return length
}
