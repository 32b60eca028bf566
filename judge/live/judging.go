package live

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/bench"
	"github.com/mazejudge/mazejudge/judge/internal/results"
	"github.com/mazejudge/mazejudge/judge/internal/schedule"
	"github.com/mazejudge/mazejudge/judge/task"
	"github.com/mazejudge/mazejudge/store/record"
)

// judging is the machinery of a contest that is being served.
type judging struct {
	executor  *pausable
	scheduler *schedule.Scheduler

	mutex sync.Mutex
	added map[schedule.Key]bool // the jobs that have been in the queue since the last plan began

	// These belong to whoever derives a view.
	nextRetry time.Time
	places    map[int64]int // as entrants were last told

	nextTiming time.Time // belongs to timeSpeedBonus
}

var errNoIsolation = errors.New("serve runs strangers' programs, and never without isolation; `mazejudge doctor` says what this machine lacks")

// checkIsolation refuses to judge without isolation, whatever flags or settings allow that elsewhere.
func (c *Contest) checkIsolation(final record.Round) error {
	f := c.folder
	if f.Options.Isolation == "none" {
		return errNoIsolation
	} else if f.Options.Executor != nil {
		return nil // this machine may judge nothing; if it does, it is not trusted
	}
	// An executor that may fall back tells what works, without advice to do without.
	f.Settings.Trusted, f.Options.Notify = true, nil
	executor, err := f.NewExecutor(final, nil)
	if err != nil {
		return err
	}
	defer executor.Close()
	if executor.Isolation() == "none" {
		return errNoIsolation
	}
	return nil
}

func (c *Contest) newJudging(final record.Round) (*judging, error) {
	if err := c.checkIsolation(final); err != nil {
		return nil, err
	}
	collections, err := c.db.Collections()
	if err != nil {
		return nil, err
	}
	f, blobs := c.folder, new(schedule.Blobs)
	f.Collections = collections
	pool, err := f.NewPool(c.db, final, blobs)
	if err != nil {
		return nil, err
	}
	j := &judging{executor: &pausable{Pool: pool}, added: map[schedule.Key]bool{}}
	j.scheduler = schedule.New(schedule.Runner{DB: c.db, Blobs: blobs, Executor: j.executor}, 0, func(job schedule.Job, _ int) {
		c.invalidateView()
		if job.Round.Set != Final {
			c.signalEntry(job.Entry)
		}
	})
	j.scheduler.Built = func(built schedule.Candidate) { c.signalEntry(built.Entry) }
	pool.WatchSlots(j.scheduler.SetSlots)
	return j, nil
}

// A pausable executor starts no task while its mutex is held.
type pausable struct {
	task.Pool
	sync.RWMutex
}

func (p *pausable) Build(ctx context.Context, t task.Build) (task.Built, error) {
	p.RLock()
	defer p.RUnlock()
	return p.Pool.Build(ctx, t)
}

func (p *pausable) Run(ctx context.Context, t task.Run) (task.Ran, error) {
	p.RLock()
	defer p.RUnlock()
	return p.Pool.Run(ctx, t)
}

// timeSpeedBonus takes the benchmark behind a speed bonus by time, once the
// contest is over and judged. Nothing else runs meanwhile.
func (c *Contest) timeSpeedBonus(ctx context.Context) {
	j, v := c.judging, c.view()
	over := results.Passed(v.closes, c.now()) || v.published() || c.timingAsked.Load()
	if !v.needsTiming || v.awaiting || !over || time.Now().Before(j.nextTiming) {
		return
	}
	j.executor.Lock()
	defer j.executor.Unlock()
	c.timingAsked.Store(false)
	c.folder.Notify("timing the entries for the speed bonus; other judging waits")
	err := bench.SpeedBonus(ctx, c.folder, c.db, v.facts[Final], v.final.Board)
	if err == nil {
		v, err = c.freshView()
	}
	if err != nil && ctx.Err() == nil {
		c.folder.Notify("warning: could not time the entries: %v", err)
	}
	if err != nil || v.needsTiming {
		j.nextTiming = time.Now().Add(time.Minute)
	}
}
