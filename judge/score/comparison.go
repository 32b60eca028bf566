package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/aclements/go-moremath/stats"

	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Comparison sets an entry's answers against a baseline's on the same mazes.
// Its intervals all hold together with 95% confidence.
type Comparison struct {
	Entry    string `json:"entry"`
	Baseline string `json:"baseline"`
	Difference
	MazesNeeded int          `json:"mazes_needed,omitempty"` // to show an undecided difference, if it is as large as it seems
	Families    []Group      `json:"families"`
	Sizes       []Group      `json:"sizes"`
	Regressions []Regression `json:"regressions"` // every maze that is newly failed, or else the worst few
	Message     string       `json:"message"`     // the conclusion, in a sentence
}

// A Difference is how an entry did against a baseline on some mazes.
type Difference struct {
	Mazes       int `json:"mazes"` // that both solved
	Better      int `json:"better"`
	Worse       int `json:"worse"`
	Tied        int `json:"tied"`
	NewlyFailed int `json:"newly_failed"`
	NewlySolved int `json:"newly_solved"`
	BothFailed  int `json:"both_failed"`
	Unjudged    int `json:"unjudged"` // the judge failed, which counts against neither

	Ratio  *float64 `json:"ratio"` // the geometric mean where both solved, or nil; above 1 is worse
	Low    *float64 `json:"low"`   // Low and High bound it; nil below six mazes
	High   *float64 `json:"high"`
	Result Finding  `json:"result"`

	logRatios sampleMean
}

// A Finding is what the mazes show of an entry against a baseline.
type Finding string

// The findings.
const (
	Better    Finding = "better"
	Worse     Finding = "worse"
	Same      Finding = "same" // on every maze
	Undecided Finding = "undecided"
)

// A Group is the Difference on the mazes of one family, or of one range of sizes.
type Group struct {
	Family string `json:"family,omitempty"`
	Size   string `json:"size,omitempty"`
	Difference
}

// A Regression is a maze on which the entry did worse.
type Regression struct {
	Maze     string   `json:"maze"`
	Ratio    *float64 `json:"ratio"` // nil if the entry failed
	Position int      `json:"-"`
}

const (
	// falseAlarms is the chance of calling twins different over all mazes. The groups share as much again.
	falseAlarms = (1 - confidence) / 2
	// mostRatio bounds one maze's ratio, and stands for that to a measure of 0. Leaving those out would pass an entry that scores nothing.
	mostRatio = 1000.0

	// WorstRegressions is how many regressions are worth a look.
	WorstRegressions = 5
	sizeRanges       = 4
)

// CompareAnswers compares an entry's results on some mazes with a baseline's. Among
// is the number of comparisons that are made together, which share the chance of a false alarm.
func CompareAnswers(rules Rules, mazes []Maze, entry, baseline Standing, among int) Comparison {
	c := Comparison{Entry: entry.Entry, Baseline: baseline.Entry, Families: []Group{}, Sizes: []Group{}, Regressions: []Regression{}}
	level := falseAlarms / float64(among)
	sizes := sizeRangesOf(mazes)
	for _, size := range sizes {
		c.Sizes = append(c.Sizes, Group{Size: size.name})
	}
	for i, m := range mazes {
		a, b := entry.Results[i], baseline.Results[i]
		c.add(rules, a, b)
		if at := slices.IndexFunc(sizes, func(r sizeRange) bool { return m.Rows*m.Cols <= r.mostCells }); at >= 0 {
			c.Sizes[at].add(rules, a, b)
		}
		if m.Algorithm != "" {
			at, found := slices.BinarySearchFunc(c.Families, m.Algorithm, func(g Group, name string) int { return strings.Compare(g.Family, name) })
			if !found {
				c.Families = slices.Insert(c.Families, at, Group{Family: m.Algorithm})
			}
			c.Families[at].add(rules, a, b)
		}
		switch ratio := rules.ratio(a, b); {
		case a.IsOpen() || !b.accepted():
		case !a.accepted():
			c.Regressions = append(c.Regressions, Regression{m.Name, nil, i})
		case ratio > 1:
			c.Regressions = append(c.Regressions, Regression{m.Name, new(roundPoints(ratio)), i})
		}
	}
	c.conclude(level)
	for _, groups := range [][]Group{c.Families, c.Sizes} {
		for i := range groups {
			groups[i].conclude(level / float64(len(c.Families)+len(c.Sizes)))
		}
	}
	if c.Result == Undecided {
		c.MazesNeeded = c.evidence(level).needed(level)
	}
	failed := new(math.Inf(1))
	slices.SortStableFunc(c.Regressions, func(x, y Regression) int { return cmp.Compare(*cmp.Or(y.Ratio, failed), *cmp.Or(x.Ratio, failed)) })
	c.Regressions = c.Regressions[:min(len(c.Regressions), max(c.NewlyFailed, WorstRegressions))]
	c.Message = c.conclusion()
	return c
}

