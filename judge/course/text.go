package course

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"
)

var (
	decimal = regexp.MustCompile(`^[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?$`)
	// formulaStart also looks behind semicolons and line breaks, where a
	// spreadsheet set up for another delimiter begins a new cell.
	formulaStart = regexp.MustCompile(`(^[\s\pZ"]*|[;\n]"*)([-=+@＝＋－＠])`)
)

// SafeCell returns s as the value of a CSV cell that no spreadsheet takes for a
// formula: an apostrophe goes before what would start one. Numbers, negative
// ones too, stay as they are, and control characters other than the newline
// become spaces. Quoting is left to the CSV writer.
func SafeCell(s string) string {
	if decimal.MatchString(s) && s[0] != '+' {
		return s
	}
	s = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' {
			return ' '
		}
		return r
	}, s)
	return formulaStart.ReplaceAllString(s, "$1'$2")
}

// tidy returns text as it looks: on one line, composed, with single spaces
// between words and nothing invisible.
func tidy(text string) string {
	visible := strings.Map(func(r rune) rune {
		switch {
		case unicode.IsControl(r):
			return ' '
		case r == '\uFEFF' || r == '\u200B' || r == '\u00AD' || unicode.Is(unicode.Bidi_Control, r):
			return -1
		}
		return r
	}, text)
	return norm.NFC.String(strings.Join(strings.Fields(visible), " "))
}

// titleKey reduces a column's title to its letters and digits, in lower case.
func titleKey(title string) string {
	if title == "%" {
		return "percent"
	}
	return strings.Join(words(strings.ToLower(narrow(title))), "")
}

// narrow undoes the full-width letters and digits of East Asian keyboards.
func narrow(text string) string { return width.Fold.String(text) }

// isSummary reports whether a name is that of a row that sums up the others.
func isSummary(name string) bool {
	return slices.Contains([]string{"total", "totals", "sum", "average", "mean", "median"}, titleKey(name))
}

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N, unicode.M) })
}

// parseNumber reads a number with a decimal point or a decimal comma.
func parseNumber(text string) (float64, bool) {
	if text = narrow(text); !decimal.MatchString(text) {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return number, err == nil
}

// quote shows a value in a message.
func quote(value string) string {
	const most = 60
	if runes := []rune(value); len(runes) > most {
		value = string(runes[:most]) + "..."
	}
	return strconv.Quote(value)
}
