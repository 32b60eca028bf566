package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/store/record"
)

// awardSpeedBonus gives each maze's bonus to the fastest entry with an eligible
// member. Students with an A are out from the start. Then every holder whose
// bonuses together leave their letter unchanged drops out, until nobody does.
// It returns false if the timing that it needs is missing.
func (b *Board) awardSpeedBonus(class []*student, sc *Scorer) bool {
	rankings, ok := b.speedRankings(sc)
	if !ok {
		b.Complete = false
		b.warn("these standings are incomplete: the speed bonus awaits its timing; `mazejudge run` takes it")
		return false
	}
	// letter is 0 for an A, and -1 below the last cut-off.
	letter := func(s *student, bonus float64) int {
		if s.standing != nil {
			bonus = sc.afterPenalty(s.standing, bonus)
		}
		percent := roundPoints(*s.Percent + bonus*sc.Scoring.PercentPerPoint)
		return slices.IndexFunc(sc.Scoring.Cutoffs, func(cutoff float64) bool { return percent >= cutoff })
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
				held[r[i].Standing] += sc.Scoring.SpeedBonus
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

	ranked := map[*Standing]bool{}
	for i, r := range rankings {
		r.addItems(b.Mazes[i].Name, sc.Scoring.SpeedBonus)
		for _, s := range r {
			ranked[s.Standing] = true
		}
	}
	b.warnOfFasterVersions(rankings, sc)
	for i := range b.Standings {
		s := &b.Standings[i]
		switch {
		case s.SpeedBonus > 0:
			for _, reason := range s.ineligibleReasons() {
				s.Notes = append(s.Notes, "the speed bonus goes only to eligible members: "+reason)
			}
			continue
		case s.Solved == 0:
			s.unawarded = "no maze is solved"
		case sc.Scoring.FastestByTime && !ranked[s]:
			s.unawarded = "the entry could not be timed"
		default:
			s.unawarded = "fastest on no maze"
		}
		s.addItem(0, noSpeedBonus, s.whyNoBonus())
	}
	return true
}

const (
	noSpeedBonus = "no speed bonus: %s"
	untimed      = "its timing is still to come"
)

// whyNoBonus says why an entry has no speed bonus. It may tell of each member's course grade.
func (s *Standing) whyNoBonus() string {
	if s.excluded != "" || s.eligible() {
		return cmp.Or(s.excluded, s.unawarded, untimed)
	}
	return strings.Join(s.ineligibleReasons(), "; ")
}

// whyNoBonus says why a student has no speed bonus, given what they earned.
// It tells nothing of a rival, or of another member of their group.
func (s *student) whyNoBonus(own Standing) string {
	switch {
	case own.excluded != "":
		return own.excluded
	case s.standing.excluded != "" || own.versionID != s.standing.versionID:
		return "only the version that counts for the whole group competes for it"
	}
	return cmp.Or(s.ineligible, s.standing.unawarded, untimed)
}

// addItems credits the winners, and tells every entry that was as fast why it got no bonus.
func (r speedRanking) addItems(maze string, bonus float64) {
	winners := r.winners()
	var item Item // A whole class may tie, and then shares one.
	for i, s := range r {
		_, wins := slices.BinarySearch(winners, i)
		switch {
		case wins:
			how := "fastest"
			if !r.tied(r[0], s) {
				how = "fastest eligible"
			}
			if item.Reason == "" || s.times != nil {
				if len(winners) > 1 {
					how = "tied for " + how
				}
				item = Item{roundPoints(bonus), fmt.Sprintf("speed bonus on maze %s: %s (%s)", maze, how, s)}
			}
			s.SpeedBonus = roundPoints(s.SpeedBonus + bonus)
			s.add(item)
		case winners == nil || i < winners[0] || r.tied(r[winners[0]], s):
			s.addItem(0, "speed bonus on maze %s (%s) passed by: %s", maze, s, strings.Join(s.ineligibleReasons(), "; "))
		}
	}
}

// warnOfFasterVersions names the best of an entry's versions that lost the choice, but might be
// worth more with the speed bonus. Letting it count would take points from others.
func (b *Board) warnOfFasterVersions(rankings []speedRanking, sc *Scorer) {
	for i := range b.Standings {
		s := &b.Standings[i]
		if len(s.contenders) < 2 || s.excluded != "" || !s.eligible() || sc.Scoring.FastestByTime {
			continue
		}
		var best *Standing
		now := sc.afterPenalty(s, *s.Points)
		most := now
		for _, other := range s.contenders {
			if other.versionID == s.versionID || other.cheated {
				continue
			}
			points := *other.Points
			for m, result := range other.Results {
				rival := slices.IndexFunc(rankings[m], func(r speed) bool { return r.Standing != s && r.eligible() })
				if result.accepted() && (rival < 0 || float64(result.length) <= rankings[m][rival].cost) {
					points += sc.Scoring.SpeedBonus
				}
			}
			// Ties go as in Outdoes, so a server has not forgotten the one that is named.
			if worth := sc.afterPenalty(&other, points); worth > most || worth == most && best != nil && sc.compareWorth(other, *best) > 0 {
				best, most = &other, worth
			}
		}
		if best != nil {
			b.warn("with its speed bonuses, %s@%d may be worth %s points, against %s for the version that counts; `mazejudge remove %s@%d` sets that one aside",
				s.Entry, best.Version, FormatPoints(most), FormatPoints(now), s.Entry, s.Version)
		}
	}
}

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

// A speedRanking is the entries that solved one maze, fastest first. If steps count, it leaves out those that cannot matter.
type speedRanking []speed

// speedRankings returns one ranking for each maze, or false if the timing that they need is missing.
func (b *Board) speedRankings(sc *Scorer) ([]speedRanking, bool) {
	timings := groupSamples(sc.Timing.Samples)
	rankings := make([]speedRanking, len(sc.mazes.counted))
	var certain []*Standing // to stay eligible
	for j := range b.Standings {
		s := &b.Standings[j]
		if s.excluded == "" && !s.cheated && slices.ContainsFunc(s.students, func(m *student) bool { return !m.unlisted && m.Percent == nil }) {
			certain = append(certain, s)
		}
	}
	for i, m := range sc.mazes.counted {
		// Whoever is slower than two such entries can neither win, nor be the winner's nearest rival.
		first, second := int32(math.MaxInt32), int32(math.MaxInt32)
		for _, s := range certain {
			if r := s.Results[i]; r.accepted() {
				first, second = min(first, r.length), min(second, max(first, r.length))
			}
		}
		position := slices.IndexFunc(sc.Timing.Cases, func(c record.Case) bool { return c.Digest == m.Digest })
		for j := range b.Standings {
			s := &b.Standings[j]
			var samples *series
			if position >= 0 && sc.Timing.RoundID == sc.Round.ID && timings[s.versionID] != nil {
				samples = timings[s.versionID].cases[position]
			}
			// An entry that failed a repeat has no time, nor has one that ran elsewhere.
			switch {
			case s.excluded != "" || !s.Results[i].accepted():
			case !sc.Scoring.FastestByTime && s.Results[i].length > second:
			case !sc.Scoring.FastestByTime:
				rankings[i] = append(rankings[i], speed{s, float64(s.Results[i].length), nil})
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
func (sc *Scorer) NeedsTiming(b Board) bool {
	if !sc.Scoring.FastestByTime || sc.Scoring.SpeedBonus == 0 {
		return false
	}
	_, ok := b.speedRankings(sc)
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
