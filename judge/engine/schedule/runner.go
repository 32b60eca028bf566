package schedule

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Candidate is a version of an entry, with the terms on which it is built and run.
type Candidate struct {
	Entry        string
	Version      record.Version
	Setup        execute.Setup
	Driver       entry.Driver
	CommandsHash string // identifies those terms in a stored run
}

// A Runner turns candidates into tasks for an executor. It writes nothing.
type Runner struct {
	DB       *store.Store
	Blobs    *Blobs // those that the Executor reads
	Executor execute.Pool
}

// A Build is a candidate that is ready to run, or known not to be.
type Build struct {
	execute.Built
	Failed *execute.Result // the result of every run, if none can be made
}

// Build builds a candidate. It fails only if ctx ends or the database cannot be read.
func (r Runner) Build(ctx context.Context, c Candidate) (b Build, err error) {
	b.Failure = c.Version.Problem
	if b.Failure == "" {
		source, notes, err := r.source(c)
		if err != nil {
			return b, err
		}
		hash := execute.HashOf(source)
		defer r.Blobs.hold(hash, func() ([]byte, error) { return source, nil })()
		b.Built, err = r.Executor.Build(ctx, execute.Build{Setup: c.Setup, Source: hash})
		b.Notes = append(notes, b.Notes...)
		if err != nil {
			b.Failed = new(execute.JudgeError(err))
			return b, ctx.Err()
		}
	}
	if b.Failure != "" {
		b.Failed = &execute.Result{Judgement: execute.Judgement{Verdict: record.CompileError, Message: b.Failure}, Isolation: b.Isolation}
	}
	return b, nil
}

// source returns what is built of a candidate. Its driver is a part of that, so no executor or cache needs to know of drivers.
func (r Runner) source(c Candidate) (blob []byte, notes []string, err error) {
	files, err := r.DB.Files(c.Version.ID)
	if err != nil {
		return nil, nil, err
	}
	// The source that contest.toml declares for a prebuilt entry is kept and measured, but not built.
	files = slices.DeleteFunc(files, func(f record.File) bool { return strings.HasPrefix(f.Name, entry.DeclaredSource) })
	source, notes := c.Driver.Over(execute.Source{Main: c.Version.Main, Files: files}, c.Setup.BuildCommand+c.Setup.RunCommand != "")
	blob, err = source.Encode()
	return blob, notes, err
}

// Run judges a candidate on one maze. It returns no result if ctx ends first.
func (r Runner) Run(ctx context.Context, c Candidate, b Build, limits record.Limits, m record.Case) []execute.Result {
	return r.runSlice(ctx, c, b, limits, []record.Case{m}, 0)
}

func (r Runner) runStep(ctx context.Context, step *step, c Candidate) ([]execute.Result, error) {
	j := step.job
	mazes := make([]record.Case, len(step.mazes))
	for i, position := range step.mazes {
		mazes[i] = j.Round.Mazes[position]
	}
	if c.Version.Form == record.Answers {
		return checkAnswers(r.DB, c, mazes)
	}
	return r.runSlice(ctx, c, j.build.Build, j.Round.Limits, mazes, step.budget), nil
}

// runSlice is Run for the first of some mazes, and for as many more as the executor begins within a budget.
func (r Runner) runSlice(ctx context.Context, c Candidate, b Build, limits record.Limits, mazes []record.Case, budget time.Duration) []execute.Result {
	if b.Failed != nil {
		return slices.Repeat([]execute.Result{*b.Failed}, len(mazes))
	}
	t := execute.Run{Setup: c.Setup, Artefact: b.Artefact, Limits: limits, Budget: budget}
	defer r.Blobs.hold(b.Artefact.Source, sync.OnceValues(func() ([]byte, error) {
		source, _, err := r.source(c)
		return source, err
	}))()
	for _, m := range mazes {
		hash := execute.HashOf(m.Text)
		t.Mazes = append(t.Mazes, hash)
		defer r.Blobs.hold(hash, func() ([]byte, error) { return m.Text, nil })()
		for _, part := range m.Parts {
			t.Parts = append(t.Parts, execute.Hash(part.Hash))
			defer r.Blobs.hold(execute.Hash(part.Hash), part.Read)()
		}
	}
	ran, err := r.Executor.Run(ctx, t)
	if err == nil && (len(ran.Results) == 0 || len(ran.Results) > len(mazes)) {
		err = fmt.Errorf("the executor gave %d results for %d mazes", len(ran.Results), len(mazes))
	}
	if err != nil && ctx.Err() == nil {
		return []execute.Result{execute.JudgeError(err)}
	}
	return ran.Results[:min(len(ran.Results), len(mazes))]
}

// checkAnswers judges a version that consists of answers, each named by its maze's digest.
func checkAnswers(db *store.Store, c Candidate, mazes []record.Case) ([]execute.Result, error) {
	files, err := db.Files(c.Version.ID)
	if err != nil {
		return nil, err
	}
	k, err := kind.New(c.Setup.Kind)
	if err != nil {
		return nil, err
	}
	results := make([]execute.Result, len(mazes))
	for i, m := range mazes {
		at := slices.IndexFunc(files, func(f record.File) bool { return f.Name == m.Digest })
		if at < 0 {
			results[i].Judgement = kind.NoAnswer("no answer to this maze was handed in")
			continue
		}
		opened, err := k.Open(m)
		if err != nil {
			return nil, err
		}
		results[i] = opened.Check(files[at].Data)
	}
	return results, nil
}

// Blobs supplies what a Runner's open tasks name, and nothing else. The zero value is ready for use.
type Blobs struct {
	mutex sync.Mutex
	held  map[execute.Hash]heldBlob
}

type heldBlob struct {
	read    func() ([]byte, error)
	holders int
}

// Open implements execute.Blobs.
func (b *Blobs) Open(_ context.Context, hash execute.Hash) (io.ReadCloser, error) {
	b.mutex.Lock()
	blob, ok := b.held[hash]
	b.mutex.Unlock()
	if !ok {
		return nil, fmt.Errorf("no open task names the blob %s", hash)
	}
	data, err := blob.read()
	return io.NopCloser(bytes.NewReader(data)), err
}

func (b *Blobs) hold(hash execute.Hash, read func() ([]byte, error)) (release func()) {
	count := func(change int) {
		b.mutex.Lock()
		defer b.mutex.Unlock()
		if b.held == nil {
			b.held = map[execute.Hash]heldBlob{}
		}
		b.held[hash] = heldBlob{read, b.held[hash].holders + change}
		if b.held[hash].holders == 0 {
			delete(b.held, hash)
		}
	}
	count(+1)
	return func() { count(-1) }
}
