package problem

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"
)

// Groups are the rules of a package's own scores, by the path of each group below data/.
type Groups map[string]Group

// A Group says how the results of its cases and inner groups make one.
type Group struct {
	Aggregation string   // sum, avg, min, max or pass-fail
	Least, Most float64  // may be infinite
	Requires    []string // the groups whose every case must be accepted

	Failure        float64 // the score of a case that is not accepted
	StopsAtFailure bool    // what follows the first failure does not count
	// By default it passes if all its parts do.
	PassesIfAny, AlwaysPasses bool
	CountsSamples             bool // in the root
}

// root is data/ itself, which is a group in the legacy version.
const root = "."

const passFail = "pass-fail"

func (groups Groups) names() []string { return slices.Sorted(maps.Keys(groups)) }

// NotSummed returns a group of the secret cases whose score does not rank entries as the sum of theirs does, or "".
func (groups Groups) NotSummed() string {
	inner := slices.DeleteFunc(groups.names(), func(name string) bool { return !within(name, Secret) })
	if groups[root].CountsSamples && groups[Sample].Aggregation != "" {
		inner = append(inner, Sample, root)
	}
	for _, name := range inner {
		if how := groups[name].Aggregation; how != "sum" && (how != "avg" || len(inner) > 1) {
			return name
		}
	}
	return ""
}

// A Result is what an entry did on one case.
type Result struct {
	Group    string
	Accepted bool
	Score    float64
}

// A Total is the result of a group.
type Total struct {
	Group         string
	Score         float64
	Solved, Cases int
	Why           string  // what cost it its score, if the cases do not tell
	Parts         []Total // the inner groups that count
	OutOfRange    error   // a mistake of the package, here or in a part
	Passed        bool    // otherwise it has no score of its own
}

// Total returns the score of some results, which are in the order of their cases.
// It returns false if the package has no scores for them, as for the samples.
func (groups Groups) Total(results []Result) (Total, bool) {
	if len(results) == 0 {
		return Total{}, false
	}
	set, _, _ := strings.Cut(results[len(results)-1].Group, "/")
	if _, found := groups[set]; !found || set == Sample {
		return Total{}, false
	}
	s := scorer{groups, map[string]bool{}}
	for !groups[root].CountsSamples && within(results[0].Group, Sample) {
		s.failed[Sample] = s.failed[Sample] || !results[0].Accepted
		results = results[1:]
	}
	if _, found := groups[root]; found {
		set = root
	}
	t := s.total(set, results)
	if last := len(t.Parts) - 1; set == root && t.Parts[last].Group != Sample {
		// The groups of the set are what entrants know, so they stand in its place.
		inner := t.Parts[last]
		if t.Group, t.Why = inner.Group, cmp.Or(t.Why, inner.Why); inner.Parts != nil || last == 0 {
			t.Parts = append(t.Parts[:last], inner.Parts...)
		}
	}
	if t.Group == root || within(results[0].Group, Sample) {
		t.Group = "in all"
	}
	if !t.Passed {
		t.Score, t.Why = 0, "the package gives no score unless this group is accepted"
	}
	return t, true
}

type scorer struct {
	groups Groups
	failed map[string]bool // the groups so far in which some case does not count as accepted
}

func (s scorer) total(name string, results []Result) Total {
	g, t := s.groups[name], Total{Group: name, Cases: len(results)}
	for _, r := range results {
		if r.Accepted {
			t.Solved++
		}
	}
	s.failed[name] = t.Solved < t.Cases
	if i := slices.IndexFunc(g.Requires, func(needed string) bool { return s.failed[needed] }); i >= 0 {
		s.failed[name], t.Passed, t.Why = true, true, fmt.Sprintf("it counts only if all of %s is solved", g.Requires[i])
		return t
	}

	var scores []float64
	passes := 0
	for len(results) > 0 && !(g.StopsAtFailure && passes < len(scores)) {
		part, taken := Total{Score: g.Failure}, 1
		if below, isInner := strings.CutPrefix(results[0].Group, name+"/"); isInner || name == root {
			inner := path.Join(name, strings.Split(below, "/")[0])
			for taken < len(results) && within(results[taken].Group, inner) {
				taken++
			}
			part = s.total(inner, results[:taken])
			t.Parts, s.failed[name] = append(t.Parts, part), s.failed[name] || s.failed[inner]
			t.OutOfRange = cmp.Or(t.OutOfRange, part.OutOfRange)
		} else if results[0].Accepted {
			part = Total{Score: results[0].Score, Passed: true}
		}
		if scores, results = append(scores, part.Score), results[taken:]; part.Passed {
			passes++
		}
	}
	if len(results) > 0 && (g.Aggregation != "min" || t.Parts != nil) {
		t.Why = "what follows its first failure does not count"
	}
	t.Passed = passes == len(scores) || g.AlwaysPasses || g.PassesIfAny && passes > 0
	if g.Aggregation != passFail {
		t.Score = aggregate(g.Aggregation, scores)
	} else if !s.failed[name] {
		t.Score = g.Most
	}
	if t.Passed && (exceeds(t.Score, g.Most) || exceeds(g.Least, t.Score)) {
		t.OutOfRange = fmt.Errorf("it scored %v on %s, whose range is %v to %v", t.Score, path.Join("data", name), g.Least, g.Most)
	}
	if exceeds(t.Score, g.Most) {
		t.Score, t.Why = g.Most, fmt.Sprintf("its range ends at %v", g.Most)
	} else if least := min(g.Least, 0); exceeds(least, t.Score) {
		t.Score, t.Why = least, fmt.Sprintf("its range begins at %v", g.Least)
	}
	return t
}

func aggregate(how string, scores []float64) (sum float64) {
	for _, score := range scores {
		sum += score
	}
	switch {
	case len(scores) == 0:
	case how == "min":
		return slices.Min(scores)
	case how == "max":
		return slices.Max(scores)
	case how == "avg":
		return sum / float64(len(scores))
	}
	return sum
}

// Most returns the highest score of a set, or false if the package states no bound.
func (p *Problem) Most(set string) (float64, bool) {
	var perfect []Result
	known := true
	for _, c := range p.Set(set) {
		perfect = append(perfect, Result{c.Group, true, c.Worth.Default})
		known = known && (c.Worth.Fixed || c.Worth.Bounded || p.Validators == nil || p.isLegacy() && !p.is("score"))
	}
	t, scored := p.Groups.Total(perfect)
	if most := p.Groups[set].Most; scored && !known {
		if top, found := p.Groups[root]; top.CountsSamples {
			most = min(most+p.Groups[Sample].Most, top.Most)
		} else if found {
			most = min(most, top.Most)
		}
		return most, !math.IsInf(most, 1)
	}
	return t.Score, scored
}
