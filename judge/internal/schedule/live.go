package schedule

import (
	"cmp"
	"slices"

	"github.com/mazejudge/mazejudge/store/record"
)

// A Key identifies a job.
type Key struct{ RoundID, VersionID int64 }

// Key returns what identifies the job.
func (j Job) Key() Key { return Key{j.Round.ID, j.Version.ID} }

// A Queued is a job that is not finished.
type Queued struct {
	Key
	Entry    string
	Number   int // of the version
	Set      record.MazeSet
	Priority int
	Left     int  // runs whose results are not stored yet
	Started  bool // its build or some of its runs are under way
}

// Queue returns the jobs in the order of their next turns.
func (s *Scheduler) Queue() []Queued {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	jobs := slices.Clone(s.queue.jobs)
	slices.SortStableFunc(jobs, func(a, b *queuedJob) int { return cmp.Or(b.Priority-a.Priority, a.turn()-b.turn()) })
	queue := make([]Queued, len(jobs))
	for i, j := range jobs {
		queue[i] = Queued{j.Key(), j.Entry, j.Version.Number, j.Round.Set, j.Priority, j.unstored, j.build.state == building || len(j.Mazes) < j.unstored}
	}
	return queue
}

// Revise asks for the priority of every queued job, and drops those that are no
// longer wanted. Runs that are under way still finish, and are stored.
func (s *Scheduler) Revise(priority func(Queued) (priority int, wanted bool)) {
	s.update(func() {
		for _, j := range slices.Clone(s.queue.jobs) {
			revised, wanted := priority(Queued{Key: j.Key(), Priority: j.Priority})
			j.Priority = revised
			if dropped := len(j.Mazes); !wanted && dropped > 0 {
				j.Mazes, s.queue.waiting = nil, s.queue.waiting-dropped
				s.queue.stored(j, dropped)
			}
		}
	})
}
