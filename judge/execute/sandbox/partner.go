package sandbox

import (
	"fmt"
	"os"
	"runtime"
	"time"
)

// A Partner is what works for an entry during its run, such as its referee, and that the entry may have to wait for.
type Partner struct {
	CPU    time.Duration
	Waited time.Duration // For a CPU that others had.
}

// MeasurePartner ties the calling goroutine to its thread until it calls done,
// which says what it used meanwhile. Only Linux keeps the figures; elsewhere they are 0.
func MeasurePartner() (done func() Partner) {
	read := func() (ran, waited time.Duration) {
		text, _ := os.ReadFile("/proc/thread-self/schedstat")
		return parseSchedstat(text)
	}
	runtime.LockOSThread()
	ranBefore, waitedBefore := read()
	return func() Partner {
		defer runtime.UnlockOSThread()
		ran, waited := read()
		return Partner{ran - ranBefore, waited - waitedBefore}
	}
}

// A turnMeter measures a partner from its sixteenth turn on, since measuring would slow the briefest runs.
type turnMeter struct {
	turns int
	done  func() Partner // Nil until then.
}

func (m *turnMeter) turn() {
	if m.turns++; m.turns == 16 {
		m.done = MeasurePartner()
	}
}

// stop must be called once, by the goroutine that took the turns.
func (m *turnMeter) stop() Partner {
	if m.done == nil {
		return Partner{}
	}
	return m.done()
}

// parseSchedstat returns for how long a task has had a CPU, and has waited for one.
func parseSchedstat(text []byte) (ran, waited time.Duration) {
	fmt.Sscan(string(text), &ran, &waited)
	return ran, waited
}
