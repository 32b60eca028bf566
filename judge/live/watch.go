package live

import (
	"sync"

	"github.com/mazejudge/mazejudge/store/record"
)

// A Topic is something whose changes can be awaited.
type Topic int

// The topics.
const (
	ScoreboardChanges Topic = iota // what Scoreboard or FinalScoreboard returns
	SubmissionChanges              // an entrant's own submissions, their places and the Outcome; for staff, all of them, the Queue and the Workers
	NewsChanges                    // Messages, the State, and the settings
	EventChanges                   // Events
)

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

// fireEntry tells an entry, and staff, at once that one of its submissions has changed.
func (s *signals) fireEntry(entry string) {
	s.fire(func(w watch) bool { return w.topic == SubmissionChanges && (w.staff || w.entry == entry) })
}

// fireChanges tells those for whom two views differ. Even being woken would tell others of a frozen submission.
func (s *signals) fireChanges(last, next *view, fresh []record.Event) {
	var public, publicNews, anyNews bool
	entries, entriesWithNews := map[string]bool{}, map[string]bool{}
	for _, e := range fresh {
		isNews, owner := EventType(e.Type) == StateEvent || EventType(e.Type) == MessageEvent, next.ownerOf(e)
		if e.Public {
			public, publicNews = true, publicNews || isNews
		} else if owner != "" {
			entries[owner], entriesWithNews[owner] = true, entriesWithNews[owner] || isNews
		}
		anyNews = anyNews || isNews
	}
	s.fire(func(w watch) bool {
		switch {
		case w.topic == ScoreboardChanges && w.staff:
			return next.boards.staff != last.boards.staff || next.boards.final != last.boards.final
		case w.topic == ScoreboardChanges:
			return next.boards.public != last.boards.public
		case w.topic == SubmissionChanges:
			return entries[w.entry] || (w.staff || next.state.Published()) && next.boards.final != last.boards.final || w.staff && len(fresh) > 0
		case w.topic == NewsChanges:
			return next.config != last.config || publicNews || entriesWithNews[w.entry] || w.staff && anyNews
		}
		return public || entries[w.entry] || w.staff && len(fresh) > 0
	})
}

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
