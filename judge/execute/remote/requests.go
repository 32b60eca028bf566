package remote

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/nats-io/nats.go"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/store/record"
)

// maxReport bounds the bytes of one report, with its artefact or its answers.
const maxReport = 1 << 30

const errNotOpen = refusal("this worker holds no such open task")

// answer replies to a worker's request. The server has checked the name in its subject.
func (c *coordinator) answer(ctx context.Context, m *nats.Msg) {
	rest, isRequest := strings.CutPrefix(m.Subject, requestPrefix)
	name, verb, _ := strings.Cut(rest, ".")
	// A reply goes out with the coordinator's permissions, so only to the sender's own inbox.
	if !isRequest || checkName(name) != nil || !strings.HasPrefix(m.Reply, inboxPrefix+name+".") {
		return
	}
	reply := nats.NewMsg(m.Reply)
	var err error
	switch verb {
	case heartbeatVerb:
		reply.Data, err = withJSON(m.Data, func(h heartbeat) (welcome, error) { return c.onHeartbeat(ctx, name, h) })
	case fetchVerb:
		reply.Data, err = withJSON(m.Data, func(f fetch) (fetched, error) { return c.onFetch(ctx, name, f) })
	case reportVerb:
		err = c.onReport(name, m)
	default:
		err = refusal("unknown request")
	}
	if errors.As(err, new(refusal)) {
		reply.Header.Set(refusalHeader, err.Error())
	} else if err != nil {
		return // the worker asks again
	}
	c.conn.PublishMsg(reply)
}

func withJSON[Request, Reply any](data []byte, handle func(Request) (Reply, error)) ([]byte, error) {
	var request Request
	if json.Unmarshal(data, &request) != nil {
		return nil, refusal("the request is malformed")
	}
	reply, err := handle(request)
	if err != nil {
		return nil, err
	}
	return json.Marshal(reply)
}

// openAttempt returns an attempt that a worker holds, or nil.
func (c *coordinator) openAttempt(worker, id string) *attempt {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if m := c.machines[worker]; m != nil {
		return m.attempts[id]
	}
	return nil
}

// onFetch sends a worker some of the blobs that its attempt names, and no others.
func (c *coordinator) onFetch(ctx context.Context, worker string, f fetch) (reply fetched, err error) {
	a := c.openAttempt(worker, f.Attempt)
	if a == nil {
		return reply, errNotOpen
	}
	allowed, room := a.blobs(), pieceSize(c.conn)
	for i, hash := range f.Hashes {
		if !slices.Contains(allowed, hash) || f.Offset < 0 {
			return reply, refusal("the task does not name that blob")
		}
		part, size, err := c.blobs.readPart(ctx, hash, f.Offset, room)
		more := f.Offset+len(part) < size
		if err != nil || more && i > 0 {
			break
		}
		reply.Parts, reply.More = append(reply.Parts, part), more
		if more {
			break
		}
		room, f.Offset = room-len(part), 0
	}
	return reply, nil
}

// onReport takes one piece of a report. The last piece ends the attempt.
func (c *coordinator) onReport(worker string, m *nats.Msg) error {
	a := c.openAttempt(worker, m.Header.Get(attemptHeader))
	if a == nil {
		return errNotOpen
	}
	whole, err := c.addPiece(a, m)
	if err == nil && whole == nil {
		return nil
	}
	var r report
	if err == nil {
		r, err = c.readReport(a, whole)
	}
	if err != nil {
		err = refusal(fmt.Sprintf("its result was malformed: %.200s", err))
		c.log.Warn(fmt.Sprintf("worker %s: %v", worker, err))
		r = report{Problem: failed, Reason: err.Error()}
	}
	c.update(func() { c.end(a, r) })
	return err
}

