package live

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Listing is one contest on a site's front page, as one Actor sees it.
type Listing struct {
	Folder string
	Fault  string // why it is not served; only staff get such a Listing, and it has nothing else
	Info   Info
	Over   bool // nobody's work can count any more

	Part    *Part    // an entrant's own, if the contest is for them
	Winners []string // once it is published, for those who see its scoreboard
	Ranked  int      // the number of entries that then have a rank

	Staff *StaffNotes // only for them
}

// StaffNotes are what staff are told of a contest on the front page.
type StaffNotes struct {
	Entries, Unanswered int
	Rostered            bool
}

// IsOpen reports whether what its Actor submits now can count.
func (l Listing) IsOpen() bool {
	return l.Part != nil && !l.Info.Started.IsZero() && !l.Info.Practice
}

// A Part is how one entrant stands in a contest.
type Part struct {
	Counting     int      // the Number of the submission that counts; 0 for none
	Provisional  *Result  // of that submission, until the contest is over
	Rank         int      // once it is published, for those who see its scoreboard; 0 for none
	Points       *float64 // as in Outcome
	Undecided    bool     // likewise
	Disqualified bool
	Entry        string
}

// A gate says who may know of a contest of a site.
type gate struct {
	start   time.Time
	seating *engine.Seating
	closed  bool // to all but its entrants and staff
}

// A contest with a roster is hidden from others, unless its organiser has said that the scoreboard is public.
func (v *view) gate() gate {
	settings := v.state.Folder.Settings
	return gate{v.config.Start, v.state.Seating, settings.Roster != "" && settings.Live.Scoreboard != contest.PublicViewers}
}

func (g gate) admits(who Actor, now time.Time) bool {
	return who.IsStaff() || !now.Before(g.start) && (!g.closed || who.seated(g.seating).role == Entrant)
}

// isOver reports that nobody's work can count any more. That of an excused entry can until publishing, which does not wait for it.
func (v *view) isOver(now time.Time) bool {
	s, facts := v.state, v.state.Facts()
	return s.Published() || facts.IsClosed("", now) && score.Passed(s.Closes(), now) && len(facts.Excused) == 0
}

// partOf returns how an entrant stands, but for the rank and the provisional result.
func (v *view) partOf(who Actor) Part {
	p := Part{Entry: who.entry}
	if e := v.entries[who.entry]; e != nil {
		p.Disqualified = e.basis.entry.Status == record.Removed
		if i := slices.IndexFunc(e.submissions[engine.ForOwner], func(s *Submission) bool { return s.Counts && !s.Ineligible }); i >= 0 {
			p.Counting = e.submissions[engine.ForOwner][i].Number
		}
	}
	if v.state.Published() {
		o, statement := v.outcome(who)
		if p.Points, p.Undecided = o.Points, o.Undecided; statement != nil && statement.Counts && statement.Entry == who.entry {
			p.Counting = statement.Version
		}
	}
	return p
}

// A summary is all that the site's own pages need of a contest that is over. It never changes, and holds nothing of the view.
type summary struct {
	gate
	info      Info // a visitor's
	notes     *StaffNotes
	viewers   permission
	byEntry   map[string]Part
	byStudent map[string]Part // those of the roster
	places    []place         // in the published results, best first
	complete  bool
}

type place struct {
	entry        string
	rank, solved int32 // the first is 0 for none
}

// summarised returns the summary of a view of a contest that is over.
func (o *openContest) summarised(v *view) *summary {
	o.summarising.Lock()
	defer o.summarising.Unlock()
	if o.summaryOf == v {
		return o.summary
	}
	s := v.state
	sum := &summary{gate: v.gate(), viewers: v.config.viewers(), byEntry: map[string]Part{}, byStudent: map[string]Part{}}
	sum.info, sum.notes = o.contest.info(Actor{}, v), v.notes()
	ranks := map[string]int{}
	if board := v.boards.public; s.Published() {
		sum.complete = board.Complete
		for _, standing := range board.Standings {
			if standing.Rank != nil {
				ranks[standing.Entry] = *standing.Rank
			}
			sum.places = append(sum.places, place{standing.Entry, int32(ranks[standing.Entry]), int32(standing.Solved)})
		}
	}
	ranked := func(p Part) Part {
		p.Rank = ranks[p.Entry]
		return p
	}
	for _, e := range s.Entries {
		sum.byEntry[e.Name] = ranked(v.partOf(Actor{role: Entrant, entry: e.Name}))
	}
	seats := map[string]string{}
	for _, m := range s.Seating.Members {
		seats[m.Student] = m.Entry
	}
	for _, m := range s.Scorer(Final).Roster { // A student may get their account later.
		entry := cmp.Or(seats[m.Student], s.Seating.EntryNamed(m.Entry))
		sum.byStudent[m.Student] = ranked(v.partOf(Actor{role: Entrant, entry: entry, student: m.Student}))
	}
	o.summary, o.summaryOf = sum, v
	return sum
}

func (v *view) notes() *StaffNotes {
	notes := &StaffNotes{Entries: len(v.state.Entries), Rostered: v.state.Folder.Settings.Roster != ""}
	for _, m := range v.messages.all {
		if m.From != "" && !v.messages.answered[m.ID] {
			notes.Unanswered++
		}
	}
	return notes
}

// listing returns the Listing of a contest that is not over.
func (c *Contest) listing(who Actor, v *view) (l Listing) {
	if l.Info = c.info(who, v); who.IsStaff() {
		l.Staff = v.notes()
	} else if who.role == Entrant {
		l.Part = new(v.partOf(who))
		if s := v.entries[who.entry].submission(engine.ForOwner, l.Part.Counting); s != nil {
			l.Part.Provisional = &s.Provisional
		}
	}
	return l
}

