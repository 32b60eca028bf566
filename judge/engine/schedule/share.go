package schedule

import (
	"cmp"
	"time"
)

// An owner is who a share belongs to.
type owner struct{ contest, entry string }

// A share is one entry's work, and what that has used. It is forgotten when no work is left.
type share struct {
	owner
	jobs    []*queuedJob // in the order of compareJobs
	running []*step      // oldest first

	// Work that nobody awaits mostly fills idle slots, so it is not held against the entry's next upload.
	awaited, other account

	served  time.Time // when it last finished a step, or else arrived
	starved bool      // it has needed shelter, and has finished no step without since

	// What the rankings read. Only queue.place changes them.
	next *queuedJob // the first that could take a slot, or nil
	turn turn       // of next
	due  time.Time  // from when next may have shelter
}

// An account is the time for which slots were held, whether for builds, runs, repeats or work that was interrupted.
type account struct {
	used time.Duration
	pace time.Duration // how long the next run or build is expected to take
}

func (s *share) account(p Priority) *account {
	if p.isAwaited() {
		return &s.awaited
	}
	return &s.other
}

// oldestStep returns that of the steps under way which are charged to the account of a priority, or nil.
func (s *share) oldestStep(p Priority) *step {
	for _, r := range s.running {
		if r.job.Priority.isAwaited() == p.isAwaited() {
			return r
		}
	}
	return nil
}

// pace allows for the steps that are under way.
func (s *share) pace(p Priority) time.Duration {
	if oldest := s.oldestStep(p); oldest != nil {
		return max(s.account(p).pace, oldest.took-oldest.budget)
	}
	return s.account(p).pace
}

// handicaps is how much more an entry must have used before its awaited work gives way to other work.
var handicaps = [...]time.Duration{Spare: time.Minute, Background: 30 * time.Second, Scoreboard: 0, SystemTest: 0}

// load returns what counts against a job: what its entry has used, and what a few more runs or builds would.
// Looking ahead lets a quick entry finish before ten endless loops have each used as much as it needs.
func (j *queuedJob) load() time.Duration {
	const lookAhead = 4
	load := handicaps[j.Priority] + j.share.awaited.used + lookAhead*j.share.pace(j.Priority)
	if !j.Priority.isAwaited() {
		load += j.share.other.used
	}
	return load
}

// isUrgent reports whether a job is awaited by someone who has used little.
func (j *queuedJob) isUrgent() bool {
	return j.Priority.isAwaited() && j.share.awaited.used < 10*time.Second
}

// quantum is a difference in load that is too small to count, so that light entries are finished one after another.
const quantum = 750 * time.Millisecond

// A turn is a job's place in the order in which free slots are given.
type turn struct {
	load     time.Duration // in whole quanta
	priority Priority
	arrival  int
	contest  string
}

func (j *queuedJob) turn() turn {
	return turn{j.load().Truncate(quantum), j.Priority, j.arrival, j.Contest}
}

func (t turn) compare(other turn) int {
	return cmp.Or(cmp.Compare(t.load, other.load), int(other.priority-t.priority), t.arrival-other.arrival, cmp.Compare(t.contest, other.contest))
}
