package referee

import (
	"io"
	"os"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// patience is how long the referee polls for a request before it sleeps.
	patience = 200 * time.Microsecond
	// restFactor bounds the time lost to polling in vain to a twentieth.
	restFactor = 20
)

// An eagerPipe polls for a moment before it sleeps in a read. Waking an idle
// processor costs ten times what a request does, and half of that is billed to
// the entry.
//
// On a busy machine polling does harm instead: each yield gives a whole time
// slice away. So whenever a wait outlasts its patience, the pipe rests from it.
type eagerPipe struct {
	file      *os.File
	conn      syscall.RawConn
	restUntil time.Time
}

// eager returns a reader of the same bytes as r that is quicker if r is a pipe.
func eager(r io.Reader) io.Reader {
	if file, ok := r.(*os.File); ok {
		if conn, err := file.SyscallConn(); err == nil {
			return &eagerPipe{file: file, conn: conn}
		}
	}
	return r
}

func (p *eagerPipe) Read(b []byte) (int, error) {
	if time.Now().After(p.restUntil) {
		_ = p.conn.Control(p.await) // If the file is closed, the read says so.
	}
	return p.file.Read(b)
}

func (p *eagerPipe) await(fd uintptr) {
	pipe := []unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}
	for began := time.Now(); ; {
		if ready, err := unix.Poll(pipe, 0); ready > 0 || err != nil {
			return
		}
		unix.Syscall(unix.SYS_SCHED_YIELD, 0, 0, 0) // The entry may be waiting for this very processor.
		if waited := time.Since(began); waited > patience {
			p.restUntil = time.Now().Add(restFactor * waited)
			return
		}
	}
}
