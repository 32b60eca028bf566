package main

import (
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"testing"

	"github.com/mazejudge/mazejudge/judge/score"
)

// noisySolver follows a solver whose main is renamed. It adds stars to the answer, which vary its length by 3%.
const noisySolver = `
#undef main
#include <sys/random.h>
int main(int argc, char **argv) {
	static char text[1 << 16];
	unsigned char random[12];
	if (solve(argc, argv) || fflush(0) || getrandom(random, 12, 0) != 12) return 1;
	FILE *file = fopen(argv[1], "r+");
	int size = fread(text, 1, sizeof text, file), stars = 0;
	double normal = -6;
	for (int i = 0; i < 12; i++) normal += random[i] / 255.0;
	for (int i = 0; i < size; i++) stars += text[i] == '*';
	int more = stars * 1.15 * SCALE * (1 + 0.03 * normal) + 0.5 - stars;
	for (int i = 0; i < size && more > 0; i++)
		if (text[i] == ' ') text[i] = '*', more--;
	rewind(file);
	return fwrite(text, 1, size, file) != size;
}
`

// BenchmarkTrustInComparisons makes 100 comparisons of twins, and 100 with a solver that is 4% worse, each on new mazes.
func BenchmarkTrustInComparisons(b *testing.B) {
	w := newWorkshop(b, "cc")
	shortest := must(os.ReadFile(testdata + "/potm/entries/breadth-first.c"))
	for name, scale := range map[string]float64{"old": 1, "twin": 1, "worse": 1.04} {
		w.write(name+".c", fmt.Appendf(nil, "#define SCALE %v\n#define main solve\n%s%s", scale, shortest, noisySolver))
	}
	w.write("try.sh", []byte(`./mazejudge try "$1" --seed "$2" --against old.c --algorithm all --rows 31 --cols 31 --fail-above 2% --format json; [ $? -le 1 ]`))
	for b.Loop() {
		counts := map[string]float64{"twin-differs": 0, "twin-differs-in-a-family": 0, "twin-fails-gate": 0, "worse-fails-gate": 0}
		count := func(what string, happened bool) {
			if happened {
				counts[what]++
			}
		}
		for seed := range 100 {
			for _, name := range []string{"twin", "worse"} {
				var got struct {
					Comparison struct {
						score.Comparison
						Gate score.GateResult
					}
				}
				check(json.Unmarshal(w.run(fmt.Sprint("sh try.sh ", name, ".c ", seed)).output, &got))
				c := got.Comparison
				if c.Mazes != 100 || c.Tied > 50 || len(c.Families) < 8 {
					b.Fatalf("the solvers do not vary on every family: %+v", c)
				}
				count(name+"-fails-gate", c.Gate == score.GateFailed)
				if name == "twin" {
					count("twin-differs", c.Result != score.Undecided)
					count("twin-differs-in-a-family", slices.ContainsFunc(c.Families, func(g score.Group) bool { return g.Result != score.Undecided }))
				}
			}
		}
		for what, n := range counts {
			b.ReportMetric(n, what)
		}
	}
}
