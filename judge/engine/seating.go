package engine

import (
	"cmp"
	"slices"
	"sync/atomic"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Seat is an account's place in one contest.
type Seat struct {
	Entry   string // that it submits to; "" if the contest is not for it
	Student string // what the roster calls it, or ""
}

// A Member is an account that has a Seat.
type Member struct {
	Seat
	Name     string
	Role     string
	SignedUp bool
}

// A Seating decides each account's entry in one contest: the one that the
// roster gives it, or else its own. What it decides never changes.
type Seating struct {
	// Members are in order of name. A published contest has those that it had then.
	Members []Member

	roster    []course.Member
	rows      map[string]int // of the roster, by the student's folded name
	entries   []string       // of each row, in the spelling that counts; "" for the student's own
	doubtful  bool           // a student who has none may own an entry that nobody claims
	directory score.Directory
	known     map[string]bool // the entries that exist or have a member
	inSite    bool            // the accounts are a site's
	published time.Time       // when the contest was, if they are
	// earlier are the accounts that a contest of a site had while it was served alone.
	earlier     map[string]record.Account // by folded name
	heldEarlier map[string]bool           // their entries
	unclaimed   map[string]bool           // the entries of the roster's students who have no account
	// uploaded holds when each entry began, if that was with an upload.
	uploaded map[string]time.Time

	checked atomic.Pointer[seatingBasis]
}

// Seating returns the one that a roster would give now. It works before anything has been judged.
func (e *Engine) Seating(roster []course.Member) (*Seating, error) {
	entries, err := e.db.Entries()
	if err != nil {
		return nil, err
	}
	site, err := e.db.Site()
	if err != nil {
		return nil, err
	}
	accounts, err := e.Accounts()
	if err != nil {
		return nil, err
	}
	list, err := accounts.Read()
	if err != nil {
		return nil, err
	}
	return newSeating(e.db, accounts, list, roster, slices.DeleteFunc(entries, func(e record.Entry) bool { return e.Status == record.Guest }), site.Published)
}

// seated returns the State with the Seating that the accounts give it now. That is the same State if its members are the same.
func (s *State) seated() (*State, error) {
	list, err := s.Folder.accounts.Read()
	if err != nil {
		return nil, err
	}
	now := seatingBasis{list, s.revision}
	var last seatingBasis
	if s.Seating != nil {
		last = *s.Seating.checked.Load()
	}
	holds := s.Seating != nil && (last.revision == now.revision || s.Seating.holdsFor(s))
	if holds && last.list == list {
		s.Seating.checked.Store(&now)
		return s, nil
	}
	entries := make([]record.Entry, len(s.Entries))
	for i, entry := range s.Entries {
		entries[i] = entry.Entry
	}
	seating, err := newSeating(s.db, s.Folder.accounts, list, s.roster, entries, s.Site.Published)
	if err != nil {
		return nil, err
	}
	if holds && slices.Equal(seating.Members, s.Seating.Members) {
		s.Seating.checked.Store(&now)
		return s, nil
	}
	next := *s
	next.Seating = seating
	seating.checked.Store(&now)
	return next.completed(), nil
}

// A seatingBasis is the accounts, and the revision of the contest, for which a Seating is known to hold.
type seatingBasis struct {
	list     *AccountList
	revision int64
}

// holdsFor reports whether a later State gives the same seats to the same accounts. A member's first upload changes none.
func (g *Seating) holdsFor(s *State) bool {
	return (!g.inSite || g.published.Equal(s.Site.Published)) && !slices.ContainsFunc(s.Entries, func(e *Entry) bool { return !g.known[e.Name] })
}

func newSeating(db *store.Store, accounts *Accounts, list *AccountList, roster []course.Member, entries []record.Entry, published time.Time) (*Seating, error) {
	g := &Seating{roster: roster, rows: map[string]int{}, directory: score.NewDirectory(entries),
		known: map[string]bool{}, uploaded: map[string]time.Time{}, inSite: accounts.DB != db}
	if g.inSite {
		earlier, err := db.Accounts()
		if err != nil {
			return nil, err
		}
		g.published, g.earlier, g.heldEarlier = published, map[string]record.Account{}, map[string]bool{}
		for _, a := range earlier {
			g.earlier[a.FoldedName], g.heldEarlier[a.Entry] = a, true
		}
	}
	for _, entry := range entries {
		g.known[entry.Name] = true
		if first := entry.Versions[0]; first.IsUpload() {
			g.uploaded[entry.Name] = first.Received
		}
	}
	spellings := map[string]string{}
	for i, m := range roster {
		key := identity.Fold(m.Entry)
		if spellings[key] == "" && m.Entry != "" {
			spellings[key] = g.EntryNamed(m.Entry)
		}
		g.rows[identity.Fold(m.Student)], g.entries = i, append(g.entries, spellings[key])
	}
	g.findHandedIn(entries)
	g.findUnclaimed(list.All)
	for _, a := range list.All {
		if seat := g.Of(a); seat.Entry != "" && !score.Passed(g.published, a.Created) {
			g.Members, g.known[seat.Entry] = append(g.Members, Member{seat, a.Name, a.Role, a.SignedUp}), true
		}
	}
	return g, nil
}

// findHandedIn gives the students of a list without entries those that came from files under their names or
// numbers. While any of those is unclaimed, it may be the work of a student for whom none was found.
func (g *Seating) findHandedIn(entries []record.Entry) {
	if len(g.roster) == 0 || !g.roster[0].Unstated {
		return
	}
	handedIn := slices.DeleteFunc(slices.Clone(entries), func(e record.Entry) bool { return e.Versions[0].IsUpload() })
	g.entries, g.doubtful = score.Owners(handedIn, g.roster)
}

// findUnclaimed is for a contest that was served alone, where accounts need not be named as the roster names their holders.
func (g *Seating) findUnclaimed(accounts []record.Account) {
	if len(g.earlier) == 0 {
		return
	}
	claimed := map[int]bool{}
	for _, a := range accounts {
		if row, listed := g.Row(a); listed {
			claimed[row] = true
		}
	}
	g.unclaimed = map[string]bool{}
	for row, m := range g.roster {
		if !claimed[row] {
			g.unclaimed[identity.Fold(cmp.Or(g.entries[row], m.Student))] = true
		}
	}
}

// EntryNamed returns the existing entry that a name or a student's number stands for, or else the name.
func (g *Seating) EntryNamed(name string) string {
	e, _ := g.directory.Lookup(name)
	return cmp.Or(e.Name, name)
}

// Listed returns the entry that the roster gives a student, or "".
func (g *Seating) Listed(student string) string {
	if row, listed := g.rows[identity.Fold(student)]; listed {
		return g.entries[row]
	}
	return ""
}

// Submissions returns how many an entry had when the Seating was made.
func (g *Seating) Submissions(entry string) int {
	if e, _ := g.directory.Lookup(entry); e.Name == entry && entry != "" {
		return score.Newest(e).Number
	}
	return 0
}

// Row returns the index of an account's row in the roster, under its name or else
// a former one. A name that its holder chose by signing up proves nothing.
func (g *Seating) Row(a record.Account) (row int, listed bool) {
	if a.SignedUp {
		return 0, false
	}
	for _, name := range a.Names() {
		if row, listed = g.rows[identity.Fold(name)]; listed {
			break
		}
	}
	return row, listed
}

// Of returns an account's Seat, whatever its role. In a site, a contest with a roster is only for those
// on it, and for an account that it had while it was served alone, if the roster names only that account's entry.
func (g *Seating) Of(a record.Account) Seat {
	var seat Seat
	row, listed := g.Row(a)
	if listed {
		seat = Seat{g.entries[row], g.roster[row].Student}
	}
	own := a.EntryAt(g.published)
	if g.roster == nil { // A backup may have been restored without it.
		own = cmp.Or(a.Rostered, own)
	} else if g.inSite && listed && seat.Entry == "" && own != "" {
		own = g.soloEntry(a, own)
	}
	before, wasHere := g.earlierSelf(a)
	if wasHere {
		own = cmp.Or(before.Entry, own)
	}
	switch {
	case own == "", !listed && g.inSite && g.roster != nil && !(wasHere && g.unclaimed[identity.Fold(own)]):
		return Seat{}
	case a.SignedUp && !wasHere && g.isAnothers(own, a):
		return Seat{}
	case a.SignedUp, a.KeepsEntry && !g.inSite:
		seat.Entry = own
	case seat.Entry == "":
		seat.Entry = g.EntryNamed(own)
	}
	return seat
}

// soloEntry returns the entry of a site's student to whom the roster gives none. Their own may be another
// contest's group, or may have changed since they handed in, so it is one that bears a name of theirs.
func (g *Seating) soloEntry(a record.Account, own string) string {
	if _, exists := g.directory.Lookup(own); exists && g.roster[0].Unstated { // It was in use before there was a roster.
		return own
	}
	names := a.Names()
	for _, name := range slices.Backward(names) {
		if g.known[g.EntryNamed(name)] {
			return name
		}
	}
	if slices.ContainsFunc(names, func(name string) bool { return identity.Fold(name) == identity.Fold(own) }) {
		return own
	}
	return names[len(names)-1]
}

// earlierSelf returns the account that a site's had here, while the contest was served
// alone: the one that was taken over, or else the one that an organiser made under its name.
func (g *Seating) earlierSelf(a record.Account) (record.Account, bool) {
	for _, name := range a.Names() {
		if b, found := g.earlier[identity.Fold(name)]; found && (b.Created.Equal(a.Created) || !a.SignedUp) {
			return b, true
		}
	}
	return record.Account{}, false
}

// isAnothers reports whether an entry was there without the account that signed up
// under its name, as it is if the contest has joined the site since.
func (g *Seating) isAnothers(entry string, a record.Account) bool {
	_, exists := g.directory.Lookup(entry)
	return g.inSite && (g.heldEarlier[entry] || exists && g.uploaded[entry].Before(a.Created))
}

// pairedRoster returns the roster for grading: each student has the entry of their account, or
// none if that has uploaded nothing. An entry that the roster finds by itself stays.
func (s *State) pairedRoster() []course.Member {
	g := s.Seating
	if g == nil || g.roster == nil {
		return s.roster
	}
	roster, held := slices.Clone(g.roster), map[string]string{}
	for _, a := range g.earlier {
		if row, listed := g.Row(a); listed {
			held[roster[row].Student] = a.Entry
		}
	}
	for _, m := range g.Members {
		if s.Entry(held[m.Student]) == nil {
			held[m.Student] = m.Entry
		}
	}
	for i, m := range roster {
		own := held[m.Student]
		switch exists := s.Entry(own) != nil; {
		case m.Entry == "" && exists:
			roster[i].Entry = own
		case m.Entry == "" && g.doubtful:
			roster[i].Entry = cmp.Or(g.entries[i], m.Student)
		case m.Entry == "":
			roster[i].Entry = g.entries[i]
		case identity.Fold(m.Entry) == identity.Fold(own) && !exists && !s.Site.Opened.IsZero():
			roster[i].Entry = ""
		}
	}
	return roster
}
