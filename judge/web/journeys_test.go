package web

import (
	"context"
	"net/http"
	"path"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/testdata/browser"
	"github.com/mazejudge/mazejudge/testdata/need"
)

const spring = "name = 'Spring Maze Cup'\nkind = 'potm'\ndeadline = END\n[mazes]\ncount = 3\nseed = 7\n[live]\nfreeze = FREEZE\nprovisional = 4\n"

// This solver marks the start and the cell below it, and stops.
const givesUp = `# Marks the start, and gives up.
NR <= 2 { sub(/ /, "*") }
{ row[NR] = $0 }
END { for (i = 1; i <= NR; i++) print row[i] > FILENAME }
`

// The journeys take turns in one browser, since starting it costs as much as a short one.
func TestInChromium(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	t.Run("an entrant", func(t *testing.T) { anEntrantsJourney(t, chromium) })
	t.Run("an organiser", func(t *testing.T) { anOrganisersJourney(t, chromium) })
	t.Run("a replay", func(t *testing.T) { aWalkIsReplayed(t, chromium) })
	t.Run("a grid", func(t *testing.T) { aGridsCostsAreDrawn(t, chromium) })
	t.Run("without scripts", func(t *testing.T) { submittingNeedsNoScripts(t, chromium) })
}

func TestInChromiumOnACourse(t *testing.T) {
	t.Parallel()
	chromium := browser.Start(t)
	t.Run("a student", func(t *testing.T) { aStudentsJourney(t, chromium) })
	t.Run("staff", func(t *testing.T) { staffFinishTheJob(t, chromium) })
}

func anEntrantsJourney(t *testing.T, chromium context.Context) {
	need.Tool(t, "cc")
	f := serve(t, spring+"signup = 'code'\nsignup_code = 'minotaur'\n")
	helper, tab := f.member("helper", live.Staff), f.openTab(chromium)
	tab.open("/")
	tab.inspect("home-visitor")
	tab.follow("Scoreboard")
	tab.inspect("scoreboard-empty")
	tab.open("/nowhere")
	tab.inspect("not-found")

	// A page that needs an account is reached after signing up, by keyboard alone.
	tab.open("/submit")
	tab.inspect("login")
	tab.loading(chromedp.Click(chromedp.CSS("main a[href^='/signup']")))
	tab.Expect(`document.activeElement.name`, "name")
	tab.loading(chromedp.KeyEvent("Left Hand\tlong enough\tgorgon" + kb.Enter))
	tab.sees("[role=alert]", "code is wrong")
	tab.inspect("signup")
	tab.fill("password", "long enough", "code", "minotaur")
	tab.loading(chromedp.Click(chromedp.CSS("main button")))
	tab.sees("h1", "Submit a solver")
	tab.follow("History")
	tab.inspect("history-empty")
	tab.follow("Rules")
	tab.sees("article", "shortest way")
	tab.inspect("rules")

	tab.follow("Submit")
	tab.inspect("submit")
	tab.fill("source", "int main( {\n", "language", "c")
	tab.follow("Submit the source")
	tab.sees("#compiler", "error")
	tab.inspect("submission-unbuilt")

	tab.follow("Submit another")
	tab.attach("gives-up.awk", givesUp)
	tab.follow("Submit the files")
	tab.sees("#steps", "Provisional 0 of 4 solved")
	tab.sees("#samples details[open]", "wrong answer")
	tab.inspect("submission-wrong")
	tab.follow("Open in the viewer")
	tab.sees("#verdict", "Wrong answer")
	tab.inspect("viewer")
	tab.click("Close")
	tab.sees("h1", "Submission 2")

	// The page follows the judging without a reload.
	tab.follow("Submit another")
	tab.attach("slow.awk", "BEGIN { system(\"sleep 0.2\") }\n"+optimal)
	tab.follow("Submit the files")
	tab.Eval(`window.loaded = "once"`)
	tab.sees("#steps", "Provisional 4 of 4 solved")
	tab.Expect(`window.loaded`, "once")
	tab.inspect("submission-accepted")
	tab.follow("Source")
	tab.sees(".keyword", "BEGIN")
	tab.inspect("source")
	tab.follow("Changes")
	tab.sees(".removed", "gives up")
	tab.inspect("changes")

	tab.follow("History")
	tab.sees("tbody tr:first-child", "counts")
	tab.inspect("history")
	tab.follow("Make it count")
	tab.sees("tbody tr:nth-child(2)", "counts, by choice")
	tab.follow("Let the newest count")

	tab.follow("Scoreboard")
	tab.sees("tr.mine", "1 Left Hand")
	f.member("golfed", live.Entrant).submit("golfed.c", sample("potm/entries/golfed.c"))
	f.member("paint-it-all", live.Entrant).submit("paint.sed", sample("potm/entries/paint-it-all.sed"))
	f.member("hopeful", live.Entrant).submit("hopeful.sh", wrong)
	helper.post("/staff/announce", "announcement", "The **starter** is fixed. Download the [handout](/handout.zip) again.").want(http.StatusSeeOther)
	tab.sees("tr.mine", "2 Left Hand")
	tab.sees("#board", "hopeful")
	tab.sees("#tabs", "Questions 1")
	tab.inspect("scoreboard")
	tab.follow("Home")
	tab.inspect("home-entrant")

	tab.follow("Questions")
	tab.fill("question", "May I print to <stderr>?")
	tab.follow("Send")
	helper.post("/staff/answer", "id", "2", "answer", "Yes, and `stdout` too.").want(http.StatusSeeOther)
	tab.sees(".answer code", "stdout")
	tab.inspect("questions")
	tab.follow("Rules")
	tab.Expect(`$$("#tabs a .tag").length`, 0) // The answer was read as it arrived.
	tab.follow("Questions")

	// After Back, the page is live again.
	tab.follow("Rules")
	tab.Eval(`setTimeout(() => history.back())`)
	tab.sees("h1", "Questions")
	helper.post("/staff/announce", "announcement", "One hour is left.")
	tab.sees("#live", "One hour is left")

	tab.follow("Left Hand")
	tab.follow("Make a new token")
	tab.follow("Make it")
	must(f.contest.ByToken("Left Hand", tab.Eval(`$("#token").textContent.split("=")[1]`), ""))
	tab.inspect("account")
	tab.follow("Log out")
	tab.sees("header", "Log in")
}

