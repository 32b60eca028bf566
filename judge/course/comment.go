package course

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
)

// A note is written as [mazejudge: NOTE], so that it can be told from a teacher's words.
var markedNote = regexp.MustCompile(`\[mazejudge: [^\]]*\]`)

// unmarkedNote matches a whole comment of the first release, which had no mark.
var unmarkedNote = func() *regexp.Regexp {
	const (
		verdict = `((wrong_answer|(time|memory|output)_limit|(runtime|compile)_error|cheated)( on (\d+ mazes|[^\s;]+( and [^\s;]+)?))?)`
		part    = `(` + verdict + `(, ` + verdict + `)*|handed in after the deadline|no entry in the contest|the entry was removed|not on the roster|` +
			`a newer version came after the deadline, and does not count|no share in the speed bonus: [^;]+ (has an A|unchanged))`
	)
	return regexp.MustCompile(`^(<p>)?` + part + `(; ` + part + `)*(</p>)?$`)
}()

// newComment returns what a row's comment becomes, and whether it holds words
// that are not the judge's. Those stay, and nothing is added to them.
func newComment(old string, g Grade) (comment string, foreign bool) {
	note := ""
	if g.Note != "" {
		note = "[mazejudge: " + strings.NewReplacer("[", "(", "]", ")").Replace(escapeComment(g.Note)) + "]"
	}
	rest := markedNote.ReplaceAllString(old, "")
	if rest == "" || rest == "<p></p>" || unmarkedNote.MatchString(old) {
		return strings.TrimSpace(escapeComment(g.Feedback) + " " + note), false
	}
	if rest == old {
		return old, true
	}
	return SafeCell(strings.TrimSpace(markedNote.ReplaceAllLiteralString(old, note))), true
}

// escapeComment keeps text as text both in a spreadsheet and in Moodle, which shows it as HTML.
func escapeComment(text string) string {
	return SafeCell(strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;").Replace(tidy(text)))
}

// asciiComment writes a comment with HTML's numbered characters, which suit a file in any encoding.
func asciiComment(comment string) string {
	var out strings.Builder
	for _, r := range comment {
		if r > unicode.MaxASCII {
			fmt.Fprintf(&out, "&#%d;", r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
