package live

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
)

const password = "correct horse"

func TestTheSetupKeyWorksOnce(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	key := must(s.registry.SetupKey())
	wantRefusal(t, "a wrong key", errorOf(s.registry.SetUp(t.Context(), "", "a", password)), ErrNotFound)
	wantRefusal(t, "a short password", errorOf(s.registry.SetUp(t.Context(), key, "a", "short")), ErrInvalid)
	want(t, "the role", must(s.registry.SetUp(t.Context(), key, "a", password)).Actor.Role(), Organiser)
	for _, again := range []string{key, ""} {
		wantRefusal(t, "a second use", errorOf(s.registry.SetUp(t.Context(), again, "b", password)), ErrNotFound)
	}
	want(t, "the key afterwards", must(s.open().registry.SetupKey()), "")
}

func TestLoginsEnd(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	secrets := must(s.registry.AddAccount(Operator(), "Zoë", Entrant, ""))
	logIn := func(password string) Session { return must(s.registry.LogIn(t.Context(), " ZOE\u0308", password, "")) }
	ended := func(why string, session Session) {
		t.Helper()
		wantRefusal(t, why, errorOf(s.registry.BySession(session.Secret)), ErrUnauthenticated)
	}
	first, second := logIn(secrets.Password), logIn(secrets.Password)
	check(s.registry.LogOut(first.Secret))
	ended("logged out", first)
	third := must(s.registry.ChangePassword(t.Context(), must(s.registry.BySession(second.Secret)), secrets.Password, password, ""))
	ended("a changed password", second)

	for _, name := range []string{"mazejudge.db", "mazejudge.db-wal"} {
		stored := must(os.ReadFile(filepath.Join(s.dir, name)))
		for _, secret := range []string{password, secrets.Password, secrets.Token, third.Secret} {
			if bytes.Contains(stored, []byte(secret)) {
				t.Errorf("%s holds a secret", name)
			}
		}
	}
	check(s.registry.DisableAccount(Operator(), "zoë"))
	ended("disabled", third)
	wantRefusal(t, "its token", errorOf(s.ByToken("Zoë", secrets.Token, "")), ErrUnauthenticated)
	wantRefusal(t, "its password", errorOf(s.registry.LogIn(t.Context(), "Zoë", password, "")), ErrUnauthenticated)
	fourth := logIn(must(s.registry.ResetAccount(Operator(), "Zoë")).Password)
	ended("reset", third)
	wantRefusal(t, "the old token", errorOf(s.ByToken("Zoë", secrets.Token, "")), ErrUnauthenticated)
	s.setClock(fourth.Expires)
	ended("expired", fourth)
}

func TestWrongPasswordsAreLimitedWithoutLockingTheHolderOut(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	right := must(s.registry.AddAccount(Operator(), "a", Entrant, "")).Password
	for range 10 {
		wantRefusal(t, "a guess", errorOf(s.registry.LogIn(t.Context(), "a", "guess", "far")), ErrUnauthenticated)
	}
	wantRefusal(t, "one more", errorOf(s.registry.LogIn(t.Context(), "a", right, "far")), ErrTooOften)
	for range 20 {
		must(s.registry.LogIn(t.Context(), "a", right, "home"))
	}
	s.setClock(day(2))
	must(s.registry.LogIn(t.Context(), "a", right, "far"))
}

func TestASignUpTakesNobodysName(t *testing.T) {
	t.Parallel()
	s := newFolder(t, "roster = 'roster.csv'\n"+smallMazes+"signup = 'code'\nsignup_code = 'sesame'\n[entry.special]\nrun = 'true'\n",
		"roster.csv", "student,entry\nfirst student,group-1\n", "entries/in-folder.sh", paints).open()
	s.account("helper", Staff)
	signUp := func(name string) error { return errorOf(s.registry.SignUp(t.Context(), name, password, "sesame", "")) }
	for _, name := range []string{"In Folder", "Spécial", "first.student", "GROUP 1", "helper", "Optimum", "best-known",
		"h\u0435lper", "\u041dELPER", "heIper", "he1per", "help\ufe0fer", "help\u3164er", "\uff48elper", "\u039fptimum"} {
		wantRefusal(t, name, signUp(name), ErrConflict)
	}
	for _, name := range []string{"", "1011", "a/b", "a@2", "a\u202e"} {
		wantRefusal(t, name, signUp(name), ErrInvalid)
	}
	wantRefusal(t, "a wrong code", errorOf(s.registry.SignUp(t.Context(), "new", password, "", "")), ErrForbidden)
	check(signUp("squatter"))
	wantRefusal(t, "no token yet", errorOf(s.ByToken("squatter", "", "")), ErrUnauthenticated)

	// Nor does a name that was chosen first get another's work later.
	_, err := s.registry.PreviewRoster(Operator(), Roster{Data: []byte("student,entry\nsecond student,Squatter\n")})
	wantRefusal(t, "a roster that names it", err, ErrConflict)
	s.write("entries/squatter.sh", paints)
	want(t, "its submissions", len(must(s.open().History(Operator(), TeamID("squatter")))), 0)

	s.write("contest.toml", smallMazes)
	s.open()
	wantRefusal(t, "by default", signUp("new"), ErrForbidden)
}

