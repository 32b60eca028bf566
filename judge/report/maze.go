package report

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/convert"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/picture"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// mazeFacts are the JSON fields that describe a solved maze.
type mazeFacts struct {
	Kind        maze.Kind `json:"kind"`
	Rows        int       `json:"rows"`
	Cols        int       `json:"cols"`
	Optimal     *int      `json:"optimal"`
	BestKnown   int       `json:"best_known"`
	LowerBound  int       `json:"lower_bound"`
	Proven      bool      `json:"proven"`
	OptimalTrip float64   `json:"optimal_trip,omitempty"`
	*score.Costs
}

func factsOf(m *maze.Maze, s solver.Solution) *mazeFacts {
	rows, cols := m.Size()
	facts := &mazeFacts{Kind: m.Kind, Rows: rows, Cols: cols, BestKnown: s.Length, LowerBound: s.LowerBound, Proven: s.Proven, OptimalTrip: s.OptimalTrip}
	if s.Proven && !s.NoPath {
		facts.Optimal = &s.Length
	}
	if m.Grid != nil {
		facts.Costs = score.CostsOf(s.Cost)
	}
	return facts
}

func describeMaze(m *maze.Maze) string {
	rows, cols := m.Size()
	return fmt.Sprintf("%dx%d %s maze", rows, cols, m.Kind)
}

func describeOptimum(s solver.Solution) string {
	switch {
	case s.OptimalTrip > 0:
		return fmt.Sprint("the optimal trip costs ", s.OptimalTrip)
	case s.NoPath:
		return "it has no solution"
	case s.Cost > 0 && s.Cost != float64(s.Length):
		return "the optimum costs " + maze.FormatCost(s.Cost)
	case s.Proven:
		return fmt.Sprint("the optimum is ", s.Length)
	}
	return fmt.Sprintf("the best known is %d, and none is below %d", s.Length, s.LowerBound)
}

// A Generated is a generated maze. Its Solution and Character are needed for JSON and Summary.
type Generated struct {
	Maze      *maze.Maze
	Seed      uint64
	Solution  solver.Solution
	Character maze.Character
}

// Summary describes the maze's character in a line, after its file's name if it has one.
func (s Generated) Summary(path string) string {
	c := s.Character
	return strings.TrimPrefix(fmt.Sprintf("%s: %s with %s, %s and %s; %s", plain(path), describeMaze(s.Maze),
		count(c.DeadEnds, "dead end"), count(c.Junctions, "junction"), count(c.Loops, "loop"), describeOptimum(s.Solution)), ": ")
}

// Generated writes a generated maze.
func (p *Printer) Generated(s Generated) {
	switch {
	case p.format.IsPicture():
		p.picture(picture.Scene{Maze: s.Maze})
	case p.format == JSON:
		p.json(struct {
			*mazeFacts
			Seed      uint64 `json:"seed,string"` // many JSON readers round large numbers
			DeadEnds  int    `json:"dead_ends"`
			Junctions int    `json:"junctions"`
			Loops     int    `json:"loops"`
			Maze      string `json:"maze"`
		}{factsOf(s.Maze, s.Solution), s.Seed, s.Character.DeadEnds, s.Character.Junctions, s.Character.Loops, string(s.Maze.Bytes())})
	default:
		p.w.Write(s.Maze.Bytes())
	}
}

// Solution writes the reference solver's answer.
func (p *Printer) Solution(m *maze.Maze, s solver.Solution) {
	switch {
	case p.format.IsPicture():
		p.picture(picture.Scene{Maze: m, Optimal: s.Route, Unproven: !s.Proven})
	case p.format == JSON:
		answer := string(m.Answer(s.Route))
		if answer == s.Route.String()+"\n" && m.Grid == nil {
			answer = s.Route.String() // A line of letters has no newline in JSON.
		}
		p.json(struct {
			*mazeFacts
			Length int     `json:"length"`
			Cost   float64 `json:"cost,omitempty"`
			Answer string  `json:"answer"`
		}{factsOf(m, s), s.Length, s.Cost, answer})
	default:
		p.w.Write(m.Answer(s.Route))
	}
}

// scoreFacts are the JSON fields of a validator.Score.
type scoreFacts struct {
	Total    float64 `json:"score"`
	BestTrip float64 `json:"best_trip"`
	Turns    int     `json:"turns"`
	Distance float64 `json:"distance"`
}

// A Validation is what was found out about a maze, or about an answer to it.
type Validation struct {
	validator.Result
	Maze     *maze.Maze   // nil if the maze itself is at fault
	Form     convert.Form // of a maze that is of no kind
	Solution solver.Solution
	Answered bool // the Result is that of an answer
	Remark   string
}

