package live

import (
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// Enter returns an Actor as it stands in this contest: an entrant with their entry, or
// else an outsider. Call it for every request. It never waits.
func (c *Contest) Enter(who Actor) Actor { return who.seated(c.views.newest().state.Seating) }

func (a Actor) seated(seating *engine.Seating) Actor {
	if a.account == nil || Role(a.account.Role) != Entrant {
		return a
	}
	seat := seating.Of(*a.account)
	if a.role, a.entry, a.student = Entrant, seat.Entry, seat.Student; seat.Entry == "" {
		a.role = ""
	}
	return a
}

// ByToken is Registry.ByToken for an Actor that has entered the contest.
func (c *Contest) ByToken(name, token, address string) (Actor, error) {
	who, err := c.registry.ByToken(name, token, address)
	return c.Enter(who), err
}

// Registry returns the accounts that may enter the contest.
func (c *Contest) Registry() *Registry { return c.registry }

// authorise is the first step of every call that takes an Actor.
func (c *Contest) authorise(who Actor, p permission) error {
	if err := c.registry.authorise(who, p); err != nil {
		return err
	} else if who.role == Entrant && c.Enter(who).entry != who.entry {
		return refuse(ErrConflict, "your entry in this contest has just been changed; try again")
	}
	if c.gated && !c.views.newest().gate().admits(who, c.now()) { // It may have been hidden since a stream began.
		return ErrNoContest
	}
	return nil
}

// releaseEntries lets the roster decide for the accounts of format 2 that it agrees with, and warns of the others.
func (c *Contest) releaseEntries(seating *engine.Seating) error {
	list, err := c.registry.accounts.Read()
	if err != nil || c.registry.site != "" {
		return err
	}
	var agreed []record.Account
	for _, a := range list.All {
		if !a.KeepsEntry {
			continue
		}
		a.KeepsEntry = false
		seat := seating.Of(a)
		if seat.Entry == a.Entry {
			agreed = append(agreed, a)
		} else if seat.Student != "" {
			c.engine.Folder().Warn("%s submits to the entry %s, but the roster gives them %s; correct the roster, or import it to move them", a.Name, a.Entry, seat.Entry)
		}
	}
	if agreed == nil {
		return nil
	}
	return c.db.Commit(func(tx *store.Store) error {
		for _, a := range agreed {
			stored, err := tx.Account(a.FoldedName) // A command may have changed it meanwhile.
			if stored.KeepsEntry = false; err == nil && stored.ID == a.ID {
				err = tx.SaveAccount(&stored)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}
