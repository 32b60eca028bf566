package judge

import (
	"bytes"
	"context"
	"fmt"

	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func potmKind() kind {
	return kind{play: playPotm, maxSide: maze.MaxSide}
}

const potmFile = "maze.txt"

// playPotm applies the lenient test of marks. The strict one is a matter of
// scoring, and is applied to the stored answer.
func playPotm(ctx context.Context, box *sandbox.Box, m match) (p played, err error) {
	job := m.job(program.Input{File: potmFile, Text: m.text, Argument: true, InPlace: !m.answerOnStdout})
	if m.answerOnStdout {
		job.StdoutIsAnswer, job.KeepStdout = true, 2*len(m.text)+answerSlack
	} else {
		job.Collect = potmFile
	}
	if p.Result, err = box.Run(ctx, job); err != nil {
		return p, err
	}

	switch {
	case m.answerOnStdout && p.StdoutSize > int64(len(p.Stdout)):
		p.answer = validator.Result{Fault: validator.SizeChanged,
			Message: fmt.Sprintf("expected the maze's %d characters, found %d", len(m.text), p.StdoutSize)}
	case m.answerOnStdout:
		if p.answer = validator.Check(m.maze, p.Stdout, validator.Options{}); p.StdoutSize == 0 {
			p.hint = "in this contest the answer is printed, not written to the file"
		}
	case len(p.Files) != 1 || p.Files[0].Name != potmFile:
		p.answer = validator.Result{Fault: validator.NoAnswer, Message: "expected a regular file in the maze's place, but " + p.CollectProblem}
		if p.CollectProblem == "" {
			p.answer.Message += "it is a folder"
		}
	default:
		p.answer = validator.Check(m.maze, p.Files[0].Data, validator.Options{})
		if !p.answer.Valid && bytes.Equal(p.Files[0].Data, m.text) && bytes.Contains(p.StdoutLog, []byte("XXXX")) {
			p.hint = "the file is unchanged and a maze was printed: write the answer back to the file"
		}
	}
	return p, nil
}
