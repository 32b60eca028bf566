package score

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/store/record"
)

// In the figures of a standing, these stand for runs that were not accepted.
const failed, unjudged = -1, -2

func standingOf(name string, figures ...float64) Standing {
	s := Standing{Entry: name, Rank: new(1)}
	for _, x := range figures {
		run := record.Run{Verdict: record.Accepted, Measures: record.Measures{Score: &x}}
		switch x {
		case failed:
			run.Verdict = record.WrongAnswer
		case unjudged:
			run.Verdict, s.Incomplete = record.JudgeError, true
		default:
			s.Solved++
		}
		s.Results = append(s.Results, ResultOf(&run))
	}
	return s
}

// variedMazes come in eight families and ten sizes.
func variedMazes(n int) (mazes []Maze) {
	for i := range n {
		mazes = append(mazes, Maze{Name: fmt.Sprint(i + 1), Algorithm: fmt.Sprint("family", i%8), Rows: 5 + i%10, Cols: 5 + i%10})
	}
	return mazes
}

func compared(rules Rules, entry, baseline []float64) Comparison {
	return CompareAnswers(rules, variedMazes(len(entry)), standingOf("new", entry...), standingOf("old", baseline...), 1)
}

func times(n int, figures ...float64) []float64 { return slices.Repeat(figures, n) }

func TestWhatAComparisonConcludes(t *testing.T) {
	lower, higher := LengthRules(), Rules{Opaque: true, HasPoints: true}
	for name, c := range map[string]struct {
		rules           Rules
		entry, baseline []float64
		result          Finding
		ratio           string
		gate            GateResult // at 2%
		message         string
	}{
		"longer":           {lower, times(8, 110), times(8, 100), Worse, "1.1", GateFailed, "new is worse than old, by about 10%"},
		"shorter":          {lower, times(8, 80), times(8, 100), Better, "0.8", GatePassed, "new is better than old, by about 20%"},
		"at the limit":     {lower, times(8, 102), times(8, 100), Worse, "1.02", GatePassed, "by about 2%"},
		"a higher score":   {higher, times(8, 100), times(8, 80), Better, "0.8", GatePassed, "is better"},
		"no score":         {higher, times(8, 0), times(8, 80), Worse, "1000", GateFailed, "is worse"},
		"no cost":          {lower, times(8, 0), times(8, 80), Better, "0.001", GatePassed, "is better"},
		"no path for both": {lower, []float64{0, 7}, []float64{0, 7}, Same, "1", GatePassed, "the same result as old on every maze"},
		"rounded costs":    {lower, times(8, math.Nextafter(3, 4)), times(8, 3), Same, "1", GatePassed, "the same"},
		"one maze":         {lower, []float64{300}, []float64{100}, Undecided, "3", GateUndecided, "cannot be told from old on 1 maze"},
		"five alike":       {lower, times(5, 110), times(5, 100), Undecided, "1.1", GateUndecided, "cannot be told"},
		"a failure":        {higher, []float64{1, failed}, []float64{1, 1}, Worse, "1", GateFailed, "it fails 1 maze that old solves"},
		"fewer failures":   {lower, []float64{5, 5, failed}, []float64{5, failed, failed}, Better, "1", GateUndecided, "it solves 1 maze that old fails"},
		"other failures":   {lower, []float64{5, failed}, []float64{failed, 5}, Undecided, "", GateFailed, "fails 1 maze that old solves, and solves 1"},
		"most put right":   {lower, append(times(20, 5), failed), append(times(20, failed), 5), Better, "", GateFailed, "is better"},
		"negative costs":   {lower, times(8, -100), times(8, -101), Worse, "1.01", GatePassed, "by about 1%"},
		"negative scores":  {higher, times(8, -50), times(8, -100), Better, "0.5", GatePassed, "is better"},
		"longer but surer": {lower, times(9, 150), append(times(8, 100), failed), Better, "1.5", GateFailed, "old fails; where both solve, it is worse, by about 50%"},
		"as many failures": {lower, append(times(8, 200), failed), append([]float64{failed}, times(8, 100)...), Worse, "2", GateFailed, "it is worse, by about 100%"},
		"both fail":        {lower, times(2, failed), times(2, failed), Undecided, "", GateUndecided, "no maze was solved by both"},
		"the judge fails":  {lower, []float64{unjudged, failed, 5}, []float64{5, unjudged, 5}, Undecided, "1", GateUndecided, "cannot be told"},
	} {
		got := compared(c.rules, c.entry, c.baseline)
		ratio := ""
		if got.Ratio != nil {
			ratio = fmt.Sprint(*got.Ratio)
		}
		if _, err := json.Marshal(got); err != nil || got.Result != c.result || ratio != c.ratio || got.Within(0.02) != c.gate || !strings.Contains(got.Message, c.message) {
			t.Errorf("%s: %s, ratio %q, gate %s: %s (%v)", name, got.Result, ratio, got.Within(0.02), got.Message, err)
		}
	}
}

func TestTheIntervalIsStudents(t *testing.T) {
	// The logarithms have the mean 0.1 and the standard error 0.1/3, and t(9) at 0.9875 is 2.685.
	c := compared(LengthRules(), times(5, math.Exp(0.2+1e-9), math.Exp(1e-9)), times(10, 1))
	if low, high := math.Exp(0.1-0.2685/3), math.Exp(0.1+0.2685/3); math.Abs(*c.Low-low)+math.Abs(*c.High-high) > 1e-5 {
		t.Errorf("got %v to %v, want %v to %v", *c.Low, *c.High, low, high)
	}
}

