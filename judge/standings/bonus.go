package standings

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/store/record"
)

// A speed is how fast an entry solved a maze.
type speed struct {
	*Standing
	cost  float64   // steps, or the median of times
	times []float64 // nil if steps count
}

func (s speed) String() string {
	if s.times == nil {
		return fmt.Sprintf("%.0f steps", s.cost)
	}
	return fmt.Sprintf("%.2f ms", s.cost)
}

// A speedRanking is the entries that solved one maze, fastest first.
type speedRanking []speed

// speedRankings returns one ranking for each maze, or false if the timing that they need is missing.
func (b *Board) speedRankings(f Facts) ([]speedRanking, bool) {
	timings := groupSamples(f.Timing.Samples)
	rankings := make([]speedRanking, len(f.Round.Mazes))
	for i, m := range f.Round.Mazes {
		position := slices.IndexFunc(f.Timing.Cases, func(c record.Maze) bool { return c.Digest == m.Digest })
		for j := range b.Standings {
			s := &b.Standings[j]
			var samples *series
			if t := timings[s.versionID]; t != nil && position >= 0 && f.Timing.RoundID == f.Round.ID {
				samples = t.cases[position]
			}
			// An entry that failed a repeat has no time, nor has one that ran elsewhere.
			switch {
			case s.excluded != "" || s.Runs[i].Verdict != record.Accepted:
			case !f.Scoring.FastestByTime:
				rankings[i] = append(rankings[i], speed{s, float64(*s.Runs[i].Length), nil})
			case samples.timed():
				rankings[i] = append(rankings[i], speed{s, samples.median(), samples.times})
			case s.form != record.Answers && (samples == nil || samples.last.Verdict == record.JudgeError):
				return nil, false
			}
		}
		slices.SortStableFunc(rankings[i], func(a, b speed) int { return cmp.Compare(a.cost, b.cost) })
	}
	return rankings, true
}

// NeedsTiming reports whether the speed bonus awaits a benchmark.
func NeedsTiming(f Facts, b Board) bool {
	if !f.Scoring.FastestByTime || f.Scoring.SpeedBonus == 0 {
		return false
	}
	f.Round.Mazes = f.CountedMazes()
	_, ok := b.speedRankings(f)
	return !ok
}

func (r speedRanking) tied(a, b speed) bool {
	return a.cost == b.cost || a.times != nil && !distinguishable(a.times, b.times, significance(len(r)))
}

// winners returns the indexes of the fastest eligible entry, and of those tied with it.
func (r speedRanking) winners() (winners []int) {
	for i, s := range r {
		if s.eligible() && (winners == nil || r.tied(r[winners[0]], s)) {
			winners = append(winners, i)
		}
	}
	return winners
}

// awardSpeedBonus gives each maze's bonus to the fastest entry with an eligible
// member. Students with an A are out from the start. Then every holder whose
// bonuses together leave their letter unchanged drops out, until nobody does.
// It returns false if the timing that it needs is missing.
func (b *Board) awardSpeedBonus(class []*student, f Facts) bool {
	rankings, ok := b.speedRankings(f)
	if !ok {
		b.Complete = false
		b.warn("these standings are incomplete: the speed bonus awaits its timing; `mazejudge run` takes it")
		return false
	}
	// letter is 0 for an A, and -1 below the last cut-off.
	letter := func(s *student, bonus float64) int {
		if s.standing != nil {
			bonus = f.afterPenalty(s.standing, bonus)
		}
		percent := roundPoints(*s.Percent + bonus*f.Scoring.PercentPerPoint)
		return slices.IndexFunc(f.Scoring.Cutoffs, func(cutoff float64) bool { return percent >= cutoff })
	}
	for _, s := range class {
		switch {
		case s.standing != nil && s.standing.cheated:
			s.ineligible = "it is forfeited by cheating"
		case s.unlisted:
			s.ineligible = "the entry is not on the roster"
		case s.Percent != nil && letter(s, 0) == 0:
			s.ineligible = s.Student + " already has an A"
		}
	}
	for dropped := true; dropped; {
		held := map[*Standing]float64{}
		for _, r := range rankings {
			for _, i := range r.winners() {
				held[r[i].Standing] += f.Scoring.SpeedBonus
			}
		}
		dropped = false
		for _, s := range class {
			if bonus := held[s.standing]; bonus > 0 && s.ineligible == "" && s.Percent != nil && letter(s, bonus) == letter(s, 0) {
				s.ineligible = fmt.Sprintf("%s points would leave the letter grade of %s unchanged", FormatPoints(bonus), s.Student)
				dropped = true
			}
		}
	}

	for i, r := range rankings {
		r.addItems(b.Mazes[i].Name, f.Scoring.SpeedBonus)
	}
	b.warnOfFasterVersions(rankings, f)
	for i := range b.Standings {
		s := &b.Standings[i]
		if s.SpeedBonus > 0 {
			for _, reason := range s.ineligibleReasons() {
				s.Notes = append(s.Notes, "the speed bonus goes only to eligible members: "+reason)
			}
		} else if s.Solved > 0 && s.eligible() {
			s.addItem(0, "no speed bonus: fastest on no maze")
		}
	}
	return true
}

// addItems credits the winners, and tells every entry that was as fast why it got no bonus.
func (r speedRanking) addItems(maze string, bonus float64) {
	winners := r.winners()
	for i, s := range r {
		switch {
		case slices.Contains(winners, i):
			how := "fastest"
			if !r.tied(r[0], s) {
				how = "fastest eligible"
			}
			if len(winners) > 1 {
				how = "tied for " + how
			}
			s.SpeedBonus = roundPoints(s.SpeedBonus + bonus)
			s.addItem(bonus, "speed bonus on maze %s: %s (%s)", maze, how, s)
		case winners == nil || i < winners[0] || r.tied(r[winners[0]], s):
			s.addItem(0, "speed bonus on maze %s (%s) passed by: %s", maze, s, strings.Join(s.ineligibleReasons(), "; "))
		}
	}
}

// eligible reports whether any of the entry's students can get a speed bonus.
func (s *Standing) eligible() bool {
	return slices.ContainsFunc(s.students, func(member *student) bool { return member.ineligible == "" })
}

func (s *Standing) ineligibleReasons() (reasons []string) {
	for _, member := range s.students {
		if member.ineligible != "" {
			reasons = append(reasons, member.ineligible)
		}
	}
	return slices.Compact(reasons)
}
