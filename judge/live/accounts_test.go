package live

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

const password = "correct horse"

func TestTheSetupKeyWorksOnce(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	key := must(s.SetupKey())
	wantRefusal(t, "a wrong key", errorOf(s.SetUp(t.Context(), "", "a", password)), ErrNotFound)
	wantRefusal(t, "a short password", errorOf(s.SetUp(t.Context(), key, "a", "short")), ErrInvalid)
	want(t, "the role", must(s.SetUp(t.Context(), key, "a", password)).Actor.Role(), Organiser)
	for _, again := range []string{key, ""} {
		wantRefusal(t, "a second use", errorOf(s.SetUp(t.Context(), again, "b", password)), ErrNotFound)
	}
	want(t, "the key afterwards", must(s.open().SetupKey()), "")
}

func TestLoginsEnd(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	secrets := must(s.AddAccount(Operator(), "Zoë", Entrant, ""))
	logIn := func(password string) Session { return must(s.LogIn(t.Context(), " ZOE\u0308", password, "")) }
	ended := func(why string, session Session) {
		t.Helper()
		wantRefusal(t, why, errorOf(s.BySession(session.Secret)), ErrUnauthenticated)
	}
	first, second := logIn(secrets.Password), logIn(secrets.Password)
	check(s.LogOut(first.Secret))
	ended("logged out", first)
	third := must(s.ChangePassword(t.Context(), must(s.BySession(second.Secret)), secrets.Password, password, ""))
	ended("a changed password", second)

	for _, name := range []string{"mazejudge.db", "mazejudge.db-wal"} {
		stored := must(os.ReadFile(filepath.Join(s.dir, name)))
		for _, secret := range []string{password, secrets.Password, secrets.Token, third.Secret} {
			if bytes.Contains(stored, []byte(secret)) {
				t.Errorf("%s holds a secret", name)
			}
		}
	}
	check(s.DisableAccount(Operator(), "zoë"))
	ended("disabled", third)
	wantRefusal(t, "its token", errorOf(s.ByToken("Zoë", secrets.Token, "")), ErrUnauthenticated)
	wantRefusal(t, "its password", errorOf(s.LogIn(t.Context(), "Zoë", password, "")), ErrUnauthenticated)
	fourth := logIn(must(s.ResetAccount(Operator(), "Zoë")).Password)
	ended("reset", third)
	wantRefusal(t, "the old token", errorOf(s.ByToken("Zoë", secrets.Token, "")), ErrUnauthenticated)
	s.setClock(fourth.Expires)
	ended("expired", fourth)
}

func TestWrongPasswordsAreLimitedWithoutLockingTheHolderOut(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	right := must(s.AddAccount(Operator(), "a", Entrant, "")).Password
	for range 10 {
		wantRefusal(t, "a guess", errorOf(s.LogIn(t.Context(), "a", "guess", "far")), ErrUnauthenticated)
	}
	wantRefusal(t, "one more", errorOf(s.LogIn(t.Context(), "a", right, "far")), ErrTooOften)
	for range 20 {
		must(s.LogIn(t.Context(), "a", right, "home"))
	}
	s.setClock(day(2))
	must(s.LogIn(t.Context(), "a", right, "far"))
}

func TestASignUpTakesNobodysName(t *testing.T) {
	t.Parallel()
	s := newFolder(t, "roster = 'roster.csv'\n"+smallMazes+"signup = 'code'\nsignup_code = 'sesame'\n[entry.special]\nrun = 'true'\n",
		"roster.csv", "student,entry\nfirst student,group-1\n", "entries/in-folder.sh", paints).open()
	s.account("helper", Staff)
	signUp := func(name string) error { return errorOf(s.SignUp(t.Context(), name, password, "sesame", "")) }
	for _, name := range []string{"In Folder", "Spécial", "first.student", "GROUP 1", "helper"} {
		wantRefusal(t, name, signUp(name), ErrConflict)
	}
	for _, name := range []string{"", "1011", "a/b", "a@2", "a\u202e"} {
		wantRefusal(t, name, signUp(name), ErrInvalid)
	}
	wantRefusal(t, "a wrong code", errorOf(s.SignUp(t.Context(), "new", password, "", "")), ErrForbidden)
	check(signUp("squatter"))
	wantRefusal(t, "no token yet", errorOf(s.ByToken("squatter", "", "")), ErrUnauthenticated)

	// Nor does a name that was chosen first get another's work later.
	_, _, err := s.ImportRoster(Operator(), "more.csv", []byte("student,entry\nsecond student,Squatter\n"))
	wantRefusal(t, "a roster that names it", err, ErrConflict)
	s.write("entries/squatter.sh", paints)
	want(t, "its submissions", len(must(s.open().History(Operator(), TeamID("squatter")))), 0)

	s.write("contest.toml", smallMazes)
	s.open()
	wantRefusal(t, "by default", signUp("new"), ErrForbidden)
}

func TestARosterGivesGroupsOneEntryAndEveryoneAGrade(t *testing.T) {
	t.Parallel()
	const roster = "\ufeffstudent,entry\r\nfirst,pair\r\nsecond,Pair\r\nalone,\r\nabsent,nothing\r\n"
	s := serve(t, "kind = 'keys'\nroster = 'roster.csv'\n[mazes]\ncount = 1\n[live]\nprovisional = 1\n", "roster.csv", roster)
	made, _, err := s.ImportRoster(Operator(), "roster.csv", []byte(roster))
	check(err)
	actor := func(i int) Actor { return must(s.ByToken(made[i].Name, made[i].Token, "")) }
	must(s.Source(actor(1), s.submit(actor(0), idles)))
	s.submit(actor(2), idles)
	again, kept, err := s.ImportRoster(Operator(), "roster.csv", []byte(roster))
	want(t, "a second import", asJSON(len(again), kept, err), asJSON(0, 4, nil))
	_, _, err = s.ImportRoster(Operator(), "moved.csv", []byte("student,entry\nnew,\nfirst,elsewhere\n"))
	wantRefusal(t, "a student in another group", err, ErrConflict)
	want(t, "accounts", len(must(s.Accounts(Operator()))), 4)

	s.judged()
	graded := map[string]string{}
	for _, g := range must(s.batch().Leaderboard()).Grades {
		if g.Points != nil {
			graded[g.Student] = g.Entry
		}
	}
	want(t, "the grades", graded, map[string]string{"first": "pair", "second": "pair", "alone": "alone", "absent": ""})
}

func TestWrongTokensAreLimitedAndLockNobodyOut(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	token := must(s.AddAccount(Operator(), "a", Entrant, "")).Token
	for range 100 {
		wantRefusal(t, "a wrong token", errorOf(s.ByToken("a", "wrong", "here")), ErrUnauthenticated)
	}
	wantRefusal(t, "one too many", errorOf(s.ByToken("b", "wrong", "here")), ErrTooOften)
	wantRefusal(t, "from another address", errorOf(s.ByToken("a", "wrong", "there")), ErrUnauthenticated)
	want(t, "the right token", must(s.ByToken("a", token, "here")).Name(), "a")
}
