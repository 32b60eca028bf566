package generator_test

// These benchmarks cover the whole core: generating, solving and validating.
// They are here because this package is the one that may import the others.

import (
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// cpuTime counts the garbage collector's threads, and not other programs.
func cpuTime(b *testing.B) time.Duration {
	var usage syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
		b.Fatal(err)
	}
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

// compare runs ours and then the baseline, over and over, and reports the median
// CPU time of each and the median ratio.
func compare(b *testing.B, ours, baseline func()) {
	timed := func(f func()) float64 {
		start := cpuTime(b)
		f()
		return (cpuTime(b) - start).Seconds() * 1000
	}
	median := func(x []float64) float64 {
		slices.Sort(x)
		return x[len(x)/2]
	}
	ours()
	baseline()
	var ourTimes, baseTimes, ratios []float64
	for b.Loop() {
		our, base := timed(ours), timed(baseline)
		ourTimes, baseTimes, ratios = append(ourTimes, our), append(baseTimes, base), append(ratios, our/base)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(ourTimes), "ms")
	b.ReportMetric(median(baseTimes), "baseline-ms")
	b.ReportMetric(median(ratios), "ratio")
}

func square(side int, seed int) generator.Spec {
	return generator.Spec{Seed: uint64(seed), Rows: side, AnySize: true}
}

// forLargeMazes runs f on default mazes, with and without loops. There are too
// many of the smaller size for the branch predictor to learn them.
func forLargeMazes(b *testing.B, f func(*testing.B, []*maze.Maze)) {
	for _, size := range []struct{ side, count int }{{501, 30}, {4001, 2}} {
		for _, loops := range []float64{0, 0.1} {
			b.Run(fmt.Sprintf("side=%d/loops=%v", size.side, loops), func(b *testing.B) {
				mazes := make([]*maze.Maze, size.count)
				for i := range mazes {
					s := square(size.side, i)
					s.Loops = &loops
					mazes[i] = generate(b, s)
				}
				f(b, mazes)
			})
		}
	}
}

func solveAll(b *testing.B, mazes []*maze.Maze) func() {
	return func() {
		for _, m := range mazes {
			solve(b, m)
		}
	}
}

func validateAll(b *testing.B, mazes []*maze.Maze) func() {
	answers := make([][]byte, len(mazes))
	for i, m := range mazes {
		answers[i] = m.Answer(solve(b, m).Route)
	}
	return func() {
		for i, m := range mazes {
			if r := validator.Check(m, answers[i], validator.Options{}); !r.Valid {
				b.Fatal(r.Message)
			}
		}
	}
}

// The target is a ratio of at most 0.7.
func BenchmarkSolveAgainstPlainSearch(b *testing.B) {
	forLargeMazes(b, func(b *testing.B, mazes []*maze.Maze) {
		var search plainSearch
		compare(b, solveAll(b, mazes), func() {
			for _, m := range mazes {
				search.length(m)
			}
		})
	})
}

// The target is a ratio of at most 1.
func BenchmarkValidateAgainstSolve(b *testing.B) {
	forLargeMazes(b, func(b *testing.B, mazes []*maze.Maze) {
		compare(b, validateAll(b, mazes), solveAll(b, mazes))
	})
}

// The target is a ratio of at most 1, though only ours adds loops.
func BenchmarkGenerateAgainstPlainBacktracker(b *testing.B) {
	for _, side := range []int{501, 4001} {
		b.Run(fmt.Sprintf("side=%d", side), func(b *testing.B) {
			seed := 0
			compare(b, func() { seed++; generate(b, square(side, seed)) }, func() { plainBacktracker(side, uint64(seed)) })
		})
	}
}

// The target is a ratio of at most 20 for ten times the cells.
func BenchmarkGrowthFrom501To1583(b *testing.B) {
	const seeds = 4
	for _, a := range generator.Algorithms(maze.Potm) {
		mazes := func(b *testing.B, side int) (mazes []*maze.Maze) {
			for seed := range seeds {
				s := square(side, seed)
				s.Algorithm = a
				mazes = append(mazes, generate(b, s))
			}
			return mazes
		}
		b.Run("generate/"+string(a), func(b *testing.B) {
			compare(b, func() { mazes(b, 1583) }, func() { mazes(b, 501) })
		})
		b.Run("solve/"+string(a), func(b *testing.B) {
			compare(b, solveAll(b, mazes(b, 1583)), solveAll(b, mazes(b, 501)))
		})
		b.Run("validate/"+string(a), func(b *testing.B) {
			compare(b, validateAll(b, mazes(b, 1583)), validateAll(b, mazes(b, 501)))
		})
	}
}

func BenchmarkContestOf2000SmallMazes(b *testing.B) {
	for b.Loop() {
		for i := range 2000 {
			solve(b, nth(b, generator.Spec{Seed: 1, Rows: 21, Cols: 39}, i).Maze)
		}
	}
}
