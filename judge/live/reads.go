package live

import (
	"slices"

	"github.com/mazejudge/mazejudge/store/record"
)

// Scoreboard returns the standings on the provisional mazes, and after publishing those on the
// final ones. Staff get everything, and see through a freeze. All others share one
// board, as `leaderboard --public` prints it; an entrant's own later results are in History.
func (c *Contest) Scoreboard(who Actor) (*Scoreboard, error) {
	if err := c.authorise(who, c.viewers()); err != nil {
		return nil, err
	}
	if who.IsStaff() {
		return c.view().staff, nil
	}
	return c.view().public, nil
}

// FinalScoreboard returns the standings on the final mazes. Until publishing it is for staff.
func (c *Contest) FinalScoreboard(who Actor) (*Scoreboard, error) {
	if err := c.authorise(who, c.viewers()); err != nil {
		return nil, err
	}
	v := c.view()
	if who.IsStaff() {
		return v.final, nil
	} else if !v.published() {
		return nil, errUnpublished
	}
	return v.public, nil
}

// Teams returns the teams in order of name. Those who cannot see the scoreboard get only their own.
func (c *Contest) Teams(who Actor) (teams []Team, err error) {
	if err := c.authorise(who, anyone); err != nil {
		return nil, err
	}
	for _, t := range c.view().teams {
		if who.IsStaff() || who.owns(t.Name) {
			teams = append(teams, t)
		} else if c.viewers().granted(who) && !t.frozen {
			teams = append(teams, t.public())
		}
	}
	return teams, nil
}

// Submissions returns all that the Actor may see, in order of receipt. For staff that is every one.
// Others get their own, and with the scoreboard the rest, less practice and what a freeze hides.
func (c *Contest) Submissions(who Actor) (list []Submission, err error) {
	if err := c.authorise(who, anyone); err != nil {
		return nil, err
	}
	v := c.view()
	if who.IsStaff() {
		return v.submissions[forStaff].all, nil
	}
	if who.role == Entrant {
		list, err = c.History(who, TeamID(who.entry))
	}
	if c.viewers().granted(who) {
		others := slices.Clone(v.submissions[forPublic].all)
		list = append(list, slices.DeleteFunc(others, func(s Submission) bool { return who.owns(s.Entry) })...)
	}
	slices.SortStableFunc(list, byReceipt)
	return list, err
}

// A Job is the runs that one submission lacks on one set of mazes.
type Job struct {
	Submission Submission
	Set        record.MazeSet
	Left       int  // runs
	Running    bool // it is being built or run
}

// Queue returns the unfinished jobs in the order of their next turns. It is for staff.
func (c *Contest) Queue(who Actor) (jobs []Job, err error) {
	if err := c.authorise(who, staff); err != nil {
		return nil, err
	}
	v := c.view()
	for _, job := range c.judging.scheduler.Queue() {
		if s := v.submissions[forStaff].byID[SubmissionID(job.Entry, job.Number)]; s != nil {
			jobs = append(jobs, Job{*s, job.Set, job.Left, job.Started})
		}
	}
	return jobs, nil
}

// Workers returns the contest's workers, with what each is doing. It is for staff.
func (c *Contest) Workers(who Actor) ([]record.Worker, error) {
	if err := c.authorise(who, staff); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(slices.Clone(c.view().workers), func(w record.Worker) bool { return w.Removed }), nil
}

// Changes returns a channel that is closed at the next change of a topic, as the
// Actor sees it. Call it before reading, and again after each change, so that none
// is missed. It costs nothing to wait, and may wake a caller for whom nothing has changed.
func (c *Contest) Changes(who Actor, topic Topic) <-chan struct{} {
	w := watch{topic: topic, staff: who.IsStaff()}
	if topic != ScoreboardChanges {
		w.entry = who.entry
	}
	return c.judging.signals.channel(w)
}
