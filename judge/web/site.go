// Package web serves live contests to browsers.
//
// Every page is plain HTML with forms, and works without scripts. A page that can
// change also answers, at its own address with "?stream=1", with server-sent events
// that carry its changing part, rendered by the same handler and template.
//
// Package live decides what each account may see and do. The routes say so again,
// by role, so that a forgotten check opens nothing.
package web

import (
	"cmp"
	"context"
	"crypto/tls"
	"log/slog"
	"mime"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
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

// A Site is the HTTP handler of a live.Site.
type Site struct {
	Options
	site     *live.Site
	registry *live.Registry
	shelves  shelves
	limits   limits
	sent     *sentForms
	desk     chan struct{} // see awaitDesk
	viewings *lru.Cache[sessionKey, viewing]
	mux      *http.ServeMux
	origins  *http.CrossOriginProtection

	assets    assets
	templates sync.Map        // of func() map[string]*template.Template, by wording
	caches    sync.Map        // of *contestCache, by open *live.Contest
	replies   [6]atomic.Int64 // counted by the first digit of their status

	heartbeat  time.Duration   // how often an idle stream is written to, and its login checked
	stopping   context.Context // ends when the server shuts down
	endStreams context.CancelFunc
}

// A contestCache is what is made once for all who ask it of one contest.
type contestCache struct {
	scoreboards scoreboards
	archives    sync.Map // of func() ([]byte, error), by name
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

// New returns the handler of a site.
func New(site *live.Site, options Options) (s *Site, err error) {
	s = &Site{Options: options, site: site, registry: site.Registry(), limits: newLimits(), sent: newSentForms(), shelves: newShelves(), mux: http.NewServeMux(),
		origins: http.NewCrossOriginProtection(), assets: loadAssets(), heartbeat: 25 * time.Second}
	s.desk = make(chan struct{}, 1)
	s.viewings, _ = lru.New[sessionKey, viewing](1000) // Only a size below 1 fails.
	s.Log = cmp.Or(s.Log, slog.New(slog.DiscardHandler))
	s.stopping, s.endStreams = context.WithCancel(context.Background())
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

// policy lets a page load the site's own files, and nothing inline or from elsewhere.
const policy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"form-action 'self'; base-uri 'none'; frame-ancestors 'none'"

func (s *Site) ServeHTTP(w http.ResponseWriter, hr *http.Request) {
	r := &request{Request: hr, address: clientAddress(hr, s.BehindProxy)}
	r.w = &response{ResponseWriter: w, request: r, control: http.NewResponseController(w), timeout: s.limits.writeTime}
	defer s.logRequest(r, time.Now())
	defer r.w.startClock() // for what is still buffered
	s.enter(r)             // so that every page of a contest that is served alone has its frame
	defer r.leave()

	h := w.Header()
	h.Set("Content-Security-Policy", policy)
	h.Set("X-Content-Type-Options", "nosniff")
	h.Set("Referrer-Policy", "same-origin")
	h.Set("Cross-Origin-Opener-Policy", "same-origin")
	h.Set("Cache-Control", "no-store")
	if s.origins.Check(hr) != nil {
		s.refuseOn(r, refusal.New(live.ErrForbidden, "that request came from another site, so nothing was done"))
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
	s.replies[status/100].Add(1)
	if status < 400 && (r.URL.Path == "/healthz" || r.URL.Path == "/metrics" || strings.HasPrefix(r.URL.Path, "/static/")) {
		level = slog.LevelDebug
	}
	account := cmp.Or(r.who.Viewer(), r.who.Name())
	if name, _, ok := r.BasicAuth(); ok && r.isAPI() && status < 400 {
		account = name
	}
	s.Log.Log(context.Background(), level, "request", "method", r.Method, "path", r.URL.Path, "status", status,
		"ms", time.Since(began).Milliseconds(), "address", r.address, "account", account)
}

// dispatch finds who is asking, reads the form, and refuses a role that the route does not name.
func (s *Site) dispatch(r *request, route route) error {
	if route.access.bare {
		return route.handle(r)
	}
	if err := s.identify(r); err != nil {
		return err
	}
	hidden := s.enter(r)
	most := int64(maxForm)
	if route.takesFiles() {
		most = maxUpload
	}
	// A login can end while someone types, so even a form that will be refused is read, to give it back.
	done, err := s.limits.admitBody(r, most, r.who.Name())
	if err != nil {
		return err
	}
	defer done()
	if err := readForm(r, most); err != nil {
		return refusal.Unreadable(err)
	}
	return s.once(r, func(r *request) error {
		if r.who.Name() == "" {
			if err := s.logInOnTheWay(r); err != nil {
				return err
			}
			hidden = s.enter(r)
		}
		switch allowed := slices.Contains(route.access.roles, r.who.Role()); {
		case !allowed && r.who.Name() == "": // whether or not there is such a contest
			return refusal.New(live.ErrUnauthenticated, "log in first")
		case r.who.MayAct() != nil && r.Method == http.MethodPost && !worksWhileViewing(route.pattern):
			return r.who.MayAct()
		case hidden != nil:
			return hidden
		case allowed:
			return route.handle(r)
		case r.who.IsOutsider():
			return live.ErrOutsider
		}
		return refusal.New(live.ErrForbidden, "this is only for %s", route.access.name)
	})
}

// readForm keeps files in memory, since the whole body is bounded.
func readForm(r *request, most int64) error {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind == "multipart/form-data" {
		return r.ParseMultipartForm(most)
	}
	return r.ParseForm()
}

const (
	idleTimeout   = time.Minute
	shutdownGrace = 5 * time.Second
)

// Serve answers on a listener until ctx ends, with TLS if secure is not nil.
// It then ends the streams, gives other requests a few seconds, and returns nil.
func (s *Site) Serve(ctx context.Context, listener net.Listener, secure *tls.Config) error {
	open := &connections{site: s}
	server := &http.Server{Handler: s, TLSConfig: secure, ConnState: open.track, MaxHeaderBytes: 32 << 10,
		ReadHeaderTimeout: s.limits.headerTime, ReadTimeout: s.limits.bodyTime, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn)}
	defer server.Close()
	server.RegisterOnShutdown(s.endStreams)
	server.RegisterOnShutdown(open.closeUnused)

	failed := make(chan error, 1)
	go func() {
		if secure != nil {
			failed <- server.ServeTLS(listener, "", "")
		} else {
			failed <- server.Serve(listener)
		}
	}()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.Background(), shutdownGrace)
	defer cancel()
	if server.Shutdown(grace) != nil {
		s.Log.Warn("some requests were cut off unanswered")
	}
	return nil
}

// connections bounds a server's connections.
type connections struct {
	site   *Site
	leave  sync.Map // of func(), by net.Conn
	unused sync.Map // the net.Conns that have sent nothing yet
}

func (c *connections) track(conn net.Conn, state http.ConnState) {
	c.unused.Delete(conn)
	switch state {
	case http.StateNew:
		key := network(conn.RemoteAddr().String())
		if c.site.BehindProxy {
			key = conn.RemoteAddr().String() // All have the proxy's address, so only the total is bounded.
		}
		leave, err := c.site.limits.connections.enter(key, "connections are open")
		if err != nil {
			conn.Close()
			return
		}
		c.leave.Store(conn, leave)
		c.unused.Store(conn, nil)
	case http.StateClosed:
		if leave, counted := c.leave.LoadAndDelete(conn); counted {
			leave.(func())()
		}
	}
}

// closeUnused closes the connections that browsers open in advance, for which a shutdown would wait.
func (c *connections) closeUnused() {
	for conn := range c.unused.Range {
		conn.(net.Conn).Close()
	}
}
