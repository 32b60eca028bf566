package validator

import (
	"slices"
)

type searchOutcome int

const (
	noPath searchOutcome = iota
	pathFound
	gaveUp
)

func (s *pathSearch) run() searchOutcome {
	for v := range int32(len(s.links)) {
		for s.lacksLink(v) {
			if s.effort < 0 {
				return gaveUp
			}
			if !s.augment(v) {
				return noPath
			}
		}
	}
	return s.removeRings()
}

// removeRings searches the covers that agree with the open and kept links.
func (s *pathSearch) removeRings() searchOutcome {
	if s.splice() == 1 {
		return pathFound
	}
	for _, l := range s.tightestRing() {
		if s.effort < 0 {
			return gaveUp
		}
		before := slices.Clone(s.links)
		s.flip(l, linkSet{open: 1, used: 1})
		if s.augment(l.from) {
			outcome := s.removeRings()
			if outcome != noPath {
				return outcome
			}
		}
		s.links = before
		s.effort -= len(before) / 16
		s.flip(l, linkSet{kept: 1})
	}
	return noPath
}
