// Package refusal turns errors into what the site and the API tell a client.
package refusal

import (
	"errors"
	"fmt"
	"log/slog"
	"mime/multipart"
	"net/http"
	"os"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/store"
)

// The reasons that HTTP adds to those of package live.
var (
	ErrMethod  = errors.New("wrong method")
	errTooSlow = errors.New("too slow")
)

var statuses = map[error]int{
	live.ErrInvalid:         http.StatusBadRequest,
	live.ErrUnauthenticated: http.StatusUnauthorized,
	live.ErrForbidden:       http.StatusForbidden,
	live.ErrNotFound:        http.StatusNotFound,
	ErrMethod:               http.StatusMethodNotAllowed,
	errTooSlow:              http.StatusRequestTimeout,
	live.ErrConflict:        http.StatusConflict,
	live.ErrUnchanged:       http.StatusConflict,
	live.ErrTooLarge:        http.StatusRequestEntityTooLarge,
	live.ErrTooOften:        http.StatusTooManyRequests,
	live.ErrUnavailable:     http.StatusServiceUnavailable,
}

var errUnwritable = &live.Refusal{Reason: live.ErrUnavailable, RetryAfter: time.Minute,
	Message: "the server cannot store anything just now, so this was not received; send it again in a minute, and tell the organiser if it goes on"}

// New returns a *live.Refusal.
func New(reason error, format string, args ...any) error {
	return &live.Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// TooLarge refuses a body of more than some bytes. The room for encoding an upload is not mentioned.
func TooLarge(most int64) error {
	return New(live.ErrTooLarge, "that is too large: at most %s can be sent here", contest.FormatSize(min(most, live.MaxUploadBytes)))
}

// Unreadable refuses a request whose body could not be read or parsed.
func Unreadable(err error) error {
	limit, overLimit := errors.AsType[*http.MaxBytesError](err)
	switch {
	case overLimit:
		return TooLarge(limit.Limit)
	case errors.Is(err, multipart.ErrMessageTooLarge):
		return New(live.ErrTooLarge, "that is too many files; put them in one zip")
	case errors.Is(err, os.ErrDeadlineExceeded):
		return New(errTooSlow, "sending took too long, so nothing was received")
	}
	return New(live.ErrInvalid, "the request could not be read: %v", err)
}

// A Reply is an error as the client is told of it.
type Reply struct {
	Code    int    `json:"code"`
	Message string `json:"message"`
}

func (r *Reply) Error() string { return r.Message }

// Explain returns the reply to an error, and sets Retry-After if that applies.
// The text of the server's own failure goes only to the log.
func Explain(w http.ResponseWriter, r *http.Request, log *slog.Logger, err error) Reply {
	if errors.Is(err, store.ErrUnwritable) {
		err = errUnwritable
	}
	refusal, refused := errors.AsType[*live.Refusal](err)
	if !refused || statuses[refusal.Reason] == 0 {
		if r.Context().Err() == nil {
			log.Error("request failed", "path", r.URL.Path, "error", err)
		}
		return Reply{http.StatusInternalServerError, "the server failed, and the cause is in its log; try again, and tell the organiser if it goes on"}
	}
	if refusal.RetryAfter > 0 {
		w.Header().Set("Retry-After", fmt.Sprint(int(refusal.RetryAfter.Seconds())))
	}
	return Reply{statuses[refusal.Reason], refusal.Message}
}
