package judge

import (
	"fmt"
	"regexp"
	"syscall"

	"golang.org/x/sys/unix"

	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
)

// answerSlack is how much longer than its maze a wrong answer may be and still be kept whole.
const answerSlack = 64 << 10

// result gives a finished match its verdict.
func (m match) result(p played) store.Result {
	var r store.Result
	r.Usage = record.Usage{CPU: p.CPU, Wall: p.Wall, Memory: p.Memory, Forked: p.Forked}
	r.Stdout, r.Stderr, r.ExitCode = m.program.Tidy(p.StdoutLog), m.program.Tidy(p.StderrLog), p.ExitCode

	ending := p.Ending
	crashed := ending == sandbox.Signaled || ending == sandbox.Exited && p.ExitCode != 0 && !p.answer.Valid
	switch {
	case p.CPU > m.limits.Time:
		ending = sandbox.CPULimit
	case crashed && m.program.OutOfMemory(r.Stderr):
		ending = sandbox.MemoryLimit
	}

	switch limit := program.ExplainLimit(ending, m.limits); {
	case p.ruling != "":
		r.Verdict, r.Message = p.ruling, p.rulingMessage
	case limit != "":
		r.Verdict, r.Message = limitVerdict(ending), "it "+limit
	case ending == sandbox.NotStarted:
		r.Verdict, r.Message = record.CompileError, "it could not be started: "+string(m.program.Tidy([]byte(p.StartError)))
	case ending != sandbox.Exited:
		r.Verdict, r.Message = record.RuntimeError, explainSignal(p.Signal)+lastWords(r.Stderr)
	default:
		setAnswer(&r, p.answer)
	}
	if p.hint == "" && closedTemp.Match(r.Stderr) {
		p.hint = "temporary files belong in the working folder or in $TMPDIR"
	}
	if r.Verdict != record.Accepted && p.hint != "" {
		r.Message += "; " + p.hint
	}
	if r.Answer = p.answer.Answer; !p.answer.Valid {
		r.Answer = r.Answer[:min(len(r.Answer), 2*len(m.text)+answerSlack)]
	}
	return r
}

// setAnswer judges a run that ended by itself. The answer counts, not the exit
// status, which only tells a crash from a mistake.
func setAnswer(r *store.Result, answer validator.Result) {
	r.Length, r.Message = answer.Length, answer.Message
	r.Fault, r.Line, r.Column = string(answer.Fault), answer.Line, answer.Column
	switch {
	case answer.Valid:
		r.Verdict = record.Accepted
	case r.ExitCode == 0:
		r.Verdict = record.WrongAnswer
	case len(r.Stderr) > 0:
		r.Verdict, r.Message = record.RuntimeError, fmt.Sprintf("it exited with status %d%s", r.ExitCode, lastWords(r.Stderr))
	default:
		r.Verdict, r.Message = record.RuntimeError, fmt.Sprintf("it exited with status %d and a wrong answer: %s", r.ExitCode, answer.Message)
	}
}

func limitVerdict(ending sandbox.Ending) record.Verdict {
	switch ending {
	case sandbox.CPULimit, sandbox.WallLimit:
		return record.TimeLimit
	case sandbox.MemoryLimit:
		return record.MemoryLimit
	case sandbox.OutputLimit:
		return record.OutputLimit
	}
	return record.RuntimeError
}

func explainSignal(signal syscall.Signal) string {
	return fmt.Sprintf("it was killed by %s (%v)", unix.SignalName(signal), signal)
}

var (
	crashPattern = regexp.MustCompile(`Exception|Error\b|panic|fatal error|[Aa]ssert`)
	closedTemp   = regexp.MustCompile(`/tmp/.*Permission denied|Permission denied.*/tmp/`) // Landlock has no private /tmp to offer
)

func lastWords(stderr []byte) string {
	if line := program.TellingLine(stderr, crashPattern); line != "" {
		return ": " + line
	}
	return ""
}

// doubtful reports whether the machine's load may have decided a match.
func (m match) doubtful(p played) bool {
	margin := m.limits.Time / closeShare
	endedClose := p.Ending != sandbox.CPULimit && (p.CPU-m.limits.Time).Abs() <= margin
	nearlyOutOfClock := p.Ending != sandbox.WallLimit && p.Wall >= m.limits.Clock()-m.limits.Clock()/closeShare
	return p.Disturbed || endedClose || nearlyOutOfClock
}

func judgeError(err error) store.Result {
	return store.Result{Run: record.Run{Verdict: record.JudgeError, Message: err.Error()}}
}
