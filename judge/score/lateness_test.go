package score

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

var tenPercent = contest.LatePolicy{Accepted: true, PercentPerDay: 10, MostDays: 5}

func TestADayEndsAtTheDeadlinesHourWhenTheClocksGoBack(t *testing.T) {
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	f := Facts{Deadline: time.Date(2026, 10, 24, 23, 59, 0, 0, zone), Late: tenPercent}
	for minute, want := range map[int]int{59: 1, 60: 2} {
		if got := f.recordedLateness("", record.Version{Modified: time.Date(2026, 10, 25, 23, minute, 0, 0, zone)}).Days; got != want {
			t.Errorf("at minute %d: %d days, want %d", minute, got, want)
		}
	}
}

func TestALateDayFollowsTheClocksOfTheDeadline(t *testing.T) {
	zone, err := time.LoadLocation("America/New_York")
	if err != nil {
		t.Fatal(err)
	}
	r := rand.New(rand.NewPCG(22, 1))
	for range 2000 {
		change := []time.Time{time.Date(2026, 11, 1, 6, 0, 0, 0, time.UTC), time.Date(2027, 3, 14, 7, 0, 0, 0, time.UTC)}[r.IntN(2)]
		f := Facts{Deadline: change.Add(time.Duration(r.IntN(300)-280) * 15 * time.Minute).In(zone)}
		for days := range 4 {
			end := f.endOfLateDay(f.Deadline, days)
			skipped := f.Deadline.Hour() == 2 && end.Format(time.DateOnly) == "2027-03-14"
			if !skipped && end.Format(time.TimeOnly) != f.Deadline.Format(time.TimeOnly) || end.Sub(f.Deadline).Round(day) != time.Duration(days)*day ||
				f.daysLate(f.Deadline, end) != days || f.daysLate(f.Deadline, end.Add(time.Second)) != days+1 {
				t.Fatalf("late day %d after %v ends at %v", days, f.Deadline, end)
			}
		}
	}
}

func TestAnOwnDeadlineIsNeverEarlier(t *testing.T) {
	f := contestOf(maze.Digits, entrant{"a", 1, []int{10}})
	f.Deadline, f.Deadlines, f.Late = due, map[string]time.Time{"a": due.Add(-day)}, tenPercent
	f.Entries[0].Versions[0].Modified = due
	f.Extend("a", due.Add(-time.Hour))
	wantGrades(t, compute(t, f), map[string]float64{"a": 20})
	if f.LastMoment("a") != f.LastMoment("other") {
		t.Error("its late days end at", f.LastMoment("a"))
	}
}

func TestWorkFromMoodleAwaitsItsWorksheet(t *testing.T) {
	punctual, late := &record.WorksheetRow{LateBy: new(time.Duration(0))}, &record.WorksheetRow{LateBy: new(time.Hour)}
	for name, test := range map[string]struct {
		change func(*judged, *record.Version)
		want   string
	}{
		"a deadline":           {func(*judged, *record.Version) {}, "none"},
		"late days":            {func(f *judged, _ *record.Version) { f.Late = tenPercent }, "none"},
		"no deadline":          {func(f *judged, _ *record.Version) { f.Deadline = time.Time{} }, "20"},
		"excused":              {func(f *judged, _ *record.Version) { f.Excused = []string{"a"} }, "20"},
		"judged in time":       {func(_ *judged, v *record.Version) { v.Received = due }, "20"},
		"a punctual row":       {func(_ *judged, v *record.Version) { v.Worksheet = punctual }, "20"},
		"a late row":           {func(_ *judged, v *record.Version) { v.Worksheet = late }, "0"},
		"days_late":            {func(f *judged, _ *record.Version) { f.Marks = []course.Mark{{Entry: "a", DaysLate: new(0)}} }, "20"},
		"before punctual work": {func(f *judged, _ *record.Version) { handInAgain(f, punctual) }, "20"},
		"before late work":     {func(f *judged, _ *record.Version) { handInAgain(f, late) }, "none"},
	} {
		f := contestOf(maze.Digits, entrant{"a", 1, []int{10}})
		v := &f.Entries[0].Versions[0]
		f.Deadline, v.Origin, v.Modified, v.Received = due, "moodle:7", time.Time{}, due.Add(3*day)
		test.change(&f, v)
		b, got := compute(t, f), "none"
		if points := b.Grades[0].Points; points != nil {
			got = FormatPoints(*points)
		}
		asks := strings.Contains(fmt.Sprint(b.Warnings), "--gradebook WORKSHEET")
		if got != test.want || asks != (got == "none") || b.Complete == asks {
			t.Errorf("%s: %s points and %q, want %s", name, got, b.Warnings, test.want)
		}
	}
}

