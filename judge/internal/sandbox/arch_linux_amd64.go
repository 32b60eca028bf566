package sandbox

import "golang.org/x/sys/unix"

const auditArch = unix.AUDIT_ARCH_X86_64

// The old calls are those that newer processors do without.

func oldHarmlessCalls() []uint32 {
	return []uint32{
		unix.SYS_OPEN, unix.SYS_CREAT, unix.SYS_STAT, unix.SYS_LSTAT, unix.SYS_ACCESS, unix.SYS_GETDENTS,
		unix.SYS_MKDIR, unix.SYS_MKNOD, unix.SYS_RMDIR, unix.SYS_UNLINK, unix.SYS_RENAME, unix.SYS_LINK,
		unix.SYS_SYMLINK, unix.SYS_READLINK, unix.SYS_PIPE, unix.SYS_DUP2, unix.SYS_POLL, unix.SYS_SELECT,
		unix.SYS_EPOLL_CREATE, unix.SYS_EPOLL_WAIT, unix.SYS_EVENTFD, unix.SYS_SIGNALFD, unix.SYS_FORK,
		unix.SYS_VFORK, unix.SYS_GETPGRP, unix.SYS_PAUSE, unix.SYS_ALARM, unix.SYS_TIME, unix.SYS_ARCH_PRCTL,
	}
}

func oldModeCalls() []uint32 { return []uint32{unix.SYS_CHMOD} }

func oldStampCalls() []uint32 {
	return []uint32{unix.SYS_CHOWN, unix.SYS_LCHOWN, unix.SYS_UTIME, unix.SYS_UTIMES, unix.SYS_FUTIMESAT}
}

// openCalls gives the position of the flags in each call that opens a file.
func openCalls() map[uint32]uint32 { return map[uint32]uint32{unix.SYS_OPEN: 1, unix.SYS_OPENAT: 2} }

func systemCall(regs *unix.PtraceRegs) (number uint64, args [3]uint64) {
	return regs.Orig_rax, [3]uint64{regs.Rdi, regs.Rsi, regs.Rdx}
}

// skipCall makes a stopped system call return result without running.
func skipCall(tid int, regs *unix.PtraceRegs, result uint64) error {
	regs.Orig_rax, regs.Rax = ^uint64(0), result
	return unix.PtraceSetRegs(tid, regs)
}
