package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Scorer derives everything that follows from some facts. It never changes, and is safe for concurrent use.
type Scorer struct {
	Facts
	mazes   *mazeList
	decided decisions
}

// A mazeList is the mazes of a round, divided into those that count and those that are void.
type mazeList struct {
	counted   []record.Case
	positions []int // of the counted ones in the round
	void      []string
	hidden    bool
	costs     bool // see Measure
}

// New returns the Scorer of some facts. It fails only when an adjustment, a mark or a weight is for nobody or nothing.
func New(f Facts) (*Scorer, error) {
	sc := &Scorer{Facts: f, mazes: &mazeList{hidden: f.Hidden, costs: f.Rules.Measure.Costs}}
	var err error
	if f.Rules.HasPoints {
		if sc.decided, err = f.decide(); err != nil {
			return nil, err
		}
	}
	all := f.Round.Mazes
	for _, w := range f.Scoring.Weights {
		if len(all) > 0 && !slices.ContainsFunc(all, func(m record.Case) bool { return m.Name == w.Maze }) {
			return nil, fmt.Errorf("%s: scoring.weights: no maze is named %q; the first is %q and the last %q. Correct the name, or remove the weight if its maze is gone",
				contest.FileName, w.Maze, all[0].Name, all[len(all)-1].Name)
		}
	}
	for i, m := range all {
		if f.Scoring.Weight(m.Name) == 0 {
			sc.mazes.void = append(sc.mazes.void, m.Name)
		} else {
			sc.mazes.positions = append(sc.mazes.positions, i)
		}
	}
	if len(all) > 0 && len(sc.mazes.void) == len(all) {
		return nil, fmt.Errorf("%s: scoring.weights: every maze has the weight 0, so none would count; give one a higher weight", contest.FileName)
	}
	sc.mazes.counted = counted(sc.mazes, all)
	return sc, nil
}

// counted returns those of the values, one for each maze of the round, that belong to mazes that count.
func counted[T any](mazes *mazeList, all []T) []T {
	if all == nil {
		return make([]T, len(mazes.positions))
	} else if mazes.void == nil {
		return all
	}
	kept := make([]T, len(mazes.positions))
	for i, position := range mazes.positions {
		kept[i] = all[position]
	}
	return kept
}

// CountedMazes returns the mazes of the round that are not void.
func (sc *Scorer) CountedMazes() []record.Case { return sc.mazes.counted }

// totals returns a version's results and their sums.
func (sc *Scorer) totals(name string, v record.Version, results Results) Standing {
	s := Standing{Entry: name, Version: v.Number, Language: v.Language, Prebuilt: v.Form == record.Prebuilt,
		Notes: slices.Concat(v.Notes, v.BuildNotes), Results: counted(sc.mazes, results.ByCase),
		mazes: sc.mazes, reader: results.Reader, versionID: v.ID, origin: v.Origin, form: v.Form}
	if v.SourceBytes > 0 {
		s.SourceBytes = new(v.SourceBytes)
	}
	for _, r := range s.Results {
		switch r.Verdict() {
		case record.Accepted:
			s.Solved++
			if !r.scored || !sc.Hidden {
				s.Length += int(r.length)
			}
			if r.scored {
				s.Score = roundPoints(s.Score + r.value)
			}
		case Pending, record.JudgeError:
			s.Incomplete = true
		}
	}
	if sc.mazes.costs {
		s.Cost = new(s.Metric())
	}
	s.cheated = slices.ContainsFunc(results.ByCase, isCheat) // on a void maze too
	return s
}

func isCheat(r Result) bool { return r.Verdict() == record.Cheated }

// Alone returns what some results of a version earn by themselves, whenever it came and whatever staff have decided.
func (sc *Scorer) Alone(entry string, v record.Version, results Results) Standing {
	s := sc.totals(entry, v, results)
	if sc.Rules.HasPoints {
		sc.addMazePoints(&s)
	}
	return s
}

// Unranked returns the results of any one version, without rank or points.
func (sc *Scorer) Unranked(entry record.Entry, v record.Version) Standing {
	s := sc.totals(entry.Name, v, sc.Results(entry.ID, v.ID))
	s.Late = sc.Lateness(entry, v).IsLate()
	return s
}

// Lateness returns how late a version of an entry is.
func (sc *Scorer) Lateness(entry record.Entry, v record.Version) Lateness {
	return sc.lateness(entry, v, sc.decided.byEntry[entry.Name].daysLate)
}

// Choose returns which version of an entry counts: the newest that was neither removed
// nor late or, where late work is accepted, the one that is worth most after its penalty.
func (sc *Scorer) Choose(entry record.Entry) Choice {
	s := sc.standing(entry, nil)
	return Choice{s.Version, s.excluded == "", s.lateness.IsLate(), s.excluded == awaitsTime}
}

const (
	afterDeadline = "handed in after the deadline"
	awaitsTime    = "when it was handed in is not known yet"
	awaitsDays    = "late, but by how many days is not known"
)

