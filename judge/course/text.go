package course

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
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

var (
	invisible = regexp.MustCompile(`[\x{FEFF}\x{200B}\x{AD}\x{61C}\x{200E}\x{200F}\x{202A}-\x{202E}\x{2066}-\x{2069}]`)
	isSpace   = func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
)

// tidy returns text as it looks: on one line, composed, with single spaces
// between words and nothing invisible. Bytes that are not UTF-8 are kept.
func tidy(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return text
	}
	return norm.NFC.String(strings.Join(strings.FieldsFunc(invisible.ReplaceAllString(text, ""), isSpace), " "))
}

// titleKey reduces a column's title to its letters and digits, in lower case.
func titleKey(title string) string {
	if title == "%" {
		return "percent"
	}
	return identity.Letters(title)
}

// plain returns text in lower case, without the full-width letters and digits of East Asian keyboards.
func plain(text string) string { return width.Fold.String(identity.Fold(text)) }

// isSummary reports whether a name is that of a row that sums up the others.
func isSummary(name string) bool {
	return slices.Contains([]string{"total", "totals", "sum", "average", "mean", "median"}, titleKey(name))
}

// parseNumber reads a number with a decimal point or a decimal comma.
func parseNumber(text string) (float64, bool) {
	text = plain(text)
	if !decimal.MatchString(text) {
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
