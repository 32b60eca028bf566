package live

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Scoreboard is the standings for one audience. While those do not change,
// every caller gets the same pointer, which can be the key of what is rendered from it.
//
// An entry appears once it has a submission that is not practice, and keeps its place
// until a newer one is judged. Its Standing's Version is the Number of that submission.
type Scoreboard struct {
	score.Board
	Set    record.MazeSet // Provisional or Final
	Frozen time.Time      // submissions after this are left out; zero if none are
	// Rejudging is the number of standings whose results are old ones, which stand until the new ones are in.
	Rejudging int
}

func newScoreboard(s *engine.State, board score.Board, set record.MazeSet, frozen time.Time) *Scoreboard {
	b := &Scoreboard{Board: board, Set: set, Frozen: frozen}
	for _, standing := range board.Standings {
		if s.Entry(standing.Entry).IsRejudged(standing.Version, set) {
			b.Rejudging++
		}
	}
	return b
}

// scoreboards are those of one view.
type scoreboards struct {
	public, staff, final *Scoreboard
	needsTiming          bool // the speed bonus is not timed
}

// computeScoreboards keeps each of the last that has not changed.
func computeScoreboards(s *engine.State, public engine.Public, last scoreboards) (b scoreboards, err error) {
	board, err := public.Board(nil)
	if err != nil {
		return b, err
	}
	board.Warnings = nil // they advise the organiser
	b.public = reuse(last.public, newScoreboard(s, board, s.Deciding(), public.Frozen))

	final, mistake := s.Board()
	if mistake != nil {
		final.Warnings = append(final.Warnings, "what has a mistake is not applied here: "+mistake.Error())
	}
	b.final, b.needsTiming = reuse(last.final, newScoreboard(s, final, Final, time.Time{})), s.Scorer(Final).NeedsTiming(final)
	if b.staff = b.final; !s.Published() {
		b.staff = reuse(last.staff, newScoreboard(s, s.LiveBoard(false), Provisional, time.Time{}))
	}
	return b, nil
}

func reuse(last, next *Scoreboard) *Scoreboard {
	if reflect.DeepEqual(last, next) {
		return last
	}
	return next
}

// Scoreboard returns the standings on the provisional mazes, and after publishing those on the
// final ones. Staff get everything, and see through a freeze. All others share one
// board, as `leaderboard --public` prints it; an entrant's own later results are in History.
func (c *Contest) Scoreboard(who Actor) (*Scoreboard, error) {
	if err := c.authorise(who, c.config().viewers()); err != nil {
		return nil, err
	}
	if who.IsStaff() {
		return c.view().boards.staff, nil
	}
	return c.view().boards.public, nil
}

// StoppedScoreboard is Scoreboard as it would be had each program ended wherever it cheated.
// It is for the API, since even what staff read there is shown to an audience.
func (c *Contest) StoppedScoreboard(who Actor) (*Scoreboard, error) {
	if err := c.authorise(who, c.config().viewers()); err != nil {
		return nil, err
	}
	v := c.view()
	if !who.IsStaff() || v.state.Published() {
		return v.boards.public, nil
	}
	return &Scoreboard{Board: v.state.LiveBoard(true), Set: Provisional}, nil
}

// FinalScoreboard returns the standings on the final mazes. Until publishing it is for staff.
func (c *Contest) FinalScoreboard(who Actor) (*Scoreboard, error) {
	if err := c.authorise(who, c.config().viewers()); err != nil {
		return nil, err
	}
	v := c.view()
	if who.IsStaff() {
		return v.boards.final, nil
	} else if !v.state.Published() {
		return nil, errUnpublished
	}
	return v.boards.public, nil
}

// Teams returns the teams in order of name. Those who cannot see the scoreboard get only their own.
func (c *Contest) Teams(who Actor) (teams []Team, err error) {
	if err := c.authorise(who, anyone); err != nil {
		return nil, err
	}
	for _, t := range c.view().teams.all {
		if who.IsStaff() || who.owns(t.Name) {
			teams = append(teams, t)
		} else if c.config().viewers().granted(who) && !t.frozen {
			teams = append(teams, t.public())
		}
	}
	return teams, nil
}

// Submissions returns all that the Actor may see, in order of receipt. For staff that is every one.
// Others get their own, and with the scoreboard the rest, less practice and what a freeze hides. They must not be changed.
func (c *Contest) Submissions(who Actor) (list []*Submission, err error) {
	if err := c.authorise(who, anyone); err != nil {
		return nil, err
	}
	v := c.view()
	if who.IsStaff() {
		return v.submissions(engine.ForStaff)
	}
	if who.role == Entrant {
		own, err := c.History(who, TeamID(who.entry))
		if err != nil {
			return nil, err
		}
		list = shared(own, nil)
	}
	if c.config().viewers().granted(who) {
		others, err := v.submissions(engine.ForPublic)
		if err != nil {
			return nil, err
		}
		list = append(list, slices.DeleteFunc(others, func(s *Submission) bool { return who.owns(s.Entry) })...)
	}
	slices.SortStableFunc(list, byReceipt)
	return list, nil
}

// A Team is an entry, which may have handed in nothing yet.
type Team struct {
	ID           string
	Name         string // the entry's
	Disqualified bool   // or removed, which others cannot tell apart; they see it leave the scoreboard anyway

	// These are for the team itself and for staff.
	Reason    string    // why it was disqualified
	Extension time.Time // its own deadline; zero if it has none
	Members   []string  // the names of its accounts

	frozen bool // it has no account, and exists only by submissions that the freeze hides
}

// TeamID returns the ID of an entry's team. Like a submission's, it is no serial
// number, which would tell how much others have done during a freeze.
func TeamID(entry string) string { return hashToken(entry)[:12] }

func (t Team) public() Team { return Team{ID: t.ID, Name: t.Name, Disqualified: t.Disqualified} }

// A teamList is the entries that have versions or accounts.
type teamList struct {
	all  []Team // in order of name
	byID map[string]Team
}

// teamOf returns the ID of the team that has the submission with some ID.
func teamOf(submissionID string) string {
	team, _, _ := strings.Cut(submissionID, "-")
	return team
}

func listTeams(s *engine.State, freeze time.Time) teamList {
	facts := s.Facts()
	teams := map[string]Team{}
	for _, e := range facts.Entries {
		teams[e.Name] = Team{Disqualified: e.Status == record.Removed, Reason: e.Disqualified, frozen: score.Passed(freeze, e.Versions[0].Received)}
	}
	for _, a := range s.Seating.Members {
		if t := teams[a.Entry]; Role(a.Role) == Entrant {
			t.Members, t.frozen = append(t.Members, a.Name), false
			teams[a.Entry] = t
		}
	}

	list := teamList{byID: make(map[string]Team, len(teams))}
	for _, name := range slices.Sorted(maps.Keys(teams)) {
		t := teams[name]
		t.ID, t.Name = TeamID(name), name
		if own := facts.DeadlineOf(name); !own.Equal(facts.Deadline) {
			t.Extension = own
		}
		list.all, list.byID[t.ID] = append(list.all, t), t
	}
	return list
}
