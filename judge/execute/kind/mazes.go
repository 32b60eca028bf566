package kind

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/bounded"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/internal/shell"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// A mazeSource is the Source of a kind whose cases are mazes that the generator makes and the solver solves.
type mazeSource struct {
	kind    maze.Kind
	maxSide int // of the largest maze that the format can carry

	play      func(context.Context, *sandbox.Box, Attempt, *mazeCase) (Outcome, error)
	hasDesign bool
	// These take part in a review.
	strict   bool                                                      // marks must form one path
	credit   func(m *maze.Maze, run record.Run, answer []byte) float64 // the share that a failed run has done; nil if it earns nothing
	shortest bool                                                      // a path must be a best one

	// These are of a grid.
	grid       *maze.GridFormat
	unsolvable float64 // the share of generated mazes
	identity   string  // of the settings that give a maze's text its meaning, or a seed its maze
}

func (s *mazeSource) parse(name string, data []byte) (*maze.Maze, error) {
	if s.grid != nil {
		return s.grid.Parse(name, data)
	}
	return maze.Parse(name, data, s.kind)
}

func (s *mazeSource) digest(text []byte) string {
	return program.Digest([]record.File{{Name: string(s.kind) + s.identity, Data: text}})
}

// Guess returns the kind of the first maze at path that can be read, or "".
func Guess(path string) maze.Kind {
	files, _ := disk.List(path)
	for _, file := range files {
		if m, err := new(mazeSource).readMaze(file); err == nil {
			return m.Kind
		}
	}
	return ""
}

func (s *mazeSource) Load(r *record.Round, request Request) (err error) {
	last, path := request.Last, r.Plan.Path
	r.Skipped = last.Skipped
	unchanged := r.Kind == last.Kind && reflect.DeepEqual(r.Plan, last.Plan) &&
		(s.grid == nil || len(last.Mazes) > 0 && last.Mazes[0].Digest == s.digest(last.Mazes[0].Text))
	switch {
	case request.Files != nil:
		mazes, errs := s.solveEach(len(request.Files), nil, func(i int) (*maze.Maze, record.Case, error) {
			m, err := s.parse(request.Files[i].Name, request.Files[i].Data)
			return m, record.Case{Name: disk.Stem(request.Files[i].Name)}, err
		})
		r.Mazes, err = mazes, cmp.Or(errs...)
	case unchanged && path == "":
		r.Mazes = slices.DeleteFunc(slices.Clone(last.Mazes), func(m record.Case) bool { return m.Algorithm == "" }) // less the extra ones
	case unchanged && !disk.Exists(request.Resolve(path)):
		r.Mazes = last.Mazes
	case path != "":
		r.Mazes, err = s.read(r, request.Resolve(path), request)
	default:
		r.Mazes, err = s.generate(r.Plan, request)
	}
	switch {
	case err != nil || request.Extra == "":
		return err
	case path != "":
		return errors.New("mazes.extra adds to generated mazes, but these come from " + path + "; put them all in one of the two folders")
	}
	extra, err := s.read(r, request.Resolve(request.Extra), request)
	for _, m := range extra {
		for slices.ContainsFunc(r.Mazes, func(other record.Case) bool { return other.Name == m.Name }) {
			m.Name = "extra-" + m.Name
		}
		r.Mazes = append(r.Mazes, m)
	}
	return err
}

// spec returns what the generator is asked for by a plan, which must have a seed.
func (s *mazeSource) spec(plan record.Plan) generator.Spec {
	return generator.Spec{Kind: s.kind, Seed: *plan.Seed, Rows: plan.Rows, Cols: plan.Cols, Algorithm: generator.Algorithm(strings.ToLower(plan.Algorithm)),
		Loops: plan.Loops, Keys: plan.Keys, Grid: s.grid, Unsolvable: s.unsolvable}
}

func (s *mazeSource) generate(plan record.Plan, request Request) ([]record.Case, error) {
	count := cmp.Or(plan.Count, generator.DefaultCount(s.kind))
	span := count
	if request.Set == record.ProvisionalMazes { // However few they are, they range over the kind's whole plan.
		span = max(count, generator.DefaultCount(s.kind))
	}
	mazes, errs := s.solveEach(count, request.Last.Mazes, func(i int) (*maze.Maze, record.Case, error) {
		g, err := generator.Nth(s.spec(plan), i*(span-1)/max(1, count-1))
		if err != nil {
			err = fmt.Errorf("mazes: %w", err)
		}
		return g.Maze, record.Case{Name: fmt.Sprintf("%02d", i+1), Algorithm: string(g.Algorithm)}, err
	})
	return mazes, cmp.Or(errs...)
}

