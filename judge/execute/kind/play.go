package kind

import (
	"fmt"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// An Attempt is one program's try at a case.
type Attempt struct {
	Program *program.Program
	Limits  record.Limits
	Host    Host

	// These are given by a package's case.
	arguments []string
	files     []sandbox.File
}

// job returns the attempt's job. It may overrun its CPU time by a tenth, which
// shows whether it was close.
func (a Attempt) job(in program.Input) sandbox.Job {
	in.Literal = a.arguments
	job := withFiles(a.Program.Job(in, a.Limits), a.files)
	job.Limits.CPU += a.Limits.Time / 10
	return job
}

// An Outcome is what happened in an attempt, before it is given a verdict.
type Outcome struct {
	sandbox.Result
	Answer Answer
	Hint   string // a likely cause of failure that this kind knows of

	JudgeMessage, Image []byte // as in record.Output

	// A referee can decide a run, however its program then ends.
	Ruling        record.Verdict
	RulingMessage string
	// AnswerStands accepts a valid Answer even if the program then crashed or passed a limit.
	AnswerStands bool
}

// An Answer is what a program gave, and what a check of that alone found.
type Answer struct {
	execute.Judgement // Accepted or WrongAnswer

	Text []byte // the part that is worth keeping
}

// Valid reports whether the answer is right.
func (a Answer) Valid() bool { return a.Verdict == record.Accepted }

// Judge judges a run that gave the answer and ended by itself. The answer counts,
// not the exit status, which only tells a crash from a mistake.
func (a Answer) Judge(exitCode int, stderr []byte) execute.Judgement {
	j := a.Judgement
	switch {
	case a.Valid(), a.Verdict == record.JudgeError:
	case exitCode == 0:
		j.Verdict = record.WrongAnswer
	case len(stderr) > 0 || a.Message == "":
		j.Verdict, j.Message = record.RuntimeError, fmt.Sprintf("it exited with status %d%s", exitCode, CrashDetail(stderr))
	default:
		j.Verdict, j.Message = record.RuntimeError, fmt.Sprintf("it exited with status %d and a wrong answer: %s", exitCode, a.Message)
	}
	return j
}

// NoAnswer is the judgement of a case that was left unanswered.
func NoAnswer(message string) execute.Judgement {
	return answerOf(validator.Result{Fault: validator.NoAnswer, Message: message}).Judgement
}

// answerOf returns what the validator found as an Answer.
func answerOf(r validator.Result) Answer {
	j := execute.Judgement{Verdict: record.WrongAnswer, Message: r.Message, Measures: measuresOf(r), Fault: string(r.Fault), Line: r.Line, Column: r.Column}
	if r.Valid {
		j.Verdict = record.Accepted
	} else if r.Fault == validator.Undecided {
		j.Verdict = record.JudgeError
	}
	return Answer{j, r.Answer}
}

var crashPattern = lazy.Regexp(`Exception|Error\b|panic|fatal error|[Aa]ssert`)

// CrashDetail returns a colon and the line of error output that best explains a crash, or "".
func CrashDetail(stderr []byte) string {
	if line := program.TellingLine(stderr, crashPattern()); line != "" {
		return ": " + line
	}
	return ""
}
