//go:build linux && (amd64 || arm64)

package sandbox

import (
	"bytes"
	"os"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// socketPairCost is about the most that the buffers of two sockets can hold.
const socketPairCost = 512 << 10

// mediate rules on a system call that the filter has referred to the tracer.
// It trusts only registers, since another thread can change memory meanwhile.
func (t *tracer) mediate(tid int) {
	var regs unix.PtraceRegs
	if unix.PtraceGetRegs(tid, &regs) != nil {
		return // It has been killed.
	}
	number, args := systemCall(&regs)
	first := int(int32(args[0]))
	var err error
	switch number {
	case unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO:
		signal := args[1]
		if number == unix.SYS_TGKILL || number == unix.SYS_RT_TGSIGQUEUEINFO {
			signal = args[2]
		}
		t.sent[uint32(signal)%uint32(len(t.sent))] = true
		if t.owns(first) {
			return
		}
		if zombie := t.tasks[first]; zombie == nil || unix.Kill(first, 0) != nil {
			err = unix.ESRCH
		}
	case unix.SYS_MMAP:
		t.grant(args[1])
		return
	case unix.SYS_SOCKETPAIR:
		t.grant(socketPairCost)
		return
	case unix.SYS_FCHMOD:
		err = t.chmod(procPath(tid, "fd/"+strconv.Itoa(first)), args[1])
	case unix.SYS_FCHMODAT:
		err = t.chmod(tracedPath(tid, first, args[1]), args[2])
	default: // The old chmod, which only some processors have.
		err = t.chmod(tracedPath(tid, unix.AT_FDCWD, args[0]), args[1])
	}
	errno, _ := err.(unix.Errno)
	if skipCall(tid, &regs, -uint64(errno)) != nil {
		unix.Kill(tid, unix.SIGKILL)
	}
}

// owns reports whether target, as kill(2) understands it, lies wholly within the entry.
func (t *tracer) owns(target int) bool {
	if target >= -1 {
		return target == 0 || traced(target)
	}
	// A group never spans sessions, and the entry shares none with an outsider.
	for tid, task := range t.tasks {
		if group, err := unix.Getpgid(tid); err == nil && group == -target && task.process && !task.dead {
			return true
		}
	}
	return false
}

// grant accounts for memory that can be held without being resident in any
// process. Nothing reports its release, so the limit is on the total granted.
func (t *tracer) grant(size uint64) {
	if size > uint64(t.limits.Memory-t.unseen) {
		t.end(MemoryLimit)
		return
	}
	t.unseen += int64(size)
}

// chmod changes a mode on the entry's behalf, if the file is in its scratch
// space. Landlock would let it change any file of the same user.
func (t *tracer) chmod(path string, mode uint64) error {
	fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	if real, _ := os.Readlink(ownFD(fd)); !strings.HasPrefix(real, t.space.path+"/") {
		return unix.EPERM
	}
	return unix.Chmod(ownFD(fd), uint32(mode)&0o777)
}

// tracedPath returns the helper's name for a path that a task has passed
// together with dir, or "" if it cannot be read.
func tracedPath(tid, dir int, address uint64) string {
	buffer := make([]byte, unix.PathMax)
	memory, err := os.Open(procPath(tid, "mem"))
	if err != nil {
		return ""
	}
	defer memory.Close()
	n, _ := memory.ReadAt(buffer, int64(address)) // A short read may still hold the whole string.
	name, _, whole := bytes.Cut(buffer[:n], []byte{0})
	switch path := string(name); {
	case !whole || path == "":
		return ""
	case strings.HasPrefix(path, "/proc/self/"): // The C library uses this for a chmod that follows no link.
		return procPath(tid, strings.TrimPrefix(path, "/proc/self/"))
	case path[0] == '/':
		return path
	case dir == unix.AT_FDCWD:
		return procPath(tid, "cwd/"+path)
	default:
		return procPath(tid, "fd/"+strconv.Itoa(dir)+"/"+path)
	}
}
