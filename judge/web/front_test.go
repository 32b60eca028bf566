package web

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/clics"
	"github.com/mazejudge/mazejudge/testdata/need"
)

const (
	brief  = "kind = 'potm'\n[mazes]\ncount = 1\nrows = 11\ncols = 11\n[live]\nprovisional = 1\n"
	graded = "kind = 'keys'\n[mazes]\ncount = 1\nrows = 11\ncols = 11\n[live]\nprovisional = 1\n"
)

// serveSite starts a site with these files, given as paths and contents.
func serveSite(t *testing.T, files ...string) *fixture {
	t.Helper()
	f := &fixture{T: t, dir: t.TempDir()}
	f.write("site.toml", "name = 'Maze Club'\n")
	f.write(files...)
	f.start(func(s *Site) { s.API = clics.New(s.site, "test", s.Log) })
	f.beginJudging()
	return f
}

// with calls use with a contest of the site.
func (f *fixture) with(folder string, use func(*live.Contest)) {
	visit := must(f.site.Visit(live.Operator(), folder))
	defer visit.Leave()
	use(visit.Contest)
}

func (f *fixture) publishIn(folder string) {
	f.Helper()
	f.with(folder, func(c *live.Contest) {
		f.eventually("publishing", func() bool { return c.Publish(live.Operator()) == nil })
	})
}

// submitTo is submit in a contest of the site.
func (c *client) submitTo(folder string, files ...string) (path string) {
	c.Helper()
	c.with(folder, func(contest *live.Contest) { path = c.submitIn(contest, basePath(folder), files...) })
	return path
}

func (c *client) api(method, path string) reply {
	r := c.request(method, "/api"+path, nil)
	if c.account.Name != "" {
		r.SetBasicAuth(c.account.Name, c.account.Token)
	}
	return c.do(r)
}

// awaits waits until a page has a status, and holds a text.
func (c *client) awaits(path string, status int, text string) {
	c.Helper()
	c.eventually(fmt.Sprint(path, " with ", status, " and ", text), func() bool {
		got := c.get(path)
		return got.StatusCode == status && strings.Contains(got.body, text)
	})
}

var varying = regexp.MustCompile(`data-now="\d+"|name="page-key" value="\w*"`)

// told returns all that a reply tells of the contest in a folder, but its name.
func (r reply) told(folder string) string {
	return strings.ReplaceAll(fmt.Sprint(r.StatusCode, r.Header.Get("Location"), varying.ReplaceAllString(r.body, "")), folder, "FOLDER")
}

