package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/web/clics"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/testdata/need"
)

// pagesOf logs in, and returns a function that gets a page, which must exist.
func pagesOf(s *servedContest, account live.Credentials) func(path string) string {
	browser := &http.Client{Jar: must(cookiejar.New(nil))}
	must(browser.PostForm(s.site.String()+"/login", url.Values{"name": {account.Name}, "password": {account.Password}})).Body.Close()
	return func(path string) string {
		s.Helper()
		reply := must(browser.Get(s.site.String() + path))
		defer reply.Body.Close()
		page := must(io.ReadAll(reply.Body))
		if reply.StatusCode != http.StatusOK {
			s.Errorf("%s: status %d", path, reply.StatusCode)
		}
		return string(page)
	}
}

func TestAPackageIsServedAndJudgedByAWorker(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	needs(t, "python3")
	s := newServedContest(t, "mazejudge", "kind = 'package'\n[live]\nscoreboard = 'public'\n", 1)
	check(os.CopyFS(s.dir+"/problem", os.DirFS(testdata+"/package/problem")))
	check(os.WriteFile(s.dir+"/problem/statement/problem.en.md", []byte("At most {{most_moves}} <b>moves</b>. ![](map.svg)"), 0o666))
	check(os.WriteFile(s.dir+"/problem/statement/map.svg", []byte("<svg><script/><rect/></svg>"), 0o666))
	// With no score to give, this group shows that a score of 0 comes back from a worker.
	check(os.WriteFile(s.dir+"/problem/data/secret/1-corridors/test_group.yaml", []byte("max_score: 0\nscore_aggregation: min"), 0o666))
	// The entry below works only if the worker has its driver.
	check(os.MkdirAll(s.dir+"/include/python", 0o777))
	check(os.WriteFile(s.dir+"/include/python/main.py", []byte("import builtins\nbuiltins.driven = True\nimport runpy\nrunpy.run_module('solver', run_name='__main__')\n"), 0o666))
	address, join := freeAddress(), filepath.Join(t.TempDir(), "lab.json")
	check(os.WriteFile(join, must(s.launch("worker", "add", "lab", "--address", address, "--dir", s.dir).Output()), 0o600))
	s.start("--no-local", "--workers", address)
	worker := exec.CommandContext(t.Context(), "mazejudge", "worker", "join", join)
	check(worker.Start())
	t.Cleanup(func() { worker.Wait() })

	client := s.client(s.entrants[0])
	id := must(client.Submit(t.Context(), record.File{Name: "solver.py", Data: append([]byte("assert driven\n"), must(os.ReadFile(testdata+"/package/entries/depth-first.py"))...)}))
	if run := must(client.SystemTest(t.Context(), id, func(clics.Progress) {})).Board.Standings[0].Runs[0]; run.Message != "out in 2 moves" {
		t.Errorf("on the sample: %+v", run)
	}
	if final := s.settle().Standings[0]; final.Solved != 4 || *final.Points != 60 {
		t.Errorf("on the secret cases: %+v", final)
	}

	entrant, staff, submission := pagesOf(s, s.entrants[0]), pagesOf(s, s.staff), "/submissions/"+id
	for _, test := range []struct{ page, has, lacks string }{
		{entrant("/rules"), `At most 500 &lt;b&gt;moves&lt;/b&gt;. <img src="statement/map.svg"`, "{{"},
		{entrant("/statement/map.svg"), "<rect>", "script"},
		{entrant("/scoreboard"), "on 1 sample", "snake"},
		{entrant(submission), "out in 2 moves", "it ended at row"},
		{entrant(submission + "/samples/pictures/0"), "<polyline", "script"},
		{entrant(submission + "/samples/viewer"), `"opaque":true`, "snake"},
		{staff(submission), "it ended at row", "0×0"},
	} {
		if !strings.Contains(test.page, test.has) || strings.Contains(test.page, test.lacks) {
			t.Errorf("want %q and no %q in\n%s", test.has, test.lacks, test.page)
		}
	}
	names := func(archive string) (names string) {
		for _, f := range must(zip.NewReader(strings.NewReader(archive), int64(len(archive)))).File {
			names += f.Name + "\n"
		}
		return names
	}
	if handout := names(entrant("/handout.zip")); !strings.Contains(handout, "1.interaction") || strings.Contains(handout, ".in\n") || strings.Contains(handout, "guide.py") {
		t.Errorf("the handout has\n%s", handout)
	}
	if cases := names(staff("/mazes.zip")); !strings.Contains(cases, "data/2-loops/hall.in") || !strings.Contains(cases, "mazes/03-2-loops-hall.txt") {
		t.Errorf("the final cases are\n%s", cases)
	}
}

