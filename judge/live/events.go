package live

import (
	"github.com/mazejudge/mazejudge/store/record"
)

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
	v, feed := c.view(), &c.views.feed
	position, ok := feed.position(after)
	if !ok || position > len(v.events) {
		return nil, refuse(ErrInvalid, "that token is not from this contest's feed")
	}
	for _, stored := range v.events[position:] {
		// Everyone gets each object from one of the two logs.
		inside := audienceOf(who, v.ownerOf(stored)) != forPublic
		if inside == stored.Public {
			continue
		}
		if e, visible := c.event(v, who, stored); visible {
			e.Token, e.Type = feed.token(stored.ID), EventType(stored.Type)
			events = append(events, e)
		}
		if len(events) == maxEvents {
			break
		}
	}
	return events, nil
}

func (c *Contest) event(v *view, who Actor, stored record.Event) (e Event, visible bool) {
	permitted := stored.Fingerprint != gone && (!stored.Public || c.viewers().granted(who))
	switch EventType(stored.Type) {
	case StateEvent:
		// The states that have passed are replayed as they were, since a reader may stop at the last.
		e.State = parseState(stored.Fingerprint)
		return e, true
	case TeamEvent:
		e.Team, visible = v.teamByID[stored.Subject]
		if stored.Public {
			e.Team, visible = e.Team.public(), visible && !e.Team.frozen
		}
		return e, visible && permitted
	case MessageEvent:
		e.Message, visible = v.messageFor(who, v.message(stored.Subject))
		return e, visible && c.followers().granted(who)
	}
	list := v.submissions[forOwner]
	if stored.Public {
		list = v.submissions[forPublic]
	}
	s := list.byID[stored.Subject]
	if s == nil || !permitted || EventType(stored.Type) == JudgementEvent && !s.isJudged() {
		return e, false
	}
	return Event{Submission: *s}, true
}
