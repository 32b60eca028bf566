package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/store/record"
)

var epoch = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)

func jobOf(entry string, version, roundID int64, mazes int, priority Priority) Job {
	return Job{Candidate: Candidate{Entry: entry, Version: record.Version{ID: version}}, Round: &record.Round{ID: roundID},
		Mazes: make([]int, mazes), Priority: priority}
}

func queueOf(slots int, jobs ...Job) *queue {
	q := newQueue(slots)
	for _, job := range jobs {
		q.add(job, epoch)
	}
	return q
}

// order takes up to n steps that last as long, each run reaching one maze. A build is "+" and its version; a run is its version.
func order(q *queue, n int, each time.Duration) string {
	var steps []string
	for range n {
		switch s := q.next(epoch); {
		case s == nil:
		case s.mazes == nil:
			q.end(s, new(Build), 0, epoch)
			steps = append(steps, fmt.Sprint("+", s.job.Version.ID))
		default:
			q.end(s, nil, 1, epoch.Add(each))
			q.stored(s.job, 1)
			steps = append(steps, fmt.Sprint(s.job.Version.ID))
		}
	}
	return strings.Join(steps, " ")
}

func wantEmpty(t *testing.T, q *queue) {
	t.Helper()
	if len(q.jobs)+len(q.builds)+len(q.shares)+len(q.running)+q.waiting+q.sheltered+len(q.byTurn.positions)+len(q.byDue.positions) != 0 {
		t.Errorf("the queue still holds %+v", q)
	}
}

func TestTheOrderOfSteps(t *testing.T) {
	elsewhere := jobOf("a", 1, 1, 2, 0)
	elsewhere.Contest = "another"
	tests := map[string]struct {
		jobs []Job
		each time.Duration
		want string
	}{
		"light entries finish one by one":  {[]Job{jobOf("a", 1, 1, 2, 0), jobOf("b", 2, 1, 2, 0)}, 0, "+1 1 1 +2 2 2"},
		"heavier ones take turns":          {[]Job{jobOf("a", 1, 1, 2, 0), jobOf("b", 2, 1, 2, 0)}, time.Second, "+1 1 +2 2 1 2"},
		"priority":                         {[]Job{jobOf("a", 1, 1, 1, Scoreboard), jobOf("b", 2, 1, 2, SystemTest)}, 0, "+2 2 2 +1 1"},
		"use outweighs priority":           {[]Job{jobOf("a", 1, 1, 1, Scoreboard), jobOf("b", 2, 1, 2, SystemTest)}, time.Second, "+2 2 +1 1 2"},
		"a rejudge waits for awaited work": {[]Job{jobOf("a", 1, 1, 1, Background), jobOf("b", 2, 1, 2, Scoreboard)}, time.Second, "+2 2 2 +1 1"},
		"unless that is heavy":             {[]Job{jobOf("a", 1, 1, 1, Background), jobOf("b", 2, 1, 2, Scoreboard)}, 10 * time.Second, "+2 2 +1 1 2"},
		"a flood has one share":            {[]Job{jobOf("a", 1, 1, 1, 0), jobOf("a", 2, 1, 1, 0), jobOf("a", 3, 1, 1, 0), jobOf("b", 4, 1, 2, 0)}, time.Second, "+1 1 +4 4 +2 2 4 +3 3"},
		"each contest has its own shares":  {[]Job{jobOf("a", 1, 1, 2, 0), elsewhere}, time.Second, "+1 1 +1 1 1 1"},
		"rounds share a build":             {[]Job{jobOf("a", 1, 1, 1, 0), jobOf("a", 1, 2, 1, 0)}, 0, "+1 1 1"},
		"a job without mazes is no job":    {[]Job{jobOf("a", 1, 1, 0, 0)}, 0, ""},
		"a job is queued once":             {[]Job{jobOf("a", 1, 1, 1, 0), jobOf("a", 1, 1, 1, 0)}, 0, "+1 1"},
	}
	for name, test := range tests {
		q := queueOf(1, test.jobs...)
		if got := order(q, 20, test.each); got != test.want {
			t.Errorf("%s: got %s, want %s", name, got, test.want)
		}
		wantEmpty(t, q)
	}
}

func TestACrowdedContestTakesTurnsWithAnother(t *testing.T) {
	q := newQueue(1)
	for i, contest := range []string{"crowded", "crowded", "crowded", "crowded", "quiet"} {
		job := jobOf(fmt.Sprint(i), int64(i), 1, 1, SystemTest)
		job.Contest = contest
		q.add(job, epoch)
	}
	if got, want := order(q, 20, 0), "+0 0 +4 4 +1 1 +2 2 +3 3"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	wantEmpty(t, q)
}

func TestSlicesFollowAJobsPace(t *testing.T) {
	q := queueOf(1, jobOf("a", 1, 1, 1000, 0))
	order(q, 1, 0)
	var sizes []int
	for _, reached := range []int{9, 9, 10, 20, 40, 64} {
		s := q.next(epoch)
		sizes = append(sizes, len(s.mazes))
		q.end(s, nil, reached, epoch)
	}
	if want := []int{64, 10, 10, 20, 40, 64}; !slices.Equal(sizes, want) {
		t.Errorf("got slices of %v, want %v", sizes, want)
	}
}

func TestARetryDoesNotShareABuildThatFailed(t *testing.T) {
	q := queueOf(1, jobOf("a", 1, 1, 1, 1), jobOf("a", 1, 2, 1, 0))
	q.end(q.next(epoch), &Build{Failed: new(execute.JudgeError(errors.New("the disk is full")))}, 0, epoch)
	order(q, 1, 0)
	q.add(jobOf("a", 1, 1, 1, 1), epoch)
	if got := order(q, 3, 0); got != "+1 1 1" {
		t.Errorf("got %s, want a build and then the runs", got)
	}
	wantEmpty(t, q)
}

func TestWhatIsNoLongerWantedIsNotMadeAgain(t *testing.T) {
	for builds := range 2 {
		q := queueOf(1, jobOf("a", 1, 1, 9, SystemTest))
		order(q, builds, 0)
		s := q.next(epoch)
		q.revise("", map[string][]Job{"a": nil}, epoch)
		q.end(s, nil, 0, epoch)
		wantEmpty(t, q)
	}
}

// BenchmarkNextStep takes steps from queues of different lengths, in which each entry has ten jobs.
func BenchmarkNextStep(b *testing.B) {
	for _, jobs := range []int{500, 50_000} {
		b.Run(fmt.Sprint(jobs), func(b *testing.B) {
			q := newQueue(2)
			for i := range jobs {
				q.add(jobOf(fmt.Sprint(i/10), int64(i), 1, 1, Background), epoch)
			}
			for b.Loop() {
				s := q.next(epoch)
				q.end(s, nil, 0, epoch.Add(time.Second))
			}
		})
	}
}