func TestFamiliesSizesAndRegressions(t *testing.T) {
	entry := times(100, 100)
	for i := range 12 {
		entry[8*i], entry[8*i+1] = 130+float64(i), 75
	}
	c := compared(LengthRules(), entry, times(100, 100))
	if want := "new cannot be told from old on 100 mazes, but it is worse on family0, and better on family1"; c.Message != want {
		t.Errorf("got %q", c.Message)
	}
	var sizes []string
	for _, g := range c.Sizes {
		sizes = append(sizes, fmt.Sprint(g.Size, ": ", g.Mazes))
	}
	if got := strings.Join(sizes, ", "); got != "5x5 to 7x7: 30, 8x8 to 10x10: 30, 11x11 to 12x12: 20, 13x13 to 14x14: 20" {
		t.Errorf("sizes: %s", got)
	}
	entry[2], entry[3] = failed, unjudged
	var worst []string
	for _, r := range compared(LengthRules(), entry, times(100, 100)).Regressions {
		worst = append(worst, r.Maze)
	}
	if got := strings.Join(worst, " "); got != "3 89 81 73 65" {
		t.Errorf("regressions: %s", got)
	}
}

// A noise scales a length, from run to run.
type noise func(*rand.Rand) float64

func noisy(random *rand.Rand, n int, scale float64, vary noise) (lengths []float64) {
	for i := range n {
		lengths = append(lengths, math.Round(float64(200+90*(i%10))*scale*vary(random)))
	}
	return lengths
}

func threePercent(r *rand.Rand) float64 { return 1 + 0.03*r.NormFloat64() }

func TestFalseAlarmsAndPower(t *testing.T) {
	const trials = 300
	for name, vary := range map[string]noise{
		"normal":     threePercent,
		"two values": func(r *rand.Rand) float64 { return 1 + 0.06*float64(r.IntN(2)) },
		"skewed":     func(r *rand.Rand) float64 { return 1 + 0.03*r.ExpFloat64() },
		"rare":       func(r *rand.Rand) float64 { return 1 + 0.13*float64(r.IntN(20)/19) },
	} {
		random := rand.New(rand.NewPCG(1, 2))
		var overall, inGroups, twinsFailed, worseFailed int
		for range trials {
			old := noisy(random, 100, 1, vary)
			twin := compared(LengthRules(), noisy(random, 100, 1, vary), old)
			if twin.Result == Better || twin.Result == Worse {
				overall++
			}
			if slices.ContainsFunc(slices.Concat(twin.Families, twin.Sizes), func(g Group) bool { return *g.Low > 1 || *g.High < 1 }) {
				inGroups++
			}
			if twin.Within(0.02) == GateFailed {
				twinsFailed++
			}
			if worse := compared(LengthRules(), noisy(random, 100, 1.04, vary), old); worse.Within(0.02) == GateFailed {
				worseFailed++
			}
		}
		if 100*max(overall, inGroups) > 5*trials || 100*twinsFailed > trials || 100*worseFailed < 95*trials {
			t.Errorf("%s noise, of %d: twins differ in %d, by group in %d, and fail in %d; the worse fails in %d", name, trials, overall, inGroups, twinsFailed, worseFailed)
		}
	}
}

func TestTheMazesNeededShowTheDifference(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	needed, shown := sampleMean{n: 20, nonzero: 20, mean: 0.01, squares: 19 * 2 * 0.03 * 0.03}.needed(falseAlarms), 0
	for range 200 {
		if compared(LengthRules(), noisy(random, needed, 1.01, threePercent), noisy(random, needed, 1, threePercent)).Result == Worse {
			shown++
		}
	}
	if shown < 140 || shown > 180 {
		t.Errorf("%d mazes showed it %d times in 200, want about 160", needed, shown)
	}
}

func TestCloseCalls(t *testing.T) {
	unranked := standingOf("unranked", times(10, failed)...)
	unranked.Rank = nil
	b := Board{Kind: PointRules(), Standings: []Standing{
		standingOf("a", times(10, 100)...), standingOf("b", times(10, 100)...), standingOf("c", times(10, 100)...),
		standingOf("d", times(5, 190, 210)...), standingOf("e", times(5, 220, 190)...),
		standingOf("f", append(times(9, 200), failed)...), standingOf("g", append(times(9, 100), failed)...),
		standingOf("longer, and fails more", append(times(8, 200), failed, failed)...),
		standingOf("waiting", append(times(9, 800), unjudged)...), unranked}}
	want := []string{"a, b and c: the same result on every maze", "d and e: it would take about 300 mazes", "e and f: it would take about 98 mazes", "f and g: the order is in doubt, since maze by maze the second does better"}
	if got := DescribeCloseCalls(b.WithCloseCalls().CloseCalls); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

// BenchmarkCloseCalls takes 2,000 entries on 1,000 mazes, none of which ties.
func BenchmarkCloseCalls(b *testing.B) {
	random, board := rand.New(rand.NewPCG(1, 2)), Board{Kind: LengthRules()}
	for i := range 2000 {
		board.Standings = append(board.Standings, standingOf(fmt.Sprint(i), noisy(random, 1000, 1, threePercent)...))
	}
	for b.Loop() {
		board.WithCloseCalls()
	}
}
