package score

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

// A Lateness says how late a version is, whether or not that costs it anything.
type Lateness struct {
	Days    int  // begun since the deadline and its grace
	Unknown bool // the days are not known; without a Source, nor is whether it is late at all
	Source  TimeSource
}

// A TimeSource is what tells when a version was handed in. It is "" if nothing does.
type TimeSource string

// The sources of a Lateness.
const (
	FromFiles     TimeSource = "files" // their times, which for an upload are the site's clock
	FromCanvas    TimeSource = "canvas"
	FromWorksheet TimeSource = "worksheet"
	FromMarks     TimeSource = "marks"
)

// IsLate reports whether the version is known to have come after its deadline.
func (l Lateness) IsLate() bool { return l.Unknown && !l.undated() || l.Days > 0 }

// undated reports whether the version came from Moodle, and awaits its worksheet.
func (l Lateness) undated() bool { return l.Unknown && l.Source == "" }

func (l Lateness) String() string {
	if l.Days == 1 {
		return "1 day late"
	}
	return fmt.Sprintf("%d days late", l.Days)
}

// IsPunctual reports whether a worksheet's row shows an entry to be on time.
func (f *Facts) IsPunctual(entry string, row record.WorksheetRow) bool {
	return !f.fromWorksheet(entry, row).IsLate()
}

// LatenessByClock returns how late a version came, whatever the marks file says.
func (f *Facts) LatenessByClock(entry record.Entry, v record.Version) Lateness {
	return f.lateness(entry, v, nil)
}

// lateness takes the days that the marks file states, if it does, as those of
// the version that was handed in last. No earlier one can be later than that.
func (f *Facts) lateness(entry record.Entry, v record.Version, stated *int) Lateness {
	v = withTimes(entry, v)
	l := f.recordedLateness(entry.Name, v)
	if l.undated() && slices.ContainsFunc(entry.Versions, func(next record.Version) bool {
		return next.Origin == v.Origin && next.Number > v.Number && next.Worksheet != nil && f.IsPunctual(entry.Name, *next.Worksheet)
	}) {
		l = Lateness{} // It came before work that was on time.
	}
	if stated == nil {
		return l
	}
	isEarlier := slices.ContainsFunc(f.offered(entry), func(other record.Version) bool { return cameAfter(withTimes(entry, other), v) })
	if isEarlier && !l.Unknown && l.Days <= *stated {
		return l
	}
	return Lateness{Days: *stated, Source: FromMarks}
}

// cameAfter reports whether a was handed in after b. Downloads may have been
// judged in any order, so what the course system says comes before their numbers.
func cameAfter(a, b record.Version) bool {
	switch {
	case a.Origin != b.Origin || a.Digest == b.Digest:
	case a.Late != b.Late:
		return a.Late
	case a.Worksheet != nil && b.Worksheet != nil && !a.Worksheet.Submitted.IsZero() && !b.Worksheet.Submitted.IsZero():
		return a.Worksheet.Submitted.After(b.Worksheet.Submitted)
	}
	return a.Number > b.Number
}

// withTimes returns the Original of v. Judging an earlier download again repeats a
// version, so one without a worksheet's row gets that of the same files before it.
func withTimes(entry record.Entry, v record.Version) record.Version {
	if v = Original(entry, v); v.IsUpload() {
		return v
	}
	for _, earlier := range slices.Backward(entry.Versions) {
		if v.Worksheet == nil && earlier.Number < v.Number && earlier.Origin == v.Origin && earlier.Digest == v.Digest {
			v.Worksheet = earlier.Worksheet
		}
	}
	return v
}

func (f *Facts) recordedLateness(entry string, v record.Version) Lateness {
	deadline := f.DeadlineOf(entry)
	receivedInTime := !deadline.IsZero() && !v.Received.IsZero() && f.daysLate(deadline, v.Received) == 0
	switch {
	case v.Late:
		// Canvas does not know of an entry's own deadline, which work that was downloaded before it has met.
		return Lateness{Unknown: !f.hasOwnDeadline(entry) || !receivedInTime, Source: FromCanvas}
	case v.Worksheet != nil && f.IsDue(entry):
		return f.fromWorksheet(entry, *v.Worksheet)
	case v.Origin.IsFrom(record.Moodle) && v.Modified.IsZero():
		return Lateness{Unknown: f.enforces(entry) && !receivedInTime}
	case deadline.IsZero() || v.Modified.IsZero():
		return Lateness{}
	}
	return Lateness{Days: f.daysLate(deadline, v.Modified), Source: FromFiles}
}

// fromWorksheet prefers the lateness that Moodle states, which depends on no
// time zone and allows for the extensions that were granted there.
func (f *Facts) fromWorksheet(entry string, row record.WorksheetRow) Lateness {
	l := Lateness{Source: FromWorksheet}
	byClock, hasClock := f.byWorksheetClock(entry, row)
	switch {
	case hasClock && (row.LateBy == nil || f.hasOwnDeadline(entry)):
		l.Days = byClock
	case row.LateBy == nil || *row.LateBy == 0:
	case f.hasOwnDeadline(entry):
		l.Unknown = true
	default:
		var due time.Time
		l.Days = f.daysLate(due, due.Add(*row.LateBy))
		// Beyond a day Moodle leaves out the minutes, which may begin the next.
		if hasClock && *row.LateBy >= day && byClock == f.daysLate(due, due.Add(*row.LateBy+time.Hour)) {
			l.Days = byClock
		}
	}
	return l
}

// byWorksheetClock returns the days late by a row's time, which has no zone of its own.
func (f *Facts) byWorksheetClock(entry string, row record.WorksheetRow) (days int, ok bool) {
	deadline, t := f.DeadlineOf(entry), row.Submitted
	if deadline.IsZero() || t.IsZero() {
		return 0, false
	}
	zone := f.Zone()
	if f.Deadline.IsZero() {
		zone = cmp.Or(f.Timezone, deadline.Location())
	}
	return f.daysLate(deadline, time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, zone)), true
}
