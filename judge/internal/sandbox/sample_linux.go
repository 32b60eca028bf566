//go:build linux && (amd64 || arm64)

package sandbox

import (
	"bytes"
	"os"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sys/unix"
)

// A sampler reads about tasks in /proc.
type sampler struct {
	buffer   [8 << 10]byte
	executed bool  // Whether the first process has left the helper's memory.
	previous int64 // The last sum over several processes.
}

func (t *tracer) sample() usage {
	t.mu.Lock()
	defer t.mu.Unlock()
	s := &t.sampler
	if s.executed = s.executed || s.hasExecuted(t.first); t.dying || !s.executed {
		return usage{}
	}
	borrowing := make(map[int]bool)
	for _, task := range t.tasks {
		if task.lentTo != 0 && !s.hasExecuted(task.lentTo) {
			borrowing[task.lentTo] = true
		}
	}
	use := usage{cpu: t.result.CPU - time.Duration(t.setUp.Nano()), wall: t.elapsed()}
	var prints []footprint
	for pid, task := range t.tasks {
		if task.process && !task.dead {
			use.cpu += cpuTime(pid)
			if !borrowing[pid] {
				prints = append(prints, s.footprint(pid))
			}
		}
	}
	t.result.Memory = s.peak(t.result.Memory, t.limits.Memory, prints)
	use.memory = t.result.Memory
	if !t.space.tmpfs {
		use.deleted = deletedBytes(prints, t.space.path)
	}
	return use
}

// A footprint is the memory of one process.
type footprint struct {
	tid            int // A living thread of it.
	peak, resident int64
	tables, swap   int64
}

func (s *sampler) footprint(pid int) footprint {
	tid, status := pid, s.read(pid, "status")
	if sizeField(status, "VmHWM") == 0 {
		// A leader that has exited shows no memory, though other threads may run on.
		threads, _ := os.ReadDir(procPath(pid, "task"))
		for i := 0; i < len(threads) && sizeField(status, "VmHWM") == 0; i++ {
			tid, _ = strconv.Atoi(threads[i].Name())
			status = s.read(tid, "status")
		}
	}
	return footprint{tid, sizeField(status, "VmHWM"), sizeField(status, "VmRSS"), sizeField(status, "VmPTE"), sizeField(status, "VmSwap")}
}

// peak returns the highest use of memory, given the highest before this sample.
func (s *sampler) peak(peak, limit int64, prints []footprint) int64 {
	var sum int64
	for _, p := range prints {
		whole := p.resident + p.tables + p.swap
		peak, sum = max(peak, p.peak, whole), sum+whole
	}
	// Counting shared pages once is slow, and holds up the entry's page faults. So it
	// waits until it could decide the verdict, or raise the peak by an eighth.
	if sum <= min(limit, peak+peak/8) {
		sum = min(sum, peak)
	} else {
		sum = 0
		for _, p := range prints {
			if rollup := s.read(p.tid, "smaps_rollup"); len(rollup) > 0 {
				sum += sizeField(rollup, "Pss") + sizeField(rollup, "SwapPss") + p.tables
			} else { // It has exited, or it runs a file that nobody may read.
				p = s.footprint(p.tid)
				sum += p.resident + p.tables + p.swap
			}
		}
	}
	// Shares shift while they are read, so a sum counts only if two samples agree.
	peak, s.previous = max(peak, min(sum, s.previous)), sum
	return peak
}

// deletedBytes sums the open files of the scratch space that have no name.
func deletedBytes(prints []footprint, space string) (sum int64) {
	seen := make(map[uint64]bool)
	for _, p := range prints {
		dir := procPath(p.tid, "fd/")
		fds, _ := os.ReadDir(dir)
		for _, fd := range fds {
			var stat unix.Stat_t
			if unix.Stat(dir+fd.Name(), &stat) != nil || !isRegular(&stat) || stat.Nlink > 0 || seen[stat.Ino] {
				continue
			}
			if path, _ := os.Readlink(dir + fd.Name()); strings.HasPrefix(path, space+"/") {
				seen[stat.Ino] = true
				sum += stat.Size
			}
		}
	}
	return sum
}

func (s *sampler) hasExecuted(pid int) bool {
	const forkedWithoutExec = 0x40
	return parseStat(s.read(pid, "stat")).field(statFlags)&forkedWithoutExec == 0
}

// delay returns how long a task has waited for a CPU.
func (s *sampler) delay(tid int) time.Duration {
	var nanoseconds int64
	if fields := bytes.Fields(s.read(tid, "schedstat")); len(fields) > 1 {
		nanoseconds, _ = strconv.ParseInt(string(fields[1]), 10, 64)
	}
	return time.Duration(nanoseconds)
}

// read returns a file about a task, or nothing if the task has gone. The bytes
// are valid until the next call.
func (s *sampler) read(tid int, name string) []byte {
	fd, err := unix.Open(procPath(tid, name), unix.O_RDONLY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil
	}
	defer unix.Close(fd)
	n, _ := descriptor(fd).Read(s.buffer[:])
	return s.buffer[:n]
}

func procPath(tid int, name string) string { return "/proc/" + strconv.Itoa(tid) + "/" + name }

// cpuTime returns the time that all threads of a process have used, to the nanosecond.
func cpuTime(pid int) time.Duration {
	const schedulerClock = 2
	var used unix.Timespec
	unix.ClockGettime(int32(^pid<<3|schedulerClock), &used)
	return time.Duration(used.Nano())
}
