package main

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/web/clics"
)

// A servedContest is a folder that a process of the program serves on loopback.
type servedContest struct {
	testing.TB
	program, dir string
	folder       string // of the contest, if dir is a site
	staff        live.Credentials
	entrants     []live.Credentials

	launch  func(args ...string) *exec.Cmd // the program
	process *exec.Cmd
	log     lockedBuffer // of all its starts
	site    *url.URL
}

// servedFolder takes a folder that holds a contest already.
func servedFolder(tb testing.TB, program, dir string) *servedContest {
	s := &servedContest{TB: tb, program: program, dir: dir, site: &url.URL{Host: "127.0.0.1:0"}}
	s.launch = func(args ...string) *exec.Cmd { return exec.Command(s.program, args...) }
	tb.Cleanup(func() { s.stop(syscall.SIGKILL) })
	return s
}

func newServedContest(tb testing.TB, program, settings string, entrants int) *servedContest {
	s := servedFolder(tb, program, tb.TempDir())
	check(os.WriteFile(filepath.Join(s.dir, "contest.toml"), []byte(settings), 0o600))
	return s.withAccounts(entrants)
}

func (s *servedContest) withAccounts(entrants int) *servedContest {
	registry := must(live.OpenRegistry(s.dir, judge.Options{}, true))
	defer registry.Close()
	s.staff = must(registry.AddAccount(live.Operator(), "staff", live.Staff, ""))
	for i := range entrants {
		s.entrants = append(s.entrants, must(registry.AddAccount(live.Operator(), fmt.Sprint("entrant ", i), live.Entrant, "")))
	}
	return s
}

const tinyContest = "kind = 'potm'\n[mazes]\nseed = 1\ncount = 2\nrows = 11\ncols = 11\n[live]\nprovisional = 1\nsubmissions_per_hour = 1000\n"

// start serves on a free port, or on the last one.
func (s *servedContest) start(flags ...string) {
	s.Helper()
	s.process = s.launch(append([]string{"serve", "--dir", s.dir, "--listen", s.site.Host}, flags...)...)
	s.process.Stderr, s.process.WaitDelay = &s.log, time.Second
	stdout := must(s.process.StdoutPipe())
	check(s.process.Start())
	address, err := bufio.NewReader(stdout).ReadString('\n')
	if err != nil {
		s.Fatalf("serve printed no address: %s", s.endOfLog())
	}
	s.site = must(url.Parse(strings.TrimSpace(address)))
}

// stop signals the server, waits for its end, and returns its peak memory.
func (s *servedContest) stop(signal os.Signal) (peakMiB float64) {
	if s.process == nil || s.process.ProcessState != nil {
		return 0
	}
	s.process.Process.Signal(signal)
	s.process.Wait()
	return float64(s.process.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
}

func (s *servedContest) eventually(what string, holds func() bool) {
	s.Helper()
	s.poll(what, 20*time.Millisecond, time.Minute, holds)
}

func (s *servedContest) poll(what string, pause, patience time.Duration, holds func() bool) {
	s.Helper()
	for began := time.Now(); !holds(); time.Sleep(pause) {
		if time.Since(began) > patience {
			s.Fatalf("never saw %s; the log ends\n%s", what, s.endOfLog())
		}
	}
}

// endOfLog leaves out the requests.
func (s *servedContest) endOfLog() string {
	lines := slices.DeleteFunc(strings.Split(s.log.String(), "\n"), func(line string) bool { return strings.Contains(line, `"msg":"request"`) })
	return strings.Join(lines[max(0, len(lines)-30):], "\n")
}

func (s *servedContest) id() string { return cmp.Or(s.folder, live.AloneID) }

func (s *servedContest) client(account live.Credentials) clics.Client {
	return clics.Client{Site: s.site, Name: account.Name, Token: account.Token, Contest: s.id()}
}

// get reads an endpoint of the API as staff.
func (s *servedContest) get(endpoint string) []byte { return s.getAs(s.staff, endpoint) }

// getAs reads an endpoint with an account's token, or as the public if it has no name.
func (s *servedContest) getAs(account live.Credentials, endpoint string) []byte {
	s.Helper()
	request := must(http.NewRequestWithContext(context.Background(), "GET", s.site.String()+"/api/contests/"+s.id()+"/"+endpoint, nil))
	if account.Name != "" {
		request.SetBasicAuth(account.Name, account.Token)
	}
	response := must(http.DefaultClient.Do(request))
	defer response.Body.Close()
	body := must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK {
		s.Fatalf("%s: %s", endpoint, body)
	}
	return body
}

func (s *servedContest) count(collection string) int {
	var objects []json.RawMessage
	check(json.Unmarshal(s.get(collection), &objects))
	return len(objects)
}

// settle waits until every submission has a judgement and the final standings are complete, and returns those.
func (s *servedContest) settle() score.Board {
	s.Helper()
	s.await("a judgement for each submission", func() bool { return s.count("judgements") == s.count("submissions") })
	return s.finalBoard()
}

func (s *servedContest) finalBoard() (board score.Board) {
	s.Helper()
	s.await("complete standings", func() bool {
		board = score.Board{}
		output, _ := s.launch("leaderboard", "--dir", filepath.Join(s.dir, s.folder), "--format", "json").Output()
		return json.Unmarshal(output, &board) == nil && board.Complete
	})
	return board
}

// await is eventually for what is slow to come and to check.
func (s *servedContest) await(what string, holds func() bool) {
	s.Helper()
	s.poll(what, 200*time.Millisecond, 20*time.Minute, holds)
}

func (s *servedContest) finalStandings() []string { return rowsOf(s.settle()) }

// rowsOf leaves out the numbers of versions, since an upload that was cut off may have been stored too.
func rowsOf(board score.Board) (rows []string) {
	for _, e := range board.Standings {
		row := fmt.Sprint(e.Entry, ": rank ", *cmp.Or(e.Rank, new(0)), ", length ", e.Length, ", bytes ", *cmp.Or(e.SourceBytes, new(int64)))
		for _, run := range e.Runs {
			row += " " + string(run.Verdict)
		}
		rows = append(rows, row)
	}
	slices.Sort(rows)
	return rows
}
