// Package identity decides which student a name or a number stands for. Where
// several fit it returns them all, or none: it never picks the likeliest.
package identity

import (
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/store/record"
)

// Number returns what follows "canvas:" or "moodle:" in a version's place, and
// whether it begins with either.
func Number(place string) (string, bool) {
	system, number, _ := strings.Cut(place, ":")
	return number, system == "canvas" || system == "moodle"
}

// NumberOf returns the number under which an entry was last handed in to Canvas
// or Moodle, or "". Older versions do not count, as a newer one may correct them.
func NumberOf(entry record.Entry) string {
	for _, v := range slices.Backward(entry.Versions) {
		if number, ok := Number(v.Place); ok {
			return number
		}
	}
	return ""
}

// A Reading is one way to split the name of a Canvas file into its owner's name and user ID.
type Reading struct{ Name, Number string }

// Place returns the place of the file, if this reading is the right one.
func (r Reading) Place() string { return "canvas:" + r.Number }

// Readings returns the two readings of an ambiguous place, or nil for any other.
// A group's name may end in a number and a file's may begin with one, so
// team_101_45015_9000105_hw.py is from team, user 101, or from team_101, user
// 45015. Its place is canvas:team_101_45015.
func Readings(place string) []Reading {
	prefix, isCanvas := strings.CutPrefix(place, "canvas:")
	parts := strings.Split(prefix, "_")
	n := len(parts)
	if !isCanvas || n < 3 {
		return nil
	}
	return []Reading{{strings.Join(parts[:n-2], "_"), parts[n-2]}, {strings.Join(parts[:n-1], "_"), parts[n-1]}}
}

// Resolve returns the reading of each ambiguous place that the class confirms.
// Places are those of all submissions, since a student has only one.
//
// The first reading needs the name to agree as well as the number, because a
// group's small number is often some user's too. The second is a group's, whose
// name a gradebook lacks, so its number suffices once the first is ruled out.
func Resolve(places []string, class []Person) map[string]Reading {
	var names []string
	taken := map[string]bool{}
	for _, place := range places {
		taken[place] = true
		for _, r := range Readings(place) {
			names = append(names, r.Name)
		}
	}
	if names == nil {
		return nil
	}
	byName := Match(names, class)
	numbers, entries := map[string]bool{}, map[string]bool{}
	for _, p := range class {
		numbers[p.Number], entries[Fold(p.Entry)] = true, true
	}
	confirmed := func(r Reading) bool {
		return r.Name != "" && entries[Fold(r.Name)] || slices.ContainsFunc(byName[r.Name], func(i int) bool { return class[i].Number == r.Number })
	}

	resolved := map[string]Reading{}
	var open []string
	for _, place := range places {
		switch r := Readings(place); {
		case r == nil, confirmed(r[0]) && confirmed(r[1]):
		case confirmed(r[1]):
			resolved[place] = r[1]
		case !confirmed(r[0]):
			open = append(open, place)
		case !numbers[r[1].Number] || !taken[r[0].Place()]:
			resolved[place] = r[0]
		}
	}
	for _, r := range resolved {
		taken[r.Place()] = true
	}
	for _, place := range open {
		r := Readings(place)
		ruledOut := (!numbers[r[0].Number] || taken[r[0].Place()]) && byName[r[0].Name] == nil
		if ruledOut && numbers[r[1].Number] {
			resolved[place] = r[1]
		}
	}
	return resolved
}
