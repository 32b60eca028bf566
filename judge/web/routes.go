package web

import (
	"errors"
	"net/http"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/store"
)

// A route is closed to every role that it does not name.
type route struct {
	pattern string
	access  access
	handle  handler
}

// An access is the roles that may use a route, and what they are called in a refusal.
type access struct {
	roles []live.Role
	name  string
	bare  bool // the route takes no cookie and no form
}

var (
	bare       = access{bare: true}
	everyone   = access{roles: []live.Role{visitor, live.Entrant, live.Staff, live.Organiser}}
	members    = access{roles: []live.Role{live.Entrant, live.Staff, live.Organiser}}
	entrants   = access{roles: []live.Role{live.Entrant}, name: "entrants"}
	staff      = access{roles: []live.Role{live.Staff, live.Organiser}, name: "staff"}
	organisers = access{roles: []live.Role{live.Organiser}, name: "organisers"}
)

// The routes that take files.
const (
	submitRoute    = "POST /submit"
	trialRoute     = "POST /staff/trials"
	importRoute    = "POST /staff/accounts/import"
	gradebookRoute = "POST /staff/downloads/gradebook"
	feedbackRoute  = "POST /staff/downloads/feedback"
)

// The only forms that work while staff see the site as an entrant does.
const (
	logoutRoute      = "POST /logout"
	stopViewingRoute = "POST /stop-viewing"
)

func worksWhileViewing(pattern string) bool {
	return pattern == logoutRoute || pattern == stopViewingRoute
}

func (r route) takesFiles() bool {
	return slices.ContainsFunc([]string{submitRoute, trialRoute, importRoute, gradebookRoute, feedbackRoute}, func(pattern string) bool { return r.pattern == pattern || r.pattern == under(pattern) })
}

func (s *Site) routes() []route {
	ofContest := s.contestRoutes()
	if s.site.IsAlone() {
		return append(s.siteRoutes(), ofContest...)
	}
	for i, r := range ofContest {
		ofContest[i].pattern = under(r.pattern)
	}
	return slices.Concat(s.siteRoutes(), s.frontRoutes(), ofContest)
}

// siteRoutes belong to no contest.
func (s *Site) siteRoutes() []route {
	return []route{
		{"/", everyone, func(*request) error { return errNoPage }},
		{"/api/", bare, s.api},
		{"/api", bare, s.api},
		{"GET /healthz", bare, s.health},
		{"GET /metrics", bare, s.metrics},
		{"GET /static/{version}/{name}", bare, s.assets.serve},

		{"GET /login", everyone, s.page(s.loginForm)},
		{"POST /login", everyone, s.form(s.logIn, s.loginForm)},
		{"GET /signup", everyone, s.page(s.signupForm)},
		{"POST /signup", everyone, s.form(s.signUp, s.signupForm)},
		{"GET /setup", everyone, s.page(s.setupForm)},
		{"POST /setup", everyone, s.form(s.setUp, s.setupForm)},
		{logoutRoute, everyone, s.logOut},
		{stopViewingRoute, everyone, s.stopViewing},
		{"GET /account", members, s.page(s.account)},
		{"POST /account", members, s.form(s.changePassword, s.account)},
		{"POST /account/token", members, s.confirmed(askForToken, s.newToken)},

		{"GET /staff/accounts", organisers, s.page(s.accounts)},
		{"POST /staff/accounts", organisers, s.form(s.addAccount, s.accounts)},
		{"GET /staff/accounts/credentials/{id}", organisers, s.page(s.credentials)},
		{"GET /staff/accounts/edit", organisers, s.page(s.editForm)},
		{"POST /staff/accounts/edit", organisers, s.form(s.editAccount, s.editForm)},
		{importRoute, organisers, s.form(s.importRoster, s.accounts)},
		{"GET /staff/accounts/import/{id}", organisers, s.page(s.importForm)},
		{"POST /staff/accounts/import/{id}", organisers, s.form(s.confirmImport, s.importForm)},
		{"POST /staff/accounts/reset", organisers, s.confirmed(s.askToReset, s.resetAccount)},
		{"POST /staff/accounts/reset-unused", organisers, s.confirmed(s.askToResetUnused, s.resetUnused)},
		{"POST /staff/accounts/enable", organisers, s.enableAccount},
		{"POST /staff/accounts/disable", organisers, s.disableAccount},
	}
}

