package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A BenchRequest says what Bench times. The zero value times every entry on
// the contest's mazes, with no warm-up.
type BenchRequest struct {
	Entries    []string              // as in a Request
	Sizes      []Size                // a ladder of generated mazes
	Algorithms []generator.Algorithm // a generated maze of each family, at each size
	Repeat     int                   // samples for each entry and maze; 0 picks enough to tell the entries apart
	Warmup     int                   // runs before those, which are checked but not timed
}

// A Size is the rows and columns of a maze.
type Size struct{ Rows, Cols int }

// ErrJudge wraps the cause of a judge_error in a benchmark that is otherwise whole.
var ErrJudge = errors.New("could not time")

// Bench times entries against each other, and each against its previous
// version, and stores the samples. It changes no result of the contest, so
// it may use other mazes and limits freely.
func (c *Contest) Bench(ctx context.Context, request BenchRequest) (standings.Bench, error) {
	if err := c.claim(); err != nil {
		return standings.Bench{}, err
	}
	last, err := c.db.Round()
	if err != nil {
		return standings.Bench{}, err
	}
	round, err := c.benchRound(request, last)
	if err != nil {
		return standings.Bench{}, err
	}
	players, baselines, err := c.benchPlayers(ctx, request.Entries, round)
	if err != nil {
		return standings.Bench{}, err
	}

	sitting := sitting{round: round, players: append(players, baselines...), rivals: len(players), warmup: request.Warmup,
		repeat: cmp.Or(request.Repeat, defaultRepeat(len(players))), purpose: record.Comparison}
	if len(request.Sizes) > 0 {
		sitting.purpose = record.Ladder
	}
	bench, err := c.measure(ctx, sitting)
	if err != nil {
		return standings.Bench{}, err
	}
	entries, err := c.db.Entries()
	if err != nil {
		return standings.Bench{}, err
	}
	if i := slices.IndexFunc(bench.Samples, func(x record.Sample) bool { return x.Verdict == record.JudgeError }); i >= 0 {
		err = fmt.Errorf("%w every entry: %s", ErrJudge, bench.Samples[i].Message)
	}
	return standings.Compare(bench, entries), err
}

func defaultRepeat(entries int) int { return max(15, standings.SamplesNeeded(entries)+5) }

// Benches returns the newest comparison and the newest ladder, where there are any.
func (c *Contest) Benches() ([]standings.Bench, error) { return c.benches(standings.Compare) }

func (c *Contest) benches(analyse func(record.Bench, []record.Entry) standings.Bench) ([]standings.Bench, error) {
	entries, err := c.db.Entries()
	if err != nil {
		return nil, err
	}
	var benches []standings.Bench
	for _, purpose := range []record.Purpose{record.Comparison, record.Ladder} {
		bench, err := c.db.LatestBench(purpose)
		if err != nil {
			return nil, err
		}
		if bench.ID != 0 {
			benches = append(benches, analyse(bench, entries))
		}
	}
	return benches, nil
}

// benchRound returns the terms and the mazes of a benchmark, smallest first in a ladder.
func (c *Contest) benchRound(request BenchRequest, last record.Round) (round record.Round, err error) {
	paths := append(slices.Clone(request.Entries), c.path(entriesFolder))
	if len(request.Sizes)+len(request.Algorithms) == 0 {
		round = c.terms(last, paths)
		round.Plan.Seed = cmp.Or(round.Plan.Seed, sampleSeed())
		err = c.furnish(&round, last)
		return round, err
	}

	round = c.sampleTerms(last, paths)
	kind := maze.Kind(round.Kind)
	spec, err := specOf(kind, round.Plan)
	if err != nil {
		return round, err
	}
	spec.AnySize = true
	sizes, families := slices.Clone(request.Sizes), request.Algorithms
	slices.SortFunc(sizes, func(a, b Size) int { return cmp.Or(a.Rows*a.Cols-b.Rows*b.Cols, a.Rows-b.Rows) })
	if sizes = slices.Compact(sizes); len(sizes) == 0 {
		sizes = []Size{{spec.Rows, spec.Cols}}
	}
	if len(families) == 0 {
		families = []generator.Algorithm{cmp.Or(spec.Algorithm, generator.Algorithms(kind)[0])}
	}
	for _, size := range sizes {
		if most := kindOf(kind).maxSide; max(size.Rows, size.Cols) > most {
			return round, fmt.Errorf("%dx%d is too large: the %s format carries at most %d a side", size.Rows, size.Cols, kind, most)
		}
	}
	round.Mazes, err = solveAll(len(sizes)*len(families), nil, func(i int) (*maze.Maze, record.Maze, error) {
		spec, size := spec, sizes[i/len(families)]
		spec.Rows, spec.Cols, spec.Algorithm = size.Rows, size.Cols, families[i%len(families)]
		grid, err := generator.Generate(spec)
		if err != nil {
			return nil, record.Maze{}, err
		}
		m := record.Maze{Name: fmt.Sprintf("%dx%d", grid.Rows, grid.Cols), Algorithm: string(spec.Algorithm)}
		if len(families) > 1 {
			m.Name += "-" + m.Algorithm
		}
		return grid, m, nil
	})
	return round, err
}
