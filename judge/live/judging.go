package live

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/bench"
	"github.com/mazejudge/mazejudge/judge/internal/results"
	"github.com/mazejudge/mazejudge/judge/internal/schedule"
	"github.com/mazejudge/mazejudge/judge/local"
	"github.com/mazejudge/mazejudge/judge/task"
	"github.com/mazejudge/mazejudge/store/record"
)

// judging is the machinery of a contest that is being served.
type judging struct {
	local     *local.Executor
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

func (c *Contest) newJudging(final record.Round, options Options) (*judging, error) {
	// Trusting the entries only keeps the error from advising it.
	f := c.folder
	f.Settings.Trusted, f.Options.Notify = true, nil
	blobs := new(schedule.Blobs)
	executor, err := f.NewExecutor(final, blobs)
	if err != nil {
		return nil, err
	} else if executor.Isolation() == "none" {
		executor.Close()
		return nil, errNoIsolation
	}
	j := &judging{local: executor, executor: &pausable{Executor: executor}, added: map[schedule.Key]bool{}}
	if options.Executor != nil {
		j.executor.Executor = options.Executor(executor)
	}
	j.scheduler = schedule.New(schedule.Runner{DB: c.db, Blobs: blobs, Executor: j.executor}, executor.Slots(), func(job schedule.Job, _ int) {
		c.invalidateView()
		if job.Round.Set != Final {
			c.signalEntry(job.Entry)
		}
	})
	j.scheduler.Built = func(built schedule.Candidate) { c.signalEntry(built.Entry) }
	return j, nil
}

// A pausable executor starts no task while its mutex is held.
type pausable struct {
	task.Executor
	sync.RWMutex
}

func (p *pausable) Build(ctx context.Context, t task.Build) (task.Built, error) {
	p.RLock()
	defer p.RUnlock()
	return p.Executor.Build(ctx, t)
}

func (p *pausable) Run(ctx context.Context, t task.Run) (task.Ran, error) {
	p.RLock()
	defer p.RUnlock()
	return p.Executor.Run(ctx, t)
}

// timeSpeedBonus takes the benchmark behind a speed bonus by time, once the
// contest is over and judged. Nothing else runs meanwhile.
func (c *Contest) timeSpeedBonus(ctx context.Context) {
	j, v := c.judging, c.view()
	over := results.Passed(v.closes, c.now()) || c.timingAsked.Load()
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