func anOrganisersJourney(t *testing.T, chromium context.Context) {
	f := serve(t, spring)
	tab, link := f.openTab(chromium), SetupPath(must(f.contest.Registry().SetupKey()))
	tab.open(link)
	tab.inspect("setup")
	tab.fill("name", "chair", "password", "long enough")
	tab.follow("Make the account")
	tab.inspect("contest")
	f.visitor().get(link).want(http.StatusNotFound, "has been used")

	tab.follow("Manage accounts")
	tab.attach("roster.csv", "student,entry\nfirst,pair\nsecond,pair\nthird,copier\n")
	tab.follow("Make the accounts")
	tab.inspect("credentials")
	passwords := strings.Split(tab.Eval(`texts(".password")`), ",")
	first := f.loggedIn(live.Credentials{Name: "first", Password: passwords[0]})
	third := f.loggedIn(live.Credentials{Name: "third", Password: passwords[2]})
	tab.follow("Back to the accounts")
	tab.fill("name", "helper", "role", "staff")
	tab.follow("Add")
	tab.sees("tbody", "helper staff")

	tab.follow("Submissions")
	tab.inspect("submissions-empty")
	first.submit("solver.awk", givesUp)
	third.submit("solver.awk", optimal)
	f.advance(90 * time.Minute)
	first.submit("solver.awk", optimal)
	tab.sees("tbody tr:first-child", "frozen")
	tab.inspect("submissions")
	tab.follow("pair, submission")
	tab.follow("Rejudge")
	tab.sees("[role=status]", "Rejudging has begun")
	tab.sees("#steps", "Final 3 of 3 solved")
	tab.inspect("submission-staff")
	tab.follow("Queue")
	tab.sees("#idle", "Nothing is waiting")
	tab.inspect("queue")

	// What is being typed survives an update of the page.
	first.post("/questions", "question", "Do diagonal moves count?")
	tab.follow("Questions")
	tab.fill("answer", "No: only north, east, south and west.")
	third.post("/questions", "question", "Is there a prize?")
	tab.sees("#live", "prize")
	tab.inspect("questions-staff")

	// Sending one answer keeps the other drafts, and drops its own.
	tab.Do(chromedp.SendKeys(chromedp.CSS("#answer-2 textarea"), "Only glory."))
	tab.Do(chromedp.SendKeys(chromedp.CSS("#announce textarea"), "Half a thought"))
	tab.loading(chromedp.Click(chromedp.CSS("#message-1 button")))
	first.get("/questions").want(http.StatusOK, "only north")
	tab.Expect(`$$("[name=answer], [name=announcement]").map((e) => e.value)`, "Only glory.,,Half a thought")
	tab.Do(chromedp.Click(chromedp.CSS("#answer-2 [name=everyone]")))
	tab.follow("Preview")
	tab.sees("#preview", "Is there a prize? Only glory.")
	tab.inspect("compose")
	tab.follow("Send the answer")
	tab.Expect(`$$("[name=answer], [name=announcement]").map((e) => e.value)`, ",,Half a thought")
	tab.follow("Correct")
	tab.fill("message", "A book of mazes.")
	tab.follow("Save the correction")
	tab.sees("#message-2", "corrected")
	tab.inspect("questions-answered")

	tab.follow("Entries")
	tab.follow("copier")
	tab.fill("reason", "It is a copy of another entry.")
	tab.follow("Disqualify")
	third.get("/").want(http.StatusOK, "copy of another")
	tab.follow("Entries")
	tab.inspect("entries")
	tab.follow("pair")
	tab.fill("until", time.Now().Add(4*time.Hour).UTC().Format("2006-01-02T15:04"))
	tab.follow("Extend")
	tab.sees("#extension", "own deadline")
	tab.inspect("entry")
	tab.follow("Accounts")
	tab.inspect("accounts")
	tab.open("/staff/accounts/edit?account=third")
	tab.inspect("edit")
	tab.follow("Disable")
	third.get("/submissions").want(http.StatusSeeOther)

	f.advance(time.Hour)
	tab.follow("Contest")
	tab.sees("#publish", "publishing waits")
	f.visitor().get("/scoreboard").want(http.StatusOK, "Frozen", "✗")
	tab.follow("Thaw")
	tab.inspect("confirm")
	f.visitor().get("/scoreboard").want(http.StatusOK, "Frozen")
	tab.follow("Thaw it")
	f.visitor().get("/scoreboard").want(http.StatusOK, "✓").lacks("Frozen", "✗")
	f.advance(2 * time.Hour)
	tab.follow("Final")
	tab.inspect("final")
	tab.follow("Contest")
	tab.follow("Publish")
	tab.follow("Publish them")
	tab.sees("caption", "Final results")
	tab.follow("How the final mazes")
	tab.sees("#salt", must(f.contest.Info(live.Actor{})).Salt)
	tab.inspect("mazes")
	tab.open("/staff/log")
	for _, act := range []string{"set up", "import roster", "add account", "rejudge", "answer", "disqualify", "extend", "disable account", "thaw", "publish"} {
		tab.sees("tbody th", act)
	}
	tab.inspect("log")
}

