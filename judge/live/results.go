package live

import (
	"log/slog"
	"slices"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// Results returns the contest as a command beside the server opens it, with a log of its own.
// It reads all results anew, so callers should take turns. It is for staff, and is not closed.
func (c *Contest) Results(who Actor, log *slog.Logger) (*judge.Contest, error) {
	if err := c.authorise(who, staff); err != nil {
		return nil, err
	}
	return judge.Borrow(c.engine, log)
}

// Record puts what staff do with the Results into the log.
func (c *Contest) Record(who Actor, action, subject string) error {
	if err := c.authorise(who, staff); err != nil {
		return err
	}
	return c.act(func(tx *store.Store) error { return c.log(tx, who, action, subject, "") })
}

// WithScratch is that of the engine, for an export. It is for organisers.
func (c *Contest) WithScratch(who Actor, use func(dir string) error) error {
	if err := c.authorise(who, organisers); err != nil {
		return err
	}
	return c.engine.WithScratch(use)
}

// CourseSystems returns those through which any entry was handed in. It is for staff.
func (c *Contest) CourseSystems(who Actor) ([]record.System, error) {
	if err := c.authorise(who, staff); err != nil {
		return nil, err
	}
	entries := c.view().state.Entries
	return slices.DeleteFunc([]record.System{record.Canvas, record.Moodle}, func(system record.System) bool {
		return !slices.ContainsFunc(entries, func(e *engine.Entry) bool {
			return slices.ContainsFunc(e.Versions, func(v record.Version) bool { return v.Origin.IsFrom(system) })
		})
	}), nil
}

// Archive returns the contest with all its events so far. It is for staff.
func (c *Contest) Archive(who Actor) (a Archive, err error) {
	if err := c.authorise(who, staff); err != nil {
		return a, err
	}
	if _, err := c.views.fresh(); err != nil {
		return a, err
	}
	for after := ""; ; {
		events, err := c.Events(who, after)
		if err != nil {
			return a, err
		} else if len(events) == 0 {
			break
		}
		a.Events, after = append(a.Events, events...), events[len(events)-1].Token
	}
	a.Info, err = c.Info(who)
	return a, err
}
