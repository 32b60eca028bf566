package main

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"time"
)

func newBenchmarkFarm(b *testing.B, w workshop) farm { return newFarm(b, w.dir+"/mazejudge") }

// timeRun returns the seconds that a run takes, and checks that it made so many runs and accepted them.
func (f farm) timeRun(line string, runs int) float64 {
	began := time.Now()
	printed := string(f.finish(f.start("run --format json --seed 1 " + line)))
	seconds := time.Since(began).Seconds()
	if strings.Count(printed, `"accepted"`) != runs || !strings.Contains(printed, fmt.Sprint(`"judged": `, runs)) {
		f.Fatalf("want %d accepted runs, got %.1000s", runs, printed)
	}
	return seconds
}

// BenchmarkWorkerAgainstLocalRun times whole commands with cold caches. The worker is waiting when the run starts.
func BenchmarkWorkerAgainstLocalRun(b *testing.B) {
	const mazes = "--rows 21 --cols 39 --count 2000"
	w := newWorkshop(b)
	var local, remote float64
	for b.Loop() {
		alone, f := newBenchmarkFarm(b, w), newBenchmarkFarm(b, w)
		alone.addExamples("breadth-first.c")
		f.addExamples("breadth-first.c")
		local += alone.timeRun(mazes, 2000)
		worker := f.start(strings.Replace(f.addWorker("w", f.address), "--jobs 1", "", 1))
		f.waitFor(worker, "waiting for the coordinator")
		remote += f.timeRun(mazes+" --no-local --workers "+f.address, 2000)
		worker.kill()
		os.RemoveAll(alone.dir)
		os.RemoveAll(f.dir)
	}
	b.ReportMetric(local/float64(b.N), "local-s")
	b.ReportMetric(remote/float64(b.N), "worker-s")
	b.ReportMetric(remote/local, "x-local")
}

// BenchmarkWorkersScale gives each worker one job and 200 runs of 100 ms. It times whole
// commands, so joining, building and printing the standings count against the rate.
func BenchmarkWorkersScale(b *testing.B) {
	const entries, runsEach = 4, 200
	w := newWorkshop(b)
	rate := func(workers int) float64 {
		f := newBenchmarkFarm(b, w)
		for i := range entries {
			f.addSleeper(fmt.Sprint("sleeper", i), 100*time.Millisecond)
		}
		for i := range workers {
			worker := f.start(f.addWorker(fmt.Sprint("w", i), f.address))
			defer worker.kill()
			f.waitFor(worker, "waiting for the coordinator")
		}
		runs := workers * runsEach
		return float64(runs) / f.timeRun(fmt.Sprintf("--rows 21 --cols 39 --count %d --no-local --workers %s", runs/entries, f.address), runs)
	}
	for b.Loop() {
		one, many := rate(1), rate(32)
		b.ReportMetric(one, "runs/s-of-1")
		b.ReportMetric(many, "runs/s-of-32")
		b.ReportMetric(many/(32*one), "x-ideal")
	}
}

// BenchmarkWorkersKilled fails unless the standings are those of a local run.
func BenchmarkWorkersKilled(b *testing.B) {
	const kills = 100
	w := newWorkshop(b)
	for b.Loop() {
		newBenchmarkFarm(b, w).killRepeatedly(kills)
	}
	b.ReportMetric(kills, "kills")
}
