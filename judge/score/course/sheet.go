// Package course reads rosters and fills in the gradebooks of Canvas and
// Moodle, in whatever form a spreadsheet has saved them.
package course

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// The limits of a file are several times the gradebook of the largest courses.
const (
	maxFileBytes = 8 << 20
	maxRows      = 100_000
)

// A sheet is a CSV file with a header. It keeps only the text and parses it
// again on each pass, since parsed cells take many times the memory.
type sheet struct {
	mark      string // the byte order mark of UTF-8, if the file has it
	text      string // the rest as it was saved, but in UTF-8 if it was UTF-16
	parsable  string // the same up to its last row, by makeParsable
	delimiter byte
	start     position // of the header
	header    header
}

// A header holds the titles of the columns, and their titleKeys.
type header struct{ titles, keys []string }

func headerOf(r row) (h header) {
	for i := range r.cells {
		h.titles, h.keys = append(h.titles, r.value(i)), append(h.keys, titleKey(r.value(i)))
	}
	return h
}

// column returns the index of the first of the keys that h has, or -1.
func (h header) column(keys ...string) int {
	for _, key := range keys {
		if i := slices.Index(h.keys, key); i >= 0 {
			return i
		}
	}
	return -1
}

// readSheet finds the header of a file, and checks that all rows below it can
// be read. Wanted describes the header, for when there is none.
func readSheet(name string, data []byte, isHeader func(header) bool, wanted string) (*sheet, error) {
	switch {
	case len(data) > maxFileBytes:
		return nil, fmt.Errorf("%s: the file is larger than the limit of %d MiB", name, maxFileBytes>>20)
	case bytes.HasPrefix(data, []byte("PK\x03\x04")), bytes.HasPrefix(data, []byte("\xD0\xCF\x11\xE0")):
		return nil, fmt.Errorf("%s: this is a workbook or an archive; save the sheet as CSV", name)
	}
	s := &sheet{text: string(text.Decode(data, ""))}
	if strings.Contains(s.text[:min(len(s.text), 8)], "\x00") {
		return nil, fmt.Errorf("%s: this is not text, or is UTF-16 without a byte order mark; save the sheet as CSV in UTF-8", name)
	}
	if bytes.HasPrefix(data, []byte("\uFEFF")) {
		s.mark = "\uFEFF"
	}
	s.parsable = makeParsable(s.text)
	if !s.findHeader(isHeader) {
		return nil, fmt.Errorf("%s: %w; %s", name, errNoHeader, wanted)
	}
	count, end := 0, 0
	for r, err := range parseRows(s.parsable, s.start, s.delimiter) {
		switch {
		case err != nil:
		case count == 0:
			for !hasText(r.cells[len(r.cells)-1]) {
				r.cells = r.cells[:len(r.cells)-1]
			}
			s.header = headerOf(r)
		case count > maxRows:
			err = errors.New("the file has more than the limit of 100,000 rows")
		default:
			err = s.checkWidth(r)
		}
		if err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, r.line, err)
		}
		count, end = count+1, r.spans[len(r.spans)-1].end
	}
	s.parsable = s.parsable[:end] // A spreadsheet may have saved a million empty rows.
	return s, nil
}

// findHeader looks for a line that is a header under some delimiter. Whatever
// stands above it, such as a title or Excel's "sep=;", is skipped.
func (s *sheet) findHeader(isHeader func(header) bool) bool {
	const maxLinesAbove, maxBytesSearched = 200, 16 << 10
	s.start = position{line: 1}
	for line := range strings.Lines(s.parsable) {
		window := s.parsable[:min(len(s.parsable), s.start.offset+maxBytesSearched)]
		for _, s.delimiter = range []byte(delimiters) {
			// The window may end within a quoted cell, so an error does not count yet.
			for r := range parseRows(window, s.start, s.delimiter) {
				if r.line == s.start.line && isHeader(headerOf(r)) {
					return true
				}
				break
			}
		}
		s.start = position{s.start.offset + len(line), s.start.line + 1}
		if s.start.line > maxLinesAbove {
			break
		}
	}
	return false
}

// checkWidth rejects a row with more values than the header has titles.
func (s *sheet) checkWidth(r row) error {
	extra := r.cells[min(len(r.cells), len(s.header.titles)):]
	if i := slices.IndexFunc(extra, hasText); i >= 0 {
		return fmt.Errorf("%s lies beyond the header's last column; give its column a title, or put quotes around a value that holds %q", quote(extra[i]), s.delimiter)
	}
	return nil
}

// checkUnique rejects a header in which the title of one of the columns comes twice.
func (s *sheet) checkUnique(name string, columns ...int) error {
	h := s.header
	for _, i := range columns {
		if i >= 0 && slices.Contains(h.keys[i+1:], h.keys[i]) {
			return fmt.Errorf("%s:%d: there are two columns %s; remove or rename one", name, s.start.line, quote(h.titles[i]))
		}
	}
	return nil
}

// rows yields the rows below the header. Each is valid until the next.
func (s *sheet) rows() iter.Seq[row] {
	return func(yield func(row) bool) {
		for r := range parseRows(s.parsable, s.start, s.delimiter) {
			if r.line > s.start.line && !yield(r) {
				return
			}
		}
	}
}

// replace returns the text with the new values that edit gives for the header and each row, by column.
func (s *sheet) replace(edit func(row) map[int]string) []byte {
	out := bytes.NewBufferString(s.mark)
	copied := 0
	for r := range parseRows(s.parsable, s.start, s.delimiter) {
		values, width := edit(r), len(r.cells)
		for _, column := range slices.Sorted(maps.Keys(values)) {
			old := r.spans[min(column, len(r.spans)-1)]
			if column >= len(r.spans) { // The row stops short of the column.
				old.start = old.end
			}
			out.WriteString(s.text[copied:old.start])
			for ; width <= column; width++ {
				out.WriteByte(s.delimiter)
			}
			out.WriteString(s.cellOf(values[column], strings.HasPrefix(s.text[old.start:old.end], `"`)))
			copied = old.end
		}
	}
	out.WriteString(s.text[copied:])
	return out.Bytes()
}

