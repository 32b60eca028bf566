package kind

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// A Host gives an attempt what a package's case needs beside the entry.
type Host interface {
	execute.Blobs // has the Parts of the case
	// Validator returns the program of which ValidatorSource reads the blob. It builds that only once.
	Validator(context.Context, *sandbox.Box, execute.Hash) (*program.Program, error)
	// WithSecondBox lends a sandbox for a program that runs beside the entry.
	WithSecondBox(func(*sandbox.Box) error) error
}

// ValidatorsOf returns the parts of a round's cases that are their validators.
func ValidatorsOf(r record.Round) (parts []record.Part) {
	var m manifest
	if len(r.Mazes) == 0 || r.Mazes[0].Parts == nil || json.Unmarshal(r.Mazes[0].Text, &m) != nil || m.Validator == nil {
		return nil
	}
	for _, source := range m.Validator.sources() {
		parts = append(parts, partOf(r.Mazes[0], source))
	}
	return parts
}

var mentionsMain = lazy.Regexp(`\bmain\s*\(|__main__`)

// ValidatorSource says how the validator in a blob is built: by its scripts build and run, or else as an entry in its language is.
func ValidatorSource(blob []byte, languages contest.Languages) (src program.Source, err error) {
	if err := json.Unmarshal(blob, &src.Files); err != nil {
		return src, err
	}
	if v := (problem.Program{Files: src.Files}); v.Has("build") || v.Has("run") {
		src.Own.Run = `sh -c 'exec "$0" "$@"' {entry}/run` // The shell also runs a script that has no #! line.
		if v.Has("build") {
			src.Own.Build = "./build && test -f run"
		}
		return src, nil
	}
	best := 0
	for _, f := range src.Files {
		_, isSource := languages.ForFile(f.Name)
		stem, rank := strings.ToLower(strings.TrimSuffix(f.Name, path.Ext(f.Name))), 2
		imports := regexp.MustCompile(`(?im)^\s*(from|import|use|.*\brequire)\b.*\b` + regexp.QuoteMeta(strings.ToValidUTF8(stem, "")) + `\b`)
		if stem == "__main__" || stem == "main" {
			rank = 4
		} else if slices.ContainsFunc(src.Files, func(other record.File) bool { return other.Name != f.Name && imports.Match(other.Data) }) {
			rank = 1
		} else if mentionsMain().Match(f.Data) {
			rank = 3
		}
		if (isSource || f.Executable) && rank > best {
			src.Main, best = f.Name, rank
		}
	}
	if best == 0 {
		return src, errors.New("it has no script named run, and no source in a known language, such as check.py")
	}
	return src, nil
}

// The validator's exit statuses.
const (
	exitAccepted = 42
	exitRejected = 43
)

// A validation is one run of a package's own validator.
type validation struct {
	*packageCase
	program *program.Program
	job     sandbox.Job
}

// The validator's files, whose names no file of its own can have.
const (
	inputFile      = ".case/case.in"
	answerFile     = ".case/case.ans"
	feedbackFolder = ".feedback"
)

func (c *packageCase) newValidation(ctx context.Context, box *sandbox.Box, host Host, source execute.Hash, input []byte) (v validation, err error) {
	v.packageCase = c
	if v.program, err = host.Validator(ctx, box, source); err != nil {
		return v, err
	}
	answer, err := c.Answer.read(ctx, host)
	const here = sandbox.Dir + "/"
	v.job = v.program.Job(program.Input{Interactive: c.Validator.Interactive,
		Literal: append([]string{here + inputFile, here + answerFile, here + feedbackFolder + "/"}, c.ValidatorArgs...)}, c.Validator.Limits)
	v.job.Files = append(v.job.Files, sandbox.File{Name: inputFile, Data: input}, sandbox.File{Name: answerFile, Data: answer}, sandbox.File{Name: feedbackFolder + "/.keep"})
	v.job.Collect, v.job.Limits.Wall = feedbackFolder, 2*c.Validator.Limits.Time
	return v, err
}

