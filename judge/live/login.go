package live

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Session is a login to the site.
type Session struct {
	Secret  string // for the cookie; only its hash is kept
	Expires time.Time
	Actor   Actor
}

const sessionLife = 30 * 24 * time.Hour

// LogIn checks a password and begins a session. Wrong passwords are limited for
// each address, which is the client's without its port.
func (a *Registry) LogIn(ctx context.Context, name, password, address string) (Session, error) {
	account, err := a.checkPassword(ctx, name, password, address)
	if err != nil {
		return Session{}, err
	}
	return a.newSession(account)
}

func (a *Registry) checkPassword(ctx context.Context, name, password, address string) (record.Account, error) {
	// The limit for an account is by address too, or anyone could lock its holder out.
	key := hashToken(address + " " + identity.Letters(name))
	if err := a.loginsByAddress.take(address, a.now()); err != nil {
		return record.Account{}, err
	}
	if err := a.logins.take(key, a.now()); err != nil {
		a.loginsByAddress.giveBack(address, a.now())
		return record.Account{}, err
	}
	account, err := a.find(name, func(account record.Account) (bool, error) {
		return passwordMatches(ctx, password, account.PasswordHash)
	})
	switch {
	case err != nil:
		return record.Account{}, err
	case account.ID == 0:
		return record.Account{}, refuse(ErrUnauthenticated, "the name or the password is wrong")
	case account.Disabled:
		return record.Account{}, errDisabled
	}
	a.loginsByAddress.giveBack(address, a.now())
	a.logins.giveBack(key, a.now())
	return account, nil
}

// find returns the account that has a name and whose secret fits, or else one whose ID is 0.
// Accents and punctuation may be left out; the secret tells apart accounts that differ only in those.
func (a *Registry) find(name string, fits func(record.Account) (bool, error)) (record.Account, error) {
	exact, err := a.db.Account(loginName(name))
	if err != nil {
		return record.Account{}, err
	}
	if exact.ID != 0 {
		if ok, err := fits(exact); ok || err != nil {
			return exact, err
		}
	}
	list, err := a.accounts.Read()
	if err != nil {
		return record.Account{}, err
	}
	alike := slices.DeleteFunc(list.Alike(name), func(other record.Account) bool { return other.ID == exact.ID })
	if exact.ID == 0 && len(alike) == 0 {
		alike = append(alike, exact) // It takes as long to fail as one that exists.
	}
	for _, account := range alike {
		if ok, err := fits(account); ok || err != nil {
			return account, err
		}
	}
	return record.Account{}, nil
}

var errDisabled = refuse(ErrUnauthenticated, "this account is disabled; ask the organiser")

func (a *Registry) newSession(account record.Account) (Session, error) {
	if err := a.secrets.take(fmt.Sprint(account.ID), a.now()); err != nil {
		return Session{}, err
	}
	s := Session{rand.Text(), a.now().Add(sessionLife), actorOf(account)}
	return s, a.sessions.set(hashToken(s.Secret), session{&account, a.now(), s.Expires})
}

// LogOut ends a session.
func (a *Registry) LogOut(secret string) error { return a.sessions.set(hashToken(secret), session{}) }

// BySession returns who has a session. It asks the database, so call it for every request.
func (a *Registry) BySession(secret string) (Actor, error) {
	account, err := a.sessions.account(hashToken(secret), a.now())
	if err != nil {
		return Actor{}, err
	} else if account.ID == 0 || account.Disabled {
		return Actor{}, errLoginEnded
	}
	return actorOf(account), nil
}

// ByToken returns who has a name and a token. It asks the database, so call it for every request.
// Wrong tokens are limited for each address. A right one is never refused, since
// nobody can guess it, and a whole class may share the address.
func (a *Registry) ByToken(name, token, address string) (Actor, error) {
	account, err := a.find(name, func(account record.Account) (bool, error) {
		return sameSecret(hashToken(token), account.TokenHash), nil
	})
	switch {
	case err != nil:
		return Actor{}, err
	case account.ID == 0:
		return Actor{}, cmp.Or(a.tokens.take(address, a.now()), refuse(ErrUnauthenticated, "the name or the token is wrong; the API takes the token, not the password"))
	case account.Disabled:
		return Actor{}, errDisabled
	case account.Unused:
		a.db.NoteUse(account.ID) // If the database cannot be written, the next request tries again.
	}
	return actorOf(account), nil
}

// NewToken replaces the token of one's own account.
func (a *Registry) NewToken(who Actor) (string, error) {
	if err := cmp.Or(a.authorise(who, loggedIn), who.MayAct()); err != nil {
		return "", err
	}
	if err := a.secrets.take(fmt.Sprint(who.id), a.now()); err != nil {
		return "", err
	}
	token := rand.Text()
	_, err := a.changeOwn(who, func(account *record.Account) { account.TokenHash = hashToken(token) })
	return token, err
}

