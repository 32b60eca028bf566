package live

import (
	"errors"
	"fmt"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Role says what an account may do.
type Role string

// The roles. An organiser may do all that staff may. Only entrants submit.
const (
	Entrant   Role = "entrant"
	Staff     Role = "staff"
	Organiser Role = "organiser"
)

// An Actor is on whose behalf a call is made. The zero value is an anonymous visitor;
// others come from BySession, ByToken and Operator. An entrant's is for calls of a
// contest once that has let it Enter. An Actor that is kept, as by a stream, stops
// working once its account is disabled, reset, edited or moved to another entry.
type Actor struct {
	id      int64
	account *record.Account // nil for a visitor and the Operator
	name    string
	role    Role
	viewer  *Actor // see ViewAs

	entry, student string // in the contest that it has entered
}

// Operator is whoever runs a command in the contest's folder, with an organiser's rights.
func Operator() Actor { return Actor{role: Organiser} }

func actorOf(a record.Account) Actor {
	return Actor{id: a.ID, account: &a, name: a.Name, role: Role(a.Role)}
}

// Name returns the account's name, or "" for a visitor.
func (a Actor) Name() string { return a.name }

// Is reports whether two Actors are of one account. One from ViewAs is not its holder.
func (a Actor) Is(other Actor) bool { return a.id != 0 && a.id == other.id && a.viewer == other.viewer }

// HasToken reports whether a token was the account's when the Actor was made.
func (a Actor) HasToken(token string) bool {
	return a.account != nil && sameSecret(hashToken(token), a.account.TokenHash)
}

// IsOutsider reports whether the account has entered a contest that is not for it. There it may do what a visitor may.
func (a Actor) IsOutsider() bool { return a.account != nil && a.role == "" }

// Role returns the account's role, or "" for a visitor and an outsider.
func (a Actor) Role() Role { return a.role }

// Entry returns the name of an entrant's entry in the contest that it has entered, or "" for anyone else.
func (a Actor) Entry() string { return a.entry }

// IsStaff reports whether the account is staff or an organiser.
func (a Actor) IsStaff() bool { return a.role == Staff || a.role == Organiser }

// MayOpen reports whether the account may read an entry's sources and system tests.
func (a Actor) MayOpen(entry string) bool { return audienceOf(a, entry) != engine.ForPublic }

func (a Actor) owns(entry string) bool { return a.role == Entrant && a.entry == entry }

// A permission says who may make a call at all.
type permission struct {
	granted func(Actor) bool
	holders string
}

var (
	anyone     = permission{func(Actor) bool { return true }, "anyone"}
	loggedIn   = permission{func(a Actor) bool { return a.id != 0 }, "someone with an account"}
	members    = permission{func(a Actor) bool { return a.role != "" }, "entrants and staff"}
	entrants   = permission{func(a Actor) bool { return a.role == Entrant }, "an entrant"}
	staff      = permission{Actor.IsStaff, "staff"}
	organisers = permission{func(a Actor) bool { return a.role == Organiser }, "an organiser"}
)

func audienceOf(who Actor, entry string) engine.Audience {
	switch {
	case who.IsStaff():
		return engine.ForStaff
	case who.owns(entry):
		return engine.ForOwner
	}
	return engine.ForPublic
}

// The reasons for a refusal, for errors.Is.
var (
	ErrUnauthenticated = errors.New("not logged in")       // or the credentials are wrong, or the login has ended
	ErrForbidden       = errors.New("forbidden")           // to this account, or to anyone for now
	ErrNotFound        = errors.New("not found")           // or it is another's, and hidden
	ErrInvalid         = errors.New("invalid")             // the request's own content is wrong
	ErrConflict        = errors.New("conflict")            // with the state of the contest, as a name that is taken
	ErrTooLarge        = errors.New("too large")           // an upload
	ErrTooOften        = errors.New("asked for too often") // see Refusal.RetryAfter
	ErrUnavailable     = errors.New("unavailable")         // while the machine has trouble
)

// A Refusal says why a request was refused, in words for the person who made it.
// Any other error is the judge's own failure, and its text is for the log alone.
type Refusal struct {
	Reason     error // one of the errors above
	Message    string
	RetryAfter time.Duration // for ErrTooOften
}

func (r *Refusal) Error() string { return r.Message }
func (r *Refusal) Unwrap() error { return r.Reason }

func refuse(reason error, format string, args ...any) error {
	return &Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

func tooOften(what string, wait time.Duration) error {
	wait = wait.Truncate(time.Second) + time.Second
	return &Refusal{ErrTooOften, fmt.Sprintf("%s; try again in %s", what, wait), wait}
}

// ErrOutsider refuses an account that a contest is not for.
var ErrOutsider = refuse(ErrForbidden, "this contest is not for your account; if it should be, ask the organiser to put you on its roster")

var (
	errNotStarted  = refuse(ErrForbidden, "the contest has not started yet")
	errUnpublished = refuse(ErrForbidden, "the final mazes and their results are not published yet")
)
