package live

import (
	"cmp"
	"fmt"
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

	events  []record.Event
	failure error // why no newer view could be derived, or nil
}

// views keeps the newest view.
type views struct {
	mutex   sync.Mutex
	current atomic.Pointer[view]
	watcher *store.Watcher
	feed    feed

	stale  atomic.Bool
	made   time.Time // when the current one was derived
	notYet time.Time // before this, deriving another would take more than its share of the time
}

const (
	// A small view takes milliseconds, and is derived for every change. Larger ones
	// take at most a fifth of one core, apart from a burst.
	smallView, largeView = 1000, 20_000
	viewShare            = 5
	viewBurst            = time.Second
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
	v.current.Store(new(view))
	_, err = c.freshView()
	return err
}

func (v *views) close() {
	if v.watcher != nil {
		v.watcher.Close()
	}
}

// view returns the view for a read. In a large contest that does not wait for a newer one, which Serve derives.
func (c *Contest) view() *view {
	if v := c.views.current.Load(); v.size > largeView {
		return v
	}
	return c.updatedView()
}

// updatedView returns a view that is up to date, unless deriving one for every change would slow the contest down.
func (c *Contest) updatedView() *view {
	v := &c.views
	v.mutex.Lock()
	defer v.mutex.Unlock()
	current := v.current.Load()
	if time.Now().Before(v.notYet) {
		return current
	}
	changed, err := v.watcher.Changed()
	if changed || err != nil || v.stale.Load() || time.Since(v.made) > maxViewAge || c.state(current.site) != current.state {
		c.replaceView()
	}
	return v.current.Load()
}

// freshView returns a view that holds everything that was stored before the call.
func (c *Contest) freshView() (*view, error) {
	v := &c.views
	v.mutex.Lock()
	defer v.mutex.Unlock()
	c.replaceView()
	current := v.current.Load()
	return current, current.failure
}

// invalidateView asks for a new view although the database may not have changed.
func (c *Contest) invalidateView() { c.views.stale.Store(true) }

// replaceView derives the next view, or else marks the last as out of date. The caller holds the mutex.
func (c *Contest) replaceView() {
	v := &c.views
	last, began := v.current.Load(), time.Now()
	v.stale.Store(false)
	next, err := c.deriveView(last)
	v.made = time.Now()
	if err != nil {
		if last.snapshot != nil && fmt.Sprint(last.failure) != err.Error() {
			c.folder.Notify("warning: the scoreboard is out of date: %v", err)
		}
		kept := *last
		kept.failure, v.notYet = err, v.made.Add(time.Second)
		v.current.Store(&kept)
		c.invalidateView()
		return
	}
	if earliest := v.made.Add(-viewBurst); v.notYet.Before(earliest) {
		v.notYet = earliest
	}
	if next.size+len(next.teams) > smallView {
		v.notYet = v.notYet.Add(viewShare * v.made.Sub(began))
	}
	v.current.Store(next)
	c.signalChanges(last, next)
}

func (c *Contest) deriveView(last *view) (*view, error) {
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
	if err := cmp.Or(c.listSubmissions(v), c.computeScoreboards(v, last)); err != nil {
		return nil, err
	}
	v.events, err = c.logEvents(v)
	return v, err
}
