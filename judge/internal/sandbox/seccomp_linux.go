//go:build linux && (amd64 || arm64)

package sandbox

import (
	"fmt"
	"unsafe"

	"golang.org/x/sys/unix"
)

// harmlessCalls reach only the entry itself, or files that the level guards.
// Left out are, among others, sockets, System V and POSIX IPC, keyrings, memfd,
// io_uring, inotify, pidfds, ptrace, mounts and namespaces. So are clone3 and
// openat2, whose flags a filter cannot see; libraries fall back from those.
func harmlessCalls() []uint32 {
	return append(oldHarmlessCalls(),
		// Descriptors.
		unix.SYS_READ, unix.SYS_WRITE, unix.SYS_READV, unix.SYS_WRITEV, unix.SYS_PREAD64, unix.SYS_PWRITE64,
		unix.SYS_PREADV, unix.SYS_PWRITEV, unix.SYS_PREADV2, unix.SYS_PWRITEV2, unix.SYS_LSEEK, unix.SYS_SENDFILE,
		unix.SYS_COPY_FILE_RANGE, unix.SYS_CLOSE, unix.SYS_CLOSE_RANGE, unix.SYS_DUP, unix.SYS_DUP3, unix.SYS_PIPE2,
		unix.SYS_PPOLL, unix.SYS_PSELECT6, unix.SYS_EPOLL_CREATE1, unix.SYS_EPOLL_CTL, unix.SYS_EPOLL_PWAIT,
		unix.SYS_EPOLL_PWAIT2, unix.SYS_EVENTFD2, unix.SYS_SIGNALFD4, unix.SYS_SENDTO, unix.SYS_RECVFROM,
		unix.SYS_RECVMSG, unix.SYS_SHUTDOWN, unix.SYS_GETSOCKNAME, unix.SYS_GETPEERNAME, unix.SYS_GETSOCKOPT,
		// Files.
		unix.SYS_OPENAT, unix.SYS_FSTAT, unix.SYS_NEWFSTATAT, unix.SYS_STATX, unix.SYS_STATFS, unix.SYS_FSTATFS,
		unix.SYS_FACCESSAT, unix.SYS_FACCESSAT2, unix.SYS_GETDENTS64, unix.SYS_GETCWD, unix.SYS_CHDIR, unix.SYS_FCHDIR,
		unix.SYS_MKDIRAT, unix.SYS_MKNODAT, unix.SYS_UNLINKAT, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_LINKAT,
		unix.SYS_SYMLINKAT, unix.SYS_READLINKAT, unix.SYS_TRUNCATE, unix.SYS_FTRUNCATE, unix.SYS_UMASK, unix.SYS_FLOCK,
		// Memory.
		unix.SYS_BRK, unix.SYS_MUNMAP, unix.SYS_MREMAP, unix.SYS_MPROTECT, unix.SYS_MADVISE, unix.SYS_MSYNC,
		unix.SYS_MINCORE, unix.SYS_MEMBARRIER,
		// Processes and threads.
		unix.SYS_EXECVE, unix.SYS_EXECVEAT, unix.SYS_EXIT, unix.SYS_EXIT_GROUP, unix.SYS_WAIT4, unix.SYS_WAITID,
		unix.SYS_FUTEX, unix.SYS_SET_TID_ADDRESS, unix.SYS_SET_ROBUST_LIST, unix.SYS_RSEQ, unix.SYS_SETSID,
		unix.SYS_SETPGID, unix.SYS_GETRLIMIT, unix.SYS_SETRLIMIT, unix.SYS_GETRUSAGE, unix.SYS_SCHED_YIELD,
		unix.SYS_SCHED_GETAFFINITY, unix.SYS_SCHED_GETPARAM, unix.SYS_SCHED_GETSCHEDULER,
		unix.SYS_SCHED_GET_PRIORITY_MAX, unix.SYS_SCHED_GET_PRIORITY_MIN, unix.SYS_GETPRIORITY, unix.SYS_GETCPU,
		// Identity, which cannot change without a capability.
		unix.SYS_GETPID, unix.SYS_GETPPID, unix.SYS_GETTID, unix.SYS_GETPGID, unix.SYS_GETSID, unix.SYS_GETUID,
		unix.SYS_GETEUID, unix.SYS_GETGID, unix.SYS_GETEGID, unix.SYS_GETRESUID, unix.SYS_GETRESGID, unix.SYS_GETGROUPS,
		unix.SYS_SETUID, unix.SYS_SETGID, unix.SYS_SETREUID, unix.SYS_SETREGID, unix.SYS_SETRESUID, unix.SYS_SETRESGID,
		unix.SYS_CAPGET, unix.SYS_UNAME, unix.SYS_SYSINFO, unix.SYS_GETRANDOM,
		// Signals and time.
		unix.SYS_RT_SIGACTION, unix.SYS_RT_SIGPROCMASK, unix.SYS_RT_SIGRETURN, unix.SYS_RT_SIGPENDING,
		unix.SYS_RT_SIGSUSPEND, unix.SYS_RT_SIGTIMEDWAIT, unix.SYS_SIGALTSTACK, unix.SYS_RESTART_SYSCALL,
		unix.SYS_NANOSLEEP, unix.SYS_CLOCK_NANOSLEEP, unix.SYS_CLOCK_GETTIME, unix.SYS_CLOCK_GETRES,
		unix.SYS_GETTIMEOFDAY, unix.SYS_TIMES, unix.SYS_GETITIMER, unix.SYS_SETITIMER, unix.SYS_TIMER_CREATE,
		unix.SYS_TIMER_SETTIME, unix.SYS_TIMER_GETTIME, unix.SYS_TIMER_GETOVERRUN, unix.SYS_TIMER_DELETE,
		unix.SYS_TIMERFD_CREATE, unix.SYS_TIMERFD_SETTIME, unix.SYS_TIMERFD_GETTIME,
	)
}

