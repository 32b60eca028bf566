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
//
// The types build on each other in this order: the terms are fixed at the start,
// a snapshot is what was stored at one moment, a view is what each audience sees of
// that, and views keeps the newest. A Contest joins those with the Registry and the judging.
package live

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/folder"
	"github.com/mazejudge/mazejudge/judge/internal/intake"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Contest is a served contest. It is safe for concurrent use.
type Contest struct {
	*Registry
	*terms
	views   *views
	judging *judging // nil if the contest is only read, for an Archive
	lock    *folder.Lock
	handout []record.File
	uploads intake.Reader

	// Whatever is done by a deadline holds receiving for reading, from taking the
	// time to the commit. Publishing holds it for writing, and so misses nothing.
	receiving sync.RWMutex
	turns     sync.Map      // of chan struct{} by entry, which has one upload under way at a time, so its flood delays only itself
	unpacking chan struct{} // bounds the memory that archives take
	requests  *limiter      // of questions and choices

	timingAsked atomic.Bool // an organiser tried to publish a contest without a deadline
	nextTiming  time.Time   // belongs to timeSpeedBonus
}

func (c *Contest) view() *view { return c.views.read() }

// Health returns why the contest's data cannot be read, or nil. The text is for the log.
func (c *Contest) Health() error { return c.view().failure }

// act commits a change, which the next read then shows however busy the contest is.
func (c *Contest) act(change func(*store.Store) error) error {
	if err := c.db.Commit(change); err != nil {
		return err
	}
	c.views.fresh() // if this fails the change still stands, and Health tells
	return nil
}

// Close releases the contest. Serve must have returned.
func (c *Contest) Close() error {
	if c.judging != nil {
		c.judging.executor.Close()
	}
	if c.views != nil {
		c.views.watcher.Close()
	}
	if c.lock != nil {
		defer c.lock.Close()
	}
	return c.Registry.Close()
}