// validate gives an outcome what the package's validators find. The first to reject decides.
func (c *packageCase) validate(ctx context.Context, box *sandbox.Box, host Host, o *Outcome, input, output []byte) error {
	written := feedback{}
	for _, source := range c.Validator.sources() {
		v, err := c.newValidation(ctx, box, host, source, input)
		if err != nil {
			return err
		}
		var validated Outcome
		err = host.WithSecondBox(func(second *sandbox.Box) (err error) {
			validated, _, err = batch{job: v.job, input: output}.run(ctx, second)
			return err
		})
		if err != nil {
			return err
		} else if err := v.collect(written, validated.Result); err != nil {
			return err
		} else if validated.ExitCode == exitRejected {
			return c.judge(o, written, false)
		}
	}
	return c.judge(o, written, true)
}

// feedback is the files that the validators wrote, by name.
type feedback map[string][]byte

// collect adds what a validator wrote, in place of what those before it did. It fails unless that ended with a verdict.
func (v validation) collect(written feedback, r sandbox.Result) error {
	failed := func(how string) error {
		return fmt.Errorf("the package's validator %s%s", how, CrashDetail(v.program.Tidy(r.StderrLog)))
	}
	switch {
	case r.Ending == sandbox.WallLimit:
		return failed(fmt.Sprintf("did not end within %v", v.job.Limits.Wall))
	case r.Ending == sandbox.Signaled:
		return failed(fmt.Sprintf("was killed by a signal (%v)", r.Signal))
	case r.Ending != sandbox.Exited:
		return failed(cmp.Or(program.ExplainLimit(r.Ending, v.Validator.Limits), "could not be run: "+r.StartError))
	case r.ExitCode != exitAccepted && r.ExitCode != exitRejected:
		return failed(fmt.Sprintf("exited with status %d, and not with %d or %d", r.ExitCode, exitAccepted, exitRejected))
	case r.CollectProblem != "":
		return failed("left no feedback folder: " + r.CollectProblem)
	}
	if r.ExitCode == exitRejected {
		clear(written) // The praise of an earlier one would mislead.
	}
	for _, f := range r.Files {
		written[f.Name] = append([]byte{}, f.Data...)
	}
	return nil
}

// judge gives an outcome the validators' verdict.
func (c *packageCase) judge(o *Outcome, written feedback, accepted bool) error {
	const maxMessage, maxJudgeMessage, maxImage = 4 << 10, 32 << 10, 2 << 20
	for _, name := range slices.Sorted(maps.Keys(written)) {
		if strings.HasPrefix(name, "teamimage.") && len(written[name]) <= maxImage {
			o.Image = written[name]
		}
	}
	head := func(name string, most int) []byte { return written[name][:min(len(written[name]), most)] }
	o.JudgeMessage, o.Answer.Message = head("judgemessage.txt", maxJudgeMessage), strings.TrimSpace(string(head("teammessage.txt", maxMessage)))
	if !accepted {
		o.Answer.Verdict, o.Answer.Message = record.WrongAnswer, cmp.Or(o.Answer.Message, "the validator rejected the answer")
		return nil
	}
	score, err := c.Worth.Of(written["score.txt"], written["score_multiplier.txt"])
	if err != nil {
		return fmt.Errorf("the package's validator %w", err)
	}
	c.accept(o, score)
	return nil
}

