package course

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Member is one student of a roster.
type Member struct {
	Student string
	Entry   string   // "" for a student who handed in nothing
	Percent *float64 // the course percentage before any bonus; nil if not given
	Line    int      // in the roster, from 1

	// Login is their login, e-mail address or number, if the list has one. Where others have their
	// name, it is also the Student, and that name is Shared.
	Login, Shared string

	Unstated bool          // the list has no column for entries, so the student's is to be found by name
	Origin   record.Origin // of their work in Canvas, if the list is its export

	// These are set only where the roster is a list of the judge's own accounts.
	Role     string
	Disabled bool
}

// maxPercent leaves room for extra credit, and none for a lost decimal point.
const maxPercent = 200

// The titleKeys that a roster's columns may have.
var (
	studentTitles = []string{"student", "studentname", "students", "name", "fullname"}
	entryTitles   = []string{"entry", "entryname", "entries", "group", "team"}
	loginTitles   = []string{"sisloginid", "loginid", "username", "emailaddress", "email"}
	percentTitles = []string{"percent", "percentage", "coursepercent", "coursepercentage", "pct"}
)

// rosterColumns are the indexes of a roster's columns, with -1 for those that it lacks.
type rosterColumns struct {
	student, entry, percent int
	firstName               int // if the names are in two columns; student is then the last name
	login                   int // tells apart two students of one name
	canvasID, participant   int // in Canvas's gradebook and Moodle's worksheet
	role, state             int // in a list of the judge's own accounts

	maxima int // the line of Canvas's points possible, or 0
}

func rosterColumnsOf(h header) rosterColumns {
	c := rosterColumns{student: h.column(studentTitles...), entry: h.column(entryTitles...), percent: h.column(percentTitles...),
		firstName: -1, login: h.column(loginTitles...), canvasID: -1, participant: -1, role: -1, state: h.column("state")}
	if first := h.column("firstname"); c.student < 0 && first >= 0 {
		c.student, c.firstName = h.column("lastname", "surname"), first
	}
	if isCanvas(h) && h.column("section") >= 0 {
		c.canvasID = h.column("id")
	} else if isMoodle(h) {
		c.participant = h.column("identifier")
	}
	if c.entry < 0 {
		c.entry = h.column("groupname") // as Canvas exports a set of groups
	}
	if c.state >= 0 || h.column("token") >= 0 { // A course's own column of roles must make nobody staff.
		c.role = h.column("role")
	}
	return c
}

func readRosterSheet(name string, data []byte) (s *sheet, c rosterColumns, err error) {
	const wanted = "a roster begins with the line student,entry or student,entry,percent or student alone; or it is Canvas's gradebook, or Moodle's worksheet or participants, with names"
	// A title such as "Students" may stand above the header, so one column alone is the last resort.
	for _, isHeader := range []func(header) bool{
		func(h header) bool { c := rosterColumnsOf(h); return c.student >= 0 && c.entry >= 0 },
		func(h header) bool { return rosterColumnsOf(h).student >= 0 && len(h.keys) > 1 && h.keys[1] != "" },
		func(h header) bool { return rosterColumnsOf(h).student >= 0 },
	} {
		if s, err = readSheet(name, data, isHeader, wanted); !errors.Is(err, errNoHeader) {
			break
		}
	}
	if err != nil {
		return nil, c, err
	}
	if c = rosterColumnsOf(s.header); c.canvasID >= 0 {
		c.maxima = pointsPossible(s).line
	}
	return s, c, s.checkUnique(name, c.student, c.entry, c.percent)
}

