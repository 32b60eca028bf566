package live

import (
	"reflect"
	"sync"
)

// A Topic is something whose changes can be awaited.
type Topic int

// The topics.
const (
	ScoreboardChanges Topic = iota // what Scoreboard or FinalScoreboard returns
	SubmissionChanges              // an entrant's own submissions and their places; for staff, all of them, the Queue and the Workers
	NewsChanges                    // Messages, and the State
	EventChanges                   // Events
)

// Changes returns a channel that is closed at the next change of a topic, as the
// Actor sees it. Call it before reading, and again after each change, so that none
// is missed. It costs nothing to wait, and may wake a caller for whom nothing has changed.
func (c *Contest) Changes(who Actor, topic Topic) <-chan struct{} {
	w := watch{topic: topic, staff: who.IsStaff()}
	if topic != ScoreboardChanges {
		w.entry = who.entry
	}
	return c.signals.channel(w)
}

// A watch is all the watchers who see the same of a topic.
type watch struct {
	topic Topic
	staff bool
	entry string
}

type signals struct {
	mutex    sync.Mutex
	channels map[watch]chan struct{}
}

func (s *signals) channel(w watch) chan struct{} {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.channels == nil {
		s.channels = map[watch]chan struct{}{}
	}
	if s.channels[w] == nil {
		s.channels[w] = make(chan struct{})
	}
	return s.channels[w]
}

func (s *signals) fire(concerned func(watch) bool) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for w, channel := range s.channels {
		if concerned(w) {
			close(channel)
			delete(s.channels, w)
		}
	}
}

// signalEntry tells an entry, and staff, at once that one of its submissions has changed.
func (c *Contest) signalEntry(entry string) {
	c.signals.fire(func(w watch) bool { return w.topic == SubmissionChanges && (w.staff || w.entry == entry) })
}

// signalChanges tells those for whom two views differ. Even being woken would tell others of a frozen submission.
func (c *Contest) signalChanges(last, next *view) {
	var public, publicNews, anyNews bool
	entries, entriesWithNews := map[string]bool{}, map[string]bool{}
	fresh := next.events[len(last.events):]
	for _, e := range fresh {
		isNews, owner := EventType(e.Type) == StateEvent || EventType(e.Type) == MessageEvent, next.ownerOf(e)
		if e.Public {
			public, publicNews = true, publicNews || isNews
		} else if owner != "" {
			entries[owner], entriesWithNews[owner] = true, entriesWithNews[owner] || isNews
		}
		anyNews = anyNews || isNews
	}
	c.signals.fire(func(w watch) bool {
		switch {
		case w.topic == ScoreboardChanges && w.staff:
			return next.staff != last.staff || next.final != last.final
		case w.topic == ScoreboardChanges:
			return next.public != last.public
		case w.topic == SubmissionChanges:
			return entries[w.entry] || w.staff && (len(fresh) > 0 || next.final != last.final || !reflect.DeepEqual(next.workers, last.workers))
		case w.topic == NewsChanges:
			return publicNews || entriesWithNews[w.entry] || w.staff && anyNews
		}
		return public || entries[w.entry] || w.staff && len(fresh) > 0
	})
	if c.judging != nil {
		c.signalPlaces()
	}
}
