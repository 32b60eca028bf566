package live

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"sync"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// An EventType says which kind of object an Event is about.
type EventType string

// The types of event.
const (
	StateEvent      EventType = "state"
	TeamEvent       EventType = "team"
	SubmissionEvent EventType = "submission" // it arrived or came into view, or its lateness changed
	JudgementEvent  EventType = "judgement"  // its provisional or published result is done or changed, or so did Counts
	MessageEvent    EventType = "message"    // it was sent or corrected
)

// A feed has an event wherever a view differs from the one before. There is one log of what
// the public sees, and one of what each object's owner sees, so that not even the presence
// of an event tells the public of anything hidden. The events' IDs count from 1.
type feed struct {
	cipher cipher.Block

	mutex    sync.Mutex
	unstored []record.Event // the last ones

	storing sync.Mutex
	behind  bool // the last attempt to store them failed
}

// storeEvents is apart from deriving a view, so that pages do not wait for the database. A server
// gives out only stored events, since after a crash the tokens of others would stand for other events.
func (c *Contest) storeEvents() {
	f := c.views.newest().feed
	f.storing.Lock()
	defer f.storing.Unlock()
	f.mutex.Lock()
	events := f.unstored
	f.mutex.Unlock()
	if len(events) == 0 {
		return
	}
	wasBehind := f.behind
	if f.behind = c.db.Commit(func(tx *store.Store) error { return tx.AddEvents(events) }) != nil; f.behind {
		return // The engine reports what ails the database.
	}
	f.mutex.Lock()
	f.unstored = slices.Clone(f.unstored[len(events):])
	f.mutex.Unlock()
	if wasBehind {
		c.signals.fire(func(w watch) bool { return w.topic == EventChanges })
	}
}

type object struct {
	public  bool
	kind    EventType
	subject string
}

// gone is the fingerprint of an object that is out of view, so that its return is an event.
const gone = ""

// token encrypts an event's ID, since the gaps between IDs would count the events that a freeze hides.
func (f *feed) token(id int64) string {
	block := make([]byte, aes.BlockSize)
	binary.BigEndian.PutUint64(block[8:], uint64(id))
	f.cipher.Encrypt(block, block)
	return hex.EncodeToString(block)
}

// position returns the number of events up to a token's.
func (f *feed) position(token string) (int64, bool) {
	block, err := hex.DecodeString(token)
	if err != nil || len(block) != aes.BlockSize {
		return 0, token == ""
	}
	f.cipher.Decrypt(block, block)
	return int64(binary.BigEndian.Uint32(block[12:])), [12]byte(block) == [12]byte{}
}

// split returns the ID of the last of a view's events that is stored, and the unstored ones.
func (v *view) split() (stored int64, unstored []record.Event) {
	v.feed.mutex.Lock()
	defer v.feed.mutex.Unlock()
	if unstored = v.feed.unstored; len(unstored) > 0 {
		return min(v.events, unstored[0].ID-1), unstored
	}
	return v.events, nil
}

// fingerprints are the last that were logged of some objects.
type fingerprints map[object]string

func (v *view) readFingerprints(db *store.Store, subjects []string) (fingerprints, error) {
	stored, unstored := v.split()
	events, err := db.EventsAbout(subjects, stored)
	for _, e := range unstored {
		if slices.Contains(subjects, e.Subject) {
			events = append(events, e)
		}
	}
	logged := fingerprints{}
	for _, e := range events {
		logged[object{e.Public, EventType(e.Type), e.Subject}] = e.Fingerprint
	}
	return logged, err
}

// openFeed returns what the stored events say of all but the submissions.
func (v *view) openFeed(db *store.Store) (_ fingerprints, err error) {
	v.feed = new(feed)
	if v.feed.cipher, err = aes.NewCipher(v.state.Site.Secret); err != nil {
		return nil, err
	}
	if v.events, err = db.LastEvent(); err != nil {
		return nil, err
	}
	var subjects []string
	v.describe(nil, true, func(o object, _ string) { subjects = append(subjects, o.subject) })
	return v.readFingerprints(db, subjects)
}