// member reads a row, but for its percent. It is not ok if the row is not about a student.
func (c rosterColumns) member(r row) (m Member, ok bool) {
	m = Member{Student: unescapeFormula(r.value(c.student)), Entry: unescapeFormula(r.value(c.entry)), Line: r.line, Unstated: c.entry < 0}
	m.Role, m.Disabled = strings.ToLower(r.value(c.role)), c.role >= 0 && strings.EqualFold(r.value(c.state), "disabled")
	if again := rosterColumnsOf(headerOf(r)); again.student == c.student && again.entry == c.entry {
		return m, false // The header comes again where two rosters were joined.
	} else if m.Entry == "" && isSummary(m.Student) {
		return m, false
	}
	m.Student = strings.TrimSpace(r.value(c.firstName) + " " + m.Student)
	switch number := zeroFraction().ReplaceAllString(plain(r.value(c.canvasID)), ""); {
	case c.participant >= 0 && strings.EqualFold(m.Entry, "Default group"): // It holds those who are in none.
		m.Entry = ""
	case c.canvasID >= 0 && number == "":
		return m, m.Student != "" && r.line != c.maxima && titleKey(m.Student) != "pointspossible"
	case c.canvasID >= 0:
		m.Origin = record.Canvas.Origin(number)
		return m, !slices.Contains([]string{"studenttest", "teststudent"}, titleKey(m.Student)) // That one is for the teacher's Student View.
	}
	return m, true
}

// ReadRoster reads a CSV file with the column student and, optionally, entry and percent, or the list of a
// class that Canvas or Moodle exports. Other columns are ignored, but students of one name go by their
// logins or e-mail addresses, if it has those. Name is the file's name, for errors.
func ReadRoster(name string, data []byte) ([]Member, error) {
	s, c, err := readRosterSheet(name, data)
	if err != nil {
		return nil, err
	}
	return c.members(name, s)
}

func (c rosterColumns) members(name string, s *sheet) (members []Member, err error) {
	bearers := map[string]int{}
	for r := range s.rows() {
		m, ok := c.member(r)
		switch {
		case !ok:
			continue
		case m.Student == "":
			err = errors.New("the student's name is missing; add it, or remove the row")
		case r.value(c.percent) != "":
			m.Percent, err = parsePercent(r.value(c.percent))
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, r.line, err)
		}
		m.Login = cmp.Or(r.value(c.login), r.value(c.canvasID))
		members = append(members, m)
		bearers[identity.Fold(m.Student)]++
	}
	lines := map[string]int{}
	for i, m := range members {
		if bearers[identity.Fold(m.Student)] > 1 && m.Login != "" {
			members[i].Student, members[i].Shared = m.Login, m.Student
		}
		key := identity.Fold(members[i].Student)
		if lines[key] > 0 {
			return nil, fmt.Errorf("%s:%d: student %s is already on line %d; remove one row, or list two students of one name by login or e-mail address", name, m.Line, quote(m.Student), lines[key])
		}
		lines[key] = m.Line
	}
	if len(members) == 0 {
		return nil, fmt.Errorf("%s: the roster lists no students; add a row for each below the header", name)
	}
	line, value := firstFraction(s, c.percent)
	if line > 0 {
		return nil, fmt.Errorf("%s:%d: percent %s may be a fraction of 1, as may all the others without a %% sign; write them out of 100 (85, not 0.85), or add the sign (%s%%) if they are meant as they stand",
			name, line, quote(value), value)
	}
	return members, nil
}

func parsePercent(value string) (*float64, error) {
	percent, ok := parseNumber(strings.Trim(plain(value), "% '"))
	if !ok || percent < 0 || percent > maxPercent {
		return nil, fmt.Errorf("percent %s is not a number from 0 to %d; write it like 87.5, or leave it empty", quote(value), maxPercent)
	}
	return &percent, nil
}

// firstFraction returns the first percentage without a sign, and its line, if
// they are all so small that 0.85 may stand for 85%.
func firstFraction(s *sheet, column int) (line int, value string) {
	for r := range s.rows() {
		number, _ := parseNumber(r.value(column))
		if number > maxPercent/100 {
			return 0, ""
		}
		if number > 0 && line == 0 {
			line, value = r.line, r.value(column)
		}
	}
	return line, value
}
