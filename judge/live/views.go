package live

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

const (
	// A small view takes milliseconds, and is derived for every change. Larger ones
	// take at most a fifth of one core, apart from a burst.
	smallView, largeView = 1000, 20_000
	viewShare            = 5
	viewBurst            = time.Second
	// maxViewAge bounds how long an edit of the roster, which is read for each view, goes unnoticed.
	maxViewAge = 10 * time.Second
)

// views keeps the newest view. With each new one it plans the judging, logs the events and tells the watchers.
type views struct {
	terms    *terms
	registry *Registry
	judging  *judging // nil if the contest is only read
	current  atomic.Pointer[view]

	mutex   sync.Mutex // guards the rest, and is held while a view is derived
	watcher *store.Watcher
	feed    feed
	made    time.Time // when the current one was derived
	notYet  time.Time // before this, deriving another would take more than its share of the time
}

func openViews(t *terms, registry *Registry, j *judging, site record.Site) (v *views, err error) {
	v = &views{terms: t, registry: registry, judging: j}
	v.feed, err = openFeed(registry.db, site)
	if err != nil {
		return nil, err
	}
	v.watcher, err = registry.db.Watch()
	if err != nil {
		return nil, err
	}
	v.current.Store(new(view))
	if _, err := v.fresh(); err != nil {
		v.watcher.Close()
		return nil, err
	}
	return v, nil
}

// newest returns the last view that was derived, and never waits.
func (v *views) newest() *view { return v.current.Load() }

// read returns the view for a read. In a large contest that does not wait for a newer one, which Serve derives.
func (v *views) read() *view {
	if current := v.newest(); current.size > largeView {
		return current
	}
	return v.updated()
}

// updated returns a view that is up to date, unless deriving one for every change would slow the contest down.
func (v *views) updated() *view {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	current := v.newest()
	if time.Now().Before(v.notYet) {
		return current
	}
	changed, err := v.watcher.Changed()
	if changed || cmp.Or(err, current.failure) != nil || v.judging != nil && v.judging.needsPlan.Load() ||
		time.Since(v.made) > maxViewAge || v.terms.state(current.site) != current.stages {
		v.replace()
	}
	return v.newest()
}

// fresh returns a view that holds everything that was stored before the call.
func (v *views) fresh() (*view, error) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.replace()
	current := v.newest()
	return current, current.failure
}

// replace derives the next view, or else marks the last as out of date.
func (v *views) replace() {
	last, began := v.newest(), time.Now()
	next, err := v.derive(last)
	v.made = time.Now()
	if err != nil {
		if last.snapshot != nil && fmt.Sprint(last.failure) != err.Error() {
			v.registry.folder.Notify("warning: the scoreboard is out of date: %v", err)
		}
		kept := *last
		kept.failure, v.notYet = err, v.made.Add(time.Second)
		v.current.Store(&kept)
		return
	}
	if earliest := v.made.Add(-viewBurst); v.notYet.Before(earliest) {
		v.notYet = earliest
	}
	if next.size+len(next.teams) > smallView {
		v.notYet = v.notYet.Add(viewShare * v.made.Sub(began))
	}
	v.current.Store(next)
	if v.judging != nil {
		v.judging.signals.fireChanges(last, next)
		v.judging.signalPlaces()
	}
}

func (v *views) derive(last *view) (*view, error) {
	db := v.registry.db
	if v.judging != nil {
		v.judging.beginPlan()
	}
	next, accounts, err := readView(v.terms, db)
	if err != nil {
		return nil, err
	}
	v.registry.noteGenerations(accounts...)
	if v.judging != nil {
		next.awaiting = v.judging.plan(next.snapshot)
	}
	if err := next.rank(last.scoreboards); err != nil {
		return nil, err
	}
	fresh := v.feed.eventsTo(next)
	if len(fresh) > 0 && v.judging != nil {
		if err := db.Commit(func(tx *store.Store) error { return tx.AddEvents(fresh) }); err != nil {
			return nil, err
		}
	}
	v.feed.append(fresh)
	next.events = slices.Clip(v.feed.events)
	return next, nil
}
