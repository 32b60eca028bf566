package engine

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// NextRound returns the round that today's settings ask for, without its mazes: a
// setting comes from its flag, contest.toml, the last round or the default, in
// that order. The paths of entries help to infer a kind that nobody stated.
func (f Folder) NextRound(ctx context.Context, last record.Round, entryPaths []string) record.Round {
	remembered := contest.Choices{Kind: maze.Kind(last.Kind), Plan: last.Plan, Limits: last.Limits}
	if name := cmp.Or(f.Settings.Kind, remembered.Kind); name == contest.Package || name == "" && disk.Exists(f.Path(kind.SetPath(""))) {
		return f.packageRound(last.Limits)
	}
	if f.Settings.Kind != "" && f.Settings.Kind != remembered.Kind {
		remembered.Plan = record.Plan{Seed: last.Plan.Seed}
	}
	flagged := f.Options.Plan
	flagged.Path = ""
	generatorFlags := flagged != record.Plan{}
	// Asking for other generated mazes ends the use of a path that is only remembered.
	if generatorFlags || !reflect.DeepEqual(f.Settings.Or(remembered).Plan, remembered.Plan) {
		remembered.Plan.Path = ""
	}
	chosen := f.Settings.Or(remembered).Or(contest.Choices{Limits: contest.DefaultLimits()})
	ownMazes, _ := disk.List(f.Path(MazesFolder))
	if chosen.Plan.Path == "" && len(ownMazes) > 0 {
		chosen.Plan.Path = MazesFolder
	}
	if generatorFlags && chosen.Plan.Path != "" {
		f.Warn("the mazes come from %s, so the flags for generated ones have no effect; `mazejudge generate` takes them, and makes other mazes", chosen.Plan.Path)
	}
	if chosen.Kind == "" {
		chosen.Kind = inferKind(ctx, f, chosen.Plan.Path, entryPaths)
	}
	return record.Round{Kind: string(chosen.Kind), Plan: chosen.Plan, Limits: chosen.Limits}
}

// SampleRound is NextRound with mazes that reveal nothing of the contest's own.
func (f Folder) SampleRound(ctx context.Context, last record.Round, entryPaths []string) record.Round {
	samples := f.Quiet().NextRound(ctx, last, entryPaths)
	samples.Plan.Path = f.Options.Plan.Path
	if samples.Kind == string(contest.Package) {
		samples.Plan.Path = cmp.Or(samples.Plan.Path, kind.SetPath(problem.Sample))
	} else if f.Options.Plan.Seed == nil {
		samples.Plan.Seed = SampleSeed(samples.Plan.Seed, last.Plan.Seed)
	}
	return samples
}

func inferKind(ctx context.Context, f Folder, mazesPath string, entryPaths []string) maze.Kind {
	if mazesPath != "" {
		if name := kind.Guess(f.Path(mazesPath)); name != "" {
			return name
		}
	}
	for _, path := range entryPaths {
		_, afterName, named := strings.Cut(path, "=")
		if named && !disk.Exists(path) {
			path = afterName
		}
		expected := entry.GuessExpected(ctx, path)
		for _, k := range kind.All() {
			if expected != "" && k.Expected == expected {
				return k.Spec.Name
			}
		}
	}
	return maze.Potm
}

// LoadCases gives a round its cases for some use, solved, taking from the last round what it can.
func (f Folder) LoadCases(use record.MazeSet, r *record.Round, last record.Round) error {
	k, err := f.Kind(r.Kind)
	if err != nil {
		return err
	}
	if r.Plan.Path == "" && r.Plan.Seed == nil {
		r.Plan.Seed = new(DrawSeed())
	}
	request := kind.Request{Set: use, Last: last, SkipUnsolvable: f.Settings.SkipUnsolvable, AnySize: f.AnySize, Resolve: f.Path, Warn: f.Warn}
	if use == record.FinalMazes && f.Options.Plan.Path == "" {
		request.Extra = f.Settings.ExtraMazes
	}
	if err := k.Load(r, request); err != nil || use != Final {
		return err
	}
	return f.checkNewValidator(*r, last)
}

// DrawSeed returns a seed from the system's random source. It has 63 bits, so that it fits a TOML integer.
func DrawSeed() uint64 {
	var random [8]byte
	rand.Read(random[:])
	return binary.BigEndian.Uint64(random[:]) >> 1
}

// SampleSeed returns the seed of mazes that anyone may see, which is never one of the contest's.
func SampleSeed(contestSeeds ...*uint64) *uint64 {
	seed := uint64(0x73616d706c6573) // "samples"
	for slices.ContainsFunc(contestSeeds, func(s *uint64) bool { return s != nil && *s == seed }) {
		seed++
	}
	return &seed
}

