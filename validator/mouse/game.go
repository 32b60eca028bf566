// Package mouse holds the rules of Micromouse, as the simulator mms plays it: the
// commands, the movements, the score, and what a mouse draws. It does no input or
// output. A Game is given one line at a time, whether by a referee or from a file,
// and uses bounded memory whatever the lines are.
package mouse

import (
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Many mice never stop, so a game ends at these limits.
const (
	MaxTrips     = 5
	MaxMovements = 20_000
)

// A Pose is where a mouse stands and which way it faces.
type Pose struct {
	At      maze.Point
	Heading maze.Heading
}

// A Game is one play of a mouse maze. Its fields are for reading.
type Game struct {
	Pose
	Movements int   // Moves and turns so far.
	Crashes   int   // Moves that were answered "crash".
	Trips     int   // Complete ones.
	Total     Tally // Of the whole game.
	Best      Tally // Of the cheapest complete trip.

	// Unknown is the beginning of the first line that was not a command, and
	// UnknownLine its number, from 1. It is 0 if there was none.
	Unknown     string
	UnknownLine int

	maze    *maze.Maze
	lines   int
	trip    Tally // Of the trip under way, or else of the last one.
	onTrip  bool
	penalty Cost // To be added when the next trip begins.

	drawing drawing
	steps   []Step
	tripAt  int    // Where the latest trip begins in steps.
	bestAt  [2]int // Where the cheapest begins and ends.
}

// A Step is a move, a turn or a reset, with what was drawn before it.
type Step struct {
	Marks   []Mark
	Command string // In its clean form.
	Pose           // Afterwards.
	Crashed bool
	Reset   bool
}

// NewGame puts a mouse on the start of m, facing north. Playing does not change m.
// Unless m is a valid mouse maze, the mouse is walled in and completes no trip.
func NewGame(m *maze.Maze) *Game {
	if m.CheckGrid() != nil || m.Kind != maze.Mouse {
		m = maze.NewMouse(1, 1)
	}
	return &Game{Pose: Pose{At: m.Start}, maze: m, drawing: newDrawing(m)}
}

// Over reports whether the game has reached MaxTrips or MaxMovements. The mouse then moves no more.
func (g *Game) Over() bool { return g.Trips >= MaxTrips || g.Movements >= MaxMovements }

// room returns how many half steps, up to most, the mouse could take toward h.
func (g *Game) room(h maze.Heading, most int) (halfSteps int, last maze.Point) {
	last = g.At
	for halfSteps < most && g.maze.At(last.Toward(h)) != maze.Wall {
		halfSteps, last = halfSteps+1, last.Toward(h)
	}
	return halfSteps, last
}

// move goes forward as far as it can, and reports whether that was all the way.
func (g *Game) move(command string, wanted int) bool {
	halfSteps, to := g.room(g.Heading, wanted)
	if halfSteps > 0 && g.At == g.maze.Start { // The start cell's own edges are outer wall.
		g.onTrip, g.tripAt, g.trip = true, len(g.steps), Tally{}
		g.charge(Tally{Penalty: g.penalty, effective: g.penalty})
		g.penalty = 0
	}
	g.At = to
	g.charge(Tally{HalfSteps: halfSteps, effective: MoveCost(halfSteps)})
	crashed := wanted < 1 || halfSteps < wanted
	if crashed {
		g.Crashes++
	}
	g.endMovement(Step{Command: command, Crashed: crashed})
	return !crashed
}

func (g *Game) turn(command string, eighths int) {
	g.Heading = g.Heading.Turn(eighths)
	g.charge(Tally{Turns: 1})
	g.endMovement(Step{Command: command})
}

func (g *Game) reset() {
	// Resets in a row cost no more than one, and no limit counts them, so they are recorded once.
	repeated := len(g.steps) > 0 && g.steps[len(g.steps)-1].Reset
	g.Pose, g.onTrip, g.penalty = Pose{At: g.maze.Start}, false, resetCost
	if !repeated {
		g.record(Step{Command: "ackReset", Reset: true})
	}
}

func (g *Game) charge(t Tally) {
	g.Total.add(t)
	if g.onTrip {
		g.trip.add(t)
	}
}

func (g *Game) endMovement(s Step) {
	g.Movements++
	g.record(s)
	switch {
	case g.At == g.maze.Start:
		g.onTrip = false
	case g.onTrip && g.maze.InGoal(g.At):
		g.onTrip = false
		g.Trips++
		if g.Trips == 1 || g.trip.Cost() < g.Best.Cost() {
			g.Best, g.bestAt = g.trip, [2]int{g.tripAt, len(g.steps)}
		}
	}
}

func (g *Game) record(s Step) {
	s.Pose, s.Marks = g.Pose, g.drawing.takeChanges()
	g.steps = append(g.steps, s)
}

// Score returns the cost of the cheapest complete trip plus a tenth of the cost
// of everything done. It means nothing until there are Trips.
func (g *Game) Score() float64 { return float64(10*g.Best.Cost()+g.Total.Cost()) / 40 }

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
	Penalty   Cost // Of the resets.
	effective Cost // Of the moves and resets: the simulator's "effective distance".
}

// Cost returns the cost of everything in t.
func (t Tally) Cost() Cost { return t.effective + Cost(t.Turns)*TurnCost }

// Distance returns the distance in cells.
func (t Tally) Distance() float64 { return float64(t.HalfSteps) / 2 }

func (t *Tally) add(other Tally) {
	t.Turns += other.Turns
	t.HalfSteps += other.HalfSteps
	t.Penalty += other.Penalty
	t.effective += other.effective
}
