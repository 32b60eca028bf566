package task_test

import (
	"context"
	"io"
	"testing"

	"github.com/mazejudge/mazejudge/judge/local"
	"github.com/mazejudge/mazejudge/judge/task"
)

func openLocal(t *testing.T, blobs task.Blobs) *local.Executor {
	executor := must(local.New(local.Config{Blobs: blobs, Trusted: true, Slots: 2}))
	t.Cleanup(executor.Close)
	return executor
}

func TestLocal(t *testing.T) {
	testContract(t, func(t *testing.T, blobs task.Blobs) task.Executor { return openLocal(t, blobs) })
}

// split builds with one executor and runs with another, which knows only hashes.
type split struct {
	builder, runner *local.Executor
	blobs           task.Blobs
}

func (s *split) Build(ctx context.Context, t task.Build) (task.Built, error) {
	return s.builder.Build(ctx, t)
}

func (s *split) Run(ctx context.Context, t task.Run) (task.Ran, error) { return s.runner.Run(ctx, t) }

func (s *split) Open(ctx context.Context, hash task.Hash) (io.ReadCloser, error) {
	blob, err := s.blobs.Open(ctx, hash)
	if err != nil {
		return s.builder.Open(ctx, hash)
	}
	return blob, nil
}

func TestAnArtefactRunsOnAnotherExecutor(t *testing.T) {
	testContract(t, func(t *testing.T, blobs task.Blobs) task.Executor {
		s := &split{builder: openLocal(t, blobs), blobs: blobs}
		s.runner = openLocal(t, s)
		return s
	})
}
