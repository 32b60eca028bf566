package course

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// A Mark is one row of a marks file: a teacher's decision about a student or an entry.
type Mark struct {
	Student, Entry string // at least one is given
	Points         float64
	Reason         string
	DaysLate       *int
	Grade          *float64 // replaces all other points
	Source         string   // the file and the line
}

// For returns the name of the student, or else of the entry.
func (m Mark) For() string { return cmp.Or(m.Student, m.Entry) }

func (m Mark) isBlank() bool {
	return m.Points == 0 && m.Reason == "" && m.DaysLate == nil && m.Grade == nil
}

// MaxReason is the most characters of a reason that are read.
const MaxReason = 2000

const (
	maxMark     = 1_000_000
	maxDaysLate = 3650
)

// markColumns are the indexes of a marks file's columns, with -1 for those that it lacks.
type markColumns struct{ student, entry, points, reason, daysLate, grade int }

func (c markColumns) all() []int {
	return []int{c.student, c.entry, c.points, c.reason, c.daysLate, c.grade}
}

func markColumnsOf(h header) markColumns {
	return markColumns{h.column(studentTitles...), h.column(entryTitles...), h.column("points"), h.column("reason"), h.column("dayslate"), h.column("grade")}
}

func isMarksHeader(h header) bool {
	c := markColumnsOf(h)
	return max(c.student, c.entry) >= 0 && max(c.points, c.reason, c.daysLate, c.grade) >= 0
}

// isHeader reports whether r is the header, which comes again where two files were joined.
func (c markColumns) isHeader(r row) bool { return markColumnsOf(headerOf(r)) == c }

func readMarksSheet(name string, data []byte) (*sheet, error) {
	return readSheet(name, data, isMarksHeader, "a marks file has the column student or entry, and any of points, reason, days_late and grade")
}

// ReadMarks reads a CSV file with the column student or entry, and any of points,
// reason, days_late and grade. It skips the rows that hold only a name.
func ReadMarks(name string, data []byte) (marks []Mark, warnings []string, err error) {
	s, err := readMarksSheet(name, data)
	if err != nil {
		return nil, nil, err
	}
	c := markColumnsOf(s.header)
	known := c.all()
	if err := s.checkUnique(name, known...); err != nil {
		return nil, nil, err
	}
	var ignored []string
	for i, title := range s.header.titles {
		if title != "" && !slices.Contains(known, i) {
			ignored = append(ignored, quote(title))
		}
	}
	if ignored != nil {
		warnings = append(warnings, fmt.Sprintf("%s: only student, entry, points, reason, days_late and grade are read, and not %s", name, shorten(strings.Join(ignored, ", "), 200)))
	}

	for r := range s.rows() {
		who := cmp.Or(r.value(c.student), r.value(c.entry))
		if isSummary(who) {
			warnings = append(warnings, fmt.Sprintf("%s:%d: the row of %s is taken to sum up the others, and is skipped", name, r.line, quote(who)))
			continue
		} else if c.isHeader(r) {
			continue
		}
		m, err := c.read(r, s.delimiter)
		m.Source = fmt.Sprintf("%s:%d", name, r.line)
		switch {
		case err != nil:
			return nil, nil, fmt.Errorf("%s: %w", m.Source, err)
		case m.isBlank():
			continue
		case who == "":
			return nil, nil, fmt.Errorf("%s: the row names no student or entry; add the name, or remove the row", m.Source)
		case !utf8.ValidString(m.Reason):
			m.Reason = strings.ToValidUTF8(m.Reason, "\uFFFD")
			warnings = append(warnings, fmt.Sprintf("%s is not UTF-8, so its reason is garbled; %s", m.Source, text.Advice))
		}
		marks = append(marks, m)
	}
	return marks, warnings, nil
}

var (
	digitsOnly = lazy.Regexp(`^\d+$`)
	numberName = lazy.Regexp(`^(\d+)[.,]0$`)
)

func (c markColumns) read(r row, delimiter byte) (Mark, error) {
	// A column of numbers with gaps in it comes back from some programs as 101.0.
	name := func(column int) string { return numberName().ReplaceAllString(unescapeFormula(r.value(column)), "$1") }
	m := Mark{Student: name(c.student), Entry: name(c.entry), Reason: unescapeFormula(tidy(shorten(r.cell(c.reason), MaxReason)))}
	var errs []error
	number := func(title string, column int, least, most float64) *float64 {
		value := r.value(column)
		if value == "" || value == "-" { // The accounting format writes 0 so.
			return nil
		}
		n, err := parseMark(value, delimiter)
		switch {
		case err != nil:
		case n < least || n > most:
			err = fmt.Errorf("is not from %.0f to %.0f", least, most)
		case column == c.daysLate && n != math.Trunc(n):
			err = errors.New("is not a whole number; a begun day counts, so round it up")
		case delimiter == ',' && column+1 == c.reason && digitsOnly().MatchString(m.Reason):
			err = fmt.Errorf("and the reason %s may be one number with a decimal comma; write it with a point, or give the reason in words", m.Reason)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("%s %s %w", title, quote(value), err))
		}
		return &n
	}
	m.Points = *cmp.Or(number("points", c.points, -maxMark, maxMark), new(0.0))
	m.Grade = number("grade", c.grade, 0, maxMark)
	days := number("days_late", c.daysLate, 0, maxDaysLate)
	if days != nil {
		m.DaysLate = new(int(*days))
	}
	return m, cmp.Or(errs...)
}

var (
	minusSign = strings.NewReplacer("−", "-", "–", "-", "‐", "-", "‑", "-")
	brackets  = lazy.Regexp(`^\(([\d.,]+)\)$|^([\d.,]+)-$`)
	thousands = lazy.Regexp(`^[-+]?[1-9]\d{0,2}([.,])\d{3}$`)
)

// parseMark reads a number as parseNumber does, also with a typographic minus, an accountant's
// brackets, or the apostrophe that keeps a sign as text. It refuses one that has two readings.
func parseMark(value string, delimiter byte) (float64, error) {
	value = minusSign.Replace(strings.TrimPrefix(plain(value), "'"))
	value = brackets().ReplaceAllString(value, "-$1$2")
	n, ok := parseNumber(value)
	if !ok {
		return 0, errors.New("is not a number; write it like -2.5, without a unit, or leave it empty")
	}
	// Spreadsheets save with semicolons where decimals have commas.
	if m := thousands().FindStringSubmatch(value); m != nil && (m[1] == ",") != (delimiter == ';') {
		return 0, fmt.Errorf("may have decimals or thousands; add a 0 to the decimals, or take out the %q", m[1])
	}
	return n, nil
}
