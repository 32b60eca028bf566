package live

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/store"
)

const withMarks = "kind = 'keys'\nadjustments = 'marks.csv'\n[mazes]\ncount = 1\n[live]\nprovisional = 1\n"

func (s *served) preview(roster Roster) Changes {
	return must(s.registry.PreviewRoster(Operator(), roster))
}

func (s *served) importRoster(text string) []Credentials {
	roster := Roster{File: "list.csv", Data: []byte(text)}
	return must(s.registry.ImportRoster(s.t.Context(), Operator(), roster, s.preview(roster).Digest()))
}

func (s *served) edit(name string, edit Edit) {
	_, _, err := s.registry.EditAccount(s.t.Context(), Operator(), name, edit)
	check(err)
}

func (s *served) actor(c Credentials) Actor { return must(s.ByToken(c.Name, c.Token, "")) }

// grades returns each student's entry and points, as the commands give them without a server.
func (s *served) grades() map[string]string {
	s.judged()
	grades := map[string]string{}
	for _, g := range must(s.batch().Leaderboard()).Grades {
		grades[g.Student] += strings.Trim(asJSON(g.Entry, g.Points), "[]")
	}
	return grades
}

func TestAnImportedRosterGivesGroupsOneEntryAndEveryoneAGrade(t *testing.T) {
	t.Parallel()
	const roster = "\ufeffstudent,entry\r\nfirst,pair\r\nsecond,Pair\r\nalone,\r\nabsent,nothing\r\n"
	s := serve(t, withMarks, "marks.csv", "student,points\n")
	made := s.importRoster(roster)
	must(s.Source(s.actor(made[1]), s.submit(s.actor(made[0]), idles)))
	s.submit(s.actor(made[2]), idles)
	again := s.preview(Roster{Data: []byte(roster)})
	want(t, "a second import", asJSON(again.IsEmpty(), again.Kept), asJSON(true, 4))
	want(t, "a latecomer", len(s.importRoster("student\nlate\nfirst\n")), 1)
	want(t, "the grades", s.grades(), map[string]string{"first": `"pair",0`, "second": `"pair",0`, "alone": `"alone",0`, "absent": `"",0`, "late": `"",0`})
}

func TestACorrectedRosterMovesStudentsAndLosesNothing(t *testing.T) {
	t.Parallel()
	// It is not served at first, so that the test decides when changed accounts are noticed.
	s := newFolder(t, "roster = 'class.csv'\n"+withMarks, "marks.csv", "student,points\n",
		"class.csv", "Student;Team;Remark\nstays;red;paid\nmoves;red;\nwelcomes;blue;\nmisspelt;gren;\nleaves;;\n").open()
	made := s.importRoster("student\nstays\nmoves\nwelcomes\nmisspelt\nleaves\n")
	mover := s.actor(made[1])
	inRed, inBlue := s.submit(mover, idles), s.submit(s.actor(made[2]), idles)
	s.submit(s.actor(made[3]), idles)
	s.write("marks.csv", "student,entry,points\nmoves,,1\n,red,10\n,gren,20\n")
	s.AdoptSettings(t.Context())
	s.edit("moves", Edit{Name: "renamed"})
	made[1].Name = "renamed"
	mover = s.actor(made[1])
	must(s.Source(mover, inRed))

	corrected := Roster{Data: []byte("student,entry\nstays,red\nrenamed,Blue\nwelcomes,blue\nmisspelt,green\n"), Replace: true}
	changes := s.preview(corrected)
	want(t, "the changes", [][]Move{changes.Added, changes.Moved, changes.Dropped}, [][]Move{nil, {{"renamed", "red", "blue"}}, {{Name: "leaves"}}})
	if !changes.NeedsConsent() || !slices.ContainsFunc(changes.Notes, func(note string) bool { return strings.Contains(note, "gren keeps its name") }) {
		t.Errorf("the notes are %q", changes.Notes)
	}
	wantRefusal(t, "other changes than were shown", errorOf(s.registry.ImportRoster(t.Context(), Operator(), corrected, "")), ErrConflict)
	want(t, "the entry before consent", s.actor(made[1]).Entry(), "red")
	must(s.registry.ImportRoster(t.Context(), Operator(), corrected, changes.Digest()))
	want(t, "the file", string(must(os.ReadFile(filepath.Join(s.dir, "class.csv")))), "\ufeffStudent;Team;Remark\nstays;red;paid\nmoves;Blue;\nwelcomes;blue;\nmisspelt;gren;\n")

	wantRefusal(t, "an Actor that was kept", errorOf(s.Submit(t.Context(), mover, program(idles))), ErrConflict)
	s.registry.keepUp()
	wantRefusal(t, "the same, once that is noticed", errorOf(s.Submit(t.Context(), mover, program(idles))), ErrUnauthenticated)
	s.start()
	wantRefusal(t, "the old group's work", errorOf(s.Source(s.actor(made[1]), inRed)), ErrNotFound)
	must(s.Source(s.actor(made[1]), inBlue))
	_, _, err := s.registry.EditAccount(t.Context(), Operator(), "leaves", Edit{Name: "moves"})
	wantRefusal(t, "taking a name that the roster still uses", err, ErrConflict)
	want(t, "the grades", s.grades(), map[string]string{"stays": `"red",10`, "moves": `"blue",1`, "welcomes": `"blue",0`, "misspelt": `"gren",20`})
}

