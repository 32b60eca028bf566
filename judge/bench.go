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
func (c *Contest) Benches() ([]standings.Bench, error) {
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
			benches = append(benches, standings.Compare(bench, entries))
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

// benchPlayers returns the versions to compare, and the version before each.
func (c *Contest) benchPlayers(ctx context.Context, args []string, round record.Round) (players, baselines []*player, err error) {
	picks, err := c.benchPicks(ctx, args, round)
	if err != nil {
		return nil, nil, err
	}
	listed := map[int64]bool{}
	enlist := func(list *[]*player, e record.Entry, v record.Version) {
		if !listed[v.ID] && v.Form != record.Answers {
			*list, listed[v.ID] = append(*list, &player{name: e.Name, version: v}), true
		}
	}
	versions := make([]record.Version, len(picks))
	for i, p := range picks {
		if versions[i] = standings.Newest(p.entry); p.version != nil {
			versions[i] = *p.version
		}
		if enlist(&players, p.entry, versions[i]); versions[i].Form == record.Answers {
			c.notify("warning: %s is only a set of answers, and cannot be timed", p.entry.Name)
		}
	}
	for i, p := range picks {
		if number := versions[i].Number; number > 1 && listed[versions[i].ID] {
			enlist(&baselines, p.entry, p.entry.Versions[number-2])
		}
	}
	if len(players) == 0 {
		err = ErrNoEntries
	}
	return players, baselines, err
}

// benchPicks takes in what is to be timed. An entry's own files are taken as Run
// would take them. Anything else that is named is a guest, so that an
// experiment can never displace an entry.
func (c *Contest) benchPicks(ctx context.Context, args []string, round record.Round) ([]pick, error) {
	arguments, err := c.readArguments(args, round)
	if err != nil {
		return nil, err
	}
	folder := c.path(entriesFolder)
	if len(args) == 0 && !c.onDisk && isEmpty(folder) {
		return nil, ErrNoEntries
	}
	if err := c.persist(); err != nil {
		return nil, err
	}
	members, errMembers := openRegistry(c.db, record.Competing)
	guests, errGuests := openRegistry(c.db, record.Guest)
	if err := cmp.Or(errMembers, errGuests); err != nil {
		return nil, err
	}
	picks := make([]pick, len(arguments))
	for i, a := range arguments {
		r := guests
		if a.read != nil && !a.read.named && members.byPlace[a.read.version.Place] != nil {
			r = members
		}
		if picks[i], err = c.take(r, a); err != nil {
			return nil, err
		}
	}
	if len(args) > 0 {
		return picks, nil
	}

	if exists(folder) {
		clashes, err := c.takeAll(ctx, members, folder, round)
		if err := cmp.Or(err, errors.Join(clashes...)); err != nil {
			return nil, err
		}
	}
	entries, err := c.db.Entries()
	for _, e := range entries {
		if e.Status == record.Competing {
			picks = append(picks, pick{entry: e})
		}
	}
	return picks, err
}
