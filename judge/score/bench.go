package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

// A Bench is what one benchmark shows.
type Bench struct {
	Kind       Rules        `json:"kind"`
	Machine    string       `json:"machine"`
	Isolation  string       `json:"isolation"`
	Started    time.Time    `json:"started"`
	Ladder     bool         `json:"ladder"`               // the mazes grow, and entries have exponents
	Entries    []BenchEntry `json:"entries"`              // fastest first
	Gate       *Gate        `json:"gate,omitempty"`       // if one entry was tested against a baseline
	Comparison *Comparison  `json:"comparison,omitempty"` // of their answers, unless one failed
	Warnings   []string     `json:"warnings,omitempty"`
}

// A Gate says whether an entry is slower than its baseline by more than a limit.
type Gate struct {
	Result  GateResult `json:"result"`
	Limit   float64    `json:"limit"` // the ratio that is allowed, such as 1.05
	Ratio   *float64   `json:"ratio"` // the median over the passes of the entry's time over the baseline's; nil without any
	Passes  int        `json:"passes"`
	Message string     `json:"message"`
}

// A GateResult is what a Gate has shown.
type GateResult string

// The results of a Gate.
const (
	GatePassed    GateResult = "passed"    // the entry is within the limit
	GateSlower    GateResult = "slower"    // it is past the limit
	GateFailed    GateResult = "failed"    // it did not build, or failed a maze
	GateUndecided GateResult = "undecided" // the budget ran out, or the baseline or the judge failed
)

// A BenchEntry is one entry's timing.
type BenchEntry struct {
	Rank     *int      `json:"rank"` // shared by entries that cannot be told apart; nil without a time
	Entry    string    `json:"entry"`
	Version  int       `json:"version"`
	Ratio    *float64  `json:"ratio"`    // to the fastest: a geometric mean over the mazes that all ranked entries solved
	Exponent *float64  `json:"exponent"` // time grows as cells to this power; nil if the data cannot tell
	StartUp  *float64  `json:"startup_ms"`
	Path     *float64  `json:"path_ratio"` // its total length over the best known, or its best trips over the optimal ones, on the mazes that it solved
	Clock    string    `json:"clock"`      // "cpu", or "wall" where forking may have hidden CPU time
	Previous *Previous `json:"previous,omitempty"`
	Families []Family  `json:"families,omitempty"` // if the mazes are of several
	Cases    []Case    `json:"cases"`
	Warnings []string  `json:"warnings,omitempty"`
}

// Previous compares an entry with the version before it, timed alongside.
type Previous struct {
	Version   int     `json:"version"`
	Ratio     float64 `json:"ratio"`     // the new time over the old
	Different bool    `json:"different"` // the two can be told apart
}

// A Family is an entry's timing on the mazes of one algorithm.
type Family struct {
	Algorithm string   `json:"algorithm"`
	Ratio     float64  `json:"ratio"` // to the fastest on this family
	Exponent  *float64 `json:"exponent"`
}

// A Case is an entry's timing on one maze. Only an accepted one has times.
type Case struct {
	Maze      string         `json:"maze"`
	Algorithm string         `json:"algorithm,omitempty"`
	Cells     int            `json:"cells"`
	Verdict   record.Verdict `json:"verdict"`
	Message   string         `json:"message,omitempty"`
	Samples   int            `json:"samples"`
	Median    *float64       `json:"median_ms"`
	Low       *float64       `json:"low_ms"` // Low and High bound the median with 95% confidence; nil below six samples
	High      *float64       `json:"high_ms"`
	Memory    int64          `json:"memory_kib"`
	Length    *int           `json:"length"`
	Optimal   *int           `json:"optimal"` // nil unless proven
	BestKnown int            `json:"best_known"`
	Times     []float64      `json:"times_ms"` // in the order taken

	// In a kind that ranks by score:
	Score      *float64 `json:"score,omitempty"`
	Comparable *float64 `json:"best_trip,omitempty"`
	BestScore  float64  `json:"optimal_trip,omitempty"`

	// In a grid contest, in place of BestScore:
	Cost *float64 `json:"cost,omitempty"`
	*Costs
}

