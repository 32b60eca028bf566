package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/picture"
)

// Trials explains one entry's trial, or compares several.
func (p *Printer) Trials(trials []judge.Trial, view TrialView) {
	switch {
	case p.format == Gradescope:
		p.json(gradescope(trials[0]))
	case p.format == JSON:
		data := trialsJSON(trials)
		data.Comparisons = againstFirst(trials)
		p.json(data)
	case len(trials) == 1:
		p.trial(trials[0], view)
	default:
		p.severalTrials(trials, view)
	}
}

// mazeByMaze has a row for each maze and a column for each entry.
func mazeByMaze(trials []judge.Trial, view TrialView) *Table {
	board := trials[0].Board
	t := new(Table).left("Maze", "Size").right(capitalise(board.Kind.Measure.Optimum))
	for _, trial := range trials {
		t.right(trial.Board.Standings[0].Entry)
	}
	for _, i := range view.listed(trials...) {
		m := board.Mazes[i]
		row := []string{m.Name, m.Size("x"), optimumOf(m)}
		for _, trial := range trials {
			row = append(row, resultOn(trial, i))
		}
		t.add(row...)
	}
	if !board.Kind.HasOptimum() {
		t.columns = slices.Delete(t.columns, 2, 3)
	}
	return t.fitted(board.Kind)
}

// severalTrials explains each entry, and ends by comparing the others with the first.
func (p *Printer) severalTrials(trials []judge.Trial, view TrialView) {
	p.table(mazeByMaze(trials, view))
	if p.format == CSV {
		return
	}
	for _, trial := range trials {
		p.Line("")
		p.Line("%s:", headline(trial.Board.Standings[0]))
		p.explainTrial(trial, view, 1)
	}
	p.Line("")
	p.againstFirst(trials[0].Board, againstFirst(trials))
}

// trialsData is the board of all the entries that were tried, with the mazes that were shrunk.
type trialsData struct {
	score.Board
	Shrunk      []shrunkData       `json:"shrunk,omitempty"`
	Comparisons []score.Comparison `json:"comparisons,omitempty"` // of the others with the first
}

type shrunkData struct {
	Entry string `json:"entry"`
	score.Run
	Rows     int    `json:"rows"`
	Cols     int    `json:"cols"`
	MazeText string `json:"maze_text"`
}

func trialsJSON(trials []judge.Trial) trialsData {
	data := trialsData{Board: trials[0].Board}
	data.Standings = nil
	for _, t := range trials {
		data.Standings = append(data.Standings, t.Board.Standings[0])
		if t.Shrunk != nil {
			s, m := t.Shrunk.Board.Standings[0], t.Shrunk.Board.Mazes[0]
			data.Shrunk = append(data.Shrunk, shrunkData{s.Entry, s.Runs[0], m.Rows, m.Cols, string(m.Text)})
		}
	}
	unranked := new(len(trials) + 1)
	slices.SortStableFunc(data.Standings, func(a, b score.Standing) int { return *cmp.Or(a.Rank, unranked) - *cmp.Or(b.Rank, unranked) })
	return data
}

// maxFailuresDrawn keeps the first failure on the screen when there are many.
const maxFailuresDrawn = 2

// A TrialView says what is shown of a trial.
type TrialView struct {
	Optimal      bool // an answer that is not optimal is a failure
	OnlyFailures bool
	Output       bool // what the entry printed, on every maze that is listed
}

// Failures returns the positions of the mazes on which a trial failed.
func (v TrialView) Failures(t judge.Trial) (positions []int) {
	for i, run := range t.Board.Standings[0].Runs {
		if run.Verdict != record.Accepted || v.Optimal && run.OverOptimum(t.Board.Mazes[i]) > 1 {
			positions = append(positions, i)
		}
	}
	return positions
}

// listed returns the positions of the mazes that are shown.
func (v TrialView) listed(trials ...judge.Trial) (positions []int) {
	for _, t := range trials {
		positions = append(positions, v.Failures(t)...)
	}
	for i := 0; i < len(trials[0].Board.Mazes) && !v.OnlyFailures; i++ {
		positions = append(positions, i)
	}
	slices.Sort(positions)
	return slices.Compact(positions)
}

