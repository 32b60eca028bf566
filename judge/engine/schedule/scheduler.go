// Package schedule shares an executor's slots among the entries that have jobs, and stores the results.
// Its queue lives in memory only: the engine derives it from the database.
package schedule

import (
	"cmp"
	"context"
	"math"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/store"
)

// tick is how often the steps under way are charged, and one may be interrupted.
const tick = 50 * time.Millisecond

// A Scheduler keeps as many tasks under way as an executor can use, for any number of contests. It is safe for concurrent use.
type Scheduler struct {
	wake  chan struct{}
	alone sync.Mutex // is held during Alone

	mutex   sync.Mutex
	queue   *queue
	clients map[string]*Client // by the names of their contests
	saving  int                // steps whose results are being stored
}

// New returns a Scheduler. Its jobs wait until it is served.
func New() *Scheduler {
	return &Scheduler{queue: newQueue(1), clients: map[string]*Client{}, wake: make(chan struct{}, 1)}
}

// LacksSlots reports whether the executor can do nothing until a worker joins.
func (s *Scheduler) LacksSlots() bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.queue.slots == 0
}

// Alone calls work until no step has run beside it, or ctx ends. Meanwhile only urgent steps are made.
// If those leave no gap for a while, they are kept out for as long.
func (s *Scheduler) Alone(ctx context.Context, work func()) {
	s.alone.Lock()
	defer s.alone.Unlock()
	q := s.queue
	defer s.update(func() { q.onlyUrgentTo = time.Now().Add(time.Second) }) // The next call is likely to follow at once.
	for began := time.Now(); ctx.Err() == nil; {
		var idle bool
		var started int
		s.update(func() {
			if q.onlyUrgentTo = time.Now().Add(math.MaxInt64); time.Since(began) > awaitedPatience {
				q.nothingTo = time.Now().Add(time.Since(began))
			}
			idle, started = len(q.running) == 0 || q.slots == 0, q.started
		})
		if !idle {
			time.Sleep(tick)
			continue
		}
		work()
		if s.update(func() { idle = q.started == started }); idle {
			return
		}
	}
}

// Drain judges some jobs of one contest, and interrupts nothing. If ctx ends, finished runs are kept. Stored is as in Contest.
func Drain(ctx context.Context, runner Runner, jobs []Job, stored func(Job, []store.Result)) error {
	s := New()
	client := s.Join(Contest{Name: jobs[0].Contest, DB: runner.DB, Stored: stored})
	for _, job := range jobs {
		s.queue.add(job, time.Now())
	}
	s.work(ctx, runner, false)
	return cmp.Or(client.Err(), context.Cause(ctx))
}

// Serve judges until ctx ends, with each contest's database in place of the runner's.
// Unfinished work stays queued, so it may then be called again, with another executor.
func (s *Scheduler) Serve(ctx context.Context, runner Runner) { s.work(ctx, runner, true) }

func (s *Scheduler) work(ctx context.Context, runner Runner, serving bool) {
	if runner.Executor != nil {
		runner.Executor.WatchSlots(func(slots int) { s.update(func() { s.queue.slots = slots }) })
	}
	var steps sync.WaitGroup
	defer steps.Wait()
	for ticks := time.Tick(tick); ctx.Err() == nil; {
		started, idle := s.takeSteps()
		if idle && !serving {
			return
		}
		for _, next := range started {
			step, client := next.step, next.client
			ctx, cancel := context.WithCancel(ctx)
			step.cancel, step.urgent = cancel, step.urgent && serving
			steps.Go(func() {
				defer client.steps.Done()
				defer cancel()
				defer context.AfterFunc(client.ended, cancel)()
				if err := client.carryOut(ctx, runner, step); err != nil {
					client.stop(err)
				}
			})
		}
		select {
		case <-s.wake:
		case <-ticks:
			s.review(serving)
		case <-ctx.Done():
		}
	}
}

type startedStep struct {
	step   *step
	client *Client
}

// takeSteps fills the free slots. A slot is free again while its results are
// stored, unless the database has fallen behind.
func (s *Scheduler) takeSteps() (steps []startedStep, idle bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for now := time.Now(); s.saving <= max(1, s.queue.slots); {
		step := s.queue.next(now)
		if step == nil {
			break
		}
		s.clients[step.job.Contest].steps.Add(1)
		steps = append(steps, startedStep{step, s.clients[step.job.Contest]})
	}
	return steps, len(s.queue.jobs) == 0
}

func (s *Scheduler) review(mayInterrupt bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	now := time.Now()
	if s.queue.charge(now); mayInterrupt {
		if step := s.queue.interrupt(now); step != nil {
			step.cancel()
		}
	}
}

// update changes the state, and has work look at it again.
func (s *Scheduler) update(change func()) {
	s.mutex.Lock()
	change()
	s.mutex.Unlock()
	select {
	case s.wake <- struct{}{}:
	default:
	}
}
