package round

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/folder"
	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// LoadMazes gives a round its mazes, solved, taking from the last round what it can.
func LoadMazes(f folder.Folder, r *record.Round, last record.Round) (err error) {
	path := r.Plan.Path
	if path == "" && r.Plan.Seed == nil {
		r.Plan.Seed = new(DrawSeed())
	}
	unchanged := r.Kind == last.Kind && reflect.DeepEqual(r.Plan, last.Plan)
	switch {
	case unchanged && (path == "" || !folder.Exists(f.Path(path))):
		r.Mazes = last.Mazes
	case path != "":
		r.Mazes, err = ownMazes(maze.Kind(r.Kind), f.Path(path), last.Mazes)
	default:
		r.Mazes, err = generatedMazes(*r, last.Mazes)
	}
	return err
}

// Spec returns what the generator is asked for in a round, which must have a seed.
func Spec(r record.Round) (spec generator.Spec, err error) {
	plan := r.Plan
	spec = generator.Spec{Kind: maze.Kind(r.Kind), Seed: *plan.Seed, Rows: plan.Rows, Cols: plan.Cols, Loops: plan.Loops, Keys: plan.Keys}
	if plan.Algorithm != "" {
		spec.Algorithm, err = generator.ParseAlgorithm(plan.Algorithm)
	}
	return spec, err
}

func generatedMazes(r record.Round, known []record.Maze) ([]record.Maze, error) {
	spec, err := Spec(r)
	if err != nil {
		return nil, fmt.Errorf("mazes: %w", err)
	}
	return SolveAll(cmp.Or(r.Plan.Count, generator.DefaultCount(spec.Kind)), known, func(i int) (*maze.Maze, record.Maze, error) {
		g, err := generator.Nth(spec, i)
		if err != nil {
			err = fmt.Errorf("mazes: %w", err)
		}
		return g.Maze, record.Maze{Name: fmt.Sprintf("%02d", i+1), Algorithm: string(g.Algorithm)}, err
	})
}

// ownMazes reads the organiser's mazes from a file or a folder.
func ownMazes(kind maze.Kind, path string, known []record.Maze) ([]record.Maze, error) {
	files, err := folder.List(path)
	if err != nil {
		return nil, fmt.Errorf("read the mazes: %w", err)
	}
	if len(files) == 0 || len(files) > contest.MaxMazes {
		return nil, fmt.Errorf("%s holds %d mazes; a contest needs 1 to %d", path, len(files), contest.MaxMazes)
	}
	stems := map[string]int{}
	for _, file := range files {
		stems[folder.Stem(file)]++
	}
	_, maxSide := kind.Sides()
	return SolveAll(len(files), known, func(i int) (*maze.Maze, record.Maze, error) {
		m, err := readMaze(files[i], kind)
		if err != nil {
			return nil, record.Maze{}, err
		}
		// A maze larger than the rules promise would overflow an honest entry's arrays.
		if max(m.Size()) > maxSide {
			return nil, record.Maze{}, fmt.Errorf("%s: %w", files[i], m.CheckSize())
		}
		name := folder.Stem(files[i])
		if stems[name] > 1 {
			name = filepath.Base(files[i])
		}
		return m, record.Maze{Name: name}, nil
	})
}

func readMaze(path string, kind maze.Kind) (*maze.Maze, error) {
	data, err := folder.ReadSmallFile(path)
	if err != nil {
		return nil, err
	}
	return maze.Parse(path, data, kind)
}

// SolveAll makes n mazes on all cores, and solves those that are not among the
// known. The source gives each maze's grid, and a record with its name and family.
func SolveAll(n int, known []record.Maze, source func(i int) (*maze.Maze, record.Maze, error)) ([]record.Maze, error) {
	solved := map[string]record.Maze{}
	for _, m := range known {
		solved[m.Digest] = m
	}
	mazes, errs := make([]record.Maze, n), make([]error, n)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error {
			grid, m, err := source(i)
			if err == nil {
				m, err = solve(m, grid, solved)
			}
			mazes[i], errs[i] = m, err
			return nil
		})
	}
	group.Wait()
	return mazes, cmp.Or(errs...) // the first in order, so that the error is always the same
}

// solve completes the record of a maze.
func solve(m record.Maze, grid *maze.Maze, solved map[string]record.Maze) (record.Maze, error) {
	m.Text = grid.Bytes()
	m.Digest = program.Digest([]record.File{{Name: string(grid.Kind), Data: m.Text}})
	if old, ok := solved[m.Digest]; ok {
		old.ID, old.Name, old.Algorithm = 0, m.Name, m.Algorithm
		return old, nil
	}
	solution, err := solver.Solve(grid)
	if err != nil {
		return m, fmt.Errorf("maze %s: %w", m.Name, err)
	}
	m.Rows, m.Cols = grid.Size()
	m.Route, m.Best, m.LowerBound, m.Proven = solution.Route.String(), solution.Length, solution.LowerBound, solution.Proven
	m.OptimalTrip = solution.OptimalTrip
	return m, nil
}
