package sandbox

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

const auditArch = unix.AUDIT_ARCH_AARCH64

func oldHarmlessCalls() []uint32 { return nil }
func oldModeCalls() []uint32     { return nil }
func oldStampCalls() []uint32    { return nil }

// openCalls gives the position of the flags in each call that opens a file.
func openCalls() map[uint32]uint32 { return map[uint32]uint32{unix.SYS_OPENAT: 2} }

func systemCall(regs *unix.PtraceRegs) (number uint64, args [3]uint64) {
	return uint64(uint32(regs.Regs[8])), [3]uint64(regs.Regs[:3])
}

// skipCall makes a stopped system call return result without running.
func skipCall(tid int, regs *unix.PtraceRegs, result uint64) error {
	const systemCallRegister = 0x404 // NT_ARM_SYSTEM_CALL
	none := int32(-1)
	value := unix.Iovec{Base: (*byte)(unsafe.Pointer(&none)), Len: 4}
	_, _, errno := unix.RawSyscall6(unix.SYS_PTRACE, unix.PTRACE_SETREGSET, uintptr(tid), systemCallRegister,
		uintptr(unsafe.Pointer(&value)), 0, 0)
	if errno != 0 {
		return errno
	}
	regs.Regs[0] = result
	return unix.PtraceSetRegs(tid, regs)
}