// A timedVersion is a version in a benchmark, with what has been found out about it.
type timedVersion struct {
	*timing
	BenchEntry
	previous *timedVersion
}

// Compare analyses a benchmark. The entries give names to its versions.
func Compare(rules Rules, bench record.Bench, entries []record.Entry) Bench {
	b := Bench{Kind: rules, Machine: bench.Machine, Isolation: bench.Isolation, Started: bench.Started,
		Ladder: bench.Purpose == record.Ladder, Entries: []BenchEntry{}}
	var all []int
	var families []string
	casesOf := map[string][]int{}
	for i, m := range bench.Cases {
		if casesOf[m.Algorithm] == nil {
			families = append(families, m.Algorithm)
		}
		all, casesOf[m.Algorithm] = append(all, i), append(casesOf[m.Algorithm], i)
	}

	versions := timedVersions(bench, entries)
	ranked := slices.DeleteFunc(slices.Clone(versions), func(c *timedVersion) bool { return !b.qualifies(c, all) })
	common := all
	for _, c := range ranked {
		common = c.solved(common)
	}
	if len(ranked) > 0 && len(common) < len(all) {
		b.Warnings = append(b.Warnings, fmt.Sprintf("ranks and ratios rest on the %d of %d mazes that every ranked entry finished", len(common), len(all)))
	}
	if len(ranked) > 0 && len(common) > 0 {
		b.rank(ranked, common)
		for _, family := range families {
			cases := slices.DeleteFunc(slices.Clone(casesOf[family]), func(i int) bool { return !slices.Contains(common, i) })
			if len(families) > 1 && len(cases) > 0 {
				compareFamily(ranked, family, cases)
			}
		}
	}

	for _, c := range versions {
		if b.Ladder {
			c.fitGrowth(families, casesOf, bench.Cases)
		}
		c.compareWithPrevious(all)
		c.comparePaths()
		for i := 0; i < len(c.Cases) && rules.Measure.Costs; i++ {
			x := &c.Cases[i]
			cost, optimum := x.Metrics()
			x.Cost, x.Costs, x.BestScore = cost, CostsOf(optimum), 0
		}
		b.Entries = append(b.Entries, c.BenchEntry)
	}
	// Entries without a time come last.
	last, slowest := new(math.MaxInt), new(math.MaxFloat64)
	slices.SortStableFunc(b.Entries, func(x, y BenchEntry) int {
		return cmp.Or(cmp.Compare(*cmp.Or(x.Rank, last), *cmp.Or(y.Rank, last)), cmp.Compare(*cmp.Or(x.Ratio, slowest), *cmp.Or(y.Ratio, slowest)))
	})
	return b
}

func timedVersions(bench record.Bench, entries []record.Entry) []*timedVersion {
	timings := groupSamples(bench.Samples)
	var versions []*timedVersion
	for _, entry := range entries {
		var previous *timedVersion
		compared := 0
		for _, v := range entry.Versions {
			if t := timings[v.ID]; t != nil && !t.baseline {
				compared++
			}
		}
		for _, v := range entry.Versions {
			t := timings[v.ID]
			if t == nil {
				continue
			}
			c := &timedVersion{t, t.benchEntry(bench.Cases), previous}
			c.Entry, c.Version = entry.Name, v.Number
			if compared > 1 {
				c.Entry = fmt.Sprintf("%s@%d", entry.Name, v.Number)
			}
			if entry.Status == record.Guest && hasNamesake(entry, v, entries, timings) {
				c.Entry += " (guest)"
			}
			if !t.baseline {
				versions = append(versions, c)
			}
			previous = c
		}
	}
	return versions
}

// hasNamesake reports whether a guest could be mistaken for an entry of the
// contest. An edit of that entry's own file, timed in its stead, could not.
func hasNamesake(guest record.Entry, v record.Version, entries []record.Entry, timings map[int64]*timing) bool {
	return slices.ContainsFunc(entries, func(e record.Entry) bool {
		return e.Name == guest.Name && e.ID != guest.ID &&
			(Newest(e).Origin != v.Origin || slices.ContainsFunc(e.Versions, func(own record.Version) bool { return timings[own.ID] != nil }))
	})
}

