package course

import (
	"bytes"
	"encoding/csv"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
)

// UpdateRoster returns a roster, which may be nil, with the entries and percentages that some members
// state. Those whom it lacks are added, and the students to drop are taken off. Its other rows and
// columns are kept. If that changes nothing, it returns the same bytes.
func UpdateRoster(name string, data []byte, members []Member, drop []string) ([]byte, error) {
	t, err := readRosterTable(name, data)
	if err != nil {
		return nil, err
	}
	for _, m := range members {
		t.update(m)
	}
	for _, student := range drop {
		if i, found := t.index[identity.Fold(student)]; found {
			t.rows[i], t.changed = nil, true
		}
	}
	if !t.changed {
		return data, nil
	}
	out := bytes.NewBufferString(t.above)
	w := csv.NewWriter(out)
	w.Comma, w.UseCRLF = t.delimiter, bytes.Contains(data, []byte("\r\n"))
	for _, cells := range t.rows {
		if cells != nil {
			w.Write(append(cells, make([]string, max(0, len(t.rows[0])-len(cells)))...)) // A buffer takes everything.
		}
	}
	w.Flush()
	if utf8.Valid(out.Bytes()) { // The mark overrules the contest's encoding, and Excel's guess.
		return append([]byte("\uFEFF"), out.Bytes()...), nil
	}
	return out.Bytes(), nil
}

// A rosterTable is a roster that is being changed.
type rosterTable struct {
	above     string // what stands above the header
	delimiter rune
	columns   rosterColumns
	rows      [][]string        // the header first; nil for one that is taken off
	index     map[string]int    // of rows, by the student's folded name
	members   map[string]Member // as they were read, likewise
	changed   bool
}

func readRosterTable(name string, data []byte) (*rosterTable, error) {
	t := &rosterTable{delimiter: ',', rows: [][]string{{"student"}}, index: map[string]int{}, members: map[string]Member{},
		columns: rosterColumns{entry: -1, percent: -1}}
	if data == nil {
		return t, nil
	}
	s, c, err := readRosterSheet(name, data)
	if err != nil {
		return nil, err
	}
	members, err := c.members(name, s)
	if err != nil {
		return nil, err
	}
	t.above, t.delimiter, t.columns, t.rows[0] = s.text[:s.start.offset], rune(s.delimiter), c, s.header.titles
	for r := range s.rows() {
		if len(members) > 0 && members[0].Line == r.line {
			key := identity.Fold(members[0].Student)
			t.index[key], t.members[key], members = len(t.rows), members[0], members[1:]
		}
		t.rows = append(t.rows, slices.Clone(r.cells[:min(len(r.cells), len(s.header.titles))]))
	}
	return t, nil
}

func (t *rosterTable) update(m Member) {
	key := identity.Fold(m.Student)
	if _, found := t.index[key]; !found {
		t.index[key], t.rows = len(t.rows), append(t.rows, nil)
		t.set(key, &t.columns.student, "student", m.Student)
	}
	old := t.members[key]
	if !m.Unstated && identity.Fold(m.Entry) != identity.Fold(old.Entry) {
		t.set(key, &t.columns.entry, "entry", m.Entry)
	}
	if m.Percent != nil && (old.Percent == nil || *old.Percent != *m.Percent) {
		percent := strconv.FormatFloat(*m.Percent, 'f', -1, 64)
		if *m.Percent <= maxPercent/100 {
			percent += "%" // or it might be taken for a fraction
		}
		t.set(key, &t.columns.percent, "percent", percent)
	}
}

// set writes one cell of a student's row, and adds the column if there is none.
func (t *rosterTable) set(student string, column *int, title, value string) {
	if *column < 0 {
		*column, t.rows[0] = len(t.rows[0]), append(t.rows[0], title)
	}
	cells := &t.rows[t.index[student]]
	*cells = append(*cells, make([]string, max(0, *column+1-len(*cells)))...)
	(*cells)[*column], t.changed = SafeCell(value), true
}