func pick[T any](all []T, positions []int) (some []T) {
	for _, i := range positions {
		some = append(some, all[i])
	}
	return some
}

func (p *Printer) trial(t judge.Trial, view TrialView) {
	s, listed := t.Board.Standings[0], view.listed(t)
	p.Line("%s on %s", headline(s), count(len(t.Board.Mazes), "sample "+t.Board.Kind.String()+" maze"))
	if len(listed) > 0 || p.format == CSV {
		p.Line("")
		p.table(runsTable(t.Board.Kind, pick(t.Board.Mazes, listed), pick(s.Runs, listed), false))
	}
	if p.format != CSV {
		p.explainTrial(t, view, maxFailuresDrawn)
	}
}

// explainTrial draws up to so many failures, and the worst valid answer, and sums up.
func (p *Printer) explainTrial(t judge.Trial, view TrialView, failures int) {
	s, mazes := t.Board.Standings[0], t.Board.Mazes
	p.notes(s.Notes)
	if len(s.Runs) > 0 && s.Runs[0].Verdict == record.CompileError {
		p.log("Compiler output", []byte(t.BuildLog), 3*briefLog)
	}
	worst, worstRatio := -1, 1.0
	for _, i := range view.listed(t) {
		run := s.Runs[i]
		if ratio := run.OverOptimum(mazes[i]); ratio > worstRatio {
			worst, worstRatio = i, ratio
		}
		switch {
		case run.Wall > 0 && run.Verdict != record.Accepted && failures > 0:
			failures--
			p.Line("")
			p.failure(t, i)
		case view.Output:
			p.log("Output on maze "+run.Maze, t.Outputs[i].Stdout, fullLog)
			p.log("Error output on maze "+run.Maze, t.Outputs[i].Stderr, fullLog)
		}
	}
	if worst >= 0 {
		p.Line("")
		p.longAnswer(t, worst, "has its worst answer")
	}
	if t.Shrunk != nil {
		p.shrunk(*t.Shrunk)
	}
	p.itemisedPoints(s)
	p.Line("")
	p.trialSummary(t, view)
}

func (p *Printer) trialSummary(t judge.Trial, view TrialView) {
	s, total, measure := t.Board.Standings[0], len(t.Board.Mazes), t.Board.Kind.Measure
	trips := 0.0
	for _, run := range s.Runs {
		trips += *cmp.Or(run.Comparable(), new(0.0))
	}
	switch {
	case s.Solved < total || t.Board.Kind.Opaque:
		p.Line("Solved %d of %d.", s.Solved, total)
	case trips > 0: // A score also counts the exploring, which the optimal trip does not.
		p.Line("Solved %d of %d, with a total %s of %s. Its best trips cost %s, and the optimal trips %s.",
			s.Solved, total, measure.Name, points(new(s.Metric())), points(&trips), best(t.Board.Metric()))
	default:
		p.Line("Solved %d of %d, with a total %s of %s against the %s's %s.",
			s.Solved, total, measure.Name, points(new(s.Metric())), measure.Optimum, best(t.Board.Metric()))
	}
	longer := len(view.Failures(t)) - (total - s.Solved)
	if longer > 0 {
		p.Line("Not optimal: %d of %d.", longer, s.Solved)
	}
}

func (p *Printer) failure(t judge.Trial, i int) {
	run := t.Board.Standings[0].Runs[i]
	p.Line("Maze %s, %s: %s", run.Maze, run.Verdict, run.Message)
	p.Line("")
	p.answer(t.Board.Kind, t.Board.Mazes[i], run, t.Outputs[i])
	p.log("Output", t.Outputs[i].Stdout, briefLog)
	p.log("Error output", t.Outputs[i].Stderr, briefLog)
}

func (p *Printer) longAnswer(t judge.Trial, i int, what string) {
	run, m, measure := t.Board.Standings[0].Runs[i], t.Board.Mazes[i], t.Board.Kind.Measure
	p.Line("Maze %s %s: %s, where the %s is %s.", run.Maze, what, measured(measure, run), measure.Optimum, optimumOf(m))
	p.Line("")
	p.answer(t.Board.Kind, m, run, t.Outputs[i])
}

