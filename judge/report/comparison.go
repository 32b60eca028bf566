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
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/picture"
)

// A Comparison is what the trials of a new and an old entry show.
type Comparison struct {
	score.Comparison
	Gate  score.GateResult `json:"gate,omitempty"`
	Limit float64          `json:"limit,omitempty"` // the ratio that the gate allows, such as 1.02

	New judge.Trial `json:"-"`
	Old judge.Trial `json:"-"`
}

// Compare compares two trials. If failAbove is not nil, it is the share by which the first may be worse.
func Compare(entry, baseline judge.Trial, failAbove *float64) Comparison {
	c := Comparison{Comparison: compareTrials(entry, baseline, 1), New: entry, Old: baseline}
	if failAbove != nil {
		c.Gate, c.Limit = c.Within(*failAbove), 1+*failAbove
	}
	return c
}

func compareTrials(entry, baseline judge.Trial, among int) score.Comparison {
	return score.CompareAnswers(entry.Board.Kind, entry.Board.Mazes, entry.Board.Standings[0], baseline.Board.Standings[0], among)
}

func againstFirst(trials []judge.Trial) (comparisons []score.Comparison) {
	for _, t := range trials[1:] {
		comparisons = append(comparisons, compareTrials(t, trials[0], len(trials)-1))
	}
	return comparisons
}

// Conclusion returns the result in a sentence, and that of the gate if there is one.
func (c Comparison) Conclusion() []string {
	limit := score.FormatPoints(100*(c.Limit-1)) + "%"
	why := map[score.GateResult]string{
		score.GatePassed:    "it is shown to be within the limit of " + limit,
		score.GateFailed:    cmp.Or(when(c.NewlyFailed > 0, "it may fail no maze that "+c.Baseline+" solves"), "it is shown to be worse by more than "+limit),
		score.GateUndecided: "it is not shown to be worse by more than " + limit + ", nor to be within that",
	}
	if c.Gate == "" {
		return []string{c.Message + "."}
	}
	return []string{c.Message + ".", fmt.Sprintf("Gate %s: %s.", c.Gate, why[c.Gate])}
}

// The picture gets what the rest leaves of a screen, but no less than is worth drawing.
const screenRows, leastPictureRows = 50, 14

// Comparison writes a comparison on one screen.
func (p *Printer) Comparison(c Comparison) {
	trials := []judge.Trial{c.New, c.Old}
	switch p.format {
	case JSON:
		p.json(struct {
			trialsData
			Comparison Comparison `json:"comparison"`
		}{trialsJSON(trials), c})
		return
	case CSV:
		p.table(mazeByMaze(trials, TrialView{}))
		return
	}
	for _, sentence := range c.Conclusion() {
		p.Line("%s", sentence)
	}
	rows := len(c.Conclusion()) + p.difference(c.New.Board.Kind, c.Comparison)
	for _, t := range trials {
		if s := t.Board.Standings[0]; s.Solved == 0 && s.Runs[0].Verdict == record.CompileError {
			p.log(s.Entry+" did not build", []byte(cmp.Or(t.BuildLog, s.Runs[0].Message)), 3*briefLog)
			return
		} else if s.Solved == 0 && (c.NewlyFailed == 0 || s.Entry == c.Baseline) {
			p.Line("%s solved nothing. Maze %s, %s: %s", s.Entry, s.Runs[0].Maze, s.Runs[0].Verdict, s.Runs[0].Message)
		}
	}
	if len(c.Regressions) == 0 {
		return
	}
	t := c.RegressionTable()
	t.rows = min(t.rows, score.WorstRegressions)
	p.Line("")
	p.table(t)
	p.Line("")
	p.regression(c, c.Regressions[0].Position, cmp.Or(p.window.Rows, screenRows)-rows-t.rows-6)
}

// regression draws both entries' paths on the maze at a position, in about so many rows.
func (p *Printer) regression(c Comparison, i, rows int) {
	rules, m, run := c.New.Board.Kind, c.New.Board.Mazes[i], c.New.Board.Standings[0].Runs[i]
	p.Line("Maze %s%s", m.Name, cmp.Or(when(run.Verdict != record.Accepted, fmt.Sprintf(", %s: %s", run.Verdict, run.Message)), ":"))
	if rules.Opaque {
		p.log("Output of "+c.Entry, c.New.Outputs[i].Stdout, briefLog)
		p.log("Output of "+c.Baseline, c.Old.Outputs[i].Stdout, briefLog)
		return
	}
	var scenes [2]picture.Scene
	for side, t := range []judge.Trial{c.New, c.Old} {
		var err error
		if scenes[side], err = SceneOf(rules, m, t.Board.Standings[0].Runs[i], t.Outputs[i]); !p.check(err) {
			return
		}
	}
	names, window := [2]string{plain(c.Entry), plain(c.Baseline)}, p.window
	window.Rows = max(rows, leastPictureRows)
	if p.format != Markdown {
		p.check(picture.TerminalPair(p.w, scenes, names, window))
		return
	}
	var text strings.Builder
	p.check(picture.TerminalPair(&text, scenes, names, picture.Window{Rows: window.Rows}))
	p.Block(text.String())
}

// difference writes a comparison's figures and its groups, and returns how many lines that took.
func (p *Printer) difference(rules score.Rules, c score.Comparison) (lines int) {
	sentences := figures(rules, c)
	for _, sentence := range sentences {
		p.Line("%s", sentence)
	}
	t := groupTable(c)
	if t == nil {
		return len(sentences)
	}
	p.Line("")
	p.table(t)
	return len(sentences) + t.rows + 3
}

// Figures returns sentences with the wins and losses, and the ratio.
func (c Comparison) Figures() []string { return figures(c.New.Board.Kind, c.Comparison) }

