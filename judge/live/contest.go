// Package live is what serving adds to a contest, without any HTTP: accounts,
// uploads, the scoreboard and its freeze, messages and events.
//
// Every call takes the Actor on whose behalf it is made, refuses what that
// Actor may not do, and returns only what it may see. A caller can show whatever
// it is given, but must not change it: results are shared between callers.
//
// The engine judges, and keeps the stored facts. A view is what each audience sees
// of one State of those, and the feed's events are the differences between views.
package live

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// The three sets of mazes.
const (
	Samples     = engine.Samples
	Provisional = engine.Provisional
	Final       = engine.Final
)

// Options say how to serve a contest. The zero value is ready for use.
type Options struct {
	engine.Options
	// Now is the server's clock. If it is nil, that is time.Now.
	Now func() time.Time
	// Host is the site's. If it is nil, the contest has its own.
	Host *engine.Host
	// Registry is the site's. If it is nil, the contest opens that of the site which it lies in, or else its own.
	Registry *Registry
}

// A Contest is a served contest. It is safe for concurrent use.
type Contest struct {
	engine       *engine.Engine
	db           *store.Store
	now          func() time.Time
	registry     *Registry
	ownsRegistry bool
	folder       *folder      // by which the Registry reaches it
	host         *engine.Host // nil unless it is serving
	ownsHost     bool
	views        *views
	signals      signals
	serving      bool // or else the contest is only read
	gated        bool // it is a site's, which hides it from some

	telling sync.Mutex
	told    map[string]int // the places in the queue that entrants know, by the ID of the submission

	// Whatever is done by a deadline holds receiving for reading, from taking the
	// time to the commit. Publishing holds it for writing, and so misses nothing.
	receiving sync.RWMutex
	uploading turns         // by entry
	reading   turns         // of sources, by account
	unpacking chan struct{} // bounds the memory that archives take
	requests  *limiter      // of questions and choices

	missingTools atomic.Pointer[[]string]
}

// Open makes the contest in dir ready to be served, as engine.Engine.Prepare does.
func Open(ctx context.Context, dir string, options Options) (c *Contest, err error) {
	registry := options.Registry
	if registry == nil && contest.SiteOf(dir) != "" {
		if registry, err = OpenRegistry(dir, options.Options, true); err != nil {
			return nil, err
		}
		if options.Now != nil {
			registry.now = options.Now
		}
		defer func() {
			if err != nil {
				registry.Close()
			}
		}()
	}
	if registry != nil {
		f := registry.folder(dir)
		f.mutex.Lock()
		defer f.mutex.Unlock()
		options.Accounts = registry.accounts
	}
	e, err := engine.Open(dir, options.Options)
	if err != nil {
		return nil, err
	}
	if options.Now != nil {
		e.Now = options.Now
	}
	e.Troubles = trouble.New(options.Log)
	host := cmp.Or(options.Host, engine.NewHost(options.Options, e.DB))
	if err = e.Prepare(ctx, host); err == nil {
		c, err = newContest(e, registry, true)
	}
	if err != nil {
		if options.Host == nil {
			host.Close()
		}
		e.Close()
		return nil, err
	}
	c.host, c.ownsHost, c.ownsRegistry = host, options.Host == nil, options.Registry == nil
	c.folder = c.registry.folder(dir)
	c.folder.engine, c.folder.contest = e, c
	c.findTools(ctx)
	return c, nil
}

// Close releases the contest. Serve must have returned.
func (c *Contest) Close() error {
	if c.ownsHost {
		c.host.Close()
	}
	if c.ownsRegistry {
		defer c.registry.Close()
	}
	c.folder.mutex.Lock()
	defer c.folder.mutex.Unlock()
	c.folder.engine, c.folder.contest = nil, nil
	return c.engine.Close()
}

// newContest derives the first view. Unless it is serving, it stores nothing. With a nil Registry it uses the engine's accounts.
func newContest(e *engine.Engine, registry *Registry, serving bool) (_ *Contest, err error) {
	if registry == nil {
		if registry, err = loneRegistry(e); err != nil {
			return nil, err
		}
	}
	c := &Contest{engine: e, db: e.DB(), now: e.Now, registry: registry, serving: serving,
		unpacking: make(chan struct{}, 2), requests: newLimiter(20, time.Minute, "too many requests from this entry")}
	c.views = &views{engine: e, signals: &c.signals}
	v, err := c.views.fresh()
	if err == nil && serving {
		err = c.releaseEntries(v.state.Seating)
	}
	return c, err
}

// Serve judges, and keeps watchers informed, until ctx ends. It then returns nil,
// once the finished runs are stored.
func (c *Contest) Serve(ctx context.Context) error {
	group, ctx := errgroup.WithContext(ctx)
	group.Go(func() error {
		for going := true; going; {
			going = engine.Sleep(ctx, engine.PollInterval)
			c.storeEvents()
			if c.ownsRegistry {
				c.registry.keepUp()
			}
		}
		return nil
	})
	group.Go(func() error {
		c.watchMachine(ctx)
		return nil
	})
	group.Go(func() error {
		for engine.Sleep(ctx, engine.PollInterval) {
			c.views.updated()
			c.signalPlaces()
		}
		return nil
	})
	if c.ownsHost {
		group.Go(func() error {
			c.host.Serve(ctx)
			return nil
		})
	}
	c.engine.Serve(ctx, c.signals.fireEntry)
	return group.Wait()
}

func (c *Contest) view() *view { return c.views.read() }

