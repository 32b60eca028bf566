package web

import (
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/deliver"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/score/course"
)

const smallCourse = "name = 'Homework 2'\nkind = 'digits'\ndeadline = END\n[mazes]\ncount = 2\nseed = 7\n[live]\nprovisional = 2\n"

var allFloor = sample("digits/entries/all-floor.sh")

// acts returns the log of staff's acts on the contest, less those that made accounts.
func (f *fixture) acts() (acts []string) {
	for _, a := range must(f.contest.AuditLog(live.Operator())) {
		if a.Account != "" {
			acts = append(acts, strings.TrimSpace(a.Account+": "+a.Action+" "+a.Subject+" "+a.Detail))
		}
	}
	return acts
}

func (f *fixture) wantActs(want ...string) {
	f.Helper()
	if got := f.acts(); !slices.Equal(got, want) {
		f.Errorf("the log has %q, want %q", got, want)
	}
}

func TestAMarkIsGivenCorrectedAndTakenBack(t *testing.T) {
	t.Parallel()
	f := serve(t, smallCourse)
	helper, other := f.member("helper", live.Staff), f.member("other", live.Staff)
	f.member("pair", live.Entrant).submit("solver.sh", "#!/bin/sh\n")
	f.eventually("the final results", func() bool { return must(f.contest.FinalScoreboard(live.Operator())).Complete })
	wantFile := func(want string) {
		t.Helper()
		if got := string(must(os.ReadFile(filepath.Join(f.dir, "marks.csv")))); got != want {
			t.Errorf("the marks file holds %q, want %q", got, want)
		}
	}
	give := func(whom, points, reason string) reply {
		return helper.post("/staff/marks", "for", whom, "points", points, "reason", reason)
	}
	for _, who := range []live.Actor{{}, f.contest.Enter(must(f.registry.ViewAs(live.Operator(), "pair")))} {
		if marks, err := f.contest.Marks(who); err == nil || marks.Entries != nil || f.contest.GiveMark(t.Context(), who, course.Mark{Entry: "pair", Reason: "own"}) == nil {
			t.Errorf("%q may read or give marks", who.Name())
		}
	}
	give("entry:pair", "ten", "kept <b>").want(http.StatusBadRequest, "is not a number", "kept &lt;b&gt;")
	give("entry:pair", "1", " ").want(http.StatusBadRequest, "needs its reason")
	give("entry:nobody", "1", "why").want(http.StatusConflict, "no entry is named")
	helper.follow(give("entry:pair", "7.5", "=<b>neat</b>")).want(http.StatusOK, "The grade of pair is 7.5.", "=&lt;b&gt;neat")
	wantFile("\uFEFFstudent,entry,points,reason,days_late,grade\n,pair,7.5,'=<b>neat</b>,,\n")
	give("entry:pair", "7.5", "=<b>neat</b>").want(http.StatusConflict, "that very mark already")

	f.rewrite("marks.csv", "Entry;Points;Reason;Seen by\r\npair;1,5;style;both\r\n")
	mark := regexp.MustCompile(`/staff/marks/[\w-]+`).FindString(helper.get("/staff/marks").body)
	other.get(mark).want(http.StatusOK, `value="1.5"`)
	helper.post(mark, "points", "1.5", "reason", "style").want(http.StatusConflict, "as it stands")
	corrected := helper.follow(helper.post(mark, "points", "1.5", "reason", "oral", "grade", "40.5")).want(http.StatusOK, "The grade of pair is 40.5.")
	other.post(mark, "points", "9", "reason", "typed meanwhile").want(http.StatusNotFound, "corrected or taken back", "typed meanwhile")
	wantFile("Entry;Points;Reason;Seen by;grade\r\npair;1,5;oral;both;40,5\r\n")

	mark = regexp.MustCompile(`/staff/marks/[\w-]+`).FindString(corrected.main())
	other.follow(other.post(mark+"/take-back")).want(http.StatusOK, "The grade of pair is 0.", "No marks yet")
	other.post(mark + "/take-back").want(http.StatusNotFound)
	wantFile("Entry;Points;Reason;Seen by;grade\r\npair;;;both;\r\n")
	f.wantActs("helper: give mark pair +7.5 points, “=<b>neat</b>”", "helper: correct mark pair +1.5 points, grade 40.5, “oral”; it was +1.5 points, “style”",
		"other: take back mark pair +1.5 points, grade 40.5, “oral”")
}

