package web

import (
	"cmp"
	"html/template"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

// How often pages are updated at most.
const (
	promptly = 20 * time.Millisecond // one submission, which its entrant is waiting for
	steadily = time.Second           // lists
)

// A screen is what a page shows inside the site's frame.
type screen struct {
	Page  string // names the template
	Title string
	Tab   string // the path of the tab that is marked, without the base
	Data  any    // for the template

	// A screen with topics is live: its template's block "live" is sent again when they change.
	topics []live.Topic
	pace   time.Duration // the least time between two updates
	expiry time.Duration // after which it changes by itself, or 0
	shared *fragment     // stands for that block, if it is the same for many viewers
}

// A maker gathers a screen.
type maker func(*request) (screen, error)

// A frame is what a template is given.
type frame struct {
	screen
	Who     live.Actor
	Site    live.SiteInfo
	Alone   bool      // the site is one contest
	Info    live.Info // zero on the pages of no contest
	Folder  string    // the contest's, in a site of several
	May     offers
	Origin  string
	Base    string        // begins the address of each of the contest's pages
	Unread  int           // messages, or for staff unanswered questions
	Notice  string        // what the last form did
	Sent    string        // the address of that form
	Problem refusal.Reply // why this form was refused
	Form    url.Values    // what was typed into it
	Stream  string        // the address of the updates, or ""
	Live    template.HTML // the block "live"

	key string // for its forms
}

// Repeated reports that the Notice is of a form that had been sent before.
func (f frame) Repeated() bool { return f.Notice == repeatNotice }

func (s *Site) newFrame(r *request, gather maker) (f frame, err error) {
	if r.contest != nil {
		if r.info, err = r.contest.Info(r.who); err != nil {
			return f, err
		}
	}
	f = frame{Who: r.who, Site: s.site.Info(r.who), Alone: s.site.IsAlone(), Folder: r.PathValue("contest"), Info: r.info,
		May: offers{r}, Origin: s.origin(r).String(), Base: r.base, Form: r.Form, key: pageKey(r)}
	f.screen, err = gather(r)
	return f, err
}

// show writes a whole page, or nothing if it fails.
func (s *Site) show(r *request, p refusal.Reply, gather maker) error {
	f, err := s.newFrame(r, gather)
	if err != nil {
		return err
	}
	f.Problem, f.Unread = p, s.unread(r, f.screen)
	if p.Code == 0 {
		f.Notice, f.Sent = s.takeCookie(r, noticeCookie), s.takeCookie(r, sentCookie)
	}
	if f.topics != nil {
		block, err := s.liveBlock(f)
		if err != nil {
			return err
		}
		f.Live = block.html
	}
	if f.topics != nil && (r.Method == http.MethodGet || r.URL.Path == r.base+f.Tab) { // Other forms' addresses have no page.
		f.Stream = withQuery(r.URL, "stream", f.key)
	}
	var page strings.Builder
	if err := s.template(f.Info, f.Page).ExecuteTemplate(&page, "page", f); err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	r.w.WriteHeader(cmp.Or(p.Code, http.StatusOK))
	io.WriteString(r.w, f.finishForms(page.String())) // If this fails, nobody is left to tell.
	return nil
}

func (s *Site) liveBlock(f frame) (*fragment, error) {
	if f.shared != nil {
		return f.shared, nil
	}
	return newFragment(s.template(f.Info, f.Page), "live", f)
}

// withQuery returns the path and query of an address, with one value replaced.
func withQuery(address *url.URL, key, value string) string {
	query := address.Query()
	query.Del("stream")
	query.Set(key, value)
	return address.EscapedPath() + "?" + query.Encode()
}

// pageSize bounds what one change sends to each open page.
const pageSize = 50

// A listPage is one page of a long list.
type listPage[T any] struct {
	Rows           []T
	Number, Pages  int
	Previous, Next string // addresses, or ""
	Search         string
}

// paginate returns the page that the request asks for, of the rows whose text holds its search, whatever the case and the accents.
func paginate[T any](r *request, rows []T, text func(T) string) listPage[T] {
	query := r.URL.Query()
	p := listPage[T]{Search: strings.TrimSpace(query.Get("q"))}
	if wanted := identity.Unaccented(p.Search); wanted != "" {
		rows = slices.DeleteFunc(slices.Clone(rows), func(row T) bool { return !strings.Contains(identity.Unaccented(text(row)), wanted) })
	}
	p.Pages = max(1, (len(rows)+pageSize-1)/pageSize)
	number, _ := strconv.Atoi(query.Get("page")) // Anything else is the first.
	p.Number = min(max(number, 1), p.Pages)
	p.Rows = rows[(p.Number-1)*pageSize : min(p.Number*pageSize, len(rows))]

	// The links hold nothing else of this request, since a scoreboard's page is shared between viewers.
	link := func(number int) string {
		address := "?page=" + strconv.Itoa(number)
		if p.Search != "" {
			address += "&q=" + url.QueryEscape(p.Search)
		}
		return address
	}
	if p.Number > 1 {
		p.Previous = link(p.Number - 1)
	}
	if p.Number < p.Pages {
		p.Next = link(p.Number + 1)
	}
	return p
}

// newestFirst reverses a list that must not be changed.
func newestFirst[T any](list []T) []T {
	list = slices.Clone(list)
	slices.Reverse(list)
	return list
}

// find returns the first match in a list, or nil.
func find[T any](list []T, matches func(T) bool) *T {
	if i := slices.IndexFunc(list, matches); i >= 0 {
		return &list[i]
	}
	return nil
}
