package live

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/folder"
	"github.com/mazejudge/mazejudge/judge/internal/schedule"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
)

// The priorities of jobs. Within each, the entries take turns.
const (
	spare      = iota // practice and superseded submissions, on the provisional mazes
	background        // the final mazes, rejudging, and the system tests of superseded submissions
	scoreboard        // the provisional mazes
	systemTest
)

const (
	// A run that ends in judge_error is made this many times in all, and again after a restart or a rejudge.
	attempts   = 3
	retryDelay = 2 * time.Second

	// An entry whose system tests have lately kept a slot this long no longer goes ahead of the scoreboard.
	systemTestBudget = 20 * time.Second
	lately           = 10 * time.Minute
)

// missing returns the runs that a version lacks on a set of mazes, which may be none.
func (c *Contest) missing(s *snapshot, set record.MazeSet, e record.Entry, v record.Version) schedule.Job {
	var valid []record.Run
	failures := map[int64]int{}
	for _, run := range s.runsOf(set, v) {
		if run.ID <= s.rejudged[v.ID] {
			continue
		}
		if run.Verdict == record.JudgeError && run.ID > c.lastOldRun {
			failures[run.MazeID]++
		}
		if failures[run.MazeID] >= attempts {
			run.Verdict = "" // it stands as the result
		}
		valid = append(valid, run)
	}
	jobs := schedule.Missing(c.rounds[set], valid, []schedule.Candidate{c.candidate(e, v)})
	if len(jobs) == 0 {
		return schedule.Job{}
	}
	return jobs[0]
}

// wantedJobs returns what is still to be judged of one entry.
func (c *Contest) wantedJobs(s *snapshot, e record.Entry) (jobs []schedule.Job) {
	contenders := s.facts[Final].Contenders(e)
	testPriority := systemTest
	if s.recentTestTime(e, c.now()) > systemTestBudget {
		testPriority = scoreboard
	}
	for _, v := range slices.Backward(e.Versions) {
		isNewest := v.Number == len(e.Versions)
		mayCount := slices.ContainsFunc(contenders, func(other record.Version) bool { return other.ID == v.ID }) && !s.facts[Final].Uploads[v.ID].Practice
		priorities := map[record.MazeSet]int{Samples: background, Provisional: spare}
		if mayCount {
			priorities[Provisional], priorities[Final] = scoreboard, background
		} else if v.Received.Before(s.freeze) {
			priorities[Provisional] = background // it may count on the frozen scoreboard
		}
		if isNewest {
			priorities[Samples] = testPriority
		}
		for _, set := range sets {
			priority, wanted := priorities[set]
			if !wanted || c.isDone(s, set, e, v) {
				continue
			}
			job := c.missing(s, set, e, v)
			job.Priority = priority
			if slices.ContainsFunc(s.runsOf(set, v), func(r record.Run) bool { return r.ID <= s.rejudged[v.ID] }) {
				job.Priority = min(priority, background)
			} else if !strings.HasPrefix(v.Place, folder.UploadPlace) {
				job.Priority = min(priority, scoreboard) // nobody is waiting at a screen
			}
			jobs = append(jobs, job)
		}
	}
	return jobs
}

func (c *Contest) isDone(s *snapshot, set record.MazeSet, e record.Entry, v record.Version) bool {
	if len(s.runsOf(set, v)) == 0 {
		return false
	}
	result, _ := c.result(s, set, e, v, forStaff) // which is cached; listing the submissions reports its error
	return result.Verdict != standings.Pending
}

func (s *snapshot) recentTestTime(e record.Entry, now time.Time) (total time.Duration) {
	for _, v := range e.Versions {
		if now.Sub(v.Received) < lately {
			for _, run := range s.runsOf(Samples, v) {
				total += run.Wall
			}
		}
	}
	return total
}

// beginPlan precedes the snapshot that a plan is made from. A job that is in the
// queue at any time from now on may finish unseen by that snapshot, and is not added again.
func (j *judging) beginPlan() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	clear(j.added)
	for _, job := range j.scheduler.Queue() {
		j.added[job.Key] = true
	}
}

func (j *judging) add(jobs []schedule.Job) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	jobs = slices.DeleteFunc(jobs, func(job schedule.Job) bool { return j.added[job.Key()] })
	for _, job := range jobs {
		j.added[job.Key()] = true
	}
	j.scheduler.Add(jobs...)
}

// queueUpload starts on a new version without waiting for the next plan.
func (c *Contest) queueUpload(e record.Entry, v record.Version) {
	if c.judging != nil {
		test, hidden := c.missing(new(snapshot), Samples, e, v), c.missing(new(snapshot), Provisional, e, v)
		test.Priority, hidden.Priority = systemTest, scoreboard
		c.judging.add([]schedule.Job{test, hidden})
	}
}

// plan makes the queue hold what a view lacks.
func (c *Contest) plan(v *view) {
	j := c.judging
	var jobs []schedule.Job
	priorities, known := map[schedule.Key]int{}, map[int64]bool{}
	mayRetry, retries := time.Now().After(j.nextRetry), false
	for _, e := range v.entries() {
		for _, version := range e.Versions {
			known[version.ID] = true
		}
		if e.Status != record.Competing {
			continue
		}
		for _, job := range c.wantedJobs(v.snapshot, e) {
			priorities[job.Key()] = job.Priority
			v.awaiting = v.awaiting || job.Round.Set == Final
			isRetry := slices.ContainsFunc(v.runs[job.Key()], func(r record.Run) bool {
				return r.Verdict == record.JudgeError && r.ID > max(c.lastOldRun, v.rejudged[r.VersionID])
			})
			retries = retries || isRetry
			if mayRetry || !isRetry {
				jobs = append(jobs, job)
			}
		}
	}
	if retries && mayRetry {
		j.nextRetry = time.Now().Add(retryDelay)
	} else if retries {
		c.invalidateView()
	}

	j.scheduler.Revise(func(job schedule.Queued) (int, bool) {
		if !known[job.VersionID] {
			return job.Priority, true // it was uploaded after the snapshot
		}
		priority, wanted := priorities[job.Key]
		return priority, wanted
	})
	slices.SortStableFunc(jobs, func(a, b schedule.Job) int { return cmp.Compare(a.Version.ID, b.Version.ID) })
	j.add(jobs)
}