func TestAStudentWhoJoinsAGroupHasOneGrade(t *testing.T) {
	t.Parallel()
	s := serve(t, withMarks, "marks.csv", "student,points\n")
	for _, c := range s.importRoster("student,entry\njoins,\nhosts,team\n") {
		s.submit(s.actor(c), idles)
	}
	s.write("marks.csv", "student,entry,points\njoins,,1\n,team,10\n")
	s.importRoster("student,entry\njoins,team\n")
	want(t, "the grades", s.grades(), map[string]string{"joins": `"team",11`, "hosts": `"team",10`, "joins (former entry)": `"joins",0`})
}

func TestNamesakesKeepTheirAccountsAsTheClassChanges(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	const header, first, second = "Student,ID,SIS Login ID,Section\n", "Same Name,1,first,A\n", "Same Name,2,second,A\n"
	s.importRoster(header + first)
	wantRefusal(t, "a namesake", errorOf(s.registry.PreviewRoster(Operator(), Roster{Data: []byte(header + first + second)})), ErrConflict)
	s.edit("Same Name", Edit{Name: "first"})
	want(t, "new accounts", len(s.importRoster(header+first+second)), 1)
	left := s.preview(Roster{Data: []byte(header + second), Replace: true})
	want(t, "once the first has left", [][]Move{left.Added, left.Dropped}, [][]Move{nil, {{Name: "Same Name"}}})
}

func TestTheRosterIsTheOneTruth(t *testing.T) {
	t.Parallel()
	s := serve(t, "roster = 'roster.csv'\n"+withMarks, "roster.csv", "student,entry\na,red\nb,red\n", "marks.csv", "student,points\n")
	a := s.importRoster("student\na\n")[0]
	s.write("roster.csv", "student,entry\na,blue\nb,red\n")
	s.AdoptSettings(t.Context())
	want(t, "after saving it", s.actor(a).Entry(), "blue")
	s.edit("a", Edit{Entry: "green"})
	b := must(s.registry.AddAccount(Operator(), "b", Entrant, "Green"))
	want(t, "after asking for others", asJSON(s.actor(a).Entry(), s.actor(b).Entry()), asJSON("green", "green"))
	s.submit(s.actor(b), idles)
	want(t, "the grades", s.grades(), map[string]string{"a": `"green",0`, "b": `"green",0`})
}