func TestEveryRouteAgainstAnotherContest(t *testing.T) {
	t.Parallel()
	f := serveSite(t, "second/contest.toml", "deadline = END\n"+brief,
		"rostered/contest.toml", "name = 'Hidden One'\nroster = 'roster.csv'\ndeadline = END\n"+brief, "rostered/roster.csv", "student,entry\nowner,owner\n",
		"future/contest.toml", "name = 'Hidden Two'\n"+brief+"start = FREEZE\n", "faulty/contest.toml", "name = 'Hidden Three'\nkind = 'poem'\n")
	const secret = "only-for-the-owner"
	owner, other := f.member("owner", live.Entrant), f.member("other", live.Entrant)
	visitor, helper, chair := f.visitor(), f.member("helper", live.Staff), f.member("chair", live.Organiser)
	id := path.Base(owner.submitTo("rostered", "first.sh", wrong+"echo "+secret+" >&2\n"))
	owner.post("/c/rostered/questions", "question", secret).want(http.StatusSeeOther)
	fill := strings.NewReplacer("{id}", id, "{team}", live.TeamID("owner")).Replace
	acts := func() (n int) {
		f.with("rostered", func(c *live.Contest) {
			n = len(must(c.AuditLog(live.Operator()))) + len(must(c.Submissions(live.Operator())))
		})
		return n
	}
	before := acts()

	for _, row := range accessRows {
		if !f.isOfContest(row.pattern) {
			continue
		}
		target := fill(row.target())
		ask := func(c *client, folder string) reply {
			if strings.HasPrefix(row.pattern, "POST") {
				return c.post(basePath(folder)+target, strings.Fields(fill(row.form))...)
			}
			return c.get(basePath(folder) + target)
		}
		for c, hidden := range map[*client][]string{visitor: {"rostered", "future", "faulty"}, other: {"rostered", "future", "faulty"}, owner: {"future", "faulty"}} {
			absent := ask(c, "absent")
			if absent.StatusCode == http.StatusOK {
				t.Errorf("%s of no contest is there", target)
			}
			for _, folder := range hidden {
				if got := ask(c, folder); got.told(folder) != absent.told("absent") {
					t.Errorf("%s tells %q of %s:\n%s\nand of no contest:\n%s", target, c.account.Name, folder, got.told(folder), absent.told("absent"))
				}
			}
		}
		// The IDs of one contest name nothing in another. Whatever would make the same ID there is left out.
		if strings.Contains(row.pattern+row.form, "{id}") || strings.HasPrefix(row.pattern, "GET") || row.pattern == "POST /staff/answer" {
			for _, c := range []*client{visitor, owner, other, helper, chair} {
				got := ask(c, "second").lacks(secret)
				if strings.Contains(row.pattern, "{id}") && got.StatusCode < 400 && !strings.HasPrefix(got.Header.Get("Location"), "/login") {
					t.Errorf("%s of another contest gives %q status %d", target, c.account.Name, got.StatusCode)
				}
			}
		}
	}
	if acts() != before {
		t.Error("a request to one contest was carried out in another")
	}

	for _, endpoint := range []string{"GET ", "GET /access", "GET /state", "GET /scoreboard", "GET /event-feed?stream=false", "GET /teams", "GET /clarifications",
		"GET /judgements", "GET /submissions/" + id, "GET /submissions/" + id + "/files", "GET /submissions/" + id + "/system-test", "POST /submissions", "POST /clarifications", "DELETE /teams"} {
		method, rest, _ := strings.Cut(endpoint, " ")
		for _, c := range []*client{visitor, other} {
			for _, folder := range []string{"rostered", "future", "faulty"} {
				if got, absent := c.api(method, "/contests/"+folder+rest), c.api(method, "/contests/absent"+rest); got.told(folder) != absent.told("absent") {
					t.Errorf("%s tells %q of %s: %s", endpoint, c.account.Name, folder, got.body)
				}
			}
		}
		helper.api(method, "/contests/second"+rest).lacks(secret, id)
	}
	for _, c := range []*client{visitor, other} {
		for _, got := range []reply{c.get("/"), c.get("/season"), c.get("/healthz"), c.api("GET", "/contests")} {
			got.want(http.StatusOK).lacks("Hidden", "rostered", "future", "faulty")
		}
	}
	owner.api("GET", "/contests").want(http.StatusOK, `"id":"rostered"`, `"id":"second"`).lacks("future")
	owner.api("GET", "/contests/rostered/submissions/"+id).want(http.StatusOK, "contests/rostered/submissions/"+id+"/files")
	helper.get("/").want(http.StatusOK, "Hidden One", "Hidden Two", "poem", "1 not answered")
	helper.get("/c/future/rules").want(http.StatusOK)
	helper.get("/c/faulty/").want(http.StatusServiceUnavailable, "poem")
	visitor.get("/healthz").want(http.StatusOK, "ok\n")
	metrics := helper.request("GET", "/metrics", nil)
	metrics.SetBasicAuth("helper", helper.account.Token)
	helper.do(metrics).want(http.StatusOK, `contests{state="served"} 3`, `contests{state="faulty"} 1`)

	// A login that has ended loses nothing, although a visitor is told nothing of the contest.
	visitor.post("/c/rostered/questions", "question", "still there?", nameField, "owner", passwordField, owner.account.Password).want(http.StatusSeeOther)
	helper.get("/c/rostered/questions").want(http.StatusOK, "still there?")
	f.advance(time.Hour)
	other.get("/c/future/").want(http.StatusOK, "Hidden Two")
}

