package live

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
)

const (
	// settleScans is for how many scans a new or faulty folder must stay the same, since it may be being copied.
	settleScans = 2
	// A faulty folder is tried again this often even so, since what it lacks may lie outside it.
	faultRetry = 5 * time.Second
	// restAfter is how long a contest that is over stays open after its last visit.
	restAfter = time.Minute
)

// A member is one folder of a site. Its contest is open, or resting, or faulty. One that is
// over rests while nobody visits it: it is closed, and the site keeps only its summary.
type member struct {
	site   *Site
	folder string
	dir    string
	status atomic.Pointer[status]
	tried  chan struct{} // is closed after the first attempt to open it
	gone   atomic.Bool   // the folder is, and nothing of the contest is open

	mutex   sync.Mutex // is held while the contest is opened or closed, and guards the rest
	rest    rest       // of a resting contest
	blank   uint64     // the fingerprint of the database of an open contest that has no entries, or 0
	seen    uint64     // the fingerprint of a faulty folder
	settled int        // for how many scans a faulty one has had it
	retry   time.Time
	opened  [2]os.FileInfo // the folder and its database, as they were last opened
}

// A rest is how a contest was when it was closed for lack of use.
type rest struct {
	options            engine.Options // that resume it
	files              []string       // of its settings
	settings, database uint64         // their fingerprints
}

// A status has one of its fields set, but a resting contest that cannot be opened again keeps its summary beside the fault.
type status struct {
	open    *openContest
	resting *summary
	fault   error
	missed  bool // it is faulty and has no summary, although it was published
}

var errOpening = errors.New("it is being opened")

// An openContest is a contest with those who use it.
type openContest struct {
	contest *Contest
	ctx     context.Context // ends when it is to be closed
	cancel  context.CancelFunc

	summarising sync.Mutex
	summary     *summary
	summaryOf   *view

	mutex   sync.Mutex // keeps take from overtaking cancel
	users   sync.WaitGroup
	visits  int
	lastUse time.Time // zero if there has been no visit
}

// take keeps the contest open until users.Done is called, unless it is closing.
func (o *openContest) take() bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.ctx.Err() != nil {
		return false
	}
	o.users.Add(1)
	return true
}

// lend is take for a visit, which ends with giveBack.
func (o *openContest) lend() bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.ctx.Err() != nil {
		return false
	}
	o.users.Add(1)
	o.visits++
	return true
}

func (o *openContest) giveBack() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	o.visits, o.lastUse = o.visits-1, o.contest.now()
	o.users.Done()
}

// isUnused reports that there has been no visit for long. If so, and end is set, no more can begin.
func (o *openContest) isUnused(end bool) bool {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	unused := o.visits == 0 && o.contest.now().Sub(o.lastUse) >= restAfter
	if unused && end {
		o.cancel()
	}
	return unused
}

