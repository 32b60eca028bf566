package live

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store"
)

const graded = "kind = 'digits'\n[mazes]\ncount = 2\n[live]\nprovisional = 2\n"

func (s *served) read(name string) string {
	return string(must(os.ReadFile(filepath.Join(s.dir, name))))
}

func (s *served) points() float64 { return *must(s.FinalScoreboard(Operator())).Standings[0].Points }

func appending(row string) func([]byte) ([]byte, error) {
	return func(saved []byte) ([]byte, error) {
		if saved == nil {
			saved = []byte("student,points\n")
		}
		return fmt.Appendln(saved, row), nil
	}
}

func nothingElse(*store.Store) error { return nil }

func TestRewritingAListLosesNothing(t *testing.T) {
	t.Parallel()
	s := serve(t, "# Mine.\n"+graded, "marks.csv", "not named by the settings")
	s.submit(s.account("a", Entrant), "true")
	s.judged()
	add := func(row string) error { return s.rewrite(t.Context(), engine.MarksList, appending(row), nothingElse) }

	wantRefusal(t, "a row for nobody", add("nobody,1"), ErrConflict)
	want(t, "the settings after a refusal", s.read("contest.toml"), "# Mine.\n"+graded)

	var group sync.WaitGroup
	for range 8 {
		group.Go(func() { check(add("a,1")) })
	}
	group.Wait()
	want(t, "the points of eight at once", s.points(), 8)
	want(t, "the settings", s.read("contest.toml"), "# Mine.\nadjustments = \"marks-2.csv\"\n"+graded)
	want(t, "the other file", s.read("marks.csv"), "not named by the settings")

	saves := 0
	check(s.rewrite(t.Context(), engine.MarksList, func(saved []byte) ([]byte, error) {
		if saves++; saves == 1 {
			s.write("marks-2.csv", "student,points\na,20\n")
		}
		return appending("a,2")(saved)
	}, nothingElse))
	want(t, "the points after an editor came between", s.points(), 22)

	wantRefusal(t, "an act that cannot be logged",
		s.rewrite(t.Context(), engine.MarksList, appending("a,5"), func(*store.Store) error { return errors.New("no room") }), ErrConflict)
	want(t, "the file after that", s.read("marks-2.csv"), "student,points\na,20\na,2\n")

	c := must(judge.Open(s.dir, engine.Options{}))
	defer c.Close()
	want(t, "the points for a command", *must(c.Leaderboard()).Standings[0].Points, 22)
}

func TestAListIsRewrittenWithoutAServer(t *testing.T) {
	t.Parallel()
	s := newFolder(t, "\uFEFFroster = ''\r\n[mazes]\r\n")
	e := must(engine.Open(s.dir, engine.Options{}))
	defer e.Close()
	replace := func(text string) error {
		return e.Rewrite(t.Context(), engine.RosterList, func([]byte) ([]byte, error) { return []byte(text), nil }, nothingElse)
	}
	want(t, "a roster without a header", strings.Contains(fmt.Sprint(replace("a,b\n")), "no header"), true)
	check(replace("student,entry\na,b\n"))
	want(t, "the settings", s.read("contest.toml"), "roster = \"roster.csv\"\r\n[mazes]\r\n")

	check(os.Rename(filepath.Join(s.dir, "roster.csv"), filepath.Join(s.dir, "shared.csv")))
	check(os.Symlink("shared.csv", filepath.Join(s.dir, "roster.csv")))
	check(replace("student,entry\na,c\n"))
	want(t, "the file behind a link", s.read("shared.csv"), "student,entry\na,c\n")
	want(t, "the roster in force", must(e.Folder().Roster())[0].Entry, "c")
}
