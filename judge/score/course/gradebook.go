package course

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// A Grade is what one student has earned.
type Grade struct {
	Student, Entry string
	// Origin is that of the entry's version, such as "canvas:USERID", if the student
	// handed it in there. With any other Origin, or none, the name must match.
	Origin record.Origin
	Points float64
	Note   string // for Moodle's comment, where a later fill replaces it
}

// Filled is a filled copy of a gradebook, and what the teacher should check.
type Filled struct {
	Data      []byte
	Column    string        // the title of the column that was filled
	Written   int           // rows that now hold one of the grades
	Replaced  []Replacement // cells that held something else
	Excused   []string      // students whose EX was kept in place of a grade
	Ungraded  []string      // students in the gradebook for whom there was no grade
	Unmatched []string      // students with a grade and no row that is surely theirs
	Warnings  []string
}

// A Replacement is a grade that was overwritten.
type Replacement struct{ Student, Old, New string }

func (f *Filled) warnf(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// A gradebook is a sheet as one course system lays it out.
type gradebook struct {
	system   record.System
	column   int // for the grade
	feedback int // or -1
	students []student
}

// A student is one row of a gradebook.
type student struct {
	identity.Person
	line           int
	anonymous      bool   // the Name is only an identifier
	group          string // in Moodle, if work is handed in by groups
	grade, maximum string
	warning        string // why an upload may not take this row's grade
}

// An Export is a gradebook exported from Canvas, or a Moodle grading worksheet.
type Export struct {
	Name     string // of the file, for errors
	Data     []byte
	Column   string // names the assignment; may be "" if there is only one
	Encoding string // of Data, if it is neither UTF-8 nor has a byte order mark; may be ""
}

// Fill writes grades into a copy of the export. Every other byte stays as it
// was, except that UTF-16 becomes UTF-8.
func (e Export) Fill(grades []Grade) (Filled, error) {
	for _, g := range grades {
		if math.IsNaN(g.Points) || math.IsInf(g.Points, 0) {
			return Filled{}, fmt.Errorf("the points of %s are %v, which is not a grade", quote(g.Student), g.Points)
		}
	}
	// Names are matched in the decoded sheet, and cells are replaced in the saved one.
	saved, err := e.read(e.Data)
	decoded := saved
	if err == nil && e.Encoding != "" {
		decoded, err = e.read(text.Decode(e.Data, e.Encoding))
	}
	if err != nil {
		return Filled{}, err
	}
	readBook := readCanvas
	if isMoodle(decoded.header) {
		readBook = readMoodle
	}
	book, err := readBook(decoded, tidy(e.Column))
	if err != nil {
		return Filled{}, fmt.Errorf("%s: %w", e.Name, err)
	}

	f := filler{gradebook: book, separator: decimalSeparator(decoded, book.column), isUTF8: utf8.ValidString(saved.text)}
	f.Column, f.grades = decoded.header.titles[book.column], f.match(book, grades)
	f.Data = saved.replace(f.fill)
	reported := fmt.Sprint(f.Column, f.Replaced, f.Excused, f.Ungraded, f.Warnings)
	if !utf8.ValidString(decoded.text) && (f.Unmatched != nil || !utf8.ValidString(reported)) {
		f.warnf("%s is not UTF-8, so its names may be garbled; %s", e.Name, text.Advice)
	}
	return f.Filled, nil
}

func (e Export) read(data []byte) (*sheet, error) {
	return readSheet(e.Name, data, func(h header) bool { return isCanvas(h) || isMoodle(h) },
		"expected a Canvas gradebook (Grades, Export), with the columns Student and ID, or a Moodle grading worksheet (Download grading worksheet, in the assignment), with Identifier and Grade")
}

// A filler writes the matched grades into a gradebook's rows.
type filler struct {
	Filled
	gradebook
	grades    map[int]*Grade // by index of the student
	separator string         // of decimals
	isUTF8    bool
}

// fill returns the new values of a row's cells, by column, and reports them.
func (f *filler) fill(r row) map[int]string {
	i, isStudent := slices.BinarySearchFunc(f.students, r.line, func(st student, line int) int { return st.line - line })
	if !isStudent {
		return nil
	}
	st, g := f.students[i], f.grades[i]
	switch {
	case g == nil:
		f.Ungraded = append(f.Ungraded, st.Name)
		return nil
	case plain(st.grade) == "ex" || plain(st.grade) == "excused":
		f.Excused = append(f.Excused, st.Name)
		return nil
	}
	f.Written++
	edits, value := map[int]string{}, formatPoints(g.Points, f.separator)
	points, _ := parseNumber(value)
	old, wasGraded := parseNumber(st.grade)
	changed := !wasGraded || old != points
	if changed {
		edits[f.column] = value
	}
	if changed && st.grade != "" && st.grade != "-" {
		f.Replaced = append(f.Replaced, Replacement{st.Name, st.grade, value})
	}
	if maximum, ok := parseNumber(st.maximum); ok && points > maximum {
		f.warnf("%s has %s points, above the gradebook's maximum of %s", st.Name, value, st.maximum)
	}
	if points < 0 {
		f.warnf("%s has %s points, which is below 0", st.Name, value)
	}
	if st.warning != "" {
		f.warnf("%s: %s", st.Name, st.warning)
	}

	comment, byTeacher := newComment(r.cell(f.feedback), g.Note, f.isUTF8)
	if f.feedback >= 0 && comment != r.cell(f.feedback) {
		edits[f.feedback] = comment
	}
	if byTeacher && changed && (g.Note != "" || wasGraded) {
		f.warnf("%s has a new grade, but keeps the feedback that was already there", st.Name)
	}
	return edits
}

// fraction stops at two decimals, since in 1,000 the comma may group thousands.
var fraction = lazy.Regexp(`^-?\d+([.,])\d\d?$`)

// decimalSeparator follows the numbers in the grade's column, or else in the
// others, except the section, which may be 101.2. Without any, semicolons imply commas.
func decimalSeparator(s *sheet, grades int) string {
	section, other := s.header.column("section"), ""
	for r := range s.rows() {
		if m := fraction().FindStringSubmatch(r.value(grades)); m != nil {
			return m[1]
		}
		for column := 0; column < len(r.cells) && other == ""; column++ {
			if m := fraction().FindStringSubmatch(r.value(column)); m != nil && column != section {
				other = m[1]
			}
		}
	}
	if s.delimiter == ';' {
		return cmp.Or(other, ",")
	}
	return cmp.Or(other, ".")
}

// A note is written as [mazejudge: NOTE], so that it can be told from a teacher's words.
var markedNote = lazy.Regexp(`\[mazejudge: [^\]]*\]`)

// newComment returns what a row's comment becomes, and whether it holds a
// teacher's words. Those stay byte for byte, and no note is added to them.
func newComment(old, note string, isUTF8 bool) (comment string, byTeacher bool) {
	if note != "" {
		note = "[mazejudge: " + strings.NewReplacer("[", "(", "]", ")").Replace(escapeComment(note, isUTF8)) + "]"
	}
	rest := strings.TrimSpace(markedNote().ReplaceAllString(old, ""))
	switch {
	case cellText(rest) == "" || rest == "<p></p>":
		return note, false
	case !markedNote().MatchString(old):
		return old, true
	}
	return escapeFormulas(strings.TrimSpace(markedNote().ReplaceAllLiteralString(old, note))), true
}

var nonASCII = lazy.Regexp(`[[:^ascii:]]`)

// escapeComment keeps text as text both in a spreadsheet and in Moodle, which shows
// it as HTML. A file in another encoding than UTF-8 gets HTML's numbered characters.
func escapeComment(text string, isUTF8 bool) string {
	text = SafeCell(strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(tidy(text)))
	if isUTF8 {
		return text
	}
	return nonASCII().ReplaceAllStringFunc(text, func(c string) string { return fmt.Sprintf("&#%d;", []rune(c)[0]) })
}
