package site

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"

	"github.com/mazejudge/mazejudge/judge/live"
)

var (
	errTooSlow = errors.New("too slow")
	errNoPage  = refuse(live.ErrNotFound, "there is no page at this address; the link may be mistyped or out of date")
)

func refuse(reason error, format string, args ...any) error {
	return &live.Refusal{Reason: reason, Message: fmt.Sprintf(format, args...)}
}

// A problem is an error as the client is told of it.
type problem struct {
	Status  int    `json:"code"`
	Title   string `json:"-"`
	Message string `json:"message"`
}

var problems = map[error]problem{
	live.ErrInvalid:         {Status: http.StatusBadRequest, Title: "That did not work"},
	live.ErrUnauthenticated: {Status: http.StatusUnauthorized, Title: "You are not logged in"},
	live.ErrForbidden:       {Status: http.StatusForbidden, Title: "Not open to you"},
	live.ErrNotFound:        {Status: http.StatusNotFound, Title: "A dead end"},
	errTooSlow:              {Status: http.StatusRequestTimeout, Title: "The connection is too slow"},
	live.ErrConflict:        {Status: http.StatusConflict, Title: "That is not possible now"},
	live.ErrTooLarge:        {Status: http.StatusRequestEntityTooLarge, Title: "Too large"},
	live.ErrTooOften:        {Status: http.StatusTooManyRequests, Title: "Please wait a little"},
}

// explain turns an error into a problem, and sets Retry-After if that applies.
// The text of the server's own failure goes only to the log.
func (s *Site) explain(r *request, err error) problem {
	refusal, refused := errors.AsType[*live.Refusal](err)
	if !refused || problems[refusal.Reason].Status == 0 {
		if r.Context().Err() == nil {
			s.Log.Error("request failed", "path", r.URL.Path, "error", err)
		}
		return problem{http.StatusInternalServerError, "Something went wrong on our side",
			"the cause is in the server's log; try again, and tell the organiser if it goes on"}
	}
	if refusal.RetryAfter > 0 {
		r.w.Header().Set("Retry-After", fmt.Sprint(int(refusal.RetryAfter.Seconds())))
	}
	p := problems[refusal.Reason]
	p.Message = refusal.Message
	return p
}

// refuseOn answers a request that failed, in the form that its client can read.
func (s *Site) refuseOn(r *request, err error) {
	if err == nil {
		return
	}
	p := s.explain(r, err)
	switch {
	case r.w.status != 0: // the reply has begun
	case r.isAPI():
		r.w.Header().Set("Content-Type", "application/json")
		r.w.WriteHeader(p.Status)
		json.NewEncoder(r.w).Encode(p)
	case r.wantsStream():
		http.Error(r.w, p.Message, p.Status)
	case p.Status == http.StatusUnauthorized && r.Method != http.MethodPost:
		redirect(r, "/login?next="+url.QueryEscape(r.URL.RequestURI()))
	default:
		err := s.show(r, p, func(r *request) (screen, error) {
			return screen{Page: "problem", Title: p.Title, Data: referringPage(r)}, nil
		})
		if err != nil {
			http.Error(r.w, p.Message, p.Status)
		}
	}
}