// policy returns the rule for each system call that exists at a level.
func policy(level Level) map[uint32]rule {
	const (
		whole     = 1<<32 - 1
		fionread  = 0x541b
		fionbio   = 0x5421
		fionclex  = 0x5450
		fioclex   = 0x5451
		forbidden = unix.CLONE_UNTRACED | unix.CLONE_PARENT | unix.CLONE_NEWNS | unix.CLONE_NEWUSER | unix.CLONE_NEWPID |
			unix.CLONE_NEWNET | unix.CLONE_NEWIPC | unix.CLONE_NEWUTS | unix.CLONE_NEWCGROUP
	)
	allow, refer := verdict(unix.SECCOMP_RET_ALLOW), verdict(unix.SECCOMP_RET_TRACE)
	deny, pretend := fail(unix.EPERM), fail(0)
	rules := make(map[uint32]rule)
	set := func(r rule, numbers ...uint32) {
		for _, number := range numbers {
			rules[number] = r
		}
	}
	set(allow, harmlessCalls()...)
	set(fail(unix.EACCES), unix.SYS_SOCKET)
	set(deny, unix.SYS_SETPRIORITY)
	set(pretend, unix.SYS_SETSOCKOPT, unix.SYS_FSYNC, unix.SYS_FDATASYNC, unix.SYS_FADVISE64)
	set(fail(unix.EOPNOTSUPP), unix.SYS_FALLOCATE, unix.SYS_SETXATTR, unix.SYS_LSETXATTR, unix.SYS_FSETXATTR,
		unix.SYS_GETXATTR, unix.SYS_LGETXATTR, unix.SYS_FGETXATTR, unix.SYS_LISTXATTR, unix.SYS_LLISTXATTR,
		unix.SYS_FLISTXATTR, unix.SYS_REMOVEXATTR, unix.SYS_LREMOVEXATTR, unix.SYS_FREMOVEXATTR)
	set(refer, unix.SYS_KILL, unix.SYS_TKILL, unix.SYS_TGKILL, unix.SYS_RT_SIGQUEUEINFO, unix.SYS_RT_TGSIGQUEUEINFO)
	set(argIs(0, whole, 0)(allow, deny), unix.SYS_PRLIMIT64, unix.SYS_SCHED_SETAFFINITY)
	set(argIs(3, unix.MAP_SHARED|unix.MAP_ANONYMOUS, unix.MAP_SHARED|unix.MAP_ANONYMOUS)(refer, allow), unix.SYS_MMAP)
	// A datagram socket could send to any named socket, even as half of a pair.
	set(argIs(0, whole, unix.AF_UNIX)(argIs(1, 0xf, unix.SOCK_STREAM, unix.SOCK_SEQPACKET)(refer, deny), deny), unix.SYS_SOCKETPAIR)
	// The tracer takes a vforked child to have no memory of its own.
	set(argIs(0, forbidden, 0)(argIs(0, unix.CLONE_VFORK|unix.CLONE_VM, unix.CLONE_VFORK)(deny, allow), deny), unix.SYS_CLONE)
	// Other commands send signals, take leases, grow pipes or change attributes.
	set(argIs(1, whole, unix.F_DUPFD, unix.F_DUPFD_CLOEXEC, unix.F_GETFD, unix.F_SETFD, unix.F_GETFL, unix.F_SETFL,
		unix.F_GETLK, unix.F_SETLK, unix.F_SETLKW, unix.F_OFD_GETLK, unix.F_OFD_SETLK, unix.F_OFD_SETLKW,
		unix.F_GETPIPE_SZ)(allow, fail(unix.EINVAL)), unix.SYS_FCNTL)
	set(argIs(1, whole, fionread, fionbio, fionclex, fioclex)(allow, fail(unix.ENOTTY)), unix.SYS_IOCTL)
	set(argIs(0, whole, unix.PR_SET_NAME, unix.PR_GET_NAME)(allow, fail(unix.EINVAL)), unix.SYS_PRCTL)

	modes := append(oldModeCalls(), unix.SYS_FCHMOD, unix.SYS_FCHMODAT)
	stamps := append(oldStampCalls(), unix.SYS_FCHOWN, unix.SYS_FCHOWNAT, unix.SYS_UTIMENSAT)
	if level == Namespaces {
		set(allow, append(modes, stamps...)...)
		return rules
	}
	// Landlock guards no file's mode, owner or times, nor before ABI 3 its length.
	set(refer, modes...)
	set(pretend, stamps...)
	set(deny, unix.SYS_TRUNCATE)
	for number, flags := range openCalls() {
		set(argIs(flags, unix.O_ACCMODE|unix.O_TRUNC, unix.O_TRUNC, unix.O_ACCMODE|unix.O_TRUNC)(deny, allow), number)
	}
	return rules
}

