//go:build linux && (amd64 || arm64)

package sandbox

import (
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A tracer is a processTree whose every task, process or thread, the helper
// traces. A task's id cannot be reused until the tracer has reaped it, which
// happens under the lock, so a living task in the table is safe to signal.
type tracer struct {
	limits Limits
	space  *scratch
	script script
	first  int
	// The child writes these just before exec: its CPU time and the monotonic clock.
	setUp, began unix.Timespec

	mu          sync.Mutex
	proc        procReader
	tasks       map[int]*task
	mostTasks   int
	result      Result // Until the end, CPU covers only the dead.
	dying       bool   // Whether everything is being killed.
	executed    bool   // Whether the first process is known to have left the helper's memory.
	lastSum     int64  // The memory of all processes at the last sample.
	lastCPU     time.Duration
	idleSamples int // For how many samples that has not changed.
	demand      demand
	surveyed    time.Duration // When demand was last told of every task.

	sent       [32]bool      // The signals that the entry may have sent to itself.
	stackFault bool          // Whether a task has faulted at the end of its stack.
	queued     int           // Real-time signals and timers so far.
	buffers    buffers       // At least those that are open.
	passed     int64         // Descriptors sent over sockets since all were last seen to have arrived.
	shared     uint64        // Bytes of shared anonymous mappings so far.
	mapping    map[int]int64 // The bytes that tasks are asking for at this moment.
}

type task struct {
	process    bool // Whether it leads a thread group.
	dead       bool // A dead process takes up an id until its parent reaps it.
	vforkChild int  // The child for which it waits, and which uses its memory meanwhile.
}

// buffers counts the kernel's objects in which an entry can keep data.
type buffers struct{ pipes, namedPipes, sockets int64 }

func (b buffers) plus(c buffers) buffers {
	return buffers{b.pipes + c.pipes, b.namedPipes + c.namedPipes, b.sockets + c.sockets}
}

// bytes returns about the most that they can hold.
func (b buffers) bytes() int64 { return (b.pipes+b.namedPipes)*16*pageSize + b.sockets*(256<<10) }

// processes iterates over the living processes.
func (t *tracer) processes(yield func(pid int) bool) {
	for pid, task := range t.tasks {
		if task.process && !task.dead && !yield(pid) {
			return
		}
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
	for pid := range t.processes {
		unix.Kill(pid, unix.SIGKILL)
	}
}

func (t *tracer) elapsed() time.Duration {
	var now unix.Timespec
	unix.ClockGettime(unix.CLOCK_MONOTONIC, &now)
	return time.Duration(now.Nano() - t.began.Nano())
}

func (t *tracer) wait() (r Result, err error) {
	const lastDeathCode = 3 // CLD_EXITED, CLD_KILLED and CLD_DUMPED come first.
	var meter turnMeter
	defer func() { r.Partners = append(r.Partners, meter.stop()) }()
	for ; ; meter.turn() {
		// This leaves the dead unreaped, so that they can still be measured.
		info, err := waitid(unix.P_ALL, 0, unix.WEXITED|unix.WNOWAIT)
		if err == unix.ECHILD {
			return t.finalResult(), t.script.failure()
		} else if err != nil && err != unix.EINTR {
			return Result{}, err
		}
		t.mu.Lock()
		if tid := int(int32(info.subject)); err == nil && info.code <= lastDeathCode {
			t.reap(tid)
		} else if err == nil {
			t.handleStop(tid)
		}
		t.mu.Unlock()
	}
}

func (t *tracer) finalResult() Result {
	t.mu.Lock()
	defer t.mu.Unlock()
	r := t.result
	r.mostTasks = t.mostTasks
	r.Waited = t.demand.atLeast(t.mostTasks) - r.CPU // While the entry had a CPU, it waited only for itself.
	r.CPU = max(0, r.CPU-time.Duration(t.setUp.Nano()))
	return r
}

func (t *tracer) handleStop(tid int) {
	const afterCall = unix.SIGTRAP | 0x80
	info, err := waitid(unix.P_PID, tid, unix.WSTOPPED|unix.WNOHANG)
	if err != nil || info.signal == 0 {
		return // It has been killed meanwhile, and its death comes next.
	}
	resume, signal, deliver := unix.PTRACE_CONT, syscall.Signal(info.status&0xff), syscall.Signal(0)
	switch event := info.status >> 8; event {
	case 0:
		if signal != afterCall {
			t.noteSignal(tid, signal)
			deliver = signal
		} else if call, _ := stoppedCall(tid); call.result == -int64(unix.ENOMEM) {
			t.result.Refused = max(t.result.Refused, t.mapping[tid])
		}
		delete(t.mapping, tid)
	case unix.PTRACE_EVENT_STOP:
		t.register(tid) // A new task may stop before its parent reports it.
		if signal != unix.SIGTRAP {
			resume = unix.PTRACE_LISTEN // It has been told to stop, and stays so.
		}
	case unix.PTRACE_EVENT_FORK, unix.PTRACE_EVENT_VFORK, unix.PTRACE_EVENT_CLONE:
		child, _ := unix.PtraceGetEventMsg(tid)
		t.register(int(child))
		if event == unix.PTRACE_EVENT_VFORK {
			t.setVforkChild(tid, int(child))
		}
	case unix.PTRACE_EVENT_VFORK_DONE:
		t.setVforkChild(tid, 0)
	case unix.PTRACE_EVENT_SECCOMP:
		t.mediate(tid)
		if t.mapping[tid] > 0 {
			resume = unix.PTRACE_SYSCALL
		}
	case unix.PTRACE_EVENT_EXIT: // This is the last moment at which it has its memory.
		t.result.Memory = max(t.result.Memory, sizeField(t.proc.read(tid, "status"), "VmHWM"))
		t.setVforkChild(tid, 0)
		if task := t.tasks[tid]; task != nil && !task.process {
			delete(t.tasks, tid) // A thread that joins it may start another at once.
			t.demand.note(tid, 0)
		}
	}
	ptrace(resume, tid, 0, uintptr(deliver)) // This fails only for a task that has been killed.
}

func (t *tracer) setVforkChild(tid, child int) {
	if task := t.tasks[tid]; task != nil {
		task.vforkChild = child
	}
}

// register enters a new task in the table.
func (t *tracer) register(tid int) {
	process := unix.Tgkill(tid, tid, 0) == nil
	if known := t.tasks[tid]; known != nil && !known.dead && known.process == process || !traced(tid) {
		return
	}
	t.tasks[tid] = &task{process: process}
	t.result.Forked = t.result.Forked || process
	if t.dying {
		unix.Kill(tid, unix.SIGKILL)
	}
	if len(t.tasks) <= min(t.mostTasks, t.limits.Processes) {
		return
	}
	// Nothing reports that a zombie was reaped, or that exec changed a thread's id.
	for id := range t.tasks {
		if unix.Kill(id, 0) != nil {
			delete(t.tasks, id)
		}
	}
	t.mostTasks = max(t.mostTasks, len(t.tasks))
	if len(t.tasks) > t.limits.Processes {
		t.end(ProcessLimit)
	}
}

// reap measures a dead task and removes it.
func (t *tracer) reap(tid int) {
	task, elapsed := t.tasks[tid], t.elapsed()
	again := task != nil && task.dead // An orphan comes back to the helper as its parent.
	if !again && elapsed > tick {
		t.demand.ended(tid, t.proc.runnable(tid))
	}
	if task == nil || !task.process {
		delete(t.tasks, tid)
	} else if !again {
		task.dead, task.vforkChild = true, 0
		t.result.CPU += cpuTime(tid)
	}
	var status unix.WaitStatus
	var rusage unix.Rusage
	retry(func() (int, error) { return unix.Wait4(tid, &status, unix.WALL, &rusage) })
	t.result.Memory = max(t.result.Memory, ownPeak(&rusage))
	if status.Signaled() && !t.dying {
		t.result.Interrupted = t.result.Interrupted || status.Signal() == unix.SIGKILL && !t.sent[unix.SIGKILL]
		t.result.StackOverflow = t.stackFault
	}
	if tid == t.first {
		t.first, t.result.Wall = 0, elapsed
		t.result.setStatus(status)
		t.end(Exited)
	}
}

// noteSignal looks at a signal that is about to be delivered, even if the entry ignores it.
func (t *tracer) noteSignal(tid int, signal syscall.Signal) {
	const (
		fromKill, fromQueue, fromTkill = 0, -1, -6 // Values of si_code. Timers and the kernel have others.
		redZone                        = 64 << 10
	)
	info, err := ptraceGet[siginfo](unix.PTRACE_GETSIGINFO, tid)
	if err != nil || t.dying {
		return
	}
	switch signal {
	case unix.SIGXFSZ:
		t.end(OutputLimit)
	case unix.SIGSEGV:
		call, _ := stoppedCall(tid)
		t.stackFault = t.stackFault || info.code > 0 && info.subject+redZone-call.stackPointer < uint64(t.limits.Stack)
	case unix.SIGTERM, unix.SIGINT, unix.SIGHUP, unix.SIGQUIT, unix.SIGSTOP:
		byProcess := info.code == fromKill || info.code == fromQueue || info.code == fromTkill
		t.result.Interrupted = t.result.Interrupted || byProcess && !t.sent[signal]
	}
}

const traceOptions = unix.PTRACE_O_EXITKILL | unix.PTRACE_O_TRACEEXIT | unix.PTRACE_O_TRACESECCOMP | unix.PTRACE_O_TRACESYSGOOD |
	unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACEVFORKDONE | unix.PTRACE_O_TRACECLONE

// syscallInfo is the kernel's ptrace_syscall_info.
type syscallInfo struct {
	_            [2]uint64
	stackPointer uint64
	result       int64 // After a call.
	args         [6]uint64
	referral     referral
}

// siginfo is the kernel's siginfo_t.
type siginfo struct {
	signal, _, code, _ int32
	subject            uint64 // The address of a fault, or a child's id in the low half.
	status             int32
	_                  [100]byte
}

func ptrace(request, tid int, address, data uintptr) error {
	_, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), address, data, 0, 0)
	return errorOf(errno)
}

// ptraceGet returns what request reports about a stopped task.
func ptraceGet[T any](request, tid int) (*T, error) {
	value := new(T)
	_, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, uintptr(request), uintptr(tid), unsafe.Sizeof(*value), uintptr(unsafe.Pointer(value)), 0, 0)
	return value, errorOf(errno)
}

func stoppedCall(tid int) (*syscallInfo, error) {
	return ptraceGet[syscallInfo](unix.PTRACE_GET_SYSCALL_INFO, tid)
}

func errorOf(errno unix.Errno) error {
	if errno == 0 {
		return nil
	}
	return errno
}

func waitid(which, id, options int) (info siginfo, err error) {
	err = unix.Waitid(which, id, (*unix.Siginfo)(unsafe.Pointer(&info)), options|unix.WALL, nil)
	return info, err
}

// traced reports whether tid is a task of the entry.
func traced(tid int) bool {
	_, err := waitid(unix.P_PID, tid, unix.WEXITED|unix.WNOWAIT|unix.WNOHANG)
	return tid > 0 && err == nil
}
