package engine

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Request says which entries Run takes in. The zero value takes those in the folder entries/.
type Request struct {
	Entries []string // each PATH, NAME=PATH, or a stored ENTRY or ENTRY@N
	From    string   // a folder or zip of entries

	// Answers is a folder of answers that were made on another machine, for the one name in Entries.
	Answers string
	// Rejudge allows a change of mazes or limits, and repeats every run. With no
	// such change, and with Entries, it repeats only theirs.
	Rejudge bool
	// Update allows a change of mazes, and makes only the runs that are then missing.
	Update bool
	// Forget lets mazes and limits fall back to their defaults, not to those of
	// the last run. The kind and the seed are still remembered.
	Forget bool
	// KeepTime takes each of Entries, ENTRY=PATH or ENTRY@N=PATH, as a correction that is only as late as what it corrects.
	KeepTime bool
}

// An Outcome is what Run has achieved.
type Outcome struct {
	score.Board
	Changes []score.Change `json:"changes,omitempty"` // nil unless results were judged again
	Lowered []score.Change `json:"lowered,omitempty"` // the students whom new versions have cost points; without points, the entries that now solve less
	Judged  int            `json:"judged"`            // the number of runs made

	// Problems say what the judge failed to judge. The rest of the Board stands.
	Problems []error `json:"-"`
}

// Run takes in entries, judges whatever has no stored result on the contest's
// mazes, and returns the standings. If ctx ends, finished runs are kept.
// While the contest is being served, the server judges and Run waits for it.
func (e *Engine) Run(ctx context.Context, request Request) (out Outcome, err error) {
	served, err := e.Claim()
	if err != nil {
		return out, err
	}
	defer e.closeRunner()
	r, err := e.check(ctx, request, served)
	if err != nil {
		return out, err
	}
	// Nothing has been changed so far, so a mistake in the request costs nothing.
	clashes, err := e.store(ctx, r)
	if err != nil {
		return out, err
	}
	if served {
		out.Judged, err = e.await(ctx)
	} else {
		out.Judged, err = e.Judge(ctx)
	}
	if err != nil {
		return out, err
	}
	if !served { // A server does the timing itself, at the end.
		if err := e.timeIfNeeded(ctx, out.Judged > 0 || r.before != nil); err != nil {
			return out, err
		}
	}
	s, err := e.State()
	if err != nil {
		return out, err
	}
	if out.Board, err = s.Board(); err != nil {
		return out, err
	}
	out.Lowered = s.Scorer(Final).Lowered(r.members, out.Board)
	if r.before != nil {
		out.Changes = score.Changes(*r.before, out.Board)
	}
	failures, err := judgeErrors(out.Board)
	out.Problems = append(clashes, failures...)
	return out, err
}

// A checkedRequest is a Request whose entries and mazes have been read.
type checkedRequest struct {
	Request
	served     bool
	last, next record.Round   // next has the ID 0 if it is a new round
	before     *score.Board   // nil unless results are judged again
	members    []record.Entry // as they were before
	reader     Reader
	arguments  []Argument
}

func (e *Engine) check(ctx context.Context, request Request, served bool) (*checkedRequest, error) {
	f, r := e.folder, &checkedRequest{Request: request, served: served}
	f.warnOfOldHandout()
	switch {
	case f.staleRules:
		return nil, f.refusal
	case r.Answers != "" && (len(r.Entries) != 1 || strings.TrimSpace(r.Entries[0]) == "" || r.From != ""):
		return nil, errors.New("--answers needs one name to store the answers under: mazejudge run --answers DIR NAME")
	case r.From != "" && !disk.Exists(r.From):
		return nil, fmt.Errorf("--entries: there is no folder or zip %s", r.From)
	case r.From == "" && len(r.Entries) == 0 && disk.Exists(f.Path(EntriesFolder)):
		r.From = f.Path(EntriesFolder)
	}
	registry, err := e.Registry()
	if err != nil {
		return nil, err
	}
	if r.last, err = e.db.Round(); err != nil {
		return nil, err
	}
	remembered := r.last
	if r.Forget {
		remembered.Plan, remembered.Limits = record.Plan{Seed: r.last.Plan.Seed}, record.Limits{}
	}
	r.next = f.NextRound(ctx, remembered, append(slices.Clone(r.Entries), r.From))
	k, err := f.Kind(r.next.Kind)
	if err != nil {
		return nil, err
	} else if k.Opaque && r.Answers != "" {
		return nil, kind.NotForPackages("--answers")
	}
	r.members, r.reader = registry.Members, NewReader(f, k).Remembering(registry.Members)
	if r.KeepTime {
		r.arguments, err = r.reader.corrections(ctx, r.Entries, r.members)
	} else if r.Answers == "" {
		r.arguments, err = r.reader.Arguments(ctx, r.Entries, r.members)
	}
	if err != nil {
		return nil, err
	}
	// With nothing to go by, remembering the default kind would only get in the way.
	noEntries := len(r.members) == 0 && len(r.Entries) == 0 && disk.IsEmpty(r.From)
	if noEntries && r.last.ID == 0 && f.Settings.Choices == (contest.Choices{}) && r.next.Plan.Path == "" {
		return nil, ErrNoEntries
	}
	if err := f.LoadCases(Final, &r.next, r.last); err != nil {
		return nil, err
	}
	if r.Answers != "" {
		answers, err := r.reader.answers(r.Answers, r.Entries[0], r.next.Mazes)
		if err != nil {
			return nil, err
		}
		r.arguments = []Argument{{Read: answers}}
	}
	judgedAgain, err := e.placeRound(f, &r.next, r.last, request, served)
	if err != nil || !judgedAgain {
		return r, err
	}
	// Today's scoring may not fit the old round, whose kind may be another.
	if s, err := e.State(); err == nil && s.Mistake() == nil {
		r.before = new(s.Scorer(Final).Board())
	}
	return r, nil
}

