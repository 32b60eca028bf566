package schedule

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Contest is where the results of some jobs go.
type Contest struct {
	Name string // as in its jobs
	DB   *store.Store
	// Sift, if it is set, picks the runs that are stored. The others are done with all the same.
	Sift func(Job, []store.Result) ([]store.Result, error)
	// Stored is called, from any goroutine, whenever some runs of a job are stored, and with none for a build.
	Stored func(Job, []store.Result)
}

// A Client is one contest's part of a Scheduler. It is safe for concurrent use.
type Client struct {
	contest   Contest
	scheduler *Scheduler
	steps     sync.WaitGroup
	ended     context.Context
	end       context.CancelCauseFunc
}

// Join lets a contest queue jobs. An earlier Client of that name must have left.
func (s *Scheduler) Join(contest Contest) *Client {
	c := &Client{contest: contest, scheduler: s}
	c.ended, c.end = context.WithCancelCause(context.Background())
	s.update(func() { s.clients[contest.Name] = c })
	return c
}

// Err returns the failure of the contest's database that has made the Client give up its jobs, or nil. Other contests go on.
func (c *Client) Err() error { return context.Cause(c.ended) }

// Leave gives up the contest's jobs, and returns once their finished runs are stored.
func (c *Client) Leave() {
	c.stop(nil)
	c.steps.Wait()
	c.TakeFinished()
	c.scheduler.update(func() { delete(c.scheduler.clients, c.contest.Name) })
}

func (c *Client) stop(cause error) {
	q := c.scheduler.queue
	c.scheduler.update(func() {
		c.end(cause)
		for _, j := range q.jobs {
			if j.Contest == c.contest.Name {
				q.drop(j)
			}
		}
	})
}

// TakeFinished returns the entries of the jobs that have ended since the last call.
func (c *Client) TakeFinished() (entries map[string]bool) {
	q := c.scheduler.queue
	c.scheduler.mutex.Lock()
	defer c.scheduler.mutex.Unlock()
	if entries = map[string]bool{}; q.finished == nil {
		q.finished = map[jobKey]string{}
	}
	for key, entry := range q.finished {
		if key.contest == c.contest.Name {
			entries[entry] = true
			delete(q.finished, key)
		}
	}
	return entries
}

// Revise gives some entries exactly these jobs, which must follow from what was stored after the last
// TakeFinished. It leaves out a job that has ended since, as its last runs may have been missed. Of a job
// that is queued, only the priority changes. Runs that are under way may still finish, and are then stored.
func (c *Client) Revise(wanted map[string][]Job) {
	c.scheduler.update(func() {
		if c.Err() == nil {
			c.scheduler.queue.revise(c.contest.Name, wanted, time.Now())
		}
	})
}

// A Queued is a job that is not finished.
type Queued struct {
	Entry   string
	Number  int // of the version
	Set     record.MazeSet
	Left    int  // runs whose results are not stored yet
	Started bool // its build or some of its runs are under way
	Place   int  // among the system tests of all contests that have not started, from 1; 0 for any other job
	turn    turn
}

// Queue returns the contest's jobs in the order of their next turns.
func (c *Client) Queue() (queue []Queued) {
	q := c.scheduler.queue
	c.scheduler.mutex.Lock()
	if q.queued[c.contest.Name] == 0 {
		c.scheduler.mutex.Unlock()
		return nil
	}
	for _, j := range q.jobs {
		if j.Contest == c.contest.Name || j.Round.Set == record.SampleMazes {
			started := q.slots > 0 && (j.build.state == building || len(j.Mazes) < j.unstored)
			queue = append(queue, Queued{j.Entry, j.Version.Number, j.Round.Set, j.unstored, started, 0, j.turn()})
		}
	}
	c.scheduler.mutex.Unlock()
	slices.SortFunc(queue, func(a, b Queued) int { return a.turn.compare(b.turn) })
	place := 0
	for i, job := range queue {
		if job.Set == record.SampleMazes && !job.Started {
			place++
			queue[i].Place = place
		}
	}
	return slices.DeleteFunc(queue, func(job Queued) bool { return job.turn.contest != c.contest.Name })
}

// carryOut makes a step. What it has not finished when ctx ends leaves no trace but in the entry's account.
func (c *Client) carryOut(ctx context.Context, runner Runner, step *step) error {
	s, j := c.scheduler, step.job
	candidate := j.Candidate
	candidate.Setup.Urgent, candidate.Setup.Rejudged = step.urgent, int64(j.Version.Rejudges)
	runner.DB = c.contest.DB
	if step.mazes == nil {
		return c.build(ctx, runner, step, candidate)
	}
	results, err := runner.runStep(ctx, step, candidate)
	var job Job
	s.update(func() {
		s.queue.end(step, nil, len(results), time.Now())
		if job = j.Job; len(results) > 0 {
			s.saving++
		}
	})
	if len(results) == 0 {
		return err
	}

	rows := make([]store.Result, len(results))
	for i, result := range results {
		rows[i] = store.Result{Run: result.Record(), Output: result.Output}
		rows[i].VersionID, rows[i].MazeID, rows[i].CommandsHash = j.Version.ID, j.Round.Mazes[step.mazes[i]].ID, j.CommandsHash
	}
	if err = c.store(job, rows); err != nil {
		c.stop(err) // before the job can seem finished
	}
	s.update(func() {
		s.queue.stored(j, len(rows))
		s.saving--
	})
	if err == nil {
		c.contest.Stored(job, rows)
	}
	return err
}

func (c *Client) store(job Job, rows []store.Result) (err error) {
	if c.contest.Sift != nil {
		if rows, err = c.contest.Sift(job, rows); err != nil || len(rows) == 0 {
			return err
		}
	}
	return c.contest.DB.AddRuns(job.Round.ID, rows)
}

func (c *Client) build(ctx context.Context, runner Runner, step *step, candidate Candidate) error {
	s, v := c.scheduler, candidate.Version
	b, err := runner.Build(ctx, candidate)
	if ctx.Err() != nil {
		s.update(func() { s.queue.end(step, nil, 0, time.Now()) })
		return nil
	}
	earlierStands := v.Built && b.Failed != nil && b.Failed.Verdict == record.JudgeError
	if err == nil && v.Problem == "" && !earlierStands {
		err = runner.DB.SaveBuild(record.Build{VersionID: v.ID, Language: b.Language, Log: b.Log, Notes: b.Notes})
	}
	if err != nil {
		s.update(func() { s.queue.end(step, nil, 0, time.Now()) })
		return err
	}
	b.Log = nil
	var job Job
	s.update(func() {
		s.queue.end(step, &b, 0, time.Now())
		job = step.job.Job
	})
	c.contest.Stored(job, nil)
	return nil
}
