package live

import (
	"errors"
	"maps"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// sessions are the logins, by the hashes of their secrets. While the database cannot be
// written, those that begin or end are kept in memory, so that people can still log in and out.
type sessions struct {
	db *store.Store

	mutex    sync.Mutex
	unstored map[string]session
}

// A session that has been ended is zero.
type session struct {
	account        *record.Account
	began, expires time.Time
}

// maxUnstored bounds the memory that a long outage takes.
const maxUnstored = 20_000

func (s *sessions) set(hash string, to session) error {
	s.mutex.Lock()
	_, waits := s.unstored[hash]
	if waits { // It must not overtake what store may be writing.
		s.unstored[hash] = to
	}
	s.mutex.Unlock()
	if waits {
		return nil
	}
	err := s.write(hash, to)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if !errors.Is(err, store.ErrUnwritable) || len(s.unstored) >= maxUnstored {
		return err
	}
	s.unstored[hash] = to
	return nil
}

func (s *sessions) write(hash string, to session) error {
	if to.account == nil {
		return s.db.RemoveSession(hash)
	}
	return s.db.AddSession(hash, *to.account, to.began, to.expires)
}

// store writes what is only in memory, as far as it can. It is for one goroutine.
func (s *sessions) store() {
	s.mutex.Lock()
	waiting := maps.Clone(s.unstored)
	s.mutex.Unlock()
	for hash, to := range waiting {
		if s.write(hash, to) != nil {
			return
		}
		s.mutex.Lock()
		if s.unstored[hash] == to {
			delete(s.unstored, hash)
		}
		s.mutex.Unlock()
	}
}

// account returns whose a session is. Its ID is 0 if the session has ended.
func (s *sessions) account(hash string, now time.Time) (record.Account, error) {
	s.mutex.Lock()
	kept, waits := s.unstored[hash]
	s.mutex.Unlock()
	if !waits {
		return s.db.SessionAccount(hash, now)
	} else if kept.account == nil {
		return record.Account{}, nil
	}
	account, err := s.db.Account(kept.account.FoldedName)
	if !now.Before(kept.expires) || account.ID != kept.account.ID || account.Generation != kept.account.Generation {
		return record.Account{}, err
	}
	return account, err
}

// holds reports whether an account has a login that is not stored yet.
func (s *sessions) holds(accountID int64) bool {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	for _, kept := range s.unstored {
		if kept.account != nil && kept.account.ID == accountID {
			return true
		}
	}
	return false
}
