package site

import (
	"bytes"
	"cmp"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
)

// A screen is what a page shows inside the site's frame.
type screen struct {
	Page  string // names the template
	Title string
	Tab   string // the path of the tab that is marked
	Data  any    // for the template

	// A screen with topics is live: its template's block "live" is sent again when they change.
	topics []live.Topic
	pace   time.Duration // the least time between two updates
	shared *fragment     // stands for that block, if it is the same for many viewers
}

// A maker gathers a screen.
type maker func(*request) (screen, error)

// A frame is what a template is given.
type frame struct {
	screen
	Who     live.Actor
	Info    live.Info
	Origin  string
	Unread  int           // messages, or for staff unanswered questions
	Notice  string        // what the last form did
	Problem problem       // why this form was refused
	Form    url.Values    // what was typed into it
	Stream  string        // the address of the updates, or ""
	Live    template.HTML // the block "live"
}

// page returns the handler of a page, and of its stream.
func (s *Site) page(gather maker) handler {
	return func(r *request) error {
		if r.wantsStream() {
			return s.stream(r, gather)
		}
		return s.show(r, problem{}, gather)
	}
}

// form returns the handler of a form. If that is refused, its page is shown again with the reason and what was typed.
func (s *Site) form(act handler, again maker) handler {
	return func(r *request) error {
		err := act(r)
		if _, refused := errors.AsType[*live.Refusal](err); !refused {
			return err
		}
		return s.show(r, s.explain(r, err), again)
	}
}

func (s *Site) newFrame(r *request, gather maker) (f frame, err error) {
	r.info, err = s.contest.Info(r.who)
	if err != nil {
		return f, err
	}
	f = frame{Who: r.who, Info: r.info, Origin: s.origin(r).String(), Form: r.Form}
	f.screen, err = gather(r)
	return f, err
}

// show writes a whole page, or nothing if it fails.
func (s *Site) show(r *request, p problem, gather maker) error {
	f, err := s.newFrame(r, gather)
	if err != nil {
		return err
	}
	f.Problem, f.Unread = p, s.unread(r, f.screen)
	if p.Status == 0 {
		f.Notice = s.cookieValue(r, noticeCookie)
	}
	if f.Notice != "" {
		s.setCookie(r, noticeCookie, "", 0)
	}
	if f.topics != nil {
		block, err := s.liveBlock(f)
		if err != nil {
			return err
		}
		f.Live = block.html
	}
	if f.topics != nil && r.Method == http.MethodGet {
		f.Stream = withQuery(r.URL, "stream", "1")
	}
	var page bytes.Buffer
	if err := s.templates[f.Page].ExecuteTemplate(&page, "page", f); err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.WriteHeader(cmp.Or(p.Status, http.StatusOK))
	page.WriteTo(r.w) // If this fails, nobody is left to tell.
	return nil
}

// withQuery returns the path and query of an address, with one value replaced.
func withQuery(address *url.URL, key, value string) string {
	query := address.Query()
	query.Del("stream")
	query.Set(key, value)
	return address.EscapedPath() + "?" + query.Encode()
}
