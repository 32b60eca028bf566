package engine

import (
	"slices"
	"sync"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A round is a stored round, indexed.
type round struct {
	record.Round
	kind      *kind.Kind
	positions map[int64][]int // by the ID of a case; copies of one case share a run
	distinct  []int           // the first position of each case
	opened    []func() (kind.Case, error)

	// reviewed saves looking at an entry's outputs again whenever it has one more run. A stored run never changes.
	reviewed *lru.Cache[int64, review]
}

// A review is what a run comes to once the kind has looked at its output.
type review struct{ result, asIfStopped score.Result }

func newRound(stored record.Round, k *kind.Kind) *round {
	r := &round{Round: stored, kind: k, positions: map[int64][]int{}}
	r.reviewed, _ = lru.New[int64, review](1 << 16) // Only a size below 1 fails.
	for i, c := range stored.Mazes {
		if r.positions[c.ID] == nil {
			r.distinct = append(r.distinct, i)
		}
		r.positions[c.ID] = append(r.positions[c.ID], i)
		r.opened = append(r.opened, sync.OnceValues(func() (kind.Case, error) { return k.Open(stored.Mazes[i]) }))
	}
	return r
}

// review applies to a run on the case at some position what follows from its output, such as partial credit.
func (r *round) review(db *store.Store, position int, run record.Run) (record.Run, error) {
	if !r.kind.NeedsReview(r.Mazes[position], run) {
		return run, nil
	}
	c, err := r.opened[position]()
	if err != nil {
		return run, err
	}
	output, err := db.Output(run.ID)
	if err != nil {
		return run, err
	}
	return c.Review(run, output, r.Limits), nil
}

func (r *round) reviewByID(db *store.Store, position int, id int64) (review, error) {
	if known, found := r.reviewed.Get(id); found {
		return known, nil
	}
	run, err := db.Run(id)
	if err != nil {
		return review{}, err
	}
	if run, err = r.review(db, position, run); err != nil {
		return review{}, err
	}
	result := review{score.ResultOf(&run), score.ResultOf(new(asIfStopped(run)))}
	r.reviewed.Add(id, result)
	return result, nil
}

type resultsKey struct {
	set       record.MazeSet
	versionID int64
}

// results are what one version has in one round.
type results struct {
	byCase  []score.Result
	stopped []score.Result // as they would be had it ended wherever it cheated; nil if it never did
	reader  runReader

	missing []int // the positions of the runs to make: it has none there, or one that is out of date
	// While those are made again the last whole results stand, since a mix of old and new might be neither's.
	outdated  bool
	newestRun int64 // whether or not it is part of the results
}

// resultsOn returns what the Scorer of a set of mazes reads.
func (s *State) resultsOn(set record.MazeSet, asIfStopped bool) func(entryID, versionID int64) score.Results {
	return func(entryID, versionID int64) score.Results {
		return s.byID[entryID].resultsOf(versionID, set, asIfStopped)
	}
}

func (e *Entry) resultsOf(versionID int64, set record.MazeSet, asIfStopped bool) score.Results {
	r := e.results[resultsKey{set, versionID}]
	switch {
	case r == nil:
		return score.Results{}
	case asIfStopped && r.stopped != nil:
		return score.Results{ByCase: r.stopped, Reader: &r.reader}
	}
	return score.Results{ByCase: r.byCase, Reader: &r.reader}
}

// missing returns the positions of the runs that a version lacks on a set of mazes.
func (s *State) missing(set record.MazeSet, e *Entry, v *record.Version) []int {
	if r := e.results[resultsKey{set, v.ID}]; r != nil {
		return r.missing
	}
	return s.rounds[set].distinct
}

// readResults gives entries their results in each round, from the summaries that each yields.
func (s *State) readResults(tx *store.Store, entries []*Entry, each func(round int64, use func(store.Summary)) error) error {
	versions := map[int64]ownedVersion{}
	for _, e := range entries {
		for i := range e.Versions {
			versions[e.Versions[i].ID] = ownedVersion{e, &e.Versions[i]}
		}
	}
	for _, r := range s.rounds {
		c := collector{config: s.Config, round: r, versions: versions, newest: make([]newestRun, len(r.Mazes))}
		if err := each(r.ID, c.add); err != nil {
			return err
		}
		c.finishVersion()
		if err := c.review(tx); err != nil {
			return err
		}
	}
	return nil
}

type ownedVersion struct {
	entry *Entry
	*record.Version
}

// A collector turns the summaries of a round's runs, which come by version and then oldest first, into results.
type collector struct {
	config   *Config
	round    *round
	versions map[int64]ownedVersion

	// The version that is being collected.
	version      ownedVersion
	commandsHash string // of the commands that it has now
	results      *results
	newest       []newestRun // by position
	inPass       int         // how many of those are of the latest pass over the cases
	lastWhole    *pass       // the last one before that which has a result for every case, or nil

	unreviewed []unreviewedRun
}

type newestRun struct {
	id                    int64
	upToDate, needsReview bool
	inPass                bool
}

// A pass is a version's results as they were at some run.
type pass struct {
	byCase  []score.Result
	newest  []newestRun
	lastRun int64
}

type unreviewedRun struct {
	results  *results
	position int
	id       int64
}

func (c *collector) add(s store.Summary) {
	if c.results == nil || s.VersionID != c.version.ID {
		c.finishVersion()
		if c.version = c.versions[s.VersionID]; c.version.entry == nil {
			return // It is a guest's.
		}
		c.commandsHash = c.config.candidate(c.version.entry.Entry, *c.version.Version).CommandsHash
		c.results = &results{byCase: make([]score.Result, len(c.newest)), reader: runReader{db: c.config.db, round: c.round, versionID: s.VersionID}}
	}
	positions := c.round.positions[s.CaseID] // A case that has left the round has none.
	if len(positions) > 0 && c.newest[positions[0]].inPass {
		c.beginPass()
	}
	c.results.reader.lastRun, c.results.newestRun = s.ID, s.ID
	upToDate := s.ID > c.version.RejudgeUpTo && s.CommandsHash == c.commandsHash && (s.Verdict != record.JudgeError || s.ID > c.config.retryUpTo)
	if !upToDate && s.Verdict == record.CompileError && !c.version.CompileError {
		// It has built since, and so can count. With these runs it would count as having solved nothing.
		c.results.reader.after = s.ID
		clear(c.results.byCase)
		c.forgetRuns()
		return
	}
	run := record.Run{Verdict: s.Verdict, Isolation: s.Isolation, Measures: record.Measures{Length: s.Length}}
	if c.round.kind.Measure.Scored {
		run.Score = new(s.Score)
	}
	for _, position := range positions {
		newest := &c.newest[position]
		newest.id, newest.needsReview = s.ID, c.round.kind.NeedsReview(c.round.Mazes[position], run)
		if newest.upToDate, newest.inPass = upToDate, s.Verdict != record.JudgeError; newest.inPass {
			c.inPass++
		}
		c.results.byCase[position] = score.ResultOf(&run)
	}
}

// beginPass is called when a case comes again.
func (c *collector) beginPass() {
	if c.inPass == len(c.newest) {
		c.lastWhole = &pass{slices.Clone(c.results.byCase), slices.Clone(c.newest), c.results.reader.lastRun}
	}
	for i := range c.newest {
		c.newest[i].inPass = false
	}
	c.inPass = 0
}

func (c *collector) forgetRuns() {
	clear(c.newest)
	c.inPass, c.lastWhole = 0, nil
}

func (c *collector) finishVersion() {
	r := c.results
	if r == nil {
		return
	}
	for _, position := range c.round.distinct {
		if newest := c.newest[position]; !newest.upToDate {
			r.missing = append(r.missing, position)
		}
	}
	isWhole := c.inPass == len(c.newest)
	if r.outdated = r.missing != nil && (isWhole || c.lastWhole != nil); r.outdated && !isWhole {
		r.byCase, r.reader.lastRun = c.lastWhole.byCase, c.lastWhole.lastRun
		copy(c.newest, c.lastWhole.newest)
	}
	for position, newest := range c.newest {
		if newest.needsReview {
			c.unreviewed = append(c.unreviewed, unreviewedRun{r, position, newest.id})
		}
	}
	c.version.entry.results[resultsKey{c.round.Set, c.version.ID}] = r
	c.results = nil
	c.forgetRuns()
}

// review comes after the summaries, since it has queries of its own.
func (c *collector) review(tx *store.Store) error {
	for _, run := range c.unreviewed {
		reviewed, err := c.round.reviewByID(tx, run.position, run.id)
		if err != nil {
			return err
		}
		r := run.results
		if r.stopped == nil && reviewed.asIfStopped != reviewed.result {
			r.stopped = slices.Clone(r.byCase)
		}
		r.byCase[run.position] = reviewed.result
		if r.stopped != nil {
			r.stopped[run.position] = reviewed.asIfStopped
		}
	}
	return nil
}

// A runReader reads the runs behind some results. Runs are only ever added,
// so leaving out the later ones shows it the moment of its State.
type runReader struct {
	db             *store.Store
	round          *round
	versionID      int64
	after, lastRun int64 // the IDs between which they lie
}

func (r *runReader) ReadRuns() ([]record.Run, error) {
	stored, err := r.db.Runs(r.round.ID, r.versionID)
	if err != nil {
		return nil, err
	}
	runs := make([]record.Run, len(r.round.Mazes))
	for _, run := range slices.Backward(stored) {
		for _, position := range r.round.positions[run.MazeID] {
			if run.ID <= r.after || run.ID > r.lastRun || runs[position].ID != 0 {
				break
			}
			if runs[position], err = r.round.review(r.db, position, run); err != nil {
				return nil, err
			}
		}
	}
	return runs, nil
}
