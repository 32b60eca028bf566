package schedule

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

// A Job is the runs that one candidate lacks in one round.
type Job struct {
	Candidate
	Contest  string // tells apart the contests that share a Scheduler
	Round    *record.Round
	Mazes    []int // positions in the round; the Scheduler does not change them
	Priority Priority
}

// A Priority orders an entry's own jobs, and those of entries that have used about the same. The highest goes first.
type Priority int

const (
	Spare      Priority = iota // practice and superseded submissions, on the provisional mazes
	Background                 // the final mazes, rejudging, and the system tests of superseded submissions
	Scoreboard                 // the provisional mazes
	SystemTest
)

// isAwaited reports whether someone may be waiting at a screen.
func (p Priority) isAwaited() bool { return p >= Scoreboard }

type (
	buildKey struct {
		contest      string
		versionID    int64
		commandsHash string
	}
	jobKey struct {
		buildKey
		roundID int64
	}
)

func (j *Job) key() jobKey {
	return jobKey{buildKey{j.Contest, j.Version.ID, j.CommandsHash}, j.Round.ID}
}

type queuedJob struct {
	Job      // its Mazes are those that are in no step yet
	share    *share
	build    *sharedBuild
	arrival  int
	unstored int  // mazes whose results are not stored yet
	slice    int  // the most mazes in its next step
	dropped  bool // it is no longer wanted, and stays only for its steps
}

func compareJobs(a, b *queuedJob) int {
	return cmp.Or(int(b.Priority-a.Priority), a.arrival-b.arrival)
}

// A sharedBuild serves the jobs that one candidate has in several rounds.
type sharedBuild struct {
	Build
	state buildState
	jobs  int
}

type buildState int

const (
	unbuilt buildState = iota
	building
	built
)

// A step is a job's build, if it has no mazes, or else a slice of its runs. It holds one slot.
type step struct {
	job    *queuedJob
	mazes  []int
	budget time.Duration
	urgent bool

	began       time.Time
	took        time.Duration // as far as it has been charged
	sheltered   bool          // it is not interrupted for another entry
	interrupted time.Time
	cancel      context.CancelFunc
}

// maxSlice is the most mazes in one task. A task and its transaction cost about
// as much as one small run.
const maxSlice = 64

// budgetFor returns the time after which a step begins no further run.
// With more slots one comes free sooner, so tasks can be longer, and fewer. It
// also bounds the finished work that a judge loses if it is killed.
func budgetFor(slots int) time.Duration {
	return time.Duration(min(max(2, slots), 20)) * 50 * time.Millisecond
}

// A queue holds the jobs and their steps; policy.go chooses among them. It does no I/O and reads no clock.
type queue struct {
	policy
	slots    int
	jobs     map[jobKey]*queuedJob
	builds   map[buildKey]*sharedBuild
	shares   map[owner]*share
	running  []*step        // oldest first
	waiting  int            // mazes that are in no step yet
	queued   map[string]int // jobs, by contest
	departed int            // jobs, ever

	finished map[jobKey]string // the entry of each job that has left; nil unless someone takes them
}

func newQueue(slots int) *queue {
	return &queue{policy: newPolicy(), slots: slots,
		jobs: map[jobKey]*queuedJob{}, builds: map[buildKey]*sharedBuild{}, shares: map[owner]*share{}, queued: map[string]int{}}
}

// add queues a job, unless the same version is already queued in the same round.
func (q *queue) add(job Job, now time.Time) {
	if j := q.insert(job, now); j != nil {
		q.place(j.share)
	}
}

// insert is add, but leaves it to the caller to place the share.
func (q *queue) insert(job Job, now time.Time) *queuedJob {
	key, who := job.key(), owner{job.Contest, job.Entry}
	if len(job.Mazes) == 0 || q.jobs[key] != nil {
		return nil
	}
	if q.shares[who] == nil {
		q.shares[who] = &share{owner: who, served: now}
	}
	if b := q.builds[key.buildKey]; b == nil || b.Failed != nil { // A retry or a rejudge is to build again.
		q.builds[key.buildKey] = new(sharedBuild)
	}
	// A job arrives behind those of its own contest only, so a crowded contest takes turns with the others.
	q.queued[job.Contest]++
	arrival := q.departed + q.queued[job.Contest]
	j := &queuedJob{Job: job, share: q.shares[who], build: q.builds[key.buildKey], arrival: arrival, unstored: len(job.Mazes), slice: maxSlice}
	if j.build.jobs++; job.Version.Form == record.Answers {
		j.build.state = built
	}
	at, _ := slices.BinarySearchFunc(j.share.jobs, j, compareJobs)
	q.jobs[key], j.share.jobs = j, slices.Insert(j.share.jobs, at, j)
	q.waiting += len(job.Mazes)
	return j
}

