package live

import "github.com/mazejudge/mazejudge/judge/engine"

// showsSources reports whether the Actor may read the sources that counted, whoever wrote them.
func (v *view) showsSources(who Actor) bool {
	return v.config.ShowSources && v.state.Published() && v.config.viewers().granted(who)
}

// Shown returns a submission, as the public sees it, if show_sources lets the Actor read its Source. Otherwise it returns nil.
func (c *Contest) Shown(who Actor, id string) *Submission {
	v := c.views.newest()
	if !v.showsSources(who) || c.authorise(who, anyone) != nil {
		return nil
	}
	s := v.entries[v.teams.byID[teamOf(id)].Name].submission(engine.ForPublic, numberOf(id))
	if s == nil || !s.Counts || s.ID != id {
		return nil
	}
	return s
}
