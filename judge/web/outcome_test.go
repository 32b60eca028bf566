package web

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"html"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/report/page"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// explorer returns a keys entry that gives up when a condition holds.
func explorer(givesUp string) string {
	return strings.Replace(sample("keys/entries/protocol.py"), "        here = row, col\n", "        if "+givesUp+":\n            break\n        here = row, col\n", 1)
}

// publish lets every deadline pass, and publishes.
func (f *fixture) publish() {
	f.Helper()
	f.advance(15 * 24 * time.Hour)
	f.eventually("the final results", func() bool { return f.contest.MayPublish(live.Operator()) == nil })
	check(f.contest.Publish(live.Operator()))
}

// rewrite replaces a file of the contest, and has the site read it at once.
func (f *fixture) rewrite(name, content string) {
	check(os.WriteFile(filepath.Join(f.dir, name), []byte(content), 0o600))
	f.contest.AdoptSettings(context.Background())
}

const marksHeading = "student,entry,points,reason,days_late,grade\n"

// serveCourse serves a keys contest with a roster and an empty marks file.
func serveCourse(t *testing.T, tables, roster string) *fixture {
	dir := t.TempDir()
	check(os.WriteFile(filepath.Join(dir, "roster.csv"), []byte(roster), 0o600))
	check(os.WriteFile(filepath.Join(dir, "marks.csv"), []byte(marksHeading), 0o600))
	f := serveFolder(t, dir, "name = 'Course'\nkind = 'keys'\ndeadline = END\nroster = 'roster.csv'\nadjustments = 'marks.csv'\n"+tables)
	f.beginJudging()
	return f
}

func TestTheSiteGivesEachStudentTheirGrade(t *testing.T) {
	t.Parallel()
	need.Slow(t)
	need.Tool(t, "python3")
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			random := rand.New(rand.NewPCG(seed, 1))
			pick := func(options ...string) string { return options[random.IntN(len(options))] }
			names, roster := []string{"first", "second", "third", "fourth", "absent"}, "student,entry,percent\n"
			for i, entry := range []string{"pair", "pair", pick("pair", ""), "", ""} {
				roster += fmt.Sprintf("%s,%s,%s\n", names[i], entry, pick("", "75", "89.9", "95"))
			}
			f := serveCourse(t, fmt.Sprintf("%s[scoring]\npartial = %t\n%s[mazes]\ncount = 3\nseed = %d\n[live]\nprovisional = 1\n",
				[]string{"[late]\npercent_per_day = 10\nmost_days = 2\n", ""}[seed/3], seed != 1,
				pick("", "weights = { '01' = 2, '03' = 0 }\n", "maximum = 40\n"), seed+1), roster)
			registry, list := f.contest.Registry(), live.Roster{Data: []byte(roster)}
			accounts := must(registry.ImportRoster(t.Context(), live.Operator(), list, must(registry.PreviewRoster(live.Operator(), list)).Digest()))
			students := map[string]*client{}
			for _, account := range accounts {
				students[account.Name] = f.loggedIn(account)
			}
			for day := range 3 {
				for _, name := range []string{pick("first", "second"), "third", "fourth"} {
					if c := students[name]; day == 0 || random.IntN(3) > 0 {
						path := c.submit("explorer.py", explorer(pick("False", "held > 0", "held > 2")))
						if random.IntN(4) == 0 {
							c.post("/choose", "id", filepath.Base(path))
						}
					}
				}
				f.advance(24 * time.Hour)
			}
			students["first"].get("/").want(http.StatusOK).lacks("Your grade")
			f.publish()

			for range 8 {
				marks := marksHeading + pick("", ",pair,-5,no report,,\n")
				for _, name := range names {
					marks += name + pick(",,,,,", ",,,,,", ",,-2.5,vector<int>,,", ",,,,0,", ",,,,1,", ",,,oral exam,,85") + "\n"
				}
				f.rewrite("marks.csv", marks)
				compareWithTheCommands(f, students)
			}
			before := students["first"].get("/feedback").body
			f.rewrite("marks.csv", marksHeading+"nobody,,1,,,\n")
			if students["first"].get("/feedback").body != before {
				t.Error("the last good marks are not in force")
			}
			students["first"].get("/").want(http.StatusOK).lacks("marks.csv")
			staff := f.member("helper", live.Staff)
			for _, page := range []string{"/", "/scoreboard", "/staff/queue"} {
				staff.get(page).want(http.StatusOK, "marks.csv:2")
			}
		})
	}
}

