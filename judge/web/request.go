package web

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

// A request is one exchange with a client.
type request struct {
	*http.Request
	w       *response
	address string
	who     live.Actor // a visitor, until dispatch has read the cookie
	info    live.Info  // only while a page is being made

	// These are of the contest that the address lies in, and otherwise zero.
	visit   live.Visit
	contest *live.Contest
	base    string // begins the path of each of its pages; "" if it is served alone
	cache   *contestCache
}

func (r *request) isAPI() bool { return r.URL.Path == "/api" || strings.HasPrefix(r.URL.Path, "/api/") }

func (r *request) wantsStream() bool {
	return r.Method == http.MethodGet && r.URL.Query().Has("stream")
}

// A handler answers a request, or else returns why not.
type handler func(*request) error

// visitor is the role of someone who is not logged in.
const visitor live.Role = ""

var errNoPage = refusal.New(live.ErrNotFound, "there is no page at this address; the link may be mistyped or out of date")

// writePiece is how much of a reply a client must take in time. A limit on the whole reply would cut streams.
const writePiece = 256 << 10

// A response notes its status for the log, and gives up on a client that has stopped reading.
type response struct {
	http.ResponseWriter
	request *request
	control *http.ResponseController
	timeout time.Duration // for each piece
	status  int
}

func (w *response) Unwrap() http.ResponseWriter { return w.ResponseWriter }

func (w *response) WriteHeader(status int) {
	w.status = cmp.Or(w.status, status)
	w.ResponseWriter.WriteHeader(status)
}

func (w *response) Write(data []byte) (written int, err error) {
	w.status = cmp.Or(w.status, http.StatusOK)
	defer w.control.SetWriteDeadline(time.Time{})
	for piece := range slices.Chunk(data, writePiece) {
		w.startClock()
		n, err := w.ResponseWriter.Write(piece)
		written += n
		if err != nil {
			return written, err
		}
	}
	return written, nil
}

func (w *response) FlushError() error {
	defer w.control.SetWriteDeadline(time.Time{})
	w.startClock()
	return w.control.Flush()
}

func (w *response) startClock() { w.control.SetWriteDeadline(time.Now().Add(w.timeout)) }

// What the site keeps in a browser.
const (
	sessionCookie = "session"
	noticeCookie  = "notice" // says what a form did, on the page that follows
	sentCookie    = "sent"   // the address of that form, whose draft the page then drops
)

// readCookie names the cookie with the time of the contest's newest message that was shown.
func (r *request) readCookie() string {
	if r.who.Viewer() != "" { // The entrant may use this browser too.
		return fmt.Sprint("viewed", crc32.ChecksumIEEE([]byte(r.base+"/"+r.who.Name())))
	}
	return fmt.Sprintf("read%.0d", crc32.ChecksumIEEE([]byte(r.base))) // which for "" is 0, and is left out
}

// cookie returns a cookie without a value. Its name holds the port, because
// browsers send one host's cookies to all its ports, where other contests may be.
func (s *Site) cookie(r *request, name string) *http.Cookie {
	origin := s.origin(r)
	c := &http.Cookie{Name: "mazejudge" + origin.Port() + "-" + name, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode}
	if origin.Scheme == "https" {
		c.Name, c.Secure = "__Host-"+c.Name, true
	}
	return c
}

// setCookie sets a cookie, or deletes it if the value is "".
func (s *Site) setCookie(r *request, name, value string, life time.Duration) {
	c := s.cookie(r, name)
	c.Value, c.MaxAge = url.QueryEscape(value), int(life.Seconds())
	if value == "" {
		c.MaxAge = -1
	}
	http.SetCookie(r.w, c)
}

func (s *Site) cookieValue(r *request, name string) string {
	c, err := r.Cookie(s.cookie(r, name).Name)
	if err != nil {
		return ""
	}
	value, _ := url.QueryUnescape(c.Value) // A damaged cookie is none.
	return value
}

// takeCookie returns the value of a cookie that is meant for one page, and deletes it.
func (s *Site) takeCookie(r *request, name string) string {
	value := s.cookieValue(r, name)
	if value != "" {
		s.setCookie(r, name, "", 0)
	}
	return value
}

