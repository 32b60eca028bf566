package standings

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/course"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/store/record"
)

// A decision is all that the adjustments and the marks say of one entry or student.
type decision struct {
	adjustments []Item
	reasons     []string // those of the marks
	cheated     bool
	daysLate    *int
	final       *Item // the grade, whatever the rest comes to
}

// decisions holds those about entries, and those about students who share an entry or have none.
type decisions struct{ byEntry, byStudent map[string]decision }

// decide finds whom each adjustment and mark is for.
func (f Facts) decide() (decisions, error) {
	d := decisions{map[string]decision{}, map[string]decision{}}
	if len(f.Adjustments)+len(f.Marks) == 0 {
		return d, nil
	}
	names, _ := f.directory()
	for i, a := range f.Adjustments {
		entry, err := names.Find(a.Entry)
		if err != nil {
			return d, fmt.Errorf("%s: adjustment %d: %w%s", contest.FileName, i+1, err, text.AdviceFor(a.Entry))
		}
		e := d.byEntry[entry.Name]
		e.adjustments, e.cheated = append(e.adjustments, adjustment(a.Points, a.Reason)), e.cheated || a.Cheated
		d.byEntry[entry.Name] = e
	}
	finder := f.newMarkFinder(names)
	for _, m := range f.Marks {
		student, entry, err := finder.find(m)
		switch {
		case err != nil:
		case student != "":
			d.byStudent[student], err = d.byStudent[student].with(m)
		default:
			d.byEntry[entry], err = d.byEntry[entry].with(m)
		}
		if err != nil {
			return d, fmt.Errorf("%s: %w%s", m.Source, err, text.AdviceFor(m.Student+m.Entry))
		}
	}
	d.shareDays(finder)
	return d, nil
}

// shareDays gives an entry whose members all have days_late the least of theirs, unless it has its own.
func (d decisions) shareDays(finder markFinder) {
	days := map[string][]int{}
	for i, m := range finder.roster {
		if own := d.byStudent[m.Student].daysLate; own != nil && isGraded(finder.entryOf[i]) {
			days[finder.entryOf[i].Name] = append(days[finder.entryOf[i].Name], *own)
		}
	}
	for name, stated := range days {
		if e := d.byEntry[name]; e.daysLate == nil && len(stated) == finder.members[name] {
			e.daysLate = new(slices.Min(stated))
			d.byEntry[name] = e
		}
	}
}

func adjustment(points float64, reason string) Item {
	return Item{points, "adjustment: " + cmp.Or(reason, "no reason given")}
}

// with adds a mark. Points add up, but there is only one lateness and one final grade.
func (d decision) with(m course.Mark) (decision, error) {
	switch {
	case m.DaysLate != nil && d.daysLate != nil && *m.DaysLate != *d.daysLate:
		return d, fmt.Errorf("an earlier row gives days_late as %d; keep one of the two", *d.daysLate)
	case m.Grade != nil && d.final != nil && *m.Grade != d.final.Points:
		return d, fmt.Errorf("an earlier row gives the grade as %s; keep one of the two", FormatPoints(d.final.Points))
	case m.Grade != nil:
		d.final = &Item{*m.Grade, cmp.Or(m.Reason, "no reason given")}
	}
	if m.Points != 0 || m.Grade == nil && m.Reason != "" {
		d.adjustments = append(d.adjustments, adjustment(m.Points, m.Reason))
	}
	if m.Reason != "" {
		d.reasons = append(d.reasons, m.Reason)
	}
	d.daysLate = cmp.Or(m.DaysLate, d.daysLate)
	return d, nil
}

// and returns what holds for a student, given the decision d about their entry.
func (d decision) and(own decision) decision {
	return decision{slices.Concat(d.adjustments, own.adjustments), slices.Concat(d.reasons, own.reasons),
		d.cheated, cmp.Or(own.daysLate, d.daysLate), cmp.Or(own.final, d.final)}
}

// isGraded reports whether an entry gives its students a grade, if only 0.
func isGraded(entry record.Entry) bool {
	return entry.Status == record.Competing || entry.Disqualified != ""
}

// warnOfDecisions reports the marks that have no effect.
func (b *Board) warnOfDecisions(sc scorer, class []*student) {
	unused := maps.Clone(sc.decided.byEntry)
	for _, s := range class {
		delete(unused, s.entryName())
		switch d := sc.decisionOn(s); {
		case s.standing != nil && s.standing.excluded == disqualified && d.final != nil && d.final.Points > 0:
			b.warn("%s is disqualified, so the grade in the marks file does not count", s.Student)
		case d.final != nil && slices.ContainsFunc(d.adjustments, func(a Item) bool { return a.Points != 0 }):
			b.warn("%s has a final grade in the marks file, so their adjustments are not added", s.Student)
		case d.daysLate != nil && *d.daysLate > 0 && s.standing != nil && !sc.enforces(s.Entry):
			b.warn("days_late costs %s nothing, since no deadline and no [late] table applies to them", s.Student)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(unused)) {
		b.warn("%s was removed, so its adjustments and marks count for nobody", name)
	}
}