// cellOf returns a value as it is written, which is in quotes if it needs them or had them.
func (s *sheet) cellOf(value string, quoted bool) string {
	if quoted || strings.ContainsAny(value, "\" ;\r\n"+string(s.delimiter)) {
		return `"` + strings.ReplaceAll(value, `"`, `""`) + `"`
	}
	return value
}

var lineEnd = lazy.Regexp(`\r\n?|\n`)

// withRow returns the text with a row after the last. Its values are given by column.
func (s *sheet) withRow(values map[int]string) []byte {
	cells := make([]string, len(s.header.titles))
	for column, value := range values {
		cells[column] = s.cellOf(value, false)
	}
	end := len(s.parsable)
	return []byte(s.mark + s.text[:end] + cmp.Or(lineEnd().FindString(s.text), "\n") + strings.Join(cells, string(s.delimiter)) + s.text[end:])
}

// maxColumns bounds the memory of encoding/csv, which takes 40 bytes for each cell of a row.
const maxColumns = 50_000

const delimiters = ",;\t|"

var (
	errNoHeader  = errors.New("found no header row")
	errOpenQuote = errors.New("a quotation mark opens a value and none closes it at the value's end; remove it, or add the closing one")
	errTooWide   = errors.New("the row has more than the limit of 50,000 columns")
)

// A position is the start of a line: its offset in bytes, and its number from 1.
type position struct{ offset, line int }

// A row is one record of a CSV file.
type row struct {
	line  int
	cells []string
	spans []span // of each cell
}

// A span is the offsets of a cell, quotes included.
type span struct{ start, end int }

// cell returns the bytes in a column, or "" if the row or the sheet lacks it.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

// value returns the text in a column.
func (r row) value(column int) string { return cellText(r.cell(column)) }

// values returns the text in those of the columns that have any.
func (r row) values(columns []int) (values []string) {
	for _, column := range columns {
		if value := r.value(column); value != "" {
			values = append(values, value)
		}
	}
	return values
}

// makeParsable repairs what encoding/csv cannot read, and keeps all offsets: a
// lone CR becomes LF, and spaces after a closing quote move inside it.
func makeParsable(text string) string {
	b := []byte(text)
	for i, c := range b {
		switch rest := text[i+1:]; {
		case c == '\r' && !strings.HasPrefix(rest, "\n"):
			b[i] = '\n'
		case c == '"' && strings.HasPrefix(rest, " ") && !strings.HasSuffix(text[:i], `"`):
			next := len(text) - len(strings.TrimLeft(rest, " "))
			if next == len(text) || strings.IndexByte(delimiters+"\r\n", text[next]) >= 0 {
				b[i], b[next-1] = ' ', '"'
			}
		}
	}
	return string(b)
}

// parseRows yields the rows of text that are not empty, from a position on.
func parseRows(text string, from position, delimiter byte) iter.Seq2[row, error] {
	return func(yield func(row, error) bool) {
		input := &widthLimiter{Reader: strings.NewReader(text[from.offset:]), delimiter: delimiter}
		reader := csv.NewReader(input)
		reader.Comma, reader.FieldsPerRecord, reader.ReuseRecord = rune(delimiter), -1, true
		reader.LazyQuotes = true // for a nickname in quotes
		reader.TrimLeadingSpace = delimiter != '\t'
		at := from
		var r row
		for {
			var err error
			input.seen = 0
			r.cells, err = reader.Read()
			if err == io.EOF {
				return
			}
			end := from.offset + int(reader.InputOffset())
			end = len(strings.TrimSuffix(strings.TrimSuffix(text[:end], "\n"), "\r"))
			r.spans = r.spans[:0]
			for i := range r.cells {
				line, column := reader.FieldPos(i)
				for at.line < from.line+line-1 {
					at = position{at.offset + strings.IndexByte(text[at.offset:], '\n') + 1, at.line + 1}
				}
				r.spans = append(r.spans, span{at.offset + column - 1, end})
				if i == 0 {
					r.line = at.line
				} else {
					r.spans[i-1].end = strings.LastIndexByte(text[:r.spans[i].start], delimiter)
				}
			}
			if err == nil && slices.ContainsFunc(r.spans, func(s span) bool { return hasOpenQuote(text[s.start:s.end]) }) {
				err = errOpenQuote
			}
			if err == nil && !slices.ContainsFunc(r.cells, hasText) {
				continue
			}
			if !yield(r, err) || err != nil {
				return
			}
		}
	}
}

// hasOpenQuote detects an unclosed quote, after which LazyQuotes reads the following cells as one.
func hasOpenQuote(cell string) bool {
	inside, quoted := strings.CutPrefix(cell, `"`)
	inside, closed := strings.CutSuffix(inside, `"`)
	return quoted && (!closed || strings.Count(inside, `"`) != 2*strings.Count(inside, `""`))
}

// hasText is false also for the fence that comes along with text copied from Markdown.
func hasText(cell string) bool { return cellText(cell) != "" && cell != "```" }

// A widthLimiter fails once it has passed on more than maxColumns delimiters.
type widthLimiter struct {
	io.Reader
	delimiter byte
	seen      int
}

func (w *widthLimiter) Read(p []byte) (int, error) {
	if w.seen > maxColumns {
		return 0, errTooWide
	}
	n, err := w.Reader.Read(p)
	w.seen += bytes.Count(p[:n], []byte{w.delimiter})
	return n, err
}
