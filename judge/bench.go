package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// A BenchRequest says what Bench times. The zero value times every entry on
// the contest's mazes, with no warm-up.
type BenchRequest struct {
	Entries    []string              // as in a Request
	Sizes      []kind.Size           // a ladder of generated mazes
	Algorithms []generator.Algorithm // a generated maze of each family, at each size
	Repeat     int                   // samples for each entry and maze; 0 picks enough to tell the entries apart
	Warmup     int                   // runs before those, which are checked but not timed

	// Against is a baseline for the one entry in Entries, and is given like it.
	// Sampling then goes on until it is shown whether the entry is slower by more
	// than FailAbove (0.05 is 5%), or Budget is spent (0 is a minute).
	Against   string
	FailAbove float64
	Budget    time.Duration
}

// ErrJudge wraps the cause of a judge_error in a benchmark that is otherwise whole.
var ErrJudge = errors.New("could not time")

// Bench times entries against each other, and each against its previous
// version, and stores the samples. It changes no result of the contest, so
// it may use other files, mazes and limits freely.
func (c *Contest) Bench(ctx context.Context, request BenchRequest) (none score.Bench, err error) {
	e := c.engine
	if served, err := e.Claim(); err != nil {
		return none, err
	} else if served {
		e.Folder().Warn("the contest is being served on this machine, so the server's judging disturbs these times, and they slow it down")
	}
	plan, err := request.plan(ctx, e)
	if err != nil {
		return none, err
	} else if len(plan.Rivals) == 0 {
		return none, ErrNoEntries
	}
	var measured record.Bench
	var gate *score.Gate
	var failure error // which may leave the samples whole
	if request.Against == "" {
		measured, failure = e.Measure(ctx, plan)
	} else {
		measured, gate, failure = e.Gate(ctx, plan, 1+request.FailAbove, request.Budget)
	}
	if measured.Samples == nil {
		return none, failure
	}
	entries, err := e.DB().Entries()
	if err != nil {
		return none, err
	}
	k, err := e.Folder().Kind(measured.Kind)
	if err != nil {
		return none, err
	}
	result := score.Compare(k.Rules, measured, entries)
	result.Gate = gate
	if i := slices.IndexFunc(measured.Samples, func(s record.Sample) bool { return s.Verdict == record.JudgeError }); i >= 0 {
		failure = fmt.Errorf("%w every entry: %s", ErrJudge, measured.Samples[i].Message)
	}
	if gate != nil && !slices.ContainsFunc(measured.Samples, func(s record.Sample) bool { return s.Case != record.StartUp && s.Verdict != record.Accepted }) {
		result.Comparison = new(score.CompareSamples(k.Rules, measured, plan.Rivals[0].Entry, plan.Rivals[0].Version.ID, plan.Rivals[1].Version.ID))
	}
	return result, failure
}

// plan reads what is to be timed. It makes a database only once there is something to keep.
func (r BenchRequest) plan(ctx context.Context, e *engine.Engine) (engine.TimingPlan, error) {
	f := e.Folder()
	plan := engine.TimingPlan{Purpose: record.Comparison, Warmup: r.Warmup, Repeat: r.Repeat}
	if len(r.Sizes) > 0 {
		plan.Purpose = record.Ladder
	}
	if r.Against != "" {
		if len(r.Entries) != 1 {
			return plan, errors.New("--against tests one entry: mazejudge bench ENTRY --against BASELINE")
		}
		r.Entries = []string{r.Entries[0], r.Against}
	}
	last, err := e.DB().Round()
	if err == nil {
		plan.Round, err = r.round(ctx, f, last)
	}
	if err != nil {
		return plan, err
	}

	k, err := f.Kind(plan.Round.Kind)
	if err != nil {
		return plan, err
	}
	registry, err := e.Registry()
	if err != nil {
		return plan, err
	}
	candidate, reader := f.Candidates(k), engine.NewReader(f, k).Remembering(registry.Members)
	arguments, err := reader.Arguments(ctx, r.Entries, registry.Named())
	if err != nil || len(arguments)+len(registry.Members) == 0 && disk.IsEmpty(f.Path(engine.EntriesFolder)) {
		return plan, err
	}
	if err := e.Create(); err != nil {
		return plan, err
	}
	refs, err := entryStore{e, reader, last.ID != 0}.add(ctx, arguments)
	switch {
	case err != nil:
	case r.Against == "":
		plan.Rivals, plan.Baselines = candidates(f, refs, candidate)
	case versionOf(refs[0]).Form == record.Answers || versionOf(refs[1]).Form == record.Answers:
		err = errors.New("a set of answers cannot be timed; name a program")
	default:
		plan.Rivals = []schedule.Candidate{candidate(refs[0].Entry, versionOf(refs[0])), candidate(refs[1].Entry, versionOf(refs[1]))}
	}
	return plan, err
}

