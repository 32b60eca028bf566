package sandbox

import (
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/testdata/need"
)

func TestCPU(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		// The entry works until its own CPU clock says so, however busy the machine is.
		const work = 30
		if r := expect(t, box, act(t, "burn", work), Exited); r.CPU < work*time.Millisecond/2 || r.CPU > r.Wall*3/2 {
			t.Errorf("%d ms of work in one thread: %s", work, describe(r))
		}
		job := act(t, "burn", 5000)
		job.Limits.CPU = 50 * time.Millisecond
		if r := expect(t, box, job, CPULimit); r.Signal != syscall.SIGKILL || r.Disturbed() {
			t.Error(describe(r))
		}
		job = act(t, "burn", 3) // It ends before the first sample.
		job.Limits.CPU = time.Millisecond
		expect(t, box, job, CPULimit)
		if box.level != None {
			if r := expect(t, box, act(t, "burn-unwaited", 40), Exited); r.CPU < 40*time.Millisecond || !r.Forked {
				t.Errorf("40 ms of work by children: %s", describe(r))
			}
		}
	})
}

func TestSleepingIsTheClock(t *testing.T) {
	slow(t)
	at(t, allLevels, func(t *testing.T, box *Box) {
		for _, script := range []string{"exec sleep 20", "kill -STOP $$"} {
			job := shell(script)
			// A busy machine may really hold up the start, but not for a tenth of any length of run.
			for job.Limits.Wall = 50 * time.Millisecond; expect(t, box, job, WallLimit).Disturbed(); job.Limits.Wall *= 2 {
				if job.Limits.Wall > 5*time.Second {
					t.Fatalf("%s is always called disturbed", script)
				}
			}
		}
	})
}

func currentCPU(t *testing.T) int {
	const statLastCPU = 39
	stat, err := os.ReadFile("/proc/self/stat")
	must(t, err)
	return int(parseStat(stat).field(statLastCPU))
}

func TestWaitingForACPUIsADisturbance(t *testing.T) {
	slow(t)
	taskset := need.Tool(t, "taskset")
	cpu := strconv.Itoa(currentCPU(t))
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		rival := exec.Command(taskset, append([]string{"-c", cpu}, act(t, "burn", 3000).Argv...)...)
		must(t, rival.Start())
		defer rival.Wait()
		defer rival.Process.Kill()
		job := act(t, "burn", 3000)
		job.Argv, job.Limits.Wall = append([]string{taskset, "-c", cpu}, job.Argv...), 150*time.Millisecond
		if r := expect(t, box, job, WallLimit); !r.Disturbed() {
			t.Error(describe(r))
		}
	})
}

func TestPeakMemoryIsTheEntrysOwn(t *testing.T) {
	slow(t)
	ballast := make([]byte, 64<<20)
	for i := 0; i < len(ballast); i += 4096 {
		ballast[i] = 1
	}
	defer runtime.KeepAlive(ballast)
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		for _, mib := range []int{0, 5, 40} {
			for name, ending := range map[string]Ending{"touch": Exited, "touch-and-crash": Signaled} {
				r := expect(t, box, act(t, name, mib), ending)
				if extra := r.Memory - int64(mib)<<20; extra <= 0 || extra > 3<<20 {
					t.Errorf("%s %d MiB: %s", name, mib, describe(r))
				}
			}
		}
	})
}

func TestMemoryLimit(t *testing.T) {
	slow(t)
	at(t, allLevels, func(t *testing.T, box *Box) {
		limited := func(name string, mib int) Job {
			job := act(t, name, mib)
			job.Limits.Memory = 32 << 20
			return job
		}
		expect(t, box, limited("touch", 160), MemoryLimit)
		expect(t, box, limited("reserve", 1000), Exited)
		expect(t, box, limited("touch-and-share", 20), Exited)
		expect(t, box, limited("touch-and-vfork", 20), Exited)
		if box.level == None {
			return
		}
		expect(t, box, limited("touch-and-crash", 33), MemoryLimit)
		expect(t, box, limited("touch-in-four", 12), MemoryLimit)
		expect(t, box, limited("touch-unmapped", 8), Exited)
		expect(t, box, limited("touch-unmapped", 40), MemoryLimit)
		expect(t, box, limited("touch-and-fill-pipes", 20), Exited)
		expect(t, box, limited("touch-and-fill-pipes", 200), MemoryLimit)
		expect(t, box, limited("fill-sockets", 200), MemoryLimit)
		prints(t, box, limited("pipes-in-turn", 2000), "")
		for _, name := range []string{"touch-without-leader", "touch-after-vfork", "touch-after-thread-exec"} {
			if r := expect(t, box, limited(name, 40), MemoryLimit); r.Signal != syscall.SIGKILL {
				t.Errorf("%s was not stopped: %s", name, describe(r))
			}
		}
	})
}

