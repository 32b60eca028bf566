package web

import (
	"html"
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/mazejudge/mazejudge/judge/live"
)

var hiddenField = regexp.MustCompile(`<input type="hidden" name="([^"]*)" value="([^"]*)">`)

// hidden returns the names and values of the hidden fields of a page's form.
func (r reply) hidden(action string) (fields []string) {
	r.t.Helper()
	_, form, found := strings.Cut(r.body, `method="post" action="`+action+`"`)
	if !found {
		r.t.Fatalf("%s has no form for %s:\n%s", r.Request.URL, action, r.main())
	}
	form, _, _ = strings.Cut(form, "</form>")
	for _, field := range hiddenField.FindAllStringSubmatch(form, -1) {
		fields = append(fields, field[1], html.UnescapeString(field[2]))
	}
	return fields
}

func TestASecondClickRepeatsNothing(t *testing.T) {
	t.Parallel()
	f := serveWithoutJudging(t, small)
	c := f.member("entrant", live.Entrant)
	submissions := func() int { return len(must(f.contest.Submissions(live.Operator()))) }
	form := append(c.get("/submit").hidden("/submit"), "language", "shell", "source", "true")
	var clicks sync.WaitGroup
	for range 4 {
		clicks.Go(func() { c.post("/submit", form...) })
	}
	clicks.Wait()
	f.sent.replies.Purge() // as a restart does
	page := c.post("/submit", form...).want(http.StatusSeeOther).Header.Get("Location")
	c.get(page).want(http.StatusOK, "Submission 1", repeatNotice).lacks("notice good")
	if n := submissions(); n != 1 {
		t.Errorf("five clicks made %d submissions", n)
	}

	// Other text, or the same on a fresh page, is meant.
	c.post("/submit", append(form, "source", "false")...).want(http.StatusSeeOther)
	c.post("/submit", append(c.get("/submit").hidden("/submit"), "language", "shell", "source", "true")...).want(http.StatusSeeOther)
	if n := submissions(); n != 3 {
		t.Errorf("there are %d submissions, want 3", n)
	}

	// The browser has dropped the first reply, and with it the cookie.
	form = append(f.visitor().get("/signup").hidden("/signup"), "name", "newcomer", "password", "long enough")
	f.visitor().post("/signup", form...).want(http.StatusSeeOther)
	newcomer := f.visitor()
	newcomer.post("/signup", form...).want(http.StatusSeeOther)
	newcomer.get("/submit").want(http.StatusOK, "newcomer")
}

func TestAFormOutlastsItsLogin(t *testing.T) {
	t.Parallel()
	f := serveWithoutJudging(t, small)
	c := f.member("entrant", live.Entrant)
	c.post("/logout")
	source := "\necho '<my \"only\" copy>' &&\n" + strings.Repeat("\ttrue # é\n", smallBody/8)
	held := c.post("/submit", "language", "shell", "source", source).want(http.StatusUnauthorized).hidden("/submit")
	held = c.post("/submit", append(held, nameField, "entrant", passwordField, "a mistake")...).
		want(http.StatusUnauthorized, "password is wrong").lacks("a mistake").hidden("/submit")
	c.post("/submit", append(held, nameField, "entrant", passwordField, c.account.Password)...).want(http.StatusSeeOther)
	if files := must(f.contest.Source(live.Operator(), live.SubmissionID("entrant", 1))); string(files[0].Data) != source {
		t.Error("the source was changed on the way")
	}
	c.get("/submit").want(http.StatusOK)

	f.visitor().post("/staff/announce", "announcement", "forged", nameField, "entrant", passwordField, c.account.Password).want(http.StatusForbidden)
	f.visitor().post("/account", "old", "one secret", "password", "another secret").want(http.StatusUnauthorized).lacks("secret")
	f.visitor().upload("/submit", "files", "a.sh", "true").want(http.StatusUnauthorized).lacks("nothing is lost")
}
