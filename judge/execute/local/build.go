package local

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

// Build implements execute.Executor.
func (e *Executor) Build(ctx context.Context, t execute.Build) (built execute.Built, err error) {
	builder, readPaths, err := e.setUp(t.Setup)
	if err != nil {
		return built, err
	}
	box, err := e.acquire(ctx)
	if err != nil {
		return built, err
	}
	defer e.release(box)
	return retryLost(func() (execute.Built, error) { return e.build(ctx, box, builder, t, readPaths) })
}

func (e *Executor) build(ctx context.Context, box *sandbox.Box, builder *program.Builder, t execute.Build, readPaths []string) (built execute.Built, err error) {
	source, err := e.readSource(ctx, t, readPaths)
	if err != nil {
		return built, err
	}
	p := new(program.Program)
	defer func() { p.Close() }()
	e.machine.retryAlone(ctx, t.Urgent, func() bool {
		p.Close()
		p, err = builder.Build(ctx, box, source)
		if err == nil && len(p.Complaints) > 0 {
			err = confirmComplaints(ctx, box, p, t.Setup)
		}
		err = cmp.Or(p.CheckCache(), err)
		return err == nil && p.Disturbed
	})
	built = execute.Built{Language: p.Language.Name, Failure: validText(p.Failure), Missing: p.MissingInterpreter(), Log: p.Log, Isolation: e.Isolation()}
	for _, note := range p.Notes {
		built.Notes = append(built.Notes, validText(note))
	}
	switch {
	case ctx.Err() != nil:
		err = ctx.Err()
	case err != nil:
	case p.Disturbed:
		err = errDisturbed
	case p.Failure != "":
		err = p.CheckBuild(ctx, box) // a broken toolchain is not the entry's fault
	default:
		built.Artefact, err = e.keep(p, t.Source)
	}
	return built, err
}

// confirmComplaints gives a script its Failure if what its syntax check complained of
// also crashes it on each of a few mazes, before it has a path that might earn credit. The mazes are the
// same in every contest, so that whether an entry has built tells nothing of the hidden ones.
func confirmComplaints(ctx context.Context, box *sandbox.Box, p *program.Program, setup execute.Setup) error {
	const mazes = 3
	k, err := kind.New(setup.Kind)
	if err != nil {
		return err
	}
	samples, err := k.Samples(record.Plan{Seed: new(uint64)})
	if samples = append(samples, setup.Probes...); err != nil || len(samples) == 0 {
		return err
	}
	fatal, attempt := p.Complaints, kind.Attempt{Program: p, Limits: contest.DefaultLimits()}
	for _, sample := range samples[:min(mazes, len(samples))] {
		c, err := k.Open(record.Case{Name: sample.Name, Text: sample.Data})
		if err != nil {
			return err
		}
		outcome, err := c.Play(ctx, box, attempt)
		if err := cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		result := judge(attempt, outcome)
		fatal = slices.DeleteFunc(fatal, func(c program.Complaint) bool { return !c.RepeatedIn(result.Stderr) })
		if result.Verdict != record.RuntimeError || len(fatal) == 0 || len(c.Marked(result.Answer)) > 1 {
			return nil
		}
	}
	p.Failure, p.Log = fatal[0].Summary(), fatal[0].Log
	return nil
}

func (e *Executor) readSource(ctx context.Context, t execute.Build, readPaths []string) (program.Source, error) {
	var source execute.Source
	blob, err := e.config.Blobs.Open(ctx, t.Source)
	if err == nil {
		defer blob.Close()
		source, err = execute.DecodeSource(blob)
	}
	if err != nil {
		return program.Source{}, fmt.Errorf("load the source: %w", err)
	}
	return program.Source{Main: source.Main, Files: source.Files, ReadPaths: readPaths, Own: contest.Entry{Build: t.BuildCommand, Run: t.RunCommand}, Urgent: t.Urgent}, nil
}

