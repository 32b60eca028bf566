package sandbox

import (
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const (
	maxrssUnit       = 1
	descriptorFolder = "/dev/fd"
)

var executable, _ = os.Executable() // If it is unknown, starting a helper fails.

// chmodBelow changes the mode of a name in dir without following a link.
func chmodBelow(dir int, name string, mode uint32) error {
	return unix.Fchmodat(dir, name, mode, unix.AT_SYMLINK_NOFOLLOW)
}

// moveTo does nothing, since macOS does not bind a process to processors.
func moveTo(int, []int) {}

// setTimerSlack does nothing, since macOS has no such setting.
func setTimerSlack(time.Duration) {}

// macOS has no way to do these.

func adoptOrphans()        {}
func killOrphans() bool    { return false }
func forbidNewPrivileges() {}

// A waiter is plain poll(2) here.
type waiter struct{}

func newWaiter() (*waiter, error) { return new(waiter), nil }
func (*waiter) add(int) error     { return nil }
func (*waiter) close()            {}

func (*waiter) wait(polls []unix.PollFd, timeout time.Duration) error { return poll(polls, timeout) }
