package solver_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func generateKeys(t testing.TB, family generator.Algorithm, seed uint64, side, keys int, loops float64) *maze.Maze {
	t.Helper()
	m, err := generator.Generate(generator.Spec{
		Kind: maze.Keys, Algorithm: family, Seed: seed, Rows: side, Cols: side, Keys: &keys, Loops: &loops,
	})
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// fillWithKeys puts a key on all the floor of a generated maze.
func fillWithKeys(m *maze.Maze) *maze.Maze {
	for i, cell := range m.Cells {
		if p := m.Point(i); cell == maze.Floor && p != m.Start && p != m.End {
			m.Cells[i] = maze.Key
		}
	}
	return m
}

// solveAndPlay solves m, and holds the solution to the rules of the game.
func solveAndPlay(t testing.TB, m *maze.Maze) solver.Solution {
	t.Helper()
	s, err := solver.Solve(m)
	if err != nil {
		t.Fatalf("%v\n%s", err, m.Bytes())
	}
	r := validator.Check(m, []byte(s.Route.String()), validator.Options{})
	if !r.Valid || r.Length != s.Length || s.LowerBound > s.Length || s.Proven != (s.LowerBound == s.Length) {
		t.Fatalf("length %d, bound %d, proven %t; played: length %d, %q\n%.3000s", s.Length, s.LowerBound, s.Proven, r.Length, r.Message, m.Bytes())
	}
	return s
}

// bruteForce searches all states of the game, a cell and a set of keys each, and
// returns the optimum or -1. With crossable, the locked exit counts as floor.
func bruteForce(m *maze.Maze, crossable bool) int {
	type state struct{ cell, held int }
	keyBit := make([]int, len(m.Cells))
	keys := m.Keys()
	for i, key := range keys {
		keyBit[m.Index(key)] = 1 << i
	}
	goal := state{m.Index(m.End), 1<<len(keys) - 1}
	seen := make([]bool, len(m.Cells)<<len(keys))
	for wave, steps := []state{{m.Index(m.Start), 0}}, 1; len(wave) > 0; steps++ {
		var next []state
		for _, s := range wave {
			for _, cell := range [...]int{s.cell - m.Stride(), s.cell + 1, s.cell + m.Stride(), s.cell - 1} {
				to := state{cell, s.held | keyBit[cell]}
				if to == goal {
					return steps
				}
				if i := to.held*len(m.Cells) + cell; m.Cells[cell] != maze.Wall && !seen[i] && (crossable || cell != goal.cell) {
					seen[i] = true
					next = append(next, to)
				}
			}
		}
		wave = next
	}
	return -1
}

// scatter returns a small maze of random walls, which may have no solution.
func scatter(random *rand.Rand) *maze.Maze {
	rows, cols := 1+random.IntN(8), 3+random.IntN(7)
	m := maze.New(maze.Keys, rows, cols)
	keys, wallShare := random.IntN(14), random.Float64()*0.35
	for i, n := range random.Perm(rows * cols) {
		p, cell := maze.Point{Row: n / cols, Col: n % cols}, maze.Floor
		switch {
		case i == 0:
			m.Start = p
		case i == 1:
			m.End = p
		case i < 2+keys:
			cell = maze.Key
		case random.Float64() < wallShare:
			cell = maze.Wall
		}
		m.Set(p, cell)
	}
	return m
}

func TestKeysAgainstBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(5, 5))
	unsolvable, lockMattered := 0, 0
	for range 1000 {
		m := scatter(random)
		want := bruteForce(m, false)
		if want < 0 {
			unsolvable++
			if _, err := solver.Solve(m); !errors.Is(err, solver.ErrUnsolvable) {
				t.Fatalf("got the error %v for the unsolvable\n%s", err, m.Bytes())
			}
			continue
		}
		if s := solveAndPlay(t, m); s.Length != want || !s.Proven {
			t.Fatalf("length %d, proven %t; want %d for\n%s", s.Length, s.Proven, want, m.Bytes())
		}
		if bruteForce(m, true) < want {
			lockMattered++
		}
	}
	if unsolvable < 50 || lockMattered < 25 {
		t.Errorf("too few hard cases: %d unsolvable, %d where crossing the exit would be shorter", unsolvable, lockMattered)
	}
}

func TestKeysUnsolvable(t *testing.T) {
	for text, want := range map[string]string{
		"2304":        "walls cut off the exit at line 1, column 4",
		"423\n000\n3": "the key at line 3, column 1 is cut off by walls",
		"32413":       "the key at line 1, column 5 lies behind the exit",
	} {
		m, err := maze.Parse("test", []byte(text), maze.Keys)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := solver.Solve(m); !errors.Is(err, solver.ErrUnsolvable) || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

// A walk through all of a tree takes each edge twice, but those on the way to the exit once.
func TestKeysWithoutLoops(t *testing.T) {
	m := generateKeys(t, generator.Wilson, 1, 201, 0, 0)
	direct := solveAndPlay(t, m).Length
	edges := len(fillWithKeys(m).Keys()) + 1
	if s := solveAndPlay(t, m); s.Length != 2*edges-direct || !s.Proven {
		t.Errorf("length %d, proven %t; want %d", s.Length, s.Proven, 2*edges-direct)
	}
}

func TestKeysOfEveryFamily(t *testing.T) {
	for _, family := range generator.Algorithms(maze.Keys) {
		if s := solveAndPlay(t, generateKeys(t, family, 1, 60, 20, 0.3)); !s.Proven {
			t.Errorf("%s: 20 keys are not proven: length %d, bound %d", family, s.Length, s.LowerBound)
		}
	}
}

func TestKeysPastProof(t *testing.T) {
	m := fillWithKeys(generateKeys(t, generator.Kruskal, 1, 61, 0, 0.3))
	first, again := solveAndPlay(t, m), solveAndPlay(t, m)
	if first.Proven || first.LowerBound <= len(m.Keys()) {
		t.Errorf("%d keys: length %d, bound %d", len(m.Keys()), first.Length, first.LowerBound)
	}
	if !slices.Equal(first.Route, again.Route) {
		t.Error("one maze got two routes")
	}
}
