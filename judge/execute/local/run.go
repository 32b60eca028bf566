package local

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"
	"golang.org/x/sys/unix"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// Run implements execute.Executor.
func (e *Executor) Run(ctx context.Context, t execute.Run) (ran execute.Ran, err error) {
	builder, readPaths, err := e.setUp(t.Setup)
	if err != nil {
		return ran, err
	}
	box, err := e.acquire(ctx)
	if err != nil {
		return ran, err
	}
	defer e.release(box)
	return retryLost(func() (execute.Ran, error) {
		p, err := e.load(ctx, box, builder, t, readPaths)
		if err != nil {
			return execute.Ran{}, err
		}
		defer p.Close()
		host := e.newHost(t.Setup)
		ran, err := e.runSlice(ctx, box, builder, kind.Attempt{Program: p, Limits: t.Limits, Host: host}, t)
		if lost := errors.Join(p.CheckCache(), host.close()); lost != nil {
			return execute.Ran{}, lost // Even an accepted answer might have been better.
		}
		return ran, err
	})
}

func (e *Executor) runSlice(ctx context.Context, box *sandbox.Box, builder *program.Builder, attempt kind.Attempt, t execute.Run) (ran execute.Ran, err error) {
	started := time.Now()
	for _, hash := range t.Mazes {
		result, err := e.runOne(ctx, box, builder, attempt, t, hash)
		if err != nil && len(ran.Results) == 0 {
			return ran, err
		} else if err != nil {
			break // the caller meets the error when it asks for the rest
		}
		ran.Results = append(ran.Results, result)
		if t.Budget > 0 && time.Since(started) > t.Budget {
			break
		}
	}
	return ran, nil
}

func (e *Executor) runOne(ctx context.Context, box *sandbox.Box, builder *program.Builder, attempt kind.Attempt, t execute.Run, hash execute.Hash) (execute.Result, error) {
	c, err := e.mazes.get(ctx, e.config.Blobs, t.Kind, hash)
	if err != nil {
		return execute.Result{}, err
	}

	p := attempt.Program
	var outcome kind.Outcome
	var result execute.Result
	e.machine.retryAlone(ctx, t.Urgent, func() bool {
		outcome, err = c.Play(ctx, box, attempt)
		result = judge(attempt, outcome)
		return err == nil && ctx.Err() == nil && needsRetry(result.Verdict, outcome.Result, t.Limits)
	})
	result.Isolation = e.Isolation()

	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case err != nil || finished(result.Verdict, outcome.Result):
	case outcome.Disturbed():
		err = errDisturbed
	case outcome.Ending == sandbox.NotStarted && !p.CausedStartFailure():
		err = errors.New("start the entry: " + outcome.StartError)
	case result.Verdict == record.RuntimeError || result.Verdict == record.CompileError:
		err = builder.Check(ctx, box, p.Language) // a broken toolchain is not the entry's fault
	}
	return result, err
}

// finished reports whether a run was accepted and was not cut short, which might have cost it a better score.
func finished(verdict record.Verdict, r sandbox.Result) bool {
	return verdict == record.Accepted && r.Ending == sandbox.Exited
}

// needsRetry reports whether a quiet machine could change a verdict. It can
// only make a run faster, so one that finished stands.
func needsRetry(verdict record.Verdict, r sandbox.Result, limits record.Limits) bool {
	barelyOver := r.CPU > limits.Time && r.Ending != sandbox.CPULimit
	return !finished(verdict, r) && (r.Disturbed() || barelyOver)
}