func TestARosterThatWouldMisplaceAMarkIsRefusedWhole(t *testing.T) {
	t.Parallel()
	s := serve(t, withMarks, "marks.csv", "student,points\n")
	made := s.importRoster("student,entry\na,red\nb,red\nc,blue\n")
	s.submit(s.actor(made[0]), idles)
	s.write("marks.csv", "student,entry,points\na,red,1\n")
	s.AdoptSettings(t.Context())
	moved := Roster{Data: []byte("student,entry\na,blue\nnew,\n")}
	wantRefusal(t, "the import", errorOf(s.registry.ImportRoster(t.Context(), Operator(), moved, s.preview(moved).Digest())), ErrConflict)
	want(t, "afterwards", asJSON(s.actor(made[0]).Entry(), len(must(s.registry.Accounts(Operator())))), asJSON("red", 3))
}

func TestAnAccountOfFormat2KeepsItsEntryUntilAnImportMovesIt(t *testing.T) {
	t.Parallel()
	s := newFolder(t, smallMazes).open()
	agreed, disputed := must(s.registry.AddAccount(Operator(), "agreed", Entrant, "red")), must(s.registry.AddAccount(Operator(), "disputed", Entrant, "red"))
	for _, a := range must(s.db.Accounts()) {
		a.KeepsEntry = true
		check(s.db.Commit(func(tx *store.Store) error { return tx.SaveAccount(&a) }))
	}
	s.stop()
	s.write("contest.toml", "roster = 'roster.csv'\n"+smallMazes, "roster.csv", "student,entry\nagreed,red\ndisputed,blue\n")
	s.open()
	const corrected = "student,entry\nagreed,green\ndisputed,blue\n"
	s.write("roster.csv", corrected)
	s.AdoptSettings(t.Context())
	want(t, "the entries", asJSON(s.actor(agreed).Entry(), s.actor(disputed).Entry()), asJSON("green", "red"))
	want(t, "the moves", s.preview(Roster{Data: []byte(corrected)}).Moved, []Move{{"disputed", "red", "blue"}})
	s.importRoster(corrected)
	want(t, "after the import", s.actor(disputed).Entry(), "blue")
}

func TestAListWithoutEntriesGivesNobodyAWrongZero(t *testing.T) {
	t.Parallel()
	s := newFolder(t, "roster = 'roster.csv'\n"+withMarks, "marks.csv", "student,points\n",
		"roster.csv", "student\nHanded In\nOther Spelling\n", "entries/handed-in.sh", idles, "entries/spelling.sh", idles).open().start()
	want(t, "the grades", s.grades(), map[string]string{"Handed In": `"handed-in",0`, "Other Spelling": `"Other Spelling",null`, "spelling": `"spelling",0`})
}

// joinSite moves a contest into the site in dir, which is made if need be.
func (s *served) joinSite(dir, name string) *served {
	s.stop()
	check(os.WriteFile(filepath.Join(dir, "site.toml"), []byte("signup = 'open'\n"), 0o644))
	check(os.Rename(s.dir, filepath.Join(dir, name)))
	s.dir = filepath.Join(dir, name)
	return s
}

