package solver_test

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// reportTours solves the mazes, and reports how many were proven and the worst
// gap, time and allocation among them.
func reportTours(b *testing.B, mazes []*maze.Maze) {
	var proven, gap, seconds, allocated float64
	for b.Loop() {
		proven = 0
		for i, m := range mazes {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			began := time.Now()
			s := solveAndPlay(b, m)
			took := time.Since(began)
			runtime.ReadMemStats(&after)
			if testing.Verbose() {
				b.Logf("maze %d, %dx%d: length %d, bound %d, %v", i, m.Rows, m.Cols, s.Length, s.LowerBound, took)
			}
			if s.Proven {
				proven++
			}
			gap = max(gap, 100*float64(s.Length-s.LowerBound)/float64(s.LowerBound))
			seconds = max(seconds, took.Seconds())
			allocated = max(allocated, float64(after.TotalAlloc-before.TotalAlloc)/(1<<20))
		}
	}
	b.ReportMetric(proven, fmt.Sprintf("proven-of-%d", len(mazes)))
	b.ReportMetric(gap, "worst-gap-%")
	b.ReportMetric(seconds, "worst-s")
	b.ReportMetric(allocated, "worst-MiB-allocated")
}

// BenchmarkKeys takes every family in turn, at each of five sizes and shares of loops.
func BenchmarkKeys(b *testing.B) {
	sides, loops := []int{41, 100, 61, 200, 500}, []float64{0.1, 0.05, 0.5, 0.25, 0.1}
	for _, keys := range []int{20, 50, 200} {
		b.Run(fmt.Sprint(keys), func(b *testing.B) {
			var mazes []*maze.Maze
			for i := range sides {
				for _, family := range generator.Algorithms(maze.Keys) {
					mazes = append(mazes, generateKeys(b, family, uint64(len(mazes)), sides[i], keys, loops[i]))
				}
			}
			reportTours(b, mazes)
		})
	}
}

func BenchmarkKeysEverywhere(b *testing.B) {
	for _, loops := range []float64{0, 0.1, 1} {
		b.Run(fmt.Sprint("loops=", loops), func(b *testing.B) {
			var mazes []*maze.Maze
			for _, family := range generator.Algorithms(maze.Keys) {
				mazes = append(mazes, fillWithKeys(generateKeys(b, family, 1, 500, 0, loops)))
			}
			reportTours(b, mazes)
		})
	}
}

// BenchmarkKeysInRooms has the most blocks that are each costly to solve: 500 by
// 500 cells, all keys, in square rooms that single doors join.
func BenchmarkKeysInRooms(b *testing.B) {
	var mazes []*maze.Maze
	for _, pitch := range []int{4, 5, 7, 10, 16, 32} {
		m := maze.New(maze.Keys, 500, 500)
		for row := range m.Rows {
			for col := range m.Cols {
				inRoom := (row+1)%pitch != 0 && (col+1)%pitch != 0
				if inRoom || row%pitch == 0 || col == 0 {
					m.Set(maze.Point{Row: row, Col: col}, maze.Floor)
				}
			}
		}
		m.Start, m.End = maze.Point{}, maze.Point{Row: 1, Col: 1}
		mazes = append(mazes, fillWithKeys(m))
	}
	reportTours(b, mazes)
}

func BenchmarkKeysContest(b *testing.B) {
	var mazes []*maze.Maze
	for i := range generator.DefaultCount(maze.Keys) {
		g, err := generator.Nth(generator.Spec{Kind: maze.Keys, Seed: 1}, i)
		if err != nil {
			b.Fatal(err)
		}
		mazes = append(mazes, g.Maze)
	}
	reportTours(b, mazes)
}
