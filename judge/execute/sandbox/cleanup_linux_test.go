package sandbox

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/testdata/need"
)

// children returns the processes that pid has started.
func children(t *testing.T, pid int) (pids []int) {
	stats, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, path := range stats {
		const statParent = 4
		if data, _ := os.ReadFile(path); parseStat(data).field(statParent) == int64(pid) {
			child, err := strconv.Atoi(filepath.Base(filepath.Dir(path)))
			must(t, err)
			pids = append(pids, child)
		}
	}
	return pids
}

// allGone waits until no process holds the other end of a pipe.
func allGone(t *testing.T, pipe *os.File) {
	t.Helper()
	must(t, pipe.SetReadDeadline(time.Now().Add(10*time.Second)))
	if _, err := io.ReadAll(pipe); err != nil {
		t.Fatalf("a process lives on: %v", err)
	}
}

func newPipe(t *testing.T) (r, w *os.File) {
	r, w, err := os.Pipe()
	must(t, err)
	t.Cleanup(func() {
		r.Close()
		w.Close()
	})
	return r, w
}

func TestNoProcessOutlivesTheRun(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		job := act(t, "daemon", 0)
		r, w := newPipe(t)
		job.Stdout = w
		if result := expect(t, box, job, Exited); !result.Forked {
			t.Error(describe(result))
		}
		w.Close()
		allGone(t, r)
	})
}

func TestNothingOutlivesTheJudge(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		for _, death := range []string{"Ctrl-C", "kill -9", "kill -9 with the helper"} {
			if box.level == None && death == "kill -9 with the helper" {
				continue
			}
			temp := t.TempDir()
			left := func() int {
				names, _ := os.ReadDir(temp)
				return len(names)
			}
			r, w := newPipe(t)
			judge := exec.Command("/proc/self/exe", "judge", string(box.level), "mkdir -p a/b; chmod 0 a; sleep 20 & echo ready; sleep 20")
			judge.Env, judge.Stdout, judge.SysProcAttr = []string{"TMPDIR=" + temp}, w, &syscall.SysProcAttr{Setpgid: true}
			must(t, judge.Start())
			w.Close()
			_, err := bufio.NewReader(r).ReadString('\n')
			must(t, err)
			t.Setenv("TMPDIR", temp)
			if removeStaleSpaces(); (left() == 0) != (box.level == Namespaces) {
				t.Errorf("%d scratch spaces during the run", left())
			}
			switch pid := judge.Process.Pid; death {
			case "Ctrl-C":
				must(t, syscall.Kill(-pid, syscall.SIGINT))
			case "kill -9":
				must(t, judge.Process.Kill())
			default:
				must(t, judge.Process.Signal(syscall.SIGSTOP))
				must(t, syscall.Kill(children(t, pid)[0], syscall.SIGKILL))
				must(t, judge.Process.Kill())
			}
			judge.Wait()
			allGone(t, r)
			eventually(t, "the scratch space is gone after "+death, func() bool {
				if death == "kill -9 with the helper" {
					must(t, open(t, box.level).Close())
				}
				return left() == 0
			})
		}
	})
}

// whenReady runs a job that sleeps, and calls f once it has started.
func whenReady(t *testing.T, box *Box, f func()) (Result, error) {
	r, w := newPipe(t)
	job := shell("echo; exec sleep 15")
	job.Stdout = w
	go func() {
		if n, _ := r.Read(make([]byte, 1)); n == 1 {
			f()
		}
	}()
	return box.Run(t.Context(), job)
}

func TestADeadHelperIsAnError(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		helper := box.helper.cmd.Process
		if r, err := whenReady(t, box, func() { helper.Kill() }); err == nil || !strings.Contains(err.Error(), "helper died") {
			t.Fatalf("error %v, %s", err, describe(r))
		}
		prints(t, box, shell("echo again"), "again\n")
	})
}

func TestKilledBySomeoneElse(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		helper := box.helper.cmd.Process.Pid
		r, err := whenReady(t, box, func() { syscall.Kill(children(t, helper)[0], syscall.SIGKILL) })
		if err != nil || r.Ending != Signaled || !r.Disturbed() {
			t.Errorf("error %v, %s", err, describe(r))
		}
		if r := expect(t, box, shell("kill -9 $$"), Signaled); r.Disturbed() && box.level != None {
			t.Errorf("its own signal: %s", describe(r))
		}
	})
}

// TestAFullDiskIsAnError runs a judge whose temporary folder is a small tmpfs,
// in a mount namespace of its own.
func TestAFullDiskIsAnError(t *testing.T) {
	open(t, Namespaces)
	self, err := os.Executable()
	must(t, err)
	at(t, []Level{Landlock, None}, func(t *testing.T, box *Box) {
		const script = `mount -t tmpfs -o size=4m small "$0" && TMPDIR=$0 "$@"; ls -A "$0"`
		judge := exec.Command(need.Tool(t, "unshare"), "--mount", "--map-user=1", "--map-group=1", "--keep-caps", "sh", "-c", script, t.TempDir(),
			self, "judge", string(box.level), "head -c 5000000 /dev/zero >big")
		if out, _ := judge.CombinedOutput(); !strings.HasSuffix(string(out), " is full: no space left on device\n") {
			t.Errorf("the judge said: %s", out)
		}
	})
}
