package course

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// A Grade is what one student has earned.
type Grade struct {
	Student, Entry string
	// Place is "canvas:USERID" or "moodle:PARTICIPANTID" if the student handed
	// the entry in there. With any other Place, or none, the name must match.
	Place    string
	Points   float64
	Feedback string
}

// Filled is a filled copy of a gradebook, and what the teacher should check.
type Filled struct {
	Data      []byte
	Column    string        // the title of the column that was filled
	Written   int           // rows that now hold one of the grades
	Replaced  []Replacement // cells that held something else
	Ungraded  []string      // students in the gradebook for whom there was no grade
	Unmatched []string      // students with a grade and no row that is surely theirs
	Warnings  []string
}

// A Replacement is a grade that was overwritten.
type Replacement struct{ Student, Old, New string }

// A gradebook is a sheet as one course system lays it out.
type gradebook struct {
	system   string // as it begins a Place
	column   int    // for the grade
	feedback int    // or -1
	students []student
}

// A student is one row of a gradebook.
type student struct {
	row     row
	name    string
	number  string   // as it ends a Place
	logins  []string // and other identifiers that a roster may use for a name
	maximum string
	caution string // why an upload may not take this row's grade
}

// FillGradebook writes grades into a copy of a gradebook exported from Canvas,
// or of a Moodle grading worksheet. Every other byte stays as it was. Column
// names the assignment, and may be "" if there is only one. Name is the file's
// name, for errors.
func FillGradebook(name string, data []byte, column string, grades []Grade) (Filled, error) {
	s, err := readSheet(name, data, func(r row) bool { return isCanvas(r) || isMoodle(r) },
		"expected a Canvas gradebook (Grades, Export), with the columns Student and ID, or a Moodle grading worksheet (Download grading worksheet, in the assignment), with Identifier and Grade")
	if err != nil {
		return Filled{}, err
	}
	for _, r := range s.rows {
		if err := s.checkWidth(r); err != nil {
			return Filled{}, fmt.Errorf("%s:%d: %w", name, r.line, err)
		}
	}
	for _, g := range grades {
		if math.IsNaN(g.Points) || math.IsInf(g.Points, 0) {
			return Filled{}, fmt.Errorf("the points of %s are %v, which is no grade", quote(g.Student), g.Points)
		}
	}
	read := readCanvas
	if isMoodle(s.header) {
		read = readMoodle
	}
	book, err := read(s, tidy(column))
	if err != nil {
		return Filled{}, fmt.Errorf("%s: %w", name, err)
	}

	f := Filled{Column: s.header.value(book.column)}
	matched := book.match(grades, &f)
	separator := decimalSeparator(s, book.column)
	var edits []edit
	for i, st := range book.students {
		if matched[i] == nil {
			f.Ungraded = append(f.Ungraded, st.name)
			continue
		}
		edits = append(edits, book.fill(st, *matched[i], separator, &f)...)
	}
	f.Data = s.apply(edits)
	return f, nil
}

func (f *Filled) warnf(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// fill returns the edits for one student, and reports them in f.
func (b gradebook) fill(st student, g Grade, separator string, f *Filled) []edit {
	f.Written++
	var edits []edit
	value := formatPoints(g.Points, separator)
	points, _ := parseNumber(value)
	old := st.row.value(b.column)
	number, isNumber := parseNumber(old)
	changed := !isNumber || number != points
	if changed {
		edits = append(edits, edit{st.row, b.column, value})
		if old != "" && old != "-" {
			f.Replaced = append(f.Replaced, Replacement{st.name, old, value})
		}
	}
	if maximum, ok := parseNumber(st.maximum); ok && points > maximum {
		f.warnf("%s has %s points, above the gradebook's maximum of %s", st.name, value, st.maximum)
	}
	if points < 0 {
		f.warnf("%s has %s points, which is below 0", st.name, value)
	}
	if st.caution != "" {
		f.warnf("%s: %s", st.name, st.caution)
	}

	switch feedback := plainFeedback(g.Feedback); {
	case b.feedback < 0 || feedback == "":
	case st.row.value(b.feedback) == "":
		edits = append(edits, edit{st.row, b.feedback, feedback})
	case changed:
		f.warnf("%s has a new grade, but keeps the feedback that was already there", st.name)
	}
	return edits
}

// formatPoints keeps five decimals at most, as Moodle does, which also hides
// the rounding errors of a sum.
func formatPoints(points float64, separator string) string {
	text := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(points, 'f', 5, 64), "0"), ".")
	if text == "-0" {
		return "0"
	}
	return strings.Replace(text, ".", separator, 1)
}

// plainFeedback keeps feedback text both in a spreadsheet and in Moodle, which
// shows it as HTML.
func plainFeedback(text string) string {
	return SafeCell(strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(tidy(text)))
}

// fraction stops at two decimals, since in 1,000 the comma may group thousands.
var fraction = regexp.MustCompile(`^-?\d+([.,])\d\d?$`)

// decimalSeparator follows the numbers in the grade's column, or else in the
// others, save that a section such as 101.2 is no number. Without any,
// semicolons imply commas.
func decimalSeparator(s *sheet, grades int) string {
	section := s.header.column("section")
	for i := range s.header.cells {
		column := (grades + i) % len(s.header.cells)
		for _, r := range s.rows {
			if m := fraction.FindStringSubmatch(r.value(column)); m != nil && column != section {
				return m[1]
			}
		}
	}
	if s.delimiter == ';' {
		return ","
	}
	return "."
}