// store keeps all that a request asks for, so that any process can carry it out.
// It returns an error for each entry that was left out because its name is taken.
func (e *Engine) store(ctx context.Context, r *checkedRequest) (clashes []error, err error) {
	isFirst := !e.onDisk
	if err := e.Create(); err != nil {
		return nil, err
	}
	registry, err := e.Registry()
	if err != nil {
		return nil, err
	}
	named := make([]Ref, len(r.arguments))
	for i, a := range r.arguments {
		if named[i], err = registry.AddOne(a); err != nil {
			return nil, err
		}
		e.folder.noteName(a, named[i].Entry)
	}
	f := e.folder
	if r.From != "" {
		// This keeps the folder out of every sandbox, in later commands too.
		if path := f.relative(r.From); path != EntriesFolder {
			if err := e.db.AddCollection(path); err != nil {
				return nil, err
			}
		}
		if clashes, err = registry.AddAll(r.reader.Scan(ctx, r.From)); err != nil {
			return nil, err
		}
	}
	e.retryUpTo, e.state = 0, nil // Whatever a server has made of a run will do.
	if !r.served {
		if err := e.retryFailures(); err != nil {
			return nil, err
		}
		if err := saveRound(e.db, r.next, r.last); err != nil {
			return nil, err
		}
	}
	f.noteStart(r, isFirst)
	s, err := e.State()
	switch {
	case err != nil:
		return nil, err
	case len(s.Entries) == 0:
		return nil, ErrNoEntries
	case s.Mistake() != nil: // It is better found before the runs.
		return nil, s.Mistake()
	}
	return clashes, e.storeNamed(s, r, named)
}

// noteName tells of a new entry that is not named as its file is.
func (f Folder) noteName(a Argument, e record.Entry) {
	if a.Read == nil || a.Read.Named || len(e.Versions) > 1 {
		return
	}
	if file := path.Base(string(a.Read.Version.Origin)); file == a.Read.Version.Main && disk.Stem(file) != e.Name {
		f.Notify("%s is entered as %s, the name of its folder; NAME=%[1]s gives an entry another", file, e.Name)
	}
}

// noteStart says what the first run outside a contest has created, and which seed was picked for a contest that has none.
func (f Folder) noteStart(r *checkedRequest, isFirst bool) {
	plan := r.next.Plan
	mazes := fmt.Sprintf("%d %s mazes", len(r.next.Mazes), r.next.Kind)
	if len(r.next.Mazes) == 1 {
		mazes = r.next.Kind + " maze"
	}
	if plan.Path != "" {
		mazes += " that it read from " + f.Path(plan.Path)
	} else if plan.Seed != nil {
		mazes += fmt.Sprint(" that it generated from the seed ", *plan.Seed)
	}
	switch {
	case isFirst && !disk.Exists(f.Path(contest.FileName)):
		f.Notify("created %s, which keeps the entries, their results and the %s.\n"+
			"The next run here adds to it; delete it to start afresh.", f.Path(DatabaseFile), mazes)
	case plan.Path == "" && f.Settings.Plan.Seed == nil && r.last.Plan.Seed == nil:
		f.Notify("%s keeps the %s; anyone who knows that number can make them too", f.Path(DatabaseFile), mazes)
	}
}