// installFilter enforces a level's policy in two layers, because the kernel
// takes a fifth of a small run to compile all of it. The helper itself takes on
// the large layer, which spares the calls that it needs, and every entry
// inherits that. The small layer, which is returned, covers those calls.
func installFilter(level Level) (rule, error) {
	large, small := policy(level), make(map[uint32]rule)
	for _, number := range append(oldModeCalls(), unix.SYS_FCHMOD, unix.SYS_FCHMODAT, unix.SYS_KILL, unix.SYS_TGKILL,
		unix.SYS_PTRACE, unix.SYS_SENDMSG, unix.SYS_SECCOMP, unix.SYS_CAPSET, unix.SYS_SETGROUPS, unix.SYS_CHROOT,
		unix.SYS_MOUNT, unix.SYS_UMOUNT2, unix.SYS_MOUNT_SETATTR,
		unix.SYS_LANDLOCK_CREATE_RULESET, unix.SYS_LANDLOCK_ADD_RULE, unix.SYS_LANDLOCK_RESTRICT_SELF) {
		small[number], large[number] = large[number], verdict(unix.SECCOMP_RET_ALLOW)
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return nil, fmt.Errorf("forbidding new privileges: %w", err)
	}
	if _, _, errno := unix.Syscall(unix.SYS_SECCOMP, unix.SECCOMP_SET_MODE_FILTER, 0, uintptr(unsafe.Pointer(allowList(large).program()))); errno != 0 {
		return nil, fmt.Errorf("installing the seccomp filter: %w", errno)
	}
	return exceptions(small), nil
}