// CompareSamples compares the answers that two versions gave in a benchmark, by their mean on each maze. Neither may have failed.
func CompareSamples(rules Rules, bench record.Bench, name string, entryID, baselineID int64) Comparison {
	mazes := make([]Maze, len(bench.Cases))
	for i, m := range bench.Cases {
		mazes[i] = Maze{Name: m.Name, Rows: m.Rows, Cols: m.Cols, Algorithm: m.Algorithm}
	}
	standing := func(name string, versionID int64) Standing {
		s, means := Standing{Entry: name}, make([]sampleMean, len(mazes))
		for _, x := range bench.Samples {
			if x.VersionID == versionID && x.Case != record.StartUp {
				means[x.Case].add(*cmp.Or(x.Score, new(float64(x.Length))))
			}
		}
		for _, m := range means {
			s.Results = append(s.Results, ResultOf(&record.Run{Verdict: record.Accepted, Measures: record.Measures{Score: &m.mean}}))
		}
		return s
	}
	return CompareAnswers(rules, mazes, standing(name, entryID), standing("the baseline", baselineID), 1)
}

// HigherIsBetter reports whether the metric of an answer earns points, where in most kinds it is a cost.
func (r Rules) HigherIsBetter() bool { return r.Opaque && r.HasPoints }

// ratio returns how many times worse one accepted answer is than another.
func (r Rules) ratio(a, b Result) float64 {
	x, y := a.metric(), b.metric()
	if r.HigherIsBetter() {
		x, y = y, x
	}
	if x < 0 && y < 0 { // The one nearer to 0 is the dearer.
		x, y = -y, -x
	}
	switch {
	case x == y:
		return 1
	case min(x, y) <= 0:
		return math.Pow(mostRatio, float64(cmp.Compare(x, y)))
	case !maze.Dearer(x, y) && !maze.Dearer(y, x): // Sums of the same costs in another order.
		return 1
	}
	return min(max(x/y, 1/mostRatio), mostRatio)
}

// add counts one maze.
func (d *Difference) add(rules Rules, entry, baseline Result) {
	switch {
	case entry.IsOpen() || baseline.IsOpen():
		d.Unjudged++
	case entry.accepted() && baseline.accepted():
		ratio := rules.ratio(entry, baseline)
		d.Mazes++
		d.logRatios.add(math.Log(ratio))
		switch {
		case ratio < 1:
			d.Better++
		case ratio > 1:
			d.Worse++
		default:
			d.Tied++
		}
	case baseline.accepted():
		d.NewlyFailed++
	case entry.accepted():
		d.NewlySolved++
	default:
		d.BothFailed++
	}
}

// conclude sets the ratio, its interval and the result. As in the ranks, solving a maze counts before any ratio.
func (d *Difference) conclude(level float64) {
	low, high := d.logRatios.interval(level)
	if d.Mazes > 0 {
		d.Ratio = new(roundPoints(math.Exp(d.logRatios.mean)))
	}
	if d.Mazes >= minSamples {
		d.Low, d.High = new(roundPoints(math.Exp(low))), new(roundPoints(math.Exp(high)))
	}
	switch {
	case d.NewlyFailed > 0 && d.NewlySolved > 0:
		d.Result = finding(d.evidence(level).interval(level))
	case d.NewlyFailed > 0:
		d.Result = Worse
	case d.NewlySolved > 0:
		d.Result = Better
	case d.Mazes > 0 && d.Tied == d.Mazes && d.Unjudged == 0:
		d.Result = Same
	default:
		d.Result = finding(low, high)
	}
}

