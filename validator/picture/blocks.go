package picture

import (
	"fmt"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A trace says what passes through one cell. A step between two cells is
// recorded in the western or northern one.
type trace uint8

const (
	visitBits trace = 7 // how often the entry was there, up to manyVisits
	onBest    trace = 4 << iota
	pathEast
	pathSouth
	bestEast
	bestSouth
)

const manyVisits = int(visitBits)

func (t trace) visits() int { return int(t & visitBits) }

// blocks is the plot of a maze whose walls fill whole cells.
type blocks struct {
	*diagram
	traces []trace // laid out like Maze.Cells; nil for a bare maze
}

func plotBlocks(d *diagram) plot {
	s, m := &blocks{diagram: d}, d.Maze
	if len(s.Marked) > 0 || len(s.Route) > 0 {
		s.traces = make([]trace, len(m.Cells))
	}
	s.tracePath()
	p := m.Start
	for _, d := range s.Route {
		next := p.Step(d)
		s.traces[m.Index(p)] |= onBest
		s.traces[m.Index(next)] |= onBest
		s.link(p, next, bestEast, bestSouth)
		p = next
	}
	s.placeLandmarks()
	return s
}

func (s *blocks) tracePath() {
	for _, p := range s.Marked {
		if s.at(p).visits() < manyVisits {
			s.traces[s.Maze.Index(p)]++
		}
	}
	if s.style.ordered {
		for i := 1; i < len(s.Marked); i++ {
			s.link(s.Marked[i-1], s.Marked[i], pathEast, pathSouth)
		}
		return
	}
	for _, p := range s.Marked {
		for _, n := range [2]maze.Point{p.Step(maze.East), p.Step(maze.South)} {
			if s.at(n).visits() > 0 {
				s.link(p, n, pathEast, pathSouth)
			}
		}
	}
}

func (s *blocks) link(a, b maze.Point, east, south trace) {
	way := south
	if a.Row == b.Row {
		way = east
	}
	s.traces[min(s.Maze.Index(a), s.Maze.Index(b))] |= way
}

func (s *blocks) placeLandmarks() {
	s.addLandmark(start, s.Maze.Start)
	s.addLandmark(end, s.Maze.End)
	for _, key := range s.Maze.Keys() {
		if s.at(key).visits() > 0 {
			s.addLandmark(keyTaken, key)
		} else {
			s.addLandmark(keyLeft, key)
		}
	}
	if last := len(s.Marked) - 1; s.style.ordered && !s.Cut && last > 0 && s.Marked[last] != s.Maze.End {
		s.addLandmark(stopped, s.Marked[last])
	}
	if s.Departure != nil {
		s.addLandmark(departed, *s.Departure)
	}
	if s.Fault != nil {
		s.addLandmark(fault, *s.Fault)
	}
}

// at returns the trace of a cell of the maze or of its frame.
func (s *blocks) at(p maze.Point) trace {
	if s.traces == nil {
		return 0
	}
	return s.traces[s.Maze.Index(p)]
}

// beneath names what stands in a cell, since a terminal shows only the fault there.
func (s *blocks) beneath(p maze.Point) string {
	switch {
	case p == s.Maze.Start:
		return ", on the start"
	case p == s.Maze.End:
		return ", on the " + s.style.end
	case s.Maze.At(p) == maze.Key:
		return ", on a key"
	}
	return ""
}

func (s *blocks) remarks() []string {
	var remarks []string
	if s.Cut {
		remarks = append(remarks, s.cutNotice())
	}
	if s.Fault != nil {
		remarks = append(remarks, fmt.Sprintf("The fault is at %s%s.", place(*s.Fault), s.beneath(*s.Fault)))
	}
	switch {
	case s.Step > 0:
		// The route may pass the same cell at another time, so say what it does instead.
		goal := "the key at " + place(s.Goal)
		if s.Goal == s.Maze.End {
			goal = "the exit"
		}
		remarks = append(remarks, fmt.Sprintf("Step %d, to %s, leaves the %s%s, which heads for %s.",
			s.Step, place(*s.Departure), s.best(), s.style.caveat, goal))
	case s.Departure != nil:
		remarks = append(remarks, fmt.Sprintf("The path leaves the %s at %s.", s.best(), place(*s.Departure)))
	}
	return remarks
}
