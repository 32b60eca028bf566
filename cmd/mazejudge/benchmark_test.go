package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/score"
)

// These benchmarks use the program as an organiser does, and report ratios to
// a peer that is measured in the same run.

// A workshop is a folder with a real build of the program, and a cold cache.
type workshop struct {
	*testing.B
	dir string
}

func newWorkshop(b *testing.B, tools ...string) workshop {
	needs(b, tools...)
	w := workshop{b, must(os.MkdirTemp("", "workshop"))}
	b.Cleanup(func() { os.RemoveAll(w.dir) })
	if out, err := exec.Command("go", "build", "-o", w.dir+"/mazejudge", ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return w
}

func (w workshop) write(name string, data []byte) {
	path := filepath.Join(w.dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o755))
	check(os.WriteFile(path, data, 0o755))
}

// A cost is what a command took and printed.
type cost struct {
	seconds float64
	peakMiB float64
	output  []byte
	cpu     float64 // seconds, with its children
}

func (w workshop) run(line string) cost {
	w.Helper()
	var stderr strings.Builder
	words := strings.Fields(line)
	command := exec.Command(words[0], words[1:]...)
	command.Dir, command.Env, command.Stderr = w.dir, append(os.Environ(), "XDG_CACHE_HOME="+w.dir+"/cache"), &stderr
	began := time.Now()
	output, err := command.Output()
	if err != nil {
		w.Fatalf("%s: %v: %s", line, err, &stderr)
	}
	return cost{time.Since(began).Seconds(), float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024, output,
		(command.ProcessState.UserTime() + command.ProcessState.SystemTime()).Seconds()}
}

// judge runs a contest from nothing, and checks that every run was accepted.
func (w workshop) judge(flags string, runs int) cost {
	w.Helper()
	check(os.RemoveAll(w.dir + "/mazejudge.db"))
	c := w.run("./mazejudge run --seed 1 --format json " + flags)
	if accepted := strings.Count(string(c.output), `"accepted"`); accepted != runs {
		w.Fatalf("%d runs were accepted, want %d", accepted, runs)
	}
	return c
}

func BenchmarkWholeRunAgainstBubblewrap(b *testing.B) {
	const mazes = 2000
	w := newWorkshop(b, "cc", "bwrap")
	w.write("source.c", must(os.ReadFile(testdata+"/potm/entries/breadth-first.c")))
	w.run("cc -O2 -o solver source.c")
	for _, flags := range []string{"namespaces --jobs 1 source.c", "namespaces --jobs 1 solver", "landlock --jobs 1 source.c", "namespaces source.c", "namespaces solver"} {
		b.Run(flags, func(b *testing.B) {
			var ours, peer float64
			for b.Loop() {
				check(os.RemoveAll(w.dir + "/cache"))
				ours += w.judge(fmt.Sprintf("--rows 21 --cols 39 --count %d --isolation %s", mazes, flags), mazes).seconds
				began := time.Now()
				for range mazes {
					// Without a maze the solver exits at once, with status 1, so this is its start alone.
					start := exec.Command("bwrap", "--unshare-all", "--ro-bind", "/", "/", w.dir+"/solver")
					if out, _ := start.CombinedOutput(); len(out) > 0 {
						b.Fatalf("bwrap: %s", out)
					}
				}
				peer += time.Since(began).Seconds()
			}
			b.ReportMetric(ours/float64(b.N), "judge-s")
			b.ReportMetric(peer/float64(b.N), "bwrap-s")
			b.ReportMetric(ours/peer, "x-bwrap")
		})
	}
}

func BenchmarkJavaClassAgainstPlainLoop(b *testing.B) {
	const students = 100
	w := newWorkshop(b, "javac")
	folders := []string{"../../judge/execute/kind/kits/digits/solution", testdata + "/digits/entries/shortest", testdata + "/digits/entries/chatty"}
	for i := range students {
		source := must(os.ReadFile(folders[i%len(folders)] + "/Homework2.java"))
		plain := strings.NewReplacer("package homework;", "", "MazeSolver", "Homework2").Replace(string(source))
		w.write(fmt.Sprintf("entries/%d/Homework2.java", i), fmt.Appendf(nil, "%s// Student %d\n", plain, i))
	}
	w.run("./mazejudge generate --kind digits --seed 1 --count 10 --out drawn")
	w.write("loop.sh", []byte(`mkdir -p work && cd work && for entry in ../entries/*; do
		javac -d . $entry/Homework2.java || exit
		for maze in ../drawn/*; do cp $maze in.txt && java Homework2 >out.txt || exit; done
	done`))
	w.againstLoop(students * 10)
}

