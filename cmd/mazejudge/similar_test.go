package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/score/similarity"
)

// BenchmarkSimilar compares 1,000 and then 5,000 judged entries of 300 lines, of which the first two are copies.
func BenchmarkSimilar(b *testing.B) {
	const entries, lines = 1000, 300
	w := newWorkshop(b, "awk")
	sources := make([]string, 5*entries)
	r := rand.New(rand.NewPCG(1, 1))
	for i := range sources {
		sources[i] = randomAwk(r, lines)
	}
	sources[1] = strings.ReplaceAll(sources[0], "v", "mine")
	solver := string(must(os.ReadFile(testdata + "/potm/entries/flood.awk")))
	compare := func(sources []string) cost {
		for i, source := range sources {
			w.write(fmt.Sprintf("entries/%04d.awk", i), []byte(source+solver))
		}
		w.judge("--count 2 --rows 11 --cols 11", 2*len(sources))
		c := w.run("./mazejudge similar --format json")
		var result struct{ Pairs []similarity.Pair }
		check(json.Unmarshal(c.output, &result))
		if top := result.Pairs[0]; top.A != "0000" || top.B != "0001" {
			b.Fatalf("the first pair is %+v", top)
		}
		return c
	}
	for b.Loop() {
		check(os.RemoveAll(w.dir + "/entries"))
		small, began := compare(sources[:entries]), time.Now()
		if a, z := mostAlikePlainly(sources[:entries]); a != 0 || z != 1 {
			b.Fatalf("the baseline's first pair is %d and %d", a, z)
		}
		b.ReportMetric(small.seconds/time.Since(began).Seconds(), "x-baseline")
		b.ReportMetric(small.seconds, "similar-s")
		b.ReportMetric(small.peakMiB, "peak-MiB")
		large := compare(sources)
		b.ReportMetric(large.cpu/small.cpu, "x-cpu-at-5000")
		b.ReportMetric(large.peakMiB, "peak-MiB-at-5000")
	}
}

// randomAwk returns a function that is never called, with some 13 tokens a line.
func randomAwk(r *rand.Rand, lines int) string {
	shapes := []string{"V = V O N O V", "A[V] = A[V O N] O V", "if (V < V && A[V] != N) V++", "for (V = N; V < V; V++) A[V] = N",
		"while (V > N) V = V O V", "if (V == N) return V O N", "V = substr(V, V O N, N)", "A[V, V] = V O (V O N)"}
	text := "function unused() {\n"
	for range lines - 2 {
		text += shapes[r.IntN(len(shapes))] + "\n"
	}
	return regexp.MustCompile(`[VANO]`).ReplaceAllStringFunc(text, func(blank string) string {
		n := r.IntN(8)
		return map[string]string{"V": fmt.Sprint("v", n), "A": fmt.Sprint("va", n), "N": fmt.Sprint(n + 1), "O": "+-*"[n%3:][:1]}[blank]
	}) + "}\n"
}

// mostAlikePlainly is the baseline: it intersects the sorted 6-grams of every pair, with names blanked.
func mostAlikePlainly(sources []string) (a, b int) {
	token, name := regexp.MustCompile(`\w+|\S`), regexp.MustCompile(`\b(v|mine)\w+`)
	numbers := map[string]int{}
	sets := make([][]int, len(sources))
	for i, source := range sources {
		tokens := token.FindAllString(name.ReplaceAllString(source, "x"), -1)
		for start := range len(tokens) - 5 {
			gram := strings.Join(tokens[start:start+6], " ")
			if numbers[gram] == 0 {
				numbers[gram] = len(numbers) + 1
			}
			sets[i] = append(sets[i], numbers[gram])
		}
		slices.Sort(sets[i])
		sets[i] = slices.Compact(sets[i])
	}
	most := 0
	for i := range sets {
		for j := range i {
			shared := 0
			for x, y := sets[i], sets[j]; len(x) > 0 && len(y) > 0; {
				switch {
				case x[0] < y[0]:
					x = x[1:]
				case x[0] > y[0]:
					y = y[1:]
				default:
					shared, x, y = shared+1, x[1:], y[1:]
				}
			}
			if shared > most {
				most, a, b = shared, j, i
			}
		}
	}
	return a, b
}
