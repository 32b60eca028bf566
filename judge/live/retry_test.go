package live

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// A breakable fails every build while it is broken.
type breakable struct {
	execute.Pool
	broken *atomic.Bool
}

func (b breakable) Build(ctx context.Context, t execute.Build) (execute.Built, error) {
	if b.broken.Load() {
		return execute.Built{}, errors.New("the disk is full")
	}
	return b.Pool.Build(ctx, t)
}

func TestAJudgeErrorLeavesACompileErrorAsItWas(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	s := newFolder(t, smallMazes)
	var broken atomic.Bool
	s.options.Executor = func(_ *store.Store, _ record.Limits, config local.Config) (execute.Pool, error) {
		executor, err := local.New(config)
		return breakable{executor, &broken}, err
	}
	who := s.open().start().account("a", Entrant)
	s.submit(who, paints)
	s.judged()
	s.submit(who, "#!/bin/sh\nif then\n")
	s.judged()
	standing := func() []any {
		v := must(s.db.Entry("a")).Versions[1]
		return []any{versions(must(s.FinalScoreboard(Operator())).Board), v.CompileError, v.Language, string(must(s.db.BuildLog(v.ID)))}
	}
	before := standing()
	want(t, "the version that counts", before[0], any(map[string]int{"a": 1}))

	broken.Store(true)
	s.write("contest.toml", strings.Replace(smallMazes, "provisional = 2", "provisional = 3", 1))
	const runs = 2 // of both submissions, on the new provisional maze
	s.await("a second attempt", func() bool { return s.engine.RunsMade()[record.JudgeError] >= 2*runs })
	must(s.views.fresh())
	want(t, "while the judge fails", standing(), before)

	broken.Store(false)
	s.judged()
	s.await("the end of the trouble", func() bool { return !s.has(trouble.JudgeError) })
	want(t, "afterwards", standing(), before)
}

func TestAFailureOnAVersionThatNobodyAwaitsIsNoTrouble(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	s := newFolder(t, smallMazes)
	var tooLarge atomic.Pointer[execute.Hash] // the first source
	s.intercept(func(ctx context.Context, real execute.Executor, run execute.Run) (execute.Ran, error) {
		if tooLarge.CompareAndSwap(nil, &run.Artefact.Source); *tooLarge.Load() == run.Artefact.Source {
			return execute.Ran{}, errors.New("the disk is full")
		}
		return real.Run(ctx, run)
	})
	who := s.open().start().account("a", Entrant)
	await := func(what string, isTrouble bool) {
		s.await(what, func() bool {
			return s.has(trouble.JudgeError) == isTrouble && (isTrouble || len(s.engine.Queue()) == 0)
		})
	}
	first := s.submit(who, idles)
	await("the trouble", true)
	s.submit(who, paints)
	await("its end, once the version is superseded", false)
	check(s.Choose(who, first))
	await("its return, once that is chosen", true)
	check(s.db.SetRemoved(must(s.db.Entry("a")).Version(1).ID, true))
	await("its end, once that is set aside", false)
	check(s.Publish(Operator()))
}

func TestEachRejudgeIsAFreshTryAlthoughNoRunIsStoredBetween(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	s := newFolder(t, smallMazes)
	var broken atomic.Bool
	var tried atomic.Int64 // what tells an executor to forget its losses
	s.intercept(func(ctx context.Context, real execute.Executor, run execute.Run) (execute.Ran, error) {
		if tried.Store(run.Rejudged); broken.Load() {
			return execute.Ran{}, errors.New("the worker died")
		}
		return real.Run(ctx, run)
	})
	id := s.submit(s.open().start().account("a", Entrant), paints)
	s.judged()
	broken.Store(true)
	stored := must(s.db.LastRun())
	for range 2 {
		before := tried.Load()
		s.await("a rejudge", func() bool { return s.Rejudge(Operator(), id) == nil })
		s.await("a fresh try", func() bool { return tried.Load() != before })
	}
	want(t, "the last run", must(s.db.LastRun()), stored)
}
