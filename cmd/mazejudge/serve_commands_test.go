package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

func (s *servedContest) command(line string) *exec.Cmd {
	process := exec.Command(s.program, strings.Fields(line)...)
	process.Dir = s.dir
	return process
}

// expect runs a command in the folder, which must end with a status and print a text.
func (s *servedContest) expect(line string, status int, text string) []byte {
	s.Helper()
	process := s.command(line)
	output, _ := process.CombinedOutput()
	if process.ProcessState.ExitCode() != status || !strings.Contains(string(output), text) {
		s.Fatalf("%s: want status %d and %q, got %v:\n%s", line, status, text, process.ProcessState, output)
	}
	return output
}

func (s *servedContest) write(name, text string) {
	check(os.MkdirAll(filepath.Dir(filepath.Join(s.dir, name)), 0o700))
	check(os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o600))
}

func TestCommandsWorkWhileTheFolderIsServed(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	need.Isolation(t, "landlock")
	const settings = "kind = 'potm'\n[mazes]\nseed = 1\ncount = 2\nrows = 11\ncols = 11\n[live]\nprovisional = 1\n"
	optimal := must(os.ReadFile(testdata + "/potm/entries/flood.awk"))
	s := newServedContest(t, "mazejudge", settings, 1)
	s.start()
	db := must(store.Open(filepath.Join(s.dir, "mazejudge.db")))
	defer db.Close()
	wantRuns := func(what string, want int) {
		t.Helper()
		got := 0
		if check(db.EachSummary(must(db.Round()).ID, func(store.Summary) { got++ })); got != want {
			t.Fatalf("%s: %d runs are stored on the final mazes, want %d", what, got, want)
		}
	}

	for _, change := range []string{"--seed 2", "--count 3", "--count 3 --update", "--time-limit 9s --rejudge", "--kind keys"} {
		s.expect("run "+change, 2, "but the contest is being served")
	}
	must(s.client(s.entrants[0]).Submit(t.Context(), record.File{Name: "flood.awk", Data: optimal}))
	s.write("late.awk", string(optimal))
	var outcome judge.Outcome
	check(json.Unmarshal(s.expect("run late.awk --format json", 0, ""), &outcome))
	if !outcome.Complete || len(outcome.Standings) != 2 || outcome.Standings[0].Solved+outcome.Standings[1].Solved != 4 {
		t.Errorf("run printed %+v", outcome)
	}
	s.write("more/idle.sh", "true")
	s.expect("run --entries more", 0, "idle")
	s.expect("run --format json", 0, `"judged": 0`)
	s.settle()
	if teams := string(s.get("teams")); !strings.Contains(teams, `"late"`) || !strings.Contains(teams, `"idle"`) || s.count("judgements") != 3 {
		t.Errorf("the site has the teams %s", teams)
	}
	wantRuns("three entries", 6)

	s.expect("run late --rejudge --format json", 0, `"judged": 2`)
	s.expect("run --rejudge --format json", 0, `"judged": 6`)
	wantRuns("one rejudged, and then all", 14)
	s.write("late.awk", string(optimal)+"\n")
	s.expect("run late.awk", 0, "late")
	s.expect("run late@1 --rejudge", 0, "late") // which the server would not judge
	wantRuns("a new version, and the old one again", 18)

	s.write("guest.awk", string(optimal)+"\n\n")
	s.expect("bench late guest.awk --repeat 1", 0, "being served on this machine")
	for _, line := range []string{"leaderboard", "leaderboard --public", "show late", "report --out report.html", "export --out exported",
		"feedback --out sheets", "similar", "season .", "try late.awk", "account list", "worker list", "backup copy.db", "remove idle"} {
		s.expect(line, 0, "")
	}
	s.expect("serve --listen 127.0.0.1:0", 2, "already running")
	if s.count("teams") != 3 {
		t.Errorf("after a benchmark the site has the teams %s", s.get("teams"))
	}
	s.write("contest.toml", settings+"[entry.late]\nrun = 'true'\n")
	s.expect("run", 0, "late")
	wantRuns("a new command, also for the version that was named", 22)
	s.write("contest.toml", settings)
	s.expect("run", 0, "late")
	wantRuns("the other commands, and the entry by both commands", 26)

	// A stopped server still holds the folder, and judges nothing. It must not stop amid a write.
	check(db.Commit(func(*store.Store) error {
		check(s.process.Process.Signal(syscall.SIGSTOP))
		_, err := syscall.Wait4(s.process.Process.Pid, nil, syscall.WUNTRACED, nil)
		return err
	}))
	s.write("last.awk", string(optimal))
	waiting := s.command("run last.awk")
	check(waiting.Start())
	for deadline := time.Now().Add(time.Minute); len(must(db.Entries())) < 5 && time.Now().Before(deadline); {
		time.Sleep(10 * time.Millisecond)
	}
	s.expect("run", 2, "already running")
	s.stop(syscall.SIGKILL)
	if waiting.Wait(); waiting.ProcessState.ExitCode() != 2 {
		t.Errorf("without its server, run ended with %v", waiting.ProcessState)
	}
	s.expect("run", 0, "last")
	wantRuns("after the server", 28)
}
