package main

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"database/sql"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// releasedCommit is the release that this tree is measured against.
const releasedCommit = "d8792c9"

// multiplyEntry copies the one entry of a released database, and its runs, until there are
// so many entries. Lengths and times differ, a tenth of the entries fail on some mazes,
// and every hundredth has its answers, since two million files would measure the disk.
const multiplyEntry = `
	WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < %d)
	INSERT INTO entries SELECT i, 'e' || i, 'competing' FROM n;
	INSERT INTO versions SELECT e.id, e.id, number, 'entries/' || e.name, digest, form, main, source_bytes, problem, notes, late, modified, removed
		FROM entries e, versions v WHERE e.id > 1 AND v.id = 1;
	INSERT INTO files SELECT e.id, f.name, executable, data FROM entries e, files f WHERE e.id > 1 AND version_id = 1;
	INSERT INTO builds SELECT e.id, language, notes, log FROM entries e, builds WHERE e.id > 1 AND version_id = 1;
	INSERT INTO runs SELECT NULL, round_id, e.id, maze_id, recipe, isolation,
			iif(e.id %% 10 = 0 AND (e.id + maze_id) %% 97 = 0, 'time_limit', verdict), message, length + (e.id * maze_id) %% 7,
			fault, line, col, exit_code, cpu + e.id * 1000, wall + e.id * 1000, memory, forked
		FROM entries e CROSS JOIN (SELECT * FROM runs WHERE version_id = 1) WHERE e.id > 1;
	CREATE TEMP TABLE answers (maze_id INTEGER PRIMARY KEY, answer, stdout, stderr);
	INSERT INTO answers SELECT maze_id, answer, stdout, stderr FROM runs JOIN outputs ON run_id = id WHERE version_id = 1;
	INSERT INTO outputs SELECT id, answer, stdout, stderr FROM runs JOIN answers USING (maze_id) WHERE version_id %% 100 = 0;`

// BenchmarkTwoMillionRuns gives one contest to the release, and a migrated copy to this tree.
// What both print must be the same. Each figure is the CPU time or the peak memory of one command.
func BenchmarkTwoMillionRuns(b *testing.B) {
	w := newWorkshop(b, "git", "tar", "c++")
	w.buildRelease()
	for _, size := range []struct{ entries, mazes int }{{2000, 1000}, {200, 10_000}} {
		b.Run(fmt.Sprintf("%dx%d", size.entries, size.mazes), func(b *testing.B) {
			w := workshop{b, w.dir}
			w.writeReleasedContest("old", size.entries, size.mazes)
			w.run("rm -rf new")
			w.run("cp -r old new")
			migration := w.measure("new", "../mazejudge worker add idle --address 127.0.0.1:4222") // Only a write migrates.
			b.Logf("migrating took %.1f CPU seconds and %.0f MiB", migration.seconds, migration.peakMiB)
			for _, c := range []struct {
				name, line string
				compared   bool
			}{
				{"leaderboard", "leaderboard", true},
				{"grades", "grades", true},
				{"season", "season .", true},
				{"show", "show e100", true},
				{"json", "leaderboard --format json", true},
				{"csv", "leaderboard --format csv", true},
				{"run", "run", false},
				{"report", "report --out ../out", false},
				{"export", "export --out ../out", false},
				{"feedback", "feedback --hide-mazes --out ../out", false},
			} {
				b.Run(c.name, func(b *testing.B) {
					w := workshop{b, w.dir}
					for b.Loop() {
						ours := w.measure("new", "../mazejudge "+c.line)
						w.run("rm -rf out")
						b.ReportMetric(ours.seconds, "cpu-s")
						b.ReportMetric(ours.peakMiB, "peak-MiB")
						if !c.compared {
							continue
						}
						theirs := w.measure("old", "../release "+c.line)
						b.ReportMetric(ours.seconds/theirs.seconds, "x-release-cpu")
						b.ReportMetric(ours.peakMiB/theirs.peakMiB, "x-release-memory")
						if string(ours.output) != string(theirs.output) {
							b.Error("the release prints something else")
						}
					}
				})
			}
		})
	}
}

