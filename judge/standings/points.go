package standings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/store/record"
)

// score completes the entries' points and gives every student a grade:
//
//	earned = max(0, min(maximum, points for mazes) − penalty for cheating) + extra credit
//	grade  = earned − penalty for lateness + adjustments
func (b *Board) score(sc scorer) {
	names, resolved := sc.directory()
	class := b.pairStudents(sc.Roster, names, resolved)
	bonusKnown := sc.Scoring.SpeedBonus == 0 || b.awardSpeedBonus(class, sc.Facts)
	b.grade(sc, class, bonusKnown)
	for i := range b.Standings {
		sc.settle(&b.Standings[i], sc.decided.byEntry[b.Standings[i].Entry])
	}
	b.warnOfDecisions(sc, class)
	if !b.Complete && sc.Scoring.SpeedBonus > 0 {
		b.warn("speed bonuses may still change")
	}
}

// addMazePoints gives s the points that do not depend on its rivals.
func (sc scorer) addMazePoints(s *Standing) {
	scoring := sc.Scoring
	s.Points = new(0.0)
	s.addItem(scoring.PerMaze*float64(s.Solved), "%d of %d mazes solved, at %s each", s.Solved, len(s.Runs), FormatPoints(scoring.PerMaze))
	shortest := 0
	for i, run := range s.Runs {
		weight := scoring.Weight(run.Maze)
		switch {
		case run.Verdict == record.Accepted && weight != 1:
			s.addItem(scoring.PerMaze*(weight-1), "maze %s has the weight %s", run.Maze, FormatPoints(weight))
		case run.Credit > 0:
			s.addItem(scoring.PerMaze*weight*run.Credit, "partial credit on maze %s: %.3g%% of its %s points", run.Maze, 100*run.Credit, FormatPoints(scoring.PerMaze*weight))
		}
		if run.Length != nil && *run.Length == sc.Round.Mazes[i].Best {
			shortest++
		}
	}
	if *s.Points > scoring.Maximum {
		s.addItem(scoring.Maximum-*s.Points, "the maximum before extra credit is %s", FormatPoints(scoring.Maximum))
	}
	if s.cheated {
		s.addItem(-min(*s.Points, scoring.CheatPenalty), "cheating costs %s, taken once and not below 0", FormatPoints(scoring.CheatPenalty))
	}
	switch {
	case scoring.ShortestBonus == 0:
	case s.cheated:
		s.addItem(0, "no extra credit for shortest paths: forfeited by cheating")
	case shortest < len(s.Runs):
		s.addItem(0, "no extra credit for shortest paths: %d of %d are shortest", shortest, len(s.Runs))
	default:
		s.addItem(scoring.ShortestBonus, "extra credit: every path is a shortest one")
	}
}

// settle takes the penalty for lateness from what s has earned, and applies a
// decision. It returns the sum of the adjustments, or what a final grade changed.
func (sc scorer) settle(s *Standing, d decision) (adjusted float64) {
	if s.excluded == disqualified {
		return 0
	}
	penalised := s.excluded == "" && s.DaysLate > 0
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
	if *s.Points < 0 && (penalised || s.excluded != "") {
		s.addItem(-*s.Points, "work that is late or does not count gets no less than 0")
	}
	return adjusted
}

// CountedMazes returns the mazes of the round that are not void.
func (f Facts) CountedMazes() []record.Maze {
	return slices.DeleteFunc(slices.Clone(f.Round.Mazes), func(m record.Maze) bool { return f.Scoring.Weight(m.Name) == 0 })
}

// weigh checks that the weights name the round's mazes, and lists the void ones.
func (b *Board) weigh(f Facts) error {
	mazes := f.Round.Mazes
	for _, w := range f.Scoring.Weights {
		switch {
		case len(mazes) == 0:
		case !slices.ContainsFunc(mazes, func(m record.Maze) bool { return m.Name == w.Maze }):
			return fmt.Errorf("%s: scoring.weights: no maze is named %q; the first is %q and the last %q. Correct the name, or remove the weight if its maze is gone", contest.FileName, w.Maze, mazes[0].Name, mazes[len(mazes)-1].Name)
		case w.Weight == 0:
			b.Void = append(b.Void, w.Maze)
		}
	}
	if b.Void != nil && len(b.Void) == len(mazes) {
		return fmt.Errorf("%s: scoring.weights: every maze is void", contest.FileName)
	} else if b.Void != nil {
		b.Rule += fmt.Sprintf(" Void, and left out: maze %s.", strings.Join(b.Void, ", "))
	}
	return nil
}
