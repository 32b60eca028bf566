package engine

import (
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// The pause before a server tries again what ended in judge_error doubles from the first of these to the second.
// For a version that nobody waits for it doubles without end, and is no trouble: its build may never fit the disk.
const firstRetry, slowestRetry = time.Second, time.Minute

// failures are a server's jobs that have met a judge_error and are not finished yet. They are safe for concurrent use.
type failures struct {
	troubles *trouble.Registry

	mutex   sync.Mutex
	byEntry map[string]map[attempt]failure
}

// An attempt identifies a job. After a rejudge it is another, which does not wait.
type attempt struct {
	roundID, versionID int64
	rejudges           int
	commandsHash       string
}

func attemptAt(job schedule.Job) attempt {
	return attempt{job.Round.ID, job.Version.ID, job.Version.Rejudges, job.CommandsHash}
}

type failure struct {
	waiting schedule.Queued
	pause   time.Duration
	due     time.Time
	minor   bool // nobody waits for its version
}

// IsRetrying reports whether a server is waiting to try some of an entry's runs again, which a rejudge would do at once.
func (e *Engine) IsRetrying(entry string) bool {
	f := &e.server.failures
	f.mutex.Lock()
	defer f.mutex.Unlock()
	return len(f.byEntry[entry]) > 0
}

// add notes that the judge has failed on a job, and reports whether that is news.
func (f *failures) add(job schedule.Job, cause error) (isNew bool) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.byEntry[job.Entry] == nil {
		f.byEntry[job.Entry] = map[attempt]failure{}
	}
	last, known := f.byEntry[job.Entry][attemptAt(job)]
	if now := time.Now(); now.After(last.due) { // or else it is a further run of the same attempt
		if last.pause = max(firstRetry, 2*last.pause); !last.minor {
			last.pause = min(last.pause, slowestRetry)
		}
		last.due = now.Add(last.pause)
	}
	f.byEntry[job.Entry][attemptAt(job)] = last
	if !last.minor {
		f.troubles.Report(trouble.JudgeError, cause)
	}
	return !known
}

// postpone takes all that an entry wants. It empties the jobs that must wait, which lets one that is
// still queued go on, and returns when the first of them is due, or zero. It forgets the finished ones.
func (f *failures) postpone(s *State, e *Entry, jobs []schedule.Job) (due time.Time) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	entry := e.Name
	last := f.byEntry[entry]
	if last == nil {
		return due
	}
	kept := map[attempt]failure{}
	for i, job := range jobs {
		failed, found := last[attemptAt(job)]
		if !found {
			continue
		}
		wasMinor := failed.minor
		if failed.minor = !s.isAwaited(e, job.Version); wasMinor && !failed.minor {
			failed.due = time.Time{}
		}
		failed.waiting = schedule.Queued{Entry: entry, Number: job.Version.Number, Set: job.Round.Set, Left: len(job.Mazes)}
		if kept[attemptAt(job)] = failed; time.Now().Before(failed.due) {
			if jobs[i].Mazes = nil; due.IsZero() || failed.due.Before(due) {
				due = failed.due
			}
		}
	}
	if f.byEntry[entry] = kept; len(kept) == 0 {
		delete(f.byEntry, entry)
	}
	if !f.areTrouble() {
		f.troubles.Report(trouble.JudgeError, nil)
	}
	return due
}

func (f *failures) areTrouble() bool {
	for _, attempts := range f.byEntry {
		for _, failed := range attempts {
			if !failed.minor {
				return true
			}
		}
	}
	return false
}

// appendTo adds to a queue the jobs that have left it to wait for their next attempt, less the minor ones.
func (f *failures) appendTo(queue []schedule.Queued) []schedule.Queued {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.byEntry) == 0 {
		return queue
	}
	place := func(q schedule.Queued) schedule.Queued {
		return schedule.Queued{Entry: q.Entry, Number: q.Number, Set: q.Set}
	}
	queued := map[schedule.Queued]bool{}
	for _, q := range queue {
		queued[place(q)] = true
	}
	for _, entry := range slices.Sorted(maps.Keys(f.byEntry)) {
		for _, failed := range slices.SortedFunc(maps.Values(f.byEntry[entry]), func(a, b failure) int { return a.due.Compare(b.due) }) {
			if failed.waiting.Left > 0 && !failed.minor && !queued[place(failed.waiting)] {
				queue = append(queue, failed.waiting)
			}
		}
	}
	return queue
}

// sift counts a job's new runs, and returns those that a server stores. A judge_error is stored once, so that
// pages and commands can tell of it, and only where there is no result, since it must never replace one.
// A compile_error is the result of the whole version, which would otherwise count again in place of an earlier one.
func (e *Engine) sift(job schedule.Job, runs []store.Result) ([]store.Result, error) {
	e.server.made.add(runs)
	at := slices.IndexFunc(runs, func(r store.Result) bool { return r.Verdict == record.JudgeError })
	if at < 0 {
		return runs, nil
	}
	cause := fmt.Errorf("%s@%d: %s", job.Entry, job.Version.Number, runs[at].Message)
	if e.server.failures.add(job, cause) {
		e.Folder().Warn("the judge failed, and will try again: %v", cause)
	}
	stored, err := e.db.Runs(job.Round.ID, job.Version.ID)
	needless := map[int64]bool{} // by case
	for _, r := range stored {
		needless[r.MazeID] = r.Verdict != record.JudgeError || r.ID > job.Version.RejudgeUpTo && r.CommandsHash == job.CommandsHash
	}
	return slices.DeleteFunc(slices.Clone(runs), func(r store.Result) bool {
		return r.Verdict == record.JudgeError && (needless[r.MazeID] || job.Version.CompileError)
	}), err
}

// A tally counts runs by verdict. It is safe for concurrent use.
type tally struct {
	mutex sync.Mutex
	runs  map[record.Verdict]int
}

func (t *tally) add(runs []store.Result) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	for _, r := range runs {
		t.runs[r.Verdict]++
	}
}

// RunsMade returns how many runs a server has made since it started, by verdict. Each attempt counts.
func (e *Engine) RunsMade() map[record.Verdict]int {
	e.server.made.mutex.Lock()
	defer e.server.made.mutex.Unlock()
	return maps.Clone(e.server.made.runs)
}
