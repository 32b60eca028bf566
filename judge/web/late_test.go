package web

import (
	"net/http"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/testdata/need"
)

func TestPagesStateTheRuleForLateWork(t *testing.T) {
	t.Parallel()
	f := serve(t, "kind = 'digits'\ndeadline = END\n[late]\npercent_per_day = 10\ngrace = '1h'\n[mazes]\ncount = 1\n[live]\nprovisional = 1\n")
	c := f.member("student", live.Entrant)
	c.upload("/submit", "files", "a.sh", "true").want(http.StatusSeeOther)
	for _, page := range []string{"/", "/submissions"} {
		c.get(page).want(http.StatusOK, "worth most counts", "loses 10%").lacks("newest submission")
	}
	for _, page := range []string{"/", "/rules", "/submit"} {
		c.get(page).want(http.StatusOK, "Grace period")
	}
	c.get("/rules").want(http.StatusOK, "grace period of 1h", "loses 10%").lacks("do not count")
	f.advance(150 * time.Minute)
	c.get("/submit").want(http.StatusOK, "still on time", "Grace period ends").lacks("is late", "Late work closes")
	f.advance(time.Hour)
	c.get("/submit").want(http.StatusOK, "is late", "loses 10%")
}

func TestTheHandoutFollowsTheSettings(t *testing.T) {
	t.Parallel()
	f := serveWithoutJudging(t, "deadline = 2094-01-10T00:00:00Z\n"+small)
	before := f.visitor().get("/handout.zip").want(http.StatusOK).body
	f.rewrite("contest.toml", "deadline = 2094-01-20T00:00:00Z\n"+small)
	if f.visitor().get("/handout.zip").want(http.StatusOK).body == before {
		t.Error("the handout still has the old deadline")
	}
}

func TestAnOpenSubmitPageFollowsTheClock(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	f := serve(t, "kind = 'digits'\ndeadline = END\n[late]\ngrace = '1h'\n[mazes]\ncount = 1\n[live]\nprovisional = 1\nstart = FREEZE\n",
		func(s *Site) { s.heartbeat = time.Hour })
	c := f.member("student", live.Entrant)
	c.get("/submit").want(http.StatusOK, "not started", " disabled>Submit the files")
	page := c.watch("/submit")
	f.advance(90 * time.Minute)
	page.until("live", `"primary">Submit the files`)
	// No event marks the end of the grace period.
	f.advance(must(f.contest.Info(live.Actor{})).GraceEnds().Sub(time.Now().Add(90*time.Minute + 3*time.Second)))
	c.watch("/submit").until("live", "judged as practice")
}

func TestAFreezeIsNotMentionedWhereItHidesNothing(t *testing.T) {
	t.Parallel()
	f := serveWithoutJudging(t, "kind = 'digits'\ndeadline = END\n[mazes]\ncount = 1\n[live]\nprovisional = 1\nfreeze = FREEZE\n")
	c := f.member("student", live.Entrant)
	f.advance(90 * time.Minute)
	c.upload("/submit", "files", "a.sh", "true").want(http.StatusSeeOther)
	for _, page := range []string{"/", "/rules", "/submit"} {
		c.get(page).want(http.StatusOK).lacks("thaw", "rozen", "Freeze")
	}
	f.member("chair", live.Organiser).get("/staff/contest").want(http.StatusOK, "hides nothing").lacks("Thaw the")
}

func TestOnlyTheLateResultIsCalledLate(t *testing.T) {
	t.Parallel()
	f := serve(t, "kind = 'digits'\ndeadline = END\n[late]\npercent_per_day = 10\n[mazes]\ncount = 1\n[live]\nprovisional = 1\nscoreboard = 'public'\n")
	punctual, helper := f.member("punctual", live.Entrant), f.member("helper", live.Staff)
	punctual.submit("a.sh", "true")
	f.advance(3 * time.Hour)
	const tag = ">late<"
	punctual.get(punctual.submit("a.sh", "true # no better")).want(http.StatusOK, tag)
	for _, c := range []*client{f.visitor(), punctual, helper} {
		c.get("/scoreboard").want(http.StatusOK, "punctual").lacks(tag)
	}
	if s := must(f.contest.Scoreboard(live.Actor{})).Standings[0]; s.Late || s.LateVersion != 0 {
		t.Errorf("the public board tells of the late version: %+v", s)
	}
	f.member("tardy", live.Entrant).submit("a.sh", "true")
	f.visitor().get("/scoreboard?q=tardy").want(http.StatusOK, tag)
	helper.get("/scoreboard?q=tardy").want(http.StatusOK, tag)
}