// addPiece returns the whole report once it has arrived. A piece may arrive twice.
func (c *coordinator) addPiece(a *attempt, m *nats.Msg) (whole []byte, err error) {
	offset, errOffset := strconv.Atoi(m.Header.Get(offsetHeader))
	size, errSize := strconv.Atoi(m.Header.Get(sizeHeader))
	c.mutex.Lock()
	defer c.mutex.Unlock()
	switch {
	case errOffset != nil || errSize != nil || size < 1 || offset < 0 || offset > len(a.upload) || offset+len(m.Data) > size:
		return nil, errors.New("its pieces do not fit together")
	case size > maxReport:
		return nil, fmt.Errorf("it is larger than %d MiB", maxReport>>20)
	case offset == len(a.upload):
		a.upload = append(a.upload, m.Data...)
	}
	if len(a.upload) == size {
		return a.upload, nil
	}
	return nil, nil
}

// maxSlots bounds what a worker may claim.
const maxSlots = 1024

// onHeartbeat keeps a worker and its attempts alive. The first one joins it.
func (c *coordinator) onHeartbeat(ctx context.Context, name string, h heartbeat) (w welcome, err error) {
	c.mutex.Lock()
	m, retired := c.machines[name], c.retired[h.Process]
	c.mutex.Unlock()
	switch {
	case retired:
		return w, refusal("another process has joined as " + name + "; give each worker a name of its own")
	case h.Process == "" || h.Speed <= 0 || h.Slots < 0 || h.Slots > maxSlots:
		return w, refusal("the heartbeat is malformed")
	case !h.Leaving && (m == nil || m.process != h.Process):
		if err := c.join(ctx, name, h); err != nil {
			c.log.Warn(fmt.Sprintf("worker %s cannot join: %v", name, err))
			return w, err
		}
	}

	c.update(func() {
		m := c.machines[name]
		switch {
		case m == nil || m.process != h.Process:
			err = errors.New("the worker was dropped meanwhile")
		case h.Leaving:
			c.retired[h.Process] = true
			c.drop(m, withdrawn, "has left")
		default:
			w = welcome{Session: m.session, Limits: c.limits, Interval: c.workerTimeout / 10, Tools: c.tools, Closed: m.hear(h)}
			c.missing[name] = h.Missing
		}
	})
	return w, err
}

func (c *coordinator) join(ctx context.Context, name string, h heartbeat) error {
	workers, err := c.db.Workers()
	switch {
	case err != nil:
		return err
	case isRemoved(workers, name):
		return refusal("it was removed from the contest")
	case h.Version != c.config.Version:
		return refusal(fmt.Sprintf("it runs mazejudge %.80q, and the coordinator runs %q", h.Version, c.config.Version))
	case !c.isIsolated(h.Isolation):
		return refusal(fmt.Sprintf("its isolation, %.20q, is too weak for this contest", h.Isolation))
	}
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	if err := ensureConsumer(ctx, c.js, name); err != nil {
		return err
	}

	c.update(func() {
		old := c.machines[name]
		if c.retired[h.Process] || old != nil && old.process == h.Process {
			return // it asked twice
		} else if old != nil {
			c.retired[old.process] = true
			c.drop(old, lost, "has started again")
		}
		m := &machine{process: h.Process, session: rand.Text(),
			Worker: record.Worker{Name: name, Platform: h.Platform, Isolation: h.Isolation, Speed: h.Speed, Seen: time.Now()}}
		c.log.Info("worker " + name + " has joined")
		c.warnOfSpeed(m)
		c.add(m)
	})
	return nil
}

func isRemoved(workers []record.Worker, name string) bool {
	return slices.ContainsFunc(workers, func(w record.Worker) bool { return w.Name == name && w.Removed })
}

// isIsolated reports whether a worker may judge at a level of isolation.
func (c *coordinator) isIsolated(level string) bool {
	return level == "namespaces" || level == "landlock" && c.isolation != "namespaces"
}

// speedTolerance is the ratio of speeds from which the organiser is warned. One machine varies by less.
const speedTolerance = 1.25

