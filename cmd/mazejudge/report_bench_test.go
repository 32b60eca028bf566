package main

import (
	"fmt"
	"os"
	"testing"
)

// straying follows a solver whose main is renamed solve, and marks cells beside its path at random.
const straying = `
#undef main
#include <stdlib.h>
#include <time.h>
int main(int argc, char **argv) {
	struct timespec now;
	clock_gettime(CLOCK_REALTIME, &now);
	srand(now.tv_nsec);
	if (solve(argc, argv)) return 1;
	int size = strlen(maze), line = strchr(maze, '\n') - maze + 1;
	for (int i = line; i < size - line; i++)
		if (maze[i] == ' ' && (maze[i-1] == '*' || maze[i+1] == '*' || maze[i-line] == '*' || maze[i+line] == '*') && rand() % 2)
			maze[i] = '*';
	FILE *file = fopen(argv[1], "w");
	fputs(maze, file);
	return fclose(file);
}`

// BenchmarkReportAgainstJudging writes the report of 300 entries on 100 mazes. Equal
// answers are drawn once, so it tries a class that agrees and one whose answers differ.
func BenchmarkReportAgainstJudging(b *testing.B) {
	const entries, mazes = 300, 100
	w := newWorkshop(b, "cc")
	solver := string(must(os.ReadFile(testdata + "/potm/entries/breadth-first.c")))
	for _, class := range []struct{ name, source string }{{"equal", solver}, {"different", "#define main solve\n" + solver + straying}} {
		b.Run(class.name, func(b *testing.B) {
			w := workshop{b, w.dir}
			w.write("solver.c", []byte(class.source))
			w.run("cc -O2 -o solver solver.c")
			program := must(os.ReadFile(w.dir + "/solver"))
			for i := range entries {
				w.write(fmt.Sprint("entries/e", i), fmt.Append(program, i))
			}
			for b.Loop() {
				judging := w.judge(fmt.Sprint("--count ", mazes), entries*mazes)
				report := w.run("./mazejudge report --out report.html")
				b.ReportMetric(report.seconds, "report-s")
				b.ReportMetric(report.seconds/judging.seconds, "x-judging")
				b.ReportMetric(report.peakMiB, "peak-MiB")
			}
		})
	}
}
