package live

import (
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// formatTime writes a time for people, on the contest's clocks.
func formatTime(s *engine.State, t time.Time) string {
	return t.In(s.Facts().Zone()).Format("2 Jan 2006, 15:04 MST")
}

// Deadlines are those of one entry.
type Deadlines struct {
	Set     time.Time // by contest.toml: the contest's, or the entry's own. The site can only add to it.
	InForce time.Time
}

// IsExtended reports whether the site has given more time, which it can take back.
func (d Deadlines) IsExtended() bool { return d.InForce.After(d.Set) }

// MayExtend returns a team's deadlines, or says why Extend would refuse any time now.
func (c *Contest) MayExtend(who Actor, teamID string) (Deadlines, error) {
	_, _, d, err := c.openDeadlines(who, teamID)
	return d, err
}

func (c *Contest) openDeadlines(who Actor, teamID string) (s *engine.State, entry string, d Deadlines, err error) {
	if err := c.authorise(who, organisers); err != nil {
		return nil, "", d, err
	}
	s, e, err := c.openEntry(who, teamID)
	if err != nil {
		return nil, "", d, err
	}
	if d = (Deadlines{s.DeadlineInSettings(e.Name), s.Facts().DeadlineOf(e.Name)}); s.Published() {
		err = refuse(ErrConflict, "the final mazes are published, so nobody can be given more time")
	} else if d.Set.IsZero() {
		err = refuse(ErrConflict, "the contest has no deadline to extend")
	}
	return s, e.Name, d, err
}

// Extend gives a team a later deadline of its own; a zero one takes that back. What the
// team has uploaded before the new deadline counts, even if it was practice. It is for organisers.
func (c *Contest) Extend(who Actor, teamID string, deadline time.Time) error {
	c.receiving.RLock()
	defer c.receiving.RUnlock()
	s, entry, d, err := c.openDeadlines(who, teamID)
	if err != nil {
		return err
	}
	set, detail := formatTime(s, d.Set), "until "+formatTime(s, deadline)
	switch {
	case deadline.IsZero() && d.IsExtended():
		detail = "taken back"
	case deadline.IsZero():
		return refuse(ErrConflict, "there is no extension to take back: this entry's deadline, %s, is set in %s", set, contest.FileName)
	case deadline.Equal(d.InForce):
		return refuse(ErrConflict, "that is this entry's deadline already, so nothing was changed")
	case !deadline.After(d.Set):
		return refuse(ErrInvalid, "an extension ends after %s, which is this entry's deadline in %s; an earlier one must be set there", set, contest.FileName)
	case deadline.After(d.Set.AddDate(10, 0, 0)):
		return refuse(ErrInvalid, "an extension ends within ten years of the deadline, %s", set)
	}
	return c.changeEntry(who, entry, "extend", detail, func(tx *store.Store) error {
		return tx.SaveExtension(record.Extension{Entry: entry, Deadline: deadline})
	})
}
