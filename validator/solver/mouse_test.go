package solver_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/mouse"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// cheapestByPlaying extends lists of commands for as long as one reaches some
// pose more cheaply. It knows the rules only through the game.
func cheapestByPlaying(m *maze.Maze) float64 {
	commands := []string{"turnLeft\n", "turnRight\n", "turnLeft45\n", "turnRight45\n"}
	for n := range max(m.Rows, m.Cols) {
		commands = append(commands, fmt.Sprintln("moveForwardHalf", n+1))
	}
	best, costs := math.Inf(1), map[mouse.Pose]mouse.Cost{}
	for queue := []string{"", "turnRight\n"}; len(queue) > 0; queue = queue[1:] {
		for _, command := range commands {
			g := mouse.Play(m, []byte(queue[0]+command))
			if g.Trips > 0 {
				best = min(best, g.Best.Cost().Points())
			}
			cost := g.Total.Cost()
			if g.Replay().Steps[0].At == m.Start {
				cost -= mouse.TurnCost
			}
			if known, seen := costs[g.Pose]; g.Trips == 0 && g.Crashes == 0 && g.At != m.Start && (!seen || cost < known) {
				costs[g.Pose], queue = cost, append(queue, queue[0]+command)
			}
		}
	}
	return best
}

func TestMouseTripIsTheCheapest(t *testing.T) {
	random, solvable := rand.New(rand.NewPCG(1, 2)), 0
	for range 60 {
		width, height := 3+random.IntN(3), 3+random.IntN(3)
		m := maze.NewMouse(width, height)
		for row := 1; row < m.Rows-1; row++ {
			for col := 1 + row%2; col < m.Cols-1; col += 2 {
				m.Set(maze.Point{Row: row, Col: col}, maze.Cell(min(1, random.IntN(3))))
			}
		}
		m.SetGoals([]maze.Point{m.Middle(1+random.IntN(width-1), random.IntN(height))})

		want := cheapestByPlaying(m)
		s, err := solver.Solve(m)
		if errors.Is(err, solver.ErrUnsolvable) && math.IsInf(want, 1) {
			continue
		}
		solvable++
		r := validator.Check(m, m.Answer(s.Route), validator.Options{})
		if s.OptimalTrip != want || !r.Valid || r.Score.BestTrip != want || r.Length != s.Length || r.Message != "" {
			t.Fatalf("%sgot %+v, %v, which plays as %+v; want %v", m.Bytes(), s, err, r, want)
		}
	}
	if solvable < 30 {
		t.Errorf("only %d mazes were solvable", solvable)
	}
}
