package web

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/report/page"
	"github.com/mazejudge/mazejudge/testdata/browser"
)

func TestInChromiumOnASite(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	t.Run("two assignments", func(t *testing.T) { aStudentsTerm(t, chromium) })
	t.Run("two months", func(t *testing.T) { anOrganisersSeason(t, chromium) })
}

func aStudentsTerm(t *testing.T, chromium context.Context) {
	f := serveSite(t, "site.toml", "name = 'Algorithms, autumn term'\n", "roster.csv", "student,entry\nLeft Hand,pair\nRight Hand,pair\n",
		"first/contest.toml", "name = 'Assignment 1: keys and doors'\nroster = '../roster.csv'\nadjustments = 'marks.csv'\ndeadline = END\n"+graded,
		"first/marks.csv", "student,points,reason\nLeft Hand,12,report\n",
		"second/contest.toml", "name = 'Assignment 2: the shortest way'\nroster = '../roster.csv'\n"+brief+"start = FREEZE\n")
	student, tab := f.member("Left Hand", live.Entrant), f.openTab(chromium)

	// A link to an assignment works once its student has logged in.
	tab.open("/c/first/rules")
	tab.inspect("site-hidden")
	tab.loading(chromedp.Click(chromedp.CSS("main .primary")))
	tab.inspect("site-login")
	tab.fill("name", "left hand", "password", student.account.Password)
	tab.loading(chromedp.Click(chromedp.CSS("main button")))
	tab.sees(".brand", "Assignment 1")
	tab.follow("All contests")
	tab.sees("#open", "nothing yet")
	tab.Expect(`texts(".contest h3")`, "Assignment 1: keys and doors")
	tab.inspect("site-student-due")

	tab.follow("Submit")
	tab.sees("pre", "--contest first")
	tab.inspect("site-submit")
	tab.attach("hopeful.sh", wrong)
	tab.follow("Submit the files")
	tab.sees("#steps", "Provisional 0 of 1 solved")

	f.advance(time.Hour + time.Minute)
	tab.follow("All contests")
	tab.sees("#open", "Counts Submission 1 solves 0 of 1")
	tab.follow("Assignment 2")
	tab.follow("Submit")
	tab.attach("flood.awk", optimal)
	tab.follow("Submit the files")
	tab.sees("h1", "Submission 1")
	tab.sees("#steps", "Provisional 1 of 1 solved")

	f.advance(time.Hour)
	tab.follow("All contests")
	tab.sees("#past", "Awaiting the results")
	f.publishIn("first")
	tab.open("/")
	tab.sees("#open", "solves 1 of 1")
	tab.sees("#past .grade", "12 points")
	tab.inspect("site-student-graded")
	tab.follow("Assignment 1")
	tab.sees("h1", "12 points")
	tab.follow("Your feedback")
	tab.follow("Home")
	tab.sees(".brand", "Assignment 1")
	tab.follow("Left Hand")
	tab.inspect("site-account")
}

func anOrganisersSeason(t *testing.T, chromium context.Context) {
	f := serveSite(t, "site.toml", "name = 'Programmer of the Month'\nsignup = 'open'\n")
	tab := f.openTab(chromium)
	tab.open(SetupPath(must(f.registry.SetupKey())))
	tab.fill("name", "chair", "password", "long enough")
	tab.follow("Make the account")
	tab.sees("#open", "mazejudge init")
	tab.inspect("site-staff-empty")
	tab.follow("Season")
	tab.inspect("site-season-empty")
	publish := func(folder string) {
		f.with(folder, func(c *live.Contest) {
			f.eventually("the final results", func() bool { return c.MayPublish(live.Operator()) == nil })
		})
		tab.open(basePath(folder) + "/staff/contest")
		tab.follow("Publish")
		tab.loading(chromedp.Click(chromedp.CSS("main button")))
		tab.sees("caption", "Final results")
	}

	f.write("january/contest.toml", "name = 'January'\n"+brief+"show_sources = true\n")
	verbose, terse := f.member("verbose", live.Entrant), f.member("terse", live.Entrant)
	verbose.awaits("/", http.StatusOK, "January")
	verbose.submitTo("january", "flood.awk", "# A comment costs a place.\n"+optimal)
	terse.submitTo("january", "flood.awk", optimal)
	publish("january")

	// The next month is made from the last, with a slip that only staff hear of.
	next := filepath.Join(f.dir, ".february")
	_, _, _, err := judge.InitFrom(next, filepath.Join(f.dir, "january"), "")
	check(err)
	settings := string(must(os.ReadFile(filepath.Join(next, "contest.toml"))))
	f.write(".february/contest.toml", "nmae = 'February'\n"+settings, "march/contest.toml", "name = 'March'\n"+brief+"start = 2200-03-01\n")
	check(os.Rename(next, filepath.Join(f.dir, "february")))
	f.eventually("the fault", func() bool {
		tab.open("/")
		return tab.Eval(`!!$("#coming") && $(".faulty").innerText.includes("nmae")`) == "true"
	})
	tab.inspect("site-staff-faulty")
	f.write("february/contest.toml", "name = 'February'\n"+settings)
	verbose.awaits("/", http.StatusOK, "February")
	verbose.submitTo("february", "flood.awk", optimal)
	terse.submitTo("february", "hopeful.sh", wrong)
	terse.post("/c/february/questions", "question", "Is the border a wall?").want(http.StatusSeeOther)
	f.visitor().post("/signup", "name", "terse", "password", "long enough").want(http.StatusConflict)
	tab.open("/")
	tab.sees("#open", "1 not answered")
	tab.inspect("site-staff")
	tab.follow("Accounts")
	tab.inspect("site-accounts")
	tab.open("/staff/log")
	tab.inspect("site-log")

	tab.follow("Log out")
	tab.sees("#open", "February")
	tab.sees("#past", "Won by terse")
	tab.inspect("site-visitor")
	tab.follow("Final results")
	tab.inspect("site-scoreboard")
	tab.follow("terse")
	tab.sees("h1", "The program of terse")
	tab.inspect("site-shown")

	f.publishIn("february")
	tab.open("/")
	tab.follow("The whole season")
	tab.sees("#board tbody", "1 terse 2 1 2 (rank 1) unranked 1 verbose 2 1 1 (rank 2) 1 (rank 1)")
	tab.inspect("site-season")

	var saved strings.Builder
	check(page.WriteSeason(&saved, "Programmer of the Month", must(f.site.Season(live.Actor{})).Season))
	f.write("season.html", saved.String())
	tab.Do(chromedp.Navigate("file://" + filepath.Join(f.dir, "season.html")))
	tab.sees("tbody", "1 terse 2")
	tab.inspect("season-saved")
}
