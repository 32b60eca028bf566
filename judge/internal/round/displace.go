package round

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/store/record"
)

// ChangesOnlyMazes reports whether the results of last still hold on the mazes that next keeps.
func ChangesOnlyMazes(next, last record.Round) bool {
	return next.Kind == last.Kind && next.Limits == last.Limits
}

// Displaces says how next would make the results of last unusable, or returns "".
func Displaces(next, last record.Round) string {
	if next.Kind != last.Kind {
		return fmt.Sprintf("the kind was %s and would be %s", last.Kind, next.Kind)
	}
	var changes []string
	note := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("the %s was %s and would be %s", what, before, after))
		}
	}
	was, now := last.Limits, next.Limits
	note("time limit", was.Time.String(), now.Time.String())
	note("memory limit", contest.FormatSize(was.Memory), contest.FormatSize(now.Memory))
	note("output limit", contest.FormatSize(was.Output), contest.FormatSize(now.Output))
	note("process limit", fmt.Sprint(was.Processes), fmt.Sprint(now.Processes))

	lost := map[string]string{}
	for _, m := range last.Mazes {
		lost[m.Digest] = m.Name
	}
	for _, m := range next.Mazes {
		delete(lost, m.Digest)
	}
	if len(lost) > 0 {
		if last.Plan.Seed != nil && next.Plan.Seed != nil {
			note("seed", fmt.Sprint(*last.Plan.Seed), fmt.Sprint(*next.Plan.Seed))
		}
		changes = append(changes, fmt.Sprintf("%d of the %d mazes would change or go (first %s, of %s)", len(lost), len(last.Mazes),
			slices.Min(slices.Collect(maps.Values(lost))), cmp.Or(last.Plan.Path, "those generated")))
	}
	return strings.Join(changes, "; ")
}
