package judge

import (
	"context"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A kind is all that the judge does differently for one kind of contest.
type kind struct {
	// play runs a program on a maze.
	play func(context.Context, *sandbox.Box, match) (played, error)

	expected  string             // the name of the file that entrants hand in, if the rules give one
	sole      bool               // that file is the whole entry
	languages []contest.Language // beside the built-in ones
	maxSide   int                // the largest maze that the format can carry
}

func kindOf(k maze.Kind) kind {
	switch k {
	case maze.Digits:
		return digitsKind()
	case maze.Keys:
		return keysKind()
	}
	return potmKind()
}

// A match is everything that one run depends on.
type match struct {
	program        *program.Program
	maze           *maze.Maze
	text           []byte // the maze's clean form
	limits         record.Limits
	answerOnStdout bool
}

// job returns the match's job. It may overrun its CPU time a little, which
// shows whether it was close.
func (m match) job(in program.Input) sandbox.Job {
	job := m.program.Job(in, m.limits)
	job.Limits.CPU += m.limits.Time / closeShare
	return job
}

// A run is close if it ends within one part in closeShare of its time limit.
const closeShare = 10

// played is what happened in a match, before it is given a verdict.
type played struct {
	sandbox.Result
	answer validator.Result
	hint   string // a likely cause of failure that this kind knows of

	// A referee can settle a run, however its program then ends.
	ruling        record.Verdict
	rulingMessage string
}