// revise implements Client.Revise.
func (q *queue) revise(contest string, wanted map[string][]Job, now time.Time) {
	jobs := slices.Concat(slices.Collect(maps.Values(wanted))...)
	priorities := map[jobKey]Priority{}
	for _, job := range jobs {
		priorities[job.key()] = job.Priority
	}
	var unwanted []*queuedJob
	for entry := range wanted {
		s := cmp.Or(q.shares[owner{contest, entry}], new(share))
		for _, j := range s.jobs {
			var isWanted bool
			if j.Priority, isWanted = priorities[j.key()]; !isWanted {
				unwanted = append(unwanted, j)
			}
		}
		slices.SortFunc(s.jobs, compareJobs)
	}
	slices.SortStableFunc(jobs, func(a, b Job) int { return cmp.Compare(a.Version.ID, b.Version.ID) })
	for _, job := range jobs {
		if _, ended := q.finished[job.key()]; !ended {
			q.insert(job, now)
		}
	}
	for _, j := range unwanted {
		q.drop(j)
	}
	for entry := range wanted {
		if s := q.shares[owner{contest, entry}]; s != nil {
			q.place(s)
		}
	}
}

// drop gives up those of a job's runs that are in no step.
func (q *queue) drop(j *queuedJob) {
	runs := len(j.Mazes)
	j.Mazes, j.dropped, q.waiting = nil, true, q.waiting-runs
	q.stored(j, runs)
}

// next starts the step that should take a free slot. It returns nil if there is no such step or slot.
func (q *queue) next(now time.Time) *step {
	slots := max(1, q.slots) // An executor without slots says why to the task that waits in it.
	if len(q.running) >= slots {
		return nil
	}
	chosen, sheltered := q.choose(now)
	if chosen == nil {
		return nil
	}
	j := chosen.next
	s := &step{job: j, urgent: j.isUrgent(), began: now, sheltered: sheltered}
	if j.build.state == unbuilt {
		j.build.state = building
	} else {
		// Slices shrink as the work runs out, so that all slots finish together.
		size := min(len(j.Mazes), j.slice, 1+q.waiting/(2*slots))
		s.mazes, s.budget, j.Mazes = j.Mazes[:size], budgetFor(slots), j.Mazes[size:]
		q.waiting -= size
	}
	q.running, chosen.running = append(q.running, s), append(chosen.running, s)
	q.noteStart(s)
	q.place(chosen)
	return s
}

// end frees the slot of a step, which has made its build or reached so many runs, and queues again what it has not.
func (q *queue) end(s *step, b *Build, reached int, now time.Time) {
	j := s.job
	q.noteEnd(s, b != nil, reached, now)
	isEnded := func(other *step) bool { return other == s }
	q.running, j.share.running = slices.DeleteFunc(q.running, isEnded), slices.DeleteFunc(j.share.running, isEnded)
	switch {
	case b != nil:
		j.build.Build, j.build.state = *b, built
	case s.mazes == nil:
		j.build.state = unbuilt
	case reached == len(s.mazes):
		j.slice = min(2*j.slice, maxSlice)
	default:
		// The next slice follows the job's pace, since a worker fetches all the mazes that a task names.
		j.slice, j.Mazes = reached+1, slices.Concat(s.mazes[reached:], j.Mazes)
		q.waiting += len(s.mazes) - reached
	}
	q.place(j.share)
	if j.dropped && len(j.Mazes) > 0 {
		q.drop(j)
	}
}

// stored notes that more of a job's results are stored, and removes the job after its last.
func (q *queue) stored(j *queuedJob, runs int) {
	if j.unstored -= runs; j.unstored > 0 {
		return
	}
	key := j.key()
	if q.finished != nil {
		q.finished[key] = j.Entry
	}
	delete(q.jobs, key)
	q.departed++
	q.queued[j.Contest]--
	if j.build.jobs--; j.build.jobs == 0 && q.builds[key.buildKey] == j.build {
		delete(q.builds, key.buildKey)
	}
	at, _ := slices.BinarySearchFunc(j.share.jobs, j, compareJobs)
	j.share.jobs = slices.Delete(j.share.jobs, at, at+1)
	q.place(j.share)
}