// storeNamed asks for the rejudging, and for the named versions that cannot count.
func (e *Engine) storeNamed(s *State, r *checkedRequest, named []Ref) error {
	var names []string
	var uncounted []int64
	for _, ref := range named {
		names = append(names, ref.Entry.Name)
		isNamed := func(v record.Version) bool { return v.ID == ref.Version.ID }
		if ref.Version != nil && !slices.ContainsFunc(s.Facts().Contenders(s.Entry(ref.Entry.Name).Entry), isNamed) {
			uncounted = append(uncounted, ref.Version.ID)
		}
	}
	if !r.Rejudge && uncounted == nil && (!r.served || names == nil) {
		return nil
	}
	return e.db.Commit(func(tx *store.Store) error {
		for _, id := range uncounted {
			if err := tx.SetWantedIn(id, s.Round(Final).ID); err != nil {
				return err
			}
		}
		action := "run"
		if r.Rejudge {
			action = "rejudge"
			if err := s.Rejudge(tx, named...); err != nil {
				return err
			}
		}
		if !r.served {
			return nil
		}
		return tx.AddAuditEntry(record.AuditEntry{Time: e.Now(), Action: action, Subject: cmp.Or(strings.Join(names, ", "), "everything")})
	})
}

// Rejudge asks for the runs of some entries or versions to be made again, or else for
// those of every entry. Old results stand until new ones replace them.
func (s *State) Rejudge(tx *store.Store, refs ...Ref) error {
	if len(refs) == 0 {
		for _, e := range s.Entries {
			refs = append(refs, Ref{Entry: e.Entry})
		}
	}
	for _, ref := range refs {
		var numbers []int
		if ref.Version != nil {
			numbers = []int{ref.Version.Number}
		}
		if err := tx.Rejudge(ref.Entry.ID, numbers...); err != nil {
			return err
		}
	}
	return nil
}

var errStopped = errors.New("the server stopped before it had judged everything. The entries are stored, and the next `mazejudge serve` or `run` goes on")

// await is Judge for a contest that another process is serving. Later uploads are not waited for.
func (e *Engine) await(ctx context.Context) (runs int, err error) {
	s, err := e.State()
	if err != nil {
		return 0, err
	}
	newest := int64(0)
	for _, entry := range s.Entries {
		newest = max(newest, entry.Versions[len(entry.Versions)-1].ID)
	}
	awaited := func(s *State) (runs int) {
		for _, entry := range s.Entries {
			runs += countRuns(slices.DeleteFunc(s.wantedRuns(entry, false), func(job schedule.Job) bool { return job.Version.ID > newest }))
		}
		return runs
	}
	runs = awaited(s)
	least, advance := runs, s.Folder.Progress("waiting for the server", runs)
	for pause := 50 * time.Millisecond; least > 0; pause = min(pause*5/4, time.Second) {
		if !Sleep(ctx, pause) {
			return runs, ctx.Err()
		}
		served := s.Folder.isServed() // before the State, which then holds all that a stopped server has stored
		if served {
			if err := e.followServer(); err != nil {
				return runs, err
			}
		}
		if s, err = e.State(); err != nil {
			return runs, err
		}
		left := awaited(s)
		advance(max(0, least-left))
		if least = min(least, left); left > 0 && !served {
			return runs, errStopped
		}
	}
	return runs, nil
}

// followServer takes over the settings that a server has adopted meanwhile. It makes no more runs under the old ones.
func (e *Engine) followServer() error {
	f, err := e.folder.loaded()
	differs := func(name string) bool { return !bytes.Equal(f.inForce[name], e.folder.inForce[name]) }
	if err == nil && (differs(contest.FileName) || differs(IncludeFolder)) {
		e.mutex.Lock()
		defer e.mutex.Unlock()
		e.folder, e.state = f, nil
	}
	return err
}

// timeIfNeeded times the entries if the speed bonus waits for that. After new runs it always does, since all must be timed side by side.
func (e *Engine) timeIfNeeded(ctx context.Context, newRuns bool) error {
	s, err := e.State()
	if err != nil || !s.Kind.Scoring.FastestByTime {
		return err
	}
	sc := *s.Scorer(Final)
	if newRuns {
		sc.Timing = record.Bench{}
	}
	if board := sc.Board(); sc.NeedsTiming(board) {
		e.closeRunner()
		return e.timeSpeedBonus(ctx, s, board)
	}
	return nil
}

// judgeErrors returns one error for each cause of a judge_error on the board.
func judgeErrors(board score.Board) (problems []error, err error) {
	affected := map[string][]string{}
	for _, s := range board.Standings {
		if !slices.ContainsFunc(s.Results, func(r score.Result) bool { return r.Verdict() == record.JudgeError }) {
			continue
		}
		runs, err := s.ReadRuns()
		if err != nil {
			return nil, err
		}
		for _, run := range runs {
			if run.Verdict == record.JudgeError && !slices.Contains(affected[run.Message], s.Entry) {
				affected[run.Message] = append(affected[run.Message], s.Entry)
			}
		}
	}
	for _, cause := range slices.Sorted(maps.Keys(affected)) {
		who := affected[cause][0]
		if others := len(affected[cause]) - 1; others > 0 {
			who += fmt.Sprintf(" and %d more", others)
		}
		problems = append(problems, fmt.Errorf("could not judge %s: %s", who, cause))
	}
	return problems, nil
}
