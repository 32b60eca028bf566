package standings

import (
	"cmp"
	"fmt"
	"math"
	"strconv"

	"github.com/mazejudge/mazejudge/judge/contest"
)

// score gives every entry its points and every student a grade:
//
//	max(0, min(maximum, per maze × solved) − penalty) + extra credit + adjustments
func (b *Board) score(f Facts) error {
	names := NewDirectory(f.Entries)
	resolved := b.resolveOwners(f.Roster, names)
	adjustments := map[string][]contest.Adjustment{}
	for i, a := range f.Adjustments {
		entry, err := names.Find(a.Entry)
		if err != nil {
			return fmt.Errorf("%s: adjustment %d: %w", contest.FileName, i+1, err)
		}
		adjustments[entry.Name] = append(adjustments[entry.Name], a)
	}

	for i := range b.Standings {
		s := &b.Standings[i]
		for _, a := range adjustments[s.Entry] {
			s.cheated = s.cheated || a.Cheated
		}
		b.addMazePoints(s, f.Scoring)
	}
	class := b.enrol(f.Roster, names, resolved)
	bonusSettled := f.Scoring.SpeedBonus == 0 || b.awardSpeedBonus(class, f)
	for i := range b.Standings {
		s := &b.Standings[i]
		for _, a := range adjustments[s.Entry] {
			s.add(a.Points, "adjustment: %s", cmp.Or(a.Reason, "no reason given"))
		}
		var total float64
		for _, item := range s.Items {
			total += item.Points
		}
		total = roundPoints(total)
		s.Points = &total
	}
	b.grade(class, f.Scoring, bonusSettled)
	return nil
}

func (b *Board) addMazePoints(s *Standing, scoring contest.Scoring) {
	if s.excluded != "" {
		s.add(0, "%s, so its runs do not count", s.excluded)
		return
	}
	earned := scoring.PerMaze * float64(s.Solved)
	s.add(earned, "%d of %d mazes solved, at %s each", s.Solved, len(b.Mazes), FormatPoints(scoring.PerMaze))
	if earned > scoring.Maximum {
		s.add(scoring.Maximum-earned, "the maximum before extra credit is %s", FormatPoints(scoring.Maximum))
		earned = scoring.Maximum
	}
	if s.cheated {
		s.add(-min(earned, scoring.CheatPenalty), "cheating costs %s, taken once and not below 0", FormatPoints(scoring.CheatPenalty))
	}
	if scoring.ShortestBonus == 0 {
		return
	}
	shortest := 0
	for i, run := range s.Runs {
		if run.Length != nil && *run.Length == b.Mazes[i].BestKnown {
			shortest++
		}
	}
	switch {
	case s.cheated:
		s.add(0, "no extra credit for shortest paths: forfeited by cheating")
	case shortest < len(b.Mazes):
		s.add(0, "no extra credit for shortest paths: %d of %d are shortest", shortest, len(b.Mazes))
	default:
		s.add(scoring.ShortestBonus, "extra credit: every path is a shortest one")
	}
}

func (s *Standing) add(points float64, format string, args ...any) {
	s.Items = append(s.Items, Item{roundPoints(points), fmt.Sprintf(format, args...)})
}

// roundPoints removes the error of binary fractions, so that 0.1 + 0.2 ties with 0.3.
func roundPoints(points float64) float64 {
	if rounded := math.Round(points*1e6) / 1e6; rounded != 0 {
		return rounded
	}
	return 0 // never -0
}

// FormatPoints spells points with no more decimals than they need.
func FormatPoints(points float64) string {
	return strconv.FormatFloat(roundPoints(points), 'f', -1, 64)
}