func BenchmarkCppClassAgainstPlainLoop(b *testing.B) {
	const students = 100
	w := newWorkshop(b, "c++")
	for i := range students {
		w.write(fmt.Sprintf("entries/%d.cpp", i), fmt.Appendf(nil, "// Student %d\n%s", i, contestStyleSolver))
	}
	w.run("./mazejudge generate --seed 1 --count 10 --out drawn")
	w.write("loop.sh", []byte(`for entry in entries/*; do
		c++ -O2 -o solver $entry || exit
		for maze in drawn/*; do cp $maze maze && ./solver maze || exit; done
	done`))
	w.againstLoop(students * 10)
}

const contestStyleSolver = `#include <bits/stdc++.h>
using namespace std;
int main(int, char **argv) {
	vector<string> maze;
	ifstream in(argv[1]);
	for (string row; getline(in, row);) maze.push_back(row);
	using Cell = pair<int, int>;
	Cell start(0, 1), exit(maze.size() - 1, maze[0].size() - 2), at;
	map<Cell, Cell> from{{start, start}};
	queue<Cell> next;
	for (next.push(start); (at = next.front()) != exit; next.pop())
		for (auto [dr, dc] : {Cell(1, 0), Cell(0, 1), Cell(-1, 0), Cell(0, -1)}) {
			Cell to(at.first + dr, at.second + dc);
			if (to.first >= 0 && to.first <= exit.first && to.second >= 0 && maze[to.first][to.second] == ' ' && from.emplace(to, at).second) next.push(to);
		}
	for (; maze[at.first][at.second] == ' '; at = from[at]) maze[at.first][at.second] = '*';
	ofstream out(argv[1]);
	for (auto &row : maze) out << row << '\n';
}
`

// againstLoop judges entries/ with a cold cache, and compares that with loop.sh.
func (w workshop) againstLoop(runs int) {
	var ours, peer float64
	for w.Loop() {
		check(os.RemoveAll(w.dir + "/cache"))
		ours += w.judge("--count 10", runs).seconds
		peer += w.run("sh loop.sh").seconds
	}
	w.ReportMetric(ours/float64(w.N), "judge-s")
	w.ReportMetric(peer/float64(w.N), "loop-s")
	w.ReportMetric(peer/ours, "times-faster")
}

// BenchmarkLargeClass judges 300 entries on ten mazes, and then ten times as
// many runs, both ways. The entries are prebuilt, so that no compiler hides the judge's own growth.
func BenchmarkLargeClass(b *testing.B) {
	w := newWorkshop(b, "cc")
	w.write("solver.c", must(os.ReadFile(testdata+"/potm/entries/breadth-first.c")))
	w.run("cc -O2 -o solver solver.c")
	solver := must(os.ReadFile(w.dir + "/solver"))
	for i := range 3000 {
		if w.write(fmt.Sprint("3000/e", i), fmt.Append(solver, i)); i < 300 {
			w.write(fmt.Sprint("300/e", i), fmt.Append(solver, i))
		}
	}
	judge := func(entries, mazes int) cost {
		check(os.RemoveAll(w.dir + "/cache"))
		return w.judge(fmt.Sprintf("--entries %d --count %d", entries, mazes), entries*mazes)
	}
	for _, size := range []struct{ entries, mazes int }{{3000, 10}, {300, 100}} {
		b.Run(fmt.Sprintf("%dx%d", size.entries, size.mazes), func(b *testing.B) {
			for b.Loop() {
				small, large := judge(300, 10), judge(size.entries, size.mazes)
				b.ReportMetric(small.seconds, "300x10-s")
				b.ReportMetric(large.seconds/small.seconds, "x-300x10")
				b.ReportMetric(large.peakMiB, "peak-MiB")
				b.ReportMetric(w.run("./mazejudge leaderboard").seconds, "leaderboard-s")
			}
		})
	}
}

