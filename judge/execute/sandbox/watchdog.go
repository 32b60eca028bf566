package sandbox

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io"
	"math"
	"runtime"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// A watchdog enforces the limits and hears the judge's orders to stop.
type watchdog struct {
	started chan struct{} // Holds a token if a run has started since loop last took one.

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
	select {
	case d.started <- struct{}{}:
	default:
	}
	result, err := entry.wait()
	d.mu.Lock()
	defer d.mu.Unlock()
	d.entry, d.request, d.scratch = nil, nil, nil
	err = cmp.Or(err, d.failure)
	if err != nil {
		return Result{}, err
	}
	d.notePause()
	result.Waited = max(0, result.Waited) + d.paused
	rest := Partner{CPU: cpuOf(ownUsage()) - helperCPU} // The helper's threads that were not measured.
	for _, p := range result.Partners {
		rest.CPU = max(0, rest.CPU-p.CPU)
	}
	result.Partners = append(result.Partners, rest)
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

// keepExactTime gives the calling goroutine's thread, and so any entry that it starts, Linux's usual timers.
func keepExactTime() {
	runtime.LockOSThread()
	setTimerSlack(50 * time.Microsecond)
}

// loop runs for the life of the helper, and sleeps between runs.
func (d *watchdog) loop() {
	keepExactTime()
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
		if running := d.inspect(stopped); !running {
			<-d.started
		}
	}
}

func (d *watchdog) inspect(stopped uint64) (running bool) {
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
		files := Exited
		if !use.idle && d.failure == nil {
			files, d.failure = d.scratch.check(use.deletedPages)
		}
		if d.failure != nil {
			d.entry.kill(Stopped)
		} else if limit := cmp.Or(files, use.passed(d.request.Limits)); limit != Exited {
			d.entry.kill(limit)
		}
	}
	return d.entry != nil
}

// allowed returns as much of value as the hard limit on a resource allows.
func allowed(resource int, value int64) uint64 {
	var limit unix.Rlimit
	unix.Getrlimit(resource, &limit) // It fails only for an unknown resource.
	return min(uint64(value), limit.Max)
}

// setSoftLimit sets a limit of the helper's, which entries inherit.
func setSoftLimit(resource int, value int64) error {
	return unix.Setrlimit(resource, &unix.Rlimit{Cur: allowed(resource, value), Max: allowed(resource, unlimited)})
}

const (
	unlimited    = -1
	maxOpenFiles = 1024
	// otherTasks allows for the threads of the judge, its helpers and the user's
	// other programs, since the limit on processes counts all of a user's.
	otherTasks = 128
	// arenaSize is the address space that malloc may reserve for each thread.
	arenaSize = 128 << 20
)

// checkHardLimits returns an error if a run may have failed by a hard limit
// that the judge was started under, and that is lower than the job's own.
func checkHardLimits(l Limits, r *Result) error {
	failed := r.Ending == Signaled || r.Ending == Exited && r.ExitCode != 0
	stacks := int64(r.mostTasks) * l.Stack // They count in full, however little of them is used.
	for _, limit := range []struct {
		suspect      bool
		resource     int
		needed       int64
		name, option string
	}{
		{r.StackOverflow, unix.RLIMIT_STACK, l.Stack, "stack size", "-s"},
		{r.Ending == OutputLimit, unix.RLIMIT_FSIZE, l.Output, "file size", "-f"},
		{failed, unix.RLIMIT_DATA, l.Memory + stacks, "data size", "-d"},
		{failed, unix.RLIMIT_AS, l.Memory + stacks + int64(r.mostTasks)*arenaSize, "address space", "-v"},
		{failed, unix.RLIMIT_CPU, int64(l.CPU / time.Second), "CPU time", "-t"},
		{failed, unix.RLIMIT_NOFILE, maxOpenFiles, "open files", "-n"},
		{failed, unix.RLIMIT_NPROC, int64(r.mostTasks + otherTasks), "processes", "-u"},
	} {
		if limit.suspect && allowed(limit.resource, limit.needed) < uint64(limit.needed) {
			return fmt.Errorf("the run failed, and the judge's own limit on %s is below the contest's: start mazejudge without ulimit %s", limit.name, limit.option)
		}
	}
	return nil
}
