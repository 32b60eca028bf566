package clics

import (
	"cmp"
	"math"
	"net/http"
	"slices"

	"golang.org/x/text/collate"
	locale "golang.org/x/text/language"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/store/record"
)

type scoreboard struct {
	Time        instant `json:"time"`
	ContestTime span    `json:"contest_time"`
	State       state   `json:"state"`
	Rows        []*row  `json:"rows"`
}

type row struct {
	Rank   int `json:"rank"`
	TeamID id  `json:"team_id"`
	Total  struct {
		Score float64 `json:"score"`
		Time  span    `json:"time"`
	} `json:"score"`
	Problems [1]struct {
		ProblemID id      `json:"problem_id"`
		Judged    int     `json:"num_judged"`
		Pending   int     `json:"num_pending"`
		Score     float64 `json:"score"`
		Time      span    `json:"time,omitempty"`
	} `json:"problems"`

	name    string
	version int // of the submission that it is ranked on
}

func (a *API) scoreboard(r *request) error {
	board, err := r.visit.Contest.StoppedScoreboard(r.who)
	if err != nil {
		return err
	} else if r.URL.Query().Has("group_id") {
		return refusal.New(live.ErrInvalid, "this contest has no groups")
	}
	teams, err := r.visit.Contest.Teams(r.who)
	if err != nil {
		return err
	}
	submissions, err := r.visit.Contest.Submissions(r.who)
	if err != nil {
		return err
	}
	out := scoreboard{State: stateOf(r.info.State), Rows: r.rows(board, teams, submissions)}
	out.Time, out.ContestTime = r.at(r.info.Now)
	reply(r.w, http.StatusOK, out)
	return nil
}

// rows gives the teams the board's own ranks. Those that have none share the last.
func (t translator) rows(board *live.Scoreboard, teams []live.Team, submissions []*live.Submission) []*row {
	rows, byName := []*row{}, map[string]*row{}
	for _, team := range teams {
		if !team.Disqualified {
			r := &row{TeamID: id(team.ID), name: team.Name}
			r.Problems[0].ProblemID = problemID
			_, r.Total.Time = t.at(t.info.Start)
			rows, byName[team.Name] = append(rows, r), r
		}
	}
	lastRank := 1
	for _, s := range board.Standings {
		if r := byName[s.Entry]; r != nil {
			r.version = s.Version
			if s.Rank != nil {
				r.Rank = *s.Rank
				lastRank++
			}
		}
	}
	for _, s := range submissions {
		// An entrant has their own frozen submissions, but the board does not.
		if r := byName[s.Entry]; r != nil && !s.Practice && (!s.Frozen || board.Frozen.IsZero()) {
			t.count(r, s, board)
		}
	}

	for _, r := range rows {
		r.Rank = cmp.Or(r.Rank, lastRank)
	}
	alphabet := collate.New(locale.AmericanEnglish)
	slices.SortStableFunc(rows, func(a, b *row) int {
		if a.Rank != b.Rank {
			return a.Rank - b.Rank
		}
		return alphabet.CompareString(a.name, b.name)
	})
	return rows
}

// count adds a submission to its team's row.
func (t translator) count(r *row, s *live.Submission, board *live.Scoreboard) {
	p, result := &r.Problems[0], s.Stopped.Provisional
	ranked := s.Number == r.version && r.Rank > 0
	if ranked && board.Set == live.Final {
		result = s.Stopped.Final
	}
	if !result.Done() {
		p.Pending++
		return
	}
	p.Judged++
	if ranked {
		p.Score = scoreOf(t.info, result, s.SourceBytes)
	}
	if ranked && p.Score > 0 {
		_, p.Time = t.at(s.Received)
		r.Total.Score, r.Total.Time = p.Score, p.Time
	}
}

// The standard ranks by one number, and we by up to three criteria. So a score is
// a number whose digits are the criteria, each in a base of its own.
type digit struct{ value, base float64 }

// The bases. A cost or a size that reaches its base ties with all larger ones.
const (
	costBase = 1e8
	sizeBase = 1e6
	decimals = 1e5 // a score is divided by this, to be shorter on a screen
)

// fewer is the digit of a quantity of which less is better.
func fewer(quantity, base float64) digit { return digit{base - 1 - min(quantity, base-1), base} }

// scoreOf is higher for a result that ranks higher, and 0 for one that has earned nothing.
func scoreOf(info live.Info, r live.Result, sourceBytes int64) float64 {
	if r.Verdict == record.JudgeError || r.Solved == 0 && r.Points <= 0 {
		return 0
	}
	if info.Kind.MustSolveAll && r.Solved < r.Mazes {
		return 0
	}
	digits := [...]digit{
		score.ByPoints: {value: math.Round(100 * r.Points)}, // it has no bound, so it must come first
		score.BySolved: {float64(r.Solved), float64(mostMazes(info) + 1)},
		score.ByLength: fewer(float64(r.Length), costBase),
		score.ByScore:  fewer(math.Round(100*r.Score), costBase),
		score.BySource: fewer(float64(cmp.Or(sourceBytes, sizeBase)), sizeBase), // an unknown size comes last
	}
	number := 0.0
	for _, criterion := range info.Kind.Criteria {
		number = number*digits[criterion].base + digits[criterion].value
	}
	return (number + 1) / decimals
}

func maxScore(info live.Info) float64 {
	return scoreOf(info, live.Result{Solved: mostMazes(info), Points: info.MostPoints}, 1)
}

func mostMazes(info live.Info) int { return max(info.Mazes[live.Provisional], info.Mazes[live.Final]) }
