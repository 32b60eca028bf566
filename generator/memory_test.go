package generator_test

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// peakMiB returns the most memory that the runtime held from the system while f
// ran, garbage included.
func peakMiB(f func()) float64 {
	debug.FreeOSMemory()
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	done := make(chan struct{})
	go func() {
		defer close(done)
		f()
	}()
	var peak uint64
	for running := true; running; {
		select {
		case <-done:
			running = false
		case <-time.After(time.Millisecond):
		}
		metrics.Read(samples)
		peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
	}
	return float64(peak) / (1 << 20)
}

// Each step goes from file to file, as the commands do. The target is 1024 MiB.
func BenchmarkMemoryAt10001(b *testing.B) {
	for _, a := range generator.Algorithms(maze.Potm) {
		b.Run(string(a), func(b *testing.B) {
			s := square(maze.MaxSide, 1)
			s.Algorithm = a
			measureMemory(b, s)
		})
	}
	for _, kind := range []maze.Kind{maze.Digits, maze.Keys} {
		b.Run(string(kind), func(b *testing.B) {
			s := square(maze.MaxSide, 1)
			s.Kind = kind
			measureMemory(b, s)
		})
	}
}

func measureMemory(b *testing.B, s generator.Spec) {
	mazePath, answerPath := filepath.Join(b.TempDir(), "maze"), filepath.Join(b.TempDir(), "answer")
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	load := func() (*maze.Maze, []byte) {
		file, err := os.ReadFile(mazePath)
		must(err)
		m, err := maze.Parse(mazePath, file, "")
		must(err)
		return m, file
	}
	for b.Loop() {
		b.ReportMetric(peakMiB(func() {
			must(os.WriteFile(mazePath, generate(b, s).Bytes(), 0o600))
		}), "generate-MiB")
		b.ReportMetric(peakMiB(func() {
			m, _ := load()
			must(os.WriteFile(answerPath, m.Answer(solve(b, m).Route), 0o600))
		}), "solve-MiB")
		b.ReportMetric(peakMiB(func() {
			m, file := load()
			answer, err := os.ReadFile(answerPath)
			must(err)
			if r := validator.CheckSaved(m, file, answer, validator.Options{}); r.Length != solve(b, m).Length {
				b.Error(r.Message)
			}
		}), "validate-MiB")
	}
}
