package live

import (
	"context"
	"fmt"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// Rejudge has one submission judged again, or all of a team's, or with "" every
// one. Old results stand until new ones replace them. It is for staff.
func (c *Contest) Rejudge(who Actor, submissionOrTeamID string) error {
	if err := c.authorise(who, staff); err != nil {
		return err
	}
	s, err := c.engine.State()
	if err != nil {
		return err
	}
	var refs []engine.Ref
	subject := "everything"
	for _, e := range s.Entries {
		if submissionOrTeamID == TeamID(e.Name) {
			refs, subject = append(refs, engine.Ref{Entry: e.Entry}), e.Name
		}
	}
	if numberOf(submissionOrTeamID) > 0 {
		o, err := c.openSubmission(who, submissionOrTeamID)
		if err != nil {
			return err
		}
		refs, subject = []engine.Ref{{Entry: o.entry.Entry, Version: &o.version}}, fmt.Sprint(o.entry.Name, "@", o.version.Number)
	}
	if refs == nil && (submissionOrTeamID != "" || len(s.Entries) == 0) {
		return refuse(ErrNotFound, "there is no such submission to rejudge")
	}
	return c.act(func(tx *store.Store) error {
		if err := s.Rejudge(tx, refs...); err != nil {
			return err
		}
		return c.log(tx, who, "rejudge", subject, "")
	})
}

// Disqualify takes a team off the scoreboards and stops its uploads. The team is shown the reason. It is for staff.
func (c *Contest) Disqualify(who Actor, teamID, reason string) error {
	if err := c.authorise(who, staff); err != nil {
		return err
	}
	reason, err := tidyText("reason", reason)
	if err != nil {
		return err
	}
	return c.changeEntry(who, teamID, "disqualify", reason, func(tx *store.Store, id int64) error { return tx.Disqualify(id, reason) })
}

// Reinstate undoes Disqualify. It is for staff.
func (c *Contest) Reinstate(who Actor, teamID string) error {
	if err := c.authorise(who, staff); err != nil {
		return err
	}
	return c.changeEntry(who, teamID, "reinstate", "", func(tx *store.Store, id int64) error { return tx.SetStatus(id, record.Competing) })
}

func (c *Contest) changeEntry(who Actor, teamID, action, reason string, change func(tx *store.Store, entryID int64) error) error {
	_, e, err := c.openEntry(who, teamID)
	if err != nil {
		return err
	} else if e.ID == 0 {
		return refuse(ErrConflict, "%s has handed in nothing; an organiser can disable its accounts", e.Name)
	}
	return c.act(func(tx *store.Store) error {
		if err := change(tx, e.ID); err != nil {
			return err
		}
		return c.log(tx, who, action, e.Name, reason)
	})
}

// Extend gives a team a later deadline of its own; a zero one takes that back. What the
// team has uploaded before the new deadline counts, even if it was practice. It is for organisers.
func (c *Contest) Extend(who Actor, teamID string, deadline time.Time) error {
	if err := c.authorise(who, organisers); err != nil {
		return err
	}
	c.receiving.RLock()
	defer c.receiving.RUnlock()
	s, e, err := c.openEntry(who, teamID)
	end, detail := c.config().deadline, "until "+deadline.Format(time.RFC3339)
	switch {
	case err != nil:
		return err
	case s.Published():
		return refuse(ErrConflict, "the final mazes are published, so nobody can be given more time")
	case deadline.IsZero():
		detail = "taken back"
	case end.IsZero():
		return refuse(ErrConflict, "the contest has no deadline to extend")
	case !deadline.After(end) || deadline.After(end.AddDate(10, 0, 0)):
		return refuse(ErrInvalid, "an extension ends after the deadline, %s, and within ten years of it", end.Format(time.RFC3339))
	}
	return c.act(func(tx *store.Store) error {
		if err := tx.SaveExtension(record.Extension{Entry: e.Name, Deadline: deadline}); err != nil {
			return err
		}
		return c.log(tx, who, "extend", e.Name, detail)
	})
}

// Thaw ends the freeze. It is for organisers.
func (c *Contest) Thaw(who Actor) error {
	if err := c.authorise(who, organisers); err != nil {
		return err
	}
	isFrozen := !c.views.newest().state.FrozenSince(c.now()).IsZero()
	return c.act(func(tx *store.Store) error {
		site, err := tx.Site()
		if err != nil {
			return err
		} else if !isFrozen || score.Passed(c.config().Freeze, site.Thawed) {
			return refuse(ErrConflict, "the scoreboard is not frozen")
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
		return refuse(ErrConflict, "submissions can count until %s, and publishing waits for that", closes.Format(time.RFC3339))
	case v.state.AwaitsRuns() || !v.boards.needsTiming && !v.boards.final.Complete:
		return refuse(ErrConflict, "the submissions that count are still being judged")
	case v.boards.needsTiming && closes.IsZero():
		return nil // only Publish can say that such a contest is over, and so start the timing
	case v.boards.needsTiming:
		return errTiming
	}
	return nil
}

var errTiming = refuse(ErrConflict, "the entries are being timed for the speed bonus; publish when that is done")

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
	} else if v.boards.needsTiming {
		c.engine.AskForTiming()
		return errTiming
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
