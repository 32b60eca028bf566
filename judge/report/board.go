package report

import (
	"cmp"
	"fmt"
	"html/template"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// maxMazeColumns is the most mazes that get a column each, outside CSV.
const maxMazeColumns = 12

// Outcome writes the leaderboard after a run, and what a rejudge changed.
func (p *Printer) Outcome(o judge.Outcome) {
	if p.format == JSON {
		standings := o.Standings
		o.Standings = nil
		p.check(score.WriteJSON(p.w, o, standings))
		return
	}
	p.Board(o.Board)
	switch {
	case o.Changes == nil || p.format == CSV:
	case len(o.Changes) == 0:
		p.Line("Rejudging changed no verdict and no rank.")
	default:
		p.Line("")
		p.Line("Rejudging changed:")
		p.Line("")
		t := new(Table).left("Entry", "What", "Before", "After")
		for _, c := range o.Changes {
			t.add(c.Entry, c.What, c.Before, c.After)
		}
		p.table(t)
	}
}

// Board writes a leaderboard, with the optimum above the entries.
func (p *Printer) Board(b score.Board) {
	if p.format == JSON {
		standings := b.Standings
		b.Standings = nil
		p.check(score.WriteJSON(p.w, b, standings))
		return
	}
	p.Line("%s%s, %s%s%s", when(b.Name != "", b.Name+": "), b.Kind, count(len(b.Mazes), "maze"),
		when(b.Isolation != "", ", isolation "+b.Isolation), when(!b.Complete, " (INCOMPLETE)"))
	p.Line("")
	c := newBoardColumns(b, b.Standings)
	t := c.forText(len(b.Mazes) <= maxMazeColumns)
	if p.format == CSV {
		t = c.forCSV()
	} else if p.roomForLastColumn(t.grid(plain)) < minLastColumn {
		t = c.forText(false)
	}
	p.table(t)
	p.Line("")
	p.Line("%s", b.Rule)
	for _, d := range b.Disqualified {
		p.Line("%s is disqualified: %s", d.Entry, d.Reason)
	}
	if _, proven := b.Best(); !proven && !b.Hidden && !b.Kind.Opaque {
		p.Line("A length after ~ is the best known, not a proven optimum.")
	}
	p.closeCalls(b.CloseCalls)
}

// boardColumns are the columns of a leaderboard, from which each format takes those that suit it.
type boardColumns struct {
	board score.Board
	rows  []score.Standing

	rank, entry, solved, total, points, bytes, why column
}

func newBoardColumns(b score.Board, rows []score.Standing) boardColumns {
	c := boardColumns{board: b, rows: rows}
	rank := func(i int) string { return number(rows[i].Rank) }
	c.rank = column{title: "Rank", key: "rank", figure: true, class: "rank", value: rank,
		text: func(i int) string { return cmp.Or(rank(i), "-") },
		html: func(i int) template.HTML { return medal(rows[i]) }}

	c.entry = column{title: "Entry", key: "entry", header: true, best: "(" + b.Kind.Measure.Optimum + ")",
		value: func(i int) string { return rows[i].Entry },
		text: func(i int) string {
			if s := rows[i]; s.LateVersion > 0 {
				return fmt.Sprintf("%s (@%d late)", s.Entry, s.LateVersion)
			}
			return rows[i].Entry + when(rows[i].Late, " (late)")
		}}

	c.solved = column{title: "Solved", key: "solved", figure: true,
		value: func(i int) string { return strconv.Itoa(rows[i].Solved) },
		text:  func(i int) string { return fmt.Sprintf("%d/%d", rows[i].Solved, len(b.Mazes)) },
		html:  func(i int) template.HTML { return escapeHTML(grouped(rows[i].Solved)) }}

	total := func(i int) string { return score.FormatPoints(rows[i].Metric()) }
	c.total = column{title: "Total", key: b.Kind.Measure.Name, figure: true, best: best(b.Metric()), value: total,
		text: func(i int) string {
			return when(rows[i].Solved > 0 && (b.HasPoints || rows[i].Solved == len(b.Mazes)), total(i))
		},
		html: func(i int) template.HTML { return orDash(when(rows[i].Solved > 0, figure(rows[i].Metric()))) },
		tier: func(i int) int { return rows[i].Solved }} // A total over fewer mazes is not comparable.

	earned := func(i int) string { return points(rows[i].Points) }
	c.points = column{title: "Points", key: "points", figure: true, class: "points", value: earned, text: earned}

	size := func(i int) string { return number(rows[i].SourceBytes) }
	c.bytes = column{title: "Bytes", key: "source_bytes", figure: true, value: size,
		text: func(i int) string { return size(i) + when(rows[i].Prebuilt, " (prebuilt)") },
		html: func(i int) template.HTML {
			if rows[i].SourceBytes == nil {
				return orDash("")
			}
			return escapeHTML(grouped(int(*rows[i].SourceBytes)))
		}}

	c.why = column{title: "Why", key: "reason", class: "why",
		text: func(i int) string { return rows[i].Reason },
		html: func(i int) template.HTML { return escapeHTML(rows[i].ReasonInWords()) }}
	return c
}

// mazes returns a column for each maze.
func (c boardColumns) mazes() (columns []column) {
	for m, maze := range c.board.Mazes {
		columns = append(columns, column{title: maze.Name, key: "maze " + maze.Name, figure: true, best: optimumOf(maze),
			value: func(i int) string {
				r := c.rows[i].Results[m]
				return cmp.Or(points(r.Metric(c.board.Kind.Measure)), string(r.Verdict()))
			},
			text: func(i int) string {
				r := c.rows[i].Results[m]
				return cmp.Or(points(r.Metric(c.board.Kind.Measure)), shortVerdicts[r.Verdict()], "?")
			}})
	}
	return columns
}

func (c boardColumns) table(columns ...[]column) *Table {
	return &Table{columns: slices.Concat(columns...), rows: len(c.rows), best: !c.board.Hidden && c.board.Kind.HasOptimum()}
}

func (c boardColumns) forText(withMazes bool) *Table {
	var mazes []column
	if withMazes {
		mazes = c.mazes()
	}
	last := c.bytes
	if c.board.HasPoints {
		last = c.points
	}
	return c.table([]column{c.rank, c.entry, c.solved}, mazes, []column{c.total, last, c.why})
}

// forCSV has one fact in each cell.
func (c boardColumns) forCSV() *Table {
	sum, proven := c.board.Metric()
	return c.table([]column{c.rank, c.entry,
		{key: "version", text: func(i int) string { return strconv.Itoa(c.rows[i].Version) }},
		{key: "language", text: func(i int) string { return c.rows[i].Language }},
		c.solved, c.total,
		{key: optimumColumn(c.board.Kind.Measure), text: func(int) string { return when(proven, score.FormatPoints(sum)) }},
		c.bytes,
		{key: "prebuilt", text: func(i int) string { return strconv.FormatBool(c.rows[i].Prebuilt) }},
		c.points,
		{key: "late", text: func(i int) string { return strconv.FormatBool(c.rows[i].Late) }},
		c.why}, c.mazes())
}

// forPage returns the columns of a page, with some more after the entry's name.
func (c boardColumns) forPage(more ...column) *Table {
	sum, proven := c.board.Metric()
	c.rank.figure, c.rank.best = false, "★"
	c.entry.best, c.entry.value = cmp.Or(when(proven, "Optimum"), "Best known"), nil
	c.solved.best = grouped(len(c.board.Mazes))
	c.total.best = figure(sum)
	c.total.value = func(i int) string { return when(c.rows[i].Solved > 0, score.FormatPoints(c.rows[i].Metric())) }
	if c.board.HasPoints {
		more = append(more, c.points)
	}
	return c.table([]column{c.rank, c.entry}, more, []column{c.solved, c.total, c.bytes, c.why})
}

// ReportTable returns the leaderboard of the report, which can be sorted, and explains each entry's points.
// If withRuns is set, it links an entry that did not compile to the compiler's output.
func ReportTable(b score.Board, style kind.Style, withRuns bool) *Table {
	c := newBoardColumns(b, b.Standings)
	c.rank.order, c.entry.order, c.total.order, c.bytes.order = "ascending", "ascending", "ascending", "ascending"
	c.points.order, c.solved.order = "descending", "descending"
	_, proven := b.Metric()
	c.total.title, c.why.best = style.Length, style.Optimum+when(!proven, "; not proven optimal")
	c.entry.html = func(i int) template.HTML {
		s := c.rows[i]
		return markup(`<bdi class="name">%s</bdi> <small>%s</small>`, s.Entry, s.Language+when(s.Version > 1, fmt.Sprint(" v", s.Version))) +
			tags(when(s.Prebuilt, "prebuilt"), when(s.Late, "late"), when(s.Incomplete, "incomplete"))
	}
	c.why.html = func(i int) template.HTML {
		s := c.rows[i]
		why := escapeHTML(when(s.Rank != nil && s.Solved == len(b.Mazes) && !b.Hidden, style.Length+": ") + s.ReasonInWords())
		if m := slices.IndexFunc(s.Results, func(r score.Result) bool { return r.Verdict() == record.CompileError }); m >= 0 && withRuns {
			address := url.Values{"entry": {s.Entry}, "maze": {b.Mazes[m].Name}}
			why += markup(` <a class="scripted" href="#%s">Compiler output</a>`, address.Encode())
		}
		return why + explanation(s)
	}
	return c.forPage()
}

// explanation folds away an entry's items and notes.
func explanation(s score.Standing) template.HTML {
	var details strings.Builder
	add := func(part template.HTML) { details.WriteString(string(part)) }
	if len(s.Items) > 0 {
		add(`<details><summary>Points, item by item</summary><dl class="items">`)
		for _, item := range s.Items {
			add(markup("<dt>%s</dt><dd>%s</dd>", when(item.Points > 0, "+")+points(&item.Points), item.Reason))
		}
		add("</dl></details>")
	}
	if len(s.Notes) > 0 {
		add(markup("<details><summary>%s</summary>", count(len(s.Notes), "note")))
		for _, note := range s.Notes {
			add(markup(`<p class="note">%s</p>`, note))
		}
		add("</details>")
	}
	return template.HTML(details.String())
}

// maxMazeMarks is the most mazes that each get a mark in a row of the site's scoreboard.
const maxMazeMarks = 24

// SiteTable returns some rows of a board, as the site's scoreboard shows them. Link gives the address that a name leads to, or "".
func SiteTable(b score.Board, rows []score.Standing, link func(score.Standing) string) *Table {
	c := newBoardColumns(b, rows)
	c.total.title, c.why.class, c.bytes.class = capitalise(b.Kind.Measure.Name), "why wide", when(b.HasPoints, "wide")
	c.entry.html = func(i int) template.HTML {
		s := rows[i]
		name := markup("<bdi>%s</bdi>", s.Entry)
		if address := link(s); address != "" {
			name = markup(`<a href="%s">`, address) + name + "</a>"
		}
		// Only the version in the row is called late, although staff are also told of a newer one.
		return name + markup(" <small>%s</small>", s.Language) + tags(when(s.Late && s.LateVersion == 0 || s.DaysLate > 0, "late"))
	}
	marks := column{title: when(len(b.Mazes) <= maxMazeMarks, "Mazes"), class: "wide", html: func(i int) (marks template.HTML) {
		for _, r := range rows[i].Results {
			tone := Tone(r.Verdict())
			sign := cmp.Or(when(tone == "good", "✓"), when(tone == "bad", "✗"), "…")
			marks += markup(`<span class="%s" title="%s">%s</span>`, when(sign != "…", tone), cmp.Or(points(r.Metric(b.Kind.Measure)), Words(r.Verdict())), sign)
		}
		return `<div class="runs">` + marks + "</div>"
	}}
	t := c.forPage(marks)
	_, proven := b.Metric()
	t.best = t.best && proven
	t.mark = func(i int) (id, entry string) { return "team-" + live.TeamID(rows[i].Entry), rows[i].Entry }
	return t
}

// medal shows a rank, in colour for the first three if they have solved anything.
func medal(s score.Standing) template.HTML {
	if s.Rank == nil {
		return `<span class="medal quiet" title="not ranked">–</span>`
	}
	return markup(`<span class="medal" data-rank="%s">%s</span>`, when(s.Solved > 0, number(s.Rank)), number(s.Rank))
}

// tags shows those of the words that are not "".
func tags(words ...string) (all template.HTML) {
	for _, word := range words {
		if word != "" {
			all += markup(` <span class="tag warning">%s</span>`, word)
		}
	}
	return all
}

// optimumColumn names the optimum in CSV, as JSON does.
func optimumColumn(m score.Measure) string {
	return strings.NewReplacer("optimum", "optimal", " ", "_").Replace(m.Optimum)
}

// shortVerdicts fit a maze's column. The rest, which are not the entry's fault, show as "?".
var shortVerdicts = map[record.Verdict]string{
	record.WrongAnswer: "wrong", record.TimeLimit: "time", record.MemoryLimit: "mem", record.OutputLimit: "flood",
	record.RuntimeError: "crash", record.CompileError: "build", record.Cheated: "cheat",
}
