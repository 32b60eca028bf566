package report

import (
	"html"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/picture"
)

func TestTextStaysText(t *testing.T) {
	tests := []struct {
		format     Format
		cell, want string
	}{
		{Terminal, "\x1b]0;title\a\u009b2J\r", `\x1b]0;title\a\u009b2J\r`},
		{Terminal, "a\u202eb\nc", `a\u202eb c`},
		{Terminal, "Öne 学生 \xff", "Öne 学生 \ufffd"},
		{CSV, "=HYPERLINK(1)", "'=HYPERLINK(1)"},
		{CSV, "-5", "-5"},
		{CSV, "a,\"b\"", `"a,""b"""`},
		{Markdown, "![x](http://a) | <i> @all", `\!\[x\](http\://a) \| \<i\> \@all`},
		{Markdown, "_a_ wrong_answer `b`", "\\_a\\_ wrong_answer \\`b\\`"},
	}
	for _, test := range tests {
		var text strings.Builder
		p := NewPrinter(&text, test.format, picture.Window{Columns: 80})
		table := new(Table).left("heading")
		table.add(test.cell)
		p.table(table)
		if err := p.Flush(); err != nil {
			t.Fatal(err)
		}
		lines := strings.Split(strings.TrimSpace(text.String()), "\n")
		if got := strings.Trim(lines[len(lines)-1], "| "); got != test.want {
			t.Errorf("%s of %q: got %s, want %s", test.format, test.cell, got, test.want)
		}
	}
}

func TestATableFitsATerminal(t *testing.T) {
	var text strings.Builder
	p := NewPrinter(&text, Terminal, picture.Window{Columns: 40, Rows: 24})
	rows := new(Table).left("Maze", "Message")
	rows.add("01", strings.Repeat("word ", 30))
	p.table(rows)
	p.Flush()
	for line := range strings.Lines(text.String()) {
		if len([]rune(line)) > 41 {
			t.Errorf("too wide: %q", line)
		}
	}
	if words := strings.Count(text.String(), "word"); words != 30 {
		t.Errorf("%d of 30 words are left", words)
	}
}

func TestAnEntrysTextIsNeverMarkup(t *testing.T) {
	const hostile = `"><script x='`
	rules := score.Rules{Measure: score.Measure{Name: "length", Optimum: "optimum"}}
	s := score.Standing{Entry: hostile, Language: hostile, Reason: hostile, Notes: []string{hostile}, Items: []score.Item{{Reason: hostile}},
		Runs: []score.Run{{ID: 1, Maze: hostile, Verdict: record.WrongAnswer, Message: hostile}}}
	b := score.Board{Kind: rules, Mazes: []score.Maze{{Name: hostile}}, Standings: []score.Standing{s}}
	for name, table := range map[string]*Table{
		"report": ReportTable(b, kind.Style{}, true), "site": SiteTable(b, b.Standings, func(score.Standing) string { return "/" }),
		"runs": runsTable(rules, b.Mazes, s.Runs, false), "items": Items(s.Items, 0),
	} {
		if page := string(table.HTML()); strings.Contains(page, "<script") || !strings.Contains(page, html.EscapeString(hostile)) {
			t.Errorf("%s: %s", name, page)
		}
	}
}