func TestASiteFollowsItsFolder(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	f := serveSite(t)
	entrant, helper := f.member("entrant", live.Entrant), f.member("helper", live.Staff)
	entrant.get("/").want(http.StatusOK, "Nothing is due")
	move := func(from, to string) { check(os.Rename(filepath.Join(f.dir, from), filepath.Join(f.dir, to))) }

	const odd = "Week 1 ü%?"
	f.write(odd+"/contest.toml", "roster = 'roster.csv'\n"+brief, ".copying/contest.toml", brief, "empty/contest.toml", "", "site.toml", "signup = 'ajar'\n")
	check(os.Symlink(".copying", filepath.Join(f.dir, "link")))
	for _, fault := range []string{"read the roster", "contest.toml is empty", "it is a link", "allowed: &#34;closed&#34;"} {
		helper.awaits("/", http.StatusOK, fault)
	}
	helper.get("/").want(http.StatusOK, "Maze Club").lacks("copying")
	if !strings.Contains(f.log.String(), `"contest":"`+odd+`","error":"read the roster`) {
		t.Errorf("the log does not tell of the fault:\n%s", f.log.String())
	}
	f.write(odd+"/roster.csv", "student,entry\nentrant,entrant\n", "site.toml", "signup = 'open'\n")
	entrant.awaits("/", http.StatusOK, `href="/c/Week%201%20%C3%BC%25%3F/submit"`)
	f.visitor().get("/signup").want(http.StatusOK)

	// Until someone has handed in work, even the mazes may be changed.
	f.write(odd+"/contest.toml", strings.Replace(brief, "count = 1", "count = 3", 1))
	entrant.awaits(basePath(odd)+"/rules", http.StatusOK, "<dd>3</dd>")
	id := path.Base(entrant.submitTo(odd, "flood.awk", optimal))
	entrant.api("GET", "/contests/"+strings.TrimPrefix(basePath(odd), "/c/")+"/submissions/"+id).want(http.StatusOK)
	f.write(odd+"/contest.toml", brief)
	helper.awaits(basePath(odd)+"/", http.StatusOK, "is being served")
	f.write(odd+"/contest.toml", strings.Replace(brief, "count = 1", "count = 3", 1))

	watching := entrant.watch(basePath(odd) + "/submissions")
	move(odd, "contest")
	entrant.awaits("/c/contest/submissions/"+id, http.StatusOK, "Submission 1")
	entrant.get(basePath(odd) + "/").want(http.StatusNotFound)
	if _, err := io.ReadAll(watching.lines); err != nil {
		t.Errorf("the stream of a contest that has gone ends with %v", err)
	}
	if to := entrant.get(SubmissionPath("contest", id)).Header.Get("Location"); to != "/c/contest/submissions/"+id {
		t.Errorf("the address that submit prints leads to %q", to)
	}

	// Another process has the folder, and then lets go of it.
	move("contest", ".away")
	entrant.awaits("/c/contest/", http.StatusNotFound, "")
	lock := flock.New(filepath.Join(f.dir, ".away"), flock.SetFlag(os.O_RDONLY))
	f.eventually("the folder's release", func() bool { return must(lock.TryLock()) })
	move(".away", "back")
	helper.awaits("/", http.StatusOK, "another mazejudge is already running")
	lock.Close()
	f.write("back/note.txt", "It would be tried again anyway, but later.")
	entrant.awaits("/c/back/submissions/"+id, http.StatusOK, "Submission 1")

	check(os.RemoveAll(filepath.Join(f.dir, "back")))
	entrant.awaits("/", http.StatusOK, "Nothing is due")
	if left := must(filepath.Glob(filepath.Join(f.dir, "[bcW]*"))); left != nil {
		t.Errorf("the server has made %v again", left)
	}
}

func TestACopyThatStallsBeforeItsDatabaseArrivesWhole(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	f := serveSite(t, "old/contest.toml", brief)
	f.member("winner", live.Entrant).submitTo("old", "flood.awk", optimal)
	f.publishIn("old")
	copied := filepath.Join(t.TempDir(), "copy.db")
	f.with("old", func(c *live.Contest) { check(c.Backup(live.Operator(), copied)) })
	f.write("written/contest.toml", brief, "renamed/contest.toml", brief)
	for _, folder := range []string{"written", "renamed"} {
		f.visitor().awaits(basePath(folder)+"/scoreboard", http.StatusOK, "Nobody is on the board")
		time.Sleep(time.Second) // The copy stalls for longer than the server takes to store its first events.
	}
	data := string(must(os.ReadFile(copied)))
	f.write("renamed/.partial", data)
	check(os.Rename(filepath.Join(f.dir, "renamed/.partial"), filepath.Join(f.dir, "renamed/mazejudge.db")))
	check(exec.Command("cp", copied, filepath.Join(f.dir, "written/mazejudge.db")).Run()) // In this process it would lift SQLite's locks.
	for _, folder := range []string{"written", "renamed"} {
		f.visitor().awaits(basePath(folder)+"/scoreboard", http.StatusOK, "Final results of 1 entry")
	}
}

