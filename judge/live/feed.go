package live

import (
	"crypto/aes"
	"crypto/cipher"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"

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
	MessageEvent    EventType = "message"
)

// A feed logs an event wherever a view differs from what was logged before. There is one
// log of what the public sees, and one of what each object's owner sees, so that not even
// the presence of an event tells the public of anything hidden.
type feed struct {
	cipher cipher.Block
	events []record.Event // their IDs count from 1
	logged map[object]string
}

type object struct {
	public  bool
	kind    EventType
	subject string
}

// gone is the fingerprint of an object that is out of view, so that its return is an event.
const gone = ""

func openFeed(db *store.Store, site record.Site) (f feed, err error) {
	f.cipher, err = aes.NewCipher(site.Secret)
	if err != nil {
		return f, err
	}
	f.logged = map[object]string{}
	events, err := db.Events()
	f.append(events)
	return f, err
}

func (f *feed) append(events []record.Event) {
	for _, e := range events {
		f.logged[object{e.Public, EventType(e.Type), e.Subject}] = e.Fingerprint
	}
	f.events = append(f.events, events...)
}

// token encrypts an event's ID, since the gaps between IDs would count the events that a freeze hides.
func (f *feed) token(id int64) string {
	block := make([]byte, aes.BlockSize)
	binary.BigEndian.PutUint64(block[8:], uint64(id))
	f.cipher.Encrypt(block, block)
	return hex.EncodeToString(block)
}

// position returns the number of events up to a token's.
func (f *feed) position(token string) (int, bool) {
	block, err := hex.DecodeString(token)
	if err != nil || len(block) != aes.BlockSize {
		return 0, token == ""
	}
	f.cipher.Decrypt(block, block)
	return int(binary.BigEndian.Uint32(block[12:])), [12]byte(block) == [12]byte{}
}

// eventsTo returns the events that lead from those so far to a view.
func (f *feed) eventsTo(v *view) (fresh []record.Event) {
	seen := make(map[object]bool, len(f.logged))
	note := func(o object, fingerprint string) {
		seen[o] = true
		if f.logged[o] != fingerprint {
			fresh = append(fresh, record.Event{ID: int64(len(f.events) + len(fresh) + 1), Public: o.public, Type: string(o.kind), Subject: o.subject, Fingerprint: fingerprint})
		}
	}
	v.describe(true, note)
	v.describe(false, note)
	for o := range f.logged {
		if !seen[o] {
			note(o, gone)
		}
	}
	return fresh
}

// describe gives the fingerprint of each object in one of the two logs, in the order of their references.
func (v *view) describe(public bool, note func(object, string)) {
	// A start must precede the submissions, and a thaw or publication follow what it reveals.
	if v.stages.Thawed.IsZero() && v.stages.Published.IsZero() {
		note(object{public, StateEvent, ""}, formatState(v.stages))
	} else {
		defer note(object{public, StateEvent, ""}, formatState(v.stages))
	}
	for _, t := range v.teams {
		if !public || !t.frozen {
			note(object{public, TeamEvent, t.ID}, fmt.Sprint(t.Disqualified))
		}
	}
	list := v.submissions[forOwner]
	if public {
		list = v.submissions[forPublic]
	}
	for _, s := range list.all {
		note(object{public, SubmissionEvent, s.ID}, fmt.Sprint(s.Late, s.Practice))
		if s.isJudged() {
			note(object{public, JudgementEvent, s.ID}, fmt.Sprint(s.Counts, s.Published, s.Provisional, s.Final))
		}
	}
	for _, m := range v.messages {
		if !public || m.From+m.To == "" {
			note(object{public, MessageEvent, fmt.Sprint(m.ID)}, "sent")
		}
	}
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

// ownerOf returns the entry whose own object an event is about, or "".
func (v *view) ownerOf(e record.Event) string {
	switch EventType(e.Type) {
	case TeamEvent:
		return v.teamByID[e.Subject].Name
	case SubmissionEvent, JudgementEvent:
		if s := v.submissions[forOwner].byID[e.Subject]; s != nil {
			return s.Entry
		}
	case MessageEvent:
		m := v.message(e.Subject)
		return m.From + m.To
	}
	return ""
}