func finding(low, high float64) Finding {
	switch {
	case low > 0:
		return Worse
	case high < 0:
		return Better
	}
	return Undecided
}

// evidence returns the differences that decide. Those are the failures, unless the
// two have as many, or the ratios are enough to show that the one with fewer is the better.
func (d *Difference) evidence(level float64) sampleMean {
	more := d.NewlyFailed - d.NewlySolved
	if more == 0 {
		return d.logRatios
	} else if shown := finding(d.logRatios.interval(level)); more > 0 && shown == Worse || more < 0 && shown == Better {
		return d.logRatios
	}
	return d.failures()
}

// failures has a 1 for each maze that only the entry failed, a -1 for each that only the baseline did, and a 0 for the rest.
func (d *Difference) failures() sampleMean {
	n, nonzero := d.Mazes+d.BothFailed+d.NewlyFailed+d.NewlySolved, d.NewlyFailed+d.NewlySolved
	mean := float64(d.NewlyFailed-d.NewlySolved) / float64(n)
	return sampleMean{n, nonzero, mean, float64(nonzero) - float64(n)*mean*mean}
}

// Within says whether the entry is shown to be worse by more than a share, such as 0.02, or to be within it.
func (c *Comparison) Within(share float64) GateResult {
	switch limit := roundPoints(1 + share); {
	case c.NewlyFailed > 0, c.Low != nil && *c.Low > limit:
		return GateFailed
	case c.Result == Same, c.High != nil && *c.High <= limit && c.Unjudged == 0:
		return GatePassed
	}
	return GateUndecided
}

// SeemsWorse reports whether the answers are worse, or may well be on mazes that are too few to show it.
func (c *Comparison) SeemsWorse() bool {
	return c.Result == Worse || c.Result == Undecided && c.Ratio != nil && *c.Ratio > 1+minEffect
}

func (c *Comparison) conclusion() string {
	var failures []string
	if c.NewlyFailed > 0 {
		failures = append(failures, fmt.Sprintf("fails %s that %s solves", countMazes(c.NewlyFailed), c.Baseline))
	}
	if c.NewlySolved > 0 {
		failures = append(failures, fmt.Sprintf("solves %s that %s fails", countMazes(c.NewlySolved), c.Baseline))
	}
	claim := fmt.Sprintf("%s is %s than %s", c.Entry, c.Result, c.Baseline)
	if c.Result == Undecided {
		claim = fmt.Sprintf("%s cannot be told from %s on %s", c.Entry, c.Baseline, countMazes(c.Mazes+c.NewlyFailed+c.NewlySolved))
	}
	amount := "by about " + Percent(math.Abs(math.Expm1(c.logRatios.mean)))
	switch {
	case failures != nil && c.Low != nil && (*c.Low > 1 || *c.High < 1):
		return fmt.Sprintf("%s: it %s; where both solve, it is %s, %s", claim, strings.Join(failures, ", and "), finding(*c.Low-1, *c.High-1), amount)
	case failures != nil:
		return claim + ": it " + strings.Join(failures, ", and ") + c.exceptions()
	case c.Mazes == 0:
		return fmt.Sprintf("%s cannot be compared with %s: no maze was solved by both", c.Entry, c.Baseline)
	case c.Result == Same:
		return fmt.Sprintf("%s has the same result as %s on every maze", c.Entry, c.Baseline)
	case c.Result == Undecided:
		return claim + c.exceptions()
	}
	return claim + ", " + amount + c.exceptions()
}