func figures(rules score.Rules, c score.Comparison) []string {
	tally := fmt.Sprintf("Of %s: %d better, %d worse, %d tied", count(c.Mazes+c.NewlyFailed+c.NewlySolved+c.BothFailed+c.Unjudged, "maze"), c.Better, c.Worse, c.Tied)
	for _, more := range []struct {
		n    int
		what string
	}{{c.NewlyFailed, "newly failed"}, {c.NewlySolved, "newly solved"}, {c.BothFailed, "failed by both"}, {c.Unjudged, "that the judge could not judge"}} {
		tally += when(more.n > 0, fmt.Sprintf(", %d %s", more.n, more.what))
	}
	sentences := []string{tally + "."}
	if c.Ratio != nil && c.Tied < c.Mazes {
		over, under := c.Entry, c.Baseline
		if rules.HigherIsBetter() {
			over, under = under, over
		}
		sentences = append(sentences, fmt.Sprintf("%s, %s over %s: %s%s. Above 1 is worse.", metricName(rules), over, under,
			decimal(c.Ratio, 3), when(c.Low != nil, " (95% interval "+interval(c.Difference)+")")))
	}
	if c.MazesNeeded > 0 {
		sentences = append(sentences, fmt.Sprintf("If that difference is real, about %d mazes would show it.", c.MazesNeeded))
	}
	return sentences
}

func metricName(rules score.Rules) string {
	k, err := kind.New(rules.Spec)
	if err != nil {
		return capitalise(rules.Measure.Name)
	}
	return k.Style.Length
}

func interval(d score.Difference) string {
	return when(d.Low != nil, decimal(d.Low, 3)+" to "+decimal(d.High, 3))
}

// differences returns a table with a row for each name.
func differences(heading string, names []string, rows []score.Difference) *Table {
	t := new(Table).left(heading).right("Better", "Worse", "Tied", "Failed", "Ratio", "95% interval").left("Result")
	for i, d := range rows {
		t.add(names[i], strconv.Itoa(d.Better), strconv.Itoa(d.Worse), strconv.Itoa(d.Tied), strconv.Itoa(d.NewlyFailed),
			decimal(d.Ratio, 3), interval(d), string(d.Result))
	}
	t.columns[3].class, t.columns[6].class = "detail", "detail"
	if !slices.ContainsFunc(rows, func(d score.Difference) bool { return d.NewlyFailed > 0 }) {
		t.columns = slices.Delete(t.columns, 4, 5)
	}
	return t
}

// GroupTable returns the comparison by family and by size, or nil if that would add nothing.
func (c Comparison) GroupTable() *Table { return groupTable(c.Comparison) }

func groupTable(c score.Comparison) *Table {
	var names []string
	var rows []score.Difference
	for _, groups := range [][]score.Group{c.Families, c.Sizes} {
		informative := slices.ContainsFunc(groups, func(g score.Group) bool { return g.Low != nil || g.NewlyFailed > 0 })
		if len(groups) > 1 && informative && c.Result != score.Same {
			for _, g := range groups {
				names, rows = append(names, g.Family+g.Size), append(rows, g.Difference)
			}
		}
	}
	if rows == nil {
		return nil
	}
	return differences("Family or size", names, rows)
}

// RegressionTable returns the regressions. On a page, each links to its replays.
func (c Comparison) RegressionTable() *Table {
	t := new(Table).left("Worst mazes", "Family", "Size").right(c.Entry, c.Baseline, "Ratio")
	for _, r := range c.Regressions {
		m := c.New.Board.Mazes[r.Position]
		t.add(m.Name, m.Algorithm, m.Size("x"), resultOn(c.New, r.Position), resultOn(c.Old, r.Position), decimal(r.Ratio, 3))
	}
	t.columns[0].html = func(i int) template.HTML {
		name := c.Regressions[i].Maze
		return markup(`<a href="#%s">%s</a>`, url.Values{"maze": {name}}.Encode(), name)
	}
	t.columns[2].class = "detail"
	if c.New.Board.Kind.Opaque {
		t.columns = slices.Delete(t.columns, 2, 3)
	}
	return t
}

// resultOn returns the metric of a trial's run at some position, or else its verdict.
func resultOn(t judge.Trial, i int) string {
	run := t.Board.Standings[0].Runs[i]
	return cmp.Or(points(run.Metric()), string(run.Verdict))
}

// againstFirst ends the trials of several entries. The board is that of the first.
func (p *Printer) againstFirst(board score.Board, comparisons []score.Comparison) {
	var names []string
	var rows []score.Difference
	for _, c := range comparisons {
		names, rows = append(names, c.Entry), append(rows, c.Difference)
	}
	p.table(differences("Against "+board.Standings[0].Entry, names, rows))
	p.Line("")
	for _, c := range comparisons {
		p.Line("%s.", c.Message)
	}
	if slices.ContainsFunc(rows, func(d score.Difference) bool { return d.Result == score.Undecided }) && len(board.Mazes) < judge.ComparedMazes && !board.Kind.Opaque {
		p.Line("`mazejudge try NEW --against OLD` compares two entries on %d mazes.", judge.ComparedMazes)
	}
}

// closeCalls writes the first few neighbours on a leaderboard that the mazes cannot tell apart.
func (p *Printer) closeCalls(calls []score.CloseCall) {
	const most = 10
	sentences := score.DescribeCloseCalls(calls)
	if len(sentences) == 0 {
		return
	}
	p.Line("")
	p.Line("The mazes cannot tell these neighbours apart, which changes no rank:")
	for _, sentence := range sentences[:min(len(sentences), most)] {
		p.Line("  %s", sentence)
	}
	if len(sentences) > most {
		p.Line("  and %d more, which the report and --format json list", len(sentences)-most)
	}
}
