package sandbox

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mazejudge/mazejudge/testdata/need"
)

func TestCannotMakeItselfLookDisturbed(t *testing.T) {
	slow(t)
	for _, c := range []struct {
		act string
		arg int
	}{
		{"timer-signal", int(syscall.SIGTERM)}, {"timer-signal", int(syscall.SIGKILL)}, {"timer-signal", int(syscall.SIGSTOP)},
		{"exit-signal", int(syscall.SIGTERM)}, {"exit-signal", int(syscall.SIGKILL)},
		{"orphan-group", 0}, {"cpu-rlimit", 0}, {"touch-after-thread-exec", 1},
		{"death-signal", int(syscall.SIGTERM)}, {"death-signal", int(syscall.SIGKILL)},
	} {
		t.Run(c.act, func(t *testing.T) {
			t.Parallel()
			at(t, guardedLevels, func(t *testing.T, box *Box) {
				// Stopped well before its wall limit, it can be disturbed only by a signal, not by a busy machine.
				job := act(t, c.act, c.arg)
				ctx, cancel := context.WithTimeout(t.Context(), 300*time.Millisecond)
				defer cancel()
				if r, err := box.Run(ctx, job); err != nil || r.Disturbed() {
					t.Errorf("error %v, %s", err, describe(r))
				}
			})
		})
	}
}

func TestWaitingForItsOwnThreadsIsNoDisturbance(t *testing.T) {
	slow(t)
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		// Each of its threads waits for nearly all of the run. A starved helper may add to the figure, but not every time.
		eventually(t, "the time in which it ran is not called waiting", func() bool {
			r := expect(t, box, act(t, "crowd-itself", 200), Exited)
			return r.Lost() <= r.Wall-r.CPU/2
		})
	})
}

func TestOnlyTimeLostToOtherProgramsIsADisturbance(t *testing.T) {
	const ms = time.Millisecond
	for _, c := range []struct {
		name              string
		waited, suspended time.Duration
		partners          []Partner
		want              bool
	}{
		{"it lost a tenth", 400 * ms, 0, nil, false},
		{"it lost more", 401 * ms, 0, nil, true},
		{"each waited for the other", 700 * ms, 0, []Partner{{700 * ms, 900 * ms}}, false},
		{"each waited for the other two", 1200 * ms, 0, []Partner{{600 * ms, 1500 * ms}, {600 * ms, 1500 * ms}}, false},
		{"it waited for more than its partner", 1200 * ms, 0, []Partner{{700 * ms, 0}}, true},
		{"its partner waited for more than it", 0, 0, []Partner{{700 * ms, 1400 * ms}}, true},
		{"each lost half", 950 * ms, 0, []Partner{{700 * ms, 1150 * ms}}, true},
		{"the judge was suspended", 0, 500 * ms, []Partner{{700 * ms, 0}}, true},
	} {
		r := Result{Ending: WallLimit, CPU: 900 * ms, Wall: 4000 * ms, Waited: c.waited, Partners: c.partners, suspended: c.suspended}
		if r.Disturbed() != c.want {
			t.Errorf("%s: disturbed %t, having lost %v", c.name, !c.want, r.Lost())
		}
	}
}

// Random tasks, whose true demand is known, are surveyed as the tracer would.
func TestDemandIsALowerBound(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		var d demand
		var truth time.Duration
		var tasks []taskTime
		most := 0
		for step := range 200 {
			if random.IntN(8) == 0 {
				tasks = append(tasks, taskTime{tid: step})
				most = max(most, len(tasks))
			}
			wanted := time.Duration(0)
			for i := range tasks {
				if tasks[i].asleep = tasks[i].asleep != (random.IntN(6) == 0); !tasks[i].asleep {
					tasks[i].runnable, wanted = tasks[i].runnable+1, 1
				}
			}
			truth += wanted
			if step%5 == 0 {
				d.survey(tasks)
			}
			tasks = slices.DeleteFunc(tasks, func(task taskTime) bool {
				ends := step == 199 || random.IntN(20) == 0
				if ends {
					d.ended(task.tid, task.runnable)
				}
				return ends
			})
		}
		if got := d.atLeast(most); got > truth || got < truth/2 {
			t.Fatalf("the bound is %d, and the truth %d", got, truth)
		}
	}
}