// writeReleasedContest has the release judge one entry in a new folder, and multiplies that.
func (w workshop) writeReleasedContest(dir string, entries, mazes int) {
	w.run("rm -rf " + dir)
	w.write(dir+"/contest.toml", fmt.Appendf(nil, "name = 'Large'\nkind = 'keys'\nmazes = { seed = 1, rows = 15, cols = 15, count = %d }\n", mazes))
	solver := must(os.ReadFile(testdata + "/keys/entries/depth-first/MazeSolver.h"))
	for i := 1; i <= entries; i++ {
		w.write(fmt.Sprintf("%s/entries/e%d/MazeSolver.h", dir, i), solver)
		if i == 1 {
			w.measure(dir, "../release run")
		}
	}
	db := must(sql.Open("sqlite3", w.dir+"/"+dir+"/mazejudge.db"))
	must(db.Exec(fmt.Sprintf(multiplyEntry, entries)))
	check(db.Close())
}

// measure is run for a command in a folder, but gives its CPU time, and a digest of what it printed.
func (w workshop) measure(dir, line string) cost {
	w.Helper()
	var stderr strings.Builder
	words, digest := strings.Fields(line), sha256.New()
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env = w.dir+"/"+dir, append(os.Environ(), "XDG_CACHE_HOME="+w.dir+"/cache")
	command.Stderr = &stderr
	lines := bufio.NewScanner(must(command.StdoutPipe()))
	check(command.Start())
	inCloseCalls := false // which the release did not have
	for lines.Buffer(nil, 1<<20); lines.Scan(); {
		if line := lines.Text(); inCloseCalls || line == "" || line == `  "close_calls": [` || strings.HasPrefix(line, "The mazes cannot tell") {
			inCloseCalls = line != "" && line != "  ],"
			continue
		}
		// The item that caps an entry's points has been reworded since the release.
		if !bytes.Contains(lines.Bytes(), []byte("capped at")) && !bytes.Contains(lines.Bytes(), []byte("the maximum before extra credit")) {
			digest.Write(lines.Bytes())
		}
	}
	check(lines.Err())
	if err := command.Wait(); err != nil {
		w.Fatalf("%s: %v: %s", line, err, &stderr)
	}
	state := command.ProcessState
	return cost{seconds: (state.UserTime() + state.SystemTime()).Seconds(), peakMiB: float64(state.SysUsage().(*syscall.Rusage).Maxrss) / 1024, output: digest.Sum(nil)}
}

// buildRelease makes the released program, as ./release.
func (w workshop) buildRelease() {
	w.write("release.sh", fmt.Appendf(nil, "mkdir source && git -C %q archive %s | tar -x -C source && cd source && go build -o ../release ./cmd/mazejudge",
		must(os.Getwd())+"/../..", releasedCommit))
	w.run("sh release.sh")
}

func BenchmarkStartUpAgainstRelease(b *testing.B) {
	w := newWorkshop(b, "git")
	w.buildRelease()
	var ours, released []float64
	for range 300 {
		ours, released = append(ours, w.run("./mazejudge --version").seconds), append(released, w.run("./release --version").seconds)
	}
	slices.Sort(ours)
	slices.Sort(released)
	b.ReportMetric(1000*ours[len(ours)/2], "ms")
	b.ReportMetric(ours[len(ours)/2]/released[len(released)/2], "x-release")
}

// BenchmarkFeedbackAgainstRelease writes the pages of 1,000 entries on ten mazes.
func BenchmarkFeedbackAgainstRelease(b *testing.B) {
	w := newWorkshop(b, "git", "cc")
	w.buildRelease()
	for i := range 1000 {
		w.write(fmt.Sprintf("entries/%d.c", i), must(os.ReadFile(testdata+"/potm/entries/breadth-first.c")))
	}
	w.run("./release run --seed 1 --count 10")
	released := w.run("./release feedback --out released")
	w.run("./mazejudge run") // This migrates the database.
	ours := w.run("./mazejudge feedback --out ours")
	b.ReportMetric(ours.cpu, "cpu-s")
	b.ReportMetric(ours.cpu/released.cpu, "x-release")
}
