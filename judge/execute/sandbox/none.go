package sandbox

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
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
