package engine

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// The three sets of mazes. Only a contest that has been served has the first two.
const (
	Samples     = record.SampleMazes
	Provisional = record.ProvisionalMazes
	Final       = record.FinalMazes
)

var sets = []record.MazeSet{Samples, Provisional, Final}

// A Config is the settings that are in force, and the rounds that they apply to. It never changes.
type Config struct {
	Folder Folder
	Kind   *kind.Kind

	db        *store.Store
	rounds    map[record.MazeSet]*round
	roster    []course.Member
	marks     []course.Mark
	warnings  []string // about the marks file
	candidate func(record.Entry, record.Version) schedule.Candidate
	retryUpTo int64  // a judge_error in a run up to this one is to be made again
	blank     *State // without entries, for what a version earns by itself
}

func readConfig(db, tx *store.Store, f Folder, retryUpTo int64) (*Config, error) {
	c := &Config{db: db, rounds: map[record.MazeSet]*round{}, retryUpTo: retryUpTo}
	for _, set := range slices.Backward(sets) {
		stored, err := tx.RoundOn(set)
		switch {
		case err != nil:
			return nil, err
		case set == Final && stored.ID == 0:
			return nil, ErrNoResults
		case set == Final:
			if c.Kind, err = f.Kind(stored.Kind); err != nil {
				return nil, err
			}
		case stored.Kind != c.rounds[Final].Kind:
			continue // It has none, or the kind has changed since it was served.
		}
		c.rounds[set] = newRound(stored, c.Kind)
	}
	var err error
	if f, err = f.withFilesRead(); err != nil {
		return nil, err
	}
	if c.marks, c.warnings, err = f.marks(); err != nil {
		return nil, err
	}
	if c.roster, err = f.Roster(); err != nil {
		return nil, err
	}
	f.Collections, err = tx.Collections()
	c.Folder, c.candidate = f, f.Candidates(c.Kind)
	c.blank = (&State{Config: c}).completed()
	return c, err
}

// Round returns the newest round on a set of mazes, or nil if there is none.
func (c *Config) Round(set record.MazeSet) *record.Round {
	if r := c.rounds[set]; r != nil {
		return &r.Round
	}
	return nil
}

// An Entry is what is stored of one entry, but in a server without the versions that it
// has forgotten; see Recall. It is replaced when anything of the entry changes, and only then.
type Entry struct {
	record.Entry
	settings contest.Entry
	choices  []record.Choice
	results  map[resultsKey]*results
	standIns map[int]bool // the numbers of the versions that stand for forgotten ones; if one changes, all are read again
}

// A State is the stored facts at one moment, under one Config. It never changes, and is safe for concurrent use.
type State struct {
	*Config
	Site    record.Site
	Seating *Seating
	Entries []*Entry // in order of name, without the guests of benchmarks

	trials     *Entry // is among no facts; nil unless it is served, and staff have tried a solution
	byID       map[int64]*Entry
	extensions []record.Extension
	timing     record.Bench
	revision   int64
	revisions  map[store.Topic]int64

	// These are worked out when they are first asked for.
	facts   func() score.Facts
	scorers map[scorerKey]func() (*score.Scorer, error)
	awaits  func() bool
}

// readState reads everything.
func readState(db *store.Store, f Folder, retryUpTo int64) (s *State, err error) {
	err = db.Snapshot(func(tx *store.Store) error {
		config, err := readConfig(db, tx, f, retryUpTo)
		if err != nil {
			return err
		}
		s = &State{Config: config, byID: map[int64]*Entry{}, revisions: map[store.Topic]int64{}}
		if err := s.noteChanges(tx); err != nil {
			return err
		}
		if err := s.readTopics(tx, func(store.Topic) bool { return true }); err != nil {
			return err
		}
		return s.readAllEntries(tx)
	})
	if err != nil {
		return nil, err
	}
	return s.completed(), nil
}

// updated returns the State with what has been stored since it was read.
func (s *State) updated() (*State, error) {
	changes, err := s.db.ChangesAfter(s.revision)
	if err != nil || len(changes) == 0 {
		return s, err
	}
	next := *s
	next.Entries, next.byID, next.revisions = slices.Clone(s.Entries), maps.Clone(s.byID), maps.Clone(s.revisions)
	changed := func(topic store.Topic) bool { return next.revisions[topic] != s.revisions[topic] }
	var allStale bool
	err = s.db.Snapshot(func(tx *store.Store) error {
		if err := next.noteChanges(tx); err != nil {
			return err
		}
		if err := next.readTopics(tx, changed); err != nil {
			return err
		}
		// What a server may forget depends on when it published.
		if allStale = changed(store.ContestTopic) || s.Folder.served && !next.Site.Published.Equal(s.Site.Published); allStale {
			return nil
		}
		written, err := s.WrittenSince(tx)
		for name, numbers := range written {
			if err := next.updateEntry(tx, name, numbers); err != nil {
				return err
			}
		}
		return err
	})
	if err != nil {
		return nil, err
	} else if allStale {
		return readState(s.db, s.Folder, s.retryUpTo)
	}
	return next.completed(), nil
}