func TestAPackageIsServedWithoutSamples(t *testing.T) {
	need.Slow(t)
	t.Parallel()
	s := newServedContest(t, "mazejudge", "kind = 'package'\n", 1)
	check(os.MkdirAll(s.dir+"/problem/data/secret", 0o777))
	for _, name := range []string{"1.in", "1.ans"} {
		check(os.WriteFile(s.dir+"/problem/data/secret/"+name, []byte("word\n"), 0o666))
	}
	s.start()
	client := s.client(s.entrants[0])
	id := must(client.Submit(t.Context(), record.File{Name: "a.sh", Data: []byte("cat\n")}))
	must(client.SystemTest(t.Context(), id, func(clics.Progress) {}))
	if final := s.settle().Standings[0]; final.Solved != 1 {
		t.Errorf("on the secret case: %+v", final)
	}
	for _, path := range []string{"/", "/rules", "/scoreboard", "/submissions/" + id, "/submissions/" + id + "/samples/viewer"} {
		pagesOf(s, s.staff)(path)
	}

	// The server notices the package's files by itself: it adopts a statement, and refuses another final case.
	check(os.Mkdir(s.dir+"/problem/statement", 0o777))
	check(os.WriteFile(s.dir+"/problem/statement/problem.en.md", []byte("Echo the word.\n"), 0o666))
	for staff, limit := pagesOf(s, s.staff), time.Now().Add(time.Minute); !strings.Contains(staff("/rules"), "Echo the word."); time.Sleep(100 * time.Millisecond) {
		if time.Now().After(limit) {
			t.Fatal("the statement was not adopted")
		}
	}
	check(os.WriteFile(s.dir+"/problem/data/secret/1.ans", []byte("another\n"), 0o666))
	if said, _ := s.launch("leaderboard", "--dir", s.dir).CombinedOutput(); !strings.Contains(string(said), "stop the server first") {
		t.Errorf("after a case has changed: %s", said)
	}
}

const compiledValidator = `#include <stdio.h>
int main(int argc, char **argv) {
	FILE *answer = fopen(argv[2], "r");
	for (int c; (c = getchar()) == getc(answer);)
		if (c == EOF) return 42;
	return 43;
}
`

// childrensCPU returns the seconds that this process's finished descendants have used.
func childrensCPU() float64 {
	var usage syscall.Rusage
	check(syscall.Getrusage(syscall.RUSAGE_CHILDREN, &usage))
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

// BenchmarkPackageAgainstPotm has one solver judged on the same mazes as a potm contest, and as a package with each sort of validator.
func BenchmarkPackageAgainstPotm(b *testing.B) {
	const mazes = 1000
	w := newWorkshop(b, "cc")
	w.write("potm/entries/solver.c", must(os.ReadFile(testdata+"/potm/entries/breadth-first.c")))
	w.run(fmt.Sprintf("./mazejudge generate --seed 1 --rows 21 --cols 39 --count %d --out potm/mazes", mazes))
	w.run("./mazejudge run --dir potm")
	w.run("./mazejudge export --dir potm --out export")
	for _, dir := range []string{"default", "compiled"} {
		check(os.CopyFS(w.dir+"/"+dir+"/entries", os.DirFS(w.dir+"/potm/entries")))
		w.write(dir+"/contest.toml", []byte("kind = 'package'\n[package]\ninput = 'argument'\noutput = 'maze'\n"))
		for _, name := range must(fs.Glob(os.DirFS(w.dir+"/export/mazes"), "*")) {
			w.write(dir+"/problem/data/secret/"+name+".in", must(os.ReadFile(w.dir+"/export/mazes/"+name)))
			w.write(dir+"/problem/data/secret/"+name+".ans", must(os.ReadFile(w.dir+"/export/answers/solver/"+name)))
		}
	}
	w.write("compiled/problem/output_validator/check.c", []byte(compiledValidator))
	// A class has many entries for each case that is read, so reading is left out: it is what a run with nothing to judge costs.
	seconds := map[string]float64{}
	for b.Loop() {
		for _, dir := range []string{"potm", "default", "compiled"} {
			run := "./mazejudge run --jobs 1 --format json --dir " + dir
			w.run(run)
			before := childrensCPU()
			again := w.run(run + " --rejudge")
			between := childrensCPU()
			w.run(run)
			if accepted := bytes.Count(again.output, []byte(`"accepted"`)); accepted != mazes {
				b.Fatalf("%s: %d runs were accepted", dir, accepted)
			}
			seconds[dir] += between - before - (childrensCPU() - between)
		}
	}
	b.ReportMetric(seconds["default"]/seconds["potm"], "default-x-potm")
	b.ReportMetric(seconds["compiled"]/seconds["potm"], "compiled-x-potm")
}

// BenchmarkLargePackage judges cases whose input and output have 100 MB each. Memory must not grow with their number.
func BenchmarkLargePackage(b *testing.B) {
	const cases = 6
	w := newWorkshop(b, "cc")
	w.write("entries/echoes.sh", []byte("cat\n"))
	for i := range cases {
		w.write(fmt.Sprintf("problem/data/secret/%d.in", i), bytes.Repeat(fmt.Appendf(nil, "%9d\n", i), 10_000_000))
		check(os.Symlink(fmt.Sprint(i, ".in"), fmt.Sprintf("%s/problem/data/secret/%d.ans", w.dir, i)))
	}
	for _, validator := range []string{"default", "compiled"} {
		b.Run(validator, func(b *testing.B) {
			var c cost
			for b.Loop() {
				c = w.judge("--jobs 1", cases)
			}
			b.ReportMetric(c.peakMiB, "peak-MiB")
			b.ReportMetric(c.seconds/cases, "s/case")
		})
		w.write("problem/output_validator/check.c", []byte(compiledValidator))
	}
}
