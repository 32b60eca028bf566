package judge

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A task is one run that is still to be made.
type task struct {
	player *player
	maze   int // its position in the round
}

// judgePending makes and stores every run that is missing or out of date, and
// returns their number. With again, that is every run of the picks.
func (c *Contest) judgePending(ctx context.Context, facts standings.Facts, picks []pick, again bool) (int, error) {
	type key struct{ versionID, mazeID int64 }
	recipes := map[key]string{}
	for _, run := range facts.Runs {
		if recipes[key{run.VersionID, run.MazeID}] = run.Recipe; run.Verdict == record.JudgeError {
			delete(recipes, key{run.VersionID, run.MazeID})
		}
	}

	var players []*player
	var tasks []task
	imported := 0
	for _, p := range c.players(facts, picks) {
		repeat := again && slices.ContainsFunc(picks, func(named pick) bool {
			return named.entry.Name == p.name && (named.version == nil || named.version.ID == p.version.ID)
		})
		var own []task
		var mazes []record.Maze
		queued := map[int64]bool{} // copies of one maze share a run
		for i, m := range facts.Round.Mazes {
			if recipe, done := recipes[key{p.version.ID, m.ID}]; (repeat || !done || recipe != p.recipe) && !queued[m.ID] {
				own, mazes, queued[m.ID] = append(own, task{p, i}), append(mazes, m), true
			}
		}
		switch {
		case len(own) == 0:
		case p.version.Form == record.Answers:
			if err := c.checkAnswers(facts.Round, p, mazes); err != nil {
				return 0, err
			}
			imported += len(own)
		default:
			players, tasks = append(players, p), append(tasks, own...)
		}
	}
	if len(tasks) == 0 {
		return imported, nil
	}
	return imported + len(tasks), c.judge(ctx, facts, players, tasks)
}

// stdoutRecipe begins the recipe of a run whose answer had to be printed.
const stdoutRecipe = "stdout:"

// players returns the versions that need results: of each entry the one that
// counts, and a newer one that came late, which a grader may want to see.
func (c *Contest) players(facts standings.Facts, picks []pick) []*player {
	languages := c.languages(facts.Round)
	var players []*player
	listed := map[int64]bool{}
	add := func(e record.Entry, v record.Version) {
		recipe := program.Recipe(languages, v.Main, c.settings.For(e))
		if facts.Scoring.AnswerOnStdout {
			recipe = stdoutRecipe + recipe
		}
		if !listed[v.ID] {
			players, listed[v.ID] = append(players, &player{name: e.Name, version: v, own: c.settings.For(e), recipe: recipe}), true
		}
	}
	for _, e := range facts.Entries {
		if e.Status == record.Competing {
			counting, _ := facts.Counting(e)
			add(e, counting)
			add(e, standings.Newest(e))
		}
	}
	for _, p := range picks {
		if p.version != nil {
			add(p.entry, *p.version)
		}
	}
	return players
}

func (c *Contest) judge(ctx context.Context, facts standings.Facts, players []*player, tasks []task) error {
	round := facts.Round
	w, err := c.hire(round, len(tasks))
	if err != nil {
		return err
	}
	defer w.dismiss()
	if err := c.build(ctx, w, players); err != nil {
		return err
	}
	grids := make([]func() (*maze.Maze, error), len(round.Mazes))
	for i, m := range round.Mazes {
		grids[i] = sync.OnceValues(func() (*maze.Maze, error) { return parseStored(round.Kind, m) })
	}

	ctx, abandon := context.WithCancelCause(ctx)
	defer abandon(nil)
	results := make(chan store.Result, 16)
	saved := make(chan error, 1)
	go func() { saved <- c.save(round.ID, results, abandon) }()

	err = w.each(ctx, "judging", len(tasks), func(ctx context.Context, box *sandbox.Box, i int) error {
		p, m := tasks[i].player, round.Mazes[tasks[i].maze]
		grid, err := grids[tasks[i].maze]()
		if err != nil {
			return err
		}
		result := w.play(ctx, box, p, match{maze: grid, text: m.Text, limits: round.Limits, answerOnStdout: facts.Scoring.AnswerOnStdout})
		result.VersionID, result.MazeID, result.Recipe = p.version.ID, m.ID, p.recipe
		if ctx.Err() == nil {
			results <- result
		}
		return nil
	})
	close(results)
	if failure := <-saved; failure != nil {
		return failure
	}
	return err
}

// save stores results in batches, since a transaction costs more than a small
// run. A judge that is killed loses at most a batch, which the next run makes again.
func (c *Contest) save(roundID int64, results <-chan store.Result, abandon context.CancelCauseFunc) (err error) {
	const (
		maxDelay = 200 * time.Millisecond
		maxBytes = 4 << 20
	)
	ticker := time.NewTicker(maxDelay)
	defer ticker.Stop()
	var batch []store.Result
	size := 0
	for open := true; open; {
		select {
		case result, ok := <-results:
			if open = ok; ok {
				batch = append(batch, result)
				if size += len(result.Answer) + len(result.Stdout) + len(result.Stderr); size < maxBytes {
					continue
				}
			}
		case <-ticker.C:
		}
		if len(batch) > 0 && err == nil {
			if err = c.db.AddRuns(roundID, batch); err != nil {
				abandon(err)
			}
		}
		batch, size = nil, 0
	}
	return err
}
