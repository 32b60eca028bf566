package live

import (
	"fmt"
	"path/filepath"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Takeover is what TakeOver did.
type Takeover struct {
	Accounts []Account `json:"accounts"`
	Kept     int       `json:"kept"`  // names that had an account already
	Notes    []string  `json:"notes"` // what the organiser should know, in sentences
}

// TakeOver copies the accounts of the contest in dir, which was served alone, with their passwords, tokens, roles and
// states. A name that has an account already keeps it. A group holds only in that contest. It is for the Operator.
func (a *Registry) TakeOver(dir string) (t Takeover, err error) {
	theirs, err := a.accountsIn(dir)
	if err != nil {
		return t, err
	}
	members := map[string]int{}
	for _, account := range theirs {
		members[account.Entry]++
	}
	var added []record.Account
	entryOf := a.entries()
	err = a.db.Commit(func(tx *store.Store) error {
		names, err := readNames(tx)
		if err != nil {
			return err
		}
		for _, account := range theirs {
			if own, taken := names.accounts[account.FoldedName]; taken {
				t.keep(own, account)
				continue
			}
			if _, held := names.holders[identity.Fold(account.Entry)]; account.Entry != "" && (held || members[account.Entry] > 1) {
				account.Entry = account.Name
			}
			if holder, held := names.holders[identity.Fold(account.Entry)]; held {
				return refuse(ErrConflict, "%s would share the entry %q with the account %q; give that account another entry first", account.Name, holder.Entry, holder.Name)
			}
			account.ID, account.KeepsEntry, account.Rostered, account.Former = 0, false, "", freeNames(names, account.Former)
			if err := tx.SaveAccount(&account); err != nil {
				return err
			}
			names.add(account)
			added, t.Accounts = append(added, account), append(t.Accounts, accountOf(account, entryOf(account)))
		}
		if t.Accounts == nil {
			return nil
		}
		return a.log(tx, Operator(), "import accounts", filepath.Base(dir), fmt.Sprint(len(t.Accounts), " accounts"))
	})
	if err == nil && a.site != "" && contest.SiteOf(dir) == a.site {
		a.visit(dir, func(f *folder) error { return t.noteOutsiders(f, added) }) // A contest that is faulty is for nobody.
	}
	return t, err
}

// noteOutsiders names the entrants whom the contest's roster shuts out, now that it is a site's.
func (t *Takeover) noteOutsiders(f *folder, added []record.Account) error {
	seating, err := f.seating()
	if err != nil {
		return err
	}
	for _, a := range added {
		if Role(a.Role) == Entrant && seating.Of(a).Entry == "" {
			t.Notes = append(t.Notes, fmt.Sprintf("%s is not on the contest's roster, and in a site cannot enter it without that.", a.Name))
		}
	}
	return nil
}

func (a *Registry) accountsIn(dir string) ([]record.Account, error) {
	path, err := contest.DatabasePath(dir)
	if err != nil {
		return nil, err
	} else if !disk.Exists(path) {
		return nil, refuse(ErrNotFound, "%s has no database, and so no accounts", dir)
	}
	if real, _ := disk.RealPath(dir); real == a.site || real == a.home && a.site == "" {
		return nil, refuse(ErrInvalid, "the accounts of %s are these already; name the site with --dir", dir)
	}
	db, err := store.Open(path)
	if err != nil {
		return nil, err
	}
	defer db.Close()
	accounts, err := db.Accounts()
	if err == nil && accounts == nil {
		err = refuse(ErrNotFound, "%s has no accounts of its own", dir)
	}
	return accounts, err
}

// keep counts an account whose name is taken, and says where that may be by someone else.
func (t *Takeover) keep(own, theirs record.Account) {
	t.Kept++
	switch {
	case own.Created.Equal(theirs.Created): // It was taken over before.
	case own.SignedUp:
		t.Notes = append(t.Notes, fmt.Sprintf("%s was left out: someone else may have signed up under that name here. If it is the same person, verify the account.", theirs.Name))
	default:
		t.Notes = append(t.Notes, fmt.Sprintf("%s has an account here already, which keeps its password, token and role.", theirs.Name))
	}
}

// freeNames returns those of an account's former names that no other has a claim to.
func freeNames(names *names, former []record.FormerAccount) (free []record.FormerAccount) {
	for _, f := range former {
		if _, taken := names.accounts[loginName(f.Name)]; !taken {
			free = append(free, record.FormerAccount{Name: f.Name})
		}
	}
	return free
}