// identify sets who is asking. Someone whose login has ended is a visitor.
func (s *Site) identify(r *request) (err error) {
	secret := s.cookieValue(r, sessionCookie)
	if secret == "" {
		return nil
	}
	r.who, err = s.registry.BySession(secret)
	if errors.Is(err, live.ErrUnauthenticated) {
		return nil
	} else if err != nil {
		return err
	}
	return s.takeView(r)
}

// done ends a form's request: unless it failed, the browser goes to a page that shows a notice.
func (s *Site) done(r *request, err error, path, notice string) error {
	if err != nil {
		return err
	}
	if notice != "" {
		s.setCookie(r, noticeCookie, notice, time.Minute)
	}
	s.setCookie(r, sentCookie, r.URL.RequestURI(), time.Minute)
	redirect(r, path)
	return nil
}

// redirect sends the browser to a path of this site, and never elsewhere.
func redirect(r *request, path string) {
	http.Redirect(r.w, r.Request, localPath(path), http.StatusSeeOther)
}

// localPath returns path, or "/" if a browser might take it for another site's
// address. Browsers read a backslash as a slash, and drop tabs and line ends.
func localPath(path string) string {
	unsafe := func(r rune) bool { return r == '\\' || r < ' ' || r > '~' }
	if !strings.HasPrefix(path, "/") || strings.HasPrefix(path, "//") || strings.ContainsFunc(path, unsafe) {
		return "/"
	}
	return path
}

// referringPage returns the path of the page that the request came from, or "/".
func (s *Site) referringPage(r *request) string {
	from, err := url.Parse(r.Referer())
	if err != nil || from.Host != r.Host && r.Header.Get("Sec-Fetch-Site") != "same-origin" {
		return "/"
	}
	// A refused form is shown again at its own address, which may lie below that of its page.
	for from.Path != "/" && path.IsAbs(from.Path) && !s.isPage(from) {
		from = &url.URL{Path: path.Dir(from.Path)}
	}
	return localPath(from.RequestURI())
}

// isPage reports whether an address can be opened, as one that only takes a form cannot.
func (s *Site) isPage(address *url.URL) bool {
	routeOf := func(method string) string {
		_, pattern := s.mux.Handler(&http.Request{Method: method, URL: address})
		return strings.TrimPrefix(pattern, method+" ")
	}
	page, form := routeOf(http.MethodGet), routeOf(http.MethodPost)
	return page != "/" && (form == "/" || form == page)
}

type problemPage struct {
	Held  heldForm
	Back  string
	Retry string // the address that logging in may open, or ""
}

// titles head the page of a problem.
var titles = map[int]string{
	http.StatusBadRequest:            "That did not work",
	http.StatusUnauthorized:          "You are not logged in",
	http.StatusForbidden:             "Not open to you",
	http.StatusNotFound:              "A dead end",
	http.StatusRequestTimeout:        "The connection is too slow",
	http.StatusConflict:              "That is not possible now",
	http.StatusRequestEntityTooLarge: "Too large",
	http.StatusTooManyRequests:       "Please wait a little",
	http.StatusInternalServerError:   "Something went wrong on our side",
	http.StatusServiceUnavailable:    "The server has trouble",
}

func (s *Site) explain(r *request, err error) refusal.Reply {
	return refusal.Explain(r.w, r.Request, s.Log, err)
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
		r.w.WriteHeader(p.Code)
		json.NewEncoder(r.w).Encode(p)
	case r.wantsStream():
		http.Error(r.w, p.Message, p.Code)
	case p.Code == http.StatusUnauthorized && r.Method != http.MethodPost:
		redirect(r, "/login?next="+url.QueryEscape(r.URL.RequestURI()))
	default:
		err := s.show(r, p, func(r *request) (screen, error) {
			page := problemPage{Held: holdForm(r), Back: s.referringPage(r)}
			if errors.Is(err, live.ErrNoContest) && r.who.Name() == "" {
				page.Retry = r.URL.RequestURI()
			}
			return screen{Page: "problem", Title: titles[p.Code], Data: page}, nil
		})
		if err != nil {
			http.Error(r.w, p.Message, p.Code)
		}
	}
}
