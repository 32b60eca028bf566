package course

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/width"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

const cellStart, formulaSign = `(^[\s\pZ"]*|[;\n]"*)`, `([-=+@＝＋－＠])`

var (
	decimal = lazy.Regexp(`^[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d{1,2})?$`)
	// formulaStart also looks behind semicolons and line breaks, where a
	// spreadsheet set up for another delimiter begins a new cell.
	formulaStart = lazy.Regexp(cellStart + formulaSign)
	escapedStart = lazy.Regexp(cellStart + "'" + formulaSign)
	control      = lazy.Regexp(`[^\P{Cc}\n]`)
	invisible    = lazy.Regexp(`[\x{FEFF}\x{200B}\x{AD}\x{61C}\x{200E}\x{200F}\x{202A}-\x{202E}\x{2066}-\x{2069}]`)
)

// SafeCell returns s as the value of a CSV cell that no spreadsheet takes for a
// formula: an apostrophe goes before what would start one. Numbers, negative
// ones too, stay as they are, and control characters other than the newline
// become spaces. Quoting is left to the CSV writer.
func SafeCell(s string) string {
	if decimal().MatchString(s) && s[0] != '+' {
		return s
	}
	return escapeFormulas(control().ReplaceAllString(strings.ToValidUTF8(s, "\uFFFD"), " "))
}

func escapeFormulas(s string) string { return formulaStart().ReplaceAllString(s, "$1'$2") }

// unescapeFormula removes the apostrophes of SafeCell.
func unescapeFormula(value string) string {
	if !strings.Contains(value, "'") {
		return value
	} else if bare := escapedStart().ReplaceAllString(value, "$1$2"); SafeCell(bare) == value {
		return bare
	}
	return value
}

// tidy returns text as it looks: on one line, composed, with single spaces
// between words and nothing invisible. Bytes that are not UTF-8 are kept.
func tidy(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return strings.Join(strings.Fields(text), " ")
	}
	isSpace := func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }
	return norm.NFC.String(strings.Join(strings.FieldsFunc(invisible().ReplaceAllString(text, ""), isSpace), " "))
}

// cellText is tidy, but cuts what is too long to be a name, a title or a
// number, since comparing names takes many times their size.
func cellText(cell string) string { return tidy(shorten(strings.TrimSpace(cell), 300)) }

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
	if !decimal().MatchString(text) {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return number, err == nil
}

// formatPoints keeps five decimals at most, as Moodle does, which also hides
// the rounding errors of a sum. Adding 0 turns -0 into 0.
func formatPoints(points float64, separator string) string {
	return strings.Replace(strconv.FormatFloat(math.Round(points*1e5)/1e5+0, 'f', -1, 64), ".", separator, 1)
}

// shorten cuts a value to so many characters, and marks the cut.
func shorten(value string, most int) string {
	if utf8.RuneCountInString(value) <= most {
		return value
	}
	return fmt.Sprintf("%.*s...", most, value)
}

// quote shows a value in a message.
func quote(value string) string { return strconv.Quote(shorten(value, 60)) }