// worker is a solver that first does an amount of work which WORK sets, from the maze's size.
const worker = `#include <stdio.h>
int main(int argc, char **argv) {
	static char maze[1 << 22];
	FILE *file = fopen(argv[1], "r+");
	long size = fread(maze, 1, sizeof maze, file);
	unsigned long state = 1;
	for (long i = 0; i < WORK; i++) state = (state ^ state >> 7) * 6364136223846793005UL + 1;
	for (long i = 0; i < size; i++) if (maze[i] == ' ') maze[i] = '*';
	rewind(file);
	fwrite(maze, 1, size, file);
	return state == 0;
}`

func (w workshop) bench(flags string, work map[string]string) map[string]score.BenchEntry {
	for name, amount := range work {
		w.write("entries/"+name+".c", []byte(strings.Replace(worker, "WORK", amount, 1)))
	}
	var bench score.Bench
	check(json.Unmarshal(w.run("./mazejudge bench --format json "+flags).output, &bench))
	byName := map[string]score.BenchEntry{}
	for _, e := range bench.Entries {
		byName[e.Entry] = e
	}
	return byName
}

func BenchmarkTrustInRanks(b *testing.B) {
	w := newWorkshop(b, "cc")
	for b.Loop() {
		var shared, separated float64
		for range 20 {
			e := w.bench("", map[string]string{"one": "4000000", "twin": "4000000", "more": "5000000"})
			if *e["one"].Rank == *e["twin"].Rank {
				shared++
			}
			if *e["more"].Rank == 3 {
				separated++
			}
		}
		b.ReportMetric(shared, "twins-tied-of-20")
		b.ReportMetric(separated, "25%-more-told-of-20")
	}
}

func BenchmarkGrowthExponents(b *testing.B) {
	w := newWorkshop(b, "cc")
	for b.Loop() {
		e := w.bench("--sizes 25,51,75,101,151", map[string]string{"linear": "size * 1000", "quadratic": "size * size / 4"})
		b.ReportMetric(*e["linear"].Exponent, "linear")
		b.ReportMetric(*e["quadratic"].Exponent, "quadratic")
	}
}

func BenchmarkGate(b *testing.B) {
	w := newWorkshop(b, "cc")
	for name, work := range map[string]string{"baseline": "4000000", "twin": "4000000 + 0", "slower": "4400000"} {
		w.write(name+".c", []byte(strings.Replace(worker, "WORK", work, 1)))
	}
	w.write("gate.sh", []byte("./mazejudge bench $1 --against baseline.c --fail-above 5% --format json || [ $? = 1 ]"))
	for _, name := range []string{"twin", "slower"} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				var failed, passes float64
				for range 100 {
					var bench score.Bench
					check(json.Unmarshal(w.run("sh gate.sh "+name+".c").output, &bench))
					passes += float64(bench.Gate.Passes) / 100
					if bench.Gate.Result == score.GateSlower {
						failed++
					}
				}
				b.ReportMetric(failed, "failed-of-100")
				b.ReportMetric(passes, "mean-passes")
			}
		})
	}
}

// BenchmarkSecondTry sets a try of an entry that is already built against
// running the program directly, as its author would, on the same mazes.
func BenchmarkSecondTry(b *testing.B) {
	w := newWorkshop(b, "javac")
	w.write("solver.go", must(os.ReadFile(testdata+"/languages/in-go.go")))
	w.write("Solver.java", must(os.ReadFile(testdata+"/languages/in-java.java")))
	w.run("go build -o solver solver.go")
	w.run("javac Solver.java")
	w.run("./mazejudge generate --count 3 --seed 1 --out drawn")
	for entry, direct := range map[string]string{"solver.go": "./solver", "Solver.java": "java Solver"} {
		b.Run(entry, func(b *testing.B) {
			try := "./mazejudge try --mazes drawn " + entry
			w.run(try)
			var extra, ratios []float64
			for b.Loop() {
				var peer float64
				for _, path := range must(filepath.Glob(w.dir + "/drawn/*")) {
					w.write("maze.txt", must(os.ReadFile(path)))
					peer += w.run(direct + " maze.txt").seconds
				}
				ours := w.run(try).seconds
				extra, ratios = append(extra, 1000*(ours-peer)), append(ratios, ours/peer)
			}
			slices.Sort(extra)
			slices.Sort(ratios)
			b.ReportMetric(extra[len(extra)/2], "ms-more")
			b.ReportMetric(ratios[len(ratios)/2], "x-direct")
		})
	}
}
