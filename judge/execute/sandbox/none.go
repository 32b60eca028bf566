package sandbox

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// noJail is level None. It needs nothing beyond POSIX. Root's entries run as
// another user, so that the permissions of files hold for them.
type noJail struct {
	space  *scratch
	mounts *pathMounts // Nil if there is no other user, or no way to make one.
}

func newNoJail(s *scratch) (jail, error) {
	j := noJail{space: s}
	adoptOrphans()
	if os.Geteuid() != 0 {
		return j, nil
	}
	// No account has the first id, and no two boxes share it. The second is for
	// containers, which may have only 65,536.
	for _, id := range []int{2_100_000_000 + os.Getpid(), 65_000 + os.Getpid()%500} {
		if unix.Fchownat(s.fd, workName, id, id, 0) == nil && unix.Fchown(s.fd, 0, id) == nil {
			s.owner, j.mounts = id, newPathMounts()
			forbidNewPrivileges()
			return j, s.reset()
		}
	}
	return nil, errors.New("entries must not run as root, and root cannot become another user here: start mazejudge as an ordinary user")
}

// prepareView fails if the entry's user cannot reach what the job needs, which
// would otherwise look like the entry's own failure.
func (j noJail) prepareView(r *request) error {
	if j.space.owner == 0 {
		return nil
	}
	if j.mounts != nil {
		if err := j.mounts.open(r, j.space.path); err != nil {
			return err
		}
	}
	for _, path := range append(r.Read, j.space.path) {
		real, err := filepath.EvalSymlinks(path)
		if err != nil {
			continue
		}
		closed := cmp.Or(closedFolderAbove(path), closedFolderAbove(real))
		if path != j.space.path && !othersMay(0o4, real) {
			closed = real
		}
		if closed != "" {
			return fmt.Errorf("under root, entries run as another user, who needs %s, but %s is closed to others: open it, or use a copy elsewhere", path, closed)
		}
	}
	return nil
}

// close frees the scratch space to be removed.
func (j noJail) close() {
	if j.mounts != nil {
		j.mounts.close() // If it fails, the judge or the next Open removes the space.
	}
}

// closedFolderAbove returns the first folder on the way to path that other users cannot enter, or "".
func closedFolderAbove(path string) (closed string) {
	for dir := filepath.Dir(path); dir != "/"; dir = filepath.Dir(dir) {
		if !othersMay(0o1, dir) {
			closed = dir
		}
	}
	return closed
}

// othersMay reports whether other users have a permission on path. Nothing forbids a missing one.
func othersMay(permission fs.FileMode, path string) bool {
	info, err := os.Stat(path)
	return err != nil || info.Mode()&permission != 0
}

func (j noJail) start(r *request, fds []int) (processTree, error) {
	s := j.space
	// Go runs no code of ours between fork and exec, so the helper takes on the
	// limits itself, and the entry inherits them.
	for resource, value := range map[int]int64{unix.RLIMIT_STACK: r.Limits.Stack, unix.RLIMIT_FSIZE: s.bytes + 1, unix.RLIMIT_CORE: 0} {
		if err := setSoftLimit(resource, value); err != nil {
			return nil, fmt.Errorf("setting limits: %w", err)
		}
	}
	defer setSoftLimit(unix.RLIMIT_FSIZE, unlimited)
	attr := &syscall.ProcAttr{Dir: s.workPath(), Env: r.Env, Sys: &syscall.SysProcAttr{Setpgid: true}}
	if s.owner != 0 {
		attr.Sys.Credential = &syscall.Credential{Uid: uint32(s.owner), Gid: uint32(s.owner)}
	}
	for _, fd := range fds {
		attr.Files = append(attr.Files, uintptr(fd))
	}
	g := &group{began: time.Now(), maxTasks: r.Limits.Processes}
	g.counted = g.began
	var err error
	g.id, err = syscall.ForkExec(r.Argv[0], r.Argv, attr)
	if errno := syscall.Errno(0); errors.As(err, &errno) {
		return nil, execError(errno)
	}
	if err == nil && len(r.Processors) > 0 {
		moveTo(g.id, r.Processors)
	}
	return g, err
}

// A group is a processTree that is known only by its process group.
type group struct {
	id       int
	began    time.Time
	maxTasks int

	mu       sync.Mutex
	result   Result
	over     bool
	counted  time.Time     // When the group was last listed.
	runnable time.Duration // For how long some process wanted a CPU.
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
	r.Waited, r.StackOverflow = g.runnable-r.CPU, r.Signal == unix.SIGSEGV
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
	if all.runnable {
		g.runnable += since
	}
	g.result.CPU = max(g.result.CPU, all.cpu)
	g.result.Forked = g.result.Forked || len(members) > 1
	g.result.mostTasks = max(g.result.mostTasks, len(members))
	if all.threads > g.maxTasks {
		g.end(ProcessLimit)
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
	runnable bool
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
		members = append(members, member{ticks * 10 * time.Millisecond, s.field(statResident) * pageSize, int(s.field(statThreads)), s[0] == "R"})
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
		members = append(members, member{time.Duration(seconds * float64(time.Second)), kib << 10, 1, f[1][0] == 'R'})
	}
	return members
}
