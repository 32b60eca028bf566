package course

import (
	"cmp"
	"fmt"
	"strings"
	"unicode"
)

func isMoodle(header row) bool {
	return header.column("identifier") >= 0 && header.column("grade") >= 0
}

// readMoodle reads an offline grading worksheet. Its "Last modified (grade)" is
// never touched: Moodle compares it with its own record to detect a stale upload.
func readMoodle(s *sheet, wanted string) (gradebook, error) {
	h := s.header
	b := gradebook{system: "moodle", column: h.column("grade"), feedback: h.column("feedbackcomments")}
	if wanted != "" && titleKey(wanted) != "grade" {
		return gradebook{}, fmt.Errorf("%s is not a column that can take grades: a Moodle worksheet has only %s; leave out --column", quote(wanted), quote(h.value(b.column)))
	}
	identifier, name := h.column("identifier"), h.column("fullname")
	maximum, scale, changeable := h.column("maximumgrade"), h.column("scale"), h.column("gradecanbechanged")
	logins := []int{h.column("emailaddress", "email"), h.column("username"), h.column("idnumber")}

	for _, r := range s.rows {
		id := r.value(identifier)
		number := strings.TrimLeftFunc(narrow(id), func(r rune) bool { return !unicode.IsDigit(r) })
		if number == "" {
			continue // It is a total, or the header again.
		}
		st := student{
			row:     r,
			name:    cmp.Or(r.value(name), id), // Anonymous marking hides names.
			number:  number,
			logins:  []string{id},
			maximum: r.value(maximum),
		}
		for _, login := range logins {
			st.logins = append(st.logins, r.value(login))
		}
		switch {
		case strings.EqualFold(r.value(changeable), "no"):
			st.caution = "the grade is locked in Moodle, which will ignore the new one"
		case r.value(scale) != "":
			st.caution = "the assignment is graded on a scale, and Moodle will ignore points"
		}
		b.students = append(b.students, st)
	}
	return b, nil
}
