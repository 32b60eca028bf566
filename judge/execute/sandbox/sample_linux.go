//go:build linux && (amd64 || arm64)

package sandbox

import (
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"
)

func (t *tracer) sample() usage {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.executed = t.executed || t.proc.hasExecuted(t.first)
	if t.dying || !t.executed {
		return usage{}
	}
	use := usage{cpu: t.result.CPU - time.Duration(t.setUp.Nano()), wall: t.elapsed()}
	for pid := range t.processes {
		use.cpu += cpuTime(pid)
	}
	if use.cpu != t.lastCPU {
		t.lastCPU, t.idleSamples = use.cpu, 0
	} else {
		t.idleSamples++
	}
	// An entry that has not run has changed nothing. Yet a sum needs two samples,
	// and a core without a timer tick reports CPU time late, so two in ten are taken.
	use.idle = t.idleSamples%10 > 1
	if use.idle {
		return use
	}
	if use.wall-t.surveyed > 5*tick {
		t.surveyed = use.wall
		t.demand.survey(t.taskTimes())
	}
	inParent := make(map[int]bool) // Children of vfork, whose memory is counted as their parents'.
	for _, task := range t.tasks {
		inParent[task.vforkChild] = true
	}
	var footprints []footprint
	for pid := range t.processes {
		if !inParent[pid] {
			footprints = append(footprints, t.proc.footprint(pid))
		}
	}
	t.result.Memory = t.peakMemory(footprints)
	use.memory = t.result.Memory
	if !t.space.tmpfs {
		use.deletedPages = t.deletedPages(footprints)
	}
	return use
}

func (t *tracer) taskTimes() (times []taskTime) {
	for tid, task := range t.tasks {
		if !task.dead {
			// The state comes first, so that a task that is found asleep has all its waiting counted.
			stat := parseStat(t.proc.read(tid, "task/"+strconv.Itoa(tid)+"/stat"))
			times = append(times, taskTime{tid, t.proc.runnable(tid), len(stat) > 0 && stat[0] != "R", task.process && stat.field(statThreads) > 1})
		}
	}
	return times
}

// peakMemory returns the highest use of memory up to this sample.
func (t *tracer) peakMemory(footprints []footprint) int64 {
	peak, sum := t.result.Memory, int64(0)
	for _, p := range footprints {
		peak, sum = max(peak, p.peak, p.total), sum+p.total
	}
	// Counting buffers, and shared pages once, is slow and holds up the entry. So
	// it waits until it could decide the verdict, or raise the peak by an eighth.
	nearLimit := sum+t.buffers.bytes() > t.limits.Memory
	if nearLimit || sum > peak+peak/8 {
		sum = 0
		for _, p := range footprints {
			sum += t.proc.share(p)
		}
	} else {
		sum = min(sum, peak)
	}
	if nearLimit && t.buffers.bytes() > 0 {
		sum += min(t.buffers.bytes(), t.openBuffers().bytes())
	}
	// Shares shift while they are read, so a sum counts only if two samples agree.
	peak, t.lastSum = max(peak, min(sum, t.lastSum)), sum
	return peak
}

// openBuffers counts the pipes and sockets that are open. A named pipe counts
// for the rest of the run, since opening it again is not referred to the tracer.
func (t *tracer) openBuffers() buffers {
	inodes := map[uint32]map[uint64]bool{unix.S_IFIFO: {}, unix.S_IFSOCK: {}}
	for tid := range t.tasks { // A thread may have descriptors of its own.
		err := openFiles(tid, func(_ string, stat *unix.Stat_t) {
			if set := inodes[stat.Mode&unix.S_IFMT]; set != nil {
				set[stat.Ino] = true
			}
		})
		if os.IsPermission(err) && sizeField(t.proc.read(tid, "status"), "VmHWM") > 0 {
			return t.buffers // It is alive, and runs a file that nobody may read.
		}
	}
	open := buffers{int64(len(inodes[unix.S_IFIFO])), t.buffers.namedPipes, int64(len(inodes[unix.S_IFSOCK]))}
	if t.space.tmpfs { // The level Namespaces, where some may be in transit.
		open.pipes, open.sockets = max(open.pipes, min(open.pipes+t.passed, t.buffers.pipes)), max(open.sockets, socketsInNamespace())
	}
	return open
}

// deletedPages sums the open files of the scratch space that have no name.
func (t *tracer) deletedPages(footprints []footprint) (sum int64) {
	seen := make(map[uint64]bool)
	for _, p := range footprints {
		openFiles(p.tid, func(path string, stat *unix.Stat_t) {
			if isRegular(stat) && stat.Nlink == 0 && !seen[stat.Ino] && t.space.holds(path) {
				seen[stat.Ino] = true
				sum += pagesFor(stat.Size)
			}
		})
	}
	return sum
}

// A procReader reads about tasks in /proc. It is its own buffer.
type procReader [8 << 10]byte

// read returns a file about a task, or nothing if the task has gone. The bytes
// are valid until the next call.
func (p *procReader) read(tid int, name string) []byte {
	fd, err := unix.Open(procPath(tid, name), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	n, _ := descriptor(fd).Read(p[:])
	return p[:n]
}

func procPath(tid int, name string) string { return "/proc/" + strconv.Itoa(tid) + "/" + name }

// A footprint is the memory of one process.
type footprint struct {
	tid                 int // A living thread of it.
	peak, total, tables int64
}

func (p *procReader) footprint(pid int) footprint {
	tid, status := pid, p.read(pid, "status")
	if sizeField(status, "VmHWM") == 0 {
		// A leader that has exited shows no memory, though other threads may run on.
		threads, _ := os.ReadDir(procPath(pid, "task"))
		for i := 0; i < len(threads) && sizeField(status, "VmHWM") == 0; i++ {
			tid, _ = strconv.Atoi(threads[i].Name())
			status = p.read(tid, "status")
		}
	}
	tables := sizeField(status, "VmPTE")
	return footprint{tid, sizeField(status, "VmHWM"), sizeField(status, "VmRSS") + sizeField(status, "VmSwap") + tables, tables}
}

// share returns the memory of a process with only its share of shared pages.
func (p *procReader) share(f footprint) int64 {
	rollup := p.read(f.tid, "smaps_rollup")
	if len(rollup) == 0 { // It has exited, or it runs a file that nobody may read.
		return p.footprint(f.tid).total
	}
	return sizeField(rollup, "Pss") + sizeField(rollup, "SwapPss") + f.tables
}

func (p *procReader) hasExecuted(pid int) bool {
	const forkedWithoutExec = 0x40
	return parseStat(p.read(pid, "stat")).field(statFlags)&forkedWithoutExec == 0
}

// runnable returns for how long a task has had a CPU or waited for one.
func (p *procReader) runnable(tid int) time.Duration {
	ran, waited := parseSchedstat(p.read(tid, "schedstat"))
	return ran + waited
}

// openFiles calls visit with each file that a task has open, and its path in /proc.
func openFiles(tid int, visit func(path string, stat *unix.Stat_t)) error {
	dir := procPath(tid, "fd/")
	fds, err := os.ReadDir(dir)
	for _, fd := range fds {
		var stat unix.Stat_t
		if unix.Stat(dir+fd.Name(), &stat) == nil {
			visit(dir+fd.Name(), &stat)
		}
	}
	return err
}

// cpuTime returns the time that all threads of a process have used, to the nanosecond.
func cpuTime(pid int) time.Duration {
	const schedulerClock = 2
	var used unix.Timespec
	unix.ClockGettime(int32(^pid<<3|schedulerClock), &used)
	return time.Duration(used.Nano())
}