// noteChanges moves to the newest revision.
func (s *State) noteChanges(tx *store.Store) error {
	changes, err := tx.ChangesAfter(s.revision)
	for _, c := range changes {
		s.revision, s.revisions[c.Topic] = c.Revision, c.Revision
	}
	return err
}

// WrittenSince returns the entries that have changed since the State was read. Each has
// the numbers of the versions concerned, or nil if the change may concern any of them.
func (s *State) WrittenSince(db *store.Store) (map[string][]int, error) {
	changes, err := db.ChangesAfter(s.revision)
	written := map[string][]int{}
	for _, c := range changes {
		if numbers, found := written[c.Entry]; c.Topic == store.EntryTopic && c.Version == 0 {
			written[c.Entry] = nil
		} else if c.Topic == store.EntryTopic && (!found || numbers != nil) {
			written[c.Entry] = append(numbers, c.Version)
		}
	}
	return written, err
}

// Revision returns a number that changes whenever something of a topic is written.
func (s *State) Revision(topic store.Topic) int64 { return s.revisions[topic] }

func (s *State) readTopics(tx *store.Store, changed func(store.Topic) bool) (err error) {
	if changed(store.SiteTopic) {
		s.Site, err = tx.Site()
	}
	if err == nil && changed(store.EntryTopic) {
		s.extensions, err = tx.Extensions()
	}
	if err == nil && changed(store.BenchesTopic) && s.Kind.Scoring.FastestByTime {
		s.timing, err = tx.LatestBench(record.SpeedBonus)
	}
	return err
}

func (s *State) readAllEntries(tx *store.Store) error {
	if s.Folder.served { // One at a time is slower, but takes the memory of one.
		names, err := tx.EntryNames()
		for i := 0; i < len(names) && err == nil; i++ {
			err = s.updateEntry(tx, names[i], nil)
		}
		return err
	}
	stored, err := tx.Entries()
	if err != nil {
		return err
	}
	for _, e := range stored {
		if e.Status != record.Guest {
			s.put(s.newEntry(e))
		}
	}
	choices, err := tx.Choices()
	if err != nil {
		return err
	}
	for _, c := range choices {
		if e := s.Entry(c.Entry); e != nil {
			e.choices = append(e.choices, c)
		}
	}
	return s.readResults(tx, s.Entries, tx.EachSummary)
}

// updateEntry reads an entry's versions of some numbers again, or else all.
func (s *State) updateEntry(tx *store.Store, name string, numbers []int) error {
	last := s.Entry(name)
	if last == nil || slices.ContainsFunc(numbers, func(number int) bool { return last.standIns[number] }) {
		numbers = nil
	}
	e, err := s.readEntry(tx, name, numbers)
	switch {
	case err != nil || e.ID == 0:
		return err
	case numbers == nil:
		e.choices, err = tx.ChoicesOf(name)
	case slices.ContainsFunc(e.Versions, func(v record.Version) bool { return !isPlainUpload(&v) || v.Removed }):
		return s.updateEntry(tx, name, nil) // It may bear on the others.
	default:
		e = last.with(e, func(int) bool { return true })
	}
	if s.Folder.served && len(s.rounds) == len(sets) && e.Status != record.Trial {
		e = s.forget(e)
	}
	s.put(e)
	return err
}

// readEntry reads an entry's versions of some numbers, or else all, with their results.
func (s *State) readEntry(tx *store.Store, name string, numbers []int) (*Entry, error) {
	stored, err := tx.Entry(name, numbers...)
	if err != nil {
		return nil, err
	}
	e := s.newEntry(stored)
	return e, s.readResults(tx, []*Entry{e}, func(round int64, use func(store.Summary)) error {
		return tx.EachSummaryOf(round, e.ID, use, numbers...)
	})
}

func (c *Config) newEntry(stored record.Entry) *Entry {
	return &Entry{Entry: stored, settings: c.Folder.Settings.For(stored), results: map[resultsKey]*results{}}
}

// put adds an entry, or replaces the one of its name.
func (s *State) put(e *Entry) {
	if e.Status == record.Trial {
		s.trials = e
	} else if i, found := s.search(e.Name); found {
		s.Entries[i] = e
	} else {
		s.Entries = slices.Insert(s.Entries, i, e)
	}
	s.byID[e.ID] = e
}

func (s *State) search(name string) (int, bool) {
	return slices.BinarySearchFunc(s.Entries, name, func(e *Entry, name string) int { return strings.Compare(e.Name, name) })
}

// Entry returns the entry of a name, or nil if it has handed in nothing.
func (s *State) Entry(name string) *Entry {
	if i, found := s.search(name); found {
		return s.Entries[i]
	}
	return nil
}

// TrialEntry is the name of the entry of the trial solutions. Its space is a no-break one, which no account's entry can have.
const TrialEntry = "Trial\u00a0solutions"