func TestAMarkReachesTheNamesakeWhoWasChosen(t *testing.T) {
	t.Parallel()
	f := serveSite(t, "first/contest.toml", "kind = 'digits'\nroster = 'roster.csv'\n[mazes]\ncount = 1\n[live]\nprovisional = 1\n",
		"first/roster.csv", "student,entry\nOne,101\nTwo,102\nkim,pair\nThree,pair\nFour,kim\n",
		"first/entries/lee_101_5001_solver.sh", "exit 0\n", "first/entries/lee_102_5002_solver.sh", "exit 0\n",
		"first/entries/kim.sh", "exit 0\n", "first/entries/pair.sh", "exit 0\n")
	f.hold("first")
	helper := f.member("helper", live.Staff)
	f.eventually("the final results", func() bool {
		board := must(f.contest.FinalScoreboard(live.Operator()))
		return board.Complete && len(board.Standings) == 4
	})
	for whom, points := range map[string]string{"entry:lee": "1", "entry:lee-102": "2", "student:kim": "3", "entry:kim": "4"} {
		helper.post("/c/first/staff/marks", "for", whom, "points", points, "reason", "neat").want(http.StatusSeeOther)
	}
	got := map[string]float64{}
	for _, g := range must(f.contest.FinalScoreboard(live.Operator())).Grades {
		got[g.Student] = *g.Points
	}
	if want := map[string]float64{"One": 1, "Two": 2, "kim": 3, "Three": 0, "Four": 4}; !maps.Equal(got, want) {
		t.Errorf("the grades are %v, want %v", got, want)
	}
}

func TestADownloadWaitsForItsNotesToBeRead(t *testing.T) {
	t.Parallel()
	f := serve(t, smallCourse)
	helper := f.member("helper", live.Staff)
	f.member("ann", live.Entrant).submit("solver.sh", "#!/bin/sh\n")
	f.eventually("the final results", func() bool { return must(f.contest.FinalScoreboard(live.Operator())).Complete })
	const action = "/staff/downloads/gradebook"
	helper.upload(action, "gradebook", "book.xlsx", "PK\x03\x04").want(http.StatusConflict, "save the sheet as CSV")
	notes := helper.upload(action, "gradebook", "book.csv", "Student,ID,Mazes (7)\nAnn,1,55\n").want(http.StatusSeeOther).Header.Get("Location")
	helper.get(notes).want(http.StatusOK, "55 is now 0")
	helper.upload(action, "gradebook", "two.csv", "Student,ID,A (7),B (8)\nAnn,1,,\n").want(http.StatusConflict, "type one under Column")
	f.member("other", live.Staff).get(notes).want(http.StatusNotFound)
	helper.post("/staff/downloads/report", "order", path.Base(notes)).want(http.StatusNotFound)

	helper.post("/staff/marks", "for", "entry:ann", "points", "3", "reason", "neat").want(http.StatusSeeOther)
	again := helper.follow(helper.post(action, "order", path.Base(notes))).want(http.StatusOK, "has changed since", "55 is now 3")
	file := helper.post(action, "order", path.Base(again.Request.URL.Path)).want(http.StatusOK, "Ann,1,3")
	if got := file.Header.Get("Content-Disposition"); got != "attachment; filename=book-filled.csv" {
		t.Errorf("it is sent as %s", got)
	}
	report := helper.post("/staff/downloads/report").want(http.StatusOK, "<script")
	if h := report.Header; strings.Contains(h.Get("Content-Type"), "html") || h.Get("Content-Security-Policy") != policy || !strings.HasPrefix(h.Get("Content-Disposition"), "attachment") {
		t.Errorf("a browser might run the report on the site: %v", h)
	}
	f.wantActs("helper: upload gradebook book.csv", "helper: give mark ann +3 points, “neat”",
		"helper: download book-filled.csv", "helper: download report.html")
}