func aStudentsJourney(t *testing.T, chromium context.Context) {
	need.Tool(t, "python3")
	f := serveCourse(t, "[late]\npercent_per_day = 10\n[scoring]\npartial = true\nweights = { '01' = 2, '03' = 0 }\n"+
		"[mazes]\ncount = 4\nseed = 7\n[live]\nprovisional = 1\nfreeze = FREEZE\nscoreboard = 'entrants'\n", "student,entry\nstudent,\n")
	student, tab := f.member("student", live.Entrant), f.openTab(chromium)
	first := student.submit("explorer.py", explorer("held > 0"))
	student.post("/choose", "id", path.Base(first))
	f.advance(3 * time.Hour)
	tab.open("/submit")
	tab.fill("name", "student", "password", student.account.Password)
	tab.loading(chromedp.Click(chromedp.CSS("main button")))
	tab.sees("#chosen", "will not count")
	tab.inspect("submit-chosen")
	tab.fill("source", explorer("False"), "language", "python")
	tab.follow("Submit the source")
	tab.sees("#steps", "Provisional 1 of 1 solved")
	tab.sees("#chosen", "will not count")
	tab.inspect("submission-passed-over")
	tab.follow("Make it count")
	tab.sees("#heading", "counts, by choice")
	tab.follow("Home")
	tab.inspect("home-frozen")

	// The page follows publishing, and a change of the marks.
	f.publish()
	tab.sees("h1", "Your grade is")
	f.rewrite("marks.csv", marksHeading+"student,,-5,copied a vector<int>,,\n")
	tab.sees("#outcome", "-5 adjustment: copied a vector<int>")
	tab.inspect("home-grade")
	grade := tab.Eval(`$("h1 strong").textContent`)
	tab.follow("History")
	tab.inspect("history-grade")
	tab.follow("Scoreboard")
	tab.inspect("scoreboard-graded")
	tab.follow("History")
	tab.follow("Your feedback")
	tab.sees("#total", grade)
	tab.Expect(`$$("img").every((e) => e.naturalWidth > 0) && document.styleSheets.length`, 1)
	tab.inspect("feedback")

	// The login ends while the student types.
	tab.open("/submit")
	tab.fill("source", "print('my only copy')")
	f.advance(31 * 24 * time.Hour)
	tab.follow("Submit the source")
	tab.Expect(`$("textarea").value`, "print('my only copy')")
	tab.inspect("logged-out")
	tab.fill(nameField, "student", passwordField, student.account.Password)
	tab.follow("Log in and send it")
	tab.follow("Source")
	tab.sees("pre", "my only copy")
}