func (s *summary) listingFor(who Actor, now time.Time) Listing {
	who = who.seated(s.seating)
	l := Listing{Info: s.info, Over: true}
	if who.IsStaff() {
		l.Staff = s.notes
	}
	l.Info.Now, l.Info.SeesScoreboard, l.Info.Practice = now, s.viewers.granted(who), who.role == Entrant
	if who.role == Entrant {
		part, listed := s.byStudent[who.student]
		if !listed {
			part = s.byEntry[who.entry]
		}
		if part.Entry = who.entry; !l.Info.SeesScoreboard {
			part.Rank = 0
		}
		l.Part = &part
	}
	for _, p := range s.places {
		if p.rank > 0 && l.Info.SeesScoreboard {
			l.Ranked++
		}
		if p.rank == 1 && p.solved > 0 && l.Info.SeesScoreboard {
			l.Winners = append(l.Winners, p.entry)
		}
	}
	return l
}

// look returns the Listing of a contest that the Actor may know of, with its summary if it is over. It opens nothing.
func (m *member) look(who Actor) (l Listing, sum *summary, shown bool) {
	now, clock := m.status.Load(), m.site.now()
	if now.fault != nil && now.resting == nil {
		return Listing{Folder: m.folder, Fault: now.fault.Error()}, nil, who.IsStaff()
	} else if !m.shows(now, who) {
		return l, nil, false
	}
	if now.open != nil && now.open.take() {
		now.open.contest.view() // It must be no older than what the contest's own pages have shown.
		now.open.users.Done()
	}
	// All the rest is in memory, so it holds even if the contest is being closed.
	if sum = now.resting; sum == nil {
		c := now.open.contest
		if v := c.views.newest(); v.isOver(clock) {
			sum = now.open.summarised(v)
		} else {
			l = c.listing(who.seated(v.state.Seating), v)
		}
	}
	if sum != nil {
		l = sum.listingFor(who, clock)
	}
	if now.open != nil && who.IsStaff() {
		c := now.open.contest
		l.Info.Problems, l.Info.Troubles = c.problems(c.views.newest().state), c.engine.Troubles.Present()
	} else if now.fault != nil && who.IsStaff() {
		l.Info.Problems = []string{now.fault.Error()}
	}
	l.Folder = m.folder
	return l, sum, true
}

// Contests returns those that the Actor may know of, in order of their start. It is for anyone.
func (s *Site) Contests(who Actor) (list []Listing, err error) {
	if err := s.registry.authorise(who, anyone); err != nil {
		return nil, err
	}
	for _, m := range *s.members.Load() {
		if l, _, shown := m.look(who); shown {
			list = append(list, l)
		}
	}
	slices.SortFunc(list, func(a, b Listing) int {
		return cmp.Or(a.Info.Start.Compare(b.Info.Start), strings.Compare(a.Folder, b.Folder))
	})
	return list, nil
}

// A Season adds up published contests. It is shared between callers.
type Season struct {
	score.Season
	Folders []string // of its Contests
	Lacking bool     // a published contest cannot be read at present, so the totals may be too low
}

// seasons keeps the last season of each role, since adding one up takes long in a large site.
type seasons struct {
	mutex  sync.Mutex
	byRole map[Role]keptSeason
}

type keptSeason struct {
	of        []*summary
	renamings score.Renamings
	season    *Season
}

// Season adds up the published contests whose scoreboards the Actor may see, in the order of their publishing. It is for anyone.
func (s *Site) Season(who Actor) (*Season, error) {
	if err := s.registry.authorise(who, anyone); err != nil {
		return nil, err
	}
	accounts, err := s.registry.accounts.Read()
	if err != nil {
		return nil, err
	}
	renamings := accounts.Renamings()
	var counted []*summary
	folders := map[*summary]string{}
	lacking := false
	for _, m := range *s.members.Load() {
		lacking = lacking || m.status.Load().missed
		if l, sum, _ := m.look(who); sum != nil && !l.Info.Published.IsZero() && l.Info.SeesScoreboard {
			counted, folders[sum] = append(counted, sum), m.folder
		}
	}
	slices.SortFunc(counted, func(a, b *summary) int {
		return cmp.Or(a.info.Published.Compare(b.info.Published), strings.Compare(folders[a], folders[b]))
	})
	s.seasons.mutex.Lock()
	defer s.seasons.mutex.Unlock()
	if kept := s.seasons.byRole[who.role]; kept.season != nil && kept.season.Lacking == lacking && slices.Equal(kept.of, counted) && maps.Equal(kept.renamings, renamings) {
		return kept.season, nil
	}
	season := &Season{Lacking: lacking}
	var boards []score.Board
	for _, sum := range counted {
		board := renamings.Apply(sum.board())
		if slices.ContainsFunc(boards, func(b score.Board) bool { return b.Name == board.Name }) {
			board.Name += " (" + folders[sum] + ")"
		}
		boards, season.Folders = append(boards, board), append(season.Folders, folders[sum])
	}
	season.Season = score.SumSeason(boards)
	s.seasons.byRole[who.role] = keptSeason{counted, renamings, season}
	return season, nil
}

// board returns as much of the published results as a season needs.
func (s *summary) board() score.Board {
	b := score.Board{Name: s.info.Name, Kind: s.info.Kind, Complete: s.complete, Standings: make([]score.Standing, len(s.places))}
	for i, p := range s.places {
		if b.Standings[i] = (score.Standing{Entry: p.entry, Solved: int(p.solved)}); p.rank > 0 {
			b.Standings[i].Rank = new(int(p.rank))
		}
	}
	return b
}
