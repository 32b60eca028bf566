package mouse

import "strconv"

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

// Score returns the cost of the cheapest complete trip plus a tenth of the cost
// of everything done. It means nothing until there are Trips.
func (g *Game) Score() float64 { return float64(10*g.Best.Cost()+g.Total.Cost()) / 40 }

// stat returns the reply to getStat, or "" for an unknown name.
func (g *Game) stat(name string) string {
	figure := func(value float64, known bool) string {
		if !known {
			return "-1"
		}
		return strconv.FormatFloat(value, 'f', -1, 64)
	}
	if name == "score" {
		return figure(g.Score(), g.Trips > 0)
	}
	for prefix, t := range map[string]Tally{"total-": g.Total, "best-run-": g.Best, "current-run-": g.trip} {
		known := prefix != "best-run-" || g.Trips > 0
		switch name {
		case prefix + "distance":
			return figure(t.Distance(), known)
		case prefix + "turns":
			return figure(float64(t.Turns), known)
		case prefix + "effective-distance":
			return figure(t.effective.Points(), known)
		}
	}
	return ""
}