// exceptions names the families, or else the sizes, that go against the conclusion.
func (c *Comparison) exceptions() string {
	for _, groups := range [][]Group{c.Families, c.Sizes} {
		var clauses []string
		for _, found := range []Finding{Worse, Better} {
			var names []string
			for _, g := range groups {
				if g.Result == found && found != c.Result {
					names = append(names, g.Family+g.Size)
				}
			}
			if names != nil {
				clauses = append(clauses, fmt.Sprintf("%s on %s", found, listOf(names)))
			}
		}
		if clauses != nil {
			return ", but it is " + strings.Join(clauses, ", and ")
		}
	}
	return ""
}

// Percent writes a share as a percentage, to two significant digits.
func Percent(share float64) string { return FormatPoints(roughly(100*share)) + "%" }

func roughly(x float64) float64 {
	if x == 0 {
		return 0
	}
	unit := math.Pow(10, math.Floor(math.Log10(x))-1)
	return math.Round(x/unit) * unit
}

func countMazes(n int) string {
	if n == 1 {
		return "1 maze"
	}
	return fmt.Sprint(n, " mazes")
}

// A sizeRange is the mazes that have more cells than those of the range before it, up to a number.
type sizeRange struct {
	name      string
	mostCells int
}

// sizeRangesOf gives each of a few sizes its own range, and divides more into ranges of about as many mazes.
func sizeRangesOf(mazes []Maze) (ranges []sizeRange) {
	mazes = slices.DeleteFunc(slices.Clone(mazes), func(m Maze) bool { return m.Rows == 0 })
	slices.SortFunc(mazes, func(a, b Maze) int { return cmp.Or(a.Rows*a.Cols-b.Rows*b.Cols, a.Rows-b.Rows) })
	var ends []int // of each run of mazes with as many cells
	for i, m := range mazes {
		if i+1 == len(mazes) || mazes[i+1].Rows*mazes[i+1].Cols > m.Rows*m.Cols {
			ends = append(ends, i+1)
		}
	}
	start := 0
	for i, end := range ends {
		if left := sizeRanges - len(ranges); len(ends)-i > left && (end-start)*left < len(mazes)-start {
			continue
		}
		first, last := mazes[start], mazes[end-1]
		names := slices.Compact([]string{first.Size("x"), last.Size("x")})
		ranges, start = append(ranges, sizeRange{strings.Join(names, " to "), last.Rows * last.Cols}), end
	}
	return ranges
}

// A sampleMean is the mean of paired differences, one for each maze.
type sampleMean struct {
	n, nonzero int
	mean       float64
	squares    float64 // the sum of the squared deviations
}

func (s *sampleMean) add(x float64) {
	if s.n++; x != 0 {
		s.nonzero++
	}
	before := x - s.mean
	s.mean += before / float64(s.n)
	s.squares += before * (x - s.mean)
}

func (s sampleMean) deviation() float64 { return math.Sqrt(s.squares / float64(max(1, s.n-1))) }

// interval returns Student's interval, which misses the true mean with the chance level. A
// few differences can all point one way by luck, however alike they are, so then it takes in 0.
func (s sampleMean) interval(level float64) (low, high float64) {
	if s.n < minSamples {
		return math.Inf(-1), math.Inf(1)
	}
	margin := stats.InvCDF(stats.TDist{V: float64(s.n - 1)})(1-level/2) * s.deviation() / math.Sqrt(float64(s.n))
	low, high = s.mean-margin, s.mean+margin
	if s.nonzero < minSamples {
		return min(low, 0), max(high, 0)
	}
	return low, high
}

// needed returns about how many mazes would show a mean like this one four times in five, or 0 if no number would.
func (s sampleMean) needed(level float64) int {
	const power, most = 0.8, 1e9
	z := stats.StdNormal.InvCDF(1 - level/2)
	// The second term allows for the t distribution's longer tails.
	n := math.Pow((z+stats.StdNormal.InvCDF(power))*s.deviation()/s.mean, 2) + z*z/2
	if s.nonzero == 0 || !(n < most) {
		return 0
	}
	n = max(n, float64(minSamples*s.n)/float64(s.nonzero))
	return max(s.n+1, int(math.Round(roughly(math.Ceil(n)))))
}
