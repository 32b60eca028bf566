package score

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store/record"
)

// An Item is one line of the breakdown of an entry's points.
type Item struct {
	Points float64 `json:"points"`
	Reason string  `json:"reason"`
}

// inline returns items as one line. The first must state its points itself.
func inline(items []Item) string {
	line := items[0].Reason
	for _, item := range items[1:] {
		line += "; " + item.Reason
		if item.Points > 0 {
			line += " (+" + FormatPoints(item.Points) + ")"
		} else if item.Points < 0 {
			line += " (" + FormatPoints(item.Points) + ")"
		}
	}
	return line
}

// roundPoints removes the error of binary fractions, so that 0.1 + 0.2 ties with 0.3. Adding 0 turns -0 into 0.
func roundPoints(points float64) float64 { return math.Round(points*1e6)/1e6 + 0 }

// FormatPoints formats points with no more decimals than they need.
func FormatPoints(points float64) string {
	return strconv.FormatFloat(roundPoints(points), 'f', -1, 64)
}

// addMazePoints gives s the points that do not depend on its rivals.
func (sc *Scorer) addMazePoints(s *Standing) {
	scoring := sc.Scoring
	s.Points = new(0.0)
	if total, scored := sc.groupTotal(s); scored {
		s.addGroups(total)
	} else if len(scoring.Weights) == 0 {
		s.addItem(scoring.PerMaze*float64(s.Solved), "%d of %d mazes solved, at %s each", s.Solved, len(s.Results), FormatPoints(scoring.PerMaze))
	} else {
		sc.addWeightedMazes(s)
	}
	shortest := 0
	for i, r := range s.Results {
		m := &sc.mazes.counted[i]
		if !r.accepted() && r.value > 0 {
			worth := scoring.PerMaze * scoring.Weight(m.Name)
			s.addItem(PartialCredit(worth, r.value), "partial credit on maze %s: %.3g%% of its %s points", m.Name, 100*r.value, FormatPoints(worth))
		}
		if r.accepted() && r.isOptimal(m) {
			shortest++
		}
	}
	if *s.Points > scoring.Maximum {
		s.addItem(scoring.Maximum-*s.Points, "capped at %s", FormatPoints(scoring.Maximum))
	}
	s.mazeItems = len(s.Items)
	if s.cheated {
		s.addItem(-min(max(*s.Points, 0), scoring.CheatPenalty), "cheating costs %s, taken once and not below 0", FormatPoints(scoring.CheatPenalty))
	}
	switch {
	case scoring.ShortestBonus == 0:
	case s.cheated:
		s.addItem(0, "no extra credit for shortest paths: forfeited by cheating")
	case shortest < len(s.Results):
		s.addItem(0, "no extra credit for shortest paths: %d of %d are shortest", shortest, len(s.Results))
	default:
		s.addItem(scoring.ShortestBonus, "extra credit: every path is a shortest one")
	}
}

// groupTotal returns what a package's own scores give s, or false if it has none for these cases.
func (sc *Scorer) groupTotal(s *Standing) (problem.Total, bool) {
	if sc.Rules.Groups == nil {
		return problem.Total{}, false
	}
	results := make([]problem.Result, len(s.Results))
	for i, r := range s.Results {
		m := &sc.mazes.counted[i]
		results[i] = problem.Result{Group: m.Algorithm, Accepted: r.accepted(), Score: r.value * sc.Scoring.Weight(m.Name)}
	}
	return sc.Rules.Groups.Total(results)
}

// addGroups gives s an item for each group, and one for what their sum leaves unexplained.
func (s *Standing) addGroups(total problem.Total) {
	describe := func(t problem.Total) string {
		return strings.TrimSuffix(fmt.Sprintf("%s: %d of %d solved; %s", t.Group, t.Solved, t.Cases, t.Why), "; ")
	}
	s.unscored = !total.Passed
	for _, part := range total.Parts {
		s.addItem(part.Score, "%s", describe(part))
	}
	if rest := roundPoints(total.Score) - *s.Points; total.Parts == nil || total.Why != "" || roundPoints(rest) != 0 {
		s.addItem(rest, "%s", describe(total))
	}
}

