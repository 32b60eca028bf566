package standings

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/text"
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
			return fmt.Errorf("%s: adjustment %d: %w%s", contest.FileName, i+1, err, text.AdviceFor(a.Entry))
		}
		adjustments[entry.Name] = append(adjustments[entry.Name], a)
	}

	for i := range b.Standings {
		s := &b.Standings[i]
		s.cheated = s.cheated || slices.ContainsFunc(adjustments[s.Entry], func(a contest.Adjustment) bool { return a.Cheated })
		s.Points = new(0.0)
		b.addMazePoints(s, f.Scoring)
	}
	class := b.pairStudents(f.Roster, names, resolved)
	bonusKnown := f.Scoring.SpeedBonus == 0 || b.awardSpeedBonus(class, f)
	for i := range b.Standings {
		s := &b.Standings[i]
		for _, a := range adjustments[s.Entry] {
			s.addItem(a.Points, "adjustment: %s", cmp.Or(a.Reason, "no reason given"))
		}
	}
	b.grade(class, bonusKnown)
	if !b.Complete && f.Scoring.SpeedBonus > 0 {
		b.warn("speed bonuses may still change")
	}
	return nil
}

func (b *Board) addMazePoints(s *Standing, scoring contest.Scoring) {
	if s.excluded != "" {
		s.addItem(0, "%s, so its runs do not count", s.excluded)
		return
	}
	earned := scoring.PerMaze * float64(s.Solved)
	s.addItem(earned, "%d of %d mazes solved, at %s each", s.Solved, len(b.Mazes), FormatPoints(scoring.PerMaze))
	if earned > scoring.Maximum {
		s.addItem(scoring.Maximum-earned, "the maximum before extra credit is %s", FormatPoints(scoring.Maximum))
		earned = scoring.Maximum
	}
	if s.cheated {
		s.addItem(-min(earned, scoring.CheatPenalty), "cheating costs %s, taken once and not below 0", FormatPoints(scoring.CheatPenalty))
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
		s.addItem(0, "no extra credit for shortest paths: forfeited by cheating")
	case shortest < len(b.Mazes):
		s.addItem(0, "no extra credit for shortest paths: %d of %d are shortest", shortest, len(b.Mazes))
	default:
		s.addItem(scoring.ShortestBonus, "extra credit: every path is a shortest one")
	}
}
