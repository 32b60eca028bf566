package kind

import (
	"context"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/referee"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// newMouse returns the kind in which an entry drives a Micromouse, as it would in the simulator mms.
func newMouse() *Kind {
	_, maxSide := maze.Mouse.Sides()
	return &Kind{
		Rules: score.Rules{
			Text: "Ranked by mazes solved, then by total score, then by source size. A score is the cost of the best trip " +
				"plus a tenth of all costs, and lower is better.",
			Criteria: []score.Criterion{score.BySolved, score.ByScore, score.BySource},
			Measure:  score.Measure{Name: "score", Optimum: "optimal trip", Scored: true},
		},
		Source:  &mazeSource{kind: maze.Mouse, maxSide: maxSide, play: playMouse, hasDesign: true},
		Handout: newHandout(maze.Mouse, ""),
		Style:   Style{Length: "Score", Picture: "replay", Replayed: true, Scene: "mouse"},
	}
}

// playMouse connects the entry's standard input and output to a referee.
func playMouse(ctx context.Context, box *sandbox.Box, a Attempt, c *mazeCase) (o Outcome, err error) {
	job := a.job(program.Input{Interactive: true})
	job.Limits.CPU = a.Limits.Time // A trip made past the limit would count.
	processor := referee.TakeProcessor()
	defer processor.Release()
	job.SkipSleeps = true
	var result validator.Result
	var ending string
	o.Result, err = match{job: job, processor: processor}.play(ctx, box, func(requests io.Reader, replies io.Writer) (stop bool) {
		result, ending = referee.ServeMouse(c.maze, requests, replies)
		return ending != ""
	})

	o.Answer, o.AnswerStands = answerOf(result), true
	remark := func(text string) { o.Answer.Message = strings.TrimSuffix(text+"; "+o.Answer.Message, "; ") }
	switch {
	case ending != "":
		o.Ending, o.ExitCode = sandbox.Exited, 0 // Whatever happened to the program came after the game.
		remark("the judge ended the game " + ending)
	case o.Answer.Valid() && o.Ending == sandbox.Exited && o.ExitCode != 0:
		remark(fmt.Sprintf("its result stands, although it exited with status %d%s", o.ExitCode, CrashDetail(a.Program.Tidy(o.StderrLog))))
	case o.Answer.Valid():
	case o.Ending == sandbox.WallLimit:
		o.Hint = "flush the output after each command, and wait for no reply to one that draws; " + o.Answer.Message
	case o.Ending != sandbox.NotStarted && (o.Ending != sandbox.Exited || o.ExitCode != 0 && len(o.StderrLog) > 0):
		o.Hint = o.Answer.Message // The verdict speaks only of the program's own failure.
	}
	if !result.Valid && result.Cell == nil { // It never moved.
		o.Hint = strings.TrimPrefix(o.Hint+"; "+Convention(contest.KindSpec{Name: maze.Mouse}), "; ")
	}
	return o, err
}

// measuresOf returns the measures of an answer, which has a score only if it is a mouse's.
func measuresOf(answer validator.Result) record.Measures {
	m := record.Measures{Length: answer.Length}
	if s := answer.Score; s != nil {
		m.Score, m.Details.Mouse = &s.Total, &record.Mouse{BestTrip: s.BestTrip, Turns: s.Turns, Distance: s.Distance}
	}
	return m
}

// Possible reports whether a run could have the score and the details that another machine claims for it.
func Possible(m record.Measures) bool {
	isCost := func(x float64) bool { return x >= 0 && !math.IsInf(x, 0) }
	d := m.Details.Mouse
	return (m.Score == nil || isCost(*m.Score)) && (d == nil || isCost(d.BestTrip) && isCost(d.Distance))
}
