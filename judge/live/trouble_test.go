package live

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

func (s *served) has(kind trouble.Kind) bool { return slices.Contains(s.Health(), kind) }

func TestAJudgeErrorIsTriedUntilItPassesAndIsNoResultMeanwhile(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	const runs = 6 + 2 + 2 // of one submission
	s := newFolder(t, smallMazes)
	var broken atomic.Bool
	s.intercept(func(ctx context.Context, real execute.Executor, run execute.Run) (execute.Ran, error) {
		if broken.Load() {
			return execute.Ran{}, errors.New("/srv/private is full")
		}
		return real.Run(ctx, run)
	})
	veteran, newcomer := s.open().start().account("veteran", Entrant), s.account("newcomer", Entrant)
	s.submit(veteran, paints)
	s.judged()
	failures := func() int { return s.engine.RunsMade()[record.JudgeError] }
	publicRuns := func() string { return asJSON(must(must(s.Scoreboard(Actor{})).WithRuns())) }

	broken.Store(true)
	id := s.submit(veteran, idles)
	s.submit(newcomer, idles)
	s.await("a third attempt", func() bool { return failures() >= 3*2*runs })
	want(t, "the stored runs", must(s.db.LastRun()), 3*runs)
	want(t, "the jobs in the queue", len(must(s.Queue(Operator()))), 2*3)
	want(t, "the versions that count", versions(must(s.Scoreboard(veteran)).Board), map[string]int{"veteran": 1, "newcomer": 1})
	details := must(s.Submission(veteran, id))
	want(t, "its state", []any{details.Samples.Verdict, details.Retrying}, []any{score.Pending, []record.MazeSet{Samples, Provisional}})
	events, _ := s.allEvents(Actor{}, "")
	if public := publicRuns() + asJSON(events); strings.Contains(public, "judge_error") {
		t.Errorf("the public is shown %s", public)
	}
	if text := asJSON(must(s.Trial(veteran, id, Samples)), must(s.Info(veteran)), s.Health()); strings.Contains(text, "private") {
		t.Errorf("the entrant is told the cause: %s", text)
	}
	if text := asJSON(must(s.Info(Operator())).Troubles); !strings.Contains(text, "/srv/private is full") {
		t.Errorf("staff are told %s", text)
	}
	wantRefusal(t, "publishing", s.Publish(Operator()), ErrConflict)

	broken.Store(false)
	s.judged()
	want(t, "the trouble, once it has passed", s.has(trouble.JudgeError), false)
	want(t, "the versions that count then", versions(must(s.Scoreboard(veteran)).Board), map[string]int{"veteran": 2, "newcomer": 1})
	check(s.Publish(Operator()))

	published, made := publicRuns(), failures()
	broken.Store(true)
	check(s.Rejudge(Operator(), TeamID("newcomer")))
	s.await("the rejudging", func() bool { return failures() >= made+runs })
	want(t, "the stored runs, after a rejudge has failed", must(s.db.LastRun()), 5*runs)
	want(t, "the published runs", publicRuns(), published)
	want(t, "an upload after publishing is practice", must(s.Submission(veteran, s.submit(veteran, paints))).Practice, true)
}

// lockDatabase holds the write lock, as another process might.
func (s *served) lockDatabase() (unlock func()) {
	db := must(sql.Open("sqlite3", "file:"+filepath.Join(s.dir, engine.DatabaseFile)+"?_txlock=immediate"))
	tx := must(db.Begin())
	return func() { check(errors.Join(tx.Rollback(), db.Close())) }
}

