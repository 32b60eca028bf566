package engine

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// Accounts are those of one database, kept in memory for all the contests that
// share them. They are safe for concurrent use.
type Accounts struct {
	DB *store.Store

	mutex sync.Mutex
	list  *AccountList
}

// An AccountList is the accounts at one moment. It never changes.
type AccountList struct {
	All []record.Account // in order of name

	revision  int64
	byLetters func() map[string][]record.Account
	renamings func() score.Renamings
}

func newAccountList(all []record.Account, revision int64) *AccountList {
	return &AccountList{all, revision, sync.OnceValue(func() map[string][]record.Account {
		index := map[string][]record.Account{}
		for _, a := range all {
			letters := identity.Letters(a.Name)
			index[letters] = append(index[letters], a)
		}
		return index
	}), sync.OnceValue(func() score.Renamings { return renamingsOf(all) })}
}

// Renamings returns the entries that were renamed along with a site's account. A move to a group is no renaming.
func (l *AccountList) Renamings() score.Renamings { return l.renamings() }

func renamingsOf(all []record.Account) score.Renamings {
	renamed := score.Renamings{}
	for _, a := range all {
		isName := func(entry string) bool {
			return slices.ContainsFunc(a.Names(), func(name string) bool { return identity.Fold(name) == identity.Fold(entry) })
		}
		for _, f := range a.Former {
			if !f.Until.IsZero() && isName(f.Entry) && isName(a.Entry) {
				renamed[f.Entry] = a.Entry
			}
		}
	}
	for _, a := range all {
		delete(renamed, a.Entry) // It is still someone's.
	}
	return renamed
}

// Alike returns the accounts whose names differ from one at most in case, accents and punctuation.
func (l *AccountList) Alike(name string) []record.Account {
	return slices.Clone(l.byLetters()[identity.Letters(name)])
}

// Read returns all accounts that were stored before the call. While none changes, it is the same list.
func (a *Accounts) Read() (*AccountList, error) {
	revision, err := a.DB.AccountsRevision()
	if err != nil {
		return nil, err
	}
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.list == nil || a.list.revision < revision {
		all, err := a.DB.Accounts()
		if err != nil {
			return nil, err
		}
		a.list = newAccountList(all, revision)
	}
	return a.list, nil
}

// Accounts returns those that take part in the contest: its site's, or else its own.
func (e *Engine) Accounts() (*Accounts, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.openAccounts()
}

// openAccounts is Accounts for a caller that holds the mutex.
func (e *Engine) openAccounts() (*Accounts, error) {
	if given := e.folder.Options.Accounts; given != nil {
		return given, nil
	} else if e.siteAccounts != nil {
		return e.siteAccounts, nil
	}
	if e.ownAccounts == nil || e.ownAccounts.DB != e.db {
		site := contest.SiteOf(e.folder.Dir)
		if path := filepath.Join(site, DatabaseFile); site != "" && e.onDisk && disk.Exists(path) {
			db, err := store.Open(path)
			if err != nil {
				return nil, err
			}
			e.siteAccounts = &Accounts{DB: db}
			return e.siteAccounts, nil
		}
		e.ownAccounts = &Accounts{DB: e.db}
	}
	return e.ownAccounts, nil
}
