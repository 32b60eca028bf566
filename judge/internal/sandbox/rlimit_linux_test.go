package sandbox

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"golang.org/x/sys/unix"
)

// A hard limit cannot be raised again, so the test lowers it in a process of its own.
func TestALowLimitOnProcessesIsNotTheEntrysFault(t *testing.T) {
	if os.Getenv("LOWER_LIMIT") == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "LOWER_LIMIT=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
		return
	}
	const limit = 2000
	must(t, unix.Setrlimit(unix.RLIMIT_NPROC, &unix.Rlimit{Cur: limit, Max: limit}))
	for _, c := range []struct {
		exitCode, tasks int
		blamesLimit     bool
	}{{1, limit - 10, true}, {1, 10, false}, {0, limit - 10, false}} {
		err := checkHardLimits(Limits{}, &Result{Ending: Exited, ExitCode: c.exitCode, mostTasks: c.tasks})
		if c.blamesLimit != (err != nil && strings.Contains(err.Error(), "ulimit -u")) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
