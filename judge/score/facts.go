package score

import (
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store/record"
)

// Facts are everything that a Board is derived from.
type Facts struct {
	Name        string
	Rules       Rules
	Scoring     contest.Scoring
	Deadline    time.Time            // zero for none
	Timezone    *time.Location       // nil if it is not set
	Excused     []string             // the entries that it does not apply to
	Deadlines   map[string]time.Time // entries' own, by name
	Late        contest.LatePolicy
	Adjustments []contest.Adjustment
	Marks       []course.Mark
	Roster      []course.Member // nil for none

	Round   record.Round
	Entries []record.Entry
	Results func(entryID, versionID int64) Results // in Round
	Timing  record.Bench                           // decides the speed bonus if Scoring.FastestByTime

	// These are of a served contest.
	Chosen    map[string][]record.Choice // what each entry's students have asked to count, oldest first
	Published time.Time
	Live      bool // an entry keeps its place until its newer version has a result on every maze

	Choices  map[string]Choice // by entry, if they were made beforehand from facts that are left out here
	Warnings []string          // about the files that the facts were read from
	Hidden   bool              // the board may tell nothing of the mazes
}

// A Choice says which version of an entry stands on the board.
type Choice struct {
	Version int
	Counts  bool // if not, no version does, and this is the newest
	Late    bool // this version came late
	Undated bool // it does not count yet, for want of Moodle's worksheet
}

// IsPractice reports whether a version was uploaded after its entry's last moment, or after publishing. It never counts.
func (f *Facts) IsPractice(entry string, v record.Version) bool {
	return v.IsUpload() && f.IsClosed(entry, v.Received)
}

// IsIneligible reports whether a version is an upload that did not build. It counts only if it is chosen, or no other can.
func IsIneligible(v record.Version) bool { return v.IsUpload() && (v.CompileError || v.Problem != "") }

// ChosenVersion returns the number of the version that an entry's students want to count, or 0.
// Like an upload, a choice made during an extension is void once that is taken back.
func (f *Facts) ChosenVersion(entry string) int {
	for _, c := range slices.Backward(f.Chosen[entry]) {
		if !Passed(f.LastMoment(entry), c.Time) {
			return c.Version
		}
	}
	return 0
}

// offered returns the versions that count unless they are late, oldest first.
func (f *Facts) offered(entry record.Entry) []record.Version {
	last := f.LastMoment(entry.Name)
	return without(entry.Versions, func(v *record.Version) bool {
		return v.Removed || v.IsUpload() && (Passed(last, v.Received) || Passed(f.Published, v.Received))
	})
}

// without leaves out some versions. Usually that is none, and then it copies nothing.
func without(versions []record.Version, drop func(*record.Version) bool) []record.Version {
	for i := range versions {
		if !drop(&versions[i]) {
			continue
		}
		kept := versions[:i:i]
		for i++; i < len(versions); i++ {
			if !drop(&versions[i]) {
				kept = append(kept, versions[i])
			}
		}
		return kept
	}
	return versions
}

// possible returns the versions of an entry among which one counts, oldest first: of those
// that came in time, the chosen one, or else the eligible ones, or else all. Without late work, it is the last of them.
func (f *Facts) possible(entry record.Entry, days *int) []record.Version {
	versions := f.offered(entry)
	if f.enforces(entry.Name) {
		mayAsk := f.Rules.HasPoints && f.countsDays(entry.Name)
		versions = without(versions, func(v *record.Version) bool {
			l := f.lateness(entry, *v, days)
			return l.Days > f.Late.MostDays || l.Unknown && !l.undated() && !mayAsk
		})
	}
	chosen := f.ChosenVersion(entry.Name)
	if i := slices.IndexFunc(versions, func(v record.Version) bool { return v.Number == chosen }); i >= 0 {
		return versions[i : i+1]
	}
	eligible := without(versions, func(v *record.Version) bool {
		return IsIneligible(*v) || f.Live && !f.Results(entry.ID, v.ID).complete(len(f.Round.Mazes))
	})
	if len(eligible) > 0 {
		versions = eligible
	}
	if !f.Late.Accepted {
		return versions[max(0, len(versions)-1):]
	}
	return versions
}

// Contenders returns the versions of an entry that must be judged: all that
// could count, and the newest, which a grader may want to see even if it is late.
func (f *Facts) Contenders(entry record.Entry) []record.Version {
	offered := f.offered(entry)
	if len(offered) == 0 || f.Late.Accepted || slices.ContainsFunc(f.Marks, func(m course.Mark) bool { return m.DaysLate != nil }) {
		return offered
	}
	return slices.CompactFunc(slices.Concat(f.possible(entry, nil), offered[len(offered)-1:]), func(a, b record.Version) bool { return a.ID == b.ID })
}

// newestHandedIn is Newest without practice, which does not make an entry late.
func (f *Facts) newestHandedIn(entry record.Entry) record.Version {
	if offered := f.offered(entry); len(offered) > 0 {
		return offered[len(offered)-1]
	}
	return Newest(entry)
}

// Newest returns an entry's newest version that was not removed, if it has one.
func Newest(entry record.Entry) record.Version {
	for _, v := range slices.Backward(entry.Versions) {
		if !v.Removed {
			return v
		}
	}
	return entry.Versions[len(entry.Versions)-1]
}

func versionNumbered(entry record.Entry, number int) record.Version {
	return entry.Versions[slices.IndexFunc(entry.Versions, func(v record.Version) bool { return v.Number == number })]
}

// Original returns the version that v corrects and whose time it keeps, or else v.
func Original(entry record.Entry, v record.Version) record.Version {
	for v.Corrects > 0 {
		v = *entry.Version(v.Corrects)
	}
	return v
}

// isGraded reports whether an entry gives its students a grade, if only 0.
func isGraded(entry record.Entry) bool {
	return entry.Status == record.Competing || entry.Disqualified != ""
}