// contestRoutes are those of one contest. Their handlers find it in the request, and begin every address with its base.
func (s *Site) contestRoutes() []route {
	return []route{
		{"GET /{$}", everyone, s.page(s.home)},
		{"GET /rules", everyone, s.page(s.rules)},
		{"GET /statement/{name}", everyone, s.statementFile},
		{"GET /handout.zip", everyone, s.handout},
		{"GET /mazes", everyone, s.page(s.mazes)},
		{"GET /mazes.zip", everyone, s.finalMazes},
		{"GET /scoreboard", everyone, s.page(s.scoreboard)},
		{"GET /questions", everyone, s.page(s.questions)},

		{"GET /submit", entrants, s.page(s.submitForm)},
		{submitRoute, entrants, s.form(s.submit, s.submitForm)},
		{"GET /submissions", entrants, s.page(s.history)},
		{"GET /feedback", entrants, s.feedback},
		{"POST /choose", entrants, s.choose},
		{"POST /questions", entrants, s.form(s.ask, s.questions)},
		{"GET /submissions/{id}", members, s.page(s.submission)},
		{"GET /team/submission/{id}", members, s.page(s.submission)}, // DOMjudge's client prints this address.
		{"GET /submissions/{id}/source", everyone, s.page(s.source)}, // for show_sources
		{"GET /submissions/{id}/changes", members, s.page(s.changes)},
		{"GET /submissions/{id}/source.zip", everyone, s.sourceArchive},
		{"GET /submissions/{id}/{set}/viewer", members, s.page(s.viewer)},
		{"GET /submissions/{id}/{set}/pictures/{index}", members, s.picture},

		{"GET /staff/submissions", staff, s.page(s.allSubmissions)},
		{"GET /staff/entries", staff, s.page(s.entries)},
		{"GET /staff/entries/{team}", staff, s.page(s.entry)},
		{"GET /staff/final", staff, s.page(s.finalScoreboard)},
		{"GET /staff/queue", staff, s.page(s.queue)},
		{"GET /staff/log", staff, s.page(s.auditLog)},
		{"POST /staff/announce", staff, s.compose(openAnnouncement)},
		{"POST /staff/answer", staff, s.compose(openReply)},
		{"GET /staff/messages/{id}", staff, s.compose(openMessage)},
		{"POST /staff/messages/{id}", staff, s.compose(openCorrection)},
		{"POST /staff/entries/{team}/write", staff, s.compose(openLetter)},
		{"POST /staff/rejudge", staff, s.confirmed(askToRejudgeAll, s.rejudgeAll)},
		{"POST /staff/rejudge/{id}", staff, s.rejudge},
		{"POST /staff/entries/{team}/disqualify", staff, s.form(s.disqualify, s.entry)},
		{"POST /staff/entries/{team}/reinstate", staff, s.form(s.reinstate, s.entry)},
		{"POST /staff/view-as", staff, s.viewAs},
		{"GET /staff/compare", staff, s.page(s.compare)},
		{"GET /staff/similar", staff, s.page(s.similar)},
		{"GET /staff/trials", staff, s.page(s.trials)},
		{trialRoute, staff, s.form(s.submit, s.trials)},
		{"GET /staff/marks", staff, s.page(s.marks)},
		{"POST /staff/marks", staff, s.form(s.giveMark, s.marks)},
		{"GET /staff/marks/{key}", staff, s.page(s.mark)},
		{"POST /staff/marks/{key}", staff, s.form(s.correctMark, s.mark)},
		{"POST /staff/marks/{key}/take-back", staff, s.takeBackMark},
		{"GET /staff/downloads", staff, s.page(s.downloads)},
		{"GET /staff/downloads/{order}", staff, s.page(s.orderNotes)},
		{"POST /staff/downloads/grades", staff, s.download(gradesFile)},
		{gradebookRoute, staff, s.download(gradebookFile)},
		{feedbackRoute, staff, s.download(feedbackFile)},
		{"POST /staff/downloads/report", staff, s.download(reportFile)},
		{"POST /staff/downloads/similar", staff, s.download(similarFile)},

		{"POST /staff/entries/{team}/extend", organisers, s.form(s.extend, s.entry)},
		{"GET /staff/contest", organisers, s.page(s.controls)},
		{"POST /staff/thaw", organisers, s.form(s.confirmed(askToThaw, s.thaw), s.controls)},
		{"POST /staff/time", organisers, s.form(s.timeEntries, s.controls)},
		{"POST /staff/publish", organisers, s.form(s.confirmed(askToPublish, s.publish), s.controls)},
		{"POST /staff/downloads/export", organisers, s.download(exportFile)},
		{"POST /staff/backup", organisers, s.backup},
	}
}

// page returns the handler of a page, and of its stream.
func (s *Site) page(gather maker) handler {
	return func(r *request) error {
		if r.wantsStream() {
			return s.stream(r, gather)
		}
		return s.show(r, refusal.Reply{}, gather)
	}
}

// form returns the handler of a form. If that is refused, its page is shown again with the reason and what was typed.
func (s *Site) form(act handler, again maker) handler {
	return func(r *request) error {
		err := act(r)
		if _, refused := errors.AsType[*live.Refusal](err); !refused && !errors.Is(err, store.ErrUnwritable) {
			return err
		}
		return s.show(r, s.explain(r, err), again)
	}
}

// api passes a request on, within the site's limits.
func (s *Site) api(r *request) error {
	if s.API == nil {
		return errNoPage
	}
	most := int64(maxForm) // so that a feed, which stays open, cannot hold the place of an upload
	if r.Method == http.MethodPost {
		most = maxUpload
	}
	done, err := s.limits.admitBody(r, most, apiClient(r))
	if err != nil {
		return err
	}
	defer done()
	if strings.HasSuffix(r.URL.Path, "/event-feed") || strings.HasSuffix(r.URL.Path, "/system-test") {
		done, err := s.limits.admitStream(r, "")
		if err != nil {
			return err
		}
		defer done()
	}
	passed := *r.Request
	passed.RemoteAddr = r.address
	s.API.ServeHTTP(r.w, &passed)
	return nil
}

// apiClient tells accounts apart by their tokens. A name has many spellings, and is only a claim until the API has checked it.
func apiClient(r *request) string {
	_, token, _ := r.BasicAuth()
	return "token:" + token
}
