package live

import (
	"cmp"

	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// MayChoose says why Choose would refuse one of an entrant's submissions now, or returns nil. The zero value stands for the ID "".
func (c *Contest) MayChoose(who Actor, sub Submission) error {
	if err := c.authorise(who, entrants); err != nil {
		return err
	}
	s, e, err := c.openEntry(who, TeamID(who.entry))
	if err != nil {
		return err
	}
	switch facts := s.Facts(); {
	case s.Published() || facts.IsClosed(e.Name, c.now()):
		return refuse(ErrConflict, "the contest is over, so the choice can no longer be changed")
	case e.Status != record.Competing:
		return refuse(ErrConflict, "this entry is disqualified, so none of its submissions counts")
	case sub.Removed:
		return refuse(ErrConflict, "the organiser has set that submission aside")
	case sub.Ineligible:
		return refuse(ErrConflict, "that submission did not build")
	case sub.Number != facts.ChosenVersion(e.Name):
		return nil
	case sub.Number == 0:
		return refuse(ErrConflict, "no submission is chosen, so nothing was changed")
	}
	return refuse(ErrConflict, "that submission is chosen already, so nothing was changed")
}

// Choose makes one of an entrant's submissions count, whatever they upload later.
// The ID "" takes the choice back. It is possible for as long as an upload could count.
func (c *Contest) Choose(who Actor, id string) (err error) {
	c.receiving.RLock()
	defer c.receiving.RUnlock()
	now := c.now()
	var d Details
	if id != "" && who.role == Entrant {
		if d, err = c.Submission(who, id); err != nil {
			return err
		}
	}
	if err := cmp.Or(who.MayAct(), c.MayChoose(who, d.Submission)); err != nil {
		return err
	}
	if err := c.requests.take(who.entry, now); err != nil {
		return err
	}
	defer c.engine.Wake()
	defer c.signals.fireEntry(who.entry)
	return c.db.Commit(func(tx *store.Store) error {
		return tx.AddChoice(record.Choice{Entry: who.entry, Time: now, Version: d.Number})
	})
}
