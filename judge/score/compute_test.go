package score

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Among an entry's lengths, these stand for verdicts.
const (
	wrong = -iota - 1
	cheat
	broken
)

type entrant struct {
	name    string
	bytes   int64
	lengths []int
}

// DefaultsOf is set by the external tests, which alone can import package kind.
var DefaultsOf func(maze.Kind) (Rules, contest.Scoring)

// contestOf returns the facts of a contest whose every optimum is 10.
func contestOf(kind maze.Kind, entrants ...entrant) judged {
	f := judged{Facts: Facts{Round: record.Round{ID: 1, Kind: string(kind)}}}
	f.Rules, f.Scoring = DefaultsOf(kind)
	for i := range entrants[0].lengths {
		f.Round.Mazes = append(f.Round.Mazes, record.Case{ID: int64(i), Name: fmt.Sprint(i + 1), Digest: fmt.Sprint(i), Best: 10, Proven: true})
	}
	for i, e := range entrants {
		id := int64(i + 1)
		f.Entries = append(f.Entries, record.Entry{Name: e.name, Status: record.Competing, Versions: []record.Version{{ID: id, Number: 1, SourceBytes: e.bytes}}})
		for m, length := range e.lengths {
			verdict := map[int]record.Verdict{wrong: record.WrongAnswer, cheat: record.Cheated, broken: record.JudgeError}[length]
			if length > 0 {
				verdict = record.Accepted
			}
			f.Runs = append(f.Runs, record.Run{VersionID: id, MazeID: int64(m), Verdict: verdict, Measures: record.Measures{Length: length}})
		}
	}
	return f
}

// judged is some facts, with the runs that give their results.
type judged struct {
	Facts
	Runs []record.Run
}

func (f judged) scorer() (*Scorer, error) {
	f.Results = func(_, versionID int64) Results {
		results := make([]Result, len(f.Round.Mazes))
		for _, run := range f.Runs {
			if run.VersionID == versionID {
				results[run.MazeID] = ResultOf(&run)
			}
		}
		return Results{ByCase: results}
	}
	return New(f.Facts)
}

func scorerOf(t *testing.T, f judged) *Scorer {
	t.Helper()
	sc, err := f.scorer()
	if err != nil {
		t.Fatal(err)
	}
	return sc
}

func compute(t *testing.T, f judged) Board {
	t.Helper()
	return scorerOf(t, f).Board()
}

