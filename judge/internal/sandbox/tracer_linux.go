//go:build linux && (amd64 || arm64)

package sandbox

import (
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A tracer is a family whose every task, process or thread, the helper traces.
// A task's id cannot be reused until the tracer has reaped it, which happens
// under the lock, so a living task in the table is safe to signal.
type tracer struct {
	limits Limits
	space  *scratch
	script script
	first  int
	// The child writes these just before exec: its CPU time and the monotonic clock.
	setUp, began unix.Timespec

	mu      sync.Mutex
	tasks   map[int]*task
	result  Result        // Until the end, CPU covers only the dead.
	dying   bool          // Whether everything is being killed.
	delay   time.Duration // How long dead tasks had waited for a CPU.
	sent    [65]bool      // The signals that the entry itself has sent.
	unseen  int64         // Bytes granted that no sample would show.
	sampler sampler
}

type task struct {
	process bool // Whether it leads a thread group.
	dead    bool // A dead process takes up an id until its parent reaps it.
	lentTo  int  // The child that last borrowed its memory through vfork.
}

func newTracer(limits Limits, space *scratch) *tracer {
	t := &tracer{limits: limits, space: space, tasks: make(map[int]*task)}
	t.script.calls, t.script.names = make([]call, 0, 96), make([]string, 0, 96)
	unix.ClockGettime(unix.CLOCK_MONOTONIC, &t.began)
	return t
}

func (t *tracer) wait() (Result, error) {
	for {
		tid, dead, err := peek(unix.P_ALL, 0, 0)
		if err == unix.EINTR {
			continue
		}
		t.mu.Lock()
		if err == nil {
			t.handle(tid, dead)
			t.mu.Unlock()
			continue
		}
		defer t.mu.Unlock()
		if err != unix.ECHILD {
			return Result{}, err
		}
		r := t.result
		r.CPU = max(0, r.CPU-time.Duration(t.setUp.Nano()))
		r.Disturbed = r.Disturbed || r.Wall > t.limits.Wall && heldUp(t.delay, r.Wall)
		return r, t.script.failure()
	}
}

// peek waits for news of a task but leaves it to be collected, so that the
// dead can still be measured.
func peek(which, id, options int) (tid int, dead bool, err error) {
	const lastDeathCode = 3 // CLD_EXITED, CLD_KILLED and CLD_DUMPED come first.
	var info unix.Siginfo
	err = unix.Waitid(which, id, &info, unix.WEXITED|unix.WALL|unix.WNOWAIT|options, nil)
	return int((*[5]int32)(unsafe.Pointer(&info))[4]), info.Code <= lastDeathCode, err
}

// traced reports whether tid is a task of the entry.
func traced(tid int) bool {
	_, _, err := peek(unix.P_PID, tid, unix.WNOHANG)
	return tid > 0 && err == nil
}

func (t *tracer) handle(tid int, dead bool) {
	if dead {
		t.bury(tid)
		return
	}
	// If the task has been killed meanwhile, its death is left for the next peek.
	var info unix.Siginfo
	if unix.Waitid(unix.P_PID, tid, &info, unix.WSTOPPED|unix.WALL|unix.WNOHANG, nil) != nil || info.Signo == 0 {
		return
	}
	status := int((*[7]int32)(unsafe.Pointer(&info))[6])
	resume, signal, deliver := unix.PTRACE_CONT, syscall.Signal(status&0xff), syscall.Signal(0)
	switch event := status >> 8; event {
	case 0:
		t.noteSignal(signal)
		deliver = signal
	case unix.PTRACE_EVENT_STOP:
		t.adopt(tid) // A newborn may stop before its parent reports it.
		if signal != unix.SIGTRAP {
			resume = unix.PTRACE_LISTEN // It has been told to stop, and stays so.
		}
	case unix.PTRACE_EVENT_FORK, unix.PTRACE_EVENT_VFORK, unix.PTRACE_EVENT_CLONE:
		child, _ := unix.PtraceGetEventMsg(tid)
		t.adopt(int(child))
		if parent := t.tasks[tid]; parent != nil && event == unix.PTRACE_EVENT_VFORK {
			parent.lentTo = int(child)
		}
	case unix.PTRACE_EVENT_SECCOMP:
		t.mediate(tid)
	case unix.PTRACE_EVENT_EXIT:
		t.exiting(tid)
	}
	ptrace(resume, tid, 0, uintptr(deliver)) // This fails only for a task that has been killed.
}

// adopt enters a new task in the table.
func (t *tracer) adopt(tid int) {
	process := unix.Tgkill(tid, tid, 0) == nil
	if known := t.tasks[tid]; known != nil && !known.dead && known.process == process || !traced(tid) {
		return
	}
	t.tasks[tid] = &task{process: process}
	t.result.Forked = t.result.Forked || process
	if t.dying {
		unix.Kill(tid, unix.SIGKILL)
	}
	if len(t.tasks) <= t.limits.Processes {
		return
	}
	// Nothing reports that a zombie was reaped, or that exec changed a thread's id.
	for id := range t.tasks {
		if unix.Kill(id, 0) != nil {
			delete(t.tasks, id)
		}
	}
	if len(t.tasks) > t.limits.Processes {
		t.end(ProcessLimit)
	}
}

// exiting is the last moment at which a task has its memory.
func (t *tracer) exiting(tid int) {
	t.result.Memory = max(t.result.Memory, sizeField(t.sampler.read(tid, "status"), "VmHWM"))
	if task := t.tasks[tid]; task != nil {
		task.lentTo = 0
		if !task.process {
			delete(t.tasks, tid) // A thread that joins it may start another at once.
		}
	}
}

// bury measures a dead task and reaps it.
func (t *tracer) bury(tid int) {
	task, elapsed := t.tasks[tid], t.elapsed()
	again := task != nil && task.dead // An orphan comes back to the helper as its parent.
	if !again && elapsed > tick {
		t.delay += t.sampler.delay(tid)
	}
	if task == nil || !task.process {
		delete(t.tasks, tid)
	} else if !again {
		task.dead, task.lentTo = true, 0
		t.result.CPU += cpuTime(tid)
	}
	var status unix.WaitStatus
	var rusage unix.Rusage
	retry(func() (int, error) { return unix.Wait4(tid, &status, unix.WALL, &rusage) })
	t.result.Memory = max(t.result.Memory, ownPeak(&rusage))
	if status.Signal() == unix.SIGKILL {
		t.noteSignal(unix.SIGKILL)
	}
	if tid == t.first {
		t.first, t.result.Wall = 0, elapsed
		t.result.setStatus(status)
		t.end(Exited)
	}
}

func (t *tracer) noteSignal(signal syscall.Signal) {
	switch signal {
	case unix.SIGXFSZ: // A tracer sees it even where the entry ignores it.
		t.end(OutputLimit)
	case unix.SIGKILL, unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT:
		t.result.Disturbed = t.result.Disturbed || !t.dying && !t.sent[signal]
	}
}

func (t *tracer) kill(reason Ending) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.end(reason)
}

func (t *tracer) end(reason Ending) {
	if !t.dying {
		t.dying, t.result.Ending = true, reason
	}
	for tid, task := range t.tasks {
		if task.process && !task.dead {
			unix.Kill(tid, unix.SIGKILL)
		}
	}
}

func (t *tracer) elapsed() time.Duration {
	var now unix.Timespec
	unix.ClockGettime(unix.CLOCK_MONOTONIC, &now)
	return time.Duration(now.Nano() - t.began.Nano())
}
