package remote

import (
	"context"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// startMortal starts a worker that dies of some orders, and is started again at once. It counts the deaths.
func (f *fixture) startMortal(name string, isDeadly func(order) bool) *atomic.Int32 {
	j, deaths := f.admit(name), new(atomic.Int32)
	f.background(func(ctx context.Context) error {
		for ctx.Err() == nil {
			life, die := context.WithCancel(ctx)
			var m *member
			m = f.newMember(name, func(ctx context.Context, o order) report {
				if isDeadly(o) {
					deaths.Add(1)
					m.conn.Close() // so that it cannot say that it is leaving
					die()
				}
				return acceptAll(ctx, o)
			})
			m.serve(life, "tls://"+j.Address, j.options())
			die()
		}
		return nil
	})
	return deaths
}

func TestOneMazeThatKillsWorkersCostsOneRun(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 0)
	var deadly atomic.Value
	deaths := f.startMortal("w", func(o order) bool {
		return o.Run != nil && o.Run.Artefact == deadly.Load().(execute.Run).Artefact && slices.Contains(o.Run.Mazes, deadly.Load().(execute.Run).Mazes[2])
	})
	killer, bystander := f.runOf(f.buildOf("killer.sh", ""), 5), f.runOf(f.buildOf("bystander.sh", ""), 3)
	deadly.Store(killer)

	var done atomic.Bool
	var beside sync.WaitGroup
	beside.Go(func() {
		for !done.Load() {
			f.wantVerdicts(bystander, "accepted accepted accepted")
		}
	})
	f.wantVerdicts(killer, "accepted accepted judge_error accepted accepted")
	done.Store(true)
	beside.Wait()
	if deaths.Load() != maxTaskLosses || !strings.Contains(f.messages(), "died or hung") {
		t.Errorf("%d deaths\n%s", deaths.Load(), f.messages())
	}
}

func TestAnEntryThatAlwaysKillsWorkersIsGivenUp(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 0)
	unbuildable := f.buildOf("unbuildable.sh", "")
	deaths := f.startMortal("w", func(o order) bool { return o.Run != nil || o.Build.Source == unbuildable.Source })
	f.wantVerdicts(f.runOf(f.buildOf("killer.sh", ""), 20), strings.TrimSpace(strings.Repeat("judge_error ", 20)))
	if _, err := f.Build(t.Context(), unbuildable); err == nil || deaths.Load() != maxEntryLosses+maxTaskLosses {
		t.Errorf("%d deaths, and the build gave %v", deaths.Load(), err)
	}
}

func TestARejudgeGivesAFreshTry(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 0)
	var mended atomic.Bool
	f.startMortal("w", func(o order) bool { return o.Run != nil && !mended.Load() })
	run := f.runOf(f.buildOf("a.sh", ""), 1)
	f.wantVerdicts(run, "judge_error")
	mended.Store(true)
	f.wantVerdicts(run, "judge_error")
	run.Rejudged++
	f.wantVerdicts(run, "accepted")
}

func TestLostWorkersAreForgivenEverMoreSlowly(t *testing.T) {
	t.Parallel()
	f := newFixture(t, 0)
	var mended atomic.Bool
	deaths := f.startMortal("w", func(o order) bool { return o.Run != nil && !mended.Load() })
	run := f.runOf(f.buildOf("a.sh", ""), 1)
	afterAMinute := func(verdict string) {
		t.Helper()
		f.update(func() {
			h := f.historyOf(newAttempt(order{Build: execute.Build{Source: run.Artefact.Source}}))
			h.lastLoss = h.lastLoss.Add(-time.Minute)
		})
		f.wantVerdicts(run, verdict)
	}
	f.wantVerdicts(run, "judge_error")
	afterAMinute("judge_error")
	mended.Store(true)
	afterAMinute("judge_error")
	afterAMinute("accepted")
	if deaths.Load() != maxTaskLosses+1 {
		t.Errorf("%d deaths", deaths.Load())
	}
}

func TestAnInterruptedTaskIsStoppedByTheNextOrderAndCountsAsNoLoss(t *testing.T) {
	t.Parallel()
	f := newFixture(t, time.Hour) // so that no heartbeat stops it
	begun, stopped := make(chan struct{}), make(chan struct{}, 1)
	f.startMember("w", func(ctx context.Context, o order) report {
		if o.Build.Urgent {
			<-stopped
		} else if o.Run != nil {
			begun <- struct{}{}
			<-ctx.Done()
			stopped <- struct{}{}
		}
		return acceptAll(ctx, o)
	})
	slow := f.runOf(f.buildOf("a.sh", ""), 1)
	urgent := slow
	urgent.Urgent = true
	for range 2 {
		ctx, interrupt := context.WithCancel(t.Context())
		go func() {
			<-begun
			interrupt()
		}()
		if ran, err := f.Run(ctx, slow); err != context.Canceled {
			t.Fatalf("got %+v, %v", ran, err)
		}
		f.update(func() {
			if h := f.historyOf(newAttempt(order{Build: execute.Build{Source: slow.Artefact.Source}})); h.entryLosses+len(h.taskLosses)+len(h.declined) > 0 {
				t.Errorf("it is blamed: %+v", h)
			}
		})
		f.wantVerdicts(urgent, "accepted")
	}
}