// wantOrder compares the board with "rank entry points" for each row.
func wantOrder(t *testing.T, b Board, want ...string) {
	t.Helper()
	var got []string
	for _, s := range b.Standings {
		row := formatRank(s.Rank) + " " + s.Entry
		if s.Points != nil {
			row += " " + FormatPoints(*s.Points)
		}
		got = append(got, row)
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func wantGrades(t *testing.T, b Board, want map[string]float64) {
	t.Helper()
	got := map[string]float64{}
	for _, g := range b.Grades {
		if g.Points != nil {
			got[g.Student] = *g.Points
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
}

func wantItem(t *testing.T, b Board, entry, text string) {
	t.Helper()
	s := b.Standings[slices.IndexFunc(b.Standings, func(s Standing) bool { return s.Entry == entry })]
	if !strings.Contains(fmt.Sprint(s.Items), text) {
		t.Errorf("the breakdown of %s is %v, want %q in it", entry, s.Items, text)
	}
}

func member(student, entry string, percent float64) course.Member {
	return course.Member{Student: student, Entry: entry, Percent: &percent}
}

func TestPotmRanksBySolvedThenLengthThenBytes(t *testing.T) {
	wantOrder(t, compute(t, contestOf(maze.Potm,
		entrant{"none", 1, []int{wrong, wrong, wrong}},
		entrant{"two", 1, []int{10, 10, wrong}},
		entrant{"long-small", 5, []int{12, 12, 12}},
		entrant{"long-large", 6, []int{10, 10, 16}},
		entrant{"twin-a", 900, []int{10, 10, 10}},
		entrant{"twin-b", 900, []int{10, 10, 10}},
		entrant{"unmeasured", 0, []int{10, 10, 10}},
		entrant{"golfed", 899, []int{10, 10, 10}},
	)), "1 golfed", "2 twin-a", "2 twin-b", "4 unmeasured", "5 long-small", "6 long-large", "unranked two", "unranked none")
}

func TestDigitsPoints(t *testing.T) {
	f := contestOf(maze.Digits,
		entrant{"shortest", 1, []int{10, 10, 10}}, // 30 + 10
		entrant{"longer", 1, []int{10, 10, 14}},   // 30
		entrant{"long", 1, []int{10, 10, 12}},     // 30, and shorter
		entrant{"two", 1, []int{10, 10, wrong}},   // 20 + 0.1 + 0.2
		entrant{"copied", 1, []int{10, 10, 10}},   // max(0, 30 - 50), no extra credit, + 1
		entrant{"waiting", 1, []int{10, 10, broken}})
	f.Adjustments = []contest.Adjustment{{Entry: "two", Points: 0.1}, {Entry: "TWO", Points: 0.2}, {Entry: "copied", Points: 1, Cheated: true}}
	b := compute(t, f)
	wantOrder(t, b, "1 shortest 40", "2 long 30", "3 longer 30", "4 two 20.3", "5 waiting 20", "6 copied 1")
	// The judge's failure gives no grade at all, rather than a low one.
	wantGrades(t, b, map[string]float64{"shortest": 40, "long": 30, "longer": 30, "two": 20.3, "copied": 1})
	if b.Complete {
		t.Error("a board with a judge_error is complete")
	}

	f.Adjustments[0].Entry = "nobody"
	if _, err := f.scorer(); err == nil || !strings.Contains(err.Error(), `adjustment 1: no entry is named "nobody"`) {
		t.Errorf("error = %v", err)
	}
	f.Adjustments[0].Entry = "Ñ§Éú"
	if _, err := f.scorer(); err == nil || !strings.Contains(err.Error(), "set encoding") {
		t.Errorf("error = %v", err)
	}
}

func TestASolverPenalisedToZeroRanksAboveNothingSolved(t *testing.T) {
	f := contestOf(maze.Digits, entrant{"nothing", 1, []int{wrong, wrong}}, entrant{"copied", 1, []int{10, 10}})
	f.Adjustments = []contest.Adjustment{{Entry: "copied", Cheated: true}}
	wantOrder(t, compute(t, f), "1 copied 0", "2 nothing 0")
}

func TestAKindCanRankByScore(t *testing.T) {
	f := contestOf(maze.Mouse, entrant{"half", 1, []int{1, wrong}}, entrant{"high", 1, []int{1, 1}}, entrant{"large", 2, []int{9, 9}}, entrant{"small", 1, []int{9, 9}})
	for i, total := range []float64{0.1, 0, 1, 1, 0.15, 0.15, 0.1, 0.2} {
		f.Runs[i].Score = &total
	}
	b := compute(t, f)
	wantOrder(t, b, "1 small", "2 large", "3 high", "4 half")
	if high := b.Standings[2]; high.Reason != "all solved; 1.7 higher than large" || *high.Results[1].Metric(Measure{}) != 1 {
		t.Errorf("%+v", high)
	}
}

func tenMazes(length int, last ...int) []int {
	return append(slices.Repeat([]int{length}, 10-len(last)), last...)
}

func TestKeysPointsWithoutARoster(t *testing.T) {
	f := contestOf(maze.Keys,
		entrant{"fast", 1, tenMazes(20, 30, 30)},               // 110 + 8 x 3
		entrant{"steady", 1, tenMazes(25, 20, 25, 25)},         // 110 + 3 x 3, one of them tied
		entrant{"seven", 1, tenMazes(40, wrong, wrong, wrong)}, // 105
		entrant{"eight", 1, tenMazes(40, wrong, wrong)},        // 110
		entrant{"ten", 1, tenMazes(99)},                        // 110, with more solved
		entrant{"cheat", 1, tenMazes(10, cheat, cheat)},        // 110 - 50, once, and no bonus
		entrant{"poor-cheat", 1, tenMazes(cheat, 10, 10, 10)},  // max(0, 45 - 50) + 10
	)
	f.Adjustments = []contest.Adjustment{{Entry: "poor-cheat", Points: 10, Reason: "reported a bug"}}
	b := compute(t, f)
	wantOrder(t, b, "1 fast 134", "2 steady 119", "3 ten 110", "4 eight 110", "5 seven 105", "6 cheat 60", "7 poor-cheat 10")
	wantItem(t, b, "cheat", "maze 1 (10 steps) passed by: it is forfeited by cheating")
}

func TestABonusPassesDownTwice(t *testing.T) {
	f := contestOf(maze.Keys,
		entrant{"first", 1, []int{11}}, entrant{"second", 1, []int{12}}, entrant{"third", 1, []int{13}}, entrant{"fourth", 1, []int{14}})
	// 90 is an A already; 85 + 0.3 stays a B; 89.7 + 0.3 is just an A.
	f.Roster = []course.Member{member("W", "first", 90), member("X", "second", 85), member("Y", "third", 89.7), member("Z", "fourth", 79.9)}
	b := compute(t, f)
	wantGrades(t, b, map[string]float64{"W": 15, "X": 15, "Y": 18, "Z": 15})
	wantItem(t, b, "first", "passed by: W already has an A")
	wantItem(t, b, "second", "passed by: 3 points would leave the letter grade of X unchanged")
	wantItem(t, b, "third", "fastest eligible (13 steps)")
	wantItem(t, b, "fourth", "fastest on no maze")
}

func TestBonusesCountTogetherAndGroupsShareThem(t *testing.T) {
	f := contestOf(maze.Keys,
		entrant{"guest", 1, []int{10, 10, 10}}, entrant{"pair", 1, []int{11, 11, 20}},
		entrant{"solo", 1, []int{12, 12, 11}}, entrant{"last", 1, []int{13, 13, 13}})
	// The guest is not on the roster. The pair holds 6: that lifts 79.5, which 3 would not,
	// and leaves 70 a C. Solo's 3 leave 69.5 a D, so maze 3 passes to a student without a percentage.
	f.Roster = []course.Member{member("W", "pair", 79.5), member("X", "pair", 70), member("Y", "solo", 69.5), {Student: "Z", Entry: "last"}, {Student: "absent"}}
	b := compute(t, f)
	wantGrades(t, b, map[string]float64{"W": 51, "X": 45, "Y": 45, "Z": 48, "absent": 0, "guest": 45})
	wantOrder(t, b, "1 pair 51", "2 last 48", "3 guest 45", "4 solo 45")
}

func TestAMisspellingInTheRosterGivesNoGrade(t *testing.T) {
	f := contestOf(maze.Digits, entrant{"depth-first", 1, []int{12}})
	f.Roster = []course.Member{{Student: "W", Entry: "depthfirst"}}
	wantGrades(t, compute(t, f), map[string]float64{"depth-first": 10})
	// Once every entry is claimed, it can only be that W handed in nothing.
	f.Roster = append(f.Roster, course.Member{Student: "X", Entry: "depth-first"})
	wantGrades(t, compute(t, f), map[string]float64{"W": 0, "X": 10})
}

func TestNamesakesNeedTheirNumbers(t *testing.T) {
	f := contestOf(maze.Digits, entrant{"Student One", 1, []int{12}}, entrant{"Student One-8", 1, []int{wrong}})
	f.Entries[0].Versions[0].Origin, f.Entries[1].Versions[0].Origin = "moodle:7", "moodle:8"
	if b := compute(t, f); b.Grades[0].Person != b.Grades[1].Person {
		t.Errorf("a gradebook would take %+v for two names", b.Grades)
	}
	f.Roster = []course.Member{{Student: "W", Entry: "Student One"}}
	wantGrades(t, compute(t, f), map[string]float64{"Student One-8": 0})
	f.Roster[0].Entry = "7"
	wantGrades(t, compute(t, f), map[string]float64{"W": 10, "Student One-8": 0})
}

func TestFastestByTimeTiesWhatItCannotTellApart(t *testing.T) {
	f := contestOf(maze.Keys, entrant{"a", 1, []int{99}}, entrant{"b", 1, []int{98}}, entrant{"slow", 1, []int{10}})
	f.Scoring.FastestByTime = true
	if b := compute(t, f); b.Complete || b.Grades[0].Points != nil || !scorerOf(t, f).NeedsTiming(b) {
		t.Error("the bonus was settled without a timing")
	}
	f.Timing = benchOf(1, f.Round.Mazes, steady(100), steady(101), steady(130))
	f.Timing.RoundID = f.Round.ID
	wantOrder(t, compute(t, f), "1 b 18", "2 a 18", "3 slow 15")
}

func TestPointsAreNeverNegativeZero(t *testing.T) {
	if got := FormatPoints(math.Copysign(0, -1)); got != "0" {
		t.Errorf("got %s", got)
	}
}

func TestPartialCreditIsInHundredths(t *testing.T) {
	f := contestOf(maze.Keys, entrant{"some", 1, []int{wrong, wrong}})
	f.Runs[0].Credit, f.Runs[1].Credit = 2.0/19, 2.0/3
	wantOrder(t, compute(t, f), "1 some 11.58")
}
