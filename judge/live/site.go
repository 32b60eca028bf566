package live

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
)

// AloneID stands for the folder of a contest that is served alone.
const AloneID = "contest"

const (
	// scanInterval is how often a site looks at its folders.
	scanInterval = 500 * time.Millisecond
	// startWait is the longest that a contest which is slow to open holds up the start of its site.
	startWait = 20 * time.Second
)

// A Site is the contests that one server serves, with the accounts, the queue and the
// workers that they share. A contest that is served alone is a site of one. It is safe for concurrent use.
type Site struct {
	options  Options // for the contests
	log      *slog.Logger
	dir      string   // "" if a contest is served alone
	alone    *Contest // that contest
	registry *Registry
	host     *engine.Host
	troubles *trouble.Registry // of the site's own database
	release  func() error      // of what the contests share

	life    context.Context // ends when the site is closed
	end     context.CancelFunc
	keepers sync.WaitGroup // of the members
	opening chan struct{}  // bounds how many contests are opened at once

	begun       chan struct{}   // is closed by Serve
	judging     context.Context // ends with Serve
	stopJudging context.CancelFunc
	judges      sync.RWMutex // is held for reading while a contest is judged

	settings atomic.Pointer[siteSettings]
	members  atomic.Pointer[map[string]*member] // by folder; each map never changes
	seasons  seasons

	counting sync.Mutex
	counted  Metrics // by the contests that have been closed
}

type siteSettings struct {
	contest.Site        // the last that were good
	fault        string // of those that are saved, or ""
}

// OpenSite makes the site or the lone contest in dir ready to be served. A contest of a site that cannot be opened is no error.
func OpenSite(ctx context.Context, dir string, options Options) (*Site, error) {
	s := &Site{options: options, log: cmp.Or(options.Log, slog.New(slog.DiscardHandler)), troubles: trouble.New(options.Log),
		opening: make(chan struct{}, 4), begun: make(chan struct{}), seasons: seasons{byRole: map[Role]keptSeason{}}}
	s.life, s.end = context.WithCancel(context.Background())
	s.judging, s.stopJudging = context.WithCancel(s.life)
	s.members.Store(&map[string]*member{})
	s.release = func() error { return nil }
	open := s.openAlone
	if contest.IsSite(dir) {
		open = s.openShared
	}
	if err := open(ctx, dir); err != nil {
		s.Close()
		return nil, err
	}
	return s, nil
}

func (s *Site) openAlone(ctx context.Context, dir string) error {
	if site := contest.SiteOf(dir); site != "" {
		return fmt.Errorf("%s is a contest of a site, whose accounts it shares; serve them all with `mazejudge serve --dir %s`", dir, site)
	}
	c, err := Open(ctx, dir, s.options)
	if err != nil {
		return err
	}
	s.alone, s.registry, s.host = c, c.registry, c.host
	m := &member{site: s, folder: AloneID, dir: dir}
	m.adopt(c)
	s.members.Store(&map[string]*member{AloneID: m})
	s.keepers.Go(func() {
		<-s.life.Done()
		m.close(status{fault: errClosed})
	})
	return nil
}

func (s *Site) openShared(ctx context.Context, dir string) error {
	if s.options.Choices != (contest.Choices{}) {
		return fmt.Errorf("%s is a site, so set the roster and the mazes in the %s of each contest, and not by flags", dir, contest.FileName)
	}
	settings, err := contest.LoadSite(dir)
	if err != nil {
		return err
	}
	s.settings.Store(&siteSettings{Site: settings})
	lock, err := engine.LockSite(dir)
	if err != nil {
		return err
	}
	s.release = lock.Close
	if s.registry, err = OpenRegistry(dir, s.options.Options, true); err != nil {
		return err
	}
	s.dir, s.registry.now = s.registry.site, s.now
	s.registry.signup = func() (contest.Site, error) { return s.settings.Load().Site, nil }
	s.host = engine.NewHost(s.options.Options, func() *store.Store { return s.registry.db })
	s.options.Registry, s.options.Host = s.registry, s.host
	s.release = func() error {
		defer lock.Close()
		s.host.Close()
		return s.registry.Close()
	}
	if err := s.host.Start(); err != nil {
		return err
	}
	s.scan(true)
	waiting, cancel := context.WithTimeout(ctx, startWait)
	defer cancel()
	for _, m := range *s.members.Load() {
		select {
		case <-m.tried:
		case <-waiting.Done():
		}
	}
	return ctx.Err()
}