// compareWithTheCommands checks each student's pages against what `grades` and `feedback` give.
func compareWithTheCommands(f *fixture, students map[string]*client) {
	commands := must(judge.Open(f.dir, judge.Options{}))
	defer commands.Close()
	grades, feedback := must(commands.Leaderboard()).Grades, must(commands.Feedback(nil))
	if len(grades) != len(students) {
		f.Fatalf("the grades are %+v", grades)
	}
	for _, grade := range grades {
		c, says := students[grade.Student], "Your grade is <strong>"+score.FormatPoints(*grade.Points)+" points"
		home, history := c.get("/").want(http.StatusOK, says), c.get("/submissions").want(http.StatusOK, says)
		sheetFor := func(member string) *score.Recipient {
			return find(feedback.Recipients, func(s score.Recipient) bool { return s.Entry == grade.Entry && s.Member == member })
		}
		to := cmp.Or(sheetFor(grade.Student), sheetFor(""))
		if to == nil {
			c.get("/feedback").want(http.StatusNotFound)
			continue
		}
		sheet := must(to.Sheet())
		for _, item := range sheet.Items {
			if !strings.Contains(html.UnescapeString(home.body), item.Reason) {
				f.Errorf("the home page of %s lacks %q", grade.Student, item.Reason)
			}
		}
		rows := strings.Split(history.body, `<tr id="row-`)[1:]
		slices.Reverse(rows)
		for i, v := range sheet.Versions {
			late := v.Late && !strings.Contains(rows[i], ">practice<")
			if strings.Contains(rows[i], ">counts") != v.Counts || strings.Contains(rows[i], ">late<") != late {
				f.Errorf("for %s, feedback has %+v, and the history %s", grade.Student, v, rows[i])
			}
		}
		var written bytes.Buffer
		check(page.WriteSheet(&written, feedback.Contest, "/", sheet, commands.Output))
		if !strings.Contains(written.String(), `<a href="/">`) {
			f.Errorf("the sheet of %s has no way back", grade.Student)
		}
		if c.get("/feedback").want(http.StatusOK).body != written.String() {
			f.Errorf("%s does not get the sheet that feedback writes", grade.Student)
		}
	}
}

func TestAContestEndsWithTheFinalRank(t *testing.T) {
	t.Parallel()
	for viewers, says := range map[string]string{"public": "Your final rank is <strong>1 of 2", "staff": "Your final result"} {
		f := serve(t, "deadline = END\n"+small+"freeze = FREEZE\nscoreboard = '"+viewers+"'\n")
		winner, loser := f.member("winner", live.Entrant), f.member("loser", live.Entrant)
		winner.submit("flood.awk", optimal)
		loser.submit("hopeful.sh", wrong)
		if viewers == "public" {
			winner.get("/").want(http.StatusOK, "Rank on the provisional mazes<").lacks("frozen")
			f.advance(90 * time.Minute)
			winner.get("/").want(http.StatusOK, "Rank on the provisional mazes, frozen since", "Total length on the provisional mazes, frozen since")
		}
		f.publish()
		winner.get("/").want(http.StatusOK, says, "on the final mazes: 2 of 2 mazes solved").lacks("on the provisional mazes", "frozen")
		loser.get("/").want(http.StatusOK, "wrong answer").lacks("rank is")
		loser.get("/feedback").want(http.StatusOK, "Feedback for <bdi>loser").lacks("winner")
	}
}

func TestPartialCreditIsShown(t *testing.T) {
	t.Parallel()
	need.Tool(t, "python3")
	c := serve(t, "kind = 'keys'\n[scoring]\npartial = true\n[mazes]\ncount = 3\n[live]\nprovisional = 3\n").member("student", live.Entrant)
	path := c.submit("explorer.py", explorer("held == total"))
	forStaff := must(c.contest.Submission(live.Operator(), filepath.Base(path)))
	for _, earned := range []live.Result{forStaff.Samples, forStaff.Provisional} {
		if earned.Solved > 0 || earned.Points == 0 {
			t.Fatalf("it has %+v", earned)
		}
		points := score.FormatPoints(earned.Points) + " points"
		c.get(path).want(http.StatusOK, points, "partial credit on maze", "partial credit: ")
		c.get("/submissions").want(http.StatusOK, points)
		c.get("/").want(http.StatusOK, points)
	}
	hidden := must(c.contest.Trial(must(c.contest.ByToken("student", c.account.Token, "")), filepath.Base(path), live.Provisional)).Board.Standings[0]
	if hidden.Items != nil || slices.ContainsFunc(hidden.Runs, func(r score.Run) bool { return r.Credit > 0 }) {
		t.Errorf("the credit on each hidden maze is shown: %+v", hidden)
	}
}

func TestSigningUpUnderAStudentsNameDoesNotGiveTheirGrade(t *testing.T) {
	t.Parallel()
	f := serveCourse(t, "[mazes]\ncount = 1\n[live]\nprovisional = 1\nsignup = 'open'\n", "student,entry\nfirst,\n")
	f.member("first", live.Entrant).submit("a.sh", "true")
	stranger := f.visitor()
	stranger.post("/signup", "name", "second", "password", "long enough").want(http.StatusSeeOther)
	f.rewrite("roster.csv", "student,entry\nfirst,first\nsecond,first\n")
	f.publish()
	stranger.get("/").want(http.StatusOK, "You have no grade")
	stranger.get("/feedback").want(http.StatusNotFound)
}