func TestWorkThatNobodyCanTakeIsExplainedAndBlocksNothing(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	f := newFixture(t, 2*time.Second)
	rust := f.buildOf("a.rs", "")
	var offers, slots atomic.Int32
	f.WatchSlots(func(n int) { slots.Store(int32(n)) })
	f.startMember("plain", func(ctx context.Context, o order) report {
		if o.Build.Source == rust.Source {
			offers.Add(1)
			return report{Problem: unable, Reason: "rustc is not installed"}
		}
		return acceptAll(ctx, o)
	})
	ended := make(chan error)
	go func() {
		_, err := f.Build(t.Context(), rust)
		ended <- err
	}()
	f.waitFor("no machine can judge a.rs (plain: rustc is not installed)")
	f.eventually("a slot beyond the worker's two", func() bool { return slots.Load() == 3 })
	if err := <-ended; err == nil || !strings.Contains(err.Error(), "plain: rustc is not installed") || offers.Load() != 1 {
		t.Errorf("after %d offers: %v", offers.Load(), err)
	}

	f.startMember("equipped", acceptAll)
	f.wantVerdicts(f.runOf(rust, 1), "accepted")
}

func TestAWorkerWithAFullDiskPassesTasksOnUntilThereIsRoom(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	need.OnSmallDisk(t, 16, func(dir string) {
		os.Setenv("XDG_CACHE_HOME", dir) // The process is this test's own.
		f := newFixture(t, 3*time.Second)
		name, _ := f.startWorker(Worker{Isolation: "landlock"})
		free := need.Fill(t, dir, 0)
		build := f.buildOf("a.sh", paint)
		if built, err := f.Build(t.Context(), build); !errors.Is(err, syscall.ENOSPC) || !strings.Contains(err.Error(), name+": ") {
			t.Errorf("with no other worker: %+v, %v", built, err)
		}
		free()
		f.eventually("another try", func() bool {
			_, err := f.Build(t.Context(), build)
			return err == nil
		})
		f.wantVerdicts(f.runOf(build, 2), "accepted accepted")

		defer need.Fill(t, dir, 0)()
		tooLarge := f.buildOf("b.sh", paint, record.File{Name: "table", Data: make([]byte, 1<<20)})
		ended := make(chan error)
		go func() {
			_, err := f.Build(t.Context(), tooLarge)
			ended <- err
		}()
		f.waitFor("no machine can judge b.sh")
		f.startMember("roomy", acceptAll)
		if err := <-ended; err != nil {
			t.Errorf("with another worker: %v", err)
		}
	})
}

func TestAMissingInterpreterIsTheEntrysFaultOnlyIfTheCoordinatorLacksItToo(t *testing.T) {
	t.Parallel()
	f := newFixture(t, time.Second)
	var missing atomic.Value
	f.startMember("w", func(context.Context, order) report {
		return report{Built: execute.Built{Failure: "its #! line names nothing", Missing: missing.Load().(string)}}
	})
	for interpreter, wantFailure := range map[string]bool{"sh": false, "no-such-program": true} {
		missing.Store(interpreter)
		if built, err := f.Build(t.Context(), f.buildOf(interpreter, "")); (built.Failure != "") != wantFailure || (err == nil) != wantFailure {
			t.Errorf("%s: %+v, %v", interpreter, built, err)
		}
	}
}

func TestALostStreamIsMadeAgain(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	f := newFixture(t, time.Second)
	f.startMember("w", acceptAll)
	check(f.js.DeleteStream(t.Context(), stream))
	f.wantVerdicts(f.runOf(f.buildOf("a.sh", paint), 1), "accepted")
}

func TestATaskThatHangsOnALiveWorkerIsOrderedAgain(t *testing.T) {
	t.Parallel()
	f := newFixture(t, time.Second)
	var hung atomic.Bool
	f.startMember("w", func(ctx context.Context, o order) report {
		if !hung.Swap(true) {
			a := f.openAttempt("w", o.Attempt)
			f.update(func() { a.began = a.began.Add(-a.longest()) })
			<-ctx.Done()
		}
		return acceptAll(ctx, o)
	})
	f.wantVerdicts(f.runOf(f.buildOf("a.sh", paint), 1), "accepted")
	f.waitFor("worker w has hung")
}
