package remote

import (
	"math"
	"runtime"
	"time"

	"golang.org/x/sys/unix"
)

// measureSpeed returns how many million steps of a fixed loop take a second of CPU.
// It takes the best of many short trials, which other work on the machine hardly affects.
func measureSpeed() float64 {
	const trials, steps = 20, 100_000
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var cells [4096]uint64
	best := time.Duration(math.MaxInt64)
	for range trials {
		began := threadTime()
		state := cells[0]
		for range steps {
			state = (state^cells[state>>52])*6364136223846793005 + 1
			cells[state%uint64(len(cells))] = state
		}
		if took := threadTime() - began; took > 0 { // a coarse clock may not have moved
			best = min(best, took)
		}
	}
	return steps / best.Seconds() / 1e6
}

func threadTime() time.Duration {
	var now unix.Timespec
	unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &now)
	return time.Duration(now.Nano())
}
