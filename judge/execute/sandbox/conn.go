package sandbox

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mazejudge/mazejudge/judge/internal/text"
)

// helperTimeout is how long a helper may take over anything but the run itself.
const helperTimeout = time.Minute

// A helperConn is the judge's connection to one helper.
type helperConn struct {
	cmd            *exec.Cmd
	wire           *wire
	waiter         *waiter
	stop           *os.File // The judge's end of the watchdog's pipe.
	space          *os.File // The locked scratch space on the host; nil for Namespaces.
	serial         uint64
	needsOpenPaths bool   // See reply.NeedsOpenPaths.
	buffer         []byte // For draining output.
}

// startHelper starts a helper and waits until it is ready.
func startHelper(level Level) (*helperConn, error) {
	c := &helperConn{buffer: make([]byte, 64<<10)}
	err := c.start(level)
	if err == nil {
		var ready reply
		ready, err = c.reply()
		c.needsOpenPaths = ready.NeedsOpenPaths
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("starting the helper: %w", err), c.close())
	}
	return c, nil
}

func (c *helperConn) start(level Level) error {
	attr, err := helperAttributes(level)
	if err != nil {
		return err
	}
	// In a session of its own, the helper outlives a Ctrl-C and can clear up.
	attr.Setsid = true
	ours, theirs, err := privatePair(socketPair)
	if err != nil {
		return err
	}
	c.wire = newWire(ours)
	socket := os.NewFile(uintptr(theirs), "socket")
	defer socket.Close()
	c.waiter, err = newWaiter()
	if err == nil {
		err = c.waiter.add(ours)
	}
	if err != nil {
		return err
	}
	stop, stopWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stop.Close()
	c.stop = stopWriter

	cmd := &exec.Cmd{Path: executable, Args: []string{helperName, string(level), ""}, Env: []string{"GOMAXPROCS=2"},
		Dir: "/", ExtraFiles: []*os.File{socket, stop}, SysProcAttr: attr}
	if level != Namespaces {
		c.space, err = createSpace()
		if err != nil {
			return err
		}
		cmd.Args[2] = c.space.Name()
		cmd.ExtraFiles = append(cmd.ExtraFiles, c.space)
	}
	if err := startWithLateTimers(cmd); err != nil {
		return err
	}
	c.cmd = cmd
	return nil
}

// startWithLateTimers starts a helper whose timers may fire late. The runtime's
// monitor thread would otherwise wake every 20 µs while the helper waits, and
// add a fifth to a small run. The threads that keep time call keepExactTime.
func startWithLateTimers(cmd *exec.Cmd) error {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	setTimerSlack(2 * time.Millisecond)
	defer setTimerSlack(0)
	return cmd.Start()
}

func (c *helperConn) reply() (r reply, err error) {
	if _, err := c.wire.receive(&r); err != nil {
		return r, fmt.Errorf("the helper died: %w", err)
	}
	if r.Failure != "" {
		return r, helperError{r.Failure, r.Errno}
	}
	return r, nil
}

// close ends the helper in whatever state it is.
func (c *helperConn) close() error {
	if c.wire != nil {
		unix.Close(c.wire.fd)
	}
	if c.waiter != nil {
		c.waiter.close()
	}
	if c.stop != nil {
		c.stop.Close()
	}
	if c.cmd != nil {
		timer := time.AfterFunc(helperTimeout, func() { c.cmd.Process.Kill() })
		c.cmd.Wait() // Any failure that matters has come in a reply, or in the lack of one.
		timer.Stop()
	}
	if c.space == nil {
		return nil
	}
	defer c.space.Close()
	return removeSpace(int(c.space.Fd()), c.space.Name())
}

