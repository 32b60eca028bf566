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
}

// survey takes the times of all living tasks.
func (d *demand) survey(tasks []taskTime) {
	if d.preceding == nil {
		d.preceding = map[int]time.Duration{}
	}
	for _, t := range tasks {
		d.preceding[t.tid] = d.extend(t.tid, t.runnable)
	}
	for _, t := range tasks {
		if t.asleep {
			d.preceding[t.tid] = d.chain - t.runnable
		}
	}
	d.atSurvey = d.chain
}

// exiting takes the time of a process whose id may pass to a thread of its own, and with it that thread's time.
func (d *demand) exiting(pid int, runnable time.Duration) {
	d.extend(pid, runnable)
	d.preceding[pid] = 0
}

func (d *demand) ended(tid int, runnable time.Duration) {
	d.extend(tid, runnable)
	delete(d.preceding, tid)
	d.sum += runnable
}

func (d *demand) extend(tid int, runnable time.Duration) (preceding time.Duration) {
	preceding, known := d.preceding[tid]
	if !known {
		preceding = d.atSurvey
	}
	d.chain = max(d.chain, preceding+runnable)
	return preceding
}

// atLeast returns the bound once all have ended. The mean serves where tasks take turns faster than the surveys come.
func (d *demand) atLeast(mostTasks int) time.Duration {
	return max(d.chain, d.sum/time.Duration(max(1, mostTasks)))
}