func TestDemandCountsNoThreadTwice(t *testing.T) {
	var execs demand
	execs.survey([]taskTime{{tid: 1, asleep: true, leadsOthers: true}, {tid: 2, runnable: 60}})
	execs.ended(1, 60) // The second thread has taken over the first one's id.

	var slips demand
	slips.note(2, 0) // It is leaving, after running beside the first.
	slips.survey([]taskTime{{tid: 1, runnable: 60}})
	slips.ended(2, 50)

	if execs.chain != 60 || slips.chain != 60 {
		t.Errorf("got %d and %d, want 60 for both", execs.chain, slips.chain)
	}
}

func TestWaitingCountsInEveryProcessAndThread(t *testing.T) {
	slow(t)
	taskset := need.Tool(t, "taskset")
	cpu := strconv.Itoa(currentCPU(t))
	rival := exec.CommandContext(t.Context(), taskset, "-c", cpu, "yes")
	rival.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Else it may share one turn with all the other tests.
	must(t, rival.Start())
	t.Cleanup(func() { rival.Wait() })
	at(t, []Level{Namespaces, None}, func(t *testing.T, box *Box) { // Landlock has the same tracer.
		steps, thread := act(t, "burn", 60), act(t, "crowd-itself", 5000)
		steps.Argv = shell(`: | cat | cat | cat | cat | cat | cat; while :; do "$@"; done`, steps.Argv...).Argv
		for name, job := range map[string]Job{"steps after a wide pipeline": steps, "threads beside a sleeping first one": thread} {
			job.Argv, job.Limits.Wall = append([]string{taskset, "-c", cpu}, job.Argv...), 800*time.Millisecond
			if r := expect(t, box, job, WallLimit); !r.Disturbed() {
				t.Errorf("%s lost %v: %s", name, r.Lost(), describe(r))
			}
		}
	})
}

func TestTheReaderOfTheOutputIsAPartner(t *testing.T) {
	slow(t)
	box := open(t, None)
	before := cpuOf(ownUsage())
	r := expect(t, box, shell("exec head -c 1000000000 /dev/zero >&2"), Exited)
	if judge := cpuOf(ownUsage()) - before; r.Partners[len(r.Partners)-1].CPU < judge/2 {
		t.Errorf("the judge used %v, and the partners are %v", judge, r.Partners)
	}
}

func TestTheTracerIsAPartner(t *testing.T) {
	slow(t)
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		// On one processor it has to wait for the entry that it has just resumed.
		var one unix.CPUSet
		one.Set(currentCPU(t))
		must(t, unix.SchedSetaffinity(box.helper.cmd.Process.Pid, &one))
		r := expect(t, box, shell("for i in $(seq 300); do (:); done"), Exited)
		if tracer := r.Partners[0]; tracer.CPU == 0 || tracer.Waited == 0 {
			t.Errorf("the partners are %v", r.Partners)
		}
	})
}

func TestASuspendedHelperIsADisturbance(t *testing.T) {
	slow(t)
	at(t, allLevels, func(t *testing.T, box *Box) {
		helper := box.helper.cmd.Process
		r, w := newPipe(t)
		job := shell("echo; exec sleep 0.2")
		job.Stdout, job.Limits.Wall = w, 400*time.Millisecond
		go func() {
			if n, _ := r.Read(make([]byte, 1)); n == 1 {
				helper.Signal(syscall.SIGSTOP)
				time.Sleep(700 * time.Millisecond)
				helper.Signal(syscall.SIGCONT)
			}
		}()
		if r := expect(t, box, job, WallLimit); !r.Disturbed() || r.Lost() > r.Wall {
			t.Errorf("disturbed %t, lost %v: %s", r.Disturbed(), r.Lost(), describe(r))
		}
	})
}