// TrialSolutions returns the entry that staff's trial solutions are the versions of. Its ID is 0 if there are none.
func (s *State) TrialSolutions() *Entry {
	return cmp.Or(s.trials, &Entry{Entry: record.Entry{Name: TrialEntry, Status: record.Trial}})
}

// A scorerKey names one way to look at the facts.
type scorerKey struct {
	set    record.MazeSet
	hidden bool // for a version by itself, on mazes that are secret
}

func (s *State) completed() *State {
	s.facts, s.awaits = sync.OnceValue(s.commonFacts), sync.OnceValue(s.awaitsRuns)
	s.scorers = map[scorerKey]func() (*score.Scorer, error){}
	for set := range s.rounds {
		s.scorers[scorerKey{set, false}] = sync.OnceValues(func() (*score.Scorer, error) { return s.newScorer(set) })
		s.scorers[scorerKey{set, true}] = sync.OnceValues(func() (*score.Scorer, error) { return score.New(alone(s.Scorer(set).Facts, true)) })
	}
	return s
}

// commonFacts are those of the final mazes, less the roster, which takes longer to match.
func (s *State) commonFacts() score.Facts {
	settings := s.Folder.Settings
	f := score.Facts{Name: settings.Name, Rules: s.Kind.Rules, Scoring: s.Kind.Scoring,
		Deadline: settings.Deadline, Timezone: settings.Timezone, Deadlines: map[string]time.Time{}, Late: settings.Late,
		Adjustments: settings.Adjustments, Marks: s.marks, Warnings: s.warnings,
		Round: s.rounds[Final].Round, Entries: make([]record.Entry, len(s.Entries)), Results: s.resultsOn(Final, false), Timing: s.timing,
		Chosen: map[string][]record.Choice{}, Published: s.Site.Published}
	addOwn := func(name string, own contest.Entry) {
		if own.Excused {
			f.Excused = append(f.Excused, name)
		} else if !own.Deadline.IsZero() {
			f.Deadlines[name] = own.Deadline
		}
	}
	for name, own := range settings.Entries {
		if s.Entry(name) == nil { // An extension may be for someone who has handed in nothing yet.
			addOwn(name, own)
		}
	}
	for i, e := range s.Entries {
		f.Entries[i] = e.Entry
		addOwn(e.Name, e.settings)
		if e.choices != nil {
			f.Chosen[e.Name] = e.choices
		}
	}
	slices.Sort(f.Excused)
	for _, e := range s.extensions {
		f.Extend(e.Entry, e.Deadline)
	}
	return f
}

// Facts returns those of the final mazes, without the roster. They are enough for deadlines.
func (s *State) Facts() *score.Facts { return new(s.facts()) }

// newScorer returns a Scorer even with an error, and then leaves out what that is about.
// An adjustment must not stop a served contest, where its entry may not have uploaded yet.
func (s *State) newScorer(set record.MazeSet) (*score.Scorer, error) {
	f := s.facts()
	f.Roster = s.pairedRoster()
	if set != Final {
		f.Round, f.Results = s.rounds[set].Round, s.resultsOn(set, false)
		f.Adjustments, f.Marks, f.Scoring.Weights = nil, nil, nil // They are about the final result.
		if f.Scoring.FastestByTime {
			f.Scoring.SpeedBonus = 0 // It is timed at the end, on the final mazes.
		}
	}
	sc, mistake := score.New(f)
	if sc == nil {
		f.Adjustments, f.Marks = nil, nil
		sc, _ = score.New(f)
	}
	if sc == nil {
		f.Scoring.Weights = nil
		sc, _ = score.New(f)
	}
	return sc, mistake
}

// Scorer returns the Scorer of a set of mazes that the contest has, as staff see it. See Mistake.
func (s *State) Scorer(set record.MazeSet) *score.Scorer {
	sc, _ := s.scorers[scorerKey{set, false}]()
	return sc
}

// Mistake returns which adjustment, mark or weight is for nobody or nothing, or nil. The Scorer leaves out its like.
func (s *State) Mistake() error {
	_, err := s.scorers[scorerKey{Final, false}]()
	return err
}

// Published reports whether a served contest has shown its final mazes.
func (s *State) Published() bool { return !s.Site.Published.IsZero() }

// Unpublished reports whether the folder has been served, and its final results are still secret.
func (s *State) Unpublished() bool { return !s.Site.Opened.IsZero() && !s.Published() }

// Closes returns when the work of the entry that has longest is no longer waited for, or zero if there is no deadline.
func (s *State) Closes() time.Time {
	f := s.Facts()
	last := f.AwaitedUntil("")
	for name := range f.Deadlines {
		e := s.Entry(name)
		competes := e != nil && e.Status == record.Competing ||
			e == nil && slices.ContainsFunc(s.Seating.Members, func(m Member) bool { return m.Entry == name })
		if own := f.AwaitedUntil(name); competes && own.After(last) {
			last = own
		}
	}
	return last
}
