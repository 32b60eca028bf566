package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Rules are what results carry of their kind of contest: which it is, and how it ranks. As text and in JSON they are its name.
type Rules struct {
	Spec contest.KindSpec

	Text         string // how entries are ranked, in words
	HasPoints    bool
	MustSolveAll bool
	Criteria     []Criterion // each breaks the ties of the one before
	Measure      Measure

	// These are of a package.
	Opaque        bool           // its cases are not mazes that the judge can read, so they have no size, optimum or picture
	Groups        problem.Groups // its own scores, or nil
	MostPoints    float64        // by those; 0 if it states no bound
	LiveOnSamples bool           // its provisional cases are the samples
}

func (r Rules) String() string { return string(r.Spec.Name) }

// MarshalText returns the kind's name.
func (r Rules) MarshalText() ([]byte, error) { return []byte(r.Spec.Name), nil }

// UnmarshalText sets the kind's name, and nothing else.
func (r *Rules) UnmarshalText(name []byte) error {
	r.Spec.Name = maze.Kind(name)
	return nil
}

// LengthRules are those of a contest that the shortest answers win.
func LengthRules() Rules {
	return Rules{Text: "Entries that solve every maze are ranked by total length, then by source size.",
		MustSolveAll: true, Criteria: []Criterion{ByLength, BySource}, Measure: lengths}
}

// PointRules are those of an assignment that is graded.
func PointRules() Rules {
	return Rules{Text: "Ranked by points, then by mazes solved, then by total length.",
		HasPoints: true, Criteria: []Criterion{ByPoints, BySolved, ByLength}, Measure: lengths}
}

// A Criterion is one total by which entries are ordered.
type Criterion int

// The criteria. More is better in the first two, and less in the others.
const (
	ByPoints Criterion = iota
	BySolved
	ByLength
	ByScore
	BySource
)

var criteria = [...]struct {
	cost      func(*Standing) float64 // the least comes first
	one, many string                  // what a greater cost is called
}{
	ByPoints: {func(s *Standing) float64 { return -s.merit(*s.Points) }, "point fewer", "points fewer"},
	BySolved: {func(s *Standing) float64 { return -float64(s.Solved) }, "maze fewer", "mazes fewer"},
	ByLength: {func(s *Standing) float64 { return float64(s.Length) }, "longer", "longer"},
	ByScore:  {func(s *Standing) float64 { return s.Score }, "higher", "higher"},
	BySource: {sourceSize, "byte more", "bytes more"},
}

// sourceSize puts an entry whose source is unknown behind those it ties with.
func sourceSize(s *Standing) float64 {
	if s.SourceBytes == nil {
		return math.MaxFloat64
	}
	return float64(*s.SourceBytes)
}

// gap returns by how much a costs more than b on the first criterion that separates them.
func (r Rules) gap(a, b *Standing) (float64, Criterion) {
	for _, c := range r.Criteria {
		if gap := criteria[c].cost(a) - criteria[c].cost(b); gap != 0 {
			return gap, c
		}
	}
	return 0, 0
}

func (b *Board) rank() {
	r := b.Kind
	best := b.exactMetric()
	_, proven := b.Best()
	qualifies := func(s *Standing) bool { return s.excluded == "" && (!r.MustSolveAll || s.Solved == len(b.Mazes)) }
	slices.SortStableFunc(b.Standings, func(x, y Standing) int {
		switch p, q := qualifies(&x), qualifies(&y); {
		case p && q:
			gap, _ := r.gap(&x, &y)
			return cmp.Compare(gap, 0)
		case p:
			return -1
		case q:
			return 1
		}
		return cmp.Compare(y.Solved, x.Solved)
	})

	for i := range b.Standings {
		s := &b.Standings[i]
		if !qualifies(s) {
			s.Reason = cmp.Or(s.excluded, s.failures())
			continue
		}
		s.Rank = new(i + 1)
		reasons := []string{cmp.Or(s.failures(), b.summary(s, best, proven))}
		if s.cheatedByAdjustment() {
			reasons = append(reasons, "cheated")
		}
		if s.DaysLate > 0 {
			reasons = append(reasons, s.lateness.String())
		}
		if i > 0 {
			above := &b.Standings[i-1]
			gap, by := r.gap(s, above)
			if gap == 0 {
				s.Rank = above.Rank
			}
			if r.Measure.Costs && by == ByScore && gap > 0 {
				gap = max(0.01, RoundCost(gap))
			}
			reasons = append(reasons, by.explain(gap, above.Entry))
		}
		s.Reason = strings.Join(reasons, "; ")
	}
}

func (c Criterion) explain(gap float64, above string) string {
	switch {
	case gap == 0:
		return "tied with " + above
	case gap > math.MaxInt64 && c == ByPoints:
		return "no score, so behind " + above
	case gap > math.MaxInt64:
		return "source unknown, so behind " + above
	case gap == 1:
		return fmt.Sprintf("1 %s than %s", criteria[c].one, above)
	}
	return fmt.Sprintf("%s %s than %s", FormatPoints(gap), criteria[c].many, above)
}

// HasOptimum reports whether a maze's metric is the best that an answer's can be. A package has
// none, and a mouse's score also counts its exploring, which the optimal trip does not.
func (r Rules) HasOptimum() bool { return !r.Measure.Scored || r.Measure.Costs }

// summary describes an entry that solved every maze.
func (b *Board) summary(s *Standing, best float64, proven bool) string {
	switch over := s.Length - int(best); {
	case b.Hidden, !b.Kind.HasOptimum():
		return "all solved"
	case b.Kind.Measure.Scored && s.Score <= best:
		return "optimal"
	case b.Kind.Measure.Scored:
		return "optimum + " + FormatPoints(max(0.01, RoundCost(s.Score-best)))
	case !proven:
		return fmt.Sprintf("best known %+d", over)
	case over == 0:
		return "optimal"
	default:
		return fmt.Sprintf("optimum + %d", over)
	}
}