// interact runs an entry's job against the validator, each reading what the other writes.
func (v validation) interact(ctx context.Context, box *sandbox.Box, a Attempt, job sandbox.Job) (o Outcome, err error) {
	v.job.Limits.Wall += job.Limits.Wall
	var d dialogue
	err = a.Host.WithSecondBox(func(second *sandbox.Box) error {
		d, err = converse(ctx, box, second, job, v.job)
		// The time for which the validator kept the entry waiting is not the entry's.
		if err == nil && d.keptWaiting() {
			job.Limits.Wall = v.job.Limits.Wall
			v.job.Limits.Wall += a.Limits.Clock()
			d, err = converse(ctx, box, second, job, v.job)
		}
		return err
	})
	if o.Result = d.entry; err != nil || ctx.Err() != nil {
		return o, err
	}
	written := feedback{}
	if err := v.collect(written, d.validator); err != nil {
		return o, err
	} else if err := v.judge(&o, written, d.validator.ExitCode == exitAccepted); err != nil {
		return o, err
	}
	switch {
	case d.keptWaiting():
		return o, errors.New("the package's validator kept the entry waiting past its time on the clock")
	case d.validatorFirst && !o.Answer.Valid():
		o.Ending, o.ExitCode = sandbox.Exited, 0 // Whatever happened to the entry came after its mistake.
	case o.Ending == sandbox.WallLimit:
		o.Hint = "flush the output after each line"
	case o.ExitCode != 0:
		o.Answer = Answer{}
	}
	return o, nil
}

// A dialogue is what became of an entry and of the validator that it talked to.
type dialogue struct {
	entry, validator sandbox.Result
	validatorFirst   bool
}

// keptWaiting reports whether the entry ran out of clock while a validator that later
// ended was busy. One that only waits for the entry uses no CPU, and ends when that does.
func (d dialogue) keptWaiting() bool {
	e, v := d.entry, d.validator
	return e.Ending == sandbox.WallLimit && v.Ending == sandbox.Exited && max(v.CPU+v.Lost(), v.Wall-e.Wall) > e.Wall/4
}

// converse joins two jobs by pipes. The judge holds their ends, so neither program can be killed for writing to the
// other, nor the validator learn that the entry has ended, before the judge has noted who was first. That decides
// between a wrong answer that made an entry crash, and a crash that made its answer wrong.
func converse(ctx context.Context, box, second *sandbox.Box, entry, validator sandbox.Job) (d dialogue, err error) {
	if validator.Stdin, entry.Stdout, err = os.Pipe(); err != nil {
		return d, err
	}
	if entry.Stdin, validator.Stdout, err = os.Pipe(); err != nil {
		return d, errors.Join(err, validator.Stdin.Close(), entry.Stdout.Close())
	}
	validator.ClosesStdout = true // An entry may read to the end of its input before it answers.
	var ended atomic.Int32
	hangUp := func(job sandbox.Job) {
		job.Stdout.Close()
		go func() {
			defer job.Stdin.Close()
			io.Copy(io.Discard, job.Stdin) // until the other one hangs up
		}()
	}
	playing, stopEntry := context.WithCancel(ctx)
	defer stopEntry()
	validated, over := make(chan error), make(chan struct{})
	go func() {
		r, err := second.Run(ctx, validator)
		d.validator, d.validatorFirst = r, ended.Add(1) == 1
		close(over)
		if r.Ending != sandbox.Exited || r.ExitCode != exitAccepted {
			stopEntry()
		}
		hangUp(validator)
		validated <- err
	}()
	d.entry, err = box.Run(playing, entry)
	if (d.entry.Ending != sandbox.Exited || d.entry.ExitCode != 0) && hasNoWriter(entry.Stdin) {
		select { // It may have failed on the end of its input, and the news of the validator's exit be on its way.
		case <-over:
		case <-time.After(2 * time.Second):
		}
	}
	ended.Add(1)
	hangUp(entry)
	err = errors.Join(err, <-validated)
	d.entry.Partners = slices.Concat(d.entry.Partners, d.validator.Partners, []sandbox.Partner{{CPU: d.validator.CPU, Waited: d.validator.Waited}})
	return d, err
}

func hasNoWriter(pipe *os.File) bool {
	polls := []unix.PollFd{{Fd: int32(pipe.Fd()), Events: unix.POLLIN}}
	_, err := unix.Poll(polls, 0)
	return err != nil || polls[0].Revents&unix.POLLHUP != 0
}
