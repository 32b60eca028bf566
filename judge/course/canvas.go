package course

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

var (
	// assignmentTitle is a title and the assignment's number.
	assignmentTitle = regexp.MustCompile(`^(.*?) ?\((\d+)\)$`)
	zeroFraction    = regexp.MustCompile(`[.,]0+$`)
	// canvasOwn matches the titleKey of the columns that hold no assignment.
	canvasOwn = regexp.MustCompile(`^(student|id|lastname|firstname|sisuserid|sisloginid|integrationid|rootaccount|section|notes|.*(current|final|override)(score|points|grade|status)|)$`)
)

// isCanvas also accepts the export that has first and last names apart.
func isCanvas(header row) bool {
	return header.column("id") >= 0 && header.column("student", "lastname") >= 0
}

func readCanvas(s *sheet, wanted string) (gradebook, error) {
	h := s.header
	name, firstName, id := h.column("student", "lastname"), h.column("firstname"), h.column("id")
	logins := []int{id, h.column("sisuserid"), h.column("sisloginid"), h.column("integrationid")}

	var possible row
	if i := slices.IndexFunc(s.rows, func(r row) bool { return titleKey(r.value(name)) == "pointspossible" }); i >= 0 {
		possible = s.rows[i]
	}
	column, err := canvasColumn(h, possible, wanted)
	if err != nil {
		return gradebook{}, err
	}

	b := gradebook{system: "canvas", column: column, feedback: -1}
	for _, r := range s.rows {
		st := student{row: r, name: r.value(name), number: narrow(r.value(id)), maximum: possible.value(column)}
		if r.line == possible.line || st.number == "" && (st.name == "" || isSummary(st.name)) || titleKey(st.number) == "id" {
			continue // Such rows hold maxima, posting policies, totals or the header again.
		}
		// A column of numbers with gaps in it comes back from some programs as 101.0.
		st.number = zeroFraction.ReplaceAllString(st.number, "")
		st.name = cmp.Or(st.name, "ID "+st.number)
		if first := r.value(firstName); first != "" {
			st.name += ", " + first
		}
		for _, login := range logins {
			st.logins = append(st.logins, r.value(login))
		}
		b.students = append(b.students, st)
	}
	return b, nil
}

// canvasColumn finds the assignment to fill. A column without a number is one
// that the teacher added, of which Canvas makes a new assignment.
func canvasColumn(header, possible row, wanted string) (int, error) {
	var writable, exact, byTitle []int
	for i, c := range header.cells {
		if canvasOwn.MatchString(titleKey(c.value)) || titleKey(possible.value(i)) == "readonly" {
			continue
		}
		writable = append(writable, i)
		if strings.EqualFold(c.value, wanted) {
			exact = append(exact, i)
		}
		if m := assignmentTitle.FindStringSubmatch(narrow(c.value)); m != nil && (wanted == "" || strings.EqualFold(m[1], narrow(wanted)) || m[2] == wanted) {
			byTitle = append(byTitle, i)
		}
	}
	titles := func(columns []int) string {
		var quoted []string
		for _, i := range columns {
			quoted = append(quoted, fmt.Sprintf("%q", header.value(i)))
		}
		return strings.Join(quoted, ", ")
	}
	fitting := exact
	if len(fitting) == 0 {
		fitting = byTitle
	}
	switch {
	case len(fitting) == 1:
		return fitting[0], nil
	case len(fitting) > 1:
		return 0, fmt.Errorf("several columns fit: %s; choose one with --column", titles(fitting))
	case len(writable) == 0:
		return 0, errors.New("there is no assignment's column; create the assignment in Canvas, publish it, and export the gradebook again")
	case wanted == "":
		return 0, fmt.Errorf("no column has an assignment's number; choose with --column from %s", titles(writable))
	}
	return 0, fmt.Errorf("%s is not a column that can take grades; choose with --column from %s", quote(wanted), titles(writable))
}
