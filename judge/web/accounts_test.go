package web

import (
	"encoding/base64"
	"html"
	"net/http"
	"regexp"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/testdata/browser"
)

// follow gets the page that a form led to.
func (c *client) follow(r reply) reply {
	c.Helper()
	return c.get(r.want(http.StatusSeeOther).Header.Get("Location"))
}

// find returns what the group of a pattern matches in the page.
func (r reply) find(pattern string) string {
	r.t.Helper()
	found := regexp.MustCompile(pattern).FindStringSubmatch(r.body)
	if found == nil {
		r.t.Fatalf("%s has no %s:\n%s", r.Request.URL, pattern, r.main())
	}
	return html.UnescapeString(found[1])
}

const firstPassword = `class="password">(\w+)<`

func TestNewSecretsSurviveAReloadForTheirMakerAlone(t *testing.T) {
	t.Parallel()
	f := serve(t, small)
	chair, other := f.member("chair", live.Organiser), f.member("other", live.Organiser)
	page := chair.follow(chair.upload("/staff/accounts/import", "roster", "class.csv", "student\nÉlève\nsecond\n"))
	password, address := page.find(firstPassword), page.Request.URL.Path
	if file := must(base64.StdEncoding.DecodeString(page.find(`base64,([^"]+)"`))); !strings.HasPrefix(string(file), "\uFEFFname,role,entry,password,token\nÉlève,entrant,Élève,"+password) {
		t.Errorf("credentials.csv is %q", file)
	}
	if again := chair.get(address).want(http.StatusOK, password); !strings.Contains(again.Header.Get("Cache-Control"), "no-store") {
		t.Errorf("a browser may store the passwords: %v", again.Header)
	}
	other.get(address).want(http.StatusNotFound).lacks(password)
	chair.get("/staff/accounts?q=eleve").want(http.StatusOK, "<bdi>Élève", address).lacks("<bdi>second")

	student := f.loggedIn(live.Credentials{Name: "eleve", Password: password})
	chair.follow(chair.post("/staff/accounts/reset-unused", "sure", "1")).want(http.StatusOK, "second").lacks("Élève")
	chair.get(address).want(http.StatusOK, password, "1 password has been replaced").lacks("<bdi>second")

	page = student.follow(student.post("/account/token", "sure", "1"))
	token := page.find(`TOKEN=(\w+)`)
	student.get(page.Request.URL.RequestURI()).want(http.StatusOK, token)
	chair.get(page.Request.URL.RequestURI()).want(http.StatusOK).lacks(token)
	must(f.contest.ByToken("Élève", token, ""))
}

func TestACorrectedRosterIsShownFirst(t *testing.T) {
	t.Parallel()
	f := serve(t, small)
	chair := f.member("chair", live.Organiser)
	upload := func(rows string) reply {
		return chair.upload("/staff/accounts/import", "roster", "class.csv", "student,entry\n"+rows)
	}
	mover := f.loggedIn(live.Credentials{Name: "mover", Password: chair.follow(upload("mover,red\nstayer,red\n")).find(firstPassword)})
	work := mover.submit("a.sh", "true")
	upload("mover,red\n").want(http.StatusConflict, "changes nothing")

	preview := chair.follow(upload("mover,blue\nstayer,red\n")).want(http.StatusOK, "mover leaves red, which keeps its one submission")
	mover.get(work).want(http.StatusOK)
	chair.post(preview.Request.URL.Path, "agreed", "other changes").want(http.StatusConflict, "look at the changes again")
	chair.post(preview.Request.URL.Path, "agreed", preview.find(`name="agreed" value="(\w+)"`)).want(http.StatusSeeOther)
	mover.get(work).want(http.StatusNotFound)
	mover.get("/account").want(http.StatusOK, "submits as <bdi>blue")

	chair.post("/staff/accounts/edit?account=mover", "name", "mover", "role", "entrant", "entry", "blue").want(http.StatusConflict, "change nothing")
	chair.post("/staff/accounts/edit?account=mover", "name", "helper", "role", "staff", "entry", "blue").want(http.StatusSeeOther)
	mover.get("/staff/queue").want(http.StatusOK, "helper")
}

func TestAccountsInChromium(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	f := serve(t, small)
	chair, tab := f.member("chair", live.Organiser), f.openTab(chromium)
	tab.open("/staff/accounts")
	tab.fill("name", "chair", "password", chair.account.Password)
	tab.loading(chromedp.Submit("main form"))
	tab.attach("class.csv", "student,entry\nÉlève Who Changes Groups,red\nStays Put,red\nWorks Alone,\nLeaves Early,\n")
	tab.follow("Make the accounts")
	passwords := tab.Eval(`texts(".password")`)
	tab.loading(chromedp.Evaluate[chromedp.Void](`location.reload()`))
	tab.Expect(`texts(".password")`, passwords)
	f.loggedIn(live.Credentials{Name: "eleve who changes groups", Password: passwords[:16]}).submit("a.sh", "true")

	tab.follow("Back to the accounts")
	tab.inspect("accounts-unused")
	tab.attach("corrected.csv", "student,entry\nÉlève Who Changes Groups,blue\nStays Put,red\nWorks Alone,blue\nComes Late,\n")
	tab.Eval(`$("[name=replace]").checked = true`)
	tab.follow("Make the accounts")
	tab.sees("tbody", "Leaves Early")
	tab.inspect("import")
	tab.follow("Make the changes")
	tab.sees("tbody", "Comes Late")

	tab.open("/staff/accounts/edit?account=works+alone")
	tab.inspect("account-edit")
	tab.fill("name", "Works Together")
	tab.follow("Save")
	tab.follow("New passwords for the unused")
	tab.follow("Make new passwords")
	tab.Expect(`texts("tbody th")`, "Comes Late,Leaves Early,Stays Put,Works Together")
	tab.inspect("credentials-unused")
}
