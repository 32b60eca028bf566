package mouse

// A Cost is counted in quarters of a point, so that sums are exact.
type Cost int

// The costs that do not depend on a distance.
const (
	TurnCost  Cost = 4 // Of 45 or 90 degrees alike.
	resetCost Cost = 15 * 4
)

// MoveCost returns the cost of one move. A move of d cells costs d up to 2, and d/2 + 1 beyond.
func MoveCost(halfSteps int) Cost { return Cost(min(2*halfSteps, halfSteps+4)) }

// Points returns c as the rules count it.
func (c Cost) Points() float64 { return float64(c) / 4 }

// A Tally sums the movements of a trip, or of a whole game.
type Tally struct {
	Turns     int
	HalfSteps int
	effective Cost // Of the moves and resets: the simulator's "effective distance".
}

// Cost returns the cost of everything in t.
func (t Tally) Cost() Cost { return t.effective + Cost(t.Turns)*TurnCost }

// Distance returns the distance in cells.
func (t Tally) Distance() float64 { return float64(t.HalfSteps) / 2 }

func (t *Tally) add(other Tally) {
	t.Turns += other.Turns
	t.HalfSteps += other.HalfSteps
	t.effective += other.effective
}
