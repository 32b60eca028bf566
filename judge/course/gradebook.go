package course

import (
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/internal/text"
)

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

// An Export is a gradebook exported from Canvas, or a Moodle grading worksheet.
type Export struct {
	Name     string // of the file, for errors
	Data     []byte
	Column   string // names the assignment; may be "" if there is only one
	Encoding string // of Data, if it is neither UTF-8 nor has a byte order mark; may be ""
}

// FillGradebook is Export.Fill for a file with no stated encoding.
func FillGradebook(name string, data []byte, column string, grades []Grade) (Filled, error) {
	return Export{Name: name, Data: data, Column: column}.Fill(grades)
}

// Fill writes grades into a copy of the export. Every other byte stays as it
// was, except that UTF-16 becomes UTF-8.
func (e Export) Fill(grades []Grade) (Filled, error) {
	for _, g := range grades {
		if math.IsNaN(g.Points) || math.IsInf(g.Points, 0) {
			return Filled{}, fmt.Errorf("the points of %s are %v, which is no grade", quote(g.Student), g.Points)
		}
	}
	saved, err := e.read(e.Data)
	s := saved
	if err == nil && e.Encoding != "" {
		s, err = e.read(text.Decode(e.Data, e.Encoding))
	}
	if err != nil {
		return Filled{}, err
	}
	read := readCanvas
	if isMoodle(s.header) {
		read = readMoodle
	}
	book, err := read(s, tidy(e.Column))
	if err != nil {
		return Filled{}, fmt.Errorf("%s: %w", e.Name, err)
	}
	book.separator, book.isUTF8 = decimalSeparator(s, book.column), utf8.ValidString(saved.text)

	m := book.match(grades)
	f := Filled{Column: s.header.titles[book.column], Unmatched: m.unmatched, Warnings: m.warnings}
	edits := map[int]map[int]string{}
	for i, st := range book.students {
		switch g := m.grades[i]; {
		case g == nil:
			f.Ungraded = append(f.Ungraded, st.Name)
		case plain(st.grade) == "ex" || plain(st.grade) == "excused":
			f.Excused = append(f.Excused, st.Name)
		default:
			edits[st.line] = f.fill(book, st, *g)
		}
	}
	if f.Unmatched != nil && !utf8.ValidString(s.text) {
		f.warnf(`%s is not UTF-8, so its names may be garbled; set encoding in contest.toml, such as encoding = "windows-1252"`, e.Name)
	}
	f.Data = saved.replace(edits)
	return f, nil
}

func (e Export) read(data []byte) (*sheet, error) {
	return readSheet(e.Name, data, func(h header) bool { return isCanvas(h) || isMoodle(h) },
		"expected a Canvas gradebook (Grades, Export), with the columns Student and ID, or a Moodle grading worksheet (Download grading worksheet, in the assignment), with Identifier and Grade")
}

func (f *Filled) warnf(format string, args ...any) {
	f.Warnings = append(f.Warnings, fmt.Sprintf(format, args...))
}

// fill returns the new values of one student's cells, by column, and reports them in f.
func (f *Filled) fill(b gradebook, st student, g Grade) map[int]string {
	f.Written++
	edits := map[int]string{}
	value := formatPoints(g.Points, b.separator)
	points, _ := parseNumber(value)
	old, isNumber := parseNumber(st.grade)
	changed := !isNumber || old != points
	if changed {
		edits[b.column] = value
		if st.grade != "" && st.grade != "-" {
			f.Replaced = append(f.Replaced, Replacement{st.Name, st.grade, value})
		}
	}
	if maximum, ok := parseNumber(st.maximum); ok && points > maximum {
		f.warnf("%s has %s points, above the gradebook's maximum of %s", st.Name, value, st.maximum)
	}
	if points < 0 {
		f.warnf("%s has %s points, which is below 0", st.Name, value)
	}
	if st.caution != "" {
		f.warnf("%s: %s", st.Name, st.caution)
	}

	if b.feedback >= 0 {
		comment, foreign := newComment(st.comment, g)
		if comment != st.comment && !b.isUTF8 && utf8.ValidString(comment) {
			comment = asciiComment(comment)
		}
		if comment != st.comment {
			edits[b.feedback] = comment
		}
		if foreign && changed && (g.Feedback+g.Note != "" || isNumber) {
			f.warnf("%s has a new grade, but keeps the feedback that was already there", st.Name)
		}
	}
	return edits
}
