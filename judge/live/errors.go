package live

import (
	"errors"
	"fmt"
	"time"
)

// The reasons for a refusal, for errors.Is.
var (
	ErrUnauthenticated = errors.New("not logged in")       // or the credentials are wrong, or the login has ended
	ErrForbidden       = errors.New("forbidden")           // to this account, or to anyone for now
	ErrNotFound        = errors.New("not found")           // or it is another's, and hidden
	ErrInvalid         = errors.New("invalid")             // the request's own content is wrong
	ErrConflict        = errors.New("conflict")            // with the state of the contest, as a name that is taken
	ErrTooLarge        = errors.New("too large")           // an upload
	ErrTooOften        = errors.New("asked for too often") // see Refusal.RetryAfter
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

var (
	errNotStarted  = refuse(ErrForbidden, "the contest has not started yet")
	errUnpublished = refuse(ErrForbidden, "the final mazes and their results are not published yet")
)