func TestASeasonFollowsAnEntryThatIsRenamedWithItsAccount(t *testing.T) {
	t.Parallel()
	f := serveSite(t, "first/contest.toml", brief, "second/contest.toml", brief)
	renamed, joins := f.member("misspelt", live.Entrant), f.member("joins", live.Entrant)
	for _, c := range []*client{renamed, joins} {
		c.submitTo("first", "flood.awk", optimal)
	}
	f.publishIn("first")
	renamed.get("/season").want(http.StatusOK, "misspelt")
	for name, edit := range map[string]live.Edit{"misspelt": {Name: "mended", Entry: "mended"}, "joins": {Entry: "group"}} {
		_, _, err := f.registry.EditAccount(t.Context(), live.Operator(), name, edit)
		check(err)
	}
	renamed.get("/season").want(http.StatusOK, "mended", "joins").lacks("misspelt")
	renamed.submitTo("second", "flood.awk", optimal)
	f.publishIn("second")
	if first := must(f.site.Season(live.Actor{})).Standings[0]; first.Entry != "mended" || first.Points != 3 {
		t.Errorf("the season is led by %+v", first)
	}
}

// isResting reports that the site has let go of a contest's folder.
func (f *fixture) isResting(folder string) bool {
	lock := flock.New(filepath.Join(f.dir, folder), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	return must(lock.TryLock())
}

func TestAContestThatIsOverRestsAndStaysReadable(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	f := serveSite(t, "cup/contest.toml", "name = 'The Cup'\n"+brief,
		"homework/contest.toml", "roster = 'roster.csv'\nadjustments = 'marks.csv'\n"+graded,
		"homework/roster.csv", "student,entry\nwinner,pair\nloser,pair\nidle,\n", "homework/marks.csv", "student,points,reason\n")
	winner, loser, idle := f.member("winner", live.Entrant), f.member("loser", live.Entrant), f.member("idle", live.Entrant)
	visitor, helper := f.visitor(), f.member("helper", live.Staff)
	won := winner.submitTo("cup", "flood.awk", optimal)
	loser.submitTo("cup", "hopeful.sh", wrong)
	winner.submitTo("homework", "hopeful.sh", wrong)
	if to := winner.get("/team/submission/" + path.Base(won)).Header.Get("Location"); to != won {
		t.Errorf("the address that DOMjudge's client prints leads to %q", to)
	}
	visitor.get("/season").want(http.StatusOK, "No standings yet")
	loser.get("/").want(http.StatusOK, "Submission 1", "solves 0 of 1")
	idle.get("/").want(http.StatusOK, "nothing yet")
	f.publishIn("cup")
	f.publishIn("homework")

	// A mark gives each member of the pair another grade.
	gradeOn := regexp.MustCompile(`<strong>(-?[\d.]+ points)</strong>`)
	f.write("homework/marks.csv", "student,points,reason\nwinner,7,style\n")
	winner.awaits("/", http.StatusOK, "7 points")
	grades := map[*client]string{}
	for _, c := range []*client{winner, loser, idle} {
		grades[c] = gradeOn.FindString(c.get("/c/homework/").body)
	}
	if grades[winner] == grades[loser] {
		t.Errorf("both have %q", grades[winner])
	}
	listed := func() {
		t.Helper()
		for c, grade := range grades {
			if got := gradeOn.FindString(c.get("/").body); got != grade {
				t.Errorf("the front page gives %s %q, and the contest %q", c.account.Name, got, grade)
			}
		}
		winner.get("/").want(http.StatusOK, "1 of 1", won)
		visitor.get("/").want(http.StatusOK, "Won by", "winner").lacks("homework", "pair")
		loser.get("/season").want(http.StatusOK, "The Cup", "1 (rank 1)").lacks("homework", "pair")
		helper.get("/season").want(http.StatusOK, "The Cup", "homework", "pair")
	}
	listed()
	f.advance(2 * time.Minute)
	f.eventually("the rest", func() bool { return f.isResting("cup") && f.isResting("homework") })
	listed()
	visitor.api("GET", "/contests").want(http.StatusOK, "The Cup")
	visitor.get("/c/homework/").want(http.StatusNotFound)
	if !f.isResting("cup") || !f.isResting("homework") {
		t.Error("a page of the site has opened a contest")
	}

	f.write("homework/marks.csv", "student,points,reason\nwinner,19,style\n")
	winner.awaits("/", http.StatusOK, "19 points")

	// Whoever gets their account after publishing has their own grade too.
	const marks = "student,points,reason\nwinner,19,style\nlate,3,style\n"
	f.write("homework/roster.csv", "student,entry\nwinner,pair\nloser,pair\nidle,\nlate,pair\n", "homework/marks.csv", marks)
	f.member("late", live.Entrant).awaits("/", http.StatusOK, "3 points")

	// A mistake that is saved meanwhile leaves the last good state in force, as in an open contest.
	rest := func() {
		f.advance(2 * time.Minute)
		f.eventually("the rest", func() bool { return f.isResting("cup") && f.isResting("homework") })
	}
	rest()
	f.write("homework/marks.csv", marks+"winner,four,style\n", "cup/contest.toml", "name = The Cup\n")
	helper.awaits("/c/homework/", http.StatusOK, "is not a number")
	helper.awaits("/c/cup/", http.StatusOK, "contest.toml:1")
	winner.get("/").want(http.StatusOK, "19 points")
	visitor.get("/c/cup/scoreboard").want(http.StatusOK, "winner")
	f.write("homework/marks.csv", marks, "cup/contest.toml", "name = 'The Cup'\n"+brief)

	// While a command has the folder, its results stay on the site's own pages.
	rest()
	lock := flock.New(filepath.Join(f.dir, "cup"), flock.SetFlag(os.O_RDONLY))
	f.eventually("the lock", func() bool { return must(lock.TryLock()) })
	visitor.get("/c/cup/").want(http.StatusServiceUnavailable).lacks("mazejudge is already")
	visitor.get("/season").want(http.StatusOK, "1 (rank 1)")
	helper.get("/").want(http.StatusOK, "Won by", "needs mending")
	lock.Close()
	f.write("cup/note.txt", "It would be tried again anyway, but later.")
	winner.awaits("/c/cup/", http.StatusOK, "The Cup")
	winner.submitTo("cup", "practice.sh", wrong)
}

func TestTheSeasonSaysThatItLacksAContestWhichWasFaultyFromTheStart(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	f := serveSite(t, "cup/contest.toml", brief, "draft/contest.toml", "[")
	f.member("winner", live.Entrant).submitTo("cup", "flood.awk", optimal)
	f.publishIn("cup")
	f.visitor().get("/season").want(http.StatusOK, "winner").lacks("too low")

	f.write("cup/contest.toml", "[")
	check(os.Rename(filepath.Join(f.dir, "cup"), filepath.Join(f.dir, "moved")))
	f.visitor().awaits("/season", http.StatusOK, "too low")
	f.write("moved/contest.toml", brief)
	f.visitor().awaits("/season", http.StatusOK, "moved")
	f.visitor().get("/season").want(http.StatusOK, "winner").lacks("too low")
}

func TestWorkIsDueForAsLongAsItCanCount(t *testing.T) {
	t.Parallel()
	f := serveSite(t, "first/contest.toml", "deadline = END\n"+brief+"[entry.excused]\nexcused = true\n",
		"second/contest.toml", "deadline = END\n"+brief+"[entry.extended]\ndeadline = 2200-01-01\n", "third/contest.toml", brief)
	excused, extended, punctual := f.member("excused", live.Entrant), f.member("extended", live.Entrant), f.member("punctual", live.Entrant)
	excused.submitTo("first", "flood.awk", optimal)
	extended.submitTo("second", "flood.awk", optimal)
	f.advance(3 * time.Hour)
	for c, want := range map[*client]string{excused: "first third", extended: "second third", punctual: "third"} {
		page, listed := c.get("/").body, c.api("GET", "/contests?onlyActive=true").body
		for _, folder := range []string{"first", "second", "third"} {
			due, active := strings.Contains(page, basePath(folder)+`/submit"`), strings.Contains(listed, folder)
			if open := strings.Contains(want, folder); due != open || active != open {
				t.Errorf("for %s, %s is due: %v, and active: %v", c.account.Name, folder, due, active)
			}
		}
	}
}
