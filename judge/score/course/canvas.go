package course

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

var (
	// assignmentTitle is a title and the assignment's number.
	assignmentTitle = lazy.Regexp(`^(.*?)\pZ?\((\d+)\)$`)
	zeroFraction    = lazy.Regexp(`[.,]0+$`)
	// canvasOwn matches the titleKey of the columns that hold no assignment.
	canvasOwn = lazy.Regexp(`^(student|id|lastname|firstname|sisuserid|sisloginid|integrationid|rootaccount|section|notes|.*(current|final|override)(score|points|grade|status)|)$`)
)

// isCanvas also accepts the export that has first and last names apart.
func isCanvas(h header) bool {
	return h.column("id") >= 0 && h.column("student", "lastname") >= 0
}

// canvasLogins returns the columns that identify a student.
func canvasLogins(h header) []int {
	return []int{h.column("id"), h.column("sisuserid"), h.column("sisloginid"), h.column("integrationid")}
}

// pointsPossible returns the row with the maximum of each assignment, or a zero row. Canvas
// may translate its label; it is then the first with a name, if that has no ID or login.
func pointsPossible(s *sheet) (possible row) {
	name, logins, named := s.header.column("student", "lastname"), canvasLogins(s.header), false
	for r := range s.rows() {
		if titleKey(r.value(name)) == "pointspossible" {
			return r
		} else if !named && r.value(name) != "" {
			if named = true; r.values(logins) == nil {
				possible = r
			}
		}
	}
	return possible
}

func readCanvas(s *sheet, wanted string) (gradebook, error) {
	h := s.header
	name, firstName, id := h.column("student", "lastname"), h.column("firstname"), h.column("id")
	logins, possible := canvasLogins(h), pointsPossible(s)
	column, err := canvasColumn(h, possible, wanted)
	if err != nil {
		return gradebook{}, err
	}

	b := gradebook{system: record.Canvas, column: column, feedback: -1}
	maximum := possible.value(column)
	for r := range s.rows() {
		// A column of numbers with gaps in it comes back from some programs as 101.0.
		p := identity.Person{Name: r.value(name), Number: zeroFraction().ReplaceAllString(plain(r.value(id)), ""), Logins: r.values(logins)}
		if r.line == possible.line || p.Number == "" && (p.Name == "" || isSummary(p.Name)) || p.Number == "id" {
			continue // Such rows hold maxima, posting policies, totals or the header again.
		}
		p.Name = cmp.Or(p.Name, "ID "+p.Number)
		if first := r.value(firstName); first != "" {
			p.Name += ", " + first
		}
		b.students = append(b.students, student{Person: p, line: r.line, grade: r.value(column), maximum: maximum})
	}
	return b, nil
}

// canvasColumn finds the assignment to fill. A column without a number is one
// that the teacher added, of which Canvas makes a new assignment.
func canvasColumn(h header, possible row, wanted string) (int, error) {
	var writable, exact, byTitle []int
	for i, title := range h.titles {
		if canvasOwn().MatchString(h.keys[i]) || titleKey(possible.value(i)) == "readonly" {
			continue
		}
		writable = append(writable, i)
		if plain(title) == plain(wanted) {
			exact = append(exact, i)
		}
		m := assignmentTitle().FindStringSubmatch(plain(title))
		if m != nil && (wanted == "" || m[1] == plain(wanted) || m[2] == wanted) {
			byTitle = append(byTitle, i)
		}
	}
	titles := func(columns []int) string {
		var quoted []string
		for _, i := range columns {
			quoted = append(quoted, fmt.Sprintf("%q", h.titles[i]))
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
