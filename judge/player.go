package judge

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A player is a version of an entry on its way to being run.
type player struct {
	name    string
	version record.Version
	own     contest.Entry
	recipe  string

	program *program.Program
	unfit   store.Result // the result of every run, if it cannot be run at all
}

var errOverloaded = errors.New("the machine is too busy to time this fairly, even with nothing else being judged")

// build makes every player ready to run, or finds out why it cannot be.
func (c *Contest) build(ctx context.Context, w *crew, players []*player) error {
	return w.each(ctx, "building", len(players), func(ctx context.Context, box *sandbox.Box, i int) error {
		p := players[i]
		if p.version.Problem != "" {
			p.unfit = store.Result{Run: record.Run{Verdict: record.CompileError, Message: p.version.Problem}}
			return nil
		}
		files, err := c.db.Files(p.version.ID)
		if err != nil {
			return err
		}
		src := program.Source{Main: p.version.Main, Own: p.own,
			Files: slices.DeleteFunc(files, func(f record.File) bool { return strings.HasPrefix(f.Name, declaredSource) })}
		for _, path := range src.Own.ReadPaths {
			src.ReadPaths = append(src.ReadPaths, c.path(path))
		}

		w.settle(func() bool {
			p.program, err = w.builder.Build(ctx, box, src)
			if err == nil && p.program.Failure != "" {
				err = w.builder.Check(ctx, box, p.program.Language)
			}
			return err == nil && p.program.Disturbed
		})
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil:
			p.unfit = judgeError(err)
		case p.program.Disturbed:
			p.unfit = judgeError(errOverloaded)
		case p.program.Failure != "":
			p.unfit = store.Result{Run: record.Run{Verdict: record.CompileError, Message: p.program.Failure, Isolation: string(w.level)}}
		}
		build := record.Build{VersionID: p.version.ID, Language: p.program.Language.Name, Log: p.program.Log, Notes: p.program.Notes}
		p.program.Log = nil
		return c.db.SaveBuild(build)
	})
}

// play judges one run. Its result means nothing if ctx has ended.
func (w *crew) play(ctx context.Context, box *sandbox.Box, p *player, m match) store.Result {
	if p.unfit.Verdict != "" {
		return p.unfit
	}
	m.program = p.program
	var result store.Result
	w.settle(func() bool {
		played, err := w.kind.play(ctx, box, m)
		if err == nil && played.Disturbed && played.Ending == sandbox.WallLimit {
			result = judgeError(errOverloaded)
			return true
		}
		if err == nil && played.Ending == sandbox.NotStarted && !p.program.AnswersForStart() {
			err = errors.New("start the entry: " + played.StartError)
		}
		if result = m.result(played); err == nil && (result.Verdict == record.RuntimeError || result.Verdict == record.CompileError) {
			err = w.builder.Check(ctx, box, p.program.Language)
		}
		if err != nil {
			result = judgeError(err)
		}
		return err == nil && m.doubtful(played)
	})
	result.Isolation = string(w.level)
	return result
}
