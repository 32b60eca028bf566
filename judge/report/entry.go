package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"
	"strconv"

	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// Outputs fetches a run's stored output.
type Outputs func(runID int64) (record.Output, error)

// The most lines of a log that are shown: in a summary, and for a single run.
const (
	briefLog = 20
	fullLog  = 200
)

// EntryReport writes why an entry stands where it does.
func (p *Printer) EntryReport(d score.EntryReport, outputs Outputs) {
	if p.json(d) {
		return
	}
	p.summary(d, 3*briefLog)
	failed := slices.IndexFunc(d.Runs, func(r score.Run) bool { return r.Verdict != record.Accepted })
	if failed >= 0 && p.format != CSV && d.Runs[failed].Verdict != record.CompileError {
		output, err := outputs(d.Runs[failed].ID)
		p.check(err)
		p.log("Error output on maze "+d.Runs[failed].Maze, output.Stderr, briefLog)
		p.log("For staff, the validator says of maze "+d.Runs[failed].Maze, forStaff(d, output), briefLog)
	}
}

// forStaff returns what a package's validator has told the staff, unless the report is an entrant's.
func forStaff(d score.EntryReport, output record.Output) []byte {
	if d.Private {
		return nil
	}
	return output.JudgeMessage
}

// summary writes the verdicts, the points, the versions, and so many lines of the compiler's output.
func (p *Printer) summary(d score.EntryReport, logLines int) {
	p.Line("%s", headline(d.Standing))
	switch {
	case d.Private:
		p.Line("Result: %s", d.Reason)
	case d.Rank != nil:
		p.Line("Rank %d: %s", *d.Rank, d.Reason)
	default:
		p.Line("Unranked: %s", d.Reason)
	}
	p.Line("")
	p.table(Runs(d))
	if p.format == CSV {
		return
	}
	p.itemisedPoints(d.Standing)
	if len(d.Students) > 0 {
		p.Line("")
		p.table(gradesTable(d.Students))
	}
	p.notes(d.Notes)
	p.Line("")
	for _, v := range d.Versions {
		p.Line("%s", DescribeVersion(v))
	}
	for _, a := range d.Attachments {
		p.Line("%s", DescribeAttachment(a))
	}
	p.log("Compiler output", []byte(d.BuildLog), logLines)
}

// runsTable has a row for each maze. Of hidden mazes it shows only the verdict, the figure and the message.
func runsTable(rules score.Rules, mazes []score.Maze, runs []score.Run, hidden bool) *Table {
	measure := rules.Measure
	name := column{title: "Maze", key: "maze", text: func(i int) string { return runs[i].Maze }, html: func(i int) template.HTML {
		if !HasPicture(runs[i]) {
			return escapeHTML(runs[i].Maze)
		}
		return markup(`<a href="#maze-%s">%s</a>`, strconv.Itoa(i), runs[i].Maze)
	}}
	verdict := column{title: "Verdict", key: "verdict", text: func(i int) string { return string(runs[i].Verdict) },
		html: func(i int) template.HTML { return verdictTag(runs[i].Verdict) }}
	result := column{title: capitalise(measure.Name), key: measure.Name, figure: true, text: func(i int) string { return points(runs[i].Metric()) },
		html: func(i int) template.HTML {
			if x := runs[i].Metric(); x != nil {
				return escapeHTML(figure(*x))
			}
			return ""
		}}
	said := func(i int) string { return runs[i].Message }
	message := column{title: "Message", key: "message", class: "prose message", text: said, value: said,
		html: func(i int) template.HTML { return escapeHTML(said(i)) }}
	if hidden {
		return &Table{rows: len(runs), columns: []column{name, verdict, result, message}}
	}
	message.text = func(i int) string {
		return cmp.Or(when(i > 0 && said(i) != "" && said(i) == said(i-1), "the same"), said(i))
	}
	t := &Table{rows: len(runs), columns: []column{name,
		{title: "Size", textOnly: true, text: func(i int) string { return mazes[i].Size("x") }},
		{key: "rows", text: func(i int) string { return strconv.Itoa(mazes[i].Rows) }},
		{key: "cols", text: func(i int) string { return strconv.Itoa(mazes[i].Cols) }},
		verdict, result,
		{title: when(slices.ContainsFunc(runs, func(r score.Run) bool { return r.Comparable() != nil }), "Best trip"), figure: true,
			text: func(i int) string { return points(runs[i].Comparable()) }},
		{title: capitalise(measure.Optimum), key: optimumColumn(measure), figure: true,
			text:  func(i int) string { return optimumOf(mazes[i]) },
			value: func(i int) string { return when(mazes[i].Proven, score.FormatPoints(mazes[i].Metric())) },
			html: func(i int) template.HTML {
				if mazes[i].Unsolvable() {
					return noPath
				}
				return escapeHTML(when(!mazes[i].Proven, "at most ") + figure(mazes[i].Metric()))
			}},
		{title: "CPU", key: "cpu_ms", figure: true, textOnly: true,
			text:  func(i int) string { return when(runs[i].Wall > 0, decimal(&runs[i].CPU, 1)+" ms") },
			value: func(i int) string { return decimal(&runs[i].CPU, 3) }},
		{key: "wall_ms", text: func(i int) string { return decimal(&runs[i].Wall, 3) }},
		{title: "Memory", key: "memory_kib", figure: true, textOnly: true,
			text:  func(i int) string { return memory(runs[i].Memory) },
			value: func(i int) string { return number(&runs[i].Memory) }},
		{key: "fault", text: func(i int) string { return runs[i].Fault }},
		message}}
	return t.fitted(rules)
}

