package course

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/internal/text"
)

// markTitles are in the order of markColumns.
var markTitles = []string{"student", "entry", "points", "reason", "days_late", "grade"}

// ParseMark reads a mark that was typed, as it would be read from a file.
func ParseMark(student, entry, points, reason, daysLate, grade string) (Mark, error) {
	if utf8.RuneCountInString(reason) > MaxReason || !utf8.ValidString(reason) {
		return Mark{}, fmt.Errorf("a reason is text of at most %d characters", MaxReason)
	}
	m, err := markColumns{0, 1, 2, 3, 4, 5}.read(row{cells: []string{student, entry, points, reason, daysLate, grade}}, '\t')
	m.Student, m.Entry = student, entry
	return m, err
}

// Values returns the mark's student, entry, points, reason, days late and grade, as ParseMark takes them.
func (m Mark) Values() []string {
	values := []string{m.Student, m.Entry, "", m.Reason, "", ""}
	if m.Points != 0 {
		values[2] = formatPoints(m.Points, ".")
	}
	if m.DaysLate != nil {
		values[4] = strconv.Itoa(*m.DaysLate)
	}
	if m.Grade != nil {
		values[5] = formatPoints(*m.Grade, ".")
	}
	return values
}

// A MarksFile is a marks file as it is saved. A change leaves every other byte as it
// was, except that another encoding becomes UTF-8, and that a missing column is added.
type MarksFile struct {
	Name     string
	Data     []byte // nil if there is no file yet
	Encoding string // as in Export
}

// A MarkRow is a mark in a file.
type MarkRow struct {
	Mark
	// Key finds the row wherever it has moved, until its mark is changed.
	Key  string
	line int
}

// utf8 returns the file in UTF-8. Excel needs the byte order mark to take it for that.
func (f MarksFile) utf8() []byte {
	if f.Data == nil {
		return []byte("\uFEFF" + strings.Join(markTitles, ",") + "\n")
	} else if decoded := text.Decode(f.Data, f.Encoding); !bytes.Equal(decoded, f.Data) {
		return append([]byte("\uFEFF"), decoded...)
	}
	return f.Data
}

// Rows returns the marks in the file's order.
func (f MarksFile) Rows() (rows []MarkRow, err error) {
	marks, _, err := ReadMarks(f.Name, f.utf8())
	earlier := map[string]int{}
	for _, m := range marks {
		content := fmt.Sprintf("%.10x", sha256.Sum256(fmt.Appendf(nil, "%q", m.Values())))
		line, _ := strconv.Atoi(strings.TrimPrefix(m.Source, f.Name+":")) // ReadMarks wrote it so.
		rows = append(rows, MarkRow{m, fmt.Sprint(content, "-", earlier[content]), line})
		earlier[content]++
	}
	return rows, err
}

// Add returns the file with one more row.
func (f MarksFile) Add(m Mark) ([]byte, error) {
	return f.write(m, make([]string, len(markTitles)), (*sheet).withRow)
}

// Replace returns the file with another mark in one of its Rows. A blank one takes the old one back.
func (f MarksFile) Replace(old MarkRow, m Mark) ([]byte, error) {
	m.Student, m.Entry = old.Student, old.Entry
	return f.write(m, old.Values(), func(s *sheet, cells map[int]string) []byte {
		return s.replace(func(r row) map[int]string {
			if r.line != old.line {
				return nil
			}
			return cells
		})
	})
}

// write has put write those cells of a mark that differ from the old values, by column.
func (f MarksFile) write(m Mark, old []string, put func(*sheet, map[int]string) []byte) ([]byte, error) {
	values := m.Values()
	s, err := f.sheetWith(func(i int) bool { return values[i] != old[i] })
	if err != nil {
		return nil, err
	}
	c, cells := markColumnsOf(s.header), map[int]string{}
	for i, column := range c.all() {
		if values[i] == old[i] {
			continue
		}
		if !isASCII(values[i]) && !utf8.ValidString(s.text) { // No setting could read a file in two encodings.
			return nil, fmt.Errorf("%s is not UTF-8, so %s cannot be written into it; %s, or save the file as CSV UTF-8", f.Name, quote(values[i]), text.Advice)
		}
		cells[column] = SafeCell(values[i])
		if s.delimiter == ';' && (column == c.points || column == c.grade) { // Where semicolons divide cells, decimals have commas.
			cells[column] = strings.Replace(values[i], ".", ",", 1)
		}
	}
	if isASCII(s.text) && !isASCII(strings.Join(values, "")) {
		s.mark = "\uFEFF"
	}
	f.Data = put(s, cells)
	rows, err := f.Rows()
	if err == nil && !m.isBlank() && !slices.ContainsFunc(rows, func(r MarkRow) bool { return slices.Equal(r.Values(), values) }) {
		err = errors.New("that name or reason would not be read back from the marks file as it is written")
	}
	return f.Data, err
}

func isASCII(text string) bool { return !nonASCII().MatchString(text) }

// sheetWith returns the sheet, with each of the markTitles that is needed.
func (f MarksFile) sheetWith(isNeeded func(i int) bool) (*sheet, error) {
	s, err := readMarksSheet(f.Name, f.utf8())
	if err != nil {
		return nil, err
	}
	c, added := markColumnsOf(s.header), map[int]string{}
	for i, column := range c.all() {
		if column < 0 && isNeeded(i) {
			added[len(s.header.titles)+len(added)] = markTitles[i]
		}
	}
	return readMarksSheet(f.Name, s.replace(func(r row) map[int]string {
		if !c.isHeader(r) {
			return nil
		}
		return added
	}))
}
