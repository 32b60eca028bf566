package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/report/page"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

func (s *session) tryCommand() *cli.Command {
	var request judge.TryRequest
	var view report.TrialView
	var saveDir string
	var watching bool
	var failAbove *float64
	try := func(ctx context.Context, contest *judge.Contest) error {
		save := saving{contest, saveDir}
		trials, err := contest.Try(ctx, request)
		if err != nil {
			return err
		} else if request.Against != "" {
			return s.reportComparison(report.Compare(trials[0], trials[1], failAbove), save)
		}
		return s.reportTrials(trials, view, save)
	}
	return &cli.Command{
		Name: "try", ArgsUsage: "ENTRY...", Usage: "try entries on sample mazes; stores nothing",
		Description: "The mazes are those in samples/, or else generated ones, and never the contest's own.\n" +
			"Several entries are compared maze by maze. The exit status is 1 if any fails on a maze.\n" +
			"With --against, ENTRY and OLD play 100 mazes, and one screen says which is better. The exit\n" +
			"status is then 1 if ENTRY fails a maze that OLD solves, or is shown to be past --fail-above.\n\n" + examples(
			"mazejudge try starter",
			"mazejudge try solver.py --count 200 --algorithm all --failures --save failing",
			"mazejudge try solver.c --shrink",
			"mazejudge try old.c new.c --optimal --watch",
			"mazejudge try new.c --against old.c --fail-above 2% --out comparison.html",
			"mazejudge try /autograder/submission --format gradescope --out results.json"),
		Flags: s.judgingFlags(
			textFlag(s, "against", "say whether one entry answers better than the one at the path `OLD`", &request.Against),
			valueFlag(s, "fail-above", "how much worse than OLD it may be, as a `PERCENTAGE` such as 2%", &failAbove, optional(parsePercent)),
			switchFlag("optimal", "count an answer that is not optimal as a failure", &view.Optimal),
			switchFlag("failures", "list only the mazes that fail", &view.OnlyFailures),
			switchFlag("show-output", "show what the entry printed on each maze that is listed", &view.Output),
			textFlag(s, "save", "keep the failing mazes, or with --against the worst regressions, in the folder `DIR`, for --mazes", &saveDir),
			switchFlag("shrink", "reduce a failing maze to a small one on which the entry fails in the same way", &request.Shrink),
			switchFlag("watch", "try again whenever a file of an entry changes, until interrupted", &watching),
			s.mainFlag(), s.tableFormatFlag(report.Gradescope, report.HTML), s.outFlag(), s.algorithmFlag()),
		Action: s.withContest(func(c *cli.Context, contest *judge.Contest) error {
			request.Entries, request.Optimal, request.Weighted = c.Args().Slice(), view.Optimal, s.format == report.Gradescope
			compared, watched := request.Against != "", request.Entries
			switch {
			case s.format == report.Gradescope && (c.NArg() > 1 || compared):
				return usageError(c, "Gradescope takes the results of one entry")
			case !compared && (failAbove != nil || s.format == report.HTML):
				return usageError(c, "--fail-above and an HTML page need --against OLD")
			case compared && c.NArg() > 1:
				return usageError(c, "--against compares one entry: mazejudge try NEW --against OLD")
			case compared && (request.Shrink || view != report.TrialView{}):
				return usageError(c, "--optimal, --failures, --show-output and --shrink do not go with --against; keep its mazes with --save DIR, and try them with --mazes DIR")
			case !watching:
				return try(c.Context, contest)
			case compared:
				watched = []string{request.Entries[0], request.Against}
			}
			return s.watch(c.Context, watched, []string{s.out, saveDir}, func() error { return try(c.Context, contest) })
		}),
	}
}

// A saving is what --save asks for. The zero value keeps nothing.
type saving struct {
	from *judge.Contest
	dir  string
}

func (s *session) reportTrials(trials []judge.Trial, view report.TrialView, save saving) error {
	var problems []error
	failed := false
	for _, t := range trials {
		problems = append(problems, t.Problems...)
		failed = failed || len(view.Failures(t)) > 0
	}
	// Gradescope would record the judge's failure as the student's score.
	if len(problems) == 0 || s.format != report.Gradescope {
		problems = append(problems, s.print(func(p *report.Printer) { p.Trials(trials, view) }))
	}
	var standings []score.Standing
	for _, t := range trials {
		standings = append(standings, t.Board.Standings...)
	}
	s.explainConvention(trials[0].Board.Kind.Spec, standings...)
	if save.dir != "" && failed {
		problems = append(problems, s.saveFailures(trials, view, save))
	}
	err := errors.Join(problems...)
	if err == nil && failed {
		return status(statusWrong)
	}
	return err
}

