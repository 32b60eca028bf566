package live

import (
	"crypto/rand"
	"path/filepath"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Registry holds the accounts of a site, or of a contest that is served
// alone, and logs what is done to them. It is safe for concurrent use.
type Registry struct {
	db       *store.Store
	accounts *engine.Accounts
	now      func() time.Time
	signup   func() (contest.Site, error) // the settings in force
	close    func() error
	sessions sessions

	site    string         // the site's folder, or "" for a contest that is served alone
	home    string         // the folder of the contest that calls are about, or "" for a whole site
	options engine.Options // for the contests

	setupKey string // the secret of the link that makes the first organiser

	logins, loginsByAddress, tokens, signups, secrets *limiter

	importing sync.Mutex // is held while rosters and accounts are changed together

	mutex    sync.Mutex
	folders  map[string]*folder // by path
	versions map[int64]int      // the newest known of each account
	noted    *engine.AccountList
}

// OpenRegistry opens the accounts of the site or the contest in dir, which another process may be serving.
// Those of a contest in a site are the site's. Unless it is to create one, it leaves no
// database in a folder that has none, and finds no accounts there.
func OpenRegistry(dir string, options engine.Options, create bool) (*Registry, error) {
	if _, err := contest.DatabasePath(dir); err != nil {
		return nil, err
	}
	real, err := disk.RealPath(dir)
	if err != nil {
		return nil, err
	} else if contest.IsSite(dir) {
		return openSiteRegistry(real, "", options, create)
	} else if site := contest.SiteOf(dir); site != "" {
		return openSiteRegistry(site, real, options, create)
	}
	e, err := engine.Open(dir, options)
	if err != nil {
		return nil, err
	}
	if create {
		err = e.Create()
	}
	var a *Registry
	if err == nil {
		a, err = loneRegistry(e)
	}
	if err != nil {
		e.Close()
		return nil, err
	}
	a.close = e.Close
	return a, nil
}

func openSiteRegistry(site, home string, options engine.Options, create bool) (*Registry, error) {
	path, open := filepath.Join(site, engine.DatabaseFile), store.Open
	if !create && !disk.Exists(path) {
		open = func(string) (*store.Store, error) { return store.OpenMemory() }
	}
	db, err := open(path)
	if err != nil {
		return nil, err
	}
	a := newRegistry(&engine.Accounts{DB: db})
	a.site, a.home, a.options, a.close = site, home, options, db.Close
	a.options.Accounts = a.accounts
	a.signup = func() (contest.Site, error) { return contest.LoadSite(site) }
	return a, nil
}

// loneRegistry returns the accounts of a contest that is in no site. Closing them leaves its engine open.
func loneRegistry(e *engine.Engine) (*Registry, error) {
	accounts, err := e.Accounts()
	if err != nil {
		return nil, err
	}
	a := newRegistry(accounts)
	a.home, a.now, a.close = e.Folder().Dir, e.Now, func() error { return nil }
	a.folder(a.home).engine = e
	a.signup = func() (contest.Site, error) {
		live := e.Folder().Settings.Live
		return contest.Site{Signup: live.Signup, SignupCode: live.SignupCode}, nil
	}
	return a, nil
}

func newRegistry(accounts *engine.Accounts) *Registry {
	// A whole class may sit behind one address.
	return &Registry{db: accounts.DB, accounts: accounts, now: time.Now, setupKey: rand.Text(), folders: map[string]*folder{}, versions: map[int64]int{},
		sessions:        sessions{db: accounts.DB, unstored: map[string]session{}},
		logins:          newLimiter(10, 30*time.Second, "too many wrong passwords for this account"),
		loginsByAddress: newLimiter(100, time.Second, "too many wrong passwords from this address"),
		tokens:          newLimiter(100, time.Second, "too many wrong tokens from this address"),
		secrets:         newLimiter(100, 10*time.Second, "too many logins or new tokens for this account"),
		signups:         newLimiter(100, 30*time.Second, "too many sign-ups from this address"),
	}
}

// Close releases the accounts. Their contests must be closed first.
func (a *Registry) Close() error { return a.close() }

// keepUp stores the logins that are only in memory, and takes note of what other
// processes did to accounts. A server calls it every engine.PollInterval, from one goroutine.
func (a *Registry) keepUp() {
	a.sessions.store()
	if list, err := a.accounts.Read(); err == nil && list != a.noted { // A failure is met again by the next request.
		a.noted = list
		a.note(list.All...)
	}
}

// versionOf returns a number that grows with each change that ends an account's Actors.
func versionOf(a record.Account) int { return a.Generation + len(a.Former) }

// note ends the Actors of these accounts' earlier versions.
func (a *Registry) note(accounts ...record.Account) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	for _, account := range accounts {
		a.versions[account.ID] = max(a.versions[account.ID], versionOf(account))
	}
}

var errLoginEnded = refuse(ErrUnauthenticated, "this login has ended; log in again")

// authorise is the first step of every call that takes an Actor.
func (a *Registry) authorise(who Actor, p permission) error {
	a.mutex.Lock()
	ended := who.account != nil && a.versions[who.id] > versionOf(*who.account)
	a.mutex.Unlock()
	switch {
	case ended:
		return errLoginEnded
	case p.granted(who) && who.viewer != nil:
		return a.authorise(*who.viewer, staff)
	case p.granted(who):
		return nil
	case who.IsOutsider():
		return ErrOutsider
	case who.role == "":
		return refuse(ErrUnauthenticated, "log in first")
	}
	return refuse(ErrForbidden, "only %s can do that", p.holders)
}

// An AuditEntry is one line of the log of what staff did.
type AuditEntry = record.AuditEntry

// AuditLog returns the log of what staff did to accounts, oldest first. For a contest that is served alone, that is its whole log. It is for staff.
func (a *Registry) AuditLog(who Actor) ([]AuditEntry, error) {
	if err := a.authorise(who, staff); err != nil {
		return nil, err
	}
	return a.db.AuditLog()
}

// log records an act, in the transaction that carries it out.
func (a *Registry) log(tx *store.Store, who Actor, action, subject, detail string) error {
	return tx.AddAuditEntry(AuditEntry{Time: a.now(), Account: who.name, Action: action, Subject: subject, Detail: detail})
}

// Backup copies a database to a new file, while it is in use: the contest's, or for a whole site that of its accounts. It is for organisers.
func (a *Registry) Backup(who Actor, path string) error {
	if err := a.authorise(who, organisers); err != nil {
		return err
	} else if a.home == "" {
		return a.db.Backup(path)
	}
	return a.visit(a.home, func(f *folder) error {
		if !f.engine.OnDisk() {
			return refuse(ErrNotFound, "%s has no database, so there is nothing to back up", a.home)
		}
		return f.engine.DB().Backup(path)
	})
}
