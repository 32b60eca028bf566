package maze

import "strings"

// A Direction is one step, stored as its letter.
type Direction byte

// The four ways to move.
const (
	North Direction = 'N'
	East  Direction = 'E'
	South Direction = 'S'
	West  Direction = 'W'
)

// Directions lists the four directions clockwise from North.
func Directions() [4]Direction { return [4]Direction{North, East, South, West} }

// A Route is the steps of a walk that begins at a maze's start.
type Route []Direction

// String writes the route in the letters N, E, S and W.
func (r Route) String() string { return string(r) }

// Step returns the neighbour of p in direction d.
func (p Point) Step(d Direction) Point {
	switch d {
	case North:
		p.Row--
	case East:
		p.Col++
	case South:
		p.Row++
	case West:
		p.Col--
	}
	return p
}

// Allows reports whether a Route in a maze of this kind may hold d.
func (k Kind) Allows(d Direction) bool {
	f, _ := formats.Of(k)
	return strings.IndexByte(f.directions, byte(d)) >= 0
}

// Follow walks r from the start until a step hits a wall or is not a direction.
// It returns where the walk stops, and how many steps it took.
func (m *Maze) Follow(r Route) (at Point, steps int) {
	f, _ := formats.Of(m.Kind)
	at = m.Start
	for i, d := range r {
		next := at.Toward(d.Heading())
		if strings.IndexByte(f.directions, byte(d)) < 0 || m.At(next) == Wall {
			return at, i
		}
		at = next
	}
	return at, len(r)
}
