package score

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/judge/score/course"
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

// decisions holds those about entries, and those about students who share an entry or have none.
type decisions struct{ byEntry, byStudent map[string]decision }

// decide finds whom each adjustment and mark is for.
func (f *Facts) decide() (decisions, error) {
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

// A markFinder finds whom a mark is for.
type markFinder struct {
	names    Directory
	roster   []course.Member
	entryOf  []record.Entry   // of each student on the roster; zero for none
	members  map[string]int   // how many of them each entry has
	students map[string][]int // the students that each mark's name fits
	entries  map[string][]int // and the entries, taken as the names of people
}

func (f *Facts) newMarkFinder(names Directory) markFinder {
	finder := markFinder{names: names, roster: f.Roster, members: map[string]int{}, entries: map[string][]int{}}
	var students []identity.Person
	for _, m := range f.Roster {
		var entry record.Entry
		if m.Entry != "" {
			entry, _ = names.Find(m.Entry) // The board warns of one that is unknown.
		}
		finder.entryOf = append(finder.entryOf, entry)
		finder.members[entry.Name]++
		students = append(students, identity.Person{Name: m.Student, Logins: []string{m.Student}})
	}

	var asked, owners []string
	for _, m := range f.Marks {
		asked = append(asked, m.Student, m.Entry)
	}
	asked = slices.Compact(slices.Sorted(slices.Values(asked)))
	finder.students = identity.Match(asked, students)

	// An entry's name is run together, so it is the marks' names that are tried in each order.
	var people []identity.Person
	for _, name := range asked {
		people = append(people, identity.Person{Name: name})
	}
	for _, e := range names.entries {
		owners = append(owners, personOf(e.Name, courseOrigin(e)))
	}
	matches := identity.Match(owners, people)
	for entry, owner := range owners {
		for _, i := range matches[owner] {
			finder.entries[asked[i]] = append(finder.entries[asked[i]], entry)
		}
	}
	return finder
}

// find returns either a student or an entry. A student who has an entry to
// themselves stands for it, so that its points and their grade agree.
func (f markFinder) find(m course.Mark) (student, entry string, err error) {
	name := cmp.Or(m.Student, m.Entry)
	named, errEntry := f.findEntry(name)
	listed := f.students[name]
	if i := slices.IndexFunc(listed, func(i int) bool { return f.roster[i].Student == name }); i >= 0 {
		listed = listed[i : i+1]
	}
	switch {
	case m.Student == "" && errEntry != nil:
		return "", "", errEntry
	case m.Student == "":
	case len(listed) > 1:
		return "", "", fmt.Errorf("%q fits both %s and %s on the roster; spell it as the roster does", name, f.roster[listed[0]].Student, f.roster[listed[1]].Student)
	case len(listed) == 1 && errEntry == nil && m.Entry == "" && named.Name == name && named.Name != f.entryOf[listed[0]].Name && f.members[name] > 0:
		return "", "", fmt.Errorf("%q is both a student and the entry of others; give the student's entry too, or put the name in the column entry", name)
	case len(listed) == 1:
		student, named = f.roster[listed[0]].Student, f.entryOf[listed[0]]
	case errEntry != nil && f.roster != nil:
		return "", "", fmt.Errorf("the roster has no student %q, and %w", name, errEntry)
	case errEntry != nil:
		return "", "", fmt.Errorf("%w (a roster is needed for a member of a group, or a student who handed in nothing)", errEntry)
	case f.members[named.Name] > 1 && identity.Fold(name) == identity.NumberOf(named):
		return "", "", fmt.Errorf("%s may stand for one member of %s or for all; give a student's name, or the entry's", name, named.Name)
	}
	if m.Student != "" && m.Entry != "" {
		given, err := f.findEntry(m.Entry)
		if err != nil {
			return "", "", err
		} else if given.Name != named.Name {
			return "", "", fmt.Errorf("%s is not the entry of %s; correct one of the two, or leave it empty", given.Name, name)
		}
	}
	if student != "" && (f.members[named.Name] > 1 || !isGraded(named)) {
		return student, "", nil
	}
	return "", named.Name, nil
}

// Unambiguous takes a mark for exactly the entry or the student that it names. If a marks
// file could mean a namesake by that, it gives the entry's number, or adds the student's entry.
func (f Facts) Unambiguous(m course.Mark) course.Mark {
	names, _ := f.directory()
	exact := m
	if i := slices.IndexFunc(f.Roster, func(s course.Member) bool { return s.Student == m.Student }); i >= 0 {
		exact.Entry = f.Roster[i].Entry
	} else if i, found := names.exact[m.Entry]; found {
		exact.Entry = identity.NumberOf(names.entries[i])
	}
	f.Marks = []course.Mark{m, exact}
	finder := f.newMarkFinder(names)
	if _, _, err := finder.find(m); err == nil {
		return m
	} else if _, entry, err := finder.find(exact); err == nil && (m.Student != "" || entry == m.Entry) {
		return exact
	}
	return m
}

// findEntry also takes a person's name as a gradebook writes it, for the entry that a download named after them.
func (f markFinder) findEntry(name string) (record.Entry, error) {
	entry, err := f.names.Find(name)
	switch fitting := f.entries[name]; {
	case len(fitting) > 1 && (err != nil || entry.Name != name || identity.NumberOf(entry) != ""):
		a, b := f.names.entries[fitting[0]], f.names.entries[fitting[1]]
		return record.Entry{}, fmt.Errorf("%q fits both %s and %s; give the number, or the exact name of the entry",
			name, cmp.Or(identity.NumberOf(a), a.Name), cmp.Or(identity.NumberOf(b), b.Name))
	case len(fitting) == 1 && err != nil:
		return f.names.entries[fitting[0]], nil
	}
	return entry, err
}
