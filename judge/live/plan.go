package live

import (
	"cmp"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/schedule"
	"github.com/mazejudge/mazejudge/store/record"
)

// retryDelay is the least time between two attempts at a run that ended in judge_error.
const retryDelay = 2 * time.Second

// beginPlan precedes the snapshot that a plan is made from. A job that is in the
// queue at any time from now on may finish unseen by that snapshot, and is not added again.
func (j *judging) beginPlan() {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	j.needsPlan.Store(false)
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

// addUpload starts on a new version without waiting for the next plan.
func (j *judging) addUpload(t *terms, e record.Entry, v record.Version) {
	unjudged := &snapshot{terms: t}
	test, hidden := unjudged.missing(Samples, e, v), unjudged.missing(Provisional, e, v)
	test.Priority, hidden.Priority = systemTest, scoreboard
	j.add([]schedule.Job{test, hidden})
	j.signals.fireEntry(e.Name)
}

// plan makes the queue hold what a snapshot lacks, and reports whether the final results wait for any of it.
func (j *judging) plan(s *snapshot) (awaiting bool) {
	var jobs []schedule.Job
	priorities, known := map[schedule.Key]int{}, map[int64]bool{}
	mayRetry, retries := time.Now().After(j.nextRetry), false
	for _, e := range s.entries() {
		for _, version := range e.Versions {
			known[version.ID] = true
		}
		if e.Status != record.Competing {
			continue
		}
		for _, job := range s.wantedJobs(e) {
			priorities[job.Key()] = job.Priority
			awaiting = awaiting || s.bearsOnResult(e, job)
			isRetry := slices.ContainsFunc(s.runs[job.Key()], func(r *record.Run) bool {
				return r.Verdict == record.JudgeError && r.ID > max(s.lastOldRun, s.rejudged[r.VersionID])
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
		j.needsPlan.Store(true)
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
	return awaiting
}
