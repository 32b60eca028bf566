// Package site serves a live contest to browsers.
//
// Every page is plain HTML with forms, and works without scripts. A page that can
// change also answers, at its own address with "?stream=1", with server-sent events
// that carry its changing part, rendered by the same handler and template.
//
// Package live decides what each account may see and do. The routes say so again,
// by role, so that a request is refused before its body is read.
package site

import (
	"cmp"
	"context"
	"html/template"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
)

// Options say how a site is reached.
type Options struct {
	// BaseURL is the scheme and host that browsers use. If it is nil, each request tells.
	BaseURL *url.URL
	// BehindProxy says that every request comes through a proxy that sets X-Forwarded-For.
	BehindProxy bool
	// API, if it is set, answers under /api/, and authenticates its own requests.
	API http.Handler
	// Log gets a line for each request. If it is nil, nothing is logged.
	Log *slog.Logger
}

// A Site is the HTTP handler of one contest.
type Site struct {
	Options
	contest *live.Contest
	limits  limits
	mux     *http.ServeMux
	origins *http.CrossOriginProtection

	assets      assets
	templates   map[string]*template.Template // by page
	scoreboards scoreboards
	archives    sync.Map // of func() ([]byte, error), by name

	heartbeat  time.Duration   // how often an idle stream is written to, and its login checked
	stopping   context.Context // ends when the server shuts down
	endStreams context.CancelFunc
}

// New returns the site of a contest.
func New(contest *live.Contest, options Options) (*Site, error) {
	info, err := contest.Info(live.Actor{})
	if err != nil {
		return nil, err
	}
	s := &Site{Options: options, contest: contest, limits: newLimits(), mux: http.NewServeMux(),
		origins: http.NewCrossOriginProtection(), assets: loadAssets(), heartbeat: 25 * time.Second}
	s.Log = cmp.Or(s.Log, slog.New(slog.DiscardHandler))
	s.stopping, s.endStreams = context.WithCancel(context.Background())
	s.scoreboards.pages = map[scoreboardKey]renderedPage{}
	s.templates = parseTemplates(s.templateFunctions(info))
	for _, route := range s.routes() {
		s.mount(route)
	}
	if s.BaseURL != nil {
		err = s.origins.AddTrustedOrigin(s.BaseURL.String()) // A proxy may have rewritten Host.
	}
	return s, err
}

func (s *Site) mount(route route) {
	s.mux.HandleFunc(route.pattern, func(w http.ResponseWriter, matched *http.Request) {
		r := w.(*response).request
		r.Request = matched
		s.refuseOn(r, s.dispatch(r, route))
	})
}

// A request is one exchange with a client.
type request struct {
	*http.Request
	w       *response
	address string
	who     live.Actor // a visitor, until dispatch has read the cookie
	info    live.Info  // only while a page is being made
}

// policy lets a page load the site's own files, and nothing inline or from elsewhere.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (s *Site) ServeHTTP(w http.ResponseWriter, hr *http.Request) {
	r := &request{Request: hr, address: clientAddress(hr, s.BehindProxy)}
	r.w = newResponse(w, r)
	defer s.logRequest(r, time.Now())
	defer r.w.startClock() // for what is still buffered

	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	if s.origins.Check(hr) != nil {
		s.refuseOn(r, refuse(live.ErrForbidden, "that request came from another site, so nothing was done"))
		return
	}
	// A shutdown ends streams at once, and lets uploads finish.
	if hr.Method == http.MethodGet {
		ctx, cancel := context.WithCancel(hr.Context())
		defer cancel()
		defer context.AfterFunc(s.stopping, cancel)()
		hr = hr.WithContext(ctx)
	}
	s.mux.ServeHTTP(r.w, hr)
}

// logRequest leaves out the query, the headers and the body, which is where secrets are.
func (s *Site) logRequest(r *request, began time.Time) {
	level, status := slog.LevelInfo, cmp.Or(r.w.status, http.StatusOK)
	if status < 400 && (r.URL.Path == "/healthz" || strings.HasPrefix(r.URL.Path, "/static/")) {
		level = slog.LevelDebug
	}
	account := r.who.Name()
	if name, _, ok := r.BasicAuth(); ok && r.isAPI() && status < 400 {
		account = name
	}
	s.Log.Log(context.Background(), level, "request", "method", r.Method, "path", r.URL.Path, "status", status,
		"ms", time.Since(began).Milliseconds(), "address", r.address, "account", account)
}

// origin returns the site's address as the client knows it.
func (s *Site) origin(r *request) *url.URL {
	switch {
	case s.BaseURL != nil:
		return s.BaseURL
	case r.TLS != nil, s.BehindProxy && r.Header.Get("X-Forwarded-Proto") == "https":
		return &url.URL{Scheme: "https", Host: r.Host}
	}
	return &url.URL{Scheme: "http", Host: r.Host}
}

func (r *request) isAPI() bool { return r.URL.Path == "/api" || strings.HasPrefix(r.URL.Path, "/api/") }