func TestASiteHasOneLoginAndAnEntryForEachContest(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	first := newFolder(t, withMarks, "marks.csv", "student,points\n").joinSite(dir, "first")
	second := newFolder(t, withMarks, "marks.csv", "student,points\n").joinSite(dir, "second")
	free := newFolder(t, smallMazes).joinSite(dir, "free")
	registry := must(OpenRegistry(dir, engine.Options{}, true))
	defer registry.Close()
	first.options.Registry, second.options.Registry, free.options.Registry = registry, registry, registry
	importInto := func(contest, text string) []Credentials {
		roster := Roster{Contest: contest, Data: []byte(text)}
		return must(registry.ImportRoster(t.Context(), Operator(), roster, must(registry.PreviewRoster(Operator(), roster)).Digest()))
	}
	first.open().start()
	made := importInto("first", "student,entry\na,red\nb,red\nc,\n")
	want(t, "accounts for a contest that is not open", len(importInto("second", "student,entry\nb,blue\nc,blue\n")), 0)
	wantRefusal(t, "a folder outside", errorOf(registry.PreviewRoster(Operator(), Roster{Contest: ".."})), ErrNotFound)
	second.open()
	free.open()
	defer free.stop()
	defer second.stop()
	var entries []string
	for _, c := range made {
		entries = append(entries, first.actor(c).Entry()+"/"+second.actor(c).Entry()+"/"+free.actor(c).Entry())
	}
	want(t, "the entries", entries, []string{"red//a", "red/blue/b", "c/blue/c"})
	wantRefusal(t, "someone who is not on the roster", errorOf(second.Submit(t.Context(), second.actor(made[0]), program(idles))), ErrForbidden)
	wantRefusal(t, "another contest's Actor", errorOf(second.Submit(t.Context(), first.actor(made[1]), program(idles))), ErrConflict)

	stranger := must(registry.SignUp(t.Context(), "stranger", password, "", "")).Actor
	second.write("roster.csv", "student,entry\nb,blue\nstranger,blue\n")
	second.AdoptSettings(t.Context())
	want(t, "a name that was chosen", second.Enter(stranger).IsOutsider(), true)
	second.edit("stranger", Edit{Verified: true})
	want(t, "once it is verified", second.Enter(must(registry.ByToken("stranger", must(registry.ResetAccount(Operator(), "stranger")).Token, ""))).Entry(), "blue")

	first.submit(first.actor(made[0]), idles)
	first.submit(first.actor(made[2]), idles)
	first.edit("c", Edit{Name: "renamed", Role: Staff})
	first.judged()
	first.stop()
	second.stop()
	free.stop()
	check(registry.Close())
	c := must(judge.Open(first.dir, engine.Options{}))
	defer c.Close()
	entries = nil
	for _, g := range must(c.Leaderboard()).Grades {
		entries = append(entries, g.Student+"/"+g.Entry)
	}
	want(t, "the grades without a server", entries, []string{"a/red", "b/red", "c/c"})
}

func TestNobodyTakesAnEarlierWinnersNameOrChangesAPublishedContest(t *testing.T) {
	t.Parallel()
	january := newFolder(t, smallMazes+"signup = 'open'\n", "entries/by-mail.sh", paints).open().start()
	winner := must(january.registry.SignUp(t.Context(), "winner", password, "", "")).Actor
	won := january.submit(january.Enter(winner), paints)
	pair := []Credentials{must(january.registry.AddAccount(Operator(), "left", Entrant, "pair")), must(january.registry.AddAccount(Operator(), "right", Entrant, "pair"))}
	january.judged()
	check(january.Publish(Operator()))
	before := asJSON(must(january.FinalScoreboard(Actor{})).Standings, must(january.Teams(Actor{})))

	dir := t.TempDir()
	february := newFolder(t, smallMazes).joinSite(dir, "february")
	newFolder(t, "not toml", "entries/in-march.sh", paints).joinSite(dir, "march")
	registry := must(OpenRegistry(dir, engine.Options{}, true))
	defer registry.Close()
	registry.now, january.options.Registry, february.options.Registry = january.options.Now, registry, registry
	january.setClock(day(32))
	early := must(registry.SignUp(t.Context(), "by-mail", password, "", "")).Actor
	january.joinSite(dir, "january")
	for _, name := range []string{"Winner", "w\u0456nner", "left", "pair", "in march"} {
		wantRefusal(t, name, errorOf(registry.SignUp(t.Context(), name, password, "", "")), ErrConflict)
	}
	want(t, "accounts taken over", len(must(registry.TakeOver(january.dir)).Accounts), 3)
	want(t, "a second time", must(registry.TakeOver(january.dir)), Takeover{Kept: 3})
	defer february.open().stop()
	defer january.open().start().stop()

	want(t, "someone who signed up before the contest joined", january.Enter(early).IsOutsider(), true)
	want(t, "a group", asJSON(january.actor(pair[1]).Entry(), february.actor(pair[1]).Entry()), asJSON("pair", "right"))
	newcomer := january.Enter(must(registry.SignUp(t.Context(), "newcomer", password, "", "")).Actor)
	january.edit("winner", Edit{Entry: "new-name"})
	winner = must(registry.LogIn(t.Context(), "winner", password, "")).Actor
	must(january.Source(january.Enter(winner), won))
	want(t, "the entry from now on", february.Enter(winner).Entry(), "new-name")
	want(t, "January", asJSON(must(january.FinalScoreboard(Actor{})).Standings, must(january.Teams(Actor{}))), before)

	standings := asJSON(must(january.FinalScoreboard(Actor{})).Standings, must(january.Scoreboard(Actor{})).Standings)
	january.submit(newcomer, paints)
	january.judged()
	want(t, "January after practice", asJSON(must(january.FinalScoreboard(Actor{})).Standings, must(january.Scoreboard(Actor{})).Standings), standings)
}

