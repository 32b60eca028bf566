package generator

import (
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

var profiles = maze.Table[profile]{
	maze.Potm:   potmProfile(),
	maze.Digits: digitsProfile(),
	maze.Keys:   keysProfile(),
	maze.Mouse:  mouseProfile(),
}

// Algorithms lists the families that a kind of maze can have, the default first.
// For an unknown kind it lists them all.
func Algorithms(kind maze.Kind) []Algorithm {
	p, err := profiles.Of(kind)
	if err != nil {
		return slices.Clone(allFamilies)
	}
	return slices.Clone(p.families)
}

// DefaultCount returns the number of mazes in a contest of the given kind, or 0
// if the kind is unknown.
func DefaultCount(kind maze.Kind) int {
	p, _ := profiles.Of(kind)
	return len(p.contest)
}