// setUp returns the builder for a task's languages and contest, and the paths that it is granted.
func (e *Executor) setUp(setup execute.Setup) (builder *program.Builder, readPaths []string, err error) {
	var own Confinement
	if e.config.Contests != nil {
		if own, err = e.config.Contests(setup.Contest); err != nil {
			return nil, nil, err
		}
	}
	for _, grant := range setup.Grants {
		path := cmp.Or(own.Grants[grant], e.config.Grants[grant])
		if path == "" {
			return nil, nil, errors.New("this machine does not grant the entry's read_paths")
		}
		readPaths = append(readPaths, path)
	}
	languages, err := json.Marshal(setup.Languages)
	if err != nil {
		return nil, nil, err
	}
	key := execute.HashOf(fmt.Appendf(languages, "%q %q", own.Private, own.Hide))
	if builder, known := e.builders.Get(key); known {
		return builder, readPaths, nil
	}
	builder = program.NewBuilder(e.cache, setup.Languages, e.level, slices.Concat(e.config.Private, own.Private), slices.Concat(e.config.Hide, own.Hide)...)
	if first, known, _ := e.builders.PeekOrAdd(key, builder); known {
		builder = first
	}
	return builder, readPaths, nil
}

var errDisturbed = errors.New("the machine is too busy to time this fairly, even with nothing else being judged; try again when it is quieter")

// keep names a program, and notes where it is for the runs that follow.
func (e *Executor) keep(p *program.Program, source execute.Hash) (execute.Artefact, error) {
	sum := sha256.New()
	if err := p.Pack(sum); err != nil {
		return execute.Artefact{}, err
	}
	hash := execute.Hash(fmt.Sprintf("%x", sum.Sum(nil)))
	e.artefacts.Add(hash, p.Bookmark())
	return execute.Artefact{Hash: hash, Source: source, Language: p.Language.Name, Platform: program.Platform}, nil
}

// load returns the program of a run, to be closed: from the cache, or else from the Blobs, or else built again.
func (e *Executor) load(ctx context.Context, box *sandbox.Box, builder *program.Builder, t execute.Run, readPaths []string) (*program.Program, error) {
	hash := t.Artefact.Hash
	if mark, known := e.artefacts.Get(hash); known {
		if p, err := builder.Open(ctx, box, mark, readPaths); err == nil {
			return p, nil
		}
	}
	p, err := builder.Load(ctx, box, string(hash), readPaths, func() ([]byte, error) { return execute.ReadBlob(ctx, e.config.Blobs, hash) })
	if err != nil {
		if p, err = e.rebuild(ctx, box, builder, execute.Build{Setup: t.Setup, Source: t.Artefact.Source}, readPaths); err != nil {
			return nil, fmt.Errorf("build the entry again: %w", err)
		}
	}
	e.artefacts.Add(hash, p.Bookmark())
	return p, nil
}

// rebuild builds what has been built before, so that a failure is not the entry's.
func (e *Executor) rebuild(ctx context.Context, box *sandbox.Box, builder *program.Builder, t execute.Build, readPaths []string) (p *program.Program, err error) {
	source, err := e.readSource(ctx, t, readPaths)
	if err != nil {
		return nil, err
	}
	p = new(program.Program)
	e.machine.retryAlone(ctx, t.Urgent, func() bool {
		p.Close()
		p, err = builder.Build(ctx, box, source)
		return err == nil && p.Disturbed
	})
	if err = cmp.Or(ctx.Err(), err); err == nil && p.Failure != "" {
		err = errors.New(p.Failure)
	}
	if err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Open implements execute.Blobs for the artefacts that e has lately built, so that another executor can run them.
func (e *Executor) Open(_ context.Context, hash execute.Hash) (io.ReadCloser, error) {
	mark, known := e.artefacts.Get(hash)
	if !known {
		return nil, fmt.Errorf("the artefact %s was not built here", hash)
	}
	reader, writer := io.Pipe()
	go func() { writer.CloseWithError(mark.Pack(writer)) }()
	return reader, nil
}
