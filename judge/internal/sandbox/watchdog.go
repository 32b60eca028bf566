package sandbox

import (
	"cmp"
	"encoding/binary"
	"io"
	"math"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// tick is the time between two samples of an entry.
const tick = 10 * time.Millisecond

// A processTree is the processes of a running entry. Only wait is called from the
// helper's main thread.
type processTree interface {
	// wait returns once the first process has ended and all others are dead.
	// The result's Ending is Exited unless the tree has been killed.
	wait() (Result, error)
	// sample measures the tree and returns its use so far.
	sample() usage
	// kill ends the run. The first reason given becomes its Ending.
	kill(reason Ending)
}

type usage struct {
	cpu, wall    time.Duration
	memory       int64 // The peak.
	deletedPages int64 // In deleted files that are still open.
}

// passed returns the limit that u is past, or Exited.
func (u usage) passed(l Limits) Ending {
	switch {
	case u.memory > l.Memory:
		return MemoryLimit
	case u.cpu > l.CPU:
		return CPULimit
	case u.wall > l.Wall:
		return WallLimit
	}
	return Exited
}

// A watchdog enforces the limits and hears the judge's orders to stop.
type watchdog struct {
	mu      sync.Mutex
	stopped uint64      // Runs up to this serial number are to stop.
	entry   processTree // Nil between runs.
	request *request
	scratch *scratch
	began   time.Time
	failure error
	awake   time.Time     // When the helper was last seen running.
	paused  time.Duration // For how long it has not been, during this run.
}

// watch starts an entry, waits for it and says how it ended.
func (d *watchdog) watch(r *request, s *scratch, start func() (processTree, error)) (Result, error) {
	d.mu.Lock()
	d.awake, d.paused = time.Now(), 0
	d.mu.Unlock()
	helperCPU := cpuOf(ownUsage())
	entry, err := start()
	if err != nil {
		return Result{}, err
	}
	d.mu.Lock()
	d.entry, d.request, d.scratch, d.began = entry, r, s, time.Now()
	d.mu.Unlock()
	result, err := entry.wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.entry, d.request, d.scratch = nil, nil, nil
	err = cmp.Or(err, d.failure)
	if err != nil {
		return Result{}, err
	}
	// The helper's work is the entry's doing, so waiting for that does not count.
	d.notePause()
	result.Waited = max(0, max(0, result.Waited)+d.paused-(cpuOf(ownUsage())-helperCPU))
	files, err := s.check(0)
	if result.Signal == syscall.SIGXFSZ {
		files = OutputLimit
	}
	if result.Ending == Exited || result.Ending == WallLimit {
		result.Ending = cmp.Or(files, usage{cpu: result.CPU, wall: result.Wall, memory: result.Memory}.passed(r.Limits), result.Ending)
	}
	if result.Ending == Exited && result.Signal != 0 {
		result.Ending = Signaled
	}
	return result, cmp.Or(err, checkHardLimits(r.Limits, &result))
}

// notePause detects that the helper was suspended, which holds up the entry too.
func (d *watchdog) notePause() {
	now := time.Now()
	if gap := now.Sub(d.awake); gap > 10*tick {
		d.paused += gap
	}
	d.awake = now
}

// loop runs for the life of the helper.
func (d *watchdog) loop() {
	polls := []unix.PollFd{{Fd: stopFD, Events: unix.POLLIN}}
	for {
		var stopped uint64
		if n, _ := unix.Poll(polls, int(tick.Milliseconds())); n > 0 {
			var serial [8]byte
			if _, err := io.ReadFull(descriptor(stopFD), serial[:]); err == nil {
				stopped = binary.NativeEndian.Uint64(serial[:])
			} else {
				stopped, polls = math.MaxUint64, nil // The judge is gone.
			}
		}
		d.inspect(stopped)
	}
}

func (d *watchdog) inspect(stopped uint64) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.notePause()
	d.stopped = max(d.stopped, stopped)
	switch {
	case d.entry == nil:
	case d.request.Serial <= d.stopped:
		d.entry.kill(Stopped)
	case time.Since(d.began) > tick/2: // A sample would only disturb the briefest runs.
		use := d.entry.sample()
		files, err := d.scratch.check(use.deletedPages)
		if err != nil {
			d.failure = err
			d.entry.kill(Stopped)
		} else if limit := cmp.Or(files, use.passed(d.request.Limits)); limit != Exited {
			d.entry.kill(limit)
		}
	}
}

// setStatus records how the first process ended.
func (r *Result) setStatus(status unix.WaitStatus) {
	if status.Signaled() {
		r.Signal = status.Signal()
	} else {
		r.ExitCode = status.ExitStatus()
	}
}

func ownUsage() (self *unix.Rusage) {
	self = new(unix.Rusage)
	unix.Getrusage(unix.RUSAGE_SELF, self)
	return self
}

func cpuOf(u *unix.Rusage) time.Duration { return time.Duration(u.Utime.Nano() + u.Stime.Nano()) }

// ownPeak returns the peak memory in a child's rusage, or 0 if the figure may
// be the helper's, which a child inherits even across exec.
func ownPeak(child *unix.Rusage) int64 {
	if child.Maxrss <= ownUsage().Maxrss+(1<<20)/maxrssUnit {
		return 0
	}
	return int64(child.Maxrss) * maxrssUnit
}
