package generator_test

import (
	"math/rand/v2"
	"testing"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A plainSearch is the breadth-first search that a good programmer would write:
// int32 distances, unrolled, buffers reused, stopping at the finish. Unlike the
// solver, it does not go on to trace the route.
type plainSearch struct{ distance, queue []int32 }

func (s *plainSearch) length(m *maze.Maze) int {
	if len(s.distance) != len(m.Cells) {
		s.distance, s.queue = make([]int32, len(m.Cells)), make([]int32, len(m.Cells))
	}
	cells, distance, queue := m.Cells, s.distance, s.queue
	clear(distance)
	stride, start, end := int32(m.Stride()), int32(m.Index(m.Start)), int32(m.Index(m.End))
	distance[start], queue[0] = 1, start
	for head, tail := 0, 1; head < tail; head++ {
		i := queue[head]
		if i == end {
			return int(distance[i])
		}
		d := distance[i] + 1
		if n := i - stride; cells[n] != maze.Wall && distance[n] == 0 {
			distance[n], queue[tail] = d, n
			tail++
		}
		if n := i + 1; cells[n] != maze.Wall && distance[n] == 0 {
			distance[n], queue[tail] = d, n
			tail++
		}
		if n := i + stride; cells[n] != maze.Wall && distance[n] == 0 {
			distance[n], queue[tail] = d, n
			tail++
		}
		if n := i - 1; cells[n] != maze.Wall && distance[n] == 0 {
			distance[n], queue[tail] = d, n
			tail++
		}
	}
	return 0
}

// plainBacktracker carves a maze of odd side, without loops, with a stack.
func plainBacktracker(side int, seed uint64) *maze.Maze {
	r := rand.New(rand.NewPCG(seed, 0))
	m := maze.New(maze.Potm, side, side)
	type spot struct{ row, col int32 }
	cells, stride, last := m.Cells, m.Stride(), int32(side-2)
	index := func(s spot) int { return int(s.row+1)*stride + int(s.col+1) }

	stack := []spot{{1, 1}}
	cells[index(stack[0])] = maze.Floor
	for len(stack) > 0 {
		at := stack[len(stack)-1]
		var choices [4]spot
		n := 0
		for _, to := range [...]spot{{at.row - 2, at.col}, {at.row, at.col + 2}, {at.row + 2, at.col}, {at.row, at.col - 2}} {
			if to.row >= 1 && to.row <= last && to.col >= 1 && to.col <= last && cells[index(to)] == maze.Wall {
				choices[n] = to
				n++
			}
		}
		if n == 0 {
			stack = stack[:len(stack)-1]
			continue
		}
		to := choices[r.IntN(n)]
		cells[index(to)], cells[(index(at)+index(to))/2] = maze.Floor, maze.Floor
		stack = append(stack, to)
	}
	m.Start, m.End = maze.Point{Row: 0, Col: 1}, maze.Point{Row: side - 1, Col: side - 2}
	m.Set(m.Start, maze.Floor)
	m.Set(m.End, maze.Floor)
	return m
}

// A ratio to a baseline means nothing unless the baseline does the whole job.
func TestBaselinesWork(t *testing.T) {
	if got, want := plainBacktracker(21, 1).Character(), 10*10*2-1+2; got.Floor != want || got.Loops != 0 {
		t.Errorf("the plain backtracker made %+v, want %d cells of floor and no loop", got, want)
	}
	var search plainSearch
	for seed := range uint64(20) {
		m := generate(t, generator.Spec{Seed: seed})
		if got, want := search.length(m), solve(t, m).Length; got != want {
			t.Errorf("seed %d: the plain search found %d, the solver %d", seed, got, want)
		}
	}
}
