package web

import (
	"cmp"
	"encoding/json"
	"fmt"
	"html/template"
	"math/rand/v2"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

// A stream sends one browser the parts of its page that change.
type stream struct {
	*Site
	r          *request
	gather     maker
	live, tabs template.HTML // as they were last sent
	expired    <-chan time.Time
}

func (s *Site) stream(r *request, gather maker) error {
	f, err := s.newFrame(r, gather)
	if err != nil {
		return err
	} else if f.topics == nil {
		return refusal.New(live.ErrNotFound, "this page has no updates")
	}
	done, err := s.limits.admitStream(r, r.who.Name())
	if err != nil {
		return err
	}
	defer done()
	r.w.Header().Set("Content-Type", "text/event-stream")
	r.w.Header().Set("X-Accel-Buffering", "no") // for nginx

	err = (&stream{Site: s, r: r, gather: gather}).follow(f.topics, f.pace)
	if err != nil {
		r.w.Write(event("refused", s.explain(r, err).Message))
	}
	return nil
}

// follow sends updates until the client has gone, or may no longer see the page.
func (s *stream) follow(topics []live.Topic, pace time.Duration) error {
	heartbeat := time.NewTicker(s.heartbeat)
	defer heartbeat.Stop()
	var news <-chan struct{}
	for hasNews := true; ; {
		// The channels are taken before the contest is read, so that no change is missed.
		var changes [2]<-chan struct{}
		for i, topic := range topics {
			changes[i] = s.r.contest.Changes(s.r.who, topic)
		}
		if hasNews {
			news = s.r.contest.Changes(s.r.who, live.NewsChanges)
		}
		began := time.Now()
		if err := s.update(hasNews); err != nil {
			return err
		}
		if s.r.w.FlushError() != nil {
			return nil
		}
		// A page that is slow to make is made less often.
		select {
		case <-time.After(max(pace, min(time.Since(began), steadily))):
		case <-s.r.Context().Done():
		}

		hasNews = false
		select {
		case <-changes[0]:
		case <-changes[1]:
		case <-news:
			hasNews = true
		case <-s.expired:
			hasNews = true
		case <-heartbeat.C:
			if err := s.checkLogin(); err != nil {
				return err
			}
			fmt.Fprint(s.r.w, ":\n\n") // Proxies close a connection that is silent.
			hasNews = true             // The machine's clock may have been set.
		case <-s.r.Context().Done():
			return nil
		case <-s.r.visit.Closing.Done(): // The browser asks again, and finds the contest if that is opened anew.
			return nil
		}
		time.Sleep(s.stagger(pace))
	}
}

// stagger spreads the streams that one change wakes over part of their pace.
// If thousands were updated at once, an upload would wait behind them all.
func (s *stream) stagger(pace time.Duration) time.Duration {
	const each = 500 * time.Microsecond
	open := s.limits.streamsByAccount.count() + s.limits.streamsByAddress.count()
	return rand.N(1 + min(pace, time.Duration(open)*each))
}

// checkLogin ends the stream of someone who has logged out.
func (s *stream) checkLogin() error {
	if s.r.who.Role() == visitor {
		return nil
	}
	_, err := s.registry.BySession(s.cookieValue(s.r, sessionCookie))
	return err
}

// update writes what differs from the last time. The tabs hold the clock and the count of messages.
func (s *stream) update(withTabs bool) error {
	f, err := s.newFrame(s.r, s.gather)
	if err != nil {
		return err
	}
	block, err := s.liveBlock(f)
	if err != nil {
		return err
	}
	s.send(block, &s.live)
	s.expired = time.After(untilExpiry(f))
	if !withTabs {
		return nil
	}
	f.Unread = s.unread(s.r, f.screen)
	tabs, err := newFragment(s.template(f.Info, f.Page), "tabs", f)
	if err == nil {
		s.send(tabs, &s.tabs)
	}
	return err
}

// untilExpiry returns how long a page stays true if nothing happens. An entry's own deadlines pass without any news.
func untilExpiry(f frame) time.Duration {
	wait, info := cmp.Or(f.expiry, time.Hour), f.Info
	for _, moment := range []time.Time{info.Start, info.Deadline, info.Deadline.Add(info.Late.Grace), info.LastMoment} {
		if !moment.Before(info.Now) {
			wait = min(wait, moment.Sub(info.Now))
		}
	}
	return wait
}

func (s *stream) send(f *fragment, last *template.HTML) {
	if f.html != *last {
		*last = f.html
		s.r.w.Write(f.event) // The flush that follows reports a failure.
	}
}

// A fragment is a part of a page, with the event that carries it.
type fragment struct {
	html  template.HTML
	event []byte
}

// newFragment renders a block. Its event is named for the id of the element that it fills.
func newFragment(page *template.Template, block string, f frame) (*fragment, error) {
	var html strings.Builder
	err := page.ExecuteTemplate(&html, block, f)
	return &fragment{template.HTML(html.String()), event(block, f.finishForms(html.String()))}, err
}

// event writes the text as a JSON string, so that none of its line ends can begin another event.
func event(name, text string) []byte {
	var data strings.Builder
	encoder := json.NewEncoder(&data)
	encoder.SetEscapeHTML(false)
	encoder.Encode(text) // A string always can be.
	return fmt.Appendf(nil, "event: %s\ndata: %s\n", name, &data)
}
