package standings

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// rules say how a kind of contest is ranked.
type rules struct {
	text         string
	hasPoints    bool
	mustSolveAll bool
	criteria     []criterion // each breaks the ties of the one before
}

var rulesByKind = maze.Table[rules]{
	maze.Potm: {text: "Entries that solve every maze are ranked by total length, then by source size.",
		mustSolveAll: true, criteria: []criterion{byLength, bySource}},
	maze.Digits: {text: "Ranked by points, then by mazes solved, then by total length.",
		hasPoints: true, criteria: []criterion{byPoints, bySolved, byLength}},
	maze.Keys: {text: "Ranked by points, then by mazes solved, then by total steps. The optimum is that of a player who knows the whole map.",
		hasPoints: true, criteria: []criterion{byPoints, bySolved, byLength}},
}

var (
	byPoints = criterion{func(s *Standing) float64 { return -*s.Points }, "point fewer", "points fewer"}
	bySolved = criterion{func(s *Standing) float64 { return -float64(s.Solved) }, "maze fewer", "mazes fewer"}
	byLength = criterion{func(s *Standing) float64 { return float64(s.Length) }, "longer", "longer"}
	bySource = criterion{sourceSize, "byte more", "bytes more"}
)

// A criterion is one measure by which entries are ordered, least first.
type criterion struct {
	cost      func(*Standing) float64
	one, many string // what a greater cost is called
}

// sourceSize puts an entry whose source is unknown behind those it ties with.
func sourceSize(s *Standing) float64 {
	if s.SourceBytes == nil {
		return math.MaxFloat64
	}
	return float64(*s.SourceBytes)
}

// gap returns by how much a costs more than b on the first criterion that separates them.
func (r rules) gap(a, b *Standing) (float64, criterion) {
	for _, c := range r.criteria {
		if gap := c.cost(a) - c.cost(b); gap != 0 {
			return gap, c
		}
	}
	return 0, criterion{}
}

func (b *Board) rank(r rules) {
	b.Rule = r.text
	qualifies := func(s *Standing) bool { return s.excluded == "" && (!r.mustSolveAll || s.Solved == len(b.Mazes)) }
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
		rank := i + 1
		s.Rank = &rank
		reasons := b.merits(s)
		if i > 0 {
			above := &b.Standings[i-1]
			gap, by := r.gap(s, above)
			if gap == 0 {
				s.Rank = above.Rank
			}
			reasons = append(reasons, by.explain(gap, above.Entry))
		}
		s.Reason = strings.Join(reasons, "; ")
	}
}

// merits sums up a ranked entry by itself.
func (b *Board) merits(s *Standing) []string {
	var merits []string
	switch best, proven := b.Best(); {
	case s.Solved < len(b.Mazes):
		merits = append(merits, s.failures())
	case s.Length == best && proven:
		merits = append(merits, "optimal")
	case proven:
		merits = append(merits, fmt.Sprintf("optimum + %d", s.Length-best))
	default:
		merits = append(merits, fmt.Sprintf("best known %+d", s.Length-best))
	}
	if s.cheatedByAdjustment() {
		merits = append(merits, "cheated")
	}
	return merits
}

func (c criterion) explain(gap float64, rival string) string {
	switch {
	case gap == 0:
		return "tied with " + rival
	case gap > math.MaxInt64:
		return "source unknown, so behind " + rival
	case gap == 1:
		return fmt.Sprintf("1 %s than %s", c.one, rival)
	}
	return fmt.Sprintf("%s %s than %s", FormatPoints(gap), c.many, rival)
}

// failures says which mazes an entry did not solve, by verdict.
func (s *Standing) failures() string {
	var verdicts []record.Verdict
	mazes := map[record.Verdict][]string{}
	for _, run := range s.Runs {
		if run.Verdict == record.Accepted {
			continue
		}
		if mazes[run.Verdict] == nil {
			verdicts = append(verdicts, run.Verdict)
		}
		mazes[run.Verdict] = append(mazes[run.Verdict], run.Maze)
	}
	var parts []string
	for _, verdict := range verdicts {
		switch names := mazes[verdict]; {
		case len(names) == len(s.Runs):
			parts = append(parts, string(verdict))
		case len(names) > 2:
			parts = append(parts, fmt.Sprintf("%s on %d mazes", verdict, len(names)))
		default:
			parts = append(parts, fmt.Sprintf("%s on %s", verdict, strings.Join(names, " and ")))
		}
	}
	return strings.Join(parts, ", ")
}