func TestARefusedAllocationIsReported(t *testing.T) {
	const tooMany = 1 << 28 // MiB: more than the address space, however the kernel overcommits.
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		if r := expect(t, box, act(t, "use-allocation", tooMany), Signaled); r.Refused>>22 != tooMany>>2 { // The C library asks for a little more.
			t.Errorf("refused %d bytes: %s", r.Refused, describe(r))
		}
		if r := prints(t, box, act(t, "use-allocation", 600), ""); r.Refused != 0 {
			t.Errorf("an allocation that worked is reported as %d bytes refused", r.Refused)
		}
	})
}

func TestLeavesTheUsersQuotasToOtherRuns(t *testing.T) {
	slow(t)
	guarded(t, func(t *testing.T, boxes map[Level]*Box) {
		for name, most := range map[string]int{"pipes": 256, "pipes-in-thread": 256, "fifos": 256, "queue-signals": 1024, "timers": 1024} {
			refused(t, boxes, func() Job { return act(t, name, most+1) })
			for _, box := range boxes {
				prints(t, box, act(t, name, most-8), "")
			}
		}
		for _, box := range boxes {
			prints(t, box, act(t, "signals-in-turn", 3000), "")
		}
	})
}

func TestCannotLowerItsCoreLimit(t *testing.T) {
	var inherited syscall.Rlimit
	must(t, syscall.Getrlimit(syscall.RLIMIT_CORE, &inherited))
	if inherited.Max == 0 {
		need.Missing(t, "the hard limit on core files is 0 already")
	}
	at(t, guardedLevels, func(t *testing.T, box *Box) { prints(t, box, act(t, "lower-core", 0), "1") })
}

func TestStack(t *testing.T) {
	at(t, allLevels, func(t *testing.T, box *Box) {
		job := act(t, "descend", 20)
		expect(t, box, job, Signaled)
		job.Limits.Stack = 512 << 20
		expect(t, box, job, Exited)
	})
}

func TestProcessLimit(t *testing.T) {
	at(t, guardedLevels, func(t *testing.T, box *Box) {
		limited := func(job Job) Job {
			job.Limits.Processes = 8
			return job
		}
		for _, name := range []string{"processes", "threads", "zombies"} {
			if r := expect(t, box, limited(act(t, name, 8)), Exited); r.Forked == (name == "threads") {
				t.Errorf("%s: forked is %t", name, r.Forked)
			}
			expect(t, box, limited(act(t, name, 9)), ProcessLimit)
		}
		expect(t, box, limited(act(t, "threads-in-turn", 50)), Exited)
		expect(t, box, limited(shell("for i in $(seq 30); do echo | cat; done")), Exited)
		expect(t, box, limited(shell("f() { if [ $1 -lt 6 ]; then f $(($1+1)) & f $(($1+1)); fi; sleep 5; }; f 0")), ProcessLimit)
	})
	job := shell("for i in $(seq 12); do sleep 5 & done; wait")
	job.Limits.Processes = 8
	expect(t, open(t, None), job, ProcessLimit)
}

func TestListGroupByPS(t *testing.T) {
	need.Tool(t, "/bin/ps")
	pid := bystander(t)
	fromPS, fromProc := listGroupByPS(pid), listGroup(pid)
	if len(fromPS) != 1 || len(fromProc) != 1 || fromPS[0].resident > 16<<20 || fromPS[0].resident < 64<<10 || fromPS[0].cpu > time.Second {
		t.Errorf("ps says %+v, /proc says %+v", fromPS, fromProc)
	}
}
