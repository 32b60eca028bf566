package referee

import (
	"io"
	"os"
	"runtime"
	"sync"
	"syscall"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A Processor is one that an entry shares with its referee. Where the two take
// turns at every line, a switch between them on one processor takes a fraction of
// the time of waking another, and little of it is billed to the entry.
type Processor struct {
	number  int
	allowed unix.CPUSet // to the judge; empty if that is not known
}

var games = struct {
	sync.Mutex
	byProcessor map[int]int
}{byProcessor: map[int]int{}}

// TakeProcessor picks the processor with the fewest games. Among equals it takes
// the caller's, since the kernel chose that one knowing the machine's other work.
func TakeProcessor() (p Processor) {
	var current uint32
	_, _, errno := unix.RawSyscall(unix.SYS_GETCPU, uintptr(unsafe.Pointer(&current)), 0, 0)
	if errno != 0 || unix.SchedGetaffinity(0, &p.allowed) != nil {
		return Processor{}
	}
	games.Lock()
	defer games.Unlock()
	p.number = int(current)
	for n := range 8 * int(unsafe.Sizeof(p.allowed)) {
		if p.allowed.IsSet(n) && games.byProcessor[n] < games.byProcessor[p.number] {
			p.number = n
		}
	}
	games.byProcessor[p.number]++
	return p
}

// Release ends the game on p.
func (p Processor) Release() {
	if p.Numbers() != nil {
		games.Lock()
		defer games.Unlock()
		games.byProcessor[p.number]--
	}
}

// Numbers returns the kernel's number of p alone, or nil if none could be picked.
func (p Processor) Numbers() []int {
	if p.allowed.Count() == 0 {
		return nil
	}
	return []int{p.number}
}

// Serve calls serve on p, with a reader of the requests that waits there too.
func (p Processor) Serve(requests io.Reader, serve func(requests io.Reader)) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	var one unix.CPUSet
	one.Set(p.number)
	pipe, isPipe := requests.(*os.File)
	if isPipe && p.Numbers() != nil && unix.SchedSetaffinity(0, &one) == nil {
		defer unix.SchedSetaffinity(0, &p.allowed)
		requests = waitingPipe{pipe}
	}
	serve(requests)
}

// A waitingPipe waits for a request in its own thread. Go's poller would wait in another, on any
// processor, and time lost there is not measured. It takes over after a while, since only it notices Close.
type waitingPipe struct{ file *os.File }

func (p waitingPipe) Read(b []byte) (int, error) {
	const milliseconds = 50
	if conn, err := p.file.SyscallConn(); err == nil {
		// If either call fails, the read says why or does the waiting.
		_ = conn.Control(func(fd uintptr) { _, _ = unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, milliseconds) })
	}
	return p.file.Read(b)
}

const (
	// pollTime is how long the referee polls for a request before it sleeps.
	pollTime = 200 * time.Microsecond
	// pauseFactor bounds the time lost to polls that time out to a twentieth.
	pauseFactor = 20
)

// A pollingPipe polls for a moment before it sleeps in a read. Waking an idle
// processor costs ten times what a request does, and half of that is billed to
// the entry.
//
// On a busy machine polling does harm instead: each yield gives a whole time
// slice away. So after each poll that times out, polling pauses for a while.
type pollingPipe struct {
	file        *os.File
	conn        syscall.RawConn
	pausedUntil time.Time
}

// polling returns a reader of the same bytes as r that is quicker if r is a pipe.
func polling(r io.Reader) io.Reader {
	if file, ok := r.(*os.File); ok {
		if conn, err := file.SyscallConn(); err == nil {
			return &pollingPipe{file: file, conn: conn}
		}
	}
	return r
}

func (p *pollingPipe) Read(b []byte) (int, error) {
	if time.Now().After(p.pausedUntil) {
		_ = p.conn.Control(p.poll) // If the file is closed, the read says so.
	}
	return waitingPipe{p.file}.Read(b)
}

func (p *pollingPipe) poll(fd uintptr) {
	pipe := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	for began := time.Now(); ; {
		if ready, err := unix.Poll(pipe, 0); ready > 0 || err != nil {
			return
		}
		unix.Syscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // The entry may be waiting for this very processor.
		if waited := time.Since(began); waited > pollTime {
			p.pausedUntil = time.Now().Add(pauseFactor * waited)
			return
		}
	}
}