func (s *session) saveFailures(trials []judge.Trial, view report.TrialView, save saving) error {
	var mazes []score.Maze
	for i := 0; i < len(trials); i++ {
		t := trials[i]
		if t.Shrunk != nil {
			trials = append(slices.Clip(trials), *t.Shrunk)
		}
		for _, position := range view.Failures(t) {
			mazes = append(mazes, t.Board.Mazes[position])
		}
	}
	return s.saveMazes(trials[0].Board.Kind, "failing mazes", mazes, save)
}

func (s *session) reportComparison(c report.Comparison, save saving) error {
	problems := slices.Concat(c.New.Problems, c.Old.Problems)
	if s.format == report.HTML {
		s.clearProgress()
		problems = append(problems, s.write(func(w io.Writer) error { return page.WriteComparison(w, c) }))
	} else {
		problems = append(problems, s.print(func(p *report.Printer) { p.Comparison(c) }))
	}
	if s.out != "" || s.format == report.CSV { // Someone who watches would otherwise see no conclusion.
		s.notify(strings.Join(c.Conclusion(), "\n"))
	}
	if save.dir != "" && len(c.Regressions) > 0 {
		var mazes []score.Maze
		for _, r := range c.Regressions {
			mazes = append(mazes, c.New.Board.Mazes[r.Position])
		}
		problems = append(problems, s.saveMazes(c.New.Board.Kind, "regressions", mazes, save))
	}
	err := errors.Join(problems...)
	if err == nil && (c.NewlyFailed > 0 || c.Gate == score.GateFailed) {
		return status(statusWrong)
	}
	return err
}

func (s *session) saveMazes(rules score.Rules, what string, mazes []score.Maze, save saving) error {
	saved := map[string]bool{}
	for _, m := range mazes {
		files, err := save.from.MazeFiles(rules, m)
		if err != nil {
			return err
		}
		stem, err := saveBeside(filepath.Join(save.dir, m.Name), files)
		if err != nil {
			return err
		}
		saved[stem] = true
	}
	next := "try them again with --mazes "
	if rules.Opaque {
		next = "each is a .in and a .ans file in "
	}
	s.notify(fmt.Sprintf("%s saved: %d; %s%s", what, len(saved), next, shellWord(save.dir)))
	return nil
}

// saveBeside writes files whose names begin with stem, or with stem-2 and so on where one holds something else. It returns that beginning.
func saveBeside(stem string, files []record.File) (string, error) {
	free := stem
	for n := 2; slices.ContainsFunc(files, func(f record.File) bool {
		old, err := os.ReadFile(free + f.Name)
		return err == nil && !bytes.Equal(old, f.Data)
	}); n++ {
		free = fmt.Sprintf("%s-%d", stem, n)
	}
	for _, f := range files {
		path := free + f.Name
		if _, err := os.ReadFile(path); err == nil {
			continue
		} else if !errors.Is(err, fs.ErrNotExist) {
			return "", err
		} else if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
			return "", err
		} else if err := os.WriteFile(path, f.Data, 0o666); err != nil {
			return "", err
		}
	}
	return free, nil
}

// watchInterval is how often files are looked at. Polling survives an editor that saves by renaming.
const watchInterval = 200 * time.Millisecond

// watch calls do now, and again whenever a file of the entries changes, apart
// from the outputs that do writes itself. It ends only with ctx.
func (s *session) watch(ctx context.Context, entries, outputs []string, do func() error) error {
	outputs = append(outputs, "/dev/stdout", "/dev/stderr") // which may be redirected into an entry's folder
	var last map[string]fileState
	for ctx.Err() == nil {
		now := fileStates(entries, outputs)
		if last == nil || !maps.Equal(now, last) {
			last = now
			err := do()
			if err != nil && !errors.As(err, new(status)) && ctx.Err() == nil {
				s.notify(err.Error()) // the next change may put it right
			}
			s.notify("waiting for a change; Ctrl-C ends it")
		}
		time.Sleep(watchInterval)
	}
	return ctx.Err()
}

type fileState struct{ size, modified int64 }

func fileStates(entries, outputs []string) map[string]fileState {
	states := map[string]fileState{}
	for _, entry := range entries {
		afterName := entry[strings.Index(entry, "=")+1:]
		for _, root := range []string{entry, afterName} {
			root, _ = filepath.EvalSymlinks(root)
			filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
				info, errStat := os.Stat(path)
				switch {
				case err != nil || errStat != nil:
				case path != root && (strings.HasPrefix(d.Name(), ".") || slices.ContainsFunc(outputs, func(out string) bool { return sameFile(out, path) })):
					if d.IsDir() {
						return fs.SkipDir
					}
				case !info.IsDir():
					states[path] = fileState{info.Size(), info.ModTime().UnixNano()}
				}
				return nil
			})
		}
	}
	return states
}
