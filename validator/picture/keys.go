package picture

import (
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// compareWalk compares a walk with the routes that take the keys in the order
// of the optimal one, by any shortest way from each key to the next. Other
// orders are too many to try, so one counts only if the walk itself proves it.
func compareWalk(s Scene) Comparison {
	m, walk := s.Maze, s.Marked
	last := len(walk) - 1
	if last <= len(s.Optimal) && walk[last] == m.End {
		return Comparison{Route: stepsOf(walk)}
	}

	// Pass over the legs that the walk ends at the same key after as many steps.
	agreed, taken := 0, map[maze.Point]bool{}
	for step, goal := range cellsOf(m.Start, s.Optimal) {
		if step < len(s.Optimal) && (m.At(goal) != maze.Key || taken[goal]) {
			continue
		}
		taken[goal] = true
		if step <= last && walk[step] == goal {
			agreed = step
			continue
		}
		leg := newDistanceMap(m, walk[agreed], goal)
		for agreed < last && leg.nearsGoal(m.Index(walk[agreed]), m.Index(walk[agreed+1])) {
			agreed++
		}
		route := slices.Concat(stepsOf(walk[:agreed+1]), leg.shortestRoute(m.Index(walk[agreed])), s.Optimal[step:])
		return departure(walk, route, agreed, goal)
	}
	return departure(walk, stepsOf(walk[:agreed+1]), agreed, m.End)
}

// departure describes a walk that shares its first steps with route.
func departure(walk []maze.Point, route maze.Route, shared int, goal maze.Point) Comparison {
	if shared+1 == len(walk) {
		return Comparison{Route: route}
	}
	return Comparison{Route: route, Departure: &walk[shared+1], Step: shared + 1, Goal: goal}
}

// stepsOf returns the route of a walk whose every cell is next to the one before.
func stepsOf(walk []maze.Point) maze.Route {
	route := make(maze.Route, len(walk)-1)
	for i, to := range walk[1:] {
		// A table is faster than branches here, since a walk turns unpredictably.
		route[i] = maze.Direction("NW?ES"[2+2*(to.Row-walk[i].Row)+to.Col-walk[i].Col])
	}
	return route
}