// handInAgain adds a version from Moodle that solves nothing, in a course that accepts late work.
func handInAgain(f *judged, row *record.WorksheetRow) {
	f.Late = tenPercent
	f.Entries[0].Versions = append(f.Entries[0].Versions, record.Version{ID: 9, Number: 2, Origin: "moodle:7", Digest: "new", Worksheet: row})
	f.Runs = append(f.Runs, record.Run{VersionID: 9, Verdict: record.WrongAnswer})
}

func TestLastMoment(t *testing.T) {
	f := Facts{Deadline: due, Deadlines: map[string]time.Time{"extended": due.Add(day)}, Excused: []string{"excused"}, Late: tenPercent}
	f.Late.Grace = time.Hour
	if f.LastMoment("any") != due.Add(5*day+time.Hour) || f.LastMoment("extended") != due.Add(6*day+time.Hour) ||
		f.lastMomentOfAll() != f.LastMoment("extended") || !f.LastMoment("excused").IsZero() {
		t.Error(f.LastMoment("any"), f.LastMoment("extended"), f.LastMoment("excused"), f.lastMomentOfAll())
	}
	if f.AwaitedUntil("excused") != f.LastMoment("any") {
		t.Error("publishing waits for an excused entry until", f.AwaitedUntil("excused"))
	}
	if f.Late.MostDays = math.MaxInt; !f.lastMomentOfAll().IsZero() {
		t.Error("late work without a last day ends at", f.lastMomentOfAll())
	}
}

func TestLatenessByAWorksheet(t *testing.T) {
	const none = -1
	for _, test := range []struct {
		name                     string
		clock, stated, extension time.Duration
		days                     int
		warning                  string
	}{
		{"both agree", 3 * time.Hour, 3 * time.Hour, 0, 1, ""},
		{"the status leaves out minutes", day + 20*time.Minute, day, 0, 2, ""},
		{"only a status", none, 2*day + time.Hour, 0, 3, ""},
		{"only a time", day + time.Hour, none, 0, 2, "time zone"},
		{"an extension in Moodle", 2 * day, 0, 0, 0, "due date"},
		{"an extension here", 3 * day, 3 * day, 2 * day, 1, ""},
		{"an extension in both", 3 * day, day, 2 * day, 1, ""},
	} {
		f := contestOf(maze.Digits, entrant{"a", 1, []int{10}})
		f.Deadline, f.Late = time.Date(2027, 3, 31, 23, 59, 0, 0, time.FixedZone("", -5*3600)), tenPercent
		row := &record.WorksheetRow{}
		if test.clock != none {
			row.Submitted = due.Add(test.clock)
		}
		if test.stated != none {
			row.LateBy = &test.stated
		}
		if test.extension > 0 {
			f.Deadlines = map[string]time.Time{"a": f.Deadline.Add(test.extension)}
		}
		f.Entries[0].Versions[0].Worksheet = row
		b := compute(t, f)
		if got := *b.Grades[0].DaysLate; got != test.days || (b.Warnings == nil) != (test.warning == "") || !strings.Contains(fmt.Sprint(b.Warnings), test.warning) {
			t.Errorf("%s: %d days and %q, want %d and %q", test.name, got, b.Warnings, test.days, test.warning)
		}
	}
}

func TestThePenaltyTakesFromTheSpeedBonusAndAVoidMazeGivesNone(t *testing.T) {
	f := contestOf(maze.Keys, entrant{"late", 1, []int{10, 10, broken}}, entrant{"cheat", 1, []int{10, 12, cheat}}, entrant{"slow", 1, []int{12, 12, 10}})
	f.Late, f.Scoring.Weights, f.Scoring.CheatPenalty = tenPercent, []contest.Weight{{Maze: "3"}}, 20
	f.Marks = []course.Mark{{Entry: "late", DaysLate: new(2), Points: 1}}
	wantGrades(t, compute(t, f), map[string]float64{"late": 29.8, "cheat": 10, "slow": 30})
}

