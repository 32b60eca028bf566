package live

import (
	"context"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/judge/internal/bench"
	"github.com/mazejudge/mazejudge/judge/internal/results"
)

// pollInterval is how soon a change is noticed when no request asks for it.
const pollInterval = 100 * time.Millisecond

// Serve judges, and keeps watchers informed, until ctx ends. It then returns nil,
// once the finished runs are stored. It returns early if the database cannot be written.
func (c *Contest) Serve(ctx context.Context) error {
	group, working := errgroup.WithContext(ctx)
	group.Go(func() error { return c.judging.scheduler.Serve(working) })
	group.Go(func() error { return poll(working, func() { c.views.updated() }) })
	group.Go(func() error { return poll(working, func() { c.timeSpeedBonus(working) }) })
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

func poll(ctx context.Context, do func()) error {
	for ticks := time.Tick(pollInterval); ; do() {
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil
		}
	}
}

// timeSpeedBonus takes the benchmark behind a speed bonus by time, once the
// contest is over and judged. Nothing else runs meanwhile.
func (c *Contest) timeSpeedBonus(ctx context.Context) {
	j, v := c.judging, c.views.newest()
	over := results.Passed(v.closes, c.now()) || v.published() || c.timingAsked.Load()
	if !v.needsTiming || v.awaiting || !over || time.Now().Before(c.nextTiming) {
		return
	}
	j.executor.Lock()
	defer j.executor.Unlock()
	c.timingAsked.Store(false)
	c.folder.Notify("timing the entries for the speed bonus; other judging waits")
	err := bench.SpeedBonus(ctx, c.folder, c.db, v.facts[Final], v.final.Board)
	if err == nil {
		v, err = c.views.fresh()
	}
	if err != nil && ctx.Err() == nil {
		c.folder.Notify("warning: could not time the entries: %v", err)
	}
	if err != nil || v.needsTiming {
		c.nextTiming = time.Now().Add(time.Minute)
	}
}
