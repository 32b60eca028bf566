package standings

import (
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/store/record"
)

// warnOfLateness says where the time at which work was handed in is missing, or may be wrong.
func (b *Board) warnOfLateness(sc scorer) {
	var undecided, packed, undated, byClock, disputed, cheated []string
	for _, s := range b.Standings {
		v := dated(s.entry, versionNumbered(s.entry, s.Version))
		if !s.cheated && slices.ContainsFunc(s.contenders, func(other Standing) bool { return other.cheated }) {
			cheated = append(cheated, s.Entry)
		}
		switch source := s.lateness.Source; {
		case !sc.enforces(s.Entry) || s.excluded == disqualified:
		case s.undecided && sc.decided.byEntry[s.Entry].final == nil:
			undecided = append(undecided, s.Entry)
		case source == FromFiles && v.Packed:
			packed = append(packed, s.Entry)
		case source == "" && strings.HasPrefix(v.Place, "moodle:") && sc.CountsDays(s.Entry):
			undated = append(undated, s.Entry)
		case source == FromWorksheet && v.Worksheet.LateBy == nil && s.lateness.IsLate():
			byClock = append(byClock, s.Entry)
		case source == FromWorksheet && sc.clockDiffers(s, *v.Worksheet):
			disputed = append(disputed, s.Entry)
		}
	}
	b.Complete = b.Complete && undecided == nil
	warn := func(names []string, format string) {
		if names != nil {
			b.warn(format, strings.Join(names, ", "))
		}
	}
	warn(undecided, "how many days late is the work of %s? Canvas says only that work is late, and its download holds only the newest attempt. "+
		"There is no grade until the marks file (`adjustments` in contest.toml) gives days_late; to let an earlier attempt count, judge a download that holds it")
	warn(packed, "the times inside a zip or tar archive decide whether %s met the deadline, and an entrant controls the times in their own archive")
	warn(undated, "Moodle's download holds no times, so the version that counts is taken as on time for %s; `mazejudge grades --gradebook WORKSHEET` reads and stores the times")
	warn(byClock, "Moodle calls nobody late, but the worksheet's times, read in the deadline's time zone, make %s late; days_late in the marks file overrules that")
	warn(disputed, "Moodle's due date or time zone is not that of the deadline for %s; the lateness that Moodle states counts, unless the marks file gives days_late")
	warn(cheated, "a version that does not count has the verdict cheated: %s")
}

func (sc scorer) clockDiffers(s Standing, row record.WorksheetRow) bool {
	days, ok := sc.byWorksheetClock(s.Entry, row)
	return ok && days != s.lateness.Days
}

// warnOfFasterVersions names each version that lost the choice, but might be worth
// more with the speed bonus. Letting it count would take points from others.
func (b *Board) warnOfFasterVersions(rankings []speedRanking, f Facts) {
	for i := range b.Standings {
		s := &b.Standings[i]
		for _, other := range s.contenders {
			if other.versionID == s.versionID || other.cheated || s.excluded != "" || !s.eligible() || f.Scoring.FastestByTime {
				continue
			}
			points := *other.Points
			for m, run := range other.Runs {
				rival := slices.IndexFunc(rankings[m], func(r speed) bool { return r.Standing != s && r.eligible() })
				if run.Length != nil && (rival < 0 || float64(*run.Length) <= rankings[m][rival].cost) {
					points += f.Scoring.SpeedBonus
				}
			}
			if worth, now := f.afterPenalty(&other, points), f.afterPenalty(s, *s.Points); worth > now {
				b.warn("with its speed bonuses, %s@%d may be worth %s points, against %s for the version that counts; `mazejudge remove %s@%d` sets that one aside",
					s.Entry, other.Version, FormatPoints(worth), FormatPoints(now), s.Entry, s.Version)
			}
		}
	}
}
