package live

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store/record"
)

// Changes are what importing a roster does.
type Changes struct {
	Added    []Move   `json:"-"`       // new accounts
	Moved    []Move   `json:"moved"`   // accounts that get another entry
	Dropped  []Move   `json:"dropped"` // students who are taken off the roster, and accounts that a first roster shuts out
	Kept     int      `json:"kept"`    // students of the list who have an account already
	Absent   int      `json:"-"`       // students of the roster whom the list leaves out
	Rewrites bool     `json:"-"`       // the roster's file changes
	Notes    []string `json:"notes"`   // what the organiser should know, in sentences
}

// A Move is one student's change of entry.
type Move struct {
	Name string `json:"name"`
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
}

// IsEmpty reports whether nothing changes.
func (c Changes) IsEmpty() bool { return !c.Rewrites && len(c.Added)+len(c.Moved) == 0 }

// NeedsConsent reports whether they do more than to add students, and so should be shown first.
func (c Changes) NeedsConsent() bool {
	return !c.IsEmpty() && len(c.Moved)+len(c.Dropped)+len(c.Notes) > 0
}

// Digest stands for who is added, moved and dropped.
func (c Changes) Digest() string {
	return hashToken(fmt.Sprintf("%q", [][]Move{c.Added, c.Moved, c.Dropped}))
}

func (c *Changes) note(format string, args ...any) {
	c.Notes = append(c.Notes, fmt.Sprintf(format, args...))
}

// An importPlan is how a Roster's Changes are made.
type importPlan struct {
	Changes
	added  []record.Account // one for each of Added
	edited []record.Account // with the entries that they are to have

	rows []course.Member // as they are to be written
	drop []string
}

// update makes the changes in the roster's file.
func (p *importPlan) update(name string, saved []byte) ([]byte, error) {
	return course.UpdateRoster(name, saved, p.rows, p.drop)
}

// An importer works out an importPlan.
type importer struct {
	importPlan
	registry *Registry
	names    *names
	file     string
	existing []record.Account // before the import, in order of name
	holders  []record.Account // of each row
}

// planImport works out what a list changes in a contest, which may be nil.
func (a *Registry) planImport(f *folder, r Roster) (*importPlan, error) {
	encoding := ""
	if f != nil {
		encoding = f.engine.Folder().Settings.Encoding
	}
	rows, err := course.ReadRoster(r.File, text.Decode(r.Data, encoding))
	if err != nil {
		return nil, refuse(ErrInvalid, "%v", err)
	}
	i := &importer{importPlan: importPlan{rows: rows}, registry: a, file: r.File}
	if i.names, err = readNames(a.db); err != nil {
		return nil, err
	} else if i.existing, err = a.db.Accounts(); err != nil {
		return nil, err
	}
	isRoster := f != nil && !slices.ContainsFunc(rows, func(m course.Member) bool { return m.Role != "" })
	if err := i.findHolders(isRoster); err != nil {
		return nil, err
	}
	if isRoster {
		err = i.planRoster(f.engine, r.Replace)
	} else {
		err = i.planOwnEntries(f)
	}
	return &i.importPlan, err
}

// roleOf returns the role that a row asks for.
func roleOf(m course.Member) Role {
	if role := Role(m.Role); m.Entry == "" && (role == Staff || role == Organiser) {
		return role
	}
	return Entrant
}

// findHolders finds the account of each row, or describes a new one. A roster leaves that an entry of its own, for other contests.
func (i *importer) findHolders(isRoster bool) error {
	lines, alike := map[string]int{}, map[string]string{}
	for _, a := range i.existing {
		alike[identity.Letters(a.Name)] = a.Name
	}
	for _, m := range i.rows {
		account, err := i.holderOf(m, isRoster)
		if err == nil && lines[account.FoldedName] > 0 {
			err = fmt.Errorf("%q and the student on line %d are names of one account, %q; remove one row", m.Student, lines[account.FoldedName], account.Name)
		}
		if err != nil {
			return refuse(cmp.Or(errors.Unwrap(err), ErrConflict), "%s:%d: %v", i.file, m.Line, err)
		}
		if other := alike[identity.Letters(account.Name)]; account.ID == 0 && other != "" {
			i.note("%s gets an account beside that of %s. If they are one student, rename the account instead.", account.Name, other)
		}
		i.holders, lines[account.FoldedName] = append(i.holders, account), m.Line
	}
	return nil
}

