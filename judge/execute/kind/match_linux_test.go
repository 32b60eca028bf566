package kind

import (
	"io"
	"os/exec"
	"strconv"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/mazejudge/mazejudge/judge/execute/referee"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/testdata/need"
)

func openBox(t *testing.T) *sandbox.Box {
	need.Slow(t)
	box, err := sandbox.Open(sandbox.None)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { box.Close() })
	return box
}

func shellJob(script string) sandbox.Job {
	return sandbox.Job{Argv: []string{"/bin/sh", "-c", script}, Env: []string{"PATH=/usr/bin:/bin"},
		Limits: sandbox.Limits{CPU: time.Minute, Wall: time.Minute, Memory: 1 << 30, Output: 1 << 20, Processes: 8}}
}

// flood returns a match whose entry always has a request ready.
func flood(t *testing.T) match {
	processor := referee.TakeProcessor()
	t.Cleanup(processor.Release)
	return match{job: shellJob("exec yes"), processor: processor}
}

func partnersCPU(r sandbox.Result) (sum time.Duration) {
	for _, p := range r.Partners {
		sum += p.CPU
	}
	return sum
}

func threadCPU() time.Duration {
	var used unix.Timespec
	unix.ClockGettime(unix.CLOCK_THREAD_CPUTIME_ID, &used)
	return time.Duration(used.Nano())
}

// Otherwise an entry that floods its referee would seem to wait for a busy machine, and escape its verdict.
func TestTheRefereesWorkIsPartOfTheRun(t *testing.T) {
	const work = 300 * time.Millisecond
	r, err := flood(t).play(t.Context(), openBox(t), func(requests io.Reader, _ io.Writer) (stop bool) {
		for conn, began := referee.NewConn(requests, io.Discard), threadCPU(); threadCPU()-began < work; {
			conn.ReadLine()
		}
		return true
	})
	if err != nil || partnersCPU(r) < work*9/10 {
		t.Errorf("the partners are %v after %v of work; error: %v", r.Partners, work, err)
	}
}

func TestTheValidatorsWorkIsPartOfTheRun(t *testing.T) {
	d, err := converse(t.Context(), openBox(t), openBox(t), shellJob("exec yes"), shellJob("head -n 100000 | while read -r line; do :; done"))
	if err != nil || d.validator.CPU == 0 || partnersCPU(d.entry) < d.validator.CPU {
		t.Errorf("the partners are %v after %v of work; error: %v", d.entry.Partners, d.validator.CPU, err)
	}
}

// The entry sleeps on its pipe meanwhile, so its own figures show nothing.
func TestAStarvedRefereeIsADisturbance(t *testing.T) {
	box, m := openBox(t), flood(t)
	m.job.Limits.Wall = 500 * time.Millisecond
	rival := exec.CommandContext(t.Context(), need.Tool(t, "taskset"), "-c", strconv.Itoa(m.processor.Numbers()[0]), "yes")
	if err := rival.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { rival.Wait() })
	r, err := m.play(t.Context(), box, func(requests io.Reader, _ io.Writer) (stop bool) {
		conn := referee.NewConn(requests, io.Discard)
		for more := true; more; {
			_, more = conn.ReadLine()
		}
		return false
	})
	if err != nil || r.Ending != sandbox.WallLimit || !r.Disturbed() {
		t.Errorf("%v after losing %v of %v; error: %v", r.Ending, r.Lost(), r.Wall, err)
	}
}
