package score

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/aclements/go-moremath/stats"
	"golang.org/x/perf/benchmath"

	"github.com/mazejudge/mazejudge/store/record"
)

// A timing is one version's samples in a benchmark.
type timing struct {
	baseline bool
	byClock  bool
	cases    map[int]*series // by position, record.StartUp included
}

// A series is one version's samples on one maze.
type series struct {
	times   []float64     // milliseconds, by pass
	last    record.Sample // the one that failed, if any did
	memory  int64
	longest int
	worst   record.Measures // those with the highest score, in a kind that has scores
}

func groupSamples(samples []record.Sample) map[int64]*timing {
	timings := map[int64]*timing{}
	for _, x := range samples {
		if timings[x.VersionID] == nil {
			timings[x.VersionID] = &timing{baseline: x.Baseline, cases: map[int]*series{}}
		}
		timings[x.VersionID].byClock = timings[x.VersionID].byClock || x.Forked
	}
	for _, x := range samples {
		t := timings[x.VersionID]
		if t.cases[x.Case] == nil {
			t.cases[x.Case] = &series{}
		}
		// A parent can hide the CPU time of its children, but not the clock's.
		spent := x.CPU
		if t.byClock {
			spent = max(x.CPU, x.Wall)
		}
		s := t.cases[x.Case]
		s.times = append(s.times, milliseconds(max(spent, time.Microsecond)))
		s.last, s.memory, s.longest = x, max(s.memory, x.Memory), max(s.longest, x.Length)
		if x.Score != nil && (s.worst.Score == nil || *x.Score > *s.worst.Score) {
			s.worst = x.Measures
		}
	}
	return timings
}

// timed reports whether every answer was right, without which there is no time.
func (s *series) timed() bool { return s != nil && s.last.Verdict == record.Accepted }

func (s *series) median() float64 { return median(s.times) }

// solved returns those of the given cases on which t has a time.
func (t *timing) solved(cases []int) []int {
	return slices.DeleteFunc(slices.Clone(cases), func(c int) bool { return !t.cases[c].timed() })
}

// typical is the geometric mean of the medians, in which every maze weighs the same.
func (t *timing) typical(cases []int) float64 {
	var medians []float64
	for _, c := range cases {
		medians = append(medians, t.cases[c].median())
	}
	return stats.GeoMean(medians)
}

// passes returns one overall time for each pass: the samples that are tested.
func (t *timing) passes(cases []int) []float64 {
	var passes []float64
	for pass := range t.cases[cases[0]].times {
		var times []float64
		for _, c := range cases {
			times = append(times, t.cases[c].times[pass])
		}
		passes = append(passes, stats.GeoMean(times))
	}
	return passes
}

// curve returns t's growth over the given cases, net of start-up. It leaves out
// a maze on which the work does not clearly rise above start-up, since there
// the difference is mostly noise.
func (t *timing) curve(cases []int, mazes []record.Case) curve {
	var c curve
	if !t.cases[record.StartUp].timed() {
		return c
	}
	startUp := t.cases[record.StartUp].median()
	for _, i := range t.solved(cases) {
		if net := t.cases[i].median() - startUp; net >= startUp/2 {
			c.x = append(c.x, math.Log(float64(mazes[i].Rows*mazes[i].Cols)))
			c.y = append(c.y, math.Log(net))
		}
	}
	return c
}