// ChangePassword replaces the password of one's own account, ends all its
// logins, and returns a new one. The address is the client's, as in LogIn.
func (a *Registry) ChangePassword(ctx context.Context, who Actor, old, password, address string) (Session, error) {
	if err := cmp.Or(a.authorise(who, loggedIn), who.MayAct()); err != nil {
		return Session{}, err
	}
	checked, err := a.checkPassword(ctx, who.name, old, address)
	if errors.Is(err, ErrUnauthenticated) || err == nil && checked.ID != who.id {
		return Session{}, refuse(ErrInvalid, "the present password is wrong")
	} else if err != nil {
		return Session{}, err
	}
	hash, err := hashChosenPassword(ctx, password)
	if err != nil {
		return Session{}, err
	}
	account, err := a.changeOwn(who, func(account *record.Account) {
		account.PasswordHash = hash
		account.Generation++
	})
	if err != nil {
		return Session{}, err
	}
	a.note(account)
	return a.newSession(account)
}

func (a *Registry) changeOwn(who Actor, change func(*record.Account)) (account record.Account, err error) {
	err = a.db.Commit(func(tx *store.Store) (err error) {
		account, err = tx.Account(loginName(who.name))
		if err != nil {
			return err
		} else if account.ID != who.id || versionOf(account) != versionOf(*who.account) {
			return errLoginEnded
		}
		change(&account)
		return tx.SaveAccount(&account)
	})
	return account, err
}

// SignUp makes an entrant's account, with a new entry of the same name, and logs
// it in. It has no token until NewToken. The address is as in LogIn.
func (a *Registry) SignUp(ctx context.Context, name, password, code, address string) (Session, error) {
	settings, err := a.signup()
	if err != nil {
		return Session{}, err
	} else if settings.Signup != contest.SignupOpen && settings.Signup != contest.SignupByCode {
		return Session{}, refuse(ErrForbidden, "signing up is closed; the organiser makes the accounts")
	}
	if err := a.signups.take(address, a.now()); err != nil {
		return Session{}, err
	}
	if settings.Signup == contest.SignupByCode && !sameSecret(strings.TrimSpace(code), strings.TrimSpace(settings.SignupCode)) {
		return Session{}, refuse(ErrForbidden, "the sign-up code is wrong")
	}
	used, err := a.namesInContests()
	if err != nil {
		return Session{}, err
	}
	return a.register(ctx, password, func(tx *store.Store) (record.Account, error) {
		names, err := readNames(tx)
		if err != nil {
			return record.Account{}, err
		}
		name, err := names.signupName(name, used)
		return record.Account{Name: name, Role: string(Entrant), Entry: name, SignedUp: true}, err
	})
}

// register stores the account that describe returns, with a password that its holder chose, and logs it in.
func (a *Registry) register(ctx context.Context, password string, describe func(*store.Store) (record.Account, error)) (Session, error) {
	hash, err := hashChosenPassword(ctx, password)
	if err != nil {
		return Session{}, err
	}
	var account record.Account
	err = a.db.Commit(func(tx *store.Store) (err error) {
		account, err = describe(tx)
		if err != nil {
			return err
		}
		account.FoldedName, account.PasswordHash, account.Created = loginName(account.Name), hash, a.now()
		return tx.SaveAccount(&account)
	})
	if err != nil {
		return Session{}, err
	}
	return a.newSession(account)
}

// SetupKey returns the secret of the link that makes the first organiser, or ""
// if there is an organiser. It is for the server's own terminal, and holds until the server stops.
func (a *Registry) SetupKey() (string, error) { return a.setupKeyIn(a.db) }

func (a *Registry) setupKeyIn(db *store.Store) (string, error) {
	accounts, err := db.Accounts()
	if err != nil || slices.ContainsFunc(accounts, func(account record.Account) bool { return Role(account.Role) == Organiser }) {
		return "", err
	}
	return a.setupKey, nil
}

// CheckSetupKey refuses a key that SetUp would refuse.
func (a *Registry) CheckSetupKey(key string) error { return a.checkSetupKey(a.db, key) }

func (a *Registry) checkSetupKey(db *store.Store, key string) error {
	valid, err := a.setupKeyIn(db)
	if err == nil && (valid == "" || !sameSecret(key, valid)) {
		return refuse(ErrNotFound, "this link has been used, or is from before the server last started")
	}
	return err
}

// SetUp makes the first organiser, for the holder of the SetupKey, and logs them in.
func (a *Registry) SetUp(ctx context.Context, key, name, password string) (Session, error) {
	if err := a.CheckSetupKey(key); err != nil {
		return Session{}, err
	}
	return a.register(ctx, password, func(tx *store.Store) (record.Account, error) {
		names, err := readNames(tx)
		if err != nil {
			return record.Account{}, err
		}
		if err := a.checkSetupKey(tx, key); err != nil {
			return record.Account{}, err
		}
		name, err := names.accountName(name, 0)
		if err == nil {
			err = a.log(tx, Actor{name: name}, "set up", name, "the first organiser")
		}
		return record.Account{Name: name, Role: string(Organiser)}, err
	})
}
