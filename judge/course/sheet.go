// Package course reads rosters and fills in the gradebooks of Canvas and
// Moodle, in whatever form a spreadsheet has saved them.
package course

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// A sheet is a CSV file that remembers where each cell lies, so that some can
// be changed and every other byte kept. Package encoding/csv cannot do that,
// nor read lines that end in a lone carriage return.
type sheet struct {
	text      string
	charset   charset
	delimiter byte
	header    row
	rows      []row // those below the header that are not empty
}

type row struct {
	line  int // where it starts, from 1
	cells []cell
}

type cell struct {
	value      string // unquoted and tidied
	start, end int    // in the sheet's text, quotes included
}

// value returns the text in a column, or "" if the row or the sheet lacks it.
func (r row) value(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column].value
}

// column returns the index of the first of the titles that r has, or -1.
func (r row) column(titles ...string) int {
	for _, title := range titles {
		if i := slices.IndexFunc(r.cells, func(c cell) bool { return titleKey(c.value) == title }); i >= 0 {
			return i
		}
	}
	return -1
}

// empty is true also for the fence that comes along with text copied from Markdown.
func (r row) empty() bool {
	return !slices.ContainsFunc(r.cells, func(c cell) bool { return c.value != "" && c.value != "```" })
}

// readSheet parses a file with the delimiter under which one of its first rows
// is a header. Whatever stands above that, such as a title or Excel's "sep=;",
// is passed over. Wanted describes the header, for when there is none.
func readSheet(name string, data []byte, isHeader func(row) bool, wanted string) (*sheet, error) {
	text, charset, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	const maxRowsAbove = 100
	var firstErr error
	for _, delimiter := range []byte(",;\t|") {
		p := parser{text: text, delimiter: delimiter, line: 1}
		p.at = len(text) - len(strings.TrimLeft(text, "\uFEFF"))
		s := &sheet{text: text, charset: charset, delimiter: delimiter}
		for above := 0; p.at < len(text) && above <= maxRowsAbove; {
			r, err := p.row()
			if err != nil {
				err = fmt.Errorf("%s:%d: %w", name, r.line, err)
				if s.header.line > 0 {
					return nil, err
				}
				firstErr = cmp.Or(firstErr, err)
				break
			}
			switch {
			case r.empty():
			case s.header.line > 0:
				s.rows = append(s.rows, r)
			case isHeader(r):
				for r.cells[len(r.cells)-1].value == "" {
					r.cells = r.cells[:len(r.cells)-1]
				}
				s.header = r
			default:
				above++
			}
		}
		if s.header.line > 0 {
			return s, nil
		}
	}
	return nil, cmp.Or(firstErr, fmt.Errorf("%s: found no header row; %s", name, wanted))
}

// checkWidth catches a row whose cells have slipped out of their columns.
func (s *sheet) checkWidth(r row) error {
	for _, c := range r.cells[min(len(r.cells), len(s.header.cells)):] {
		if c.value != "" {
			return fmt.Errorf("%s lies beyond the header's last column; give its column a title, or put quotes around a value that holds %q", quote(c.value), s.delimiter)
		}
	}
	return nil
}

// An edit gives one cell a new value.
type edit struct {
	row    row
	column int
	value  string
}

// apply returns the file with the edits made.
func (s *sheet) apply(edits []edit) []byte {
	slices.SortFunc(edits, func(a, b edit) int {
		return cmp.Or(cmp.Compare(a.row.line, b.row.line), cmp.Compare(a.column, b.column))
	})
	var out strings.Builder
	at, line, width := 0, 0, 0
	for _, e := range edits {
		if e.row.line != line {
			line, width = e.row.line, len(e.row.cells)
		}
		old := e.row.cells[min(e.column, len(e.row.cells)-1)]
		if e.column >= width { // The row stops short of the column.
			old.start = old.end
		}
		out.WriteString(s.text[at:old.start])
		for ; width <= e.column; width++ {
			out.WriteByte(s.delimiter)
		}
		value := s.charset.encodeCell(e.value)
		if strings.HasPrefix(s.text[old.start:old.end], `"`) || strings.ContainsAny(value, "\" ;\r\n"+string(s.delimiter)) {
			value = `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
		}
		out.WriteString(value)
		at = old.end
	}
	out.WriteString(s.text[at:])
	return s.charset.encodeFile(out.String())
}
