package live

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/store"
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

// readTeams lists the entries that have versions or accounts, and finds the last moment of all.
func (v *view) readTeams(db *store.Store, accounts []record.Account) error {
	acts, err := db.Acts()
	reasons := map[string]string{}
	for _, act := range acts {
		if act.Action == actDisqualify || act.Action == actReinstate {
			reasons[act.Subject] = act.Detail
		}
	}
	teams := map[string]Team{}
	for _, e := range v.entries() {
		if e.Status == record.Removed {
			teams[e.Name] = Team{Disqualified: true, Reason: reasons[e.Name]}
		} else {
			teams[e.Name] = Team{}
		}
	}
	for _, a := range accounts {
		if t := teams[a.Entry]; Role(a.Role) == Entrant {
			t.Members = append(t.Members, a.Name)
			teams[a.Entry] = t
		}
	}

	facts := v.facts[Final]
	v.teamByID, v.closes = map[string]Team{}, facts.LastMoment("")
	for _, name := range slices.Sorted(maps.Keys(teams)) {
		t := teams[name]
		t.ID, t.Name = TeamID(name), name
		if own := facts.DeadlineOf(name); !own.Equal(facts.Deadline) {
			t.Extension = own
		}
		if last := facts.LastMoment(name); last.After(v.closes) && !t.Disqualified {
			v.closes = last
		}
		v.teams, v.teamByID[t.ID] = append(v.teams, t), t
	}
	return err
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
