package live

import (
	"cmp"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A view is the whole contest at one moment, as each audience sees it. It never changes.
type view struct {
	*snapshot
	state    State
	teams    []Team
	teamByID map[string]Team
	messages []record.Message
	workers  []record.Worker
	answered map[int64]bool // by the ID of the question
	closes   time.Time      // the last moment of the entry that has longest; zero if there is none

	submissions           map[audience]submissionList
	public, staff, final  *Scoreboard
	needsTiming, awaiting bool // the speed bonus is not timed; some final results are missing or out of date

	events []record.Event
}

// views keeps the newest view.
type views struct {
	mutex   sync.Mutex
	current *view
	failure error // of the last attempt to derive one
	watcher *store.Watcher
	feed    feed

	stale  atomic.Bool
	made   time.Time // when the current one was derived
	notYet time.Time // before this, deriving another would take more than its share of the time
}

const (
	// Deriving views takes at most a fifth of one core, apart from a burst.
	viewShare = 5
	viewBurst = time.Second
	// maxViewAge bounds how long an edit of the roster, which is read for each view, goes unnoticed.
	maxViewAge = 10 * time.Second
)

func (c *Contest) openViews(site record.Site) (err error) {
	v := &c.views
	v.feed, err = openFeed(c.db, site)
	if err != nil {
		return err
	}
	v.watcher, err = c.db.Watch()
	if err != nil {
		v.watcher = nil
		return err
	}
	_, err = c.freshView()
	return err
}

func (v *views) close() {
	if v.watcher != nil {
		v.watcher.Close()
	}
}

// view returns the newest view. That is up to date unless the contest is so busy that deriving
// one for every change would slow it down, or deriving fails, which Health reports.
func (c *Contest) view() *view {
	v := &c.views
	v.mutex.Lock()
	defer v.mutex.Unlock()
	if time.Now().Before(v.notYet) {
		return v.current
	}
	changed, err := v.watcher.Changed()
	if changed || err != nil || v.stale.Load() || time.Since(v.made) > maxViewAge || c.state(v.current.site) != v.current.state {
		c.replaceView()
	}
	return v.current
}

// freshView returns a view that holds everything that was stored before the call.
func (c *Contest) freshView() (*view, error) {
	v := &c.views
	v.mutex.Lock()
	defer v.mutex.Unlock()
	c.replaceView()
	return v.current, v.failure
}

// invalidateView asks for a new view although the database may not have changed.
func (c *Contest) invalidateView() { c.views.stale.Store(true) }

// replaceView derives the next view. The caller holds the mutex.
func (c *Contest) replaceView() {
	v := &c.views
	began := time.Now()
	v.stale.Store(false)
	next, err := c.deriveView()
	if err != nil && v.current != nil && (v.failure == nil || v.failure.Error() != err.Error()) {
		c.folder.Notify("warning: the scoreboard is out of date: %v", err)
	}
	v.failure, v.made = err, time.Now()
	if earliest := v.made.Add(-viewBurst); v.notYet.Before(earliest) {
		v.notYet = earliest
	}
	v.notYet = v.notYet.Add(viewShare * v.made.Sub(began))
	if err != nil {
		c.invalidateView()
		v.notYet = v.made.Add(time.Second)
		return
	}
	if v.current != nil {
		c.signalChanges(v.current, next)
	}
	v.current = next
}

func (c *Contest) deriveView() (*view, error) {
	if c.judging != nil {
		c.judging.beginPlan()
	}
	v, accounts := new(view), []record.Account(nil)
	err := c.db.Snapshot(func(db *store.Store) error {
		var errs [4]error
		accounts, errs[0] = db.Accounts()
		v.messages, errs[1] = db.Messages()
		v.snapshot, errs[2] = c.readSnapshot(db, c.reader)
		v.workers, errs[3] = db.Workers()
		return cmp.Or(errs[:]...)
	})
	if err != nil {
		return nil, err
	}
	c.noteGenerations(accounts...)
	v.listTeams(accounts)
	if c.judging != nil {
		c.plan(v)
	}
	v.state, v.answered = c.state(v.site), map[int64]bool{}
	for _, m := range v.messages {
		v.answered[m.ReplyTo] = true
	}
	if err := cmp.Or(c.listSubmissions(v), c.computeScoreboards(v, c.views.current)); err != nil {
		return nil, err
	}
	v.events, err = c.logEvents(v)
	return v, err
}