func TestARowWithoutAnEntryIsOneStudentsAlone(t *testing.T) {
	t.Parallel()
	for _, roster := range []string{"student,entry\nworks,\nidles,\nmisspelt,\n", "student\nworks\nidles\nmisspelt\n"} {
		s := newFolder(t, "roster = 'roster.csv'\n"+withMarks, "marks.csv", "student,points\n", "roster.csv", roster).joinSite(t.TempDir(), "second")
		site := must(OpenRegistry(filepath.Dir(s.dir), engine.Options{}, true))
		s.options.Registry = site
		s.open().start()
		add := func(name, entry string) Credentials { return must(site.AddAccount(Operator(), name, Entrant, entry)) }
		works, partner, misspelt := add("works", "old-group"), add("idles", "old-group"), add("misspelt", "")
		id := s.submit(s.actor(works), idles)
		wantRefusal(t, "a former partner's work", errorOf(s.Source(s.actor(partner), id)), ErrNotFound)

		id = s.submit(s.actor(misspelt), idles)
		s.edit("misspelt", Edit{Name: "mended", Entry: "mended"})
		misspelt.Name = "mended"
		s.judged()
		must(s.Source(s.actor(misspelt), id))
		want(t, "the grades", s.grades(), map[string]string{"works": `"works",0`, "idles": `"",0`, "misspelt": `"misspelt",0`})
		check(site.Close())
	}
}

func TestAnAccountThatIsNamedForItsEntryKeepsItInASite(t *testing.T) {
	t.Parallel()
	s := serve(t, "roster = 'roster.csv'\n"+withMarks, "marks.csv", "student,points\n", "roster.csv", "student,entry\nFull Name,login\nstays,red\n")
	login, dropped := must(s.registry.AddAccount(Operator(), "login", Entrant, "")), must(s.registry.AddAccount(Operator(), "dropped", Entrant, "red"))
	must(s.registry.AddAccount(Operator(), "stays", Entrant, ""))
	id := s.submit(s.actor(login), idles)

	site := must(OpenRegistry(filepath.Dir(s.joinSite(t.TempDir(), "first").dir), engine.Options{}, true))
	notes := must(site.TakeOver(s.dir)).Notes
	check(site.Close())
	if len(notes) != 1 || !strings.HasPrefix(notes[0], "dropped is not on") {
		t.Errorf("the notes are %q", notes)
	}
	must(s.open().Source(s.actor(login), id))
	want(t, "someone who has left the roster", s.actor(dropped).IsOutsider(), true)
}

func TestASeasonLeavesOutNoPublishedContest(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	newFolder(t, "not toml").joinSite(dir, "coming")
	s := newFolder(t, smallMazes, "entries/by-mail.sh", paints).joinSite(dir, "past").open().start()
	s.judged()
	check(s.Publish(Operator()))
	s.stop()
	counted, _, err := judge.SeasonOf(dir)
	want(t, "beside a faulty one that is to come", asJSON(counted, err), asJSON([]string{s.dir}, nil))
	s.write("contest.toml", "not toml")
	if counted, _, err := judge.SeasonOf(dir); err == nil {
		t.Errorf("the season is of %q", counted)
	}
}
