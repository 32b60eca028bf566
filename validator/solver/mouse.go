package solver

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/mouse"
)

// solveMouse finds the cheapest trip for a mouse that knows the map, by Dijkstra's
// algorithm over its poses. Costs are small integers, so the queue is a list for each cost.
func solveMouse(m *maze.Maze) (Solution, error) {
	s := tripSearch{maze: m, ways: make([]way, len(m.Cells)*maze.Headings)}
	for h := range maze.Heading(maze.Headings) { // Turns in the start cell precede the trip.
		start := mouse.Pose{At: m.Start, Heading: h}
		s.offer(start, start, 0)
	}
	for cost := mouse.Cost(0); int(cost) < len(s.queue); cost++ {
		for _, pose := range s.queue[cost] {
			switch {
			case s.way(pose).cost < cost: // It was offered again for less.
			case m.InGoal(pose.At):
				route := s.routeTo(pose)
				commands := bytes.Count(m.Answer(route), []byte("\n"))
				return Solution{Route: route, Length: commands, LowerBound: commands, Proven: true, OptimalTrip: cost.Points()}, nil
			default:
				s.expand(pose, cost)
			}
		}
	}
	goal := "the goal"
	if slices.Equal(m.Goals(), m.Centre()) {
		goal = "the goal, which is the centre"
	}
	return Solution{}, fmt.Errorf("%w: walls cut the start off from %s", ErrUnsolvable, goal)
}

type tripSearch struct {
	maze  *maze.Maze
	ways  []way
	queue [][]mouse.Pose // By cost.
}

// A way is the cheapest known way to a pose.
type way struct {
	known bool
	cost  mouse.Cost
	from  mouse.Pose // Before the last movement.
}

func (s *tripSearch) way(p mouse.Pose) *way {
	return &s.ways[s.maze.Index(p.At)*maze.Headings+int(p.Heading)]
}

func (s *tripSearch) offer(from, to mouse.Pose, cost mouse.Cost) {
	w := s.way(to)
	if w.known && w.cost <= cost {
		return
	}
	*w = way{true, cost, from}
	for len(s.queue) <= int(cost) {
		s.queue = append(s.queue, nil)
	}
	s.queue[cost] = append(s.queue[cost], to)
}

// expand offers every movement from a pose.
func (s *tripSearch) expand(from mouse.Pose, cost mouse.Cost) {
	for _, eighths := range [...]int{-2, -1, 1, 2} {
		s.offer(from, mouse.Pose{At: from.At, Heading: from.Heading.Turn(eighths)}, cost+mouse.TurnCost)
	}
	to := from
	for halfSteps := 1; s.maze.At(to.At.Toward(to.Heading)) != maze.Wall; halfSteps++ {
		to.At = to.At.Toward(to.Heading)
		s.offer(from, to, cost+mouse.MoveCost(halfSteps))
	}
}

func (s *tripSearch) routeTo(pose mouse.Pose) (route maze.Route) {
	for pose.At != s.maze.Start {
		from := s.way(pose).from
		for at := from.At; at != pose.At; at = at.Toward(pose.Heading) {
			route = append(route, pose.Heading.Direction())
		}
		pose = from
	}
	slices.Reverse(route)
	return route
}