func TestAVoidMazeDoesNotKeepAnEntryFromQualifying(t *testing.T) {
	f := contestOf(maze.Potm, entrant{"a", 1, []int{10, wrong}}, entrant{"b", 1, []int{12, 10}})
	f.Scoring.Weights = []contest.Weight{{Maze: "2"}}
	wantOrder(t, compute(t, f), "1 a", "2 b")
}

func TestWhomAMarkIsFor(t *testing.T) {
	for _, test := range []struct{ student, entry, want string }{
		{"One, Student", "", "[Student One]"},
		{"student two", "team", "[Student Two]"},
		{"team", "", "[Student One Student Two]"},
		{"", "101", "[Student One Student Two]"},
		{"Absent Student", "", "[Absent Student]"},
		{"Student Three", "", "[threestudent]"},
		{"103", "", "[namesake-103]"},
		{"101", "", "one member of team or for all"},
		{"Student One", "threestudent", "not the entry of"},
		{"namesake", "", "fits both 102 and 103"},
		{"nobody", "", "the roster has no student"},
		{"", "Student One", "no entry is named"},
	} {
		var entrants []entrant
		for _, name := range []string{"team", "namesake", "namesake-103", "threestudent"} {
			entrants = append(entrants, entrant{name, 1, []int{wrong}})
		}
		f := contestOf(maze.Digits, entrants...)
		for i := range f.Entries {
			f.Entries[i].Versions[0].Origin = record.Canvas.Origin(fmt.Sprint(101 + i))
		}
		f.Roster = []course.Member{{Student: "Student One", Entry: "team"}, {Student: "Student Two", Entry: "101"}, {Student: "Absent Student"}}
		f.Marks = []course.Mark{{Student: test.student, Entry: test.entry, Points: 5}}
		var b Board
		sc, err := f.scorer()
		if err == nil {
			b = sc.Board()
		}
		var marked []string
		for _, g := range b.Grades {
			if g.Adjustment == 5 && *g.Points == 5 {
				marked = append(marked, g.Student)
			}
		}
		if got := fmt.Sprint(marked, err); !strings.Contains(got, test.want) {
			t.Errorf("%q, %q: got %s, want %s", test.student, test.entry, got, test.want)
		}
	}
}

func TestMembersWhoAllHaveDaysLateSettleTheirEntry(t *testing.T) {
	f := contestOf(maze.Keys, entrant{"team", 1, []int{10}})
	f.Late, f.Entries[0].Versions[0].Late = tenPercent, true
	f.Roster = []course.Member{{Student: "a", Entry: "team"}, {Student: "b", Entry: "team"}}
	f.Marks = []course.Mark{{Student: "a", DaysLate: new(1)}, {Student: "b", DaysLate: new(5)}}
	b := compute(t, f)
	wantGrades(t, b, map[string]float64{"a": 16.2, "b": 9})
	if !b.Complete {
		t.Error(b.Warnings)
	}
	f.Marks = append(f.Marks, course.Mark{Student: "a", DaysLate: new(2), Source: "marks.csv:4"})
	if _, err := f.scorer(); !strings.Contains(fmt.Sprint(err), "marks.csv:4: an earlier row gives days_late as 1") {
		t.Error(err)
	}
}

func TestAVersionThatTheSpeedBonusWouldFavourIsNamed(t *testing.T) {
	for steps, want := range map[int]string{11: "[with its speed bonuses, a@3 may be worth 16.2 points, against 15 for the version that counts; `mazejudge remove a@1` sets that one aside]", 13: "[]"} {
		f := contestOf(maze.Keys, entrant{"a", 1, []int{20}}, entrant{"b", 1, []int{12}})
		f.Deadline, f.Late = due, tenPercent
		for i, more := range []int{1, 0, 1} { // Only the best is named, which is the one that a server keeps.
			f.Entries[0].Versions = append(f.Entries[0].Versions, record.Version{ID: int64(9 + i), Number: 2 + i, Modified: due.Add(time.Hour)})
			f.Runs = append(f.Runs, record.Run{VersionID: int64(9 + i), Verdict: record.Accepted, Measures: record.Measures{Length: steps + more}})
		}
		b := compute(t, f)
		wantGrades(t, b, map[string]float64{"a": 15, "b": 18})
		if !strings.Contains(fmt.Sprint(b.Warnings), want) {
			t.Errorf("with %d steps: %q", steps, b.Warnings)
		}
	}
}
