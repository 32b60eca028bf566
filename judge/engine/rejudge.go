package engine

import (
	"slices"

	"github.com/mazejudge/mazejudge/store/record"
)

// CanRejudge reports whether a rejudge would repeat any run of an entry's versions of some numbers, or else of all.
func (e *Entry) CanRejudge(numbers ...int) bool {
	if numbers == nil && len(e.Versions) < e.Count() {
		return true // Only what has been judged is forgotten.
	}
	return slices.ContainsFunc(e.Versions, func(v record.Version) bool {
		return (numbers == nil || slices.Contains(numbers, v.Number)) && slices.ContainsFunc(sets, func(set record.MazeSet) bool {
			r := e.results[resultsKey{set, v.ID}]
			return r != nil && r.newestRun > v.RejudgeUpTo
		})
	})
}

// IsRejudged reports whether a version's results on a set of mazes are old ones, which stand until all the new ones are in.
func (e *Entry) IsRejudged(number int, set record.MazeSet) bool {
	v := e.Version(number)
	if v == nil || e.Status == record.Removed { // Nothing of it is run.
		return false
	}
	r := e.results[resultsKey{set, v.ID}]
	return r != nil && r.outdated
}
