package judge

import (
	"context"
	"io"
	"os"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/judge/internal/referee"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func keysKind() kind {
	_, maxSide := maze.Keys.Sides()
	header := contest.Language{
		Name:       contest.HeaderLanguage,
		Extensions: []string{".h"},
		Build:      "cc " + strings.Join(referee.CFlags(), " ") + " -o {program} Main.c Maze.c -lm",
		Run:        "{program}",
		Sample:     "void solveMaze() {}\n",
		DeepStack:  true,
	}
	return kind{play: playKeys, expected: "MazeSolver.h", sole: true, languages: []contest.Language{header},
		maxSide: maxSide}
}

// playKeys connects the entry to a referee: a MazeSolver.h over a channel of
// its own, and any other program over its standard input and output.
func playKeys(ctx context.Context, box *sandbox.Box, m match) (p played, err error) {
	job, serve := m.job(program.Input{Interactive: true}), referee.ServeC
	overLines := m.program.Language.Name != contest.HeaderLanguage
	if overLines {
		serve = referee.ServeLines
	}
	var outcome referee.Outcome
	err = referee.Connect(ctx, func(ctx context.Context, in, out *os.File) (err error) {
		if overLines {
			job.Stdin, job.Stdout = in, out
		} else {
			job.Extra = []*os.File{out, in}
		}
		p.Result, err = box.Run(ctx, job)
		return err
	}, func(requests io.Reader, replies io.Writer) (stop bool) {
		outcome = serve(m.maze, requests, replies)
		return outcome.Foul != referee.NoFoul || overLines && outcome.Result.Valid
	})
	if err != nil {
		return p, err
	}

	p.answer = outcome.Result
	p.answer.Answer = m.maze.Answer(outcome.Route)
	p.rulingMessage = outcome.Message
	switch outcome.Foul {
	case referee.Cheated:
		p.ruling = record.Cheated
	case referee.TooManySteps:
		p.ruling = record.TimeLimit
	case referee.Garbled:
		p.ruling = record.RuntimeError
	case referee.NoFoul:
		if overLines && p.answer.Valid && (p.Ending == sandbox.Signaled || p.Ending == sandbox.Stopped) {
			p.Ending = sandbox.Exited // the game was over at "done"
		}
		if overLines && p.Ending == sandbox.WallLimit {
			p.hint = "flush the output after each line of moves"
		}
	}
	return p, err
}