func TestDownloadsStreamInTurnAndStopWithTheirClient(t *testing.T) {
	t.Parallel()
	began, ended := make(chan bool, 3), make(chan error, 3)
	f := serve(t, small, func(s *Site) {
		s.mount(route{"POST /endless", staff, s.download(func(r *request, _ order, _ *judge.Contest) (download, error) {
			return download{deliver.File{Write: func(ctx context.Context, w io.Writer) error {
				began <- true
				w.Write(make([]byte, 1<<17))
				if r.PostForm.Has("fail") {
					return io.ErrUnexpectedEOF
				}
				<-ctx.Done()
				ended <- ctx.Err()
				return ctx.Err()
			}}, "endless", "text/plain"}, nil
		})})
	})
	helper := f.member("helper", live.Staff)
	first := must(helper.http.Do(helper.form("/endless")))
	<-began
	second := make(chan error)
	go func() {
		_, err := io.ReadAll(must(helper.http.Do(helper.form("/endless", "fail", "1"))).Body)
		second <- err
	}()
	f.member("entrant", live.Entrant).submit("solver.awk", optimal)
	select {
	case <-began:
		t.Error("two downloads were made at once")
	case <-time.After(50 * time.Millisecond):
	}
	first.Body.Close()
	<-ended
	if <-second == nil {
		t.Error("a download that failed midway looks whole")
	}
}

func TestTrialsPairsAndComparisonsShowSourceAsText(t *testing.T) {
	t.Parallel()
	f := serve(t, small)
	const markup = "# </pre><script>alert(1)</script>\n"
	helper, ann, bo := f.member("helper", live.Staff), f.member("ann", live.Entrant), f.member("bo", live.Entrant)
	helper.get("/staff/similar").want(http.StatusOK, "no pair")
	ann.submit("solver.sh", wrong)
	ann.submit("solver.awk", optimal+markup)
	bo.submit("solver.awk", optimal)
	trial := helper.upload("/staff/trials", "files", "solver.awk", optimal+"# of staff\n").want(http.StatusSeeOther).Header.Get("Location")
	helper.watch(trial).until("live", `id="final"`)
	helper.get("/staff/trials").want(http.StatusOK, "Trial 1")
	ann.get(trial).want(http.StatusNotFound)
	for _, list := range []string{"/scoreboard", "/staff/final", "/staff/entries", "/staff/submissions", "/staff/similar"} {
		helper.get(list).want(http.StatusOK).lacks(live.Trials.ID, live.Trials.Name)
	}
	helper.get("/staff/similar").want(http.StatusOK, "1 of 1 pair", "<mark", "&lt;script&gt;").lacks("<script>")

	compare := func(a, an, b string) reply {
		return helper.get("/staff/compare?a=" + live.TeamID(a) + "&an=" + an + "&b=" + live.TeamID(b)).want(http.StatusOK).lacks("<script>")
	}
	compare("ann", "", live.Trials.Name).want(http.StatusOK, "-# &lt;/pre&gt;", "# of staff").lacks("Maze <bdi>")
	compare("ann", "1", "bo").want(http.StatusOK, "Maze <bdi>")
	compare("ann", "3", "bo").want(http.StatusOK, "numbered 1 to 2")
	f.wantActs("helper: try solution trial 1")
}