// judge gives a finished attempt its verdict.
func judge(a kind.Attempt, o kind.Outcome) execute.Result {
	r := execute.Result{
		Usage:    record.Usage{CPU: o.CPU, Wall: o.Wall, Memory: o.Memory, Forked: o.Forked},
		Output:   record.Output{Answer: o.Answer.Text, Stdout: a.Program.Tidy(o.StdoutLog), Stderr: a.Program.Tidy(o.StderrLog), JudgeMessage: o.JudgeMessage, Image: o.Image},
		ExitCode: o.ExitCode,
	}
	ending := o.Ending
	crashed := ending == sandbox.Signaled || ending == sandbox.Exited && o.ExitCode != 0 && !o.Answer.Valid()
	switch {
	case o.CPU > a.Limits.Time:
		ending = sandbox.CPULimit
	case crashed && a.Program.OutOfMemory(r.Stderr):
		ending = sandbox.MemoryLimit
	}

	limit := program.ExplainLimit(ending, a.Limits)
	switch {
	case o.Ruling != "":
		r.Verdict, r.Message = o.Ruling, o.RulingMessage
	case limit != "":
		r.Verdict, r.Message = limitVerdict(ending), "it "+limit
	case ending == sandbox.NotStarted:
		r.Verdict, r.Message = record.CompileError, "it could not be started: "+string(a.Program.Tidy([]byte(o.StartError)))
	case ending != sandbox.Exited:
		r.Verdict = record.RuntimeError
		r.Message = fmt.Sprintf("it was killed by %s (%v)%s", unix.SignalName(o.Signal), o.Signal, kind.CrashDetail(r.Stderr))
	default:
		r.Judgement = o.Answer.Judge(o.ExitCode, r.Stderr)
	}
	if r.Verdict != record.Accepted {
		r.Message += hint(o, a.Limits)
	}
	if r.Verdict != record.Accepted && o.AnswerStands && o.Answer.Valid() {
		o.Answer.Message = strings.TrimSuffix("its result stands, although "+r.Message+"; "+o.Answer.Message, "; ")
		r.Judgement = o.Answer.Judge(o.ExitCode, r.Stderr)
	}
	r.Message = validText(r.Message)
	return r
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

// Landlock has no private /tmp to offer.
var closedTemp = lazy.Regexp(`/tmp/.*Permission denied|Permission denied.*/tmp/`)

// hint returns a semicolon and a likely cause of a failure, or "".
func hint(o kind.Outcome, limits record.Limits) string {
	switch {
	case o.Hint != "":
		return "; " + o.Hint
	case o.Refused > 0:
		return fmt.Sprintf("; it was refused %d MiB of memory in one allocation, and the limit is %s", o.Refused>>20, contest.FormatSize(limits.Memory))
	case closedTemp().Match(o.StderrLog):
		return "; temporary files belong in the working folder or in $TMPDIR"
	}
	return ""
}

// validText returns text as it would come out of JSON, so that a message is the same from any executor.
func validText(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }

// The bounds of a mazeCache.
const (
	maxCachedMazes = 100_000
	maxCachedText  = 64 << 20
)

// A mazeCache keeps parsed mazes, since every entry runs on the same ones.
type mazeCache struct {
	mazes *lru.Cache[mazeKey, parsedMaze]
	size  atomic.Int64              // of their texts
	kind  atomic.Pointer[kind.Kind] // of the last, since making one takes as long as parsing a small maze
}

type mazeKey struct {
	hash execute.Hash
	spec contest.KindSpec
}

type parsedMaze struct {
	opened kind.Case
	size   int64
}

func newMazeCache() *mazeCache {
	c := &mazeCache{}
	// It fails only for a size below 1.
	c.mazes, _ = lru.NewWithEvict(maxCachedMazes, func(_ mazeKey, m parsedMaze) { c.size.Add(-m.size) })
	return c
}

func (c *mazeCache) get(ctx context.Context, blobs execute.Blobs, spec contest.KindSpec, hash execute.Hash) (kind.Case, error) {
	key := mazeKey{hash, spec}
	m, cached := c.mazes.Get(key)
	if cached {
		return m.opened, nil
	}
	k := c.kind.Load()
	if k == nil || k.Spec != spec {
		var err error
		if k, err = kind.New(spec); err != nil {
			return nil, err
		}
		c.kind.Store(k)
	}
	text, err := execute.ReadBlob(ctx, blobs, hash)
	if err == nil {
		m.opened, err = k.Open(record.Case{Name: string(hash), Text: text})
	}
	if err != nil {
		return nil, fmt.Errorf("load a maze: %w", err)
	}
	m.size = int64(len(text))
	if present, _ := c.mazes.ContainsOrAdd(key, m); !present {
		c.size.Add(m.size)
	}
	for c.size.Load() > maxCachedText && c.mazes.Len() > 1 {
		c.mazes.RemoveOldest()
	}
	return m.opened, nil
}