// Serve judges, and follows the site's folder, until ctx ends. It returns once the finished runs are stored. Call it once.
func (s *Site) Serve(ctx context.Context) {
	close(s.begun)
	var group sync.WaitGroup
	if !s.IsAlone() { // Otherwise the contest does all this.
		group.Go(func() { s.host.Serve(ctx) })
		group.Go(func() { engine.KeepBackups(ctx, s.dir, s.registry.db, s.now, s.troubles) })
		group.Go(func() {
			for going := true; going; {
				going = engine.Sleep(ctx, engine.PollInterval)
				s.registry.keepUp()
			}
		})
		group.Go(func() {
			for engine.Sleep(ctx, scanInterval) {
				s.scan(false)
				s.checkDatabase()
			}
		})
	}
	<-ctx.Done()
	s.stopJudging()
	group.Wait()
	s.judges.Lock()
	defer s.judges.Unlock()
}

// Close releases the site. Serve must have returned.
func (s *Site) Close() error {
	s.end()
	s.keepers.Wait()
	return s.release()
}

// scan reads site.toml, and gives each new folder a member.
func (s *Site) scan(atStart bool) {
	last := s.settings.Load()
	saved, err := contest.LoadSite(s.dir)
	next := &siteSettings{Site: saved}
	if err != nil {
		next = &siteSettings{last.Site, err.Error()}
	}
	if s.settings.Store(next); next.fault != "" && next.fault != last.fault {
		s.log.Warn("the last good settings stay in force: " + next.fault)
	}

	members := maps.Clone(*s.members.Load())
	maps.DeleteFunc(members, func(_ string, m *member) bool { return m.gone.Load() })
	folders, _ := contest.FoldersOf(s.dir) // If the folder cannot be read, site.toml cannot either.
	for _, folder := range folders {
		if members[folder] == nil {
			m := &member{site: s, folder: folder, dir: filepath.Join(s.dir, folder), tried: make(chan struct{})}
			m.status.Store(&status{fault: errOpening})
			members[folder] = m
			s.keepers.Go(func() { m.keep(atStart) })
		}
	}
	s.members.Store(&members)
}

func (s *Site) checkDatabase() {
	_, err := s.registry.accounts.Read()
	s.troubles.Report(trouble.Unreadable, err)
	s.troubles.Report(trouble.Database, s.registry.db.Writable())
}

func (s *Site) now() time.Time {
	if s.options.Now != nil {
		return s.options.Now()
	}
	return time.Now()
}

// IsAlone reports whether the site is one contest, served alone.
func (s *Site) IsAlone() bool { return s.alone != nil }

// Registry returns the site's accounts.
func (s *Site) Registry() *Registry { return s.registry }

// A SiteInfo describes the site to one Actor.
type SiteInfo struct {
	Name   string // never ""
	Signup contest.Signup
	Now    time.Time

	// These are of the site itself, and for staff.
	Problems []string
	Troubles []trouble.Trouble
}

// Info describes the site. It is for anyone.
func (s *Site) Info(who Actor) SiteInfo {
	if s.IsAlone() {
		v := s.alone.views.newest()
		return SiteInfo{Name: v.config.name, Signup: v.config.Signup, Now: s.now()}
	}
	settings := s.settings.Load()
	info := SiteInfo{Name: cmp.Or(settings.Name, "Maze contests"), Signup: cmp.Or(settings.Signup, contest.SignupClosed), Now: s.now()}
	if who.IsStaff() {
		info.Troubles = s.troubles.Present()
	}
	if who.IsStaff() && settings.fault != "" {
		info.Problems = []string{settings.fault}
	}
	return info
}

