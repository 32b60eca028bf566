package program

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"sync"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

// Check builds and runs a language's sample, once. An error means that the
// toolchain is missing or broken, and that no entry can be blamed for failing with it.
func (b *Builder) Check(ctx context.Context, box *sandbox.Box, language contest.Language) error {
	if language.Sample == "" || len(language.Extensions) == 0 {
		_, err := b.toolchain(language.Build, language.Run)
		return err
	}
	_, err := b.healthy.get(language.Name, func() (struct{}, error) {
		err := b.trySample(ctx, box, language)
		if missing := new(*MissingError); err != nil && !errors.As(err, missing) {
			err = fmt.Errorf("%s does not work on the judge's machine, even for the judge's own sample: %w", language.Name, err)
		}
		return struct{}{}, err
	})
	return err
}

func (b *Builder) trySample(ctx context.Context, box *sandbox.Box, language contest.Language) error {
	src := sampleOf(language)
	// A file that is new each time keeps the cache from answering for the compiler.
	src.Files = append(src.Files, record.File{Name: "nonce", Data: []byte(rand.Text())})
	p, err := b.build(ctx, box, src, language)
	if err != nil {
		return err
	}
	if p.Failure != "" {
		return errors.New(p.Failure)
	}
	defer b.cache.drop(p.dir)
	if language.Name == contest.HeaderLanguage {
		return nil // it runs only with a referee, and C has no runtime to be broken
	}
	limits := contest.DefaultLimits()
	result, err := box.Run(ctx, p.Job(Input{File: "in.txt", Text: []byte("\n")}, limits))
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return err
	}
	if result.Ending != sandbox.Exited || result.ExitCode != 0 {
		return errors.New(cmp.Or(result.StartError, ExplainLimit(result.Ending, limits),
			TellingLine(p.Tidy(result.StderrLog), diagnosticPattern), "it failed without a message"))
	}
	return nil
}

func sampleOf(language contest.Language) Source {
	name := "Main" + language.Extensions[0]
	if language.Name == contest.HeaderLanguage {
		name = "MazeSolver.h"
	}
	return Source{Main: name, Files: []record.File{{Name: name, Data: []byte(language.Sample)}}}
}

// warmUp returns the folder that the language's Warm command fills from the
// judge's own sample. No entry ever writes to it, so none can poison it. If it
// cannot be made, builds start cold.
func (b *Builder) warmUp(ctx context.Context, box *sandbox.Box, p *Program) (item, error) {
	language := p.Language
	if language.Warm == "" || language.Sample == "" {
		return item{}, nil
	}
	src := sampleOf(language)
	key := Digest(src.Files, string(b.level), language.Warm, p.tools.identity)
	return b.warm.get(key, func() (item, error) {
		if warm, ok := b.cache.get(key); ok {
			return warm, nil
		}
		sample := &Program{Language: language, main: src.Main, tools: p.tools, read: p.tools.read}
		job := b.buildJob(sample, language.Warm, src.Files)
		job.Collect = warmFolder
		result, err := box.Run(ctx, job)
		if err = cmp.Or(ctx.Err(), err); err != nil || result.Ending != sandbox.Exited || result.ExitCode != 0 {
			return item{}, err
		}
		return b.cache.put(key, fromSandbox(result.Files), nil)
	})
}

// A memo computes each value once, however many goroutines ask for it.
type memo[T any] struct{ values sync.Map }

func (m *memo[T]) get(key string, compute func() (T, error)) (T, error) {
	once, _ := m.values.LoadOrStore(key, sync.OnceValues(compute))
	return once.(func() (T, error))()
}