var errPromised = errors.New("but the contest is being served.\nUndo that change, or stop the server first")

// placeRound gives the next final round the ID of the last if that goes on, and refuses a change that the request
// does not allow. Promised says that a server has told entrants of the last. It reports whether results are judged again.
func (e *Engine) placeRound(f Folder, next *record.Round, last record.Round, request Request, promised bool) (judgedAgain bool, err error) {
	next.ID = last.ID
	commands, hasRuns, err := e.db.FirstCommandsHash(last.ID)
	if err != nil || !hasRuns && !promised {
		return false, err
	}
	k, err := f.Kind(next.Kind)
	if err != nil {
		return false, err
	}
	if promised && e.server != nil { // Even before the first run, entrants have been told how to answer.
		inForce, err := e.Folder().Kind(last.Kind)
		if err != nil {
			return false, err
		}
		commands, hasRuns = inForce.CommandsHash(""), true
	}
	change, onlyMazes := whatChanged(*next, last), next.Kind == last.Kind && next.Limits == last.Limits
	if setting := k.ChangedSince(commands); hasRuns && setting != "" {
		change, onlyMazes = cmp.Or(change, setting), false
	}
	if promised && !slices.EqualFunc(next.Mazes, last.Mazes, func(a, b record.Case) bool { return a.Digest == b.Digest }) {
		change = cmp.Or(change, "the final mazes no longer have the hash that the site shows")
	}
	const stay = "; the old results stay in the database"
	switch {
	case promised && change != "":
		return false, fmt.Errorf("%s, %w", change, errPromised)
	case change == "" && !request.Rejudge:
		return false, nil
	case !request.Rejudge && !onlyMazes:
		return false, fmt.Errorf("%s, so the stored results no longer apply.\nUndo that change, or judge every entry again with `mazejudge run --rejudge`"+stay, change)
	case !request.Rejudge && !request.Update:
		return false, fmt.Errorf("%s, so the stored results no longer apply.\nUndo that change, judge every entry again with `mazejudge run --rejudge`, or only on the new mazes with --update"+stay, change)
	case request.Rejudge && !promised && (change != "" || len(request.Entries) == 0):
		next.ID = 0
	}
	return true, nil
}

// saveRound stores the next round of a set, unless it is the last one unchanged.
func saveRound(db *store.Store, next, last record.Round) error {
	if reflect.DeepEqual(terms(next), terms(last)) {
		return nil
	}
	next.Mazes = slices.Clone(next.Mazes) // They are given IDs.
	return db.SaveRound(&next)
}

// terms returns a round without what follows from the digests of its cases.
func terms(r record.Round) record.Round {
	r.Mazes = convert(r.Mazes, func(m record.Case) record.Case {
		m.ID, m.Parts = 0, nil
		return m
	})
	return r
}

// whatChanged says what keeps the results of last from holding for next, or returns "".
func whatChanged(next, last record.Round) string {
	if next.Kind != last.Kind {
		return fmt.Sprintf("the kind has changed from %s to %s", last.Kind, next.Kind)
	}
	var changes []string
	note := func(what, before, after string) {
		if before != after {
			changes = append(changes, fmt.Sprintf("the %s has changed from %s to %s", what, before, after))
		}
	}
	was, now := last.Limits, next.Limits
	note("time limit", was.Time.String(), now.Time.String())
	note("memory limit", contest.FormatSize(was.Memory), contest.FormatSize(now.Memory))
	note("output limit", contest.FormatSize(was.Output), contest.FormatSize(now.Output))
	note("process limit", fmt.Sprint(was.Processes), fmt.Sprint(now.Processes))

	lost := map[string]string{}
	for _, m := range last.Mazes {
		lost[m.Digest] = m.Name
	}
	for _, m := range next.Mazes {
		delete(lost, m.Digest)
	}
	if len(lost) > 0 {
		verb := "have"
		if len(lost) == 1 {
			verb = "has"
		}
		if last.Plan.Seed != nil && next.Plan.Seed != nil {
			note("seed", fmt.Sprint(*last.Plan.Seed), fmt.Sprint(*next.Plan.Seed))
		}
		change := fmt.Sprintf("%d of the %d mazes %s changed or gone (first %s)", len(lost), len(last.Mazes), verb, slices.Min(slices.Collect(maps.Values(lost))))
		if next.Plan.Path != last.Plan.Path {
			change += fmt.Sprintf(", since they now come from %s in place of %s", cmp.Or(next.Plan.Path, "the generator"), cmp.Or(last.Plan.Path, "the generator"))
		}
		changes = append(changes, change)
	}
	return strings.Join(changes, "; ")
}
