package live

import (
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A view is the whole contest at one moment, as each audience sees it. It never changes.
type view struct {
	state  *engine.State
	config *config
	stages State
	freeze time.Time // zero unless one is in force

	entries  map[string]*entryView // by name
	teams    teamList
	messages messageList
	boards   scoreboards
	size     int // the number of teams, and of the submissions that it holds

	statements func() map[string][]score.Statement // of the final board, by entry; worked out when first asked for

	feed    *feed
	events  int64 // the number that lead to this view
	failure error // why no newer view could be derived, or nil
}

// An entryView is those of an entry's submissions that the State holds. A view keeps the last one's if its basis is the same.
type entryView struct {
	basis       entryBasis
	submissions [engine.ForStaff + 1][]*Submission // oldest first, by audience
	whole       atomic.Pointer[entryView]          // with the forgotten ones too, if those have been listed
}

// An entryBasis is all that an entry's submissions follow from.
type entryBasis struct {
	entry          *engine.Entry
	config         *config
	stages         State
	choice, public score.Choice // they depend on the marks, which may name one entry or another
}

// submission returns an entry's Nth submission as an audience sees it, or nil.
func (e *entryView) submission(a engine.Audience, number int) *Submission {
	if e == nil {
		return nil
	}
	list := e.submissions[a]
	if i, found := slices.BinarySearchFunc(list, number, func(s *Submission, n int) int { return s.Number - n }); found {
		return list[i]
	}
	return nil
}

// deriveView returns the view of a State at some time, taking from the last view what has not changed.
func deriveView(last *view, s *engine.State, db *store.Store, now time.Time) (*view, error) {
	v := &view{state: s, config: last.config, messages: last.messages, freeze: s.FrozenSince(now)}
	if last.state == nil || last.state.Config != s.Config {
		v.config = newConfig(s)
	}
	v.stages, v.teams = v.config.stages(s, now), listTeams(s, v.freeze)
	changed := func(topic store.Topic) bool {
		return last.state == nil || last.state.Revision(topic) != s.Revision(topic)
	}
	if changed(store.MessagesTopic) {
		messages, err := db.Messages()
		if err != nil {
			return nil, err
		}
		v.messages = listMessages(messages)
	}
	public, err := s.Public(now)
	if err != nil {
		return nil, err
	}
	v.addEntries(last, public)
	v.boards, err = computeScoreboards(s, public, last.boards)
	v.statements = sync.OnceValue(func() map[string][]score.Statement { return s.Scorer(Final).Statements(v.boards.final.Board) })
	return v, err
}

func (v *view) addEntries(last *view, public engine.Public) {
	s := v.state
	deciding := s.Scorer(s.Deciding())
	visible := make(map[string]record.Entry, len(public.Scorer.Entries))
	for _, e := range public.Scorer.Entries {
		visible[e.Name] = e
	}
	v.entries, v.size = make(map[string]*entryView, len(s.Entries)), len(v.teams.all)
	for _, e := range s.Entries {
		v.size += len(e.Versions)
		own := last.entries[e.Name]
		basis := entryBasis{entry: e, config: v.config, stages: v.stages}
		shown, isVisible := visible[e.Name]
		if own != nil && !s.Published() { // Until then no mark bears on them, so the rest of the basis decides them.
			basis.choice, basis.public = own.basis.choice, own.basis.public
		}
		if own == nil || own.basis != basis {
			basis.choice, basis.public = deciding.Choose(e.Entry), score.Choice{}
			if isVisible {
				basis.public = public.Scorer.Choose(shown)
			}
		}
		if own == nil || own.basis != basis {
			own = v.listEntry(e, basis)
		}
		v.entries[e.Name] = own
	}
}

func (v *view) listEntry(e *engine.Entry, basis entryBasis) *entryView {
	own, l := &entryView{basis: basis}, lister{v.state, v.config, v.freeze}
	own.submissions[engine.ForPublic] = shared(l.list(e, basis.public, engine.ForPublic), nil)
	for _, a := range []engine.Audience{engine.ForOwner, engine.ForStaff} {
		own.submissions[a] = shared(l.list(e, basis.choice, a), own.submissions[engine.ForOwner])
	}
	return own
}

// recall returns an entry's submissions with the forgotten ones of some numbers, or else with all.
func (v *view) recall(own *entryView, numbers ...int) (*entryView, error) {
	if whole := own.whole.Load(); whole != nil {
		return whole, nil
	}
	e, err := v.state.Recall(own.basis.entry, numbers...)
	if err != nil || e == own.basis.entry {
		return own, err
	}
	return v.listEntry(e, own.basis), nil
}

// maxRecalled is how many forgotten submissions, of 1.6 kB each, are kept from one full list to the next.
const maxRecalled = 1 << 14

// submissions returns all that an audience sees, in order of receipt.
func (v *view) submissions(a engine.Audience) (all []*Submission, err error) {
	recalled := 0
	for _, e := range v.state.Entries {
		own := v.entries[e.Name]
		whole, err := v.recall(own)
		if err != nil {
			return nil, err
		}
		all = append(all, whole.submissions[a]...)
		if recalled += e.Count() - len(e.Versions); recalled > maxRecalled || whole == own {
			whole = nil
		}
		own.whole.Store(whole)
	}
	slices.SortStableFunc(all, byReceipt)
	return all, nil
}

const (
	// A small view takes a millisecond or so, and is derived for every change. Larger ones
	// take at most a fifth of one core, apart from a burst.
	smallView, largeView = 300, 1500
	viewShare            = 5
	viewBurst            = time.Second
)

// views keeps the newest view. With each new one it logs the events and tells the watchers.
type views struct {
	engine  *engine.Engine
	signals *signals
	current atomic.Pointer[view]
	waits   waits

	mutex  sync.Mutex // is held while a view is derived
	notYet time.Time  // before this, deriving another would take more than its share of the time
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
	if time.Now().After(v.notYet) {
		v.update()
	}
	return v.newest()
}

// fresh returns a view that holds everything that was stored before the call.
func (v *views) fresh() (*view, error) {
	v.mutex.Lock()
	defer v.mutex.Unlock()
	v.update()
	current := v.newest()
	return current, current.failure
}

// update derives the next view if anything has changed. If that fails, it marks the last as out of date.
func (v *views) update() {
	last, began := v.newest(), time.Now()
	if last == nil {
		last = new(view)
	}
	next, err := v.next(last)
	ended := time.Now()
	v.engine.Troubles.Report(trouble.Unreadable, err)
	if err != nil {
		kept := *last
		kept.failure, v.notYet = err, ended.Add(time.Second)
		v.current.Store(&kept)
		return
	}
	if earliest := ended.Add(-viewBurst); v.notYet.Before(earliest) {
		v.notYet = earliest
	}
	if last.state != nil && next != last && next.size > smallView { // The first view is part of starting.
		v.notYet = v.notYet.Add(viewShare * ended.Sub(began))
	}
}

// next puts the next view in the place of the last, unless that is still true.
func (v *views) next(last *view) (*view, error) {
	s, err := v.engine.State()
	if err != nil {
		return nil, err
	}
	// The clock is read last, so that the freeze has begun if anything in the State came after it.
	now, db := v.engine.Now(), v.engine.DB()
	if s == last.state && last.failure == nil && last.config.stages(s, now) == last.stages {
		return last, nil
	}
	next, err := deriveView(last, s, db, now)
	if err != nil {
		return nil, err
	}
	events, err := next.logEvents(last, db)
	if err != nil {
		return nil, err
	}
	v.waits.observe(last, next, now)
	v.current.Store(next)
	v.signals.fireChanges(last, next, events)
	return next, nil
}
