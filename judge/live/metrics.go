package live

import (
	"maps"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store/record"
)

// Metrics are the figures that a monitor watches. Counts begin when the server starts.
type Metrics struct {
	Queue   map[record.MazeSet]Backlog
	Waits   map[record.MazeSet]Histogram // from an entry's newest upload to its result on the samples and on the provisional mazes
	Runs    map[record.Verdict]int
	Workers []record.Worker
	Free    map[string]int64 // bytes on the disks of the "contest" and the "cache"

	Served, Faulty int // contests
}

// A Backlog sums up the jobs on one set of mazes.
type Backlog struct {
	Waiting, Running int
	Runs             int           // that those lack
	Oldest           time.Duration // since the first of their submissions was received
}

// WaitBounds are the upper bounds of a Histogram's buckets, in seconds.
var WaitBounds = [...]float64{0.25, 0.5, 1, 2, 5, 10, 30, 60, 300, 1800}

// A Histogram counts waits.
type Histogram struct {
	AtMost  [len(WaitBounds)]int
	Count   int
	Seconds float64 // their sum
}

func (h Histogram) with(wait time.Duration) Histogram {
	h.Count, h.Seconds = h.Count+1, h.Seconds+wait.Seconds()
	for i, bound := range WaitBounds {
		if wait.Seconds() <= bound {
			h.AtMost[i]++
		}
	}
	return h
}

type waits struct {
	mutex sync.Mutex
	bySet map[record.MazeSet]Histogram
}

// observe counts the results that entrants were waiting for, and that one view has and the last had not.
func (w *waits) observe(last, next *view, now time.Time) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if last.state == nil {
		w.bySet = map[record.MazeSet]Histogram{Samples: {}, Provisional: {}}
		return
	}
	for _, e := range next.state.Entries {
		v := &e.Versions[len(e.Versions)-1]
		if next.entries[e.Name] == last.entries[e.Name] || !v.IsUpload() || v.Rejudges > 0 {
			continue
		}
		var before Submission
		if s := last.entries[e.Name].submission(engine.ForStaff, v.Number); s != nil {
			before = *s
		}
		after := next.entries[e.Name].submission(engine.ForStaff, v.Number)
		if after.Samples.Done() && !before.Samples.Done() {
			w.bySet[Samples] = w.bySet[Samples].with(now.Sub(v.Received))
		}
		if after.Provisional.Done() && !before.Provisional.Done() {
			w.bySet[Provisional] = w.bySet[Provisional].with(now.Sub(v.Received))
		}
	}
}

// plus returns the sum of two sets of queues, waits and runs.
func (m Metrics) plus(other Metrics) Metrics {
	sum := Metrics{Queue: map[record.MazeSet]Backlog{}, Waits: map[record.MazeSet]Histogram{Samples: {}, Provisional: {}}, Runs: map[record.Verdict]int{}}
	for _, part := range []Metrics{m, other} {
		for set, b := range part.Queue {
			a := sum.Queue[set]
			sum.Queue[set] = Backlog{a.Waiting + b.Waiting, a.Running + b.Running, a.Runs + b.Runs, max(a.Oldest, b.Oldest)}
		}
		for set, h := range part.Waits {
			total := sum.Waits[set]
			total.Count, total.Seconds = total.Count+h.Count, total.Seconds+h.Seconds
			for i, n := range h.AtMost {
				total.AtMost[i] += n
			}
			sum.Waits[set] = total
		}
		for verdict, n := range part.Runs {
			sum.Runs[verdict] += n
		}
	}
	return sum
}

// counts returns the contest's waits and runs.
func (c *Contest) counts() Metrics {
	c.views.waits.mutex.Lock()
	defer c.views.waits.mutex.Unlock()
	return Metrics{Runs: c.engine.RunsMade(), Waits: maps.Clone(c.views.waits.bySet)}
}

// metrics returns those with its queue.
func (c *Contest) metrics() Metrics {
	m := c.counts()
	m.Queue = map[record.MazeSet]Backlog{}
	jobs, _ := c.Queue(Operator()) // who is never refused
	for _, job := range jobs {
		b := m.Queue[job.Set]
		if b.Runs, b.Oldest = b.Runs+job.Left, max(b.Oldest, c.now().Sub(job.Submission.Received)); job.Running {
			b.Running++
		} else {
			b.Waiting++
		}
		m.Queue[job.Set] = b
	}
	return m
}
