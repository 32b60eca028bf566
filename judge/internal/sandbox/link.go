package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"time"

	"golang.org/x/sys/unix"
)

// patience is how long a helper may take over anything but the run itself.
const patience = time.Minute

// A link is the judge's hold on one helper.
type link struct {
	cmd    *exec.Cmd
	wire   *wire
	stop   *os.File // The judge's end of the watchdog's pipe.
	space  *os.File // The locked scratch space on the host; nil for Namespaces.
	serial uint64
	buffer []byte // For draining output.
}

// dial starts a helper and waits until it is ready.
func dial(level Level) (*link, error) {
	l := &link{buffer: make([]byte, 64<<10)}
	if err := l.start(level); err != nil {
		return nil, errors.Join(fmt.Errorf("starting the helper: %w", err), l.close())
	}
	if _, err := l.reply(); err != nil {
		return nil, errors.Join(err, l.close())
	}
	return l, nil
}

func (l *link) start(level Level) error {
	cmd, err := helperCommand(level)
	if err != nil {
		return err
	}
	pair, err := privatePair(func() ([2]int, error) { return unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0) })
	if err != nil {
		return err
	}
	l.wire = newWire(pair[0])
	socket := os.NewFile(uintptr(pair[1]), "socket")
	defer socket.Close()
	stop, stopWriter, err := os.Pipe()
	if err != nil {
		return err
	}
	defer stop.Close()
	l.stop = stopWriter

	cmd.Args = []string{helperName, string(level), ""}
	cmd.ExtraFiles = []*os.File{socket, stop}
	if level != Namespaces {
		if l.space, err = claimSpace(); err != nil {
			return err
		}
		cmd.Args[2] = l.space.Name()
		cmd.ExtraFiles = append(cmd.ExtraFiles, l.space)
	}
	cmd.Env = []string{"GOMAXPROCS=2"}
	cmd.Dir = "/"
	// In a session of its own, the helper outlives a Ctrl-C and can clear up.
	cmd.SysProcAttr.Setsid = true
	if err := cmd.Start(); err != nil {
		return err
	}
	l.cmd = cmd
	return nil
}

func (l *link) reply() (Result, error) {
	var r reply
	if _, err := l.wire.receive(&r); err != nil {
		return Result{}, fmt.Errorf("the helper died: %w", err)
	}
	if r.Failure != "" {
		return Result{}, errors.New(r.Failure)
	}
	return r.Result, nil
}

// close ends the helper in whatever state it is.
func (l *link) close() error {
	if l.wire != nil {
		unix.Close(l.wire.fd)
	}
	if l.stop != nil {
		l.stop.Close()
	}
	if l.cmd != nil {
		timer := time.AfterFunc(patience, func() { l.cmd.Process.Kill() })
		l.cmd.Wait() // Any failure that matters has come in a reply, or in the lack of one.
		timer.Stop()
	}
	if l.space == nil {
		return nil
	}
	defer l.space.Close()
	return removeSpace(int(l.space.Fd()), l.space.Name())
}
