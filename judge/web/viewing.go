package web

import (
	"crypto/sha256"
	"errors"

	"github.com/mazejudge/mazejudge/judge/live"
)

// A viewing is a session of staff that is shown the site as an entrant is.
// It is kept by the server, so that none begins without a line in the log.
type viewing struct {
	account string
	back    string // the page on which it began
}

type sessionKey [sha256.Size]byte

func (s *Site) sessionKey(r *request) sessionKey {
	return sha256.Sum256([]byte(s.cookieValue(r, sessionCookie)))
}

// takeView makes the request that of the entrant whom its session views, if any. If they cannot be viewed any more, that ends.
func (s *Site) takeView(r *request) error {
	if !r.who.IsStaff() {
		return nil
	}
	v, isViewing := s.viewings.Get(s.sessionKey(r))
	if !isViewing {
		return nil
	}
	viewed, err := s.registry.ViewAs(r.who, v.account)
	if _, refused := errors.AsType[*live.Refusal](err); refused {
		s.viewings.Remove(s.sessionKey(r))
		return nil
	}
	r.who = viewed
	return err
}

func (s *Site) viewAs(r *request) error {
	viewed, err := s.registry.ViewAs(r.who, r.PostFormValue("name"))
	if err == nil {
		err = r.contest.Record(r.who, "view as", viewed.Name())
	}
	if err == nil {
		s.viewings.Add(s.sessionKey(r), viewing{viewed.Name(), s.referringPage(r)})
	}
	return s.done(r, err, r.base+"/", "")
}

func (s *Site) stopViewing(r *request) error {
	v, _ := s.viewings.Get(s.sessionKey(r)) // Without one, the home page follows.
	s.viewings.Remove(s.sessionKey(r))
	return s.done(r, nil, v.back, "")
}