// changedSubmissions returns those that differ from what is logged of them, by audience.
// It adds that to logged, as well as what is logged of those that have gone out of view.
func (v *view) changedSubmissions(last *view, db *store.Store, logged fingerprints) (changed map[engine.Audience][]*Submission, err error) {
	var written map[string][]int
	sameTerms := v.config == last.config && v.stages == last.stages
	if sameTerms {
		if written, err = last.state.WrittenSince(db); err != nil {
			return nil, err
		}
	}
	changed = map[engine.Audience][]*Submission{}
	for _, e := range v.state.Entries {
		own, before := v.entries[e.Name], last.entries[e.Name]
		if own == before {
			continue
		}
		// One that both views have forgotten changes only when it is written.
		numbers, isWritten := written[e.Name]
		if !sameTerms || before == nil {
			numbers = nil
		} else if numbers != nil || !isWritten {
			for _, version := range before.basis.entry.Versions {
				numbers = append(numbers, version.Number)
			}
		}
		if own, err = v.recall(own, numbers...); err != nil {
			return nil, err
		}
		var subjects []string
		for _, s := range own.submissions[engine.ForOwner] {
			subjects = append(subjects, s.ID)
		}
		known, err := v.readFingerprints(db, subjects)
		if err != nil {
			return nil, err
		}
		for _, a := range logs {
			for _, s := range own.submissions[a] {
				same := true
				if s.describe(a, func(o object, fingerprint string) { same = same && known[o] == fingerprint }); same {
					s.describe(a, func(o object, _ string) { delete(known, o) })
				} else {
					changed[a] = append(changed[a], s)
				}
			}
		}
		maps.Copy(logged, known)
	}
	return changed, nil
}

// logEvents returns the events that lead to the view from the last, or at the start from those that are stored.
func (v *view) logEvents(last *view, db *store.Store) (fresh []record.Event, err error) {
	v.feed, v.events = last.feed, last.events
	logged := fingerprints{}
	withMessages := last.feed == nil || last.state.Revision(store.MessagesTopic) != v.state.Revision(store.MessagesTopic)
	if last.feed != nil {
		last.describe(nil, withMessages, func(o object, fingerprint string) { logged[o] = fingerprint })
	} else if logged, err = v.openFeed(db); err != nil {
		return nil, err
	}
	changed, err := v.changedSubmissions(last, db, logged)
	if err != nil {
		return nil, err
	}
	note := func(o object, fingerprint string) {
		if logged[o] != fingerprint {
			v.events++
			fresh = append(fresh, record.Event{ID: v.events, Public: o.public, Type: string(o.kind), Subject: o.subject, Fingerprint: fingerprint})
		}
		delete(logged, o)
	}
	v.describe(changed, withMessages, note)
	for o := range logged {
		note(o, gone)
	}
	v.feed.mutex.Lock()
	defer v.feed.mutex.Unlock()
	v.feed.unstored = append(v.feed.unstored, fresh...)
	return fresh, nil
}

// logs are the audiences that have one.
var logs = []engine.Audience{engine.ForPublic, engine.ForOwner}

// describe gives the fingerprint of each object of both logs, in the order of their
// references. It has only the submissions that it is given.
func (v *view) describe(submissions map[engine.Audience][]*Submission, withMessages bool, note func(object, string)) {
	for _, a := range logs {
		public := a == engine.ForPublic
		// A start must precede the submissions, and a thaw or publication follow what it reveals.
		reveals := !v.stages.Thawed.IsZero() || !v.stages.Published.IsZero()
		if !reveals {
			note(object{public, StateEvent, ""}, formatState(v.stages))
		}
		for _, t := range v.teams.all {
			if !public || !t.frozen {
				note(object{public, TeamEvent, t.ID}, strconv.FormatBool(t.Disqualified))
			}
		}
		slices.SortStableFunc(submissions[a], byReceipt)
		for _, s := range submissions[a] {
			s.describe(a, note)
		}
		for _, m := range v.messages.all {
			if !withMessages {
				break
			} else if !public || m.From+m.To == "" {
				note(object{public, MessageEvent, fmt.Sprint(m.ID)}, messageFingerprint(m))
			}
		}
		if reveals {
			note(object{public, StateEvent, ""}, formatState(v.stages))
		}
	}
}

func messageFingerprint(m record.Message) string {
	if m.Corrected.IsZero() {
		return "sent"
	}
	return fmt.Sprint("corrected ", m.Corrected.UnixNano())
}

func (s *Submission) describe(a engine.Audience, note func(object, string)) {
	note(object{a == engine.ForPublic, SubmissionEvent, s.ID}, fmt.Sprint(s.Late, s.Practice))
	if s.isJudged() {
		note(object{a == engine.ForPublic, JudgementEvent, s.ID}, fmt.Sprint(s.Counts, s.Published, s.Provisional, s.Final))
	}
}