// Samples spreads them over the contest's plan, from its first maze to its last.
func (s *mazeSource) Samples(plan record.Plan) ([]record.File, error) {
	const count = 6
	spec, last := s.spec(plan), max(count, generator.DefaultCount(s.kind))-1
	if spec.Algorithm == generator.All {
		last = count - 1 // Its extremes come first.
	}
	var files []record.File
	for i := range count {
		if s.unsolvable > 0 && s.unsolvable < 1 {
			spec.Unsolvable = float64(i % 3 / 2) // Two have no solution, whatever the contest's share.
		}
		sample, err := generator.Nth(spec, i*last/(count-1))
		if err != nil {
			return nil, fmt.Errorf("mazes: %w", err)
		}
		files = append(files, record.File{Name: fmt.Sprintf("%02d.txt", i+1), Data: sample.Maze.Bytes()})
	}
	return files, nil
}

func (s *mazeSource) Ladder(plan record.Plan, sizes []Size, families []generator.Algorithm) ([]record.Case, error) {
	spec := s.spec(plan)
	spec.AnySize, spec.Unsolvable = true, 0 // Times are comparable only if every search has an end to find.
	sizes = slices.Compact(slices.SortedFunc(slices.Values(sizes), func(a, b Size) int {
		return cmp.Or(a.Rows*a.Cols-b.Rows*b.Cols, a.Rows-b.Rows)
	}))
	if len(sizes) == 0 {
		sizes = []Size{{spec.Rows, spec.Cols}}
	}
	if spec.Algorithm == generator.All {
		spec.Algorithm = "" // A contest that has every family names none for a ladder.
	}
	if len(families) == 0 {
		families = []generator.Algorithm{cmp.Or(spec.Algorithm, generator.Algorithms(s.kind)[0])}
	}
	if slices.Equal(families, generator.Algorithms("")) || slices.Contains(families, generator.All) {
		families = generator.Algorithms(s.kind) // All of them means all that the kind has.
	}
	for _, size := range sizes {
		if max(size.Rows, size.Cols) > s.maxSide {
			return nil, fmt.Errorf("%dx%d is too large: the %s format carries at most %d a side", size.Rows, size.Cols, s.kind, s.maxSide)
		}
	}
	mazes, errs := s.solveEach(len(sizes)*len(families), nil, func(i int) (*maze.Maze, record.Case, error) {
		spec, size := spec, sizes[i/len(families)]
		spec.Rows, spec.Cols, spec.Algorithm = size.Rows, size.Cols, families[i%len(families)]
		grid, err := generator.Generate(spec)
		if err != nil {
			return nil, record.Case{}, err
		}
		rows, cols := grid.Size()
		m := record.Case{Name: fmt.Sprintf("%dx%d", rows, cols), Algorithm: string(spec.Algorithm)}
		if len(families) > 1 {
			m.Name += "-" + m.Algorithm
		}
		return grid, m, nil
	})
	return mazes, cmp.Or(errs...)
}

func (s *mazeSource) Smallest() (record.Case, error) {
	least, _ := s.kind.Sides()
	grid, err := generator.Generate(generator.Spec{Kind: s.kind, Grid: s.grid, Rows: max(least, 5)})
	if err != nil {
		return record.Case{}, err
	}
	return s.solve(record.Case{}, grid, nil)
}

// read reads the organiser's mazes from a file or a folder. One without a solution is left
// out if the round has skipped it before, or if that is asked for; the round then remembers it.
func (s *mazeSource) read(r *record.Round, path string, request Request) ([]record.Case, error) {
	files, err := disk.List(path)
	if errors.Is(err, fs.ErrNotExist) && !disk.Exists(path) {
		return nil, fmt.Errorf("there is no file or folder of mazes %s", path)
	} else if err != nil {
		return nil, fmt.Errorf("read the mazes: %w", err)
	}
	if len(files) == 0 {
		return nil, fmt.Errorf("%s holds no mazes; `mazejudge generate --count 5 --out %s` makes some", path, shell.Quote(path))
	} else if len(files) > contest.MaxMazes {
		return nil, fmt.Errorf("%s holds %d mazes, and a contest may have %d", path, len(files), contest.MaxMazes)
	}
	stems := map[string]int{}
	for _, file := range files {
		stems[disk.Stem(file)]++
	}
	warnings := make([]string, len(files))
	mazes, errs := s.solveEach(len(files), request.Last.Mazes, func(i int) (*maze.Maze, record.Case, error) {
		m, err := s.readMaze(files[i])
		if err != nil {
			return nil, record.Case{}, err
		}
		if err := s.checkSize(m, request.AnySize); err != nil {
			return nil, record.Case{}, fmt.Errorf("%s: %w", files[i], err)
		}
		name := disk.Stem(files[i])
		if stems[name] > 1 {
			name = filepath.Base(files[i])
		}
		warnings[i] = validator.Warning(m)
		return m, record.Case{Name: name}, nil
	})

	var usable []record.Case
	var unsolvable, unexpected []error
	for i, err := range errs {
		at, before := slices.BinarySearch(r.Skipped, mazes[i].Digest)
		if err == nil && s.grid.AllowsNoPath() && mazes[i].Route == "" && (before || request.SkipUnsolvable) {
			err = fmt.Errorf("maze %s: %w", mazes[i].Name, solver.ErrUnsolvable)
		}
		switch {
		case err == nil:
			usable = append(usable, mazes[i])
		case !errors.Is(err, solver.ErrUnsolvable):
			return nil, fmt.Errorf("%w%s", err, s.remedy(files[i], files))
		default:
			unsolvable = append(unsolvable, err)
			if !before && request.SkipUnsolvable {
				r.Skipped = slices.Insert(slices.Clip(r.Skipped), at, mazes[i].Digest)
			} else if !before {
				unexpected = append(unexpected, err)
			}
		}
	}
	switch {
	case len(usable) == 0:
		return nil, errors.Join(unsolvable...)
	case len(unexpected) > 0:
		return nil, fmt.Errorf("%w\nAdd --skip-unsolvable to use only the other %d", errors.Join(unexpected...), len(usable))
	}
	for _, err := range unsolvable {
		request.Warn("left out %v", err)
	}

	// Each warning is given once, with the names of all the mazes that have it.
	names := map[string][]string{}
	for i, warning := range warnings {
		names[warning] = append(names[warning], mazes[i].Name)
	}
	delete(names, "")
	for _, warning := range slices.Sorted(maps.Keys(names)) {
		request.Warn("maze %s: %s", strings.Join(names[warning], ", "), warning)
	}
	return usable, nil
}