// borrow returns the contest, which it opens if that is resting.
func (m *member) borrow() (*openContest, error) {
	now := m.status.Load()
	if now.open != nil && now.open.lend() {
		return now.open, nil
	} else if now.fault != nil {
		return nil, now.fault
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if now = m.status.Load(); now.resting != nil && now.fault == nil && m.isStill() {
		m.open()
	}
	if now = m.status.Load(); now.open != nil && now.open.lend() {
		return now.open, nil
	}
	return nil, cmp.Or(now.fault, errClosed)
}

var errClosed = errors.New("it has been closed")

// shows reports whether the Actor may know of the contest.
func (m *member) shows(now *status, who Actor) bool {
	switch {
	case now.resting != nil:
		return now.resting.gate.admits(who, m.site.now())
	case now.fault != nil:
		return false
	case m.site.IsAlone():
		return true
	}
	return now.open.contest.views.newest().gate().admits(who, m.site.now())
}

// keep follows the folder until that is gone, or the site is closed.
func (m *member) keep(atStart bool) {
	m.mutex.Lock()
	if atStart {
		m.open()
		m.restIfOver()
	}
	m.mutex.Unlock()
	close(m.tried)
	// An editor may take contest.toml away for a moment.
	for missed := 0; missed < 2 && engine.Sleep(m.site.life, scanInterval); {
		if missed++; disk.Exists(filepath.Join(m.dir, contest.FileName)) {
			missed = 0
		} else if disk.Exists(m.dir) {
			continue
		} else {
			break
		}
		m.tend()
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	m.close(status{fault: errClosed})
	if m.site.life.Err() == nil {
		m.site.log.Info("the contest's folder is gone", "contest", m.folder)
	}
	m.gone.Store(true)
}

func (m *member) tend() {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	switch now := m.status.Load(); {
	case (now.open != nil || now.resting != nil) && !m.isStill(), now.open != nil && (now.open.contest.wantsRestart() || m.isOverwritten(now.open.contest)):
		m.close(status{fault: errOpening})
	case now.open != nil:
		m.restIfOver()
	case now.fault != nil:
		if seen := fingerprint([]string{m.dir}, true); seen != m.seen {
			m.seen, m.settled, m.retry = seen, 0, time.Time{}
		} else if m.settled++; m.settled >= settleScans && time.Now().After(m.retry) {
			m.open()
		}
	case fingerprint(m.rest.files, false) != m.rest.settings || m.databaseFingerprint() != m.rest.database:
		m.open()
	}
}

// isOverwritten reports that a copy which had stalled is putting its own database over the blank one that the server has
// made. Closing would write the log into that and ruin it, so the log is kept empty until the contest has entries.
func (m *member) isOverwritten(c *Contest) bool {
	path := filepath.Join(m.dir, engine.DatabaseFile)
	switch log, err := os.Stat(path + "-wal"); {
	case err != nil || len(c.views.newest().state.Entries) > 0:
		m.blank = 0
		return false
	case log.Size() > 0:
		c.db.Checkpoint() // If that fails, it is tried again.
	case m.blank != 0:
		return fingerprint([]string{path}, false) != m.blank
	}
	m.blank = fingerprint([]string{path}, false)
	return false
}

func (m *member) databaseFingerprint() uint64 {
	path := filepath.Join(m.dir, engine.DatabaseFile)
	return fingerprint([]string{path, path + "-wal"}, false)
}

// isStill reports whether the folder and its database are the ones that were opened.
func (m *member) isStill() bool {
	now := m.identify()
	return os.SameFile(now[0], m.opened[0]) && os.SameFile(now[1], m.opened[1])
}

func (m *member) identify() (files [2]os.FileInfo) {
	files[0], _ = os.Stat(m.dir) // What is missing is not the same as anything.
	files[1], _ = os.Stat(filepath.Join(m.dir, engine.DatabaseFile))
	return files
}

// open opens the contest, or notes why that fails. The caller holds the mutex.
func (m *member) open() {
	s := m.site
	select {
	case s.opening <- struct{}{}:
		defer func() { <-s.opening }()
	case <-s.life.Done():
		return
	}
	began, last, options := time.Now(), m.status.Load(), s.options
	options.Log = s.log.With("contest", m.folder)
	// A command that has written to the database went by the settings that are saved.
	if last.resting != nil && last.fault == nil && m.databaseFingerprint() == m.rest.database {
		options.Options = m.rest.options
	}
	var c *Contest
	err := m.check()
	if err == nil {
		ctx, cancel := context.WithTimeout(s.life, 5*time.Minute)
		defer cancel()
		c, err = Open(ctx, m.dir, options)
	}
	switch {
	case err == nil:
		if last.resting == nil {
			options.Log.Info("serving the contest")
			if c.engine.Folder().Settings.Live.Signup != "" {
				options.Log.Warn("its signup has no effect, since in a site that is set in " + contest.SiteFileName)
			}
		}
		m.blank = 0
		m.isOverwritten(c) // only empties the log
		m.adopt(c)
	case s.life.Err() == nil:
		if last.fault == nil || last.fault.Error() != err.Error() {
			options.Log.Warn("the contest is not served until this is mended", "error", err)
		}
		m.status.Store(&status{fault: err, resting: last.resting, missed: last.resting == nil && engine.WasPublished(m.dir)})
		m.seen, m.settled, m.retry = fingerprint([]string{m.dir}, true), 0, time.Now().Add(max(faultRetry, 20*time.Since(began)))
	}
}

// check refuses a folder that could be served alone, but not in a site.
func (m *member) check() error {
	if !utf8.ValidString(m.folder) || strings.ContainsFunc(m.folder, unicode.IsControl) {
		return errors.New("its name cannot be part of an address; rename the folder")
	} else if real, _ := disk.RealPath(m.dir); real != m.dir {
		return errors.New("it is a link, and commands would not know the site from where it leads; move the folder itself here")
	} else if data, err := contest.Read(m.dir); err == nil && len(data) == 0 {
		return fmt.Errorf("%s is empty", contest.FileName) // as after a failed copy; by the defaults it would be open to all
	}
	return nil
}

// adopt serves a contest that has been opened.
func (m *member) adopt(c *Contest) {
	s, open := m.site, &openContest{contest: c}
	open.ctx, open.cancel = context.WithCancel(s.life)
	m.opened, c.gated = m.identify(), !s.IsAlone()
	open.users.Go(func() {
		select {
		case <-s.begun:
		case <-open.ctx.Done():
			return
		}
		s.judges.RLock()
		defer s.judges.RUnlock()
		ctx, cancel := context.WithCancel(s.judging)
		defer context.AfterFunc(open.ctx, cancel)()
		defer cancel()
		c.Serve(ctx)
	})
	m.status.Store(&status{open: open})
}

// close ends the contest's visits and its judging, if it is open, and gives it its next status. The caller holds the mutex.
func (m *member) close(next status) {
	open := m.status.Load().open
	if open == nil {
		m.status.Store(&next)
		return
	}
	open.mutex.Lock()
	open.cancel()
	open.mutex.Unlock()
	m.site.counting.Lock()
	m.status.Store(&next)
	m.site.counted = m.site.counted.plus(open.contest.counts())
	m.site.counting.Unlock()
	open.users.Wait()
	if err := open.contest.Close(); err != nil {
		m.site.log.Warn("could not close the contest", "contest", m.folder, "error", err)
	}
}

// restIfOver closes a contest that nobody has use for at present. The caller holds the mutex.
func (m *member) restIfOver() {
	open := m.status.Load().open
	if open == nil || !open.isUnused(false) || !open.contest.views.newest().isOver(m.site.now()) {
		return
	}
	files := open.contest.engine.Folder().SettingsFiles()
	settings := fingerprint(files, false) // first, so that whatever is saved later wakes it
	if !open.contest.isQuiet() || !open.isUnused(true) {
		return
	}
	last := open.contest.views.newest()
	m.close(status{resting: open.summarised(last)})
	m.rest = rest{last.state.Folder.OptionsToResume(), files, settings, m.databaseFingerprint()}
}

// wantsRestart reports that the saved settings change the task, while nobody can have worked on it.
// That is how a contest is set up in a site that is being served.
func (c *Contest) wantsRestart() bool {
	v := c.views.newest()
	return c.engine.AwaitsRestart() && (len(v.state.Entries) == 0 || c.now().Before(v.config.Start))
}

// isQuiet reports that the server has nothing left to do or to tell staff.
func (c *Contest) isQuiet() bool {
	v := c.views.newest()
	if v.failure != nil || v.boards.needsTiming || v.state.AwaitsRuns() {
		return false
	}
	s, err := c.engine.State()
	return err == nil && s == v.state && !s.Folder.HasEdits() && len(c.engine.Queue()) == 0
}

var fingerprintSeed = maphash.MakeSeed()

// fingerprint sums up the names, sizes and times of some files, and if deep is set of all that is below them.
func fingerprint(paths []string, deep bool) uint64 {
	var sum maphash.Hash
	sum.SetSeed(fingerprintSeed)
	for _, root := range paths {
		filepath.WalkDir(root, func(path string, d fs.DirEntry, err error) error {
			// Merely reading a database makes these, and leaves its log empty.
			if info, err := os.Stat(path); err == nil && !info.IsDir() && info.Size() > 0 && !strings.HasSuffix(path, "-shm") {
				fmt.Fprintln(&sum, path, info.Size(), info.ModTime().UnixNano(), info.Mode())
			}
			if !deep {
				return filepath.SkipAll
			}
			return nil
		})
	}
	return sum.Sum64()
}
