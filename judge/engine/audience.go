package engine

import (
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// An Audience is whom something of one entry is shown to.
type Audience int

// The audiences.
const (
	ForPublic Audience = iota
	ForOwner
	ForStaff
)

// A Detail is how much is shown of the runs on one set of mazes.
type Detail int

// The degrees of detail.
const (
	Nothing  Detail = iota
	Verdicts        // with lengths and scores, and nothing of the mazes
	Everything
)

// Detail is the one table of who sees what of which mazes in a served contest.
func (s *State) Detail(a Audience, set record.MazeSet) Detail {
	switch {
	case a == ForStaff, a == ForOwner && set == Samples, a == ForOwner && set == Final && s.Published():
		return Everything
	case set == Provisional, set == Final && s.Published():
		return Verdicts
	}
	return Nothing
}

// Deciding returns the set of mazes that says, to all but the final scoreboard, which version counts. Where late
// work is accepted that is the one worth most, so until publishing the final mazes must have no part in it.
func (s *State) Deciding() record.MazeSet {
	if s.Unpublished() {
		return Provisional
	}
	return Final
}

// FrozenSince returns when the freeze began, or zero if none is in force at some time.
func (s *State) FrozenSince(now time.Time) time.Time {
	freeze := s.Folder.Settings.Live.Freeze
	if !s.Unpublished() || now.Before(freeze) || score.Passed(freeze, s.Site.Thawed) {
		return time.Time{}
	}
	return freeze
}

// whySecret says why entrants may not see the final mazes at some time, or returns "".
func (s *State) whySecret(now time.Time) string {
	switch {
	case s.Published():
		return ""
	case s.Unpublished():
		return "the served contest is not published yet"
	}
	return s.Facts().WhyWorkCanCount(now)
}

// Board returns the standings on the final mazes, as staff see them. With an error, which is the Mistake, it still returns them.
func (s *State) Board() (score.Board, error) {
	sc := s.Scorer(Final)
	board := sc.Board()
	board.Warnings = append(board.Warnings, s.Folder.Settings.EntryWarnings(sc.Entries)...)
	return board, s.Mistake()
}

// LiveBoard returns the standings on the provisional mazes, as staff see them through a freeze.
func (s *State) LiveBoard(asIfStopped bool) score.Board {
	sc := *s.Scorer(Provisional)
	sc.Facts = asOf(sc.Facts, time.Time{})
	sc.Results = s.resultsOn(Provisional, asIfStopped)
	return sc.Board()
}

// asOf returns the facts of a live scoreboard: without the versions and choices that came after
// a freeze, if there is one, and without the entries that have only practised.
func asOf(all score.Facts, freeze time.Time) score.Facts {
	f := all
	f.Live, f.Entries, f.Chosen = true, make([]record.Entry, 0, len(all.Entries)), map[string][]record.Choice{}
	for _, e := range all.Entries {
		if isFrozen := func(v record.Version) bool { return score.Passed(freeze, v.Received) }; slices.ContainsFunc(e.Versions, isFrozen) {
			e.Versions = slices.DeleteFunc(slices.Clone(e.Versions), isFrozen)
		}
		if hasHandedIn(&all, e) {
			f.Entries = append(f.Entries, e)
		}
	}
	for entry, choices := range all.Chosen {
		f.Chosen[entry] = slices.DeleteFunc(slices.Clone(choices), func(c record.Choice) bool { return score.Passed(freeze, c.Time) })
	}
	return f
}

func hasHandedIn(f *score.Facts, e record.Entry) bool {
	return slices.ContainsFunc(e.Versions, func(v record.Version) bool { return !f.IsPractice(e.Name, v) })
}

// A Public is the facts as they may bear on public results: as of the freeze, and as they would be
// had each program ended where it cheated. Not even which version counts then tells who did.
type Public struct {
	Scorer *score.Scorer // It still holds secrets; only its choices may be shown.
	Frozen time.Time     // zero unless a freeze is in force
	isOpen bool
}

// Public returns the facts behind the public results at some time.
// Until a served contest is published, they are those of its live scoreboard.
func (s *State) Public(now time.Time) (Public, error) {
	set := s.Deciding()
	if s.rounds[set] == nil {
		return Public{}, ErrNoResults
	}
	p, f := Public{Frozen: s.FrozenSince(now)}, s.Scorer(set).Facts
	f.Results = s.resultsOn(set, true)
	f.Adjustments = slices.DeleteFunc(slices.Clone(f.Adjustments), func(a contest.Adjustment) bool { return a.Cheated })
	if set == Provisional {
		f = asOf(f, p.Frozen)
	}
	p.isOpen = s.Unpublished() || !s.Published() && f.IsRunning(now)
	var err error
	p.Scorer, err = score.New(f)
	return p, err
}

// Board returns the public standings. If there is a pseudonym, that replaces the name of each entry.
//
// This is the allow-list of all that may be published, in any format. Facts are copied
// field by field before anything is derived from them, so a new field is private until it
// is named here, and no rank or reason can reveal what was left out: the mazes, all text
// that an entry chose, the places of faults, the roster, adjustments and marks, days late
// and their penalty, an entry's own deadline, who cheated, and who is disqualified.
func (p Public) Board(pseudonym func(entry string) string) (score.Board, error) {
	private := p.Scorer
	f := score.Facts{Name: private.Name, Rules: private.Rules, Scoring: private.Scoring, Choices: map[string]score.Choice{},
		Round:  record.Round{ID: private.Round.ID, Kind: private.Round.Kind, Mazes: convert(private.Round.Mazes, publicMaze)},
		Timing: publicBench(private.Timing), Hidden: private.Round.Set == Provisional,
		Results: func(entryID, versionID int64) score.Results {
			return publicResults(private.Results(entryID, versionID))
		}}
	for _, e := range private.Entries {
		if !hasHandedIn(&private.Facts, e) {
			continue
		}
		// Of lateness, only the outcome is public: which version counts, and whether that was late.
		choice := private.Choose(e)
		e.Versions = []record.Version{*e.Version(choice.Version)}
		e = publicEntry(e, pseudonym)
		f.Entries, f.Choices[e.Name] = append(f.Entries, e), choice
	}
	sortByName(f.Entries)
	// With a roster, a bonus that passes a student by shows that they have an A.
	bonusWithheld := private.Roster != nil && f.Scoring.SpeedBonus > 0
	if bonusWithheld {
		f.Scoring.SpeedBonus = 0
	}
	sc, err := score.New(f)
	if err != nil {
		return score.Board{}, err
	}
	board := sc.Board()
	if board.Open = p.isOpen; board.HasPoints {
		board.Rule += " These points are not final grades."
	}
	if board.Hidden {
		which := "provisional"
		if board.Kind.LiveOnSamples {
			which = "the samples"
		}
		board.Rule += " These mazes are " + which + "; the result is decided on others."
		board.Warnings = nil // They advise on the final mazes.
	}
	if !p.Frozen.IsZero() {
		board.Rule += " Frozen since " + p.Frozen.Format("2006-01-02 15:04 -07:00") + "."
	}
	if bonusWithheld {
		board.Rule += " The speed bonus is left out here."
	}
	// These are addressed to one entrant.
	board.Grades = nil
	for i := range board.Standings {
		board.Standings[i].Items, board.Standings[i].Notes = nil, nil
	}
	return board, nil
}

// sortByName keeps tied entries from standing in the order of their real names.
func sortByName(entries []record.Entry) {
	slices.SortStableFunc(entries, func(a, b record.Entry) int { return strings.Compare(a.Name, b.Name) })
}

func publicEntry(e record.Entry, pseudonym func(entry string) string) record.Entry {
	if pseudonym != nil {
		e.Name = pseudonym(e.Name)
	}
	return record.Entry{ID: e.ID, Name: e.Name, Status: e.Status, Versions: convert(e.Versions, func(v record.Version) record.Version {
		return record.Version{ID: v.ID, Number: v.Number, Form: v.Form, SourceBytes: v.SourceBytes, Received: v.Received, Removed: v.Removed, Language: v.Language}
	})}
}

// publicResults has a judge_error as pending, since it is no result.
func publicResults(r score.Results) score.Results {
	if slices.ContainsFunc(r.ByCase, func(run score.Result) bool { return run.Verdict() == record.JudgeError }) {
		r.ByCase = convert(r.ByCase, func(run score.Result) score.Result {
			if run.IsOpen() {
				return score.Result{}
			}
			return run
		})
	}
	if r.Reader != nil {
		r.Reader = publicReader{r.Reader}
	}
	return r
}

type publicReader struct{ private score.RunReader }

func (r publicReader) ReadRuns() ([]record.Run, error) {
	runs, err := r.private.ReadRuns()
	return convert(runs, publicRun), err
}

// asIfStopped returns a run as it would be had the program ended where it cheated, if it did.
func asIfStopped(run record.Run) record.Run {
	if run.Stopped != nil {
		return *run.Stopped
	}
	return run
}

func publicMaze(m record.Case) record.Case {
	return record.Case{ID: m.ID, Name: m.Name, Algorithm: m.Algorithm, Digest: m.Digest, Rows: m.Rows, Cols: m.Cols,
		Best: m.Best, LowerBound: m.LowerBound, Proven: m.Proven, BestScore: m.BestScore}
}

func publicRun(r record.Run) record.Run {
	if r = asIfStopped(r); r.Verdict == record.JudgeError {
		return record.Run{}
	}
	return record.Run{VersionID: r.VersionID, MazeID: r.MazeID, Isolation: r.Isolation,
		Verdict: publicVerdict(r.Verdict), Fault: r.Fault, Measures: r.Measures, Credit: r.Credit, Usage: publicUsage(r.Usage)}
}

func publicBench(b record.Bench) record.Bench {
	return record.Bench{ID: b.ID, RoundID: b.RoundID, Purpose: b.Purpose, Kind: b.Kind, Machine: b.Machine,
		Isolation: b.Isolation, Started: b.Started, Cases: convert(b.Cases, publicMaze), Samples: convert(b.Samples, publicSample)}
}

func publicSample(s record.Sample) record.Sample {
	return record.Sample{VersionID: s.VersionID, Baseline: s.Baseline, Case: s.Case, Pass: s.Pass,
		Verdict: publicVerdict(s.Verdict), Measures: s.Measures, Usage: publicUsage(s.Usage)}
}

func publicUsage(u record.Usage) record.Usage {
	return record.Usage{CPU: u.CPU, Wall: u.Wall, Memory: u.Memory, Forked: u.Forked}
}

// publicVerdict hides cheating where there is no answer from which to work out more, as in a benchmark that an older release stored.
func publicVerdict(v record.Verdict) record.Verdict {
	if v == record.Cheated {
		return record.WrongAnswer
	}
	return v
}

func convert[T, U any](items []T, f func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = f(item)
	}
	return converted
}

// Benches returns the analysis of the newest comparison and of the newest ladder, where there are any.
// The public gets none while a served contest is unpublished.
func (e *Engine) Benches(public bool) (benches []score.Bench, err error) {
	site, err := e.db.Site()
	if err != nil || public && !site.Opened.IsZero() && site.Published.IsZero() {
		return nil, err
	}
	entries, err := e.db.Entries()
	if err != nil {
		return nil, err
	}
	for _, purpose := range []record.Purpose{record.Comparison, record.Ladder} {
		bench, err := e.db.LatestBench(purpose)
		if err != nil {
			return nil, err
		} else if bench.ID == 0 {
			continue
		}
		k, err := kind.New(e.Folder().Settings.KindSpec(maze.Kind(bench.Kind))) // Today's scoring may not fit it.
		if err != nil {
			return nil, err
		}
		shown := entries
		if public {
			bench, shown = publicBench(bench), convert(entries, func(entry record.Entry) record.Entry { return publicEntry(entry, e.Folder().Options.Pseudonym) })
			sortByName(shown)
		}
		benches = append(benches, score.Compare(k.Rules, bench, shown))
	}
	return benches, nil
}
