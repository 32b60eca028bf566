package generator

import (
	"fmt"
	"slices"
	"strings"
)

// An Algorithm names a family of mazes.
type Algorithm string

// The families. Without loops, the first five have exactly one way between any
// two cells, and Rooms has one way between any two rooms.
const (
	Backtracker Algorithm = "backtracker" // Long winding corridors and few branches.
	Prim        Algorithm = "prim"        // Many short dead ends, and direct routes.
	Kruskal     Algorithm = "kruskal"     // Many short dead ends, with no centre.
	Wilson      Algorithm = "wilson"      // Every maze of corridors equally likely.
	Division    Algorithm = "division"    // Long straight walls with one gap each.
	Rooms       Algorithm = "rooms"       // Open rooms joined by doors.
	Pillars     Algorithm = "pillars"     // One hall strewn with obstacles.
	Caves       Algorithm = "caves"       // Ragged caverns joined by tunnels.
)

// All is not a family. It asks for the family, the size, the loops and the keys
// of each maze to be drawn from the kind's whole range, where the Spec leaves them unset.
const All Algorithm = "all"

var allFamilies = []Algorithm{Backtracker, Prim, Kruskal, Wilson, Division, Rooms, Pillars, Caves}

// ParseAlgorithm returns the family that s names, or All, in any letter case.
func ParseAlgorithm(s string) (Algorithm, error) {
	return findFamily(append(slices.Clone(allFamilies), All), s, "unknown algorithm")
}

func findFamily(families []Algorithm, s, problem string) (Algorithm, error) {
	var names []string
	for _, a := range families {
		if strings.EqualFold(s, string(a)) {
			return a, nil
		}
		names = append(names, string(a))
	}
	return "", fmt.Errorf("%s %q: use one of %s", problem, s, strings.Join(names, ", "))
}
