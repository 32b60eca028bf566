package live

import (
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A rejudge is one that would repeat some run.
type rejudge struct {
	state   *engine.State
	refs    []engine.Ref // none for everything
	subject string
}

func (c *Contest) planRejudge(who Actor, id string) (r rejudge, err error) {
	if err := c.authorise(who, staff); err != nil {
		return r, err
	}
	var entries []*engine.Entry
	var numbers []int
	switch {
	case id == "":
		if r.state, err = c.engine.State(); err != nil {
			return r, err
		}
		// The disqualified are included, so that they are judged again if they are reinstated.
		entries, r.subject = r.state.Entries, "everything"
	case id == teamOf(id):
		s, e, err := c.openEntry(who, id)
		if err != nil {
			return r, err
		}
		entries, r = []*engine.Entry{e}, rejudge{s, []engine.Ref{{Entry: e.Entry}}, e.Name}
	default:
		o, err := c.openSubmission(who, id)
		if err != nil {
			return r, err
		}
		entries, numbers = []*engine.Entry{o.entry}, []int{o.version.Number}
		r = rejudge{o.state, []engine.Ref{{Entry: o.entry.Entry, Version: &o.version}}, fmt.Sprint(o.entry.Name, "@", o.version.Number)}
	}
	repeats := func(e *engine.Entry) bool {
		return e.Status != record.Removed && (e.CanRejudge(numbers...) || c.engine.IsRetrying(e.Name))
	}
	if id != "" && entries[0].Status == record.Removed {
		return r, refuse(ErrConflict, "%s is disqualified, so nothing of it is judged; reinstate it first", entries[0].Name)
	} else if !slices.ContainsFunc(entries, repeats) {
		return r, refuse(ErrConflict, "there is no run to repeat that is not in the queue already")
	}
	return r, nil
}

// MayRejudge says why Rejudge would refuse now, or returns nil.
func (c *Contest) MayRejudge(who Actor, submissionOrTeamID string) error {
	_, err := c.planRejudge(who, submissionOrTeamID)
	return err
}

// Rejudge has one submission judged again, or all of a team's, or with "" every one.
// Its old results on a set of mazes stand until all the new ones are in. It is for staff.
func (c *Contest) Rejudge(who Actor, submissionOrTeamID string) error {
	r, err := c.planRejudge(who, submissionOrTeamID)
	if err != nil {
		return err
	}
	defer c.signals.fire(func(w watch) bool {
		return w.topic == SubmissionChanges && (w.staff || r.refs == nil || w.entry == r.refs[0].Entry.Name)
	})
	return c.act(func(tx *store.Store) error {
		if err := r.state.Rejudge(tx, r.refs...); err != nil {
			return err
		}
		return c.log(tx, who, "rejudge", r.subject, "")
	})
}