// MostPoints returns the most that a version can earn by itself, as addMazePoints counts.
func (f *Facts) MostPoints() float64 {
	if f.Rules.MostPoints > 0 {
		return min(f.Scoring.Maximum, f.Rules.MostPoints)
	}
	weight := 0.0
	for _, m := range f.Round.Mazes {
		weight += f.Scoring.Weight(m.Name)
	}
	return min(f.Scoring.Maximum, f.Scoring.PerMaze*weight) + f.Scoring.ShortestBonus
}

// PartialCredit returns a share of a maze's points, rounded to a hundredth.
func PartialCredit(worth, share float64) float64 {
	return math.Round(roundPoints(100*worth*share)) / 100
}

// addWeightedMazes starts from the points possible and takes off what each failure
// cost, since with weights the number of mazes solved does not give the points.
func (sc *Scorer) addWeightedMazes(s *Standing) {
	type failure struct {
		verdict record.Verdict
		worth   float64
	}
	var order []failure
	failed, left, weighted := map[failure][]string{}, 0.0, ""
	for i, r := range s.Results {
		name := sc.mazes.counted[i].Name
		f := failure{r.Verdict(), sc.Scoring.PerMaze * sc.Scoring.Weight(name)}
		left += f.worth
		if f.worth != sc.Scoring.PerMaze {
			weighted += fmt.Sprintf(", %s for maze %s", FormatPoints(f.worth), name)
		}
		if r.accepted() {
			continue
		}
		if !slices.Contains(order, f) {
			order = append(order, f)
		}
		failed[f] = append(failed[f], name)
	}
	s.addItem(left, "%s points possible: %s a maze%s", FormatPoints(left), FormatPoints(sc.Scoring.PerMaze), weighted)
	if len(sc.mazes.void) > 0 {
		s.addItem(0, "%s", DescribeVoid(sc.mazes.void))
	}
	for _, f := range order {
		mazes, each := failed[f], ""
		if len(mazes) > 1 {
			each = " each"
		}
		// The total is rounded, not each item, so that equal results stay tied.
		left -= f.worth * float64(len(mazes))
		s.addItem(roundPoints(left)-*s.Points, "%s on %s, worth %s%s",
			strings.ReplaceAll(string(f.verdict), "_", " "), listMazes(mazes), FormatPoints(f.worth), each)
	}
}

// DescribeVoid says that the named mazes, of which there is at least one, are void.
func DescribeVoid(mazes []string) string {
	if len(mazes) == 1 {
		return listMazes(mazes) + " is void, and counts for nobody"
	}
	return listMazes(mazes) + " are void, and count for nobody"
}

func listMazes(names []string) string {
	if len(names) == 1 {
		return "maze " + names[0]
	}
	return "mazes " + listOf(names)
}

func listOf(names []string) string {
	last := len(names) - 1
	if last == 0 {
		return names[0]
	}
	return strings.Join(names[:last], ", ") + " and " + names[last]
}

// finishPoints takes the penalty for lateness from what s has earned, and applies a
// decision. It returns the sum of the adjustments, or what a final grade changed.
func (sc *Scorer) finishPoints(s *Standing, d decision) (adjusted float64) {
	if s.excluded == disqualified {
		return 0
	}
	penalised, least := s.excluded == "" && s.DaysLate > 0, min(*s.Points, 0)
	if penalised {
		s.addItem(sc.afterPenalty(s, *s.Points)-*s.Points, "%s: %s%% off", s.lateness, FormatPoints(sc.Late.Percent(s.DaysLate)))
	}
	if d.final != nil {
		adjusted = roundPoints(d.final.Points - *s.Points)
		s.addItem(adjusted, "the grade is set to %s: %s", FormatPoints(d.final.Points), d.final.Reason)
		return adjusted
	}
	for _, a := range d.adjustments {
		s.addItem(a.Points, "%s", a.Reason)
		adjusted = roundPoints(adjusted + a.Points)
	}
	if *s.Points < least && (penalised || s.excluded != "") {
		s.addItem(least-*s.Points, "work that is late or does not count gets no less than %s", FormatPoints(least))
	}
	return adjusted
}
