package judge

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

func specOf(kind maze.Kind, plan record.Plan) (spec generator.Spec, err error) {
	spec = generator.Spec{Kind: kind, Seed: *plan.Seed, Rows: plan.Rows, Cols: plan.Cols, Loops: plan.Loops, Keys: plan.Keys}
	if plan.Algorithm != "" {
		spec.Algorithm, err = generator.ParseAlgorithm(plan.Algorithm)
	}
	return spec, err
}

func generatedMazes(kind maze.Kind, plan record.Plan, known []record.Maze) ([]record.Maze, error) {
	spec, err := specOf(kind, plan)
	if err != nil {
		return nil, fmt.Errorf("mazes: %w", err)
	}
	return solveAll(cmp.Or(plan.Count, generator.DefaultCount(kind)), known, func(i int) (*maze.Maze, record.Maze, error) {
		g, err := generator.Nth(spec, i)
		if err != nil {
			err = fmt.Errorf("mazes: %w", err)
		}
		return g.Maze, record.Maze{Name: fmt.Sprintf("%02d", i+1), Algorithm: string(g.Algorithm)}, err
	})
}

// ownMazes reads the organiser's mazes from a file or a folder.
func (c *Contest) ownMazes(kind maze.Kind, path string, known []record.Maze) ([]record.Maze, error) {
	files, err := mazeFiles(path)
	if err != nil {
		return nil, fmt.Errorf("read the mazes: %w", err)
	}
	if len(files) == 0 || len(files) > contest.MaxMazes {
		return nil, fmt.Errorf("%s holds %d mazes; a contest needs 1 to %d", path, len(files), contest.MaxMazes)
	}
	namesakes := map[string]int{}
	for _, file := range files {
		namesakes[stem(file)]++
	}
	return solveAll(len(files), known, func(i int) (*maze.Maze, record.Maze, error) {
		m, err := readMaze(files[i], kind)
		if err != nil {
			return nil, record.Maze{}, err
		}
		// A maze larger than the rules promise would overflow an honest entry's arrays.
		if _, most := kind.Sides(); max(m.Rows, m.Cols) > most {
			return nil, record.Maze{}, fmt.Errorf("%s: %w", files[i], m.CheckSize())
		}
		name := stem(files[i])
		if namesakes[name] > 1 {
			name = filepath.Base(files[i])
		}
		return m, record.Maze{Name: name}, nil
	})
}

var (
	litterPattern = regexp.MustCompile(`(?i)^(\.|readme|thumbs\.db$|desktop\.ini$)|(~|\.md|\.bak|\.png|\.svg)$`)
	digitRun      = regexp.MustCompile(`\d+`)
)

// mazeFiles returns path if it is a file, or else the files in it, with maze2 before maze10.
func mazeFiles(path string) ([]string, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.IsDir() {
		return []string{path}, nil
	}
	children, err := os.ReadDir(path)
	var files []string
	for _, child := range children {
		file := filepath.Join(path, child.Name())
		if info, err := os.Stat(file); (err != nil || info.Mode().IsRegular()) && !litterPattern.MatchString(child.Name()) {
			files = append(files, file)
		}
	}
	padded := func(name string) string {
		return digitRun.ReplaceAllStringFunc(name, func(digits string) string { return fmt.Sprintf("%020s", digits) })
	}
	slices.SortStableFunc(files, func(a, b string) int { return cmp.Compare(padded(a), padded(b)) })
	return files, err
}

func readMaze(path string, kind maze.Kind) (*maze.Maze, error) {
	data, err := readSmallFile(path)
	if err != nil {
		return nil, err
	}
	return maze.Parse(path, data, kind)
}

// readSmallFile reads a maze, an answer or a roster, and refuses at once what is too large to be one.
func readSmallFile(path string) ([]byte, error) {
	const limit = 16 << 20
	if info, err := os.Stat(path); err == nil && info.Size() > limit {
		return nil, fmt.Errorf("%s is larger than the limit of %s", path, contest.FormatSize(limit))
	}
	return os.ReadFile(path)
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }

// solveAll makes n mazes on all cores, and solves those that are not among the known.
func solveAll(n int, known []record.Maze, source func(i int) (*maze.Maze, record.Maze, error)) ([]record.Maze, error) {
	solved := map[string]record.Maze{}
	for _, m := range known {
		solved[m.Digest] = m
	}
	mazes, errs := make([]record.Maze, n), make([]error, n)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error {
			var grid *maze.Maze
			if grid, mazes[i], errs[i] = source(i); errs[i] == nil {
				errs[i] = describe(&mazes[i], grid, solved)
			}
			return nil
		})
	}
	group.Wait()
	return mazes, cmp.Or(errs...) // the first in order, so that the error is always the same
}

// describe fills in what follows from a maze's grid.
func describe(m *record.Maze, grid *maze.Maze, solved map[string]record.Maze) error {
	m.Text, m.Rows, m.Cols = grid.Bytes(), grid.Rows, grid.Cols
	m.Digest = program.Digest([]record.File{{Name: string(grid.Kind), Data: m.Text}})
	if old, ok := solved[m.Digest]; ok {
		m.Route, m.Best, m.LowerBound, m.Proven = old.Route, old.Best, old.LowerBound, old.Proven
		return nil
	}
	solution, err := solver.Solve(grid)
	if err != nil {
		return fmt.Errorf("maze %s: %w", m.Name, err)
	}
	m.Route, m.Best, m.LowerBound, m.Proven = solution.Route.String(), solution.Length, solution.LowerBound, solution.Proven
	return nil
}

func parseStored(kind string, m record.Maze) (*maze.Maze, error) {
	return maze.Parse("maze "+m.Name, m.Text, maze.Kind(kind))
}
