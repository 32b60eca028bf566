package maze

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
