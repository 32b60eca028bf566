package web

import (
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

func (s *Site) loginForm(*request) (screen, error) {
	return screen{Page: "login", Title: "Log in"}, nil
}

func (s *Site) logIn(r *request) error {
	session, err := s.registry.LogIn(r.Context(), r.PostFormValue("name"), r.PostFormValue("password"), r.address)
	return s.beginSession(r, session, err, r.FormValue("next"), "")
}

func (s *Site) signupForm(r *request) (screen, error) {
	if s.site.Info(r.who).Signup == contest.SignupClosed {
		return screen{}, refusal.New(live.ErrForbidden, "signing up is closed; ask the organiser for an account")
	}
	return screen{Page: "signup", Title: "Sign up"}, nil
}

func (s *Site) signUp(r *request) error {
	session, err := s.registry.SignUp(r.Context(), r.PostFormValue("name"), r.PostFormValue("password"), r.PostFormValue("code"), r.address)
	return s.beginSession(r, session, err, r.FormValue("next"), "Your account is ready.")
}

// SetupPath returns the path of the link that makes the first organiser. The key is in the query, which is not logged.
func SetupPath(key string) string { return "/setup?key=" + key }

func (s *Site) setupForm(r *request) (screen, error) {
	return screen{Page: "setup", Title: "Set up"}, s.registry.CheckSetupKey(r.FormValue("key"))
}

func (s *Site) setUp(r *request) error {
	session, err := s.registry.SetUp(r.Context(), r.FormValue("key"), r.PostFormValue("name"), r.PostFormValue("password"))
	if !s.site.IsAlone() {
		return s.beginSession(r, session, err, "/", "You are the organiser of this site.")
	}
	return s.beginSession(r, session, err, "/staff/contest", "You are the organiser of this contest.")
}

// beginSession gives the browser a new session in place of any that it had, unless making that failed.
func (s *Site) beginSession(r *request, session live.Session, err error, next, notice string) error {
	if err != nil {
		return err
	}
	if old := s.cookieValue(r, sessionCookie); old != "" {
		err = s.registry.LogOut(old)
	}
	s.keepSession(r, session)
	return s.done(r, err, next, notice)
}

func (s *Site) keepSession(r *request, session live.Session) {
	r.who = session.Actor
	s.setCookie(r, sessionCookie, session.Secret, max(time.Until(session.Expires), 0))
}

func (s *Site) logOut(r *request) (err error) {
	if r.who.Role() != visitor {
		err = s.registry.LogOut(s.cookieValue(r, sessionCookie))
	}
	s.setCookie(r, sessionCookie, "", 0)
	return s.done(r, err, "/", "You have logged out.")
}

func (s *Site) account(r *request) (screen, error) {
	token, _ := s.shelves.tokens.get(r.who, r.URL.Query().Get("made"))
	if !r.who.HasToken(token) { // It has been replaced since.
		token = ""
	}
	return screen{Page: "account", Title: "Your account", Data: token}, nil
}

func (s *Site) changePassword(r *request) error {
	session, err := s.registry.ChangePassword(r.Context(), r.who, r.PostFormValue("old"), r.PostFormValue("password"), r.address)
	return s.beginSession(r, session, err, "/account", "Your password is changed, and your other logins have ended.")
}

func askForToken(*request) (question, error) {
	return question{"Make a new token?", "Any older one stops working.", "Make it"}, nil
}

func (s *Site) newToken(r *request) error {
	token, err := s.registry.NewToken(r.who)
	if err != nil {
		return err
	}
	return s.done(r, nil, "/account?made="+s.shelves.tokens.put(r.who, token), "")
}
