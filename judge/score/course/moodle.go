package course

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

func isMoodle(h header) bool {
	return h.column("identifier") >= 0 && h.column("grade") >= 0
}

// readMoodle reads an offline grading worksheet. Its "Last modified (grade)" is
// never touched: Moodle compares it with its own record to detect a stale upload.
func readMoodle(s *sheet, wanted string) (gradebook, error) {
	h := s.header
	b := gradebook{system: record.Moodle, column: h.column("grade"), feedback: h.column("feedbackcomments")}
	if wanted != "" && titleKey(wanted) != "grade" {
		return gradebook{}, fmt.Errorf("%s is not a column that can take grades: a Moodle worksheet has only %s; leave out --column", quote(wanted), quote(h.titles[b.column]))
	}
	identifier, name, group := h.column("identifier"), h.column("fullname"), h.column("group")
	maximum, scale, changeable := h.column("maximumgrade"), h.column("scale"), h.column("gradecanbechanged")
	logins := []int{identifier, h.column("emailaddress", "email"), h.column("username"), h.column("idnumber")}

	for r := range s.rows() {
		id := r.value(identifier)
		number := strings.TrimLeftFunc(plain(id), func(r rune) bool { return !unicode.IsDigit(r) })
		if number == "" {
			continue // It is a total, or the header again.
		}
		// Anonymous marking hides names.
		p := identity.Person{Name: cmp.Or(r.value(name), id), Number: number, Logins: r.values(logins)}
		st := student{Person: p, line: r.line, anonymous: r.value(name) == "", group: r.value(group), grade: r.value(b.column), maximum: r.value(maximum)}
		switch {
		case strings.EqualFold(r.value(changeable), "no"):
			st.warning = "the grade is locked in Moodle, which will ignore the new one"
		case r.value(scale) != "":
			st.warning = "the assignment is graded on a scale, and Moodle will ignore points"
		}
		b.students = append(b.students, st)
	}
	return b, nil
}

// Times returns what a Moodle worksheet says of when work was handed in, by the
// Entry of the grade that each row would get. It returns none for a Canvas gradebook.
func (e Export) Times(grades []Grade) (map[string]record.WorksheetRow, error) {
	s, err := e.read(text.Decode(e.Data, e.Encoding))
	if err != nil || !isMoodle(s.header) {
		return nil, err
	}
	book, err := readMoodle(s, "")
	if err != nil {
		return nil, err
	}
	status, modified := s.header.column("status"), s.header.column("lastmodifiedsubmission")
	byLine, hasDueDate := map[int]record.WorksheetRow{}, false
	for r := range s.rows() {
		said := plain(r.value(status))
		hasDueDate = hasDueDate || dueDateSign().MatchString(said)
		lateBy, ok := parseLateness(said)
		if !ok {
			return nil, fmt.Errorf("%s:%d: the status %s does not say how late as Moodle does, as in \"2 days 3 hours late\"", e.Name, r.line, quote(r.value(status)))
		}
		submitted := parseMoment(r.value(modified))
		if said != "" && !strings.HasPrefix(said, "no submission") || said == "" && !submitted.IsZero() {
			byLine[r.line] = record.WorksheetRow{Submitted: submitted, LateBy: &lateBy}
		}
	}

	times := map[string]record.WorksheetRow{}
	for i, g := range new(Filled).match(book, grades) {
		row, handedIn := byLine[book.students[i].line]
		// One member's extension is the group's.
		if other, isGroup := times[g.Entry]; handedIn && (!isGroup || *row.LateBy < *other.LateBy ||
			*row.LateBy == *other.LateBy && row.Submitted.Before(other.Submitted)) {
			times[g.Entry] = row
		}
	}
	for entry, row := range times {
		if !hasDueDate {
			times[entry] = record.WorksheetRow{Submitted: row.Submitted}
		}
		if !hasDueDate && row.Submitted.IsZero() {
			delete(times, entry)
		}
	}
	return times, nil
}

var (
	// Only an assignment with a due date gives a status that holds one of these.
	dueDateSign = lazy.Regexp(`\b(late|early|overdue|extension granted)\b`)
	lateWord    = lazy.Regexp(`\blate\b`)
	latePhrase  = lazy.Regexp(`(?:\d{1,4} ?(?:year|day|hour|min|sec)[a-z]*,? )+late\b`)
	timeSpan    = lazy.Regexp(`(\d+) ?(year|day|hour|min|sec)`)
	timeUnits   = map[string]time.Duration{"year": 365 * 24 * time.Hour, "day": 24 * time.Hour, "hour": time.Hour, "min": time.Minute, "sec": time.Second}
)

// parseLateness reads a status such as "submitted for grading - 2 days 3 hours late".
func parseLateness(status string) (lateBy time.Duration, ok bool) {
	for _, m := range timeSpan().FindAllStringSubmatch(latePhrase().FindString(status), 4) {
		count, _ := strconv.Atoi(m[1])
		lateBy += min(time.Duration(count), maxDaysLate*timeUnits["day"]/timeUnits[m[2]]) * timeUnits[m[2]]
	}
	return lateBy, lateBy > 0 || !lateWord().MatchString(status)
}

var weekday = lazy.Regexp(`^[A-Z]+DAY `)

// parseMoment reads a time as Moodle writes it in English, or returns zero. A
// date in figures that may have the day or the month first is not read.
func parseMoment(value string) time.Time {
	value = weekday().ReplaceAllString(strings.ToUpper(tidy(strings.ReplaceAll(value, ",", " "))), "")
	for _, date := range []string{"2 January 2006 ", "January 2 2006 ", "2006-01-02 "} {
		for _, clock := range []string{"3:04 PM", "15:04", "15:04:05"} {
			if t, err := time.Parse(date+clock, value); err == nil {
				return t
			}
		}
	}
	return time.Time{}
}
