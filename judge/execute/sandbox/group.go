package sandbox

import (
	"bytes"
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

// A group is a processTree that is known only by its process group.
type group struct {
	id       int
	began    time.Time
	maxTasks int

	mu      sync.Mutex
	result  Result
	over    bool
	counted time.Time // When the group was last listed.
	// Two measures of how long some thread wanted a CPU. The first misses brief waits, and the second brief processes.
	runnable time.Duration
	demand   demand
}

func (g *group) wait() (Result, error) {
	var status unix.WaitStatus
	var rusage unix.Rusage
	var err error
	for pid := 0; pid != g.id && err == nil; { // The others are orphans.
		pid, err = retry(func() (int, error) { return unix.Wait4(-1, &status, 0, &rusage) })
	}
	wall := time.Since(g.began)
	g.mu.Lock()
	defer g.mu.Unlock()
	g.over = true
	r := &g.result
	for unix.Kill(-g.id, unix.SIGKILL) == nil {
		r.Forked = r.Forked || r.Ending == Exited
		if len(listGroup(g.id)) == 0 {
			break // Only zombies are left.
		}
	}
	r.Forked = killOrphans() || r.Forked
	r.setStatus(status)
	r.Wall = wall
	r.CPU = max(r.CPU, cpuOf(&rusage))
	r.Memory = cmp.Or(max(r.Memory, ownPeak(&rusage)), int64(rusage.Maxrss)*maxrssUnit)
	r.Waited, r.StackOverflow = max(g.runnable, g.demand.chain)-r.CPU, r.Signal == unix.SIGSEGV
	r.Interrupted = r.Ending == Exited && r.Signal == unix.SIGKILL
	return *r, err
}

func (g *group) sample() usage {
	g.mu.Lock()
	defer g.mu.Unlock()
	// Listing a group reads about every process on the machine, so it gets rarer as a run goes on.
	if since := time.Since(g.counted); !g.over && since > min(time.Since(g.began)/4, 5*tick) {
		g.count(since)
	}
	return usage{cpu: g.result.CPU, wall: time.Since(g.began), memory: g.result.Memory}
}

func (g *group) count(since time.Duration) {
	g.counted = time.Now()
	var all member
	members := listGroup(g.id)
	for _, m := range members {
		all.cpu += m.cpu
		all.threads += m.threads
		all.runnable = all.runnable || m.runnable
		// A sum would count shared pages many times, and blame the entry for it.
		g.result.Memory = max(g.result.Memory, m.resident)
	}
	g.result.CPU = max(g.result.CPU, all.cpu)
	g.result.Forked = g.result.Forked || len(members) > 1
	g.result.mostTasks = max(g.result.mostTasks, len(members))
	if all.threads > g.maxTasks {
		g.end(ProcessLimit)
	} else if time.Since(g.began) > 5*tick {
		times, awake := listThreads(members)
		g.demand.survey(times)
		all.runnable = all.runnable || staysAwake(members, awake)
	}
	if all.runnable {
		g.runnable += since
	}
}

func (g *group) kill(reason Ending) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.end(reason)
}

func (g *group) end(reason Ending) {
	if !g.over {
		g.result.Ending = cmp.Or(g.result.Ending, reason)
		unix.Kill(-g.id, unix.SIGKILL)
	}
}

// A member is a living process of a process group.
type member struct {
	cpu      time.Duration
	resident int64 // Bytes.
	threads  int
	dir      string // In /proc, if there is one.
	runnable bool   // According to ps.
}

// An awakeThread wants a CPU. It keeps its value until it next sleeps.
type awakeThread struct {
	tid    int
	sleeps string
}

func listThreads(members []member) (times []taskTime, awake []awakeThread) {
	for _, m := range members {
		dirs, _ := filepath.Glob(m.dir + "/task/*")
		for _, dir := range dirs {
			tid, _ := strconv.Atoi(filepath.Base(dir))
			status, _ := os.ReadFile(dir + "/status")
			schedstat, err := os.ReadFile(dir + "/schedstat")
			asleep := !bytes.Contains(status, []byte("\nState:\tR"))
			if ran, waited := parseSchedstat(schedstat); err == nil {
				times = append(times, taskTime{tid, ran + waited, asleep, len(dirs) > 1 && filepath.Base(dir) == filepath.Base(m.dir)})
			}
			if !asleep {
				_, rest, _ := strings.Cut(string(status), "\nvoluntary_ctxt_switches:")
				sleeps, _, _ := strings.Cut(rest, "\n")
				awake = append(awake, awakeThread{tid, sleeps})
			}
		}
	}
	return times, awake
}

// staysAwake reports whether one of the threads wants a CPU for another
// millisecond. One that does so only now may be waiting for the caller.
func staysAwake(members []member, threads []awakeThread) bool {
	if len(threads) == 0 {
		return false
	}
	poll(nil, time.Millisecond) // A sleep that fails only makes the answer rougher.
	_, later := listThreads(members)
	return slices.ContainsFunc(later, func(t awakeThread) bool { return slices.Contains(threads, t) })
}

// listGroup lists a process group, from /proc where there is one and else from ps.
func listGroup(group int) (members []member) {
	paths, _ := filepath.Glob("/proc/[0-9]*")
	if len(paths) == 0 {
		return listGroupByPS(group)
	}
	for _, path := range paths {
		data, _ := os.ReadFile(path + "/stat")
		s := parseStat(data)
		if s.field(statGroup) != int64(group) || s[0] == "Z" && s.field(statThreads) <= 1 {
			continue
		}
		ticks := time.Duration(s.field(statCPU) + s.field(statCPU+1) + s.field(statCPU+2) + s.field(statCPU+3))
		members = append(members, member{cpu: ticks * 10 * time.Millisecond, resident: s.field(statResident) * pageSize, threads: int(s.field(statThreads)), dir: path})
	}
	return members
}

// A procStat is the fields of /proc/PID/stat that follow the command's name.
type procStat []string

// Fields of a procStat, numbered as in proc(5).
const (
	statGroup    = 5
	statFlags    = 9
	statCPU      = 14 // User and system time, then the same for children.
	statThreads  = 20
	statResident = 24
)

func parseStat(data []byte) procStat {
	return strings.Fields(string(data[bytes.LastIndexByte(data, ')')+1:]))
}

// field returns 0 for a process that has gone.
func (s procStat) field(number int) (value int64) {
	if number-3 < len(s) {
		value, _ = strconv.ParseInt(s[number-3], 10, 64)
	}
	return value
}

func listGroupByPS(group int) []member {
	out, _ := exec.Command("/bin/ps", "-A", "-o", "pgid=", "-o", "state=", "-o", "rss=", "-o", "time=").Output()
	var members []member
	for line := range strings.Lines(string(out)) {
		f := strings.Fields(line)
		if len(f) != 4 || f[0] != strconv.Itoa(group) || f[1][0] == 'Z' {
			continue
		}
		kib, _ := strconv.ParseInt(f[2], 10, 64)
		var seconds float64
		for part := range strings.SplitSeq(f[3], ":") {
			value, _ := strconv.ParseFloat(part, 64)
			seconds = seconds*60 + value
		}
		members = append(members, member{cpu: time.Duration(seconds * float64(time.Second)), resident: kib << 10, threads: 1, runnable: f[1][0] == 'R'})
	}
	return members
}
