package remote

import (
	"context"
	"fmt"
	"runtime"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// BenchmarkCoordinator stores the runs of four workers that only answer, over
// TLS, each answer as large as its maze. The workers share the process.
func BenchmarkCoordinator(b *testing.B) {
	// A slow entry gets through one maze in a task, and a fast one through all 64.
	for _, size := range []struct{ entries, mazes, perTask int }{{25, 2000, 64}, {1000, 2000, 64}, {5, 2000, 1}} {
		b.Run(fmt.Sprintf("%d-runs-%d-a-task", size.entries*size.mazes, size.perTask), func(b *testing.B) {
			for b.Loop() {
				storeAnswers(b, size.entries, size.mazes, size.perTask)
			}
		})
	}
}

func storeAnswers(b *testing.B, entries, mazes, perTask int) {
	f, blobs := &fixture{TB: b}, new(schedule.Blobs)
	f.open(Config{Listen: "127.0.0.1:0"}, blobs)
	contestFolder := must(engine.LoadFolder(b.TempDir(), engine.Options{}))
	r := record.Round{Kind: string(maze.Potm), Plan: record.Plan{Count: mazes, Rows: 21, Cols: 39}, Limits: contest.DefaultLimits()}
	check(contestFolder.LoadCases(record.SampleMazes, &r, record.Round{}))
	check(f.db.SaveRound(&r))
	candidate := contestFolder.Candidates(must(contestFolder.Kind("potm")))
	var jobs []schedule.Job
	all := make([]int, mazes)
	for i := range all {
		all[i] = i
	}
	for i := range entries {
		e := record.Entry{Name: fmt.Sprint(i), Status: record.Competing}
		check(f.db.AddVersion(&e, record.Version{Main: "a.sh"}, []record.File{{Name: "a.sh", Data: []byte(e.Name)}}))
		jobs = append(jobs, schedule.Job{Candidate: candidate(e, e.Versions[0]), Round: &r, Mazes: all})
	}
	for i := range 4 {
		f.startMember(fmt.Sprint("w", i), func(ctx context.Context, o order) report {
			answer := acceptAll(ctx, o)
			answer.Results = answer.Results[:min(perTask, len(answer.Results))]
			for i := range answer.Results {
				answer.Results[i].Answer = r.Mazes[0].Text
			}
			return answer
		})
	}

	// The live heap is measured after each tenth of the runs.
	total := int64(entries * mazes)
	var stored atomic.Int64
	var heapMiB [11]float64
	measure := func(_ schedule.Job, results []store.Result) {
		runs := len(results)
		now := stored.Add(int64(runs))
		if tenth := now * 10 / total; tenth > (now-int64(runs))*10/total {
			var stats runtime.MemStats
			runtime.GC()
			runtime.ReadMemStats(&stats)
			heapMiB[tenth] = float64(stats.HeapAlloc) / (1 << 20)
		}
	}
	began, cpuBefore := time.Now(), cpuTime()
	check(schedule.Drain(b.Context(), schedule.Runner{DB: f.db, Blobs: blobs, Executor: f.coordinator}, jobs, measure))
	b.ReportMetric(float64(total)/time.Since(began).Seconds(), "runs/s")
	b.ReportMetric(float64((cpuTime()-cpuBefore).Microseconds())/float64(total), "cpu-µs/run")
	b.ReportMetric(heapMiB[1], "heap-MiB-at-10%")
	b.ReportMetric(heapMiB[9], "heap-MiB-at-90%")

	var byWorkers int64
	f.update(func() {
		for _, m := range f.machines {
			byWorkers += int64(m.Runs)
		}
	})
	if stored.Load() != total || byWorkers != total {
		b.Fatalf("%d runs were stored and %d came from workers, want %d\n%s", stored.Load(), byWorkers, total, f.messages())
	}
}

func cpuTime() time.Duration {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