// config returns the settings in force, and never waits.
func (c *Contest) config() *config { return c.views.newest().config }

// Health returns the kinds of trouble that the machine has now. It is for anyone; the causes are in Info.
func (c *Contest) Health() (kinds []trouble.Kind) {
	for _, t := range c.engine.Troubles.Present() {
		kinds = append(kinds, t.Kind)
	}
	return kinds
}

// act commits a change, which the next read then shows however busy the contest is.
func (c *Contest) act(change func(*store.Store) error) error {
	if err := c.db.Commit(change); err != nil {
		return err
	}
	c.engine.Wake()
	c.views.fresh() // if this fails the change still stands, and Health tells
	c.signalPlaces()
	return nil
}

// AdoptSettings returns once what was saved in contest.toml, the roster or the marks file is in force, or has been refused.
// Serve adopts them within a second anyway.
func (c *Contest) AdoptSettings(ctx context.Context) {
	c.engine.AdoptSettings(ctx)
	c.views.fresh() // if this fails, Health tells
}

// Handout returns the files for entrants: README.md with the rules, contest.toml,
// starter/ and samples/. They are those in handout/, if the folder has that. Until
// the start they are for staff, and visitors get them only if the scoreboard is public.
func (c *Contest) Handout(who Actor) ([]record.File, error) {
	if err := c.authorise(who, c.config().followers()); err != nil {
		return nil, err
	}
	if !who.IsStaff() && c.now().Before(c.config().Start) {
		return nil, errNotStarted
	}
	return c.engine.Handout(), nil
}

// FinalMazes returns salt.txt and the files of mazes/. Joined in that order they
// have the SHA-256 in Info.Hash. Until publishing they are for staff. A package's cases come with their files, in data/.
func (c *Contest) FinalMazes(who Actor) ([]record.File, error) {
	if err := c.authorise(who, c.config().followers()); err != nil {
		return nil, err
	}
	s := c.view().state
	if !who.IsStaff() && !s.Published() {
		return nil, errUnpublished
	}
	files := engine.FinalFiles(s.Site.Salt, *s.Round(Final))
	if !s.Kind.Opaque {
		return files, nil
	}
	data, err := kind.DataFiles(s.Round(Final).Mazes)
	return append(files, data...), err
}

// A Job is the runs that one submission lacks on one set of mazes.
type Job struct {
	Submission Submission
	Set        record.MazeSet
	Left       int  // runs
	Running    bool // it is being built or run
}

// Queue returns the unfinished jobs in the order of their next turns. It is for staff.
func (c *Contest) Queue(who Actor) (jobs []Job, err error) {
	if err := c.authorise(who, staff); err != nil {
		return nil, err
	}
	v := c.view()
	trials := sync.OnceValue(func() []Submission {
		list, _ := c.History(who, Trials.ID) // If the database fails, Health tells.
		return list
	})
	for _, job := range c.engine.Queue() {
		s := v.entries[job.Entry].submission(engine.ForStaff, job.Number)
		if job.Entry == Trials.Name && job.Number <= len(trials()) {
			s = &trials()[job.Number-1]
		}
		if s != nil {
			jobs = append(jobs, Job{*s, job.Set, job.Left, job.Started})
		}
	}
	return jobs, nil
}

// Workers returns the site's workers, with what each is doing. It is for staff.
func (c *Contest) Workers(who Actor) ([]record.Worker, error) {
	if err := c.authorise(who, staff); err != nil {
		return nil, err
	}
	return c.host.Workers()
}

// places returns the place in the queue of each system test that has not begun, by the ID of its submission.
func (c *Contest) places() map[string]int {
	places := map[string]int{}
	for _, job := range c.engine.Queue() {
		if job.Place > 0 {
			places[SubmissionID(job.Entry, job.Number)] = job.Place
		}
	}
	return places
}

// signalPlaces tells entries whose place has changed by a tenth since they were told.
// Telling all of every step would take time quadratic in the queue's length.
func (c *Contest) signalPlaces() {
	c.telling.Lock()
	defer c.telling.Unlock()
	told := c.told
	places, moved := c.places(), map[string]bool{}
	for _, ids := range []map[string]int{told, places} {
		for id := range ids {
			if before, now := told[id], places[id]; 10*max(before-now, now-before) > now {
				moved[teamOf(id)] = true
			} else {
				places[id] = before
			}
		}
	}
	if len(moved) > 0 {
		c.signals.fire(func(w watch) bool { return w.topic == SubmissionChanges && (w.staff || moved[TeamID(w.entry)]) })
	}
	c.told = places
}

// AuditLog returns the log of what staff did to the contest and to accounts, oldest first. It is for staff.
func (c *Contest) AuditLog(who Actor) ([]AuditEntry, error) {
	log, err := c.registry.AuditLog(who)
	if err != nil || c.registry.db == c.db {
		return log, err
	}
	own, err := c.db.AuditLog()
	log = append(log, own...)
	slices.SortStableFunc(log, func(a, b AuditEntry) int { return a.Time.Compare(b.Time) })
	return log, err
}

// log records an act, in the transaction that carries it out.
func (c *Contest) log(tx *store.Store, who Actor, action, subject, detail string) error {
	return c.registry.log(tx, who, action, subject, detail)
}

// Backup copies the database to a new file, while the contest goes on. It is for organisers.
func (c *Contest) Backup(who Actor, path string) error {
	if err := c.authorise(who, organisers); err != nil {
		return err
	}
	return c.db.Backup(path)
}
