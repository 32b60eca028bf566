package similarity

import (
	"math"
	"slices"
)

// mostSharers is how many entries may give an answer before it is taken for
// what a textbook method gives, such as following the left wall.
const mostSharers = 3

// A detours value says how far two entries' needlessly long answers agree.
type detours struct {
	mazes  uint16 // on which both took the same detour
	others uint16 // the fewest other entries that took one of them too
}

// compareDetours finds the pairs that take the same detours on every maze that
// both solved, where most of those detours, and at least two, are rare.
func compareDetours(present []Entry) []map[int]detours {
	type answer struct {
		maze   int
		detour Answer
	}
	sharers := map[answer][]int{}
	solvers := 0
	for i, e := range present {
		for maze, detour := range e.Answers {
			if detour != Unsolved && detour != Shortest {
				sharers[answer{maze, detour}] = append(sharers[answer{maze, detour}], i)
			}
		}
		if slices.ContainsFunc(e.Answers, func(a Answer) bool { return a != Unsolved }) {
			solvers++
		}
	}
	limit := min(mostSharers, max(2, solvers/2))

	agreement := func(a, b []Answer) detours {
		same, rare, fewest := 0, 0, limit
		for maze := range min(len(a), len(b)) {
			switch {
			case a[maze] == Unsolved || b[maze] == Unsolved:
			case a[maze] != b[maze]:
				return detours{}
			case a[maze] != Shortest:
				same++
				n := len(sharers[answer{maze, a[maze]}])
				if n <= limit {
					rare, fewest = rare+1, min(fewest, n)
				}
			}
		}
		if rare < 2 || 2*rare <= same {
			return detours{}
		}
		return detours{uint16(same), uint16(fewest - 2)}
	}
	found := make([]map[int]detours, len(present))
	for _, entries := range sharers {
		if len(entries) > limit {
			continue
		}
		for i, a := range entries {
			for _, b := range entries[i+1:] {
				if found[a] == nil {
					found[a] = map[int]detours{}
				}
				if _, known := found[a][b]; !known {
					found[a][b] = agreement(present[a].Answers, present[b].Answers)
				}
			}
		}
	}
	return found
}

// strength is below 0.5 however many mazes agree, since two people can choose
// the same unusual method. It is halved if a third did so too.
func (d detours) strength() float64 {
	if d.mazes == 0 {
		return 0
	}
	return 0.5 * (1 - math.Exp2(-float64(d.mazes))) / float64(1+d.others)
}