// fitted leaves out the columns of sizes and optima where the cases have none.
func (t *Table) fitted(rules score.Rules) *Table {
	t.columns = slices.DeleteFunc(t.columns, func(c column) bool {
		return rules.Opaque && (c.title == "Size" || c.key == "rows" || c.key == "cols" || c.title == capitalise(rules.Measure.Optimum))
	})
	return t
}

// Runs returns the table of an entry's runs.
func Runs(d score.EntryReport) *Table { return runsTable(d.Kind, d.Mazes, d.Runs, d.Hidden) }

func verdictTag(v record.Verdict) template.HTML {
	return markup(`<span class="tag %s">%s</span>`, Tone(v), Words(v))
}

// Items returns the table of what some points are made of, with their sum if that is given.
func Items(items []score.Item, sum ...float64) *Table {
	t := new(Table).right("Points").left("For")
	t.columns[1].class = "prose"
	for _, item := range items {
		t.add(points(&item.Points), item.Reason)
	}
	for _, sum := range sum {
		t.total = []string{points(&sum), "in all"}
	}
	return t
}

func (p *Printer) itemisedPoints(s score.Standing) {
	if s.Points != nil {
		p.Line("")
		p.table(Items(s.Items, *s.Points))
	}
}

func (p *Printer) notes(notes []string) {
	if len(notes) > 0 {
		p.Line("")
	}
	for _, note := range notes {
		p.Line("Note: %s", note)
	}
}

// Run writes all about an entry's run on the maze at a position.
func (p *Printer) Run(d score.EntryReport, position int, outputs Outputs) {
	m, run := d.Mazes[position], d.Runs[position]
	output, err := outputs(run.ID)
	text := m.Text
	if d.Kind.Opaque {
		text, _ = kind.Preview(text)
	}
	if !p.check(err) || p.json(struct {
		Entry   string `json:"entry"`
		Version int    `json:"version"`
		score.Run
		Optimal   *int    `json:"optimal"`
		BestScore float64 `json:"optimal_trip,omitempty"`
		*score.Costs
		MazeText string `json:"maze_text"`
		Answer   string `json:"answer"`
		Stdout   string `json:"stdout"`
		Stderr   string `json:"stderr"`
		ForStaff string `json:"judge_message,omitempty"`
	}{d.Entry, d.Version, run, m.Optimal, m.BestScore, m.Costs, string(text), string(output.Answer), string(output.Stdout), string(output.Stderr), string(forStaff(d, output))}) {
		return
	}
	if p.format.IsPicture() {
		p.answer(d.Kind, m, run, output)
		return
	}
	p.Line("%s", headline(d.Standing))
	p.Line("")
	p.table(runsTable(d.Kind, d.Mazes[position:position+1], d.Runs[position:position+1], false))
	p.Line("")
	p.answer(d.Kind, m, run, output)
	p.log("Output", output.Stdout, fullLog)
	p.log("Error output", output.Stderr, fullLog)
	p.log("For staff, the validator says", forStaff(d, output), fullLog)
}

