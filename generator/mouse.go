package generator

import (
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// leastOfficialSide is what the longer side of an official maze must reach.
const leastOfficialSide = 5

func mouseProfile() profile {
	families := []Algorithm{Backtracker, Prim, Kruskal, Wilson, Division}
	var contest []design
	// The mazes of real contests have long routes, which the backtracker gives best.
	for _, a := range []Algorithm{Backtracker, Kruskal, Backtracker, Division, Backtracker, Wilson, Backtracker, Division, Backtracker, Backtracker} {
		contest = append(contest, design{rows: 16, cols: 16, algorithm: a, loops: 6 * percent})
	}
	_, largest := maze.Mouse.Sides()
	return profile{single: contest[0], contest: contest, families: families, largest: largest, build: buildMouse, leastLongSide: leastOfficialSide}
}

// buildMouse makes an official maze. It begins with the walls that the rules
// demand, adds those of an ordinary maze of the family that the rules allow, and
// then gives a wall to each post that has none.
func buildMouse(r *random, d design) (*maze.Maze, error) {
	if max(d.rows, d.cols) < leastOfficialSide {
		return nil, fmt.Errorf("no %dx%d mouse maze is official, since its start would lie on the way round its centre: one side needs %d cells", d.rows, d.cols, leastOfficialSide)
	}
	m := maze.NewMouse(d.cols, d.rows)
	m.SetGoals(m.Centre())
	b := newWallBuilder(r, m)

	l := newLattice(d.rows, d.cols)
	carvers[d.algorithm](l, r)
	l.addLoops(r, d.loops)
	model := maze.New(maze.Mouse, m.Rows, m.Cols)
	l.draw(r, newRegion(model, 1))
	for _, edge := range b.free {
		if model.At(edge) == maze.Wall {
			b.addIfAllowed(edge)
		}
	}
	for _, edge := range b.free {
		if b.touchesBarePost(edge) {
			b.add(edge)
		}
	}
	return m, nil
}

// A wallBuilder adds walls to a mouse maze, and tracks which posts they join.
// Every cell can be reached while the walls form no ring but the outer one. A mouse
// that follows a wall misses the centre while its walls are not joined to that ring.
type wallBuilder struct {
	maze          *maze.Maze
	parent        []int        // A union-find forest of the posts, by their index in Cells.
	outer, island maze.Point   // A post of the outer wall, and one of the centre's.
	free          []maze.Point // The edges that the rules leave to chance, in random order.
}

// newWallBuilder leaves m with the outer wall, the start's third, and those round the centre but one.
func newWallBuilder(r *random, m *maze.Maze) *wallBuilder {
	b := &wallBuilder{maze: m, parent: make([]int, len(m.Cells)), island: maze.Point{Row: m.End.Row - 1, Col: m.End.Col - 1}}
	var roundCentre []maze.Point
	for i := range m.Cells {
		b.parent[i] = i
	}
	for row := range m.Rows {
		for col := 1 - row%2; col < m.Cols; col += 2 {
			edge := maze.Point{Row: row, Col: col}
			if row == 0 || row == m.Rows-1 || col == 0 || col == m.Cols-1 || edge == m.Start.Step(maze.East) {
				b.add(edge)
				continue
			}
			m.Set(edge, maze.Floor)
			switch goals := goalsBeside(m, edge); {
			case goals == 1:
				roundCentre = append(roundCentre, edge)
			case goals == 0 && edge != m.Start.Step(maze.North):
				b.free = append(b.free, edge)
				last, other := len(b.free)-1, r.below(len(b.free))
				b.free[last], b.free[other] = b.free[other], b.free[last]
			}
		}
	}
	entrance := r.below(len(roundCentre))
	for _, edge := range slices.Delete(roundCentre, entrance, entrance+1) {
		b.add(edge)
	}
	return b
}

func goalsBeside(m *maze.Maze, edge maze.Point) (goals int) {
	for _, d := range maze.Directions() {
		if m.At(edge.Step(d)) == maze.Goal {
			goals++
		}
	}
	return goals
}

// postsOf returns the two ends of an edge.
func postsOf(edge maze.Point) (first, second maze.Point) {
	if edge.Row%2 == 0 {
		return edge.Step(maze.West), edge.Step(maze.East)
	}
	return edge.Step(maze.North), edge.Step(maze.South)
}

func (b *wallBuilder) root(post maze.Point) int {
	i := b.maze.Index(post)
	for b.parent[i] != i {
		b.parent[i] = b.parent[b.parent[i]]
		i = b.parent[i]
	}
	return i
}

func (b *wallBuilder) add(edge maze.Point) {
	first, second := postsOf(edge)
	b.parent[b.root(first)] = b.root(second)
	b.maze.Set(edge, maze.Wall)
}

func (b *wallBuilder) addIfAllowed(edge maze.Point) {
	first, second := postsOf(edge)
	isAnchored := func(post maze.Point) bool { return b.root(post) == b.root(b.outer) || b.root(post) == b.root(b.island) }
	if b.root(first) != b.root(second) && !(isAnchored(first) && isAnchored(second)) {
		b.add(edge)
	}
}

func (b *wallBuilder) touchesBarePost(edge maze.Point) bool {
	first, second := postsOf(edge)
	return b.maze.Ways(b.maze.Index(first)) == 4 || b.maze.Ways(b.maze.Index(second)) == 4
}
