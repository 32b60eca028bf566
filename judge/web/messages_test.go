package web

import (
	"net/http"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/live"
)

func TestAnAnswerToEveryoneShowsTheQuestionAsStaffWordIt(t *testing.T) {
	t.Parallel()
	f := serveWithoutJudging(t, small)
	asker, other, helper := f.member("asker", live.Entrant), f.member("other", live.Entrant), f.member("helper", live.Staff)
	partner := f.loggedIn(must(f.contest.Registry().AddAccount(live.Operator(), "partner", live.Entrant, "asker")))
	asker.post("/questions", "question", "Is my secret trick allowed?").want(http.StatusSeeOther)
	asker.get("/questions").want(http.StatusOK, "You asked")
	partner.get("/questions").want(http.StatusOK, "<bdi>asker</bdi> asked").lacks("You asked")

	answer := []string{"id", "1", "answer", "No, **never**.", "question", "Are <tricks> allowed?"}
	helper.post("/staff/answer", answer...).want(http.StatusSeeOther)
	other.get("/questions").want(http.StatusOK).lacks("never", "trick")
	answer = append(answer, "everyone", "on")
	helper.post("/staff/answer", append(answer, "preview", "1")...).want(http.StatusOK, "<strong>never</strong>", "No, **never**.", " checked>")
	other.get("/questions").want(http.StatusOK).lacks("never")
	helper.post("/staff/answer", answer...).want(http.StatusSeeOther)
	for _, page := range []string{"/", "/questions"} {
		other.get(page).want(http.StatusOK, "Are &lt;tricks&gt; allowed?", "never").lacks("secret", "asker")
	}

	other.get("/rules").lacks("> new<")
	helper.get("/staff/messages/3").want(http.StatusOK, "No, **never**.", "Are &lt;tricks&gt; allowed?")
	helper.post("/staff/messages/3", "message", "No, **never**.", "question", "Are <tricks> allowed?").want(http.StatusConflict, "nothing was changed")
	helper.post("/staff/messages/3", "message", "Yes.", "question", "Are loops allowed?").want(http.StatusSeeOther)
	other.get("/rules").want(http.StatusOK, "> new<")
	other.get("/questions").want(http.StatusOK, "Yes.", "Are loops", "corrected").lacks("never", ">Correct<")
	helper.post("/staff/messages/1", "message", "put in their mouth").want(http.StatusConflict, "put in their mouth")
}

func TestStaffWriteToOneEntry(t *testing.T) {
	t.Parallel()
	f := serveWithoutJudging(t, small)
	reader, other, helper := f.member("reader", live.Entrant), f.member("other", live.Entrant), f.member("helper", live.Staff)
	write, long := "/staff/entries/"+live.TeamID("reader")+"/write", strings.Repeat("字", live.MaxText+1)
	helper.post(write, "message", long).want(http.StatusBadRequest, "has 4001 characters", long)
	helper.post(write, "message", "Please see me.").want(http.StatusSeeOther)
	reader.get("/").want(http.StatusOK, "> new<")
	reader.get("/questions").want(http.StatusOK, "To your entry", "Please see me.")
	for _, c := range []*client{other, f.visitor()} {
		c.get("/questions").want(http.StatusOK).lacks("see me")
	}
}
