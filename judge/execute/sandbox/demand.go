package sandbox

import "time"

// A demand is a lower bound on the time for which some task of a run had a CPU or
// waited for one. The kernel says how long each task did, but not when, and the times
// of tasks that crowd each other must not be added. So only times that are known to
// follow one another are: a task that is asleep or unborn at a survey has the rest of its time after it.
type demand struct {
	chain     time.Duration         // The longest sum of times that do not overlap.
	atSurvey  time.Duration         // What chain was at the last survey.
	preceding map[int]time.Duration // By task, what its own time may be added to.
	sum       time.Duration         // Of the tasks that have ended.
}

// A taskTime is for how long a task has had a CPU or waited for one.
type taskTime struct {
	tid      int
	runnable time.Duration
	asleep   bool
	// leadsOthers marks the first of several threads. Any of those takes over its id by calling exec.
	leadsOthers bool
}

// survey takes the times of all living tasks.
func (d *demand) survey(tasks []taskTime) {
	for _, t := range tasks {
		d.note(t.tid, t.runnable)
	}
	for _, t := range tasks {
		if t.asleep && !t.leadsOthers {
			d.preceding[t.tid] = d.chain - t.runnable
		}
	}
	d.atSurvey = d.chain
}

// note takes the time of one task so far. One that a survey may miss must be noted before that.
func (d *demand) note(tid int, runnable time.Duration) {
	if d.preceding == nil {
		d.preceding = map[int]time.Duration{}
	}
	if _, known := d.preceding[tid]; !known {
		d.preceding[tid] = d.atSurvey
	}
	d.chain = max(d.chain, d.preceding[tid]+runnable)
}

func (d *demand) ended(tid int, runnable time.Duration) {
	d.note(tid, runnable)
	delete(d.preceding, tid)
	d.sum += runnable
}

// atLeast returns the bound once all have ended. The mean serves where tasks take turns faster than the surveys come.
func (d *demand) atLeast(mostTasks int) time.Duration {
	return max(d.chain, d.sum/time.Duration(max(1, mostTasks)))
}