func aWalkIsReplayed(t *testing.T, chromium context.Context) {
	need.Tool(t, "python3")
	for kind, entry := range map[string]string{"keys": "keys/entries/protocol.py", "mouse": "mouse/entries/wall-follower.py"} {
		t.Run(kind, func(t *testing.T) {
			f := serve(t, "kind = '"+kind+"'\n[mazes]\ncount = 1\n[live]\nprovisional = 1\n")
			entrant, tab := f.member("walker", live.Entrant), f.openTab(chromium)
			tab.open(entrant.submit("walker.py", sample(entry)))
			tab.fill("name", "walker", "password", entrant.account.Password)
			tab.loading(chromedp.Click(chromedp.CSS("main button")))
			tab.inspect("submission-" + kind)
			tab.follow("Open in the viewer")
			tab.click("Play")
			tab.Expect(`$("#step").max > 0 && $("#step").value > 0`, true)
			tab.inspect("viewer-" + kind)
		})
	}
}

func aGridsCostsAreDrawn(t *testing.T, chromium context.Context) {
	need.Tool(t, "python3")
	f := serve(t, sample("grid/contest.toml")+"[live]\nprovisional = 1\n")
	entrant, tab := f.member("wader", live.Entrant), f.openTab(chromium)
	tab.open(entrant.submit("wader.py", sample("grid/entries/cuts-corners.py")))
	tab.fill("name", "wader", "password", entrant.account.Password)
	tab.loading(chromedp.Click(chromedp.CSS("main button")))
	tab.inspect("submission-grid")
	tab.follow("Open in the viewer")
	tab.sees("#legend", "cost 4")
	tab.inspect("viewer-grid")
}

func submittingNeedsNoScripts(t *testing.T, chromium context.Context) {
	f := serve(t, small)
	tab := f.openTab(chromium)
	must(chromedp.Call(tab.Ctx, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true}))
	tab.open("/signup?next=/submit")
	tab.fill("name", "plain", "password", "long enough")
	tab.loading(chromedp.Click(chromedp.CSS("main button")))
	tab.attach("solver.awk", optimal)
	tab.follow("Submit the files")
	tab.sees("time", "UTC")
	tab.sees("#steps", "Provisional 2 of 2 solved")

	// No page has two drafts, of which sending one would lose the other.
	f.member("asker", live.Entrant).post("/questions", "question", "Is there a prize?")
	helper := f.member("helper", live.Staff)
	tab.follow("Log out")
	tab.open("/login?next=/questions")
	tab.fill("name", "helper", "password", helper.account.Password)
	tab.loading(chromedp.Click(chromedp.CSS("main button")))
	tab.Expect(`$$("textarea").filter((e) => e.checkVisibility()).map((e) => e.name)`, "announcement")
	tab.follow("Answer")
	tab.fill("answer", "Only glory.")
	tab.follow("Send the answer")
	tab.sees("#message-1", "Only glory.")
}
