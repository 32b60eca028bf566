package kind

import (
	"bytes"
	"context"
	"fmt"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// In potm an entry marks its path in the maze's file.
type potm struct {
	io       contest.IO
	onStdout bool
}

func newPotm(spec contest.KindSpec) *Kind {
	k := &Kind{Rules: score.LengthRules(), defaults: contest.ScoringTable{Marks: "any", Answer: "file"}, protocolKey: "scoring.answer",
		Source:       &mazeSource{kind: maze.Potm, maxSide: maze.MaxSide, play: potm{ioOf(spec), spec.AnswerOnStdout}.play, strict: spec.Marks == validator.PathMarks},
		AnswerInMaze: true, Handout: newHandout(maze.Potm, generator.All), Style: marksStyle}
	if spec.AnswerOnStdout {
		starter := &k.Handout.Starter[0]
		k.protocol, starter.Data = "stdout", bytes.Replace(starter.Data, []byte(`fopen(argv[1], "w")`), []byte("stdout"), 1)
	}
	return k
}

// marksStyle suits an answer that is the maze with its path marked.
var marksStyle = Style{Length: "Length", Optimum: "the shortest paths", Picture: "picture", Scene: "blocks"}

func (p potm) play(ctx context.Context, box *sandbox.Box, a Attempt, c *mazeCase) (Outcome, error) {
	b := a.batch(p.io, c.stored.Text)
	b.job.KeepStdout = min(b.job.KeepStdout, c.maxAnswer())
	o, answer, err := b.run(ctx, box)
	switch {
	case err != nil || o.Answer.Verdict != "":
	case p.onStdout && o.StdoutSize > int64(len(answer)):
		o.Answer = answerOf(validator.Result{Fault: validator.SizeChanged,
			Message: fmt.Sprintf("expected the maze's %d characters, found %d", len(c.stored.Text), o.StdoutSize)})
	default:
		o.Answer = c.checkOutput(answer)
		if p.onStdout && !bytes.Contains(answer, []byte("XXX")) || !p.onStdout && bytes.Equal(answer, c.stored.Text) {
			o.Hint = misdirected(p.io, o)
		}
	}
	return o, err
}