// ErrNoContest is all that is said of a contest that is missing, or hidden from whoever asks.
var ErrNoContest = refuse(ErrNotFound, "there is no such contest here, or it is not open to you")

// A Visit is one request's use of a contest, which stays open until Leave is called.
type Visit struct {
	Contest *Contest
	Who     Actor           // as it stands in the contest
	Closing context.Context // ends when the contest is to be closed; a stream must then Leave
	Leave   func()
}

// Visit returns the contest in a folder, if the Actor may know of it. Staff are told why a faulty one is not served.
func (s *Site) Visit(who Actor, folder string) (Visit, error) {
	m := (*s.members.Load())[folder]
	if m == nil || !who.IsStaff() && !m.shows(m.status.Load(), who) {
		return Visit{}, ErrNoContest
	}
	open, err := m.borrow()
	switch {
	case err != nil && who.IsStaff():
		return Visit{}, refuse(ErrUnavailable, "%s is not served: %v", folder, err)
	case err != nil && m.shows(m.status.Load(), who):
		return Visit{}, refuse(ErrUnavailable, "this contest's pages cannot be shown just now; try again later")
	case err != nil:
		return Visit{}, ErrNoContest
	case !m.shows(&status{open: open}, who): // Its settings may have changed while it was closed.
		open.giveBack()
		return Visit{}, ErrNoContest
	}
	return Visit{open.contest, open.contest.Enter(who), open.ctx, open.giveBack}, nil
}

// FolderWith returns the open contest with the newest submission of an ID that the Actor may read, or "".
func (s *Site) FolderWith(who Actor, id string) (folder string) {
	var newest time.Time
	s.eachOpen(func(c *Contest) {
		if d, err := c.Submission(c.Enter(who), id); err == nil && d.Received.After(newest) {
			folder, newest = filepath.Base(c.engine.Folder().Dir), d.Received
		}
	})
	return folder
}

// eachOpen calls use for each contest that is open now.
func (s *Site) eachOpen(use func(*Contest)) {
	for _, m := range *s.members.Load() {
		if open := m.status.Load().open; open != nil && open.take() {
			use(open.contest)
			open.users.Done()
		}
	}
}

// Health returns the kinds of trouble that the machine has now, the gravest first. It is for anyone, so it
// tells nothing of a site's contest that has not started, or whose own data is damaged.
func (s *Site) Health() []trouble.Kind {
	present := map[trouble.Kind]bool{trouble.Paused: !s.IsAlone() && s.host.Failure() != nil}
	for _, t := range s.troubles.Present() {
		present[t.Kind] = true
	}
	s.eachOpen(func(c *Contest) {
		if kinds := c.Health(); s.IsAlone() || !slices.Contains(kinds, trouble.Unreadable) && !s.now().Before(c.config().Start) {
			for _, kind := range kinds {
				present[kind] = true
			}
		}
	})
	return slices.DeleteFunc(slices.Clone(trouble.Kinds), func(kind trouble.Kind) bool { return !present[kind] })
}

// Metrics returns the figures of all contests together. It is for staff.
func (s *Site) Metrics(who Actor) (all Metrics, err error) {
	if err := s.registry.authorise(who, staff); err != nil {
		return all, err
	}
	s.counting.Lock()
	defer s.counting.Unlock()
	all = Metrics{}.plus(s.counted)
	s.eachOpen(func(c *Contest) { all = all.plus(c.metrics()) })
	for _, m := range *s.members.Load() {
		if fault := m.status.Load().fault; fault == nil {
			all.Served++
		} else if fault != errOpening {
			all.Faulty++
		}
	}
	all.Free = engine.FreeBytes(cmp.Or(s.dir, s.registry.home))
	all.Workers, err = s.host.Workers()
	return all, err
}
