// Package judge runs a contest: it builds entries, runs them on mazes in a
// sandbox, validates their answers and records the runs.
//
// A verdict is a value; an error means that the judge itself failed, or was
// asked for something impossible. Importing the package lets the program be
// started again as a sandbox's helper, which happens before main runs.
package judge

import (
	"context"
	"os"
	"slices"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store/record"
)

// What a caller passes and gets is the engine's.
type (
	Options = engine.Options
	Request = engine.Request
	Outcome = engine.Outcome
	Trial   = engine.Trial
)

var (
	// ErrNoEntries is returned by Run, Try and Bench when there is nothing to judge.
	ErrNoEntries = engine.ErrNoEntries
	// ErrNoResults is returned when a contest is asked about before its first run.
	ErrNoResults = engine.ErrNoResults
)

// A Contest is an open contest folder. It is not for concurrent use. The
// runs of a board that it returns can be read until it is closed.
type Contest struct{ engine *engine.Engine }

// Open opens the contest in dir.
func Open(dir string, options Options) (*Contest, error) {
	e, err := engine.Open(dir, options)
	if err != nil {
		return nil, err
	}
	return &Contest{e}, nil
}

// Close releases the contest.
func (c *Contest) Close() error { return c.engine.Close() }

// Holds reports whether path is a file that the contest depends on: its database, its settings, its roster or its marks.
func (c *Contest) Holds(path string) bool {
	f := c.engine.Folder()
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc([]string{engine.DatabaseFile, contest.FileName, f.Settings.Roster, f.Settings.MarksFile}, func(name string) bool {
		own, err := os.Stat(f.Path(name))
		return err == nil && name != "" && os.SameFile(info, own)
	})
}

// Run takes in entries, judges whatever has no stored result on the contest's
// mazes, and returns the standings. If ctx ends, finished runs are kept.
// While the contest is being served, the server judges and Run waits for it.
func (c *Contest) Run(ctx context.Context, request Request) (Outcome, error) {
	return c.engine.Run(ctx, request)
}

// state returns the facts, unless the settings have a mistake.
func (c *Contest) state() (*engine.State, error) {
	s, err := c.engine.State()
	if err != nil {
		return nil, err
	}
	if err := s.Folder.ServersRefusal(); err != nil {
		s.Folder.Warn("%v", err)
	}
	// The rules of a package's groups are read today, and mean nothing for cases that have since moved or changed in worth.
	if r := s.Round(engine.Final); r != nil && s.Kind.Groups != nil {
		if err := s.Folder.CheckUnchanged(*r); err != nil {
			return nil, err
		}
	}
	return s, s.Mistake()
}

// Leaderboard returns the standings, from stored runs and today's scoring. It runs nothing.
func (c *Contest) Leaderboard() (score.Board, error) {
	s, err := c.state()
	if err != nil {
		return score.Board{}, err
	}
	return s.Board()
}

// PublicLeaderboard returns the standings as they may be published: without
// mazes, messages, adjustments, penalties, or anything that depends on the roster.
func (c *Contest) PublicLeaderboard() (score.Board, error) {
	s, err := c.state()
	if s == nil || err != nil && !s.Unpublished() { // A live scoreboard has no marks to be mistaken.
		return score.Board{}, err
	}
	public, err := s.Public(c.engine.Now())
	if err != nil {
		return score.Board{}, err
	}
	return public.Board(s.Folder.Options.Pseudonym)
}

// Output returns the answer and the diagnostics of a run on a board.
func (c *Contest) Output(runID int64) (record.Output, error) { return c.engine.DB().Output(runID) }

// EachOutput is Output for many runs at once. It gives use each run's place in runIDs, and bytes that last until it returns.
func (c *Contest) EachOutput(runIDs []int64, use func(i int, out record.Output)) error {
	return c.engine.DB().EachOutput(runIDs, use)
}

// Benches returns the newest comparison and the newest ladder, where there are any.
func (c *Contest) Benches() ([]score.Bench, error) { return c.engine.Benches(false) }

// PublicBenches returns what Benches does, as it may be published.
func (c *Contest) PublicBenches() ([]score.Bench, error) { return c.engine.Benches(true) }

// Explain returns what is known about ENTRY or ENTRY@N.
func (c *Contest) Explain(reference string) (score.EntryReport, error) {
	s, ref, err := c.find(reference)
	if err != nil {
		return score.EntryReport{}, err
	}
	return s.EntryReport(ref)
}

// ExplainPrivate returns what Explain does, as the entrant may see it: see Feedback.
func (c *Contest) ExplainPrivate(reference string) (score.EntryReport, error) {
	s, ref, err := c.find(reference)
	if err != nil {
		return score.EntryReport{}, err
	}
	return s.PrivateEntryReport(ref, c.engine.Now())
}

func (c *Contest) find(reference string) (s *engine.State, ref engine.Ref, err error) {
	if s, err = c.state(); err == nil {
		ref, err = s.Find(reference)
	}
	return s, ref, err
}

// Feedback returns each entry's results with nothing of anyone else. If hideMazes is nil, the
// mazes are hidden while anyone's work can still count, or a served contest is unpublished.
func (c *Contest) Feedback(hideMazes *bool) (score.Feedback, error) {
	s, err := c.state()
	if err != nil {
		return score.Feedback{}, err
	}
	return s.Feedback(c.engine.Now(), hideMazes)
}

// Disqualify takes an entry off the leaderboard, or given ENTRY@N sets only that version aside. Either way the history
// stays. With a reason, which staff see, the entry's students get the grade 0. It returns what it removed.
func (c *Contest) Disqualify(reference, reason string) (string, error) {
	if !c.engine.OnDisk() {
		return "", ErrNoResults
	}
	registry, err := c.engine.Registry()
	if err != nil {
		return "", err
	}
	return registry.Remove(reference, reason)
}

// StoreWorksheet stores what a Moodle worksheet says of late work. It ignores a Canvas gradebook.
func (c *Contest) StoreWorksheet(export course.Export) error {
	s, err := c.engine.State()
	if err != nil {
		return err
	}
	return s.StoreWorksheet(export)
}
