package identity

import (
	"slices"
	"strings"
	"unicode"

	"github.com/mtibben/confusables"
)

// Looks are the ways in which a name may be read: as it is spelt, and by the
// skeletons of Unicode's standard 39, which differ with the case of its letters.
type Looks [4]string

// LooksOf returns those of a name.
func LooksOf(name string) Looks {
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point) {
			return -1
		}
		return r
	}, name)
	skeleton := func(s string) string { return Letters(confusables.Skeleton(s)) }
	return Looks{Letters(name), skeleton(name), skeleton(strings.ToLower(name)), skeleton(strings.ToUpper(name))}
}

// Resemble reports whether another name may be read in one of the same ways.
func (l Looks) Resemble(name string) bool {
	other := LooksOf(name)
	return slices.ContainsFunc(l[:], func(look string) bool { return slices.Contains(other[:], look) })
}
