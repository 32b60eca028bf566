package kind

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"text/template"
	"unicode/utf8"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// gridKinds spares each task the writing of a handout. New fails only for a size below 1.
var gridKinds, _ = lru.New[contest.KindSpec, Kind](16)

// newGrid returns the kind whose mazes and answers the organiser describes in [grid].
func newGrid(spec contest.KindSpec) (*Kind, error) {
	if k, ok := gridKinds.Get(spec); ok {
		return &k, nil
	}
	format, err := spec.Grid.Format()
	if err != nil {
		return nil, fmt.Errorf("grid.%w", err)
	}
	s := format.Spec
	source := &mazeSource{kind: maze.Grid, maxSide: maze.MaxSide, play: gridPlayer(spec.IO).play, grid: format, unsolvable: spec.Unsolvable, shortest: spec.RequireShortest,
		identity: identify([]any{s.Header, s.Wall, s.Floor, s.Start, s.End, s.Separator, s.Border, s.Costs, s.Moves, s.DiagonalCost, s.CutCorners, s.First, s.Length,
			format.AllowsNoPath(), spec.Unsolvable})}
	k := Kind{Rules: score.LengthRules(), Source: source, Style: marksStyle, defaults: contest.ScoringTable{Ranking: "points", RequireShortest: new(false)},
		protocolKey: "[grid]", protocol: identify([]any{s, protocolOf(spec.IO)})}
	if spec.Ranking != "length" {
		d := &k.defaults
		k.Rules, d.PerMaze, d.Maximum, d.CheatPenalty, d.ShortestBonus = score.PointRules(), new(10.0), new(math.Inf(1)), new(50.0), new(10.0)
		if spec.RequireShortest || !format.Uses("grid") && !format.HasList() {
			d.ShortestBonus = new(0.0) // Every right answer is a shortest one.
		}
	}
	if k.Measure.Costs = true; format.Weighted() {
		k.Measure.Name, k.Measure.Scored, k.Text = "cost", true, strings.Replace(k.Text, "total length", "total cost", 1)
		k.Criteria[slices.Index(k.Criteria, score.ByLength)] = score.ByScore
		k.Style.Length, k.Style.Optimum = "Cost", "the cheapest paths"
	}
	if k.Handout, err = gridHandout(spec, format); err != nil {
		return nil, err
	}
	gridKinds.Add(spec, k)
	return new(k), nil
}

// identify returns a short hash of some settings.
func identify(settings []any) string {
	encoded, _ := json.Marshal(settings) // They came from JSON.
	return fmt.Sprintf("%.8x", sha256.Sum256(encoded))
}

type gridPlayer contest.IO

func (p gridPlayer) play(ctx context.Context, box *sandbox.Box, a Attempt, c *mazeCase) (Outcome, error) {
	io := contest.IO(p)
	o, answer, err := a.batch(io, c.stored.Text).run(ctx, box)
	if err != nil {
		return o, err
	}
	if o.Answer.Verdict == "" {
		o.Answer = c.checkOutput(answer)
	}
	if o.Answer.Valid() {
		return o, nil
	}
	switch {
	case io.OutputFile() != "" && validator.Check(c.maze, o.StdoutLog, c.options()).Valid:
		o.Hint = "a right answer was printed, but it belongs in " + outputInWords(io)
	case o.Answer.Fault == string(validator.NoAnswer) && (io.OutputFile() != "" || o.StdoutSize == 0 || o.ExitCode != 0 || fileNotFound().Match(answer) || noInput().Match(answer)),
		bytes.Equal(answer, c.stored.Text) && io.OutputFile() != "":
		o.Hint = misdirected(io, o)
	}
	return o, nil
}

// gridTemplates write the parts of a handout that follow from the settings.
var gridTemplates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"quote": strconv.Quote, // as Python reads it too
		"code":  codeSpan,
		"trim":  strings.TrimSpace,
		"list": func(words []string) string {
			text, _ := json.Marshal(words)
			return strings.ReplaceAll(string(text), `","`, `", "`)
		},
	}).ParseFS(kits, "kits/grid/rules.md.tmpl", "kits/grid/solver.py.tmpl"))
})

// codeSpan returns text as Markdown shows it literally.
func codeSpan(text string) string {
	switch {
	case text == " ":
		return "a space"
	case strings.Contains(text, "`"):
		return "`` " + text + " ``"
	}
	return "`" + text + "`"
}

// gridFacts are what those templates are given.
type gridFacts struct {
	contest.KindSpec
	Format *maze.GridFormat
	S      maze.GridSpec

	Input, Output        string // in words
	Argument, OtherWords string // the maze's path among the program's arguments, in Python; or else those arguments
	Between              string // what parts two moves
	Facing               maze.Heading
	Maze, Answer, Sealed string // of the examples
	Optimum              string
	Solved               bool // the program is the solution, and not the starter
}

func gridHandout(spec contest.KindSpec, format *maze.GridFormat) (h Handout, err error) {
	facts := gridFacts{KindSpec: spec, Format: format, S: format.Spec, Input: inputInWords(spec.IO), Output: outputInWords(spec.IO), Facing: format.Facing()}
	words := strings.Fields(strings.NewReplacer(`"`, "", "'", "").Replace(spec.IO.Words()))
	if i := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "{maze}") }); i < 0 {
		facts.OtherWords = spec.IO.Words()
	} else if before, isLast := strings.CutSuffix(words[i], "{maze}"); before == "" {
		facts.Argument = fmt.Sprintf("sys.argv[%d]", i+1)
	} else if isLast {
		facts.Argument = fmt.Sprintf("sys.argv[%d][len(%q):]", i+1, before)
	}
	if utf8.RuneCountInString(strings.Join(format.Spec.Letters, "")) > format.Spec.Moves {
		facts.Between = " "
	}
	example := generator.Spec{Kind: maze.Grid, Grid: format, Seed: 1, Rows: 7, Cols: 11}
	if format.Square() {
		example.Cols = example.Rows
	}
	m, err := generator.Generate(example)
	if err != nil {
		return h, err
	}
	best, _ := solver.Solve(m) // It was generated with a solution.
	facts.Maze, facts.Answer, facts.Optimum = string(m.Bytes()), string(m.Answer(best.Route)), maze.FormatCost(best.Cost)
	if example.Unsolvable = 1; format.AllowsNoPath() {
		if m, err = generator.Generate(example); err != nil {
			return h, err
		}
		facts.Sealed = string(m.Bytes())
	}

	var rules, starter, solution bytes.Buffer
	solved := facts
	solved.Solved = true
	t := gridTemplates()
	err = errors.Join(t.ExecuteTemplate(&rules, "rules.md.tmpl", facts), t.ExecuteTemplate(&starter, "solver.py.tmpl", facts), t.ExecuteTemplate(&solution, "solver.py.tmpl", solved))
	h = newHandout(maze.Grid, "")
	h.Template += `{{define "rules"}}{{` + strconv.Quote(strings.TrimSpace(rules.String())) + `}}{{end}}` // As a constant, the organiser's symbols stay text.
	h.Starter, h.Solution = []record.File{{Name: "solver.py", Data: starter.Bytes()}}, []record.File{{Name: "solver.py", Data: solution.Bytes()}}
	return h, err
}
