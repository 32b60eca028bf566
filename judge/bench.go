package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/internal/bench"
	"github.com/mazejudge/mazejudge/judge/internal/folder"
	"github.com/mazejudge/mazejudge/judge/internal/intake"
	"github.com/mazejudge/mazejudge/judge/internal/round"
	"github.com/mazejudge/mazejudge/judge/internal/schedule"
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

// Bench times entries against each other, and each against its previous
// version, and stores the samples. It changes no result of the contest, so
// it may use other files, mazes and limits freely.
func (c *Contest) Bench(ctx context.Context, request BenchRequest) (none standings.Bench, err error) {
	if err := c.claim(); err != nil {
		return none, err
	}
	plan := bench.Plan{Purpose: record.Comparison, Warmup: request.Warmup, Repeat: request.Repeat}
	if len(request.Sizes) > 0 {
		plan.Purpose = record.Ladder
	}
	last, err := c.db.Round()
	if err == nil {
		plan.Round, err = c.benchRound(ctx, request, last)
	}
	if err != nil {
		return none, err
	}
	candidate, err := schedule.Candidates(c.folder, maze.Kind(plan.Round.Kind))
	if err != nil {
		return none, err
	}
	refs, err := c.benchEntries(ctx, request.Entries, maze.Kind(plan.Round.Kind), last.ID != 0)
	if err != nil {
		return none, err
	}
	plan.Rivals, plan.Baselines = bench.Candidates(c.folder, refs, candidate)
	if len(plan.Rivals) == 0 {
		return none, ErrNoEntries
	}

	measured, err := bench.Measure(ctx, c.folder, c.db, plan)
	if err != nil {
		return none, err
	}
	entries, err := c.db.Entries()
	failed := slices.IndexFunc(measured.Samples, func(s record.Sample) bool { return s.Verdict == record.JudgeError })
	if err == nil && failed >= 0 {
		err = fmt.Errorf("%w every entry: %s", ErrJudge, measured.Samples[failed].Message)
	}
	return standings.Compare(measured, entries), err
}

// benchRound returns the terms and the mazes of a benchmark.
func (c *Contest) benchRound(ctx context.Context, request BenchRequest, last record.Round) (r record.Round, err error) {
	paths := append(slices.Clone(request.Entries), c.folder.Path(folder.Entries))
	if len(request.Sizes)+len(request.Algorithms) == 0 {
		r = round.Next(ctx, c.folder, last, paths)
		r.Plan.Seed = cmp.Or(r.Plan.Seed, round.SampleSeed())
		err = round.LoadMazes(c.folder, &r, last)
		return r, err
	}
	var sizes []bench.Size
	for _, size := range request.Sizes {
		sizes = append(sizes, bench.Size(size))
	}
	r = round.Samples(ctx, c.folder, last, paths)
	r.Mazes, err = bench.Ladder(r, sizes, request.Algorithms)
	return r, err
}

// benchEntries stores what is to be timed, and returns it.
func (c *Contest) benchEntries(ctx context.Context, args []string, kind maze.Kind, judged bool) ([]intake.Ref, error) {
	if len(args) == 0 && !c.onDisk && folder.IsEmpty(c.folder.Path(folder.Entries)) {
		return nil, ErrNoEntries
	}
	reader, errKind := intake.NewReader(c.folder, kind)
	registry, err := intake.Open(c.folder, c.db)
	if err := cmp.Or(errKind, err); err != nil {
		return nil, err
	}
	arguments, err := reader.Arguments(ctx, args, registry.Named())
	if err != nil {
		return nil, err
	}
	if err := c.openDatabase(true); err != nil {
		return nil, err
	}
	return bench.Intake{Folder: c.folder, DB: c.db, Reader: reader, Judged: judged}.Add(ctx, arguments)
}