// warnOfSpeed compares a new machine with the one that differs most from it.
func (c *coordinator) warnOfSpeed(m *machine) {
	fast, slow := m, m
	for _, other := range c.machines {
		switch ratio := fast.Speed / slow.Speed; {
		case other.Speed/m.Speed > ratio:
			fast, slow = other, m
		case m.Speed/other.Speed > ratio:
			fast, slow = m, other
		}
	}
	if ratio := fast.Speed / slow.Speed; ratio >= speedTolerance {
		enough := time.Duration(float64(c.limits.Time) / ratio).Round(time.Millisecond)
		c.log.Warn(fmt.Sprintf("%s has %.1f times the speed of %s, so a run that takes over %v on the first may pass the time limit of %v on the second",
			fast, ratio, slow, enough, c.limits.Time))
	}
}

// readReport returns a worker's report if it is one that the attempt's order can lead to.
func (c *coordinator) readReport(a *attempt, data []byte) (r report, err error) {
	r, err = decode[report](data)
	switch {
	case err != nil:
		return r, err
	case slices.Contains([]problem{noBlob, failed, full, unable}, r.Problem):
		return report{Problem: r.Problem, Reason: fmt.Sprintf("%.500s", r.Reason), Built: execute.Built{Language: r.Built.Language}}, nil
	case r.Problem != noProblem:
		return r, errors.New("it names an unknown problem")
	case a.Run == nil && r.Built.Missing != "" && program.HasInterpreter(r.Built.Missing):
		// Here the entry would have run, so it is not to blame.
		return report{Problem: unable, Reason: r.Built.Missing + " is not installed"}, nil
	case a.Run == nil:
		return r, checkBuilt(r)
	case len(r.Results) == 0 || len(r.Results) > len(a.Run.Mazes):
		return r, fmt.Errorf("it has %d results for %d mazes", len(r.Results), len(a.Run.Mazes))
	}
	k, err := kind.New(a.Build.Kind)
	if err != nil {
		return r, err
	}
	for i := range r.Results {
		if err := c.checkResult(r.Results[i], k); err != nil {
			return r, err
		}
		r.Results[i].Worker = a.machine.Name
	}
	return r, nil
}

func checkBuilt(r report) error {
	switch {
	case len(r.Results) > 0:
		return errors.New("it has runs for a build")
	case r.Built.Failure != "" && r.Built.Artefact != execute.Artefact{}:
		return errors.New("it has both a failure and an artefact")
	case r.Built.Failure == "" && (len(r.Archive) == 0 || execute.HashOf(r.Archive) != r.Built.Artefact.Hash):
		return errors.New("its artefact does not match its hash")
	}
	return nil
}

// verdicts are those that an executor gives. Its own failure is an error.
var verdicts = []record.Verdict{record.Accepted, record.WrongAnswer, record.TimeLimit, record.MemoryLimit,
	record.OutputLimit, record.RuntimeError, record.CompileError, record.Cheated}

func (c *coordinator) checkResult(r execute.Result, k *kind.Kind) error {
	if k.Opaque && r.Score != nil { // A package's score may be below 0.
		r.Score, r.Length = new(math.Abs(*r.Score)), max(r.Length, -r.Length)
	}
	switch {
	case !slices.Contains(verdicts, r.Verdict):
		return fmt.Errorf("it has the unknown verdict %q", r.Verdict)
	case !c.isIsolated(r.Isolation):
		return fmt.Errorf("it has a run at the isolation %q", r.Isolation)
	case r.Verdict == record.Accepted && k.Measure.Scored != (r.Score != nil):
		return errors.New("its score does not fit the kind of contest")
	case min(r.Length, r.Line, r.Column) < 0 || min(r.CPU, r.Wall) < 0 || r.Memory < 0:
		return errors.New("it has a negative measurement")
	case !kind.Possible(r.Measures):
		return errors.New("it has an impossible score")
	}
	return nil
}