func TestALockedDatabasePausesTheServerWhichCanStartMeanwhile(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	s := newFolder(t, tenDays+smallMazes+"freeze = 2030-01-05T00:00:00Z\n").open()
	account := must(s.Registry().AddAccount(Operator(), "a", Entrant, ""))
	logIn := func() Session { return must(s.Registry().LogIn(t.Context(), account.Name, account.Password, "")) }
	early := logIn()
	s.submit(s.Enter(early.Actor), paints)
	stored, token := s.allEvents(Actor{}, "")
	s.stop()

	unlock := s.lockDatabase()
	s.write("entries/dropped.sh", idles)
	s.open().start()
	s.await("the pause", func() bool { return s.has(trouble.Database) && s.has(trouble.Paused) })
	wantRefusal(t, "an upload", errorOf(s.Submit(t.Context(), s.Enter(early.Actor), program(idles))), store.ErrUnwritable)
	late, brief := logIn(), logIn()
	check(errors.Join(s.Registry().LogOut(early.Secret), s.Registry().LogOut(brief.Secret)))
	wantSessions := func(when string) {
		want(t, "the login "+when, must(s.Registry().BySession(late.Secret)).Name(), "a")
		wantRefusal(t, "a stored login that has ended, "+when, errorOf(s.Registry().BySession(early.Secret)), ErrUnauthenticated)
		wantRefusal(t, "an unstored one, "+when, errorOf(s.Registry().BySession(brief.Secret)), ErrUnauthenticated)
	}
	wantSessions("during the lock")
	s.setClock(day(6))
	s.await("the freeze", func() bool { return !must(s.Scoreboard(Actor{})).Frozen.IsZero() })
	replayed, _ := s.allEvents(Actor{}, "")
	want(t, "the events that are given out", len(replayed), len(stored))

	news := s.Changes(Actor{}, EventChanges)
	unlock()
	<-news
	want(t, "the next event is the freeze", must(s.Events(Actor{}, token))[0].State.IsFrozen(), true)
	s.await("the end of the trouble", func() bool { return !s.has(trouble.Database) && !s.has(trouble.Paused) })
	s.judged()
	want(t, "the versions", versions(must(s.FinalScoreboard(Operator())).Board), map[string]int{"a": 1, "dropped": 1})
	s.open()
	wantSessions("after a restart")
}

func TestTheServerKeepsAFewBackupsAndOneFromBeforePublishing(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	folder := engine.BackupsFolder + "/"
	s := newFolder(t, smallMazes, folder+"2029-12-30T23Z.db", "", folder+"2029-12-31T01Z.db", "", folder+"2029-12-31T09Z.db", "",
		folder+"2030-01-01T20Z.db", "", folder+"2030-01-02T00Z.db", "", folder+"mine.db", "", folder+".unfinished/cut", "")
	kept := func() string {
		var names []string
		for _, file := range must(os.ReadDir(filepath.Join(s.dir, folder))) {
			names = append(names, strings.TrimSuffix(file.Name(), ".db"))
		}
		return strings.Join(names, " ")
	}
	s.setClock(day(2))
	who := s.open().start().account("a", Entrant)
	for hour, wanted := range []string{"2029-12-31T09Z 2030-01-01T20Z 2030-01-02T00Z 2030-01-02T01Z mine", "2029-12-31T09Z 2030-01-01T20Z 2030-01-02T01Z 2030-01-02T02Z mine"} {
		s.submit(who, paints+strings.Repeat("#", hour))
		s.setClock(day(2).Add(time.Duration(hour+1) * time.Hour))
		s.await(wanted, func() bool { return kept() == wanted })
	}
	s.judged()
	check(s.Publish(Operator()))
	for _, name := range []string{"2030-01-02T02Z.db", "before-publishing.db"} {
		backup := must(store.Open(filepath.Join(s.dir, folder, name)))
		defer backup.Close()
		want(t, name+": the versions, and that it is unpublished", []any{len(must(backup.Entry("a")).Versions), must(backup.Site()).Published.IsZero()}, []any{2, true})
	}
}

func TestARestartBacksUpNothingThatHasACopy(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	s := serve(t, smallMazes)
	copies := func() int { return len(must(filepath.Glob(filepath.Join(s.dir, engine.BackupsFolder, "*.db")))) }
	s.await("the first copy", func() bool { return copies() == 1 })
	s.stop()
	later := time.Now().Add(time.Second) // Closing has written to the file.
	check(os.Chtimes(must(filepath.Glob(filepath.Join(s.dir, engine.BackupsFolder, "*.db")))[0], later, later))
	time.Sleep(time.Until(later))
	s.setClock(day(2))
	s.open().start()
	time.Sleep(2 * time.Second)
	want(t, "the copies", copies(), 1)
	s.submit(s.account("a", Entrant), paints)
	s.await("a copy of the change", func() bool { return copies() == 2 })
}

func TestNoPathThatIsGrantedOpensTheBackups(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes+"[entry.reader]\nread_paths = ['open.txt', '"+engine.BackupsFolder+"']\n", "open.txt", "granted\n", engine.BackupsFolder+"/before-publishing.db", "secret\n")
	s.write("entries/reader.sh", "cat "+s.dir+"/open.txt "+s.dir+"/"+engine.BackupsFolder+"/before-publishing.db >&2\n")
	s.open().start().judged()
	printed := string(must(must(s.Trial(Operator(), SubmissionID("reader", 1), Samples)).ReadOutput(0)).Stderr)
	if !strings.Contains(printed, "granted") || strings.Contains(printed, "secret") {
		t.Errorf("it printed %q", printed)
	}
}