func TestStaffSeeWhatAnEntrantSeesAndCanDoNothing(t *testing.T) {
	t.Parallel()
	f := serve(t, "deadline = END\n"+small+"freeze = FREEZE\n")
	helper, ann, bo := f.member("helper", live.Staff), f.member("ann", live.Entrant), f.member("bo", live.Entrant)
	own := ann.submit("solver.awk", optimal)
	f.advance(90 * time.Minute)
	frozen := bo.submit("solver.awk", optimal)
	helper.post("/staff/announce", "announcement", "news").want(http.StatusSeeOther)
	token := ann.follow(ann.post("/account/token", "sure", "1")).want(http.StatusOK, "MAZEJUDGE_TOKEN=")
	acts := f.acts()
	helper.post("/staff/view-as", "name", "helper").want(http.StatusNotFound)
	helper.follow(helper.post("/staff/view-as", "name", "ann"))

	varying := regexp.MustCompile(`(?s)<form id="viewing".*?</form>|data-(now|account)="\w+"| disabled|[A-Z2-7]{26}|\s`)
	for _, page := range []string{"/", "/rules", "/scoreboard", "/submit", "/submissions", own, own + "/source", frozen, "/staff/final", "/questions", "/"} {
		theirs, viewed := ann.get(page), helper.get(page)
		viewed.want(theirs.StatusCode, "as <bdi>ann</bdi> does")
		if a, b := varying.ReplaceAllString(theirs.body, ""), varying.ReplaceAllString(viewed.body, ""); a != b {
			t.Errorf("%s differs:\n%s\n%s", page, a, b)
		}
	}
	helper.get("/questions").want(http.StatusOK, `<button disabled class="primary">Send`, `<button class="small">Stop`, `<button class="small">Log out`)
	ann.get("/questions").want(http.StatusOK).lacks("disabled")
	helper.get(own+"/samples/viewer").want(http.StatusOK, "as <bdi>ann</bdi> does")
	helper.get(token.Request.URL.RequestURI()).want(http.StatusOK).lacks("MAZEJUDGE_TOKEN=")
	for _, route := range f.routes() {
		if action, isForm := strings.CutPrefix(route.pattern, "POST "); isForm && action != "/logout" && action != "/stop-viewing" {
			helper.post(action, "question", "why", "source", "BEGIN{}", "language", "awk").want(http.StatusForbidden, "can do nothing in their name")
		}
	}
	viewed := f.contest.Enter(must(f.registry.ViewAs(live.Operator(), "ann")))
	_, submitting := f.contest.Paste(t.Context(), viewed, "awk", optimal)
	_, asking := f.contest.Ask(viewed, "why")
	_, makingToken := f.registry.NewToken(viewed)
	_, changingPassword := f.registry.ChangePassword(t.Context(), viewed, ann.account.Password, "long enough", "")
	for i, err := range []error{submitting, asking, makingToken, changingPassword, f.contest.Choose(viewed, path.Base(own))} {
		if !errors.Is(err, live.ErrForbidden) {
			t.Errorf("without the site's own check, act %d gives %v", i, err)
		}
	}
	helper.follow(helper.post("/stop-viewing")).lacks(`id="viewing"`)
	helper.get("/staff/final").want(http.StatusOK)
	f.wantActs(append(acts, "helper: view as ann")...)

	// In a browser that both use, the entrant's messages stay unread.
	shared := f.loggedIn(helper.account)
	shared.post("/staff/view-as", "name", "bo")
	shared.get("/questions")
	shared.post("/logout").want(http.StatusSeeOther)
	shared.post("/login", "name", "bo", "password", bo.account.Password)
	shared.get("/rules").want(http.StatusOK, " new</span>")
}

func TestStaffWorkInOneContestOfASite(t *testing.T) {
	t.Parallel()
	const settings = "kind = 'digits'\n[mazes]\ncount = 2\n[live]\nprovisional = 1\nscoreboard = 'public'\n"
	f := serveSite(t, "first/contest.toml", settings, "second/contest.toml", "name = 'Not begun'\n"+settings+"start = 2090-01-01T00:00:00Z\n")
	f.hold("first")
	chair := f.member("chair", live.Organiser)
	f.member("ann", live.Entrant).submit("solver.sh", allFloor)
	chair.upload("/c/first/staff/trials", "files", "solver.sh", allFloor).want(http.StatusSeeOther)
	chair.post("/c/first/staff/marks", "for", "entry:ann", "grade", "7.25", "reason", "neat").want(http.StatusSeeOther)
	f.publishIn("first")
	chair.get("/c/second/staff/marks").want(http.StatusOK, "No marks yet")
	chair.get("/season").want(http.StatusOK, "ann").lacks(live.Trials.Name)
	f.visitor().get("/api/contests/first/event-feed?stream=false").want(http.StatusOK, "ann").lacks(live.Trials.ID)

	notes := chair.upload("/c/first/staff/downloads/gradebook", "gradebook", "book.csv", "Student,ID,Mazes (7)\nAnn,1,\n").Header.Get("Location")
	chair.post("/c/second/staff/downloads/gradebook", "order", path.Base(notes)).want(http.StatusNotFound)
	chair.post("/c/first/staff/downloads/gradebook", "order", path.Base(notes)).want(http.StatusOK, "Ann,1,7.25")
	chair.post("/c/first/staff/downloads/export").want(http.StatusOK, "\x1f\x8b")
	if name := must(live.ReadArchive(filepath.Join(f.dir, "first"), live.Options{})).Info.Name; name != "first" {
		t.Errorf("a command's export calls the contest %q, unlike the site", name)
	}

	chair.get("/").want(http.StatusOK, "Not begun")
	chair.post("/c/first/staff/view-as", "name", "ann").want(http.StatusSeeOther)
	chair.get("/").want(http.StatusOK, `id="viewing"`, "7.25").lacks("Not begun")
	chair.get("/c/second/").want(http.StatusNotFound)
	chair.get("/c/first/feedback").want(http.StatusOK, "neat", "seeing as ann does")
}