// benchEntry returns the figures of t that need no comparison.
func (t *timing) benchEntry(mazes []record.Case) BenchEntry {
	e := BenchEntry{Clock: "cpu", Cases: []Case{}}
	if t.byClock {
		e.Clock = "wall"
		e.Warnings = append(e.Warnings, "it starts other processes, so it is timed by the clock and not by its CPU time")
	}
	if startUp := t.cases[record.StartUp]; startUp.timed() {
		e.StartUp = rounded(startUp.median())
	}

	var timed, mostlyStartUp, outlying int
	for i, m := range mazes {
		s := t.cases[i]
		if s == nil {
			continue
		}
		c := Case{Maze: m.Name, Algorithm: m.Algorithm, Cells: m.Rows * m.Cols, Verdict: s.last.Verdict,
			Optimal: optimal(m), BestKnown: m.Best, BestScore: m.BestScore, Memory: s.memory / 1024, Times: []float64{}}
		if s.timed() {
			summary := benchmath.AssumeNothing.Summary(sample(s.times), confidence)
			c.Samples, c.Times, c.Length = len(s.times), s.times, &s.longest
			c.Median, c.Low, c.High = rounded(summary.Center), rounded(summary.Lo), rounded(summary.Hi)
			c.Score, c.Comparable = s.worst.Score, s.worst.Details.Comparable()
			timed++
			outlying += outliers(s.times)
			if e.StartUp != nil && summary.Center < 2**e.StartUp {
				mostlyStartUp++
			}
		} else {
			c.Message = s.last.Message
		}
		e.Cases = append(e.Cases, c)
	}
	if mostlyStartUp > 0 {
		e.Warnings = append(e.Warnings, fmt.Sprintf("on %d of %d mazes its time is mostly process start-up (%.2f ms); --sizes gives larger mazes",
			mostlyStartUp, timed, *e.StartUp))
	}
	if outlying > 0 {
		e.Warnings = append(e.Warnings, fmt.Sprintf("outliers among its samples: %d; the machine may have been busy", outlying))
	}
	return e
}

const (
	confidence = 0.95
	// minSamples is the fewest that give a median a 95% interval.
	minSamples = 6
	// minEffect is the least difference that counts. Below it, where a program
	// happens to lie in memory and on disk can separate two copies of it.
	minEffect = 0.03
)

// significance is the p-value below which two of n entries are told apart.
// Bonferroni's correction keeps the chance of any false separation at 5%.
func significance(entries int) float64 {
	return (1 - confidence) / float64(max(1, entries*(entries-1)/2))
}

// SamplesNeeded returns the fewest repeats that can tell any two of so many entries apart.
func SamplesNeeded(entries int) int {
	// The least p-value that n samples a side can reach is 2 / C(2n, n).
	n, orders := 1, 2.0
	for ; n < minSamples || 2/orders >= significance(entries); n++ {
		orders *= float64(2*(2*n+1)) / float64(n+1)
	}
	return n
}

// distinguishable applies the Mann-Whitney U test, which assumes nothing of
// the shape of the noise.
func distinguishable(a, b []float64, level float64) bool {
	return math.Abs(math.Log(median(a)/median(b))) > math.Log1p(minEffect) &&
		benchmath.AssumeNothing.Compare(sample(a), sample(b)).P < level
}

func sample(values []float64) *benchmath.Sample {
	return benchmath.NewSample(slices.Clone(values), &benchmath.DefaultThresholds)
}

func median(values []float64) float64 { return stats.Sample{Xs: values}.Quantile(0.5) }

// outliers counts the values that lie both far outside the usual spread and
// half as much again above the median.
func outliers(values []float64) int {
	centre := median(values)
	deviations := make([]float64, len(values))
	for i, v := range values {
		deviations[i] = math.Abs(v - centre)
	}
	limit := centre + max(10*median(deviations), centre/2)
	return len(slices.DeleteFunc(slices.Clone(values), func(v float64) bool { return v <= limit }))
}

// A curve is points of log time against log cells.
type curve struct{ x, y []float64 }

// slope fits one least-squares slope to curves that may lie at different
// heights. It returns nil unless some curve has two distinct sizes.
func slope(curves ...curve) *float64 {
	var covariance, variance float64
	for _, c := range curves {
		meanX, meanY := stats.Mean(c.x), stats.Mean(c.y)
		for i := range c.x {
			covariance += (c.x[i] - meanX) * (c.y[i] - meanY)
			variance += (c.x[i] - meanX) * (c.x[i] - meanX)
		}
	}
	if variance < 1e-9 {
		return nil
	}
	return rounded(covariance / variance)
}

// rounded drops the digits that are only noise. It is nil for an unbounded value.
func rounded(value float64) *float64 {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return nil
	}
	value = math.Round(value*1000) / 1000
	return &value
}
