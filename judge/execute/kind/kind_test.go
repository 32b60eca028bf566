package kind

import (
	"math"
	"testing"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func TestPartialCredit(t *testing.T) {
	const corner = "3\n011\n131\n112\n"
	for _, test := range []struct {
		kind         maze.Kind
		maze, answer string
		want         float64
	}{
		{maze.Digits, corner, "000\n130\n112\n", 0.5},
		{maze.Digits, corner, "solved:\n1 0 0\n1 3 0\n1 1 0\n", 0.5},
		{maze.Digits, corner, "000\n131\n112\n", 0},
		{maze.Digits, corner, "000\n030\n112\n", 0},
		{maze.Digits, corner, "000\n100\n112\n", 0},
		{maze.Digits, corner, "", 0},
		{maze.Digits, "3\n021\n111\n111\n", "021\n111\n111\n", 0},
		{maze.Keys, "323314", "EE", 0.5},
		{maze.Keys, "323314", "EWEWW", 0.5},
		{maze.Keys, "323314", "WEEE", 0.75},
		{maze.Keys, "323314", "", 0},
		{maze.Keys, "2114", "EE", 0},
	} {
		m, err := maze.Parse("maze", []byte(test.maze), test.kind)
		if err != nil {
			t.Fatal(err)
		}
		r := validator.Check(m, []byte(test.answer), validator.Options{})
		run := record.Run{Verdict: record.WrongAnswer, Fault: string(r.Fault)}
		if got := creditOf(t, contest.KindSpec{Name: test.kind}, m, run, r.Answer); got != 0 {
			t.Errorf("%q on %q earns %v, although nobody asked for partial credit", test.answer, test.maze, got)
		}
		if got := creditOf(t, contest.KindSpec{Name: test.kind, Partial: true}, m, run, r.Answer); got != test.want {
			t.Errorf("%q on %q earns %v, want %v", test.answer, test.maze, got, test.want)
		}
	}
}

func creditOf(t *testing.T, spec contest.KindSpec, m *maze.Maze, run record.Run, answer []byte) float64 {
	k, err := New(spec)
	if err != nil {
		t.Fatal(err)
	}
	c, err := k.Open(record.Case{Text: m.Bytes()})
	if err != nil {
		t.Fatal(err)
	}
	return c.Review(run, record.Output{Answer: answer}, record.Limits{}).Credit
}

func TestACommandsHashTellsOfAChangedProtocol(t *testing.T) {
	inFile, printed := newPotm(contest.KindSpec{}), newPotm(contest.KindSpec{AnswerOnStdout: true})
	strict := newPotm(contest.KindSpec{Marks: validator.PathMarks})
	for _, commands := range []string{"", "0123abcd"} {
		if a, b := inFile.CommandsHash(commands), printed.CommandsHash(commands); a != commands || b != "stdout:"+commands {
			t.Errorf("the hashes are %q and %q, which databases do not hold", a, b)
		}
		for _, then := range []*Kind{inFile, printed, strict} {
			for _, now := range []*Kind{inFile, printed, strict} {
				if got := now.ChangedSince(then.CommandsHash(commands)); (got != "") != ((then == printed) != (now == printed)) {
					t.Errorf("from %q to %q: %q", then.protocol, now.protocol, got)
				}
			}
		}
	}
}

func TestEveryKindIsWhole(t *testing.T) {
	for _, k := range All() {
		if k.Text == "" || k.Criteria == nil || k.Style.Scene == "" || k.Handout.Template == "" || k.Handout.Starter == nil || k.Handout.Count == 0 {
			t.Errorf("%s lacks a part", k)
		}
		if k.HasPoints != (k.Scoring.PerMaze > 0) || k.HasPoints != (k.Handout.Solved() != nil) {
			t.Errorf("%s has only some of points, their defaults and a solution", k)
		}
	}
	if _, err := New(contest.KindSpec{Name: "chess"}); err == nil {
		t.Error("an unknown kind was built")
	}
}

func TestOnlyCostsArePossible(t *testing.T) {
	for x, want := range map[float64]bool{0: true, 2.5: true, -1: false, math.Inf(1): false, math.NaN(): false} {
		for i, m := range []record.Measures{
			{Score: &x},
			{Details: record.Details{Mouse: &record.Mouse{BestTrip: x}}},
			{Details: record.Details{Mouse: &record.Mouse{Distance: x}}},
		} {
			if Possible(m) != want {
				t.Errorf("%v as measure %d: want %v", x, i, want)
			}
		}
	}
}

func TestAnUndecidedAnswerIsTheJudgesError(t *testing.T) {
	if got := answerOf(validator.Result{Fault: validator.Undecided}).Judge(0, nil); got.Verdict != record.JudgeError {
		t.Errorf("got %s", got.Verdict)
	}
}
