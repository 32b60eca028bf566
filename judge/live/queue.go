package live

import (
	"slices"

	"github.com/mazejudge/mazejudge/judge/internal/schedule"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Job is the runs that one submission lacks on one set of mazes.
type Job struct {
	Submission Submission
	Set        record.MazeSet
	Left       int  // runs
	Running    bool // it is being built or run
}

// Queue returns the unfinished jobs in the order of their next turns. It is for staff.
func (c *Contest) Queue(who Actor) (jobs []Job, err error) {
	if err := c.authorise(who, staff); err != nil {
		return nil, err
	}
	v := c.view()
	for _, job := range c.queue() {
		if s := v.submissions[forStaff].byID[SubmissionID(job.Entry, job.Number)]; s != nil {
			jobs = append(jobs, Job{*s, job.Set, job.Left, job.Started})
		}
	}
	return jobs, nil
}

// Workers returns the contest's workers, with what each is doing. It is for staff.
func (c *Contest) Workers(who Actor) ([]record.Worker, error) {
	if err := c.authorise(who, staff); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(c.view().workers), func(w record.Worker) bool { return w.Removed }), nil
}

func (c *Contest) queue() []schedule.Queued {
	if c.judging == nil {
		return nil
	}
	return c.judging.scheduler.Queue()
}

// places returns the place of each system test that has not begun, by version.
func (c *Contest) places() map[int64]int {
	places := map[int64]int{}
	for _, job := range c.queue() {
		if job.Set == Samples && !job.Started {
			places[job.VersionID] = len(places) + 1
		}
	}
	return places
}

// signalPlaces tells entries whose place has changed by a tenth. Telling all of
// every step would take time quadratic in the queue's length.
func (c *Contest) signalPlaces() {
	places, moved := c.places(), map[string]bool{}
	for _, job := range c.queue() {
		told, now := c.judging.places[job.VersionID], places[job.VersionID]
		if 10*max(told-now, now-told) > now {
			moved[job.Entry] = true
		} else if now > 0 {
			places[job.VersionID] = told
		}
	}
	c.judging.places = places
	c.signals.fire(func(w watch) bool { return w.topic == SubmissionChanges && moved[w.entry] })
}
