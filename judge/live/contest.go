// Package live is a contest that is being served, without any HTTP: accounts,
// uploads, judging, the scoreboard and its freeze, messages and events.
//
// Every call takes the Actor on whose behalf it is made, refuses what that
// Actor may not do, and returns only what it may see. A caller can show whatever
// it is given, but must not change it: results are shared between callers.
//
// The database holds the truth. A view of it, with every scoreboard and list, is
// derived again after each change, by whichever process that was made. The
// judging that is missing and the feed's events follow from that view too, so
// a server that was killed has nothing to recover.
package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/folder"
	"github.com/mazejudge/mazejudge/judge/internal/intake"
	"github.com/mazejudge/mazejudge/judge/internal/results"
	"github.com/mazejudge/mazejudge/judge/internal/schedule"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Options say how to serve a contest. The zero value is ready for use.
type Options struct {
	// Notify, which may be called from any goroutine, hears what belongs in the server's log.
	judge.Options
	// Now is the server's clock. If it is nil, that is time.Now.
	Now func() time.Time
}

// The three sets of mazes.
const (
	Samples     = record.SampleMazes
	Provisional = record.ProvisionalMazes
	Final       = record.FinalMazes
)

var sets = []record.MazeSet{Samples, Provisional, Final}

// A Contest is a served contest. It is safe for concurrent use.
type Contest struct {
	*Registry

	// These do not change once the contest is open.
	settings   contest.Live
	rounds     map[record.MazeSet]*record.Round
	template   standings.Board // of no entries
	handout    []record.File
	setupKey   string
	languages  []Language
	lastOldRun int64 // the newest run from before this process
	uploads    intake.Reader
	candidate  func(record.Entry, record.Version) schedule.Candidate
	// The second reader is for one entry, and does without the roster and the marks.
	reader, entryReader *results.Reader
	lock                *folder.Lock // nil after Inspect
	judging             *judging     // likewise

	// Whatever is done by a deadline holds receiving for reading, from taking the
	// time to the commit. Publishing holds it for writing, and so misses nothing.
	receiving sync.RWMutex
	unpacking unpacking
	requests  *limiter // of questions and choices

	timingAsked atomic.Bool // an organiser tried to publish a contest without a deadline

	views     views
	summaries summaries
	signals   signals
}

// Open makes the contest in dir ready to be served: it locks the folder, makes
// the mazes and takes in entries/. It refuses a machine without isolation.
// Nothing is judged until Serve is called.
//
// A process must not have a contest's database open twice, here or through package judge.
func Open(ctx context.Context, dir string, options Options) (_ *Contest, err error) {
	f, err := folder.Load(dir, folder.Options(options.Options))
	if err != nil {
		return nil, err
	}
	lock, err := f.Lock()
	if err != nil {
		return nil, err
	}
	c, err := newContest(f, options)
	if err != nil {
		lock.Close()
		return nil, err
	}
	c.lock = lock
	if err := c.prepare(ctx); err != nil {
		c.Close()
		return nil, err
	}
	lock.Serve()
	return c, nil
}

// Inspect opens a contest only to read it, as for an export. Another process may
// be serving it. The error is ErrNotServed if none ever has.
func Inspect(dir string, options Options) (*Contest, error) {
	f, err := folder.Load(dir, folder.Options(options.Options))
	if err != nil {
		return nil, err
	} else if !folder.Exists(f.Path(folder.Database)) {
		return nil, refuse(ErrNotServed, "%s has never been served", dir)
	}
	c, err := newContest(f, options)
	if err != nil {
		return nil, err
	}
	if err := c.load(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func newContest(f folder.Folder, options Options) (*Contest, error) {
	f.Settings.Trusted = false
	registry, err := openRegistry(f)
	if err != nil {
		return nil, err
	}
	if options.Now != nil {
		registry.now = options.Now
	}
	withoutRoster := f
	withoutRoster.Settings.Roster, withoutRoster.Settings.MarksFile = "", ""
	return &Contest{Registry: registry, setupKey: rand.Text(), rounds: map[record.MazeSet]*record.Round{},
		reader:      &results.Reader{Folder: f, DB: registry.db, KeptRuns: map[int64][]record.Run{}},
		entryReader: &results.Reader{Folder: withoutRoster, DB: registry.db},
		unpacking:   newUnpacking(), requests: newLimiter(20, time.Minute, "too many requests from this entry")}, nil
}

// load reads the rounds, and derives the first view.
func (c *Contest) load() error {
	site, err := c.db.Site()
	if err != nil {
		return err
	} else if site.Opened.IsZero() {
		return refuse(ErrNotServed, "%s has never been served", c.folder.Dir)
	}
	for _, set := range sets {
		round, err := c.db.RoundOn(set)
		if err != nil {
			return err
		}
		c.rounds[set] = &round
	}
	var errs [3]error
	c.template, errs[0] = standings.Compute(standings.Facts{Round: record.Round{Kind: string(c.kind())}})
	c.candidate, errs[1] = schedule.Candidates(c.folder, c.kind())
	quiet := c.folder
	quiet.Options.Notify = nil // an entrant could fill the log with warnings
	c.uploads, errs[2] = intake.NewReader(quiet, c.kind())
	if err := cmp.Or(errs[:]...); err != nil {
		return err
	}

	c.languages = languagesOf(c.folder.Settings, c.kind())
	c.settings = c.folder.Settings.Live.WithDefaults(c.template.HasPoints)
	c.settings.Start = cmp.Or(c.settings.Start, site.Opened)
	for _, later := range []time.Time{c.folder.Settings.Deadline, c.settings.Freeze} {
		if results.Passed(later, c.settings.Start) {
			c.settings.Start = later // it was first served after that
		}
	}
	return c.openViews(site)
}

func (c *Contest) kind() maze.Kind { return maze.Kind(c.rounds[Final].Kind) }

// Serve judges, and keeps watchers informed, until ctx ends. It then returns nil,
// once the finished runs are stored. It returns early if the database cannot be written.
func (c *Contest) Serve(ctx context.Context) error {
	if c.judging == nil {
		return errors.New("a contest that was opened by Inspect cannot be served")
	}
	group, working := errgroup.WithContext(ctx)
	group.Go(func() error { return c.judging.scheduler.Serve(working) })
	group.Go(func() error { return every(working, pollInterval, func() { c.updatedView() }) })
	group.Go(func() error { return every(working, pollInterval, func() { c.timeSpeedBonus(working) }) })
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return nil
}

// pollInterval is how soon a change is noticed when no request asks for it.
const pollInterval = 100 * time.Millisecond

func every(ctx context.Context, interval time.Duration, do func()) error {
	for ticks := time.Tick(interval); ; do() {
		select {
		case <-ticks:
		case <-ctx.Done():
			return nil
		}
	}
}

// Health returns why the contest's data cannot be read, or nil. The text is for the log.
func (c *Contest) Health() error {
	return c.view().failure
}

// Close releases the contest. Serve must have returned.
func (c *Contest) Close() error {
	if c.judging != nil {
		c.judging.executor.Close()
	}
	c.views.close()
	err := c.Registry.Close()
	if c.lock != nil {
		c.lock.Close()
	}
	return err
}