func (i *importer) holderOf(m course.Member, isRoster bool) (record.Account, error) {
	if m.Entry != "" {
		if _, err := tidyName(m.Entry); err != nil {
			return record.Account{}, err
		}
	}
	account := i.names.accounts[loginName(m.Student)]
	if byLogin := i.names.accounts[loginName(m.Login)]; byLogin.ID != 0 && !byLogin.SignedUp && account.FoldedName != loginName(m.Student) {
		account = byLogin // The name is nobody's, or was a namesake's.
	}
	switch namesake := i.names.accounts[loginName(m.Shared)]; {
	case namesake.ID != 0 && namesake.FoldedName == loginName(m.Shared) && !namesake.SignedUp:
		return account, fmt.Errorf("several students are named %q, and one has an account; rename that to its holder's login, which on this line is %q", m.Shared, m.Login)
	case account.SignedUp:
		return account, fmt.Errorf("someone has signed up as %q, which proves nothing; if that is this student, verify the account, and otherwise list the student by login or e-mail address", m.Student)
	case account.ID != 0 && m.Role != "" && Role(account.Role) != roleOf(m):
		return account, fmt.Errorf("there is already an account named %q, with the role %s", account.Name, account.Role)
	case account.ID != 0 && Role(account.Role) != roleOf(m):
		i.note("%s is on the list, but has an account with the role %s, which cannot submit.", m.Student, account.Role)
	}
	if identity.Fold(m.Entry) != identity.Fold(account.Entry) {
		if err := i.names.checkNoStrangers(m.Entry); err != nil {
			return account, err
		}
	}
	if account.ID != 0 {
		i.Kept++
		return account, nil
	}
	own := m.Entry
	if isRoster {
		own = ""
	}
	account, err := i.registry.newAccount(i.names, m.Student, roleOf(m), own)
	if err != nil {
		return account, err
	}
	account.Disabled = m.Disabled
	i.names.add(account)
	i.added = append(i.added, account)
	return account, i.names.checkNoStrangers(account.Entry)
}

// planOwnEntries is for a list that is no contest's roster. In a contest, which may be nil, the roster still overrules it.
func (i *importer) planOwnEntries(f *folder) error {
	entryOf := func(a record.Account) string { return a.Entry }
	if f != nil {
		seating, err := f.seating()
		if err != nil {
			return err
		}
		entryOf = func(a record.Account) string { return seating.Of(a).Entry }
	}
	for _, a := range i.added {
		i.Added = append(i.Added, Move{Name: a.Name, To: entryOf(a)})
	}
	members := map[string]int{}
	for row, a := range i.holders {
		wanted := i.rows[row].Entry
		members[identity.Fold(wanted)]++
		if a.ID == 0 || Role(a.Role) != Entrant || wanted == "" {
			continue
		}
		from := entryOf(a)
		a.Entry, _ = i.names.entryName(wanted) // holderOf has checked it.
		a.Rostered, a.KeepsEntry = "", false
		if to := entryOf(a); to != from {
			i.names.add(a)
			i.edited, i.Moved = append(i.edited, a), append(i.Moved, Move{a.Name, from, to})
		}
	}
	if i.Moved != nil {
		i.note("Whatever was submitted or granted to an entry stays with that entry.")
	}
	delete(members, "")
	if f == nil && slices.ContainsFunc(slices.Collect(maps.Values(members)), func(n int) bool { return n > 1 }) {
		i.note("These groups hold in every contest that has no roster, where a group gets one grade. For one grade each, import the list as a contest's roster.")
	}
	return nil
}

// planRoster is for a list that goes into a contest's roster.
func (i *importer) planRoster(e *engine.Engine, replace bool) error {
	f := e.Folder()
	name, saved, err := f.Saved(engine.RosterList)
	if err != nil {
		return refuse(ErrConflict, "%v", err)
	}
	saved = decode(saved, f.Settings.Encoding)
	roster, before, err := seatingBy(e, name, saved)
	if err != nil {
		return err
	}
	i.alignRows(roster, before, replace)
	granted, err := grantedEntries(e)
	if err != nil {
		return err
	}
	var after *engine.Seating
	for again := true; again; again = i.keepNames(before, after, granted) {
		updated, err := i.update(name, saved)
		if err != nil {
			return err
		}
		if _, after, err = seatingBy(e, cmp.Or(name, i.file), updated); err != nil {
			return err
		}
		i.Rewrites = !bytes.Equal(updated, saved)
		i.compare(before, after, granted)
	}
	for n, a := range i.added {
		entry := after.Of(a).Entry
		i.Added, i.added[n].Rostered = append(i.Added, Move{Name: a.Name, To: entry}), i.registry.rostered(entry)
	}
	i.noteWhatStays(before, after, granted)
	return nil
}

// seatingBy reads a roster, which may be nil.
func seatingBy(e *engine.Engine, name string, data []byte) (roster []course.Member, _ *engine.Seating, err error) {
	if data != nil {
		if roster, err = course.ReadRoster(name, data); err != nil {
			return nil, nil, refuse(ErrConflict, "the contest's roster must be mended first: %v", err)
		}
	}
	seating, err := e.Seating(roster)
	return roster, seating, err
}

// grantedEntries returns the folded names of those that have an extension, or settings of their own.
func grantedEntries(e *engine.Engine) (map[string]bool, error) {
	granted := map[string]bool{}
	settings := e.Folder().Settings
	for name := range settings.Entries {
		granted[identity.Fold(name)] = true
	}
	extensions, err := e.DB().Extensions()
	for _, x := range extensions {
		granted[identity.Fold(x.Entry)] = true
	}
	return granted, err
}