func TestWrongTokensAreLimitedAndLockNobodyOut(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	token := must(s.registry.AddAccount(Operator(), "a", Entrant, "")).Token
	for range 100 {
		wantRefusal(t, "a wrong token", errorOf(s.ByToken("a", "wrong", "here")), ErrUnauthenticated)
	}
	wantRefusal(t, "one too many", errorOf(s.ByToken("b", "wrong", "here")), ErrTooOften)
	wantRefusal(t, "from another address", errorOf(s.ByToken("a", "wrong", "there")), ErrUnauthenticated)
	want(t, "the right token", must(s.ByToken("a", token, "here")).Name(), "a")
}

func TestLoggingInNeedsNoAccents(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	add := func(name string) Credentials { return must(s.registry.AddAccount(Operator(), name, Entrant, "")) }
	for _, c := range []Credentials{add("Café Łoś"), add("Résumé"), add("Resume"), add("Resumé")} {
		for _, typed := range []string{c.Name, identity.Unaccented(c.Name)} {
			want(t, "the password of "+typed, must(s.registry.LogIn(t.Context(), typed, c.Password, "")).Actor.Name(), c.Name)
			want(t, "the token of "+typed, must(s.ByToken(typed, c.Token, "")).Name(), c.Name)
		}
		wantRefusal(t, "another name", errorOf(s.ByToken("other", c.Token, "")), ErrUnauthenticated)
	}
	check(s.registry.DisableAccount(Operator(), "cafe los"))
	wantRefusal(t, "a name that fits several", s.registry.DisableAccount(Operator(), "résume"), ErrNotFound)
}

func TestOnlyUnusedAccountsAreResetAtOnce(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	made := s.importRoster("student\nbrowser\nterminal\nnever\nlocked\n")
	check(s.registry.LogOut(must(s.registry.LogIn(t.Context(), "browser", made[0].Password, "")).Secret))
	must(s.ByToken("terminal", made[1].Token, ""))
	wantRefusal(t, "a wrong password", errorOf(s.registry.LogIn(t.Context(), "never", "wrong", "")), ErrUnauthenticated)
	check(s.registry.DisableAccount(Operator(), "locked"))

	again := must(s.open().registry.ResetUnused(Operator()))
	if len(again) != 1 || again[0].Name != "never" {
		t.Fatalf("it reset %v", again)
	}
	want(t, "what still works", len(must(s.registry.StillValid(Operator(), made))), 3)
	wantRefusal(t, "the first password", errorOf(s.registry.LogIn(t.Context(), "never", made[2].Password, "")), ErrUnauthenticated)
	must(s.registry.LogIn(t.Context(), "never", again[0].Password, ""))
	want(t, "a second time", len(must(s.registry.ResetUnused(Operator()))), 0)

	check(s.registry.EnableAccount(Operator(), "locked"))
	must(s.registry.LogIn(t.Context(), "locked", made[3].Password, ""))
	wantRefusal(t, "enabling it twice", s.registry.EnableAccount(Operator(), "locked"), ErrConflict)
}

func TestAnotherRoleHoldsAtOnce(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	secrets := must(s.registry.AddAccount(Operator(), "chair", Organiser, ""))
	session := must(s.registry.LogIn(t.Context(), "chair", secrets.Password, ""))
	_, _, err := s.registry.EditAccount(t.Context(), session.Actor, "chair", Edit{Role: Staff})
	wantRefusal(t, "one's own role", err, ErrConflict)
	s.edit("chair", Edit{Role: Entrant, Name: "player"})
	wantRefusal(t, "an Actor that was kept", errorOf(s.Queue(session.Actor)), ErrUnauthenticated)
	who := s.Enter(must(s.registry.BySession(session.Secret)))
	want(t, "the same login", asJSON(who.Name(), who.Role(), who.Entry()), asJSON("player", Entrant, "player"))
	wantRefusal(t, "its former name", errorOf(s.registry.AddAccount(Operator(), "Chair", Entrant, "")), ErrConflict)
}