func TestAWaitingTrialIsInTheQueue(t *testing.T) {
	t.Parallel()
	f := serve(t, small)
	helper := f.member("helper", live.Staff)
	trial := helper.upload("/staff/trials", "files", "solver.sh", "sleep 5\n").want(http.StatusSeeOther).Header.Get("Location")
	helper.watch("/staff/queue").until("live", trial)
}

func TestAnActOnARefusedFormsPageLeadsToAPage(t *testing.T) {
	t.Parallel()
	f := serveSite(t, "first/contest.toml", small)
	f.hold("first")
	helper, entry := f.member("helper", live.Staff), "/c/first/staff/entries/"+live.TeamID("ann")
	f.member("ann", live.Entrant).submit("solver.sh", wrong)
	for from, want := range map[string]string{
		entry + "/disqualify": entry, entry + "?page=2": entry + "?page=2", "/c/first/questions": "/c/first/questions",
		"/c/first/staff/downloads/gradebook": "/c/first/staff/downloads", "/c/first/staff/thaw": "/c/first", "/logout": "/",
	} {
		form := helper.form("/c/first/staff/view-as", "name", "ann")
		form.Header.Set("Referer", f.url+from)
		helper.do(form).want(http.StatusSeeOther)
		if got := helper.post("/stop-viewing").Header.Get("Location"); got != want {
			t.Errorf("from %s it leads back to %s, want %s", from, got, want)
		}
	}
}

func staffFinishTheJob(t *testing.T, chromium context.Context) {
	f := serve(t, smallCourse)
	chair, tab := f.member("chair", live.Organiser), f.openTab(chromium)
	f.member("Student One", live.Entrant).submit("solver.sh", allFloor)
	f.member("Student Two", live.Entrant).submit("solver.sh", allFloor+"echo >&2 done\n")
	tab.open("/login?next=/staff/trials")
	tab.fill("name", "chair", "password", chair.account.Password)
	tab.loading(chromedp.Click(chromedp.CSS("main button")))
	tab.attach("solver.sh", "#!/bin/sh\necho 1\n")
	tab.follow("Submit the files")
	tab.sees("#final", "Final mazes")
	tab.inspect("trial")
	tab.follow("Compare")
	tab.fill("b", live.TeamID("Student One"))
	tab.loading(chromedp.Click(chromedp.CSS("main button")))
	tab.inspect("compare")
	tab.follow("Trials")
	tab.inspect("trials")
	tab.follow("Similar")
	tab.sees(".panes", "Student Two")
	tab.inspect("similar")

	// A draft that was left for one entry does not redirect the mark of another.
	tab.follow("Marks")
	tab.Do(chromedp.SendKeys(chromedp.CSS("[name=reason]"), "for the other"))
	tab.fill("for", "entry:Student Two")
	tab.Eval(`$("[name=for]").dispatchEvent(new Event("input", {bubbles: true}))`)
	tab.open("/staff/entries/" + live.TeamID("Student One"))
	tab.follow("Give a mark")
	tab.Expect(`[$("[name=for]").value, $("[name=reason]").value]`, "entry:Student One,")
	tab.Do(chromedp.SendKeys(chromedp.CSS("[name=reason]"), "a draft"))
	tab.fill("points", "7.5", "reason", "Reported a fault in the handout")
	tab.follow("Give the mark")
	tab.sees("[role=status]", "The grade of Student One is")
	tab.inspect("marks")
	tab.Expect(`$("[name=reason]").value`, "for the other")
	tab.open("/staff/entries/" + live.TeamID("Student One"))
	tab.follow("Give a mark")
	tab.Expect(`$("[name=reason]").value`, "")
	tab.follow("Change")
	tab.inspect("mark")
	tab.follow("Downloads")
	tab.inspect("downloads")
	tab.attach("book.csv", "Student,ID,Mazes (7)\nPoints Possible,,5\n\"One, Student\",101,55\n\"Three, Student\",103,\n")
	tab.follow("Fill in the gradebook")
	tab.sees("#notes", "replaced the grade of One, Student")
	tab.inspect("download")

	tab.open("/staff/entries/" + live.TeamID("Student One"))
	tab.inspect("entry-of-a-course")
	tab.follow("See the site as")
	tab.follow("Submit")
	tab.Expect(`$$("#upload button")[0].disabled`, true)
	tab.inspect("viewing")
	tab.follow("Stop")
	tab.sees("h1", "Student One")
}
