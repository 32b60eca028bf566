package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"
)

// BenchmarkLanguagesAgainstPlainLoop takes a new source to the leaderboard of a new contest. The plain way builds
// it and runs it on each maze, with no sandbox, check or record. Both have met the toolchain before.
func BenchmarkLanguagesAgainstPlainLoop(b *testing.B) {
	w := newWorkshop(b, "cc", "c++", "go", "rustc", "javac", "python3", "node", "perl", "awk")
	w.run("./mazejudge generate --seed 7 --count 5 --out 5")
	w.run("./mazejudge generate --seed 8 --count 120 --rows 61 --cols 73 --out 120")
	goCache := w.dir + "/cache/go-build"
	for _, l := range []struct{ name, source, comment, build, run string }{
		{"c", "potm/entries/breadth-first.c", "//", "cc -O2 -o a $1", "./a"},
		{"c++", "languages/in-c++.cpp", "//", "c++ -O2 -o a $1", "./a"},
		{"go", "languages/in-go.go", "//", "GOCACHE=" + goCache + " go build -o a $1", "./a"},
		{"rust", "languages/in-rust.rs", "//", "rustc -O -o a $1", "./a"},
		{"java", "languages/in-java.java", "//", "javac $1", "java Solver"},
		{"python", "languages/in-python.py", "#", "python=$(python3 -c 'import sys; print(sys.executable)')", "$python $1"},
		{"javascript", "languages/in-javascript.js", "//", ":", "node $1"},
		{"perl", "languages/in-perl.pl", "#", ":", "perl $1"},
		{"awk", "potm/entries/flood.awk", "#", ":", "awk -f $1"},
	} {
		w.write("loop.sh", fmt.Appendf(nil, "set -e; %s; for maze in $2/*; do cp $maze maze; %s maze; done", l.build, l.run))
		file := "Solver" + filepath.Ext(l.source)
		both := func(mazes int) (ours, plain cost) {
			w.write(file, fmt.Appendln(must(os.ReadFile(testdata+"/"+l.source)), l.comment, time.Now()))
			return w.judge(fmt.Sprintf("--mazes %d %s", mazes, file), mazes), w.run(fmt.Sprintf("sh loop.sh %s %d", file, mazes))
		}
		for _, mazes := range []int{5, 120} {
			b.Run(fmt.Sprint(l.name, "/", mazes), func(b *testing.B) {
				both(5)
				var ours, plain float64
				for b.Loop() {
					judged, looped := both(mazes)
					ours, plain = ours+judged.seconds, plain+looped.seconds
				}
				b.ReportMetric(ours/float64(b.N), "judge-s")
				b.ReportMetric(ours/plain, "x-plain")
			})
		}
	}
}