func TestASuspendedEntryIsADisturbance(t *testing.T) {
	slow(t)
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		helper := box.helper.cmd.Process.Pid
		r, err := whenReady(t, box, func() {
			entry := children(t, helper)[0]
			syscall.Kill(entry, syscall.SIGSTOP)
			time.Sleep(300 * time.Millisecond)
			syscall.Kill(entry, syscall.SIGCONT)
			syscall.Kill(entry, syscall.SIGUSR1) // This ends the run, and is no disturbance itself.
		})
		if err != nil || !r.Disturbed() {
			t.Errorf("error %v, %s", err, describe(r))
		}
	})
}

func TestTheJudgesOwnLimitsAreNotTheEntrysFault(t *testing.T) {
	slow(t)
	self, err := os.Executable()
	must(t, err)
	entry := act(t, "nothing", 0).Argv[0]
	at(t, allLevels, func(t *testing.T, box *Box) {
		for _, c := range []struct {
			ulimit, script, want string
			guardedOnly          bool
		}{
			{"-s 8192", "exec $READ descend 20", "ulimit -s", false},
			{"-s 8192", "exec $READ descend-in-thread 20", "ulimit -s", false},
			{"-s 8192", "$READ descend 20; true", "ulimit -s", true},
			{"-s 8192", "exec $READ big-frame", "ulimit -s", true},
			{"-s 8192", "exec $READ null", "signaled error: <nil>", true},
			{"-s 8192", "exec $READ descend 4", "exited error: <nil>", false},
			{"-S -s 8192", "exec $READ descend 20", "exited error: <nil>", false},
			{"-S -s 8192", "exec $READ descend 80", "signaled error: <nil>", false},
			{"-f 100", "exec head -c 1000000 /dev/zero >big", "ulimit -f", false},
			{"-n 100", "exec /bin/bash -c 'for i in {1..200}; do exec {fd}</dev/null || exit 1; done'", "ulimit -n", false},
			{"-S -n 100", "exit 1", "exited error: <nil>", false},
			{"-d 400000", "exec $READ use-allocation 450", "ulimit -d", false},
			{"-S -d 400000", "exec $READ use-allocation 450", "exited error: <nil>", false},
		} {
			if c.guardedOnly && box.level == None || need.Race && strings.Contains(c.ulimit, "-d") { // such a judge could not start
				continue
			}
			script := strings.ReplaceAll(c.script, "$READ", entry)
			judge := exec.Command("/bin/sh", "-c", "ulimit "+c.ulimit+` && exec "$@"`, "sh", self, "judge", string(box.level), script)
			judge.Env = append(os.Environ(), "READ="+entry)
			if out, _ := judge.CombinedOutput(); !strings.Contains(string(out), c.want) {
				t.Errorf("%s under ulimit %s: want %q, got %s", c.script, c.ulimit, c.want, out)
			}
		}
	})
}

// A hard limit cannot be raised again, so the test lowers it in a process of its own.
func TestLimitsThatThreadsUseUpAreNotTheEntrysFault(t *testing.T) {
	if os.Getenv("LOWER_LIMIT") == "" {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), "LOWER_LIMIT=1")
		if out, err := child.CombinedOutput(); err != nil {
			t.Errorf("%v: %s", err, out)
		}
		return
	}
	must(t, unix.Setrlimit(unix.RLIMIT_NPROC, &unix.Rlimit{Cur: 2000, Max: 2000}))
	must(t, unix.Setrlimit(unix.RLIMIT_AS, &unix.Rlimit{Cur: 1 << 46, Max: 1 << 46}))
	for _, c := range []struct {
		exitCode, tasks int
		stack           int64
		want            string
	}{{1, 1990, 0, "ulimit -u"}, {1, 100, 1 << 40, "ulimit -v"}, {1, 10, 1 << 40, "<nil>"}, {0, 1990, 1 << 40, "<nil>"}} {
		err := checkHardLimits(Limits{Stack: c.stack}, &Result{Ending: Exited, ExitCode: c.exitCode, mostTasks: c.tasks})
		if !strings.HasSuffix(fmt.Sprint(err), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}