func (v Validation) message() string {
	var parts []string
	switch {
	case v.Score != nil:
		parts = append(parts, fmt.Sprintf("score %v, with a best trip of %v", v.Score.Total, v.Score.BestTrip), describeOptimum(v.Solution))
	case v.Valid && v.Solution.NoPath:
		parts = append(parts, "a "+describeMaze(v.Maze)+" that has no solution"+when(v.Answered, ", as the answer says"))
	case v.Valid && v.Answered && v.Maze.Grid.Weighted() && maze.Dearer(v.Cost, v.Solution.Cost):
		parts = append(parts, fmt.Sprintf("length %d and cost %s", v.Length, maze.FormatCost(v.Cost)), "the optimum costs "+maze.FormatCost(v.Solution.Cost))
	case v.Valid && v.Answered && v.Maze.Grid.Weighted():
		parts = append(parts, fmt.Sprintf("length %d and cost %s, which is optimal", v.Length, maze.FormatCost(v.Cost)))
	case v.Valid && v.Answered && v.Solution.Proven && v.Length == v.Solution.Length:
		parts = append(parts, fmt.Sprintf("length %d, which is optimal", v.Length))
	case v.Valid && v.Answered:
		parts = append(parts, fmt.Sprintf("length %d", v.Length), describeOptimum(v.Solution))
	case v.Valid:
		parts = append(parts, "a solvable "+describeMaze(v.Maze), describeOptimum(v.Solution))
	}
	for _, part := range []string{v.Message, v.Remark} {
		if part != "" {
			parts = append(parts, part)
		}
	}
	return strings.Join(parts, "; ")
}

// Validation writes a verdict on a maze or an answer, and draws an answer that is wrong.
func (p *Printer) Validation(v Validation) {
	report := struct {
		Valid  bool            `json:"valid"`
		Length *int            `json:"length,omitempty"`
		Cost   *float64        `json:"cost,omitempty"`
		Fault  validator.Fault `json:"fault,omitempty"`
		Line   int             `json:"line,omitempty"`
		Column int             `json:"column,omitempty"`
		*scoreFacts
		*mazeFacts
		Message string `json:"message"`
	}{Valid: v.Valid, Fault: v.Fault, Line: v.Line, Column: v.Column, scoreFacts: (*scoreFacts)(v.Score), Message: v.message()}
	if v.Maze != nil {
		report.mazeFacts = factsOf(v.Maze, v.Solution)
		report.Kind = cmp.Or(maze.Kind(v.Form), report.Kind)
	}
	if v.Valid && v.Answered {
		if report.Length = &v.Length; v.Maze.Grid != nil {
			report.Cost = &v.Cost
		}
	}

	switch {
	case p.json(report):
	case v.Valid:
		p.Line("valid: %s", report.Message)
	case !v.Answered:
		p.Line("invalid: %s", report.Message)
	default:
		p.Line("invalid (%s): %s", v.Fault, report.Message)
		p.Line("")
		p.picture(picture.Scene{Maze: v.Maze, Marked: validator.Marked(v.Maze, v.Answer), Answer: v.Answer,
			Optimal: v.Solution.Route, Unproven: !v.Solution.Proven, Fault: v.Cell})
	}
}

// answer draws a run's answer against the optimum.
func (p *Printer) answer(rules score.Rules, m score.Maze, run score.Run, output record.Output) {
	if rules.Opaque {
		p.preview(m, output)
		return
	}
	scene, err := SceneOf(rules, m, run, output)
	if !p.check(err) {
		return
	}
	if len(scene.Marked) == 0 && !p.format.IsPicture() {
		p.Line("It gave no path, so this is the maze%s.", when(len(scene.Optimal) > 0, " with the reference solver's"))
	}
	p.picture(scene)
}

// preview stands for the picture of a package's case: its input as text, or else what the validator drew.
func (p *Printer) preview(m score.Maze, output record.Output) {
	image, mediaType := problem.Image(output.Image)
	switch input, expected := kind.Preview(m.Text); {
	case !p.format.IsPicture():
		p.log("Input", input, 2*briefLog)
		p.log("Expected output", expected, briefLog)
	case mediaType == p.format.MediaType():
		p.w.Write(image)
	case image == nil:
		p.check(errors.New("the only picture of a package's run is its validator's teamimage, and this run has none"))
	default:
		p.check(fmt.Errorf("the validator drew this run as %s, not as %s", mediaType, p.format))
	}
}

// maxSVGCells is where a cell of a picture shrinks to about one pixel, and PNG is much the smaller.
const maxSVGCells = 500 * 500

// Image draws a scene for a page.
func Image(scene picture.Scene) (data []byte, format Format, err error) {
	var image bytes.Buffer
	if scene.Maze.Rows*scene.Maze.Cols > maxSVGCells {
		err = picture.PNG(&image, scene)
		return image.Bytes(), PNG, err
	}
	image.Grow(4096 + 2*len(scene.Maze.Cells))
	err = picture.SVG(&image, scene)
	return image.Bytes(), SVG, err
}

// GridSolution writes the answer to a maze of another form.
func (p *Printer) GridSolution(g *convert.Grid, s solver.Solution) {
	cell := func(at maze.Point) [2]int { return [2]int{at.Row + 1, at.Col + 1} }
	switch {
	case p.format == PNG && g.Form == convert.PNG:
		p.check(g.WritePNG(p.w, s.Route))
	case p.format.IsPicture():
		p.picture(picture.Scene{Maze: g.Maze, Optimal: s.Route})
	case p.format == JSON:
		facts := factsOf(g.Maze, s)
		facts.Kind = maze.Kind(g.Form)
		p.json(struct {
			*mazeFacts
			Length int    `json:"length"`
			Start  [2]int `json:"start"`
			End    [2]int `json:"end"`
			Route  string `json:"route"`
			Answer string `json:"answer"`
		}{facts, s.Length, cell(g.Maze.Start), cell(g.Maze.End), s.Route.String(), string(g.Answer(s.Route))})
	default:
		p.w.Write(g.Answer(s.Route))
	}
}
