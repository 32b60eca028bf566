package course

import (
	"regexp"
	"strconv"
	"strings"
)

// formatPoints keeps five decimals at most, as Moodle does, which also hides
// the rounding errors of a sum.
func formatPoints(points float64, separator string) string {
	text := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(points, 'f', 5, 64), "0"), ".")
	if text == "-0" {
		return "0"
	}
	return strings.Replace(text, ".", separator, 1)
}

// fraction stops at two decimals, since in 1,000 the comma may group thousands.
var fraction = regexp.MustCompile(`^-?\d+([.,])\d\d?$`)

// decimalSeparator follows the numbers in the grade's column, or else in the
// others, save that a section such as 101.2 is no number. Without any,
// semicolons imply commas.
func decimalSeparator(s *sheet, grades int) string {
	section, other := s.header.column("section"), ""
	for r := range s.rows() {
		for column, cell := range r.cells {
			if column != grades && (other != "" || column == section) {
				continue
			}
			m := fraction.FindStringSubmatch(tidy(cell))
			if m != nil && column == grades {
				return m[1]
			} else if m != nil {
				other = m[1]
			}
		}
	}
	if other != "" {
		return other
	}
	if s.delimiter == ';' {
		return ","
	}
	return "."
}