// standing returns the results of the version that counts, with the points that
// it earns by itself. Days, if not nil, overrules the entry's days_late.
func (sc *Scorer) standing(entry record.Entry, days *int) Standing {
	days = cmp.Or(days, sc.decided.byEntry[entry.Name].daysLate)
	newest := sc.newestHandedIn(entry)
	choice, isGiven := sc.Choices[entry.Name]
	var s Standing
	if isGiven {
		s = sc.version(entry, versionNumbered(entry, choice.Version), days)
		s.Late = choice.Late
	} else {
		s, choice.Counts = sc.choose(entry, days)
		newestIsLate := sc.lateness(entry, newest, days).IsLate()
		s.Late = newestIsLate || s.lateness.IsLate()
		if newestIsLate && s.versionID != newest.ID {
			s.LateVersion = newest.Number
		}
	}

	switch {
	case entry.Disqualified != "":
		s.exclude(disqualified)
	case choice.Counts && s.versionID == newest.ID:
	case choice.Counts && sc.Late.Accepted && sc.ChosenVersion(entry.Name) != s.Version:
		s.Notes = append(s.Notes, fmt.Sprintf("version %d counts, since no other is worth more after its penalty", s.Version))
	case choice.Counts && s.LateVersion > 0:
		s.Notes = append(s.Notes, fmt.Sprintf("version %d came after the deadline, so version %d counts", newest.Number, s.Version))
	case choice.Counts:
	case choice.Undated || s.undecided && s.lateness.undated():
		s.exclude(awaitsTime)
	case s.undecided:
		s.exclude(awaitsDays)
	case sc.Late.Accepted && s.DaysLate > sc.Late.MostDays:
		s.exclude(fmt.Sprintf("handed in %s, and the most allowed is %d", s.lateness, sc.Late.MostDays))
	default:
		s.exclude(afterDeadline)
	}
	return s
}

// choose returns the version that counts, or else the newest and false. The
// result is undecided if it depends on days late that nobody has given.
func (sc *Scorer) choose(entry record.Entry, days *int) (Standing, bool) {
	possible := sc.possible(entry, days)
	if len(possible) == 0 {
		return sc.version(entry, sc.newestHandedIn(entry), days), false
	}

	var versions []Standing
	for _, v := range possible {
		s := sc.version(entry, v, days)
		s.undecided = s.lateness.Unknown && sc.enforces(entry.Name)
		versions = append(versions, s)
	}
	// A version of unknown lateness has no penalty yet, so if it does not win now, it never will.
	best := slices.MaxFunc(versions, sc.compareWorth)
	for _, other := range versions {
		best.Incomplete = best.Incomplete || other.Incomplete
	}
	best.contenders = versions
	return best, !best.undecided
}

// compareWorth orders an entry's versions by their points after the penalty. Of
// equals, the better is the less late, the one that ranks higher, or the newer.
// The speed bonus is left out, since it depends on which versions of the rivals count.
func (sc *Scorer) compareWorth(a, b Standing) int {
	worth := func(s Standing) float64 { return s.merit(sc.afterPenalty(&s, *s.Points)) }
	delay := func(s Standing) int {
		if s.undecided {
			return math.MaxInt
		}
		return s.DaysLate
	}
	return cmp.Or(cmp.Compare(worth(a), worth(b)), cmp.Compare(delay(b), delay(a)), compareResults(&a, &b))
}

// Outdoes reports whether one version of an entry is chosen before another that is as late, whatever
// their penalty, and would earn every speed bonus that the other would. Both are as Alone gives them.
func (sc *Scorer) Outdoes(a, b *Standing) bool {
	if sc.Scoring.SpeedBonus > 0 && !sc.Scoring.FastestByTime {
		for i, r := range b.Results {
			if r.accepted() && (!a.Results[i].accepted() || a.Results[i].length > r.length) {
				return false
			}
		}
	}
	return a.merit(*a.Points) >= b.merit(*b.Points) && a.cheated == b.cheated && compareResults(a, b) > 0
}

func compareResults(a, b *Standing) int {
	return cmp.Or(cmp.Compare(a.Solved, b.Solved), cmp.Compare(b.cost(), a.cost()), cmp.Compare(a.Version, b.Version))
}

// version returns the results of one version, with its lateness and the points that it earns by itself.
func (sc *Scorer) version(entry record.Entry, v record.Version, days *int) Standing {
	s := sc.totals(entry.Name, v, sc.Results(entry.ID, v.ID))
	original := Original(entry, v)
	s.entry, s.lateness = entry, sc.lateness(entry, v, days)
	s.origin, s.ownerInDoubt = original.Origin, original.OwnerInDoubt
	if sc.enforces(entry.Name) {
		s.DaysLate = s.lateness.Days
	}
	if sc.Rules.HasPoints {
		s.cheated = s.cheated || sc.decided.byEntry[entry.Name].cheated
		sc.addMazePoints(&s)
	}
	return s
}
