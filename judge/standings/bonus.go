package standings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/store/record"
)

// A race is the entries that solved one maze, fastest first.
type race struct {
	maze    string
	runners []*Standing
	tied    func(a, b *Standing) bool
	figure  func(*Standing) string
}

// winners returns the fastest of the runners that are in, and those tied with it.
func (r race) winners(in func(*Standing) bool) []*Standing {
	var winners []*Standing
	for _, s := range r.runners {
		if in(s) && (winners == nil || r.tied(winners[0], s)) {
			winners = append(winners, s)
		}
	}
	return winners
}

// awardSpeedBonus gives each maze's bonus to the fastest entry with an eligible
// member. Students with an A are out from the start. Then every holder whose
// bonuses together leave their letter unchanged drops out, until nobody does.
// It returns false if the timing that it needs is missing.
func (b *Board) awardSpeedBonus(class []*student, f Facts) bool {
	races, ok := b.races(f)
	if !ok {
		b.Complete = false
		b.warn("these standings are incomplete: the speed bonus awaits its timing; `mazejudge run` takes it")
		return false
	}
	groups := map[*Standing][]*student{}
	for _, s := range class {
		groups[s.standing] = append(groups[s.standing], s)
		switch {
		case s.standing != nil && s.standing.cheated:
			s.barred = "it is forfeited by cheating"
		case s.unlisted:
			s.barred = "the entry is not on the roster"
		case s.Percent != nil && letter(*s.Percent, f.Scoring.Cutoffs) == 0:
			s.barred = s.Student + " already has an A"
		}
	}
	eligible := func(entry *Standing) bool {
		return slices.ContainsFunc(groups[entry], func(s *student) bool { return s.barred == "" })
	}

	for dropped := true; dropped; {
		held := map[*Standing]float64{}
		for _, r := range races {
			for _, winner := range r.winners(eligible) {
				held[winner] += f.Scoring.SpeedBonus
			}
		}
		dropped = false
		for _, s := range class {
			if bonus := held[s.standing]; bonus > 0 && s.barred == "" && !s.helpedBy(bonus, f.Scoring) {
				s.barred = fmt.Sprintf("%s points would leave the letter grade of %s unchanged", FormatPoints(bonus), s.Student)
				dropped = true
			}
		}
	}

	for _, r := range races {
		r.itemise(r.winners(eligible), groups, f.Scoring.SpeedBonus)
	}
	for i := range b.Standings {
		s := &b.Standings[i]
		switch {
		case s.SpeedBonus > 0:
			for _, member := range groups[s] {
				if member.barred != "" {
					s.Notes = append(s.Notes, "the speed bonus goes only to eligible members: "+member.barred)
				}
			}
		case s.Solved > 0 && eligible(s):
			s.add(0, "no speed bonus: fastest on no maze")
		}
	}
	return true
}

func (s *student) helpedBy(bonus float64, scoring contest.Scoring) bool {
	return s.Percent == nil ||
		letter(*s.Percent+bonus*scoring.PercentPerPoint, scoring.Cutoffs) != letter(*s.Percent, scoring.Cutoffs)
}

// itemise credits the winners, and tells everyone who was as fast why the bonus passed them by.
func (r race) itemise(winners []*Standing, groups map[*Standing][]*student, bonus float64) {
	for _, s := range r.runners {
		if slices.Contains(winners, s) {
			how := "fastest"
			if !r.tied(r.runners[0], s) {
				how = "fastest eligible"
			}
			if len(winners) > 1 {
				how = "tied for " + how
			}
			s.SpeedBonus = roundPoints(s.SpeedBonus + bonus)
			s.add(bonus, "speed bonus on maze %s: %s (%s)", r.maze, how, r.figure(s))
			continue
		}
		if len(winners) > 0 && slices.Index(r.runners, s) > slices.Index(r.runners, winners[0]) && !r.tied(winners[0], s) {
			continue
		}
		var reasons []string
		for _, member := range groups[s] {
			reasons = append(reasons, member.barred)
		}
		s.add(0, "speed bonus on maze %s (%s) passed by: %s", r.maze, r.figure(s), strings.Join(slices.Compact(reasons), "; "))
	}
}

// races returns a race for each maze, or false if the timing that they need is missing.
func (b *Board) races(f Facts) ([]race, bool) {
	times := groupSamples(f.Timing.Samples)
	var races []race
	for i, m := range f.Round.Mazes {
		r := race{maze: m.Name}
		for j := range b.Standings {
			if s := &b.Standings[j]; s.excluded == "" && s.Runs[i].Verdict == record.Accepted {
				r.runners = append(r.runners, s)
			}
		}
		if !f.Scoring.FastestByTime {
			r.bySteps(i)
		} else if !r.byTime(f, m, times) {
			return nil, false
		}
		races = append(races, r)
	}
	return races, true
}

func (r *race) bySteps(maze int) {
	steps := func(s *Standing) int { return *s.Runs[maze].Length }
	slices.SortStableFunc(r.runners, func(a, b *Standing) int { return cmp.Compare(steps(a), steps(b)) })
	r.tied = func(a, b *Standing) bool { return steps(a) == steps(b) }
	r.figure = func(s *Standing) string { return fmt.Sprintf("%d steps", steps(s)) }
}

func (r *race) byTime(f Facts, m record.Maze, times map[int64]*timing) bool {
	position := slices.IndexFunc(f.Timing.Cases, func(c record.Maze) bool { return c.Digest == m.Digest })
	of := map[*Standing]*series{}
	for _, s := range r.runners {
		if t := times[s.versionID]; t != nil && position >= 0 && f.Timing.RoundID == f.Round.ID {
			of[s] = t.cases[position]
		}
		if s.form != record.Answers && (of[s] == nil || of[s].last.Verdict == record.JudgeError) {
			return false
		}
	}
	// An entry that failed a repeat has no time, nor has one that ran elsewhere.
	r.runners = slices.DeleteFunc(r.runners, func(s *Standing) bool { return !of[s].timed() })
	slices.SortStableFunc(r.runners, func(a, b *Standing) int { return cmp.Compare(of[a].median(), of[b].median()) })
	level := significance(len(r.runners))
	r.tied = func(a, b *Standing) bool { return !distinguishable(of[a].times, of[b].times, level) }
	r.figure = func(s *Standing) string { return fmt.Sprintf("%.2f ms", of[s].median()) }
	return true
}

// NeedsTiming reports whether the speed bonus awaits a benchmark.
func NeedsTiming(f Facts, b Board) bool {
	if !f.Scoring.FastestByTime || f.Scoring.SpeedBonus == 0 {
		return false
	}
	_, ok := b.races(f)
	return !ok
}