// run is the judge's side of one run.
func (c *helperConn) run(ctx context.Context, job *Job) (Result, error) {
	// The judge holds the writing ends too, so that the entry's exit does not
	// wake it before the reply does.
	var pipes [3]struct{ r, w int }
	for i := range pipes {
		r, w, err := privatePair(unix.Pipe)
		if err != nil {
			return Result{}, fmt.Errorf("making a pipe: %w", err)
		}
		pipes[i].r, pipes[i].w = r, w
		defer unix.Close(r)
		if i == 0 {
			unix.Close(w)
			continue
		}
		defer unix.Close(w)
		// An entry can open its own output for reading, and take what poll has just announced.
		if _, err := unix.FcntlInt(uintptr(r), unix.F_SETFL, unix.O_NONBLOCK); err != nil {
			return Result{}, err
		}
	}
	fds := []int{fdOr(job.Stdin, pipes[0].r), fdOr(job.Stdout, pipes[1].w), pipes[2].w}
	for _, f := range job.Extra {
		fds = append(fds, int(f.Fd()))
	}

	c.serial++
	err := c.wire.send(&request{c.serial, job.Argv, job.Env, job.Read, job.Private, job.Hide, job.Files, job.Collect, job.Limits, job.Processors, job.SkipSleeps}, fds)
	runtime.KeepAlive(job)
	if err != nil {
		return Result{}, fmt.Errorf("the helper died: %w", err)
	}
	if job.ClosesStdout {
		job.Stdout.Close()
	}
	serial := binary.NativeEndian.AppendUint64(nil, c.serial)
	stop := func() { c.stop.Write(serial) } // A dead helper shows in the lack of a reply.
	defer context.AfterFunc(ctx, stop)()

	stdout := capture{fd: pipes[1].r, keep: job.KeepStdout}
	stderr := capture{fd: pipes[2].r}
	if job.StdoutIsAnswer {
		stdout.limit, stdout.overflow = job.Limits.Output, stop
	}
	var meter turnMeter
	absent, err := c.drain(job.Limits.Wall, &meter, &stdout, &stderr)
	reader := meter.stop()
	if err != nil {
		return Result{}, err
	}
	answer, err := c.reply()
	if err != nil {
		return Result{}, err
	}
	result := answer.Result
	result.Stdout, result.StdoutSize = stdout.last(job.KeepStdout), stdout.size
	result.StdoutLog, result.StderrLog = stdout.log(), stderr.log()
	if job.StdoutIsAnswer && stdout.size > job.Limits.Output {
		result.Ending = OutputLimit
	}
	result.suspended, result.Partners = absent, append(result.Partners, reader)
	return result, nil
}

func fdOr(f *os.File, fallback int) int {
	if f == nil {
		return fallback
	}
	return int(f.Fd())
}

// drain reads the entry's output until the reply has come and the pipes are
// empty. It returns for how long the judge was kept from doing so.
func (c *helperConn) drain(wall time.Duration, meter *turnMeter, stdout, stderr *capture) (absent time.Duration, err error) {
	const beat = 50 * time.Millisecond
	polls := []unix.PollFd{
		{Fd: int32(stdout.fd), Events: unix.POLLIN},
		{Fd: int32(stderr.fd), Events: unix.POLLIN},
		{Fd: int32(c.wire.fd), Events: unix.POLLIN},
	}
	if err := errors.Join(c.waiter.add(stdout.fd), c.waiter.add(stderr.fd)); err != nil {
		return 0, err
	}
	start := time.Now()
	for last := start; last.Sub(start)-absent-helperTimeout < wall; {
		wait := c.waiter.wait
		if meter.done != nil {
			wait = poll // The runtime's poller would work in threads that are not measured.
		}
		if err := wait(polls, beat); err != nil {
			return 0, err
		}
		now := time.Now()
		absent += max(0, now.Sub(last)-2*beat)
		last = now
		if polls[2].Revents != 0 {
			stdout.finish(c.buffer)
			stderr.finish(c.buffer)
			return absent, nil
		}
		for i, stream := range []*capture{stdout, stderr} {
			if polls[i].Revents != 0 {
				meter.turn()
				stream.read(c.buffer)
			}
		}
	}
	c.cmd.Process.Kill()
	return 0, errors.New("the helper does not answer")
}

func poll(polls []unix.PollFd, timeout time.Duration) error {
	_, err := retry(func() (int, error) { return unix.Poll(polls, int(timeout.Milliseconds())) })
	return err
}

const (
	logSize = 32 << 10
	logHalf = logSize/2 - 32 // This leaves room for the line that marks the cut.
)

// A capture keeps the two ends of an output stream of any length.
type capture struct {
	fd       int
	keep     int    // How much of the end is wanted, beside the log.
	limit    int64  // The size past which overflow is called.
	overflow func() // Nil for no limit.

	size       int64
	head, tail []byte
}

// read takes what is in the pipe without waiting, and says whether there was anything.
func (c *capture) read(buffer []byte) bool {
	n, _ := descriptor(c.fd).Read(buffer) // An open pipe fails only by being empty.
	c.add(buffer[:n])
	return n > 0
}

// finish reads what is left. It gives up after the most that a pipe can hold,
// because at level None a writer may have got away.
func (c *capture) finish(buffer []byte) {
	for end := c.size + 1<<20; c.size < end && c.read(buffer); {
	}
}

func (c *capture) add(p []byte) {
	c.size += int64(len(p))
	c.head = append(c.head, p[:min(len(p), logHalf-len(c.head))]...)
	c.tail = append(c.tail, p...)
	if want := max(c.keep, logSize); len(c.tail)/2 > want {
		c.tail = c.tail[:copy(c.tail, c.last(want))]
	}
	if c.overflow != nil && c.size > c.limit {
		c.overflow()
		c.overflow = nil
	}
}

func (c *capture) last(n int) []byte {
	return c.tail[max(0, len(c.tail)-n):]
}

func (c *capture) log() []byte {
	if c.size <= logSize {
		return slices.Clone(c.tail)
	}
	head, tail := text.WholeLines(c.head, c.last(logHalf))
	return slices.Concat(head, fmt.Appendf(nil, "\n[... %d bytes cut ...]\n", c.size-int64(len(head)+len(tail))), tail)
}
