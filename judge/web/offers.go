package web

import (
	"slices"

	"github.com/mazejudge/mazejudge/judge/live"
)

// offers tell a template which buttons to show. Each asks the rule that would refuse the act.
type offers struct{ r *request }

func (o offers) Rejudge(id string) bool        { return o.r.contest.MayRejudge(o.r.who, id) == nil }
func (o offers) Disqualify(team string) bool   { return o.r.contest.MayDisqualify(o.r.who, team) == nil }
func (o offers) Reinstate(team string) bool    { return o.r.contest.MayReinstate(o.r.who, team) == nil }
func (o offers) Thaw() bool                    { return o.r.contest.MayThaw(o.r.who) == nil }
func (o offers) Time() bool                    { return o.r.contest.MayTime(o.r.who) == nil }
func (o offers) Choose(s live.Submission) bool { return o.r.contest.MayChoose(o.r.who, s) == nil }
func (o offers) TakeBackChoice() bool          { return o.Choose(live.Submission{}) }

// ViewAs returns those of some accounts as whom the site can be seen.
func (o offers) ViewAs(accounts []string) []string {
	return slices.DeleteFunc(slices.Clone(accounts), func(name string) bool {
		_, err := o.r.contest.Registry().ViewAs(o.r.who, name)
		return err != nil
	})
}

// Extend returns a team's deadlines, or nil.
func (o offers) Extend(team string) *live.Deadlines {
	deadlines, err := o.r.contest.MayExtend(o.r.who, team)
	if err != nil {
		return nil
	}
	return &deadlines
}

// Tell returns the form of a message to the team of the address, or nil.
func (o offers) Tell() *draft {
	d, err := openLetter(o.r)
	if err != nil {
		return nil
	}
	return &d
}
