package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/testdata/need"
)

func TestASiteIsServedAndBackedUp(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	need.Isolation(t, "landlock")
	s := servedFolder(t, "mazejudge", t.TempDir())
	run := func(status int, want string, args ...string) string {
		t.Helper()
		command := s.launch(args...)
		if len(s.entrants) > 0 {
			command.Env = append(command.Environ(), tokenVariable+"="+s.entrants[0].Token)
		}
		output, _ := command.CombinedOutput()
		if command.ProcessState.ExitCode() != status || !strings.Contains(string(output), want) {
			t.Fatalf("%v: status %d, want %d with %q:\n%s", args, command.ProcessState.ExitCode(), status, want, output)
		}
		return string(output)
	}
	write := func(name, text string) {
		check(os.MkdirAll(filepath.Dir(filepath.Join(s.dir, name)), 0o700))
		check(os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
	}
	run(0, "Wrote", "init", s.dir, "--site")
	write("past/contest.toml", "deadline = 2001-01-01\n"+tinyContest)
	write("week 1/contest.toml", tinyContest)
	write("damaged/contest.toml", tinyContest)
	write("damaged/mazejudge.db", "This is not a database, whatever its name says.")
	s.entrants = make([]live.Credentials, 1)
	check(json.Unmarshal([]byte(run(0, "", "account", "add", "entrant", "--dir", s.dir, "--format", "json")), &s.entrants[0]))
	run(2, "serve them all with `mazejudge serve --dir", "serve", "--dir", filepath.Join(s.dir, "past"), "--listen", "127.0.0.1:0")
	run(2, "not by flags", "serve", "--dir", s.dir, "--roster", "roster.csv", "--listen", "127.0.0.1:0")
	s.start()
	run(2, "already running", "serve", "--dir", s.dir, "--listen", "127.0.0.1:0")

	submit := func(status int, want, page string, flags ...string) {
		t.Helper()
		run(status, want, append([]string{"submit", "../../testdata/potm/entries/flood.awk", "--user", "entrant", "--to", s.site.String() + page}, flags...)...)
	}
	submit(0, "received as "+s.site.String()+"/c/week%201/submissions/", "")
	submit(0, "this is practice", "", "--contest", "past")
	submit(2, "there is no such contest", "", "--contest", "damaged")
	write("week2/contest.toml", tinyContest)
	s.eventually("the new contest", func() bool { return strings.Contains(s.log.String(), `"serving the contest","contest":"week2"`) })
	submit(0, "/c/week2/submissions/", "/c/week2/rules")
	submit(2, "--contest, from: week 1, week2", "")

	handedIn := time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)
	write("week2/notes/old.txt", "Its time is kept.")
	check(os.Chtimes(filepath.Join(s.dir, "week2/notes/old.txt"), handedIn, handedIn))
	check(os.Symlink(filepath.Join(s.dir, "week2/notes"), filepath.Join(s.dir, "past/notes")))
	backup := servedFolder(t, s.program, filepath.Join(t.TempDir(), "backup"))
	run(2, "lies in the site itself", "backup", "--dir", s.dir, filepath.Join(s.dir, "backup"))
	run(0, "damaged/mazejudge.db is copied as it is", "backup", "--dir", s.dir, backup.dir)
	run(2, "overwrites nothing", "backup", "--dir", s.dir, backup.dir)
	s.eventually("the hourly copy of the accounts", func() bool { return len(must(filepath.Glob(filepath.Join(s.dir, "mazejudge-backups/*.db")))) > 0 })
	s.stop(syscall.SIGTERM)
	check(os.RemoveAll(filepath.Join(s.dir, "week2")))
	if info, err := os.Stat(filepath.Join(backup.dir, "past/notes/old.txt")); err != nil || !info.ModTime().Equal(handedIn) {
		t.Errorf("the copy of a file, by a link, is %v with %v", info, err)
	}

	backup.start()
	s.site = backup.site
	submit(0, "/c/week2/submissions/"+live.SubmissionID("entrant", 2), "", "--contest", "week2")
}
