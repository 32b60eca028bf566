package course

import (
	"errors"
	"fmt"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
)

// A Member is one student of a roster.
type Member struct {
	Student string
	Entry   string   // "" for a student who handed in nothing
	Percent *float64 // the course percentage before any bonus; nil if not given
	Line    int      // in the roster, from 1
}

// maxPercent leaves room for extra credit, and none for a lost decimal point.
const maxPercent = 200

type rosterColumns struct{ student, entry, percent int }

func findRosterColumns(h header) rosterColumns {
	return rosterColumns{
		student: h.column("student", "studentname", "students", "name", "fullname"),
		entry:   h.column("entry", "entryname", "entries", "group", "team"),
		percent: h.column("percent", "percentage", "coursepercent", "coursepercentage", "pct"),
	}
}

// ReadRoster reads a CSV file with the columns student, entry and, optionally,
// percent. Other columns are ignored. Name is the file's name, for errors.
func ReadRoster(name string, data []byte) ([]Member, error) {
	isHeader := func(h header) bool {
		columns := findRosterColumns(h)
		return columns.student >= 0 && columns.entry >= 0
	}
	s, err := readSheet(name, data, isHeader, "a roster begins with the line student,entry or student,entry,percent")
	if err != nil {
		return nil, err
	}
	columns := findRosterColumns(s.header)
	for _, used := range []int{columns.student, columns.entry, columns.percent} {
		for i, key := range s.header.keys {
			if used >= 0 && i != used && key == s.header.keys[used] {
				return nil, fmt.Errorf("%s:%d: there are two columns %s; remove or rename one", name, s.start.line, quote(s.header.titles[i]))
			}
		}
	}

	var members []Member
	lines := map[string]int{}
	for r := range s.rows() {
		// The header comes again where two rosters were joined.
		student, entry := r.value(columns.student), r.value(columns.entry)
		if isHeader(header{keys: []string{titleKey(student), titleKey(entry)}}) || isSummary(student) && entry == "" {
			continue
		}
		m, err := columns.member(r)
		key := identity.Fold(m.Student)
		if err == nil && lines[key] > 0 {
			err = fmt.Errorf("student %s is already on line %d; remove one row, or list two students of one name by login or e-mail address", quote(m.Student), lines[key])
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, r.line, err)
		}
		lines[key] = r.line
		members = append(members, m)
	}
	if len(members) == 0 {
		return nil, fmt.Errorf("%s: the roster lists no students; add a row for each below the header", name)
	}
	if line, value := firstFraction(s, columns.percent); line > 0 {
		return nil, fmt.Errorf("%s:%d: percent %s may be a fraction of 1, as may all the others without a %% sign; write them out of 100 (85, not 0.85), or add the sign (%s%%) if they are meant as they stand",
			name, line, quote(value), value)
	}
	return members, nil
}

func (c rosterColumns) member(r row) (Member, error) {
	m := Member{Student: unguard(r.value(c.student)), Entry: unguard(r.value(c.entry)), Line: r.line}
	if m.Student == "" {
		return m, errors.New("the student's name is missing; add it, or remove the row")
	}
	if value := r.value(c.percent); value != "" {
		percent, ok := parseNumber(strings.Trim(plain(value), "% '"))
		if !ok || percent < 0 || percent > maxPercent {
			return m, fmt.Errorf("percent %s is not a number from 0 to %d; write it like 87.5, or leave it empty", quote(value), maxPercent)
		}
		m.Percent = &percent
	}
	return m, nil
}

// unguard takes off the apostrophe of SafeCell, as a roster may be made from a
// table of grades.
func unguard(value string) string {
	if bare := strings.TrimPrefix(value, "'"); SafeCell(bare) == value {
		return bare
	}
	return value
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