func headline(s score.Standing) string {
	size := when(s.SourceBytes != nil || s.Prebuilt, ", "+number(s.SourceBytes)+cmp.Or(when(s.Prebuilt, " bytes, prebuilt"), " bytes of source"))
	return fmt.Sprintf("%s (version %d%s%s)", s.Entry, s.Version, when(s.Language != "", ", "+s.Language), size)
}

// DescribeAttachment returns a sentence on an attachment.
func DescribeAttachment(a score.Attachment) string {
	text := fmt.Sprintf("The attachment %s has %s", a.Name, count(a.Bytes, "byte"))
	if a.Design != nil {
		text += ", and " + a.Design.String()
	}
	return text + "."
}

// DescribeVersion returns a sentence on where and when a version came from.
func DescribeVersion(v score.VersionInfo) string {
	const layout = "2006-01-02 15:04:05 -07:00"
	text := fmt.Sprintf("Version %d came from %s", v.Number, v.Origin)
	if v.Origin == "" {
		text = fmt.Sprintf("Version %d was handed in", v.Number)
	}
	if !v.Received.IsZero() {
		text += ", received " + v.Received.Local().Format(layout)
	}
	if v.Corrects > 0 {
		text += fmt.Sprint(", keeps the time of version ", v.Corrects)
	}
	switch late := (score.Lateness{Days: v.DaysLate}); {
	case !v.Late:
	case v.TimeFrom == score.FromMarks:
		text += fmt.Sprintf(", %s (by the marks file)", late)
	case v.TimeFrom == score.FromWorksheet && v.DaysLate > 0:
		text += fmt.Sprintf(", %s (by Moodle's worksheet)", late)
	case v.TimeFrom == score.FromFiles && v.Corrects > 0:
		text += fmt.Sprintf(", %s", late)
	case v.ModifiedFile != "":
		text += fmt.Sprintf(", late (%s was changed %s)", v.ModifiedFile, v.Modified.Local().Format(layout))
	case !v.Modified.IsZero(): // An upload has only the site's clock.
		text += fmt.Sprintf(", %s (at %s)", late, v.Modified.Local().Format(layout))
	default:
		text += ", late (as the course system marked it)"
	}
	return text + when(v.Removed, ", and was set aside") + when(v.Counts, ", and counts") + "."
}

// FeedbackTitle begins every sheet.
const FeedbackTitle = "Feedback for "

// Addressee names whom a sheet is for.
func Addressee(entry, member string) string { return when(member != "", member+" of ") + entry }

// HasPicture reports whether a sheet draws a run.
func HasPicture(r score.Run) bool { return r.ID != 0 && r.Verdict != record.CompileError }

// Sheet writes one entrant's feedback, with a picture of each run.
func (p *Printer) Sheet(contest string, s score.Sheet, outputs Outputs) {
	p.Line("%s%s", FeedbackTitle, Addressee(s.Entry, s.Member))
	if contest != "" {
		p.Line("%s", contest)
	}
	p.Line("")
	p.summary(s.EntryReport, fullLog)
	for i, run := range s.Runs {
		if !HasPicture(run) {
			continue
		}
		output, err := outputs(run.ID)
		p.check(err)
		p.Line("")
		p.Line("Maze %s: %s", run.Maze, run.Verdict)
		if run.Message != "" {
			p.Line("%s", run.Message)
		}
		p.Line("")
		p.answer(s.Kind, s.Mazes[i], run, output)
		if run.Verdict != record.Accepted {
			p.log("Output", output.Stdout, briefLog)
			p.log("Error output", output.Stderr, briefLog)
		}
	}
}