// alignRows has the list call each student as the roster does, which marks rely on, and finds whom it leaves out.
func (i *importer) alignRows(roster []course.Member, before *engine.Seating, replace bool) {
	groups, listed := map[string]bool{}, map[int]bool{}
	for _, m := range slices.Concat(roster, i.rows) {
		groups[identity.Fold(m.Entry)] = m.Entry != ""
	}
	for row, a := range i.holders {
		m := &i.rows[row]
		if at, found := before.Row(a); found {
			m.Student, listed[at] = roster[at].Student, true
		} else {
			m.Student = a.Name
		}
		if !m.Unstated && m.Entry == "" && groups[identity.Fold(a.Entry)] && identity.Fold(a.Entry) != a.FoldedName {
			m.Entry = a.Name // Its own entry is the group that it leaves.
		}
	}
	for at, m := range roster {
		if !listed[at] {
			if i.Absent++; replace {
				i.drop = append(i.drop, m.Student)
			}
		}
	}
}

// compare finds who is moved and dropped. Leaving an entry of one's own that was never used is no move.
func (i *importer) compare(before, after *engine.Seating, granted map[string]bool) {
	i.Moved, i.Dropped, i.edited = nil, nil, nil
	imported := map[int64]bool{}
	for _, a := range i.holders {
		imported[a.ID] = true
	}
	for _, student := range i.drop {
		i.Dropped = append(i.Dropped, Move{Name: student, From: before.Listed(student)})
	}
	for _, a := range i.existing {
		was := before.Of(a)
		a.KeepsEntry = a.KeepsEntry && !imported[a.ID]
		is := after.Of(a)
		if is.Entry != was.Entry && !i.registry.IsSite() {
			a.Rostered = is.Entry
			i.edited = append(i.edited, a)
		}
		unused := was.Student == "" && i.registry.site != "" && before.Submissions(was.Entry) == 0 && !granted[identity.Fold(was.Entry)]
		switch {
		case Role(a.Role) != Entrant || was.Entry == is.Entry || was.Entry == "" || unused:
		case is.Entry != "":
			i.Moved = append(i.Moved, Move{a.Name, was.Entry, is.Entry})
		case was.Student == "":
			i.Dropped = append(i.Dropped, Move{Name: a.Name, From: was.Entry})
		}
	}
}

// keepNames undoes the moves that only rename an entry, if that would leave its submissions or its
// extension behind. It reports whether there were any.
func (i *importer) keepNames(before, after *engine.Seating, granted map[string]bool) (found bool) {
	members := func(g *engine.Seating) map[string][]string {
		names := map[string][]string{}
		for _, a := range i.existing {
			if a.KeepsEntry = a.KeepsEntry && g == before; Role(a.Role) == Entrant {
				names[g.Of(a).Entry] = append(names[g.Of(a).Entry], a.Name)
			}
		}
		return names
	}
	was, is := members(before), members(after)
	for _, m := range i.Moved {
		atStake := before.Submissions(m.From) > 0 || granted[identity.Fold(m.From)]
		isNew := before.Submissions(m.To) == 0 && was[m.To] == nil && !granted[identity.Fold(m.To)]
		if !atStake || !isNew || is[m.From] != nil || !slices.Equal(was[m.From], is[m.To]) || m.Name != was[m.From][0] {
			continue
		}
		renamed := false
		for row := range i.rows {
			if r := &i.rows[row]; !r.Unstated && after.Of(i.holders[row]).Entry == m.To && r.Entry != m.From {
				r.Entry, renamed = m.From, true
			}
		}
		if renamed {
			found = true
			i.note("The entry %s keeps its name, and is not called %s, so that its students keep what it has submitted or been granted.", m.From, m.To)
		}
	}
	return found
}

// noteWhatStays says what those who move leave behind, and what they come to share.
func (i *importer) noteWhatStays(before, after *engine.Seating, granted map[string]bool) {
	held := map[string]bool{}
	for _, a := range slices.Concat(i.added, i.existing) {
		a.KeepsEntry = a.KeepsEntry && after.Of(a).Student == ""
		held[after.Of(a).Entry] = true
	}
	for _, m := range slices.Concat(i.Moved, i.Dropped) {
		if n := before.Submissions(m.From); n > 0 && held[m.From] {
			i.note("%s leaves %s, which keeps its %s.", m.Name, m.From, submissions(n))
		} else if n > 0 {
			i.note("%s leaves %s without a student: its %s will be kept, but count towards nobody's grade.", m.Name, m.From, submissions(n))
		}
		if granted[identity.Fold(m.From)] {
			i.note("%s has an extension or settings of its own, which do not follow %s.", m.From, m.Name)
		}
		if n := before.Submissions(m.To); n > 0 {
			i.note("%s will see the %s of %s, and share its grade.", m.Name, submissions(n), m.To)
		}
	}
}

func submissions(n int) string {
	if n == 1 {
		return "one submission"
	}
	return fmt.Sprint(n, " submissions")
}
