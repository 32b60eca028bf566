// Package clics speaks the ICPC contest API, version 2026-01: as the server of a
// live site, as a saved event feed, and as the client of `mazejudge submit`.
//
// It only translates. Package live decides what each account may see and do.
package clics

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
)

// An API is the HTTP handler for /api/. Its caller limits the size of bodies,
// and sets RemoteAddr to the address that the limits know the client by.
type API struct {
	site      *live.Site
	version   string // of this program
	log       *slog.Logger
	mux       *http.ServeMux
	heartbeat time.Duration // how often an idle stream is written to, and its account checked
}

// A request is one exchange with a client whose credentials, if it sent any, are right.
type request struct {
	*http.Request
	w     http.ResponseWriter
	who   live.Actor
	visit live.Visit // of the contest that the address names, if any
	translator
}

// A handler answers a request, or else returns why not.
type handler func(*request) error

func reply[T any](w http.ResponseWriter, status int, body T) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	json.NewEncoder(w).Encode(body) // It fails only if the client has gone.
}

// New returns the API of a site. The log hears of the server's own failures.
func New(site *live.Site, version string, log *slog.Logger) *API {
	a := &API{site: site, version: version, log: log, mux: http.NewServeMux(), heartbeat: 25 * time.Second}
	for pattern, handle := range a.routes() {
		a.mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) {
			if err := a.dispatch(&request{Request: r, w: w}, handle); err != nil {
				a.fail(w, r, err)
			}
		})
	}
	return a
}

func (a *API) routes() map[string]handler {
	const in = "/api/contests/{contest}"
	routes := map[string]handler{
		"/":                           a.noRoute,
		"GET /api":                    a.information,
		"GET /api/{$}":                a.information,
		"GET /api/contests":           listOf(a.contests),
		"GET " + in:                   a.oneContest,
		"GET " + in + "/access":       a.access,
		"GET " + in + "/state":        a.state,
		"GET " + in + "/scoreboard":   a.scoreboard,
		"GET " + in + "/event-feed":   a.eventFeed,
		"POST " + in + "/submissions": a.submit,

		"GET " + in + "/submissions/{id}/files":       a.files,
		"GET " + in + "/submissions/{id}/system-test": a.systemTest,
		"POST " + in + "/clarifications":              a.clarify,
	}
	for name, handlers := range map[string][2]handler{
		"judgement-types": collection(a.judgementTypes),
		"languages":       collection(a.languages),
		"problems":        collection(a.problems),
		"teams":           collection(a.teams),
		"submissions":     collection(a.submissions),
		"judgements":      collection(a.judgements),
		"clarifications":  collection(a.clarifications),
	} {
		routes["GET "+in+"/"+name], routes["GET "+in+"/"+name+"/{id}"] = handlers[0], handlers[1]
	}
	return routes
}

func (a *API) ServeHTTP(w http.ResponseWriter, r *http.Request) { a.mux.ServeHTTP(w, r) }

func (a *API) dispatch(r *request, handle handler) (err error) {
	if r.Method == http.MethodGet {
		// Browsers send no stored credentials to such a reply, so other sites read only what is public.
		r.w.Header().Set("Access-Control-Allow-Origin", "*")
	}
	if r.Header.Get("Authorization") != "" {
		name, token, _ := r.BasicAuth()
		r.who, err = a.site.Registry().ByToken(name, token, r.RemoteAddr)
		if err != nil {
			return err
		}
	}
	folder := r.PathValue("contest")
	if folder == "" {
		return handle(r)
	} else if r.visit, err = a.site.Visit(r.who, folder); err != nil {
		return err
	}
	defer r.visit.Leave()
	r.who = r.visit.Who
	info, err := r.visit.Contest.Info(r.who)
	if err != nil {
		return err
	}
	r.translator = translator{folder, info, r.who}
	return handle(r)
}

func (a *API) noRoute(r *request) error {
	for _, method := range []string{http.MethodGet, http.MethodPost} {
		_, pattern := a.mux.Handler(&http.Request{Method: method, URL: r.URL})
		if pattern != "/" {
			r.w.Header().Add("Allow", method)
		}
	}
	if r.w.Header().Get("Allow") != "" {
		return refusal.New(refusal.ErrMethod, "%s is not possible here", r.Method)
	}
	return refusal.New(live.ErrNotFound, "there is no such endpoint; /api/contests lists the contests, and /api/contests/ID/access the endpoints of each")
}

func (a *API) fail(w http.ResponseWriter, r *http.Request, err error) {
	told := refusal.Explain(w, r, a.log, err)
	if told.Code == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", `Basic realm="the account's name and its token", charset="UTF-8"`)
	}
	reply(w, told.Code, told)
}

// stream answers with a line of JSON for each value that next returns, until that
// says that they are the last. After none, it waits for a change of the topic.
// An error is the reply if it comes first, and otherwise ends the stream.
func stream[T any](a *API, r *request, topic live.Topic, next func() (lines []T, last bool, err error)) error {
	changed := r.visit.Contest.Changes(r.who, topic)
	lines, last, err := next()
	if err != nil {
		return err
	}
	r.w.Header().Set("Content-Type", "application/x-ndjson")
	r.w.Header().Set("X-Accel-Buffering", "no") // for nginx
	encoder, heartbeat := json.NewEncoder(r.w), time.NewTicker(a.heartbeat)
	defer heartbeat.Stop()
	for err == nil {
		for _, line := range lines {
			encoder.Encode(line) // The flush reports a failure.
		}
		if http.NewResponseController(r.w).Flush() != nil || last || r.Method == http.MethodHead {
			return nil
		}
		if len(lines) == 0 {
			select {
			case <-changed:
			case <-heartbeat.C:
				fmt.Fprintln(r.w)
			case <-r.visit.Closing.Done():
				return nil
			case <-r.Context().Done():
				return nil
			}
		}
		changed = r.visit.Contest.Changes(r.who, topic)
		lines, last, err = next()
	}
	refusal.Explain(r.w, r.Request, a.log, err) // for the log
	return nil
}
