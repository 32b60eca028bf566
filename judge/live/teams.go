package live

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Team is an entry, which may have handed in nothing yet.
type Team struct {
	ID           string
	Name         string // the entry's
	Disqualified bool

	// These are for the team itself and for staff.
	Reason    string    // why it was disqualified
	Extension time.Time // its own deadline; zero if it has none
	Members   []string  // the names of its accounts
}

// TeamID returns the ID of an entry's team. Like a submission's, it is no serial
// number, which would tell how much others have done during a freeze.
func TeamID(entry string) string { return hashToken(entry)[:12] }

func (t Team) public() Team { return Team{ID: t.ID, Name: t.Name, Disqualified: t.Disqualified} }

// Teams returns the teams in order of name. Those who cannot see the scoreboard get only their own.
func (c *Contest) Teams(who Actor) (teams []Team, err error) {
	if err := c.authorise(who, anyone); err != nil {
		return nil, err
	}
	for _, t := range c.view().teams {
		if who.IsStaff() || who.owns(t.Name) {
			teams = append(teams, t)
		} else if c.viewers().granted(who) {
			teams = append(teams, t.public())
		}
	}
	return teams, nil
}

// listTeams lists the entries that have versions or accounts, and finds when the last of them closes.
func (v *view) listTeams(accounts []record.Account) {
	teams := map[string]Team{}
	for _, e := range v.entries() {
		teams[e.Name] = Team{Disqualified: e.Status == record.Removed, Reason: e.Disqualified}
	}
	for _, a := range accounts {
		if t := teams[a.Entry]; Role(a.Role) == Entrant {
			t.Members = append(t.Members, a.Name)
			teams[a.Entry] = t
		}
	}

	facts := v.facts[Final]
	v.teamByID, v.closes = map[string]Team{}, lastLateDay(facts, "")
	for _, name := range slices.Sorted(maps.Keys(teams)) {
		t := teams[name]
		t.ID, t.Name = TeamID(name), name
		if own := facts.DeadlineOf(name); !own.Equal(facts.Deadline) {
			t.Extension = own
		}
		if last := lastLateDay(facts, name); last.After(v.closes) && !t.Disqualified {
			v.closes = last
		}
		v.teams, v.teamByID[t.ID] = append(v.teams, t), t
	}
}

// lastLateDay returns when the last work of an entry that is worth anything has come, or zero if
// there is no deadline. An entry that is excused, or whose lateness costs nothing, is not waited for.
func lastLateDay(f standings.Facts, entry string) time.Time {
	if last := f.LastMoment(entry); !last.IsZero() {
		return last
	}
	deadline, days := f.DeadlineOf(entry), 0
	if perDay := f.Late.Percent(1); perDay > 0 {
		days = int(min(math.Ceil(100/perDay)-1, 366))
	}
	if deadline.IsZero() {
		return deadline
	}
	return deadline.AddDate(0, 0, days).Add(f.Late.Grace)
}

// findTeam returns the team of an ID for staff, even one that was made a moment ago.
func (c *Contest) findTeam(id string) (Team, error) {
	team, found := c.view().teamByID[id]
	if found {
		return team, nil
	}
	v, err := c.freshView()
	team, found = v.teamByID[id]
	if !found {
		return team, cmp.Or(err, refuse(ErrNotFound, "there is no such entry"))
	}
	return team, nil
}
