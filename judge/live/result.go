package live

import (
	"sync"

	"github.com/mazejudge/mazejudge/judge/internal/results"
	"github.com/mazejudge/mazejudge/judge/internal/schedule"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Result sums up a submission on one set of mazes. It depends on that submission alone.
type Result struct {
	// Verdict is accepted, or else the first other one. It is standings.Pending while
	// any run is missing, and "" if there is no result, or none that the caller may see.
	Verdict               record.Verdict
	Mazes, Judged, Solved int
	Length                int     // summed over the solved mazes
	Score                 float64 // likewise, in a kind that ranks by score
	Points                float64 // in a graded kind; without the speed bonus, adjustments or a penalty for lateness
}

// Done reports whether the result is complete.
func (r Result) Done() bool { return r.Verdict != "" && r.Verdict != standings.Pending }

// An audience is how much of a submission someone may see.
type audience int

const (
	forPublic audience = iota
	forOwner
	forStaff
)

func audienceOf(who Actor, entry string) audience {
	switch {
	case who.IsStaff():
		return forStaff
	case who.owns(entry):
		return forOwner
	}
	return forPublic
}

// A detail is how much is shown of the runs on one set of mazes.
type detail int

const (
	nothing  detail = iota
	verdicts        // with lengths and scores, and nothing of the mazes
	everything
)

// detail is the one table of who sees what of which mazes.
func (s *snapshot) detail(a audience, set record.MazeSet) detail {
	switch {
	case a == forStaff, a == forOwner && set == Samples, a == forOwner && set == Final && s.published():
		return everything
	case set == Provisional, set == Final && s.published():
		return verdicts
	}
	return nothing
}

// board returns the board of one version by itself.
func (s *snapshot) board(set record.MazeSet, e record.Entry, v record.Version, d detail) (standings.Board, error) {
	all := s.facts[set]
	v.Removed, v.Late, v.Corrects = false, false, 0
	f := standings.Facts{Name: all.Name, Scoring: all.Scoring, Round: all.Round, Runs: s.runsOf(set, v), Builds: []record.Build{s.builds[v.ID]},
		Entries: []record.Entry{{ID: e.ID, Name: e.Name, Status: record.Competing, Versions: []record.Version{v}}}}
	f.Scoring.SpeedBonus = 0
	compute := standings.Compute
	if d != everything {
		f.Hidden, compute = true, results.Public{}.Leaderboard
	}
	board, err := compute(f)
	board.Warnings = nil
	return board, err
}

// summaries keeps each Result until its version has a new run.
type summaries struct {
	mutex sync.Mutex
	known map[summaryKey]summary
}

type summaryKey struct {
	schedule.Key
	detail detail
}

type summary struct {
	Result
	runs     int
	rejudged int64
}

func (c *Contest) result(s *snapshot, set record.MazeSet, e record.Entry, v record.Version, a audience) (Result, error) {
	d := s.detail(a, set)
	if d == nothing {
		return Result{}, nil
	}
	key := summaryKey{schedule.Key{RoundID: c.rounds[set].ID, VersionID: v.ID}, d}
	wanted := summary{runs: len(s.runsOf(set, v)), rejudged: s.rejudged[v.ID]}
	c.summaries.mutex.Lock()
	known, found := c.summaries.known[key]
	c.summaries.mutex.Unlock()
	if found && known.runs == wanted.runs && known.rejudged == wanted.rejudged {
		return known.Result, nil
	}

	board, err := s.board(set, e, v, d)
	if err != nil {
		return Result{}, err
	}
	wanted.Result = summarise(board.Standings[0], len(c.missing(s, set, e, v).Mazes))
	c.summaries.mutex.Lock()
	defer c.summaries.mutex.Unlock()
	if c.summaries.known == nil {
		c.summaries.known = map[summaryKey]summary{}
	}
	c.summaries.known[key] = wanted
	return wanted.Result, nil
}

func summarise(s standings.Standing, missing int) Result {
	r := Result{Verdict: record.Accepted, Mazes: len(s.Runs), Judged: max(0, len(s.Runs)-missing), Solved: s.Solved, Length: s.Length, Score: s.Score}
	if s.Points != nil {
		r.Points = *s.Points
	}
	for _, run := range s.Runs {
		// The judge's own failure comes first, as the others may not be the whole truth.
		if r.Verdict == record.Accepted || run.Verdict == record.JudgeError {
			r.Verdict = run.Verdict
		}
	}
	if missing > 0 {
		r.Verdict = standings.Pending
	}
	return r
}