// checkSize refuses a maze larger than the rules promise, since it would overflow an honest entry's arrays.
func (s *mazeSource) checkSize(m *maze.Maze, anySize bool) error {
	_, byRules := s.kind.Sides()
	switch side := max(m.Size()); {
	case side > byRules && !anySize:
		return m.CheckSize()
	case side > s.maxSide:
		return fmt.Errorf("the %s format carries at most %d a side", s.kind, s.maxSide)
	}
	return nil
}

// maxMazeFile leaves room for the largest maze in UTF-16.
const maxMazeFile = 256 << 20

func (s *mazeSource) readMaze(path string) (*maze.Maze, error) {
	data, err := bounded.ReadFile(path, maxMazeFile)
	if err != nil {
		return nil, err
	}
	return s.parse(path, data)
}

// solveEach makes n mazes on all cores, and solves those that are not among the known.
// The source gives each one's grid, and a record with its name and family.
func (s *mazeSource) solveEach(n int, known []record.Case, source func(i int) (*maze.Maze, record.Case, error)) ([]record.Case, []error) {
	solved := map[string]record.Case{}
	for _, m := range known {
		solved[m.Digest] = m
	}
	mazes, errs := make([]record.Case, n), make([]error, n)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error {
			grid, m, err := source(i)
			if err == nil {
				m, err = s.solve(m, grid, solved)
			}
			mazes[i], errs[i] = m, err
			return nil
		})
	}
	group.Wait()
	return mazes, errs
}

// solve completes the record of a maze.
func (s *mazeSource) solve(m record.Case, grid *maze.Maze, solved map[string]record.Case) (record.Case, error) {
	m.Text = grid.Bytes()
	m.Digest = s.digest(m.Text)
	if old, ok := solved[m.Digest]; ok {
		old.ID, old.Name, old.Algorithm = 0, m.Name, m.Algorithm
		return old, nil
	}
	solution, err := solver.Solve(grid)
	if err != nil && s.grid != nil {
		return m, fmt.Errorf(`maze %s: %w; to allow such mazes, give their answer under [grid], such as no_path = "NO"`, m.Name, err)
	} else if err != nil {
		return m, fmt.Errorf("maze %s: %w", m.Name, err)
	}
	m.Rows, m.Cols = grid.Size()
	m.Route, m.Best, m.LowerBound, m.Proven = solution.Route.String(), solution.Length, solution.LowerBound, solution.Proven
	if m.BestScore = solution.OptimalTrip; s.grid.Weighted() {
		m.BestScore = solution.Cost
	}
	return m, nil
}

func (s *mazeSource) HasDesign() bool { return s.hasDesign }

func (s *mazeSource) Design(file record.File) *score.Design {
	if !s.hasDesign {
		return nil
	}
	m, err := maze.Parse(file.Name, file.Data, s.kind)
	if err != nil && !s.kind.Resembles(file.Data) {
		return nil
	}
	if err == nil {
		err = m.CheckSize()
	}
	if err == nil {
		_, err = solver.Solve(m)
	}
	if syntax, ok := errors.AsType[*maze.SyntaxError](err); ok {
		err = fmt.Errorf("line %d: %s", syntax.Line, syntax.Cause)
	}
	if err != nil {
		return &score.Design{Problems: []string{err.Error()}}
	}
	problems := validator.CheckDesign(m)
	return &score.Design{Qualifies: len(problems) == 0, Problems: problems}
}
