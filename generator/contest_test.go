package generator_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// follower keeps one hand on the wall, and cuts its path back wherever it meets
// itself. It shares nothing with the generator's own.
func follower(m *maze.Maze, turns [4]int) int {
	path, facing := []maze.Point{m.Start}, 2
	for at := m.Start; at != m.End; {
		for _, turn := range turns {
			if next := at.Step(maze.Directions()[(facing+turn)%4]); m.At(next) != maze.Wall {
				at, facing = next, (facing+turn)%4
				break
			}
		}
		if i := slices.Index(path, at); i >= 0 {
			path = path[:i]
		}
		path = append(path, at)
	}
	return len(path)
}

func TestPotmContestDefeatsWallFollowers(t *testing.T) {
	specs := []generator.Spec{{}, {Rows: 9}, {Rows: 10, Cols: 40}}
	for _, a := range generator.Algorithms(maze.Potm) {
		specs = append(specs, generator.Spec{Algorithm: a})
	}
	for _, s := range specs {
		for s.Seed = range 20 {
			for i := range generator.DefaultCount(maze.Potm) {
				m := nth(t, s, i).Maze
				best, left, right := solve(t, m).Length, follower(m, [4]int{3, 0, 1, 2}), follower(m, [4]int{1, 0, 3, 2})
				if left <= best || right <= best {
					t.Fatalf("maze %d of %+v: optimum %d, followers %d and %d\n%s", i, s, best, left, right, m.Bytes())
				}
			}
		}
	}
}

func TestDefaultPlans(t *testing.T) {
	for kind, want := range map[maze.Kind]struct{ count, smallest, largest, families int }{
		maze.Potm: {3, 21 * 39, 75 * 75, 2}, maze.Digits: {10, 3 * 3, 40 * 40, 4}, maze.Keys: {10, 5 * 9, 100 * 100, 8},
	} {
		var sizes, keys []int
		families := map[generator.Algorithm]bool{}
		for i := range generator.DefaultCount(kind) {
			g := nth(t, generator.Spec{Kind: kind, Seed: 1}, i)
			sizes, keys = append(sizes, g.Maze.Rows*g.Maze.Cols), append(keys, len(g.Maze.Keys()))
			families[g.Algorithm] = true
			again := nth(t, generator.Spec{Kind: kind, Seed: 1}, i+want.count).Maze
			if again.Rows != g.Maze.Rows || bytes.Equal(again.Bytes(), g.Maze.Bytes()) {
				t.Errorf("%s maze %d should be a new maze of the shape of maze %d", kind, i+want.count, i)
			}
		}
		if len(slices.Compact(sizes)) != want.count || slices.Min(sizes) != want.smallest || slices.Max(sizes) != want.largest || len(families) != want.families {
			t.Errorf("%s: sizes %v and families %v, want %+v", kind, sizes, families, want)
		}
		if kind == maze.Keys && (slices.Min(keys) != 0 || slices.Max(keys) != 18) {
			t.Errorf("keys %v, want 0 to 18", keys)
		}
	}
}

func TestMarkingAllTheFloorFailsAboveFiveByFive(t *testing.T) {
	for seed := range uint64(100) {
		for i := range generator.DefaultCount(maze.Digits) {
			m := nth(t, generator.Spec{Kind: maze.Digits, Seed: seed}, i).Maze
			all := strings.NewReplacer("1", "0", "2", "0").Replace(string(m.Bytes()))
			if r := validator.Check(m, []byte(all), validator.Options{}); m.Rows > 5 && r.Fault != validator.NotAPath {
				t.Fatalf("seed %d, maze %d: %+v", seed, i, r)
			}
		}
	}
}

// recursion returns the length of the path that the usual homework solution finds.
func recursion(m *maze.Maze, at maze.Point, order string, seen map[maze.Point]bool) int {
	if at == m.End {
		return 1
	}
	if m.At(at) == maze.Wall || seen[at] {
		return 0
	}
	seen[at] = true
	for _, d := range maze.Route(order) {
		if rest := recursion(m, at.Step(d), order, seen); rest > 0 {
			return rest + 1
		}
	}
	return 0
}

func TestPlainRecursionEarnsNoExtraCredit(t *testing.T) {
	for seed := range uint64(30) {
		for _, order := range []string{"NESW", "ESWN", "SENW", "NSEW", "WENS"} {
			shortest := 0
			for i := range 10 {
				m := nth(t, generator.Spec{Kind: maze.Digits, Seed: seed}, i).Maze
				if recursion(m, m.Start, order, map[maze.Point]bool{}) == solve(t, m).Length {
					shortest++
				}
			}
			if shortest > 7 {
				t.Errorf("seed %d: trying %s in turn is shortest on %d mazes of 10", seed, order, shortest)
			}
		}
	}
}
