package generator

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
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

var allFamilies = []Algorithm{Backtracker, Prim, Kruskal, Wilson, Division, Rooms, Pillars, Caves}

// Algorithms lists the families that a kind of maze can have, the default first.
// For an unknown kind it lists them all.
func Algorithms(kind maze.Kind) []Algorithm {
	p, err := profiles.Of(kind)
	if err != nil {
		return slices.Clone(allFamilies)
	}
	return slices.Clone(p.families)
}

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

// A region is the part of a maze that an algorithm fills: all of it, or all but
// the border. It begins as wall, and ends with its floor in one piece. Unless it
// is too small, that floor includes the top left and the bottom right corner.
type region struct {
	maze       *maze.Maze
	border     int
	rows, cols int
}

func newRegion(m *maze.Maze, border int) region {
	return region{m, border, m.Rows - 2*border, m.Cols - 2*border}
}

func (p region) row(row int) []maze.Cell { return p.maze.Row(row + p.border)[p.border:][:p.cols] }

// index returns the position of a cell of the region in the maze's Cells.
func (p region) index(row, col int) int {
	return p.maze.Index(maze.Point{Row: row + p.border, Col: col + p.border})
}

// tooSmall reports whether the region is too small for the families to differ.
func (p region) tooSmall() bool { return min(p.rows, p.cols) < 3 || max(p.rows, p.cols) < 5 }

// fill lays out the region. Clearings is the number of open areas to cut into a
// maze of corridors.
func (p region) fill(r *random, a Algorithm, loops share, clearings int) {
	switch {
	case p.tooSmall():
		p.scatter(r, loops)
	case a == Pillars:
		p.pillars(r, loops)
	case a == Caves:
		p.caves(r, loops)
	default:
		l := newLattice((p.rows+1)/2, (p.cols+1)/2)
		carvers[a](l, r)
		l.addLoops(r, loops)
		l.addClearings(r, clearings)
		l.draw(r, p)
	}
}

// carvers holds the families that are carved into a lattice.
var carvers = map[Algorithm]func(*lattice, *random){
	Backtracker: (*lattice).backtrack,
	Prim:        (*lattice).prim,
	Kruskal:     (*lattice).kruskal,
	Wilson:      (*lattice).wilson,
	Division:    func(l *lattice, r *random) { l.divide(r, area{0, 0, l.rows, l.cols}, 1) },
	Rooms: func(l *lattice, r *random) {
		l.divide(r, area{0, 0, l.rows, l.cols}, min(6, max(l.rows, l.cols)-1))
	},
}
