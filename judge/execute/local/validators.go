package local

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
)

// A host is the kind.Host of one task.
type host struct {
	executor *Executor
	setup    execute.Setup
	opened   map[execute.Hash]*program.Program
}

func (e *Executor) newHost(setup execute.Setup) *host {
	return &host{e, setup, map[execute.Hash]*program.Program{}}
}

func (h *host) Open(ctx context.Context, hash execute.Hash) (io.ReadCloser, error) {
	return h.executor.config.Blobs.Open(ctx, hash)
}

// close returns cache.ErrLost if a validator has not been whole throughout.
func (h *host) close() (lost error) {
	for _, p := range h.opened {
		lost = cmp.Or(lost, p.CheckCache())
		p.Close()
	}
	return lost
}

func (h *host) Validator(ctx context.Context, box *sandbox.Box, hash execute.Hash) (*program.Program, error) {
	if p := h.opened[hash]; p != nil {
		return p, nil
	}
	e := h.executor
	e.validating.Lock() // Other tasks wait for its build, and do not repeat it.
	defer e.validating.Unlock()
	builder, _, err := e.setUp(validatorSetup(h.setup))
	if err != nil {
		return nil, err
	}
	if mark, known := e.artefacts.Get(hash); known {
		if p, err := builder.Open(ctx, box, mark, nil); err == nil {
			h.opened[hash] = p
			return p, nil
		}
	}
	blob, err := execute.ReadBlob(ctx, h, hash)
	if err != nil {
		return nil, fmt.Errorf("load the package's validator: %w", err)
	}
	p, err := e.buildValidator(ctx, box, h.setup, blob)
	if err != nil {
		return nil, fmt.Errorf("the package's validator: %w", err)
	}
	e.artefacts.Add(hash, p.Bookmark())
	h.opened[hash] = p
	return p, nil
}

func (h *host) WithSecondBox(use func(*sandbox.Box) error) (err error) {
	var box *sandbox.Box
	select {
	case box = <-h.executor.seconds:
	default:
		if box, err = sandbox.Open(h.executor.level); err != nil {
			return fmt.Errorf("start the validator's sandbox: %w", err)
		}
	}
	defer func() { h.executor.seconds <- box }()
	return use(box)
}

// ErrBrokenValidator is wrapped by the error for a validator that no machine could build.
var ErrBrokenValidator = errors.New("it does not build")

// CheckValidator builds the validator in a blob, as a run will.
func (e *Executor) CheckValidator(ctx context.Context, languages contest.Languages, blob []byte) error {
	box, err := e.acquire(ctx)
	if err != nil {
		return err
	}
	defer e.release(box)
	p, err := e.buildValidator(ctx, box, execute.Setup{Languages: languages}, blob)
	if err == nil {
		p.Close()
	}
	return err
}

// validatorSetup leaves out what is meant for entries, such as the contest's changes to a language.
func validatorSetup(entries execute.Setup) execute.Setup {
	return execute.Setup{Contest: entries.Contest, Languages: slices.Concat(contest.Settings{}.Languages(), entries.Languages)}
}

func (e *Executor) buildValidator(ctx context.Context, box *sandbox.Box, entries execute.Setup, blob []byte) (*program.Program, error) {
	setup := validatorSetup(entries)
	builder, _, err := e.setUp(setup)
	if err != nil {
		return nil, err
	}
	source, err := kind.ValidatorSource(blob, setup.Languages)
	if err != nil {
		return nil, fmt.Errorf("%w: %w", ErrBrokenValidator, err)
	}
	p, err := builder.Build(ctx, box, source)
	if err == nil && len(p.Complaints) > 0 && len(source.Files) == 1 && p.Language.Name == "python" {
		p.Failure = p.Complaints[0].Summary() // Python reads a whole file before it runs any of it.
	}
	switch {
	case err != nil:
	case p.Disturbed:
		err = errDisturbed
	case p.Failure == "":
		return p, nil
	default:
		if err = p.CheckBuild(ctx, box); err == nil {
			err = fmt.Errorf("%w: %s", ErrBrokenValidator, validText(p.Failure))
		}
	}
	p.Close()
	return nil, err
}