// qualifies reports whether an entry gets a rank. It must be right on every
// maze, but it may outgrow its limits on a ladder.
func (b *Bench) qualifies(c *timedVersion, all []int) bool {
	for _, x := range c.Cases {
		outgrown := b.Ladder && (x.Verdict == record.TimeLimit || x.Verdict == record.MemoryLimit)
		if x.Verdict != record.Accepted && !outgrown {
			return false
		}
	}
	return len(c.solved(all)) > 0
}

// rank orders entries by their typical time. One shares the rank of the group
// before it unless it can be told from that group's fastest.
func (b *Bench) rank(ranked []*timedVersion, cases []int) {
	typical := map[*timedVersion]float64{}
	for _, c := range ranked {
		typical[c] = c.typical(cases)
	}
	slices.SortStableFunc(ranked, func(x, y *timedVersion) int { return cmp.Compare(typical[x], typical[y]) })

	leader := ranked[0]
	for i, c := range ranked {
		if i == 0 || distinguishable(leader.passes(cases), c.passes(cases), significance(len(ranked))) {
			leader, c.Rank = c, new(i+1)
		}
		c.Rank, c.Ratio = leader.Rank, rounded(typical[c]/typical[ranked[0]])
	}
	have, need := len(leader.passes(cases)), SamplesNeeded(len(ranked))
	if have < need {
		b.Warnings = append(b.Warnings, fmt.Sprintf("too few samples (%d) for intervals and ranks that can be trusted; use --repeat %d or more", have, need))
	}
}

func compareFamily(ranked []*timedVersion, family string, cases []int) {
	times := make([]float64, len(ranked))
	for i, c := range ranked {
		times[i] = c.typical(cases)
	}
	for i, c := range ranked {
		c.Families = append(c.Families, Family{Algorithm: family, Ratio: *rounded(times[i] / slices.Min(times))})
	}
}

func (c *timedVersion) fitGrowth(families []string, casesOf map[string][]int, mazes []record.Case) {
	var curves []curve
	for _, family := range families {
		curves = append(curves, c.curve(casesOf[family], mazes))
	}
	for i, f := range c.Families {
		c.Families[i].Exponent = slope(curves[slices.Index(families, f.Algorithm)])
	}
	c.Exponent = slope(curves...)
	if c.Exponent == nil && c.Rank != nil {
		c.Warnings = append(c.Warnings, "its growth cannot be measured: fewer than two sizes took clearly longer than start-up")
	}
}

func (c *timedVersion) compareWithPrevious(all []int) {
	if c.previous == nil {
		return
	}
	cases := c.previous.solved(c.solved(all))
	if len(cases) == 0 {
		c.Warnings = append(c.Warnings, fmt.Sprintf("it cannot be compared with version %d: no maze was solved by both", c.previous.Version))
		return
	}
	c.Previous = &Previous{Version: c.previous.Version, Ratio: *rounded(c.typical(cases) / c.previous.typical(cases)),
		Different: distinguishable(c.passes(cases), c.previous.passes(cases), significance(2))}
}

// comparePaths sets the entry's lengths, or what stands for them in a kind with scores, against the best known, since a solver can save time by answering badly.
func (c *timedVersion) comparePaths() {
	var length, best float64
	for _, x := range c.Cases {
		figure, optimum := x.Metrics()
		if figure != nil {
			length, best = length+*cmp.Or(x.Comparable, figure), best+optimum
		}
	}
	if best == 0 {
		return // Its cases have no optimum.
	}
	c.Path = rounded(length / best)
	if c.Rank != nil && *c.Rank == 1 && length > 2*best {
		c.Warnings = append(c.Warnings, fmt.Sprintf("it ranks first in time, but its paths are %.1f times the optimum", length/best))
	}
}
