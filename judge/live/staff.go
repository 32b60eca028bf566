package live

import (
	"context"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// MayDisqualify says why Disqualify would refuse any reason now, or returns nil.
func (c *Contest) MayDisqualify(who Actor, teamID string) error {
	_, err := c.openWithStatus(who, teamID, record.Competing)
	return err
}

// Disqualify takes a team off the scoreboards and stops its uploads. The team is shown the reason. It is for staff.
func (c *Contest) Disqualify(who Actor, teamID, reason string) error {
	e, err := c.openWithStatus(who, teamID, record.Competing)
	if err != nil {
		return err
	}
	if reason, err = tidyText("reason", reason); err != nil {
		return err
	}
	return c.changeEntry(who, e.Name, "disqualify", reason, func(tx *store.Store) error { return tx.Disqualify(e.ID, reason) })
}

// MayReinstate says why Reinstate would refuse now, or returns nil.
func (c *Contest) MayReinstate(who Actor, teamID string) error {
	_, err := c.openWithStatus(who, teamID, record.Removed)
	return err
}

// Reinstate undoes Disqualify. It is for staff.
func (c *Contest) Reinstate(who Actor, teamID string) error {
	e, err := c.openWithStatus(who, teamID, record.Removed)
	if err != nil {
		return err
	}
	return c.changeEntry(who, e.Name, "reinstate", "", func(tx *store.Store) error { return tx.SetStatus(e.ID, record.Competing) })
}

// openWithStatus returns an entry to staff who would change its status from the one given.
func (c *Contest) openWithStatus(who Actor, teamID string, status record.Status) (*engine.Entry, error) {
	if err := c.authorise(who, staff); err != nil {
		return nil, err
	}
	switch _, e, err := c.openEntry(who, teamID); {
	case err != nil:
		return nil, err
	case e.ID == 0:
		return nil, refuse(ErrConflict, "%s has handed in nothing; an organiser can disable its accounts", e.Name)
	case e.Status == status:
		return e, nil
	case status == record.Competing:
		return nil, refuse(ErrConflict, "%s is disqualified already, so nothing was changed", e.Name)
	default:
		return nil, refuse(ErrConflict, "%s is not disqualified, so nothing was changed", e.Name)
	}
}

// changeEntry commits and logs a change, and tells the pages that show it.
func (c *Contest) changeEntry(who Actor, entry, action, detail string, change func(*store.Store) error) error {
	defer c.signals.fire(func(w watch) bool { return w.topic == NewsChanges && (w.staff || w.entry == entry) })
	return c.act(func(tx *store.Store) error {
		if err := change(tx); err != nil {
			return err
		}
		return c.log(tx, who, action, entry, detail)
	})
}

// MayThaw says why Thaw would refuse now, or returns nil.
func (c *Contest) MayThaw(who Actor) error {
	if err := c.authorise(who, organisers); err != nil {
		return err
	} else if c.views.newest().state.FrozenSince(c.now()).IsZero() {
		return refuse(ErrConflict, "the scoreboard is not frozen")
	}
	return nil
}

// Thaw ends the freeze. It is for organisers.
func (c *Contest) Thaw(who Actor) error {
	if err := c.MayThaw(who); err != nil {
		return err
	}
	return c.act(func(tx *store.Store) error {
		site, err := tx.Site()
		if err != nil {
			return err
		}
		site.Thawed = c.now()
		if err := tx.SaveSite(site); err != nil {
			return err
		}
		return c.log(tx, who, "thaw", "", "")
	})
}

// MayPublish says why Publish would refuse now, or returns nil.
func (c *Contest) MayPublish(who Actor) error {
	if err := c.authorise(who, organisers); err != nil {
		return err
	}
	return c.checkPublishable(c.view())
}

func (c *Contest) checkPublishable(v *view) error {
	closes, problems := v.state.Closes(), c.problems(v.state)
	switch {
	case v.state.Published():
		return refuse(ErrConflict, "the results are published already")
	case problems != nil:
		return refuse(ErrConflict, "the settings must be mended first: %s", problems[0])
	case v.stages.Started.IsZero():
		return refuse(ErrConflict, "the contest has not started yet")
	case !closes.IsZero() && !score.Passed(closes, c.now()):
		return refuse(ErrConflict, "submissions can count until %s, and publishing waits for that", formatTime(v.state, closes))
	case v.state.AwaitsRuns() || !v.boards.needsTiming && !v.boards.final.Complete:
		return refuse(ErrConflict, "the submissions that count are still being judged")
	case v.boards.needsTiming && closes.IsZero() && !c.engine.IsTimingAsked():
		return errUntimed // Only an organiser can say that such a contest is over.
	case v.boards.needsTiming:
		return refuse(ErrConflict, "the entries are being timed for the speed bonus; publish when that is done")
	}
	return nil
}

var errUntimed = refuse(ErrConflict, "the entries must first be timed for the speed bonus")

// MayTime says why Time would refuse now, or returns nil.
func (c *Contest) MayTime(who Actor) error {
	switch err := c.MayPublish(who); err {
	case errUntimed:
		return nil
	case nil:
		return refuse(ErrConflict, "there is nothing to time")
	default:
		return err
	}
}

// Time starts the timing for a speed bonus, which in a contest with a deadline starts by itself. It is for organisers.
func (c *Contest) Time(who Actor) error {
	if err := c.MayTime(who); err != nil {
		return err
	}
	err := c.act(func(tx *store.Store) error { return c.log(tx, who, "time entries", "", "") })
	if err == nil {
		c.engine.AskForTiming()
	}
	return err
}

// Publish shows everyone the final mazes, their salt and the results on them, and ends a freeze.
// It waits for the last extension and late day, and for every final result. It ends a contest
// that has no deadline, and cannot be undone. It is for organisers.
func (c *Contest) Publish(who Actor) error {
	if err := c.authorise(who, organisers); err != nil {
		return err
	}
	c.engine.AdoptSettings(context.Background()) // They may have been saved a moment ago.
	c.receiving.Lock()
	defer c.receiving.Unlock()
	v, err := c.views.fresh()
	if err != nil {
		return err
	}
	if err := c.checkPublishable(v); err != nil {
		return err
	}
	if err := c.engine.BackUpBeforePublishing(); err != nil {
		return refuse(ErrUnavailable, "publishing cannot be undone, so it waits for a backup, which failed: %v", err)
	}
	return c.act(func(tx *store.Store) error {
		site, err := tx.Site()
		if err != nil {
			return err
		}
		site.Published = c.now()
		if err := tx.SaveSite(site); err != nil {
			return err
		}
		return c.log(tx, who, "publish", "", "")
	})
}
