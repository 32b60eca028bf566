package web

import (
	"net/http"
	"path"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/testdata/need"
)

func TestAnActThatChangesNothingIsNotOfferedAndSaysSo(t *testing.T) {
	t.Parallel()
	f := serve(t, "deadline = END\n"+small)
	entrant, chair := f.member("entrant", live.Entrant), f.member("chair", live.Organiser)
	entry := "/staff/entries/" + live.TeamID("entrant")
	refused := func(c *client, page, button, action string, fields ...string) {
		t.Helper()
		acts := len(must(f.contest.AuditLog(live.Operator())))
		c.get(page).want(http.StatusOK).lacks(">" + button + "</button>")
		c.post(action, fields...).want(http.StatusConflict).lacks("notice good")
		if len(must(f.contest.AuditLog(live.Operator()))) != acts {
			t.Errorf("%s was refused, and logged", action)
		}
	}
	refused(chair, entry, "Disqualify", entry+"/disqualify", "reason", "absent")
	refused(chair, entry, "Rejudge this entry", "/staff/rejudge/"+path.Base(entry))
	refused(chair, entry, "Take it back", entry+"/extend", "withdraw", "1")
	refused(chair, "/staff/queue", "Rejudge everything", "/staff/rejudge")
	refused(chair, "/staff/contest", "Thaw the scoreboard", "/staff/thaw")
	refused(chair, "/staff/contest", "Publish the results", "/staff/publish")
	refused(chair, "/staff/contest", "Time the entries", "/staff/time")

	submission := entrant.submit("flood.awk", optimal)
	id := path.Base(submission)
	refused(chair, entry, "Reinstate", entry+"/reinstate")
	refused(entrant, "/submissions", "Let the newest count", "/choose", "id", "")
	entrant.get("/submissions").want(http.StatusOK, `value="`+id+`">Keep it counting`)
	entrant.post("/choose", "id", id).want(http.StatusSeeOther)
	refused(entrant, "/submissions", "Keep it counting", "/choose", "id", id)

	chair.get(entry).want(http.StatusOK, ">Rejudge this entry<", ">Disqualify<")
	chair.post(entry+"/disqualify", "reason", "copied").want(http.StatusSeeOther)
	refused(chair, entry, "Disqualify", entry+"/disqualify", "reason", "copied")
	refused(chair, submission, "Rejudge", "/staff/rejudge/"+id)
	refused(entrant, "/submissions", "Make it count", "/choose", "id", id)
	chair.get(entry).want(http.StatusOK, "✓ 2 of 2").lacks("waiting")
}

func TestAnExtensionAddsToTheDeadlineInTheSettings(t *testing.T) {
	t.Parallel()
	f := serveWithoutJudging(t, "timezone = 'UTC'\ndeadline = 2094-01-10T00:00:00Z\n"+small+"[entry.student]\ndeadline = 2094-01-20T00:00:00Z\n")
	student, chair := f.member("student", live.Entrant), f.member("chair", live.Organiser)
	page := "/staff/entries/" + live.TeamID("student")
	chair.get(page).want(http.StatusOK, `value="2094-01-20T00:00"`).lacks("Take it back")
	chair.post(page+"/extend", "withdraw", "1").want(http.StatusConflict, "is set in contest.toml")
	chair.post(page+"/extend", "until", "2094-01-15T00:00").want(http.StatusBadRequest, "after 20 Jan 2094", `value="2094-01-15T00:00"`)
	chair.post(page+"/extend", "until", "2094-01-20T00:00").want(http.StatusConflict, "already")
	for _, day := range []string{"2094-01-30", "2094-01-25"} {
		chair.post(page+"/extend", "until", day+"T00:00").want(http.StatusSeeOther)
		chair.get(page).want(http.StatusOK, `value="`+day+`T00:00"`, "Take it back")
		student.get("/submit").want(http.StatusOK, day)
	}
	chair.post(page+"/extend", "withdraw", "1").want(http.StatusSeeOther)
	student.get("/submit").want(http.StatusOK, "2094-01-20")
}

func TestATimedBonusIsTimedBeforePublishingIsOffered(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	need.Tool(t, "python3")
	f := serve(t, "kind = 'keys'\n[scoring]\nfastest = 'time'\n[mazes]\ncount = 1\nrows = 9\ncols = 9\n[live]\nprovisional = 1\n")
	f.member("student", live.Entrant).submit("explorer.py", explorer("False"))
	chair := f.member("chair", live.Organiser)
	page := chair.watch("/staff/contest")
	page.until("live", "Time the entries")
	chair.get("/staff/contest").lacks("Publish the results")
	chair.post("/staff/time").want(http.StatusSeeOther)
	page.until("live", "Publish the results")
	chair.post("/staff/publish", "sure", "1").want(http.StatusSeeOther)
}

func TestStaffAreToldHowTheEntrantsScoreboardDiffers(t *testing.T) {
	t.Parallel()
	for settings, says := range map[string]string{"scoreboard = 'staff'": "Entrants see no scoreboard", "freeze = FREEZE": "frozen since"} {
		f := serveWithoutJudging(t, small+settings)
		f.advance(90 * time.Minute)
		f.member("helper", live.Staff).get("/scoreboard").want(http.StatusOK, says)
		f.member("entrant", live.Entrant).get("/scoreboard").lacks("differs")
	}
}
