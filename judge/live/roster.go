package live

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Roster is a list of students that is to be imported.
type Roster struct {
	File string // its name, for messages
	Data []byte
	// Contest is the one of Contests whose roster it is. With "" it is that of the contest which
	// calls are about; for a whole site it is no contest's, and gives the accounts their own entries.
	Contest string
	// Replace takes those whom it leaves out off the contest's roster.
	Replace bool
}

// ErrNeedsConsent refuses an import whose Changes are not those that were agreed to.
var ErrNeedsConsent = refuse(ErrConflict, "the import would not change what was shown; look at the changes again")

// PreviewRoster returns what ImportRoster would change. It is for organisers.
func (a *Registry) PreviewRoster(who Actor, r Roster) (changes Changes, err error) {
	err = a.withPlan(who, r, func(_ *folder, p *importPlan) error {
		changes = p.Changes
		return nil
	})
	return changes, err
}

// ImportRoster writes a list's students into the contest's roster, and makes an account for each who has none. A list
// of accounts keeps its roles and states, and is no roster. Agreed is the Digest of the preview. It is for organisers.
func (a *Registry) ImportRoster(ctx context.Context, who Actor, r Roster, agreed string) (made []Credentials, err error) {
	err = a.withPlan(who, r, func(f *folder, p *importPlan) error {
		if p.Digest() != agreed {
			return ErrNeedsConsent
		} else if p.IsEmpty() {
			return nil
		}
		// Should the accounts fail, the same import makes them, and no password has been lost.
		if p.Rewrites {
			if err := f.rewriteRoster(ctx, p.update); err != nil {
				return err
			}
		}
		return a.db.Commit(func(tx *store.Store) (err error) {
			if made, err = a.saveImported(tx, p); err != nil {
				return err
			}
			detail := fmt.Sprintf("%d new accounts, %d moved, %d taken off", len(made), len(p.Moved), len(p.Dropped))
			return a.log(tx, who, "import roster", filepath.Join(r.Contest, filepath.Base(r.File)), detail)
		})
	})
	if err != nil {
		return nil, err
	}
	return made, nil
}

func (a *Registry) saveImported(tx *store.Store, p *importPlan) (made []Credentials, err error) {
	names, err := readNames(tx)
	if err != nil {
		return nil, err
	}
	for i, account := range p.added {
		if _, err := names.accountName(account.Name, 0); err != nil { // Someone has just signed up.
			return nil, err
		}
		made = append(made, withNewSecrets(&account, p.Added[i].To))
		if err := tx.SaveAccount(&account); err != nil {
			return nil, err
		}
	}
	for _, moved := range p.edited {
		account := names.accounts[moved.FoldedName]
		account.Former = append(account.Former, a.former(account))
		account.Entry, account.Rostered, account.KeepsEntry = moved.Entry, moved.Rostered, moved.KeepsEntry
		if err := tx.SaveAccount(&account); err != nil {
			return nil, err
		}
	}
	return made, nil
}

// withPlan works out an import, and calls use while no other can be made. The folder is nil if it is for no contest.
func (a *Registry) withPlan(who Actor, r Roster, use func(*folder, *importPlan) error) error {
	if err := a.authorise(who, organisers); err != nil {
		return err
	}
	dir, err := a.pathOf(r.Contest)
	if err != nil {
		return err
	}
	a.importing.Lock()
	defer a.importing.Unlock()
	plan := func(f *folder) error {
		p, err := a.planImport(f, r)
		if err != nil {
			return err
		}
		return use(f, p)
	}
	if dir == "" {
		return plan(nil)
	}
	return a.visit(dir, plan)
}

// rewriteRoster changes the contest's roster, and puts that in force. Change is given the file's name and its text in UTF-8.
func (f *folder) rewriteRoster(ctx context.Context, change func(name string, saved []byte) ([]byte, error)) error {
	settings := f.engine.Folder().Settings
	decoded := func(saved []byte) ([]byte, error) { return change(settings.Roster, decode(saved, settings.Encoding)) }
	nothingElse := func(*store.Store) error { return nil }
	if f.contest != nil {
		return f.contest.rewrite(ctx, engine.RosterList, decoded, nothingElse)
	} else if err := f.engine.Rewrite(ctx, engine.RosterList, decoded, nothingElse); err != nil {
		return refuse(ErrConflict, "nothing was changed: %v", err)
	}
	return nil
}

// rostered returns what an account remembers of the entry that a roster gives it. In a site it has many, and remembers none.
func (a *Registry) rostered(entry string) string {
	if a.IsSite() {
		return ""
	}
	return entry
}

// decode is text.Decode for a file that may not exist.
func decode(data []byte, encoding string) []byte {
	if data == nil {
		return nil
	}
	return text.Decode(data, encoding)
}

// moveInRoster gives an account its own entry in the roster of the contest that calls are about, if that lists it.
func (a *Registry) moveInRoster(ctx context.Context, account record.Account) (listed bool, err error) {
	if a.home == "" {
		return false, nil
	}
	err = a.visit(a.home, func(f *folder) error {
		seating, err := f.seating()
		if err != nil {
			return err
		}
		student := seating.Of(account).Student
		if listed = student != ""; !listed || seating.Listed(student) == seating.EntryNamed(account.Entry) {
			return nil
		}
		return f.rewriteRoster(ctx, func(name string, saved []byte) ([]byte, error) {
			return course.UpdateRoster(name, saved, []course.Member{{Student: student, Entry: account.Entry}}, nil)
		})
	})
	return listed, err
}

// checkOneRow refuses a new name under which some roster lists another student, as well as this one.
func (a *Registry) checkOneRow(before, after record.Account) error {
	if before.FoldedName == after.FoldedName {
		return nil
	}
	dirs, err := a.contestPaths()
	if err != nil {
		return err
	}
	for _, dir := range dirs {
		var was, is string
		a.visit(dir, func(f *folder) error { // A contest that is faulty has no students.
			seating, err := f.seating()
			if err == nil {
				was, is = seating.Of(before).Student, seating.Of(after).Student
			}
			return err
		})
		if was != "" && was != is {
			return refuse(ErrConflict, "the roster of %s lists both %q and %q, so the account would get another student's grade", filepath.Base(dir), was, is)
		}
	}
	return nil
}