// measured names an accepted run's metric, and ends with the figure that is like the optimum.
func measured(measure score.Measure, run score.Run) string {
	return measure.Name + " " + points(run.Metric()) + when(run.Comparable() != nil, " with a best trip of "+points(run.Comparable()))
}

func (p *Printer) shrunk(t judge.Trial) {
	m := t.Board.Mazes[0]
	p.Line("")
	p.Line("Shrunk to %dx%d:", m.Rows, m.Cols)
	p.Block(string(m.Text))
	p.Line("")
	if t.Board.Standings[0].Solved == 0 {
		p.failure(t, 0)
	} else {
		p.longAnswer(t, 0, "is not solved optimally")
	}
}

// gradescopeResults is Gradescope's results.json.
type gradescopeResults struct {
	Score            float64           `json:"score"`
	Output           string            `json:"output"`
	OutputFormat     string            `json:"output_format"`
	TestOutputFormat string            `json:"test_output_format"`
	Tests            []gradescopeTest  `json:"tests"`
	Leaderboard      []gradescopeBoard `json:"leaderboard"`
}

type gradescopeTest struct {
	Name       string  `json:"name"`
	Number     string  `json:"number"`
	Score      float64 `json:"score"`
	MaxScore   float64 `json:"max_score"`
	Status     string  `json:"status"`
	Output     string  `json:"output"`
	Visibility string  `json:"visibility"`
}

type gradescopeBoard struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
	Order string  `json:"order"`
}

// gradescope makes each maze a test. In a kind without points, each is worth one.
func gradescope(t judge.Trial) gradescopeResults {
	s := t.Board.Standings[0]
	perMaze, measure := t.PerMaze, t.Board.Kind.Measure
	results := gradescopeResults{OutputFormat: "text", TestOutputFormat: "text", Leaderboard: []gradescopeBoard{}}
	if s.Points == nil {
		perMaze, results.Score = 1, float64(s.Solved)
	} else {
		results.Score = *s.Points
	}
	if s.Points != nil && t.Board.Kind.Groups != nil {
		perMaze = 0 // Its groups have the points.
	}
	results.Output = asText(func(p *Printer) {
		p.Line("Solved %d of %d.", s.Solved, len(s.Runs))
		p.itemisedPoints(s)
		if s.Points == nil && len(t.Board.Void) > 0 {
			p.notes([]string{score.DescribeVoid(t.Board.Void)})
		}
		p.notes(s.Notes)
		p.log("Compiler output", []byte(t.BuildLog), 3*briefLog)
	})

	for i, run := range s.Runs {
		m := t.Board.Mazes[i]
		worth := perMaze * cmp.Or(m.Weight, 1)
		test := gradescopeTest{Name: "Maze " + m.Name + when(m.Rows > 0, " ("+m.Size("x")+")"), Number: strconv.Itoa(i + 1),
			Score: score.PartialCredit(worth, run.Credit), MaxScore: worth, Status: "failed", Visibility: "visible"}
		switch {
		case run.Verdict == record.Accepted && t.Board.Kind.Opaque:
			test.Score, test.Status, test.Output = worth, "passed", plain(run.Message)
		case run.Verdict == record.Accepted:
			test.Score, test.Status = worth, "passed"
			test.Output = strings.TrimSpace(fmt.Sprintf("%s; the %s is %s. %s",
				capitalise(measured(measure, run)), measure.Optimum, optimumOf(m), plain(run.Message)))
		case run.Wall > 0:
			test.Output = asText(func(p *Printer) { p.failure(t, i) })
		default:
			test.Output = fmt.Sprintf("%s: %s", run.Verdict, plain(run.Message))
		}
		results.Tests = append(results.Tests, test)
	}
	// A total over fewer mazes would look better than it is.
	if s.Solved == len(s.Runs) && !(t.Board.Kind.Opaque && s.Points != nil) {
		results.Leaderboard = append(results.Leaderboard, gradescopeBoard{"Total " + measure.Name, s.Metric(), "asc"},
			gradescopeBoard{"Source bytes", float64(*cmp.Or(s.SourceBytes, new(int64))), "asc"})
	}
	return results
}

func asText(do func(*Printer)) string {
	var text strings.Builder
	p := NewPrinter(&text, Text, picture.Window{Columns: 120, Rows: 50})
	do(p)
	p.Flush()
	return text.String()
}