// ownerOf returns the entry whose own object an event is about, or "".
func (v *view) ownerOf(e record.Event) string {
	if EventType(e.Type) == MessageEvent {
		m := v.messages.message(e.Subject)
		return m.From + m.To
	}
	return v.teams.byID[teamOf(e.Subject)].Name
}

// A state's fingerprint is the state itself.
func formatState(s State) string {
	text, _ := json.Marshal(s) // times of four-digit years cannot fail
	return string(text)
}

func parseState(fingerprint string) (s State) {
	json.Unmarshal([]byte(fingerprint), &s)
	return s
}

// An Event says that an object is new or has changed. It holds the object as that is now, so a
// replay may give the same value twice. An object comes before any that refers to it.
type Event struct {
	Token string // its position, for Events; it holds across restarts
	Type  EventType

	// The one that the Type names is set.
	State      State
	Team       Team
	Submission Submission // also for a judgement; it has no Final before publishing, even for staff
	Message    Message
}

// maxEvents is the most that one call of Events returns.
const maxEvents = 1000

// Events returns the Actor's next events after a token, or from the beginning for
// "". It returns none once it has caught up. What a freeze hid follows at the thaw.
func (c *Contest) Events(who Actor, after string) (events []Event, err error) {
	if err := c.authorise(who, anyone); err != nil {
		return nil, err
	}
	v := c.view()
	position, ok := v.feed.position(after)
	if !ok || position > v.events {
		return nil, refuse(ErrInvalid, "that token is not from this contest's feed")
	}
	if c.serving {
		c.storeEvents()
	}
	// A server may go on logging while another process reads, and gives its events the IDs of the unstored ones.
	stored, unstored := v.split()
	for len(events) < maxEvents {
		batch, err := c.db.Events(position, min(position+maxEvents, stored))
		if err != nil {
			return nil, err
		} else if position >= stored && !c.serving {
			batch = unstored[position-stored : min(position+maxEvents, v.events)-stored]
		}
		if len(batch) == 0 {
			break
		}
		position = batch[len(batch)-1].ID
		if events, err = v.appendEvents(events, who, batch); err != nil {
			return nil, err
		}
	}
	return events[:min(len(events), maxEvents)], nil
}

// appendEvents appends those of some logged events that are for an Actor.
func (v *view) appendEvents(events []Event, who Actor, logged []record.Event) (_ []Event, err error) {
	// Everyone gets each object from one of the two logs.
	logged = slices.DeleteFunc(slices.Clone(logged), func(e record.Event) bool { return e.Public != (audienceOf(who, v.ownerOf(e)) == engine.ForPublic) })
	numbers, recalled := map[string][]int{}, map[string]*entryView{}
	for _, e := range logged {
		if number, owner := numberOf(e.Subject), v.ownerOf(e); number > 0 && v.entries[owner] != nil {
			numbers[owner] = append(numbers[owner], number)
		}
	}
	for name := range numbers {
		if recalled[name], err = v.recall(v.entries[name], numbers[name]...); err != nil {
			return nil, err
		}
	}
	for _, stored := range logged {
		if e, visible := v.event(who, stored, recalled[v.ownerOf(stored)]); visible {
			e.Token, e.Type = v.feed.token(stored.ID), EventType(stored.Type)
			events = append(events, e)
		}
	}
	return events, nil
}

func (v *view) event(who Actor, stored record.Event, owner *entryView) (e Event, visible bool) {
	permitted := stored.Fingerprint != gone && (!stored.Public || v.config.viewers().granted(who))
	switch EventType(stored.Type) {
	case StateEvent:
		// The states that have passed are replayed as they were, since a reader may stop at the last.
		e.State = parseState(stored.Fingerprint)
		return e, true
	case TeamEvent:
		e.Team, visible = v.teams.byID[stored.Subject]
		if stored.Public {
			e.Team, visible = e.Team.public(), visible && !e.Team.frozen
		}
		return e, visible && permitted
	case MessageEvent:
		e.Message, visible = v.messages.messageFor(who, v.messages.message(stored.Subject))
		return e, visible && v.config.followers().granted(who)
	}
	a := engine.ForOwner
	if stored.Public {
		a = engine.ForPublic
	}
	s := owner.submission(a, numberOf(stored.Subject))
	if s == nil || !permitted || EventType(stored.Type) == JudgementEvent && !s.isJudged() {
		return e, false
	}
	return Event{Submission: *s}, true
}