// round returns the terms and the mazes of the benchmark.
func (r BenchRequest) round(ctx context.Context, f engine.Folder, last record.Round) (next record.Round, err error) {
	paths := append(slices.Clone(r.Entries), f.Path(engine.EntriesFolder))
	if len(r.Sizes)+len(r.Algorithms) > 0 {
		next = f.SampleRound(ctx, last, paths)
		k, err := f.Kind(next.Kind)
		if err == nil {
			next.Mazes, err = k.Ladder(next.Plan, r.Sizes, r.Algorithms)
		}
		return next, err
	}
	next = f.NextRound(ctx, last, paths)
	if next.Plan.Path == "" {
		next.Plan.Seed = cmp.Or(next.Plan.Seed, engine.SampleSeed())
	}
	f.AnySize = true
	err = f.LoadCases(record.FinalMazes, &next, last)
	return next, err
}

// An entryStore stores the entries of a benchmark. New files are guests, so that
// the leaderboard stays as it is.
type entryStore struct {
	engine *engine.Engine
	reader engine.Reader
	// judged says that there is a leaderboard. Until then, the files of the
	// contest's own entries are stored as a run would store them.
	judged bool
}

// add stores the arguments and returns them. Without any, it takes the folder
// entries/ and every entry that competes.
func (in entryStore) add(ctx context.Context, arguments []engine.Argument) (refs []engine.Ref, err error) {
	registry, err := in.engine.Registry()
	if err != nil {
		return nil, err
	} else if len(arguments) == 0 {
		return in.addFolder(ctx, registry)
	}
	for _, a := range arguments {
		switch {
		case a.Read == nil:
		case !in.judged && registry.Member(a.Read) != nil:
			a.Stored, err = registry.AddOne(a)
		default:
			a.Stored, err = registry.AddGuest(a.Read)
		}
		if err != nil {
			return nil, err
		}
		refs = append(refs, a.Stored)
	}
	return refs, nil
}

func (in entryStore) addFolder(ctx context.Context, registry *engine.Registry) (refs []engine.Ref, err error) {
	path := in.engine.Folder().Path(engine.EntriesFolder)
	byName := map[string]engine.Ref{}
	if disk.Exists(path) && in.judged {
		byName, err = in.addEdits(ctx, registry, path)
	} else if disk.Exists(path) {
		clashes, failure := registry.AddAll(in.reader.Scan(ctx, path))
		err = cmp.Or(failure, errors.Join(clashes...))
	}
	if err != nil {
		return nil, err
	}
	entries, err := in.engine.DB().Entries()
	for _, e := range entries {
		if _, edited := byName[e.Name]; e.Status == record.Competing && !edited {
			refs = append(refs, engine.Ref{Entry: e})
		}
	}
	return slices.AppendSeq(refs, maps.Values(byName)), err
}

// addEdits stores as guests the files in path that the contest lacks. It returns
// each under the name of the entry that it stands in for, or else under its origin.
func (in entryStore) addEdits(ctx context.Context, registry *engine.Registry, path string) (map[string]engine.Ref, error) {
	last := map[record.Origin]*engine.Submission{} // of a student's resubmissions, only the last is timed
	for s, err := range in.reader.Scan(ctx, path) {
		if err != nil {
			return nil, err
		}
		last[s.Version.Origin] = s
	}
	edits := map[string]engine.Ref{}
	for _, origin := range slices.Sorted(maps.Keys(last)) {
		name := string(origin)
		if member := registry.Member(last[origin]); member != nil {
			if member.Status != record.Competing || score.Newest(*member).Origin != origin {
				continue
			}
			name = member.Name
		}
		ref, err := registry.AddGuest(last[origin])
		if err != nil {
			return nil, err
		}
		if ref.Entry.Status == record.Guest {
			edits[name] = ref
		}
	}
	return edits, nil
}

// candidates returns the versions to compare, and the version before each.
func candidates(f engine.Folder, refs []engine.Ref, candidate func(record.Entry, record.Version) schedule.Candidate) (rivals, baselines []schedule.Candidate) {
	listed := map[int64]bool{}
	add := func(list []schedule.Candidate, e record.Entry, v record.Version) []schedule.Candidate {
		if listed[v.ID] || v.Form == record.Answers {
			return list
		}
		listed[v.ID] = true
		return append(list, candidate(e, v))
	}
	versions := make([]record.Version, len(refs))
	for i, ref := range refs {
		versions[i] = versionOf(ref)
		if versions[i].Form == record.Answers {
			f.Warn("%s is only a set of answers, and cannot be timed", ref.Entry.Name)
		}
		rivals = add(rivals, ref.Entry, versions[i])
	}
	for i, v := range versions {
		if v.Number > 1 && listed[v.ID] {
			baselines = add(baselines, refs[i].Entry, refs[i].Entry.Versions[v.Number-2])
		}
	}
	return rivals, baselines
}

func versionOf(ref engine.Ref) record.Version {
	return *cmp.Or(ref.Version, new(score.Newest(ref.Entry)))
}
