package web

import (
	"fmt"
	"io"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store/record"
)

// health fails only if pages cannot be trusted, since a load balancer would take a site that fails away.
func (s *Site) health(r *request) error {
	troubles := s.site.Health()
	r.w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	if slices.Contains(troubles, trouble.Unreadable) {
		r.w.WriteHeader(http.StatusServiceUnavailable)
	}
	// Few machines have every language, and a monitor that never saw "ok" would tell of nothing.
	if !slices.ContainsFunc(troubles, func(t trouble.Kind) bool { return t != trouble.Toolchains }) {
		fmt.Fprintln(r.w, "ok")
	}
	for _, t := range troubles {
		fmt.Fprintf(r.w, "%s: %s.\n", t.Name, t.Summary)
	}
	return nil
}

// metrics answers a staff account's name and token, in Prometheus's text format.
func (s *Site) metrics(r *request) (err error) {
	if name, token, given := r.BasicAuth(); given {
		r.who, err = s.registry.ByToken(name, token, r.address)
	}
	var m live.Metrics
	if err == nil {
		m, err = s.site.Metrics(r.who)
	}
	if err != nil {
		reply := s.explain(r, err)
		if reply.Code == http.StatusUnauthorized {
			r.w.Header().Set("WWW-Authenticate", `Basic realm="a staff account's name and token"`)
		}
		http.Error(r.w, reply.Message, reply.Code)
		return nil
	}
	r.w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	e := &exposition{w: r.w}
	e.queue(m.Queue)
	e.waits(m.Waits)

	e.family("runs_total", "counter", "Runs that were made, by verdict. Each judge_error is a failure of the judge.")
	for _, verdict := range []record.Verdict{record.Accepted, record.WrongAnswer, record.TimeLimit, record.MemoryLimit,
		record.OutputLimit, record.RuntimeError, record.CompileError, record.Cheated, record.JudgeError} {
		e.sample(float64(m.Runs[verdict]), `{verdict=%q}`, verdict)
	}
	e.family("workers", "gauge", "Workers, by state.")
	states := map[string]float64{}
	for _, w := range m.Workers {
		states[w.State()]++
	}
	for _, state := range []string{"new", "away", "idle", "busy"} {
		e.sample(states[state], `{state=%q}`, state)
	}
	e.family("contests", "gauge", "Contests that are served, and folders that cannot be.")
	e.sample(float64(m.Served), `{state="served"}`)
	e.sample(float64(m.Faulty), `{state="faulty"}`)
	e.family("http_replies_total", "counter", "Finished requests, by the class of their status.")
	for class := 2; class < len(s.replies); class++ {
		e.sample(float64(s.replies[class].Load()), `{status="%dxx"}`, class)
	}
	e.family("trouble", "gauge", "1 while the machine has this kind of trouble.")
	present := map[trouble.Kind]float64{}
	for _, kind := range s.site.Health() {
		present[kind] = 1
	}
	for _, kind := range trouble.Kinds {
		e.sample(present[kind], `{kind=%q}`, kind.Name)
	}
	e.family("disk_free_bytes", "gauge", "Room on the disks of the contest's folder and of the cache.")
	for _, disk := range slices.Sorted(maps.Keys(m.Free)) {
		e.sample(float64(m.Free[disk]), `{disk=%q}`, disk)
	}
	return nil
}

// An exposition writes metrics. No label holds anyone's text, so Go's quoting is Prometheus's.
type exposition struct {
	w    io.Writer
	name string // of the family that is being written
}

func (e *exposition) family(name, kind, help string) {
	e.name = "mazejudge_" + name
	fmt.Fprintf(e.w, "# HELP %[1]s %[2]s\n# TYPE %[1]s %[3]s\n", e.name, help, kind)
}

// sample writes a value under the family's name, followed by a suffix and labels.
func (e *exposition) sample(value float64, format string, labels ...any) {
	fmt.Fprintln(e.w, e.name+fmt.Sprintf(format, labels...), strconv.FormatFloat(value, 'f', -1, 64))
}

func (e *exposition) queue(queue map[record.MazeSet]live.Backlog) {
	gauge := func(name, help string, value func(live.Backlog) float64) {
		e.family(name, "gauge", help)
		for _, set := range []record.MazeSet{live.Samples, live.Provisional, live.Final} {
			e.sample(value(queue[set]), `{mazes=%q}`, setName(set))
		}
	}
	gauge("queue_waiting_jobs", "Jobs that wait for their turn.", func(b live.Backlog) float64 { return float64(b.Waiting) })
	gauge("queue_running_jobs", "Jobs that are being built or run.", func(b live.Backlog) float64 { return float64(b.Running) })
	gauge("queue_runs", "Runs that are left to make.", func(b live.Backlog) float64 { return float64(b.Runs) })
	gauge("queue_oldest_seconds", "The age of the oldest submission in the queue.", func(b live.Backlog) float64 { return b.Oldest.Seconds() })
}

func (e *exposition) waits(waits map[record.MazeSet]live.Histogram) {
	e.family("wait_seconds", "histogram", "From an entry's newest upload to its result.")
	for _, set := range slices.Sorted(maps.Keys(waits)) {
		h := waits[set]
		for i, bound := range live.WaitBounds {
			e.sample(float64(h.AtMost[i]), `_bucket{mazes=%q,le="%v"}`, setName(set), bound)
		}
		e.sample(float64(h.Count), `_bucket{mazes=%q,le="+Inf"}`, setName(set))
		e.sample(h.Seconds, `_sum{mazes=%q}`, setName(set))
		e.sample(float64(h.Count), `_count{mazes=%q}`, setName(set))
	}
}
