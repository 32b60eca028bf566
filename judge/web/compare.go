package web

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/mazejudge/mazejudge/judge/live"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/judge/web/refusal"
	"github.com/mazejudge/mazejudge/store/record"
)

type comparePage struct {
	Teams    []live.Team
	Sides    [2]side
	Problem  string // why there is nothing to compare, or ""
	Sets     []comparedSet
	Listings []listing
}

// A side is one of two submissions.
type side struct {
	Field         string // names its entry in the form; with "n" after it, its number
	Team, Asked   string
	*live.Details // nil until both are chosen
}

// A comparedSet is what two submissions did on one set of mazes.
type comparedSet struct {
	Set     record.MazeSet
	Results [2]live.Result
	Runs    [][2]score.Run // those that differ
	Omitted int
}

func (s *Site) compare(r *request) (screen, error) {
	teams, err := r.contest.Teams(r.who)
	p := &comparePage{Teams: append(slices.Clip(teams), live.Trials)}
	for i, field := range []string{"a", "b"} {
		p.Sides[i] = side{Field: field, Team: r.FormValue(field), Asked: r.FormValue(field + "n")}
	}
	if err == nil && p.Sides[0].Team != "" && p.Sides[1].Team != "" {
		err = p.fill(r)
	}
	if why, refused := errors.AsType[*live.Refusal](err); refused && why.Reason == live.ErrNotFound {
		p.Problem, err = why.Message, nil
	}
	return screen{Page: "compare", Title: "Compare", Tab: "/staff/submissions", Data: p}, err
}

// open finds the submission of the number that was asked for, or else the one that counts, or else the newest.
func (s *side) open(r *request) error {
	history, err := r.contest.History(r.who, s.Team)
	if err != nil {
		return err
	}
	history = newestFirst(history)
	found := find(history, func(sub live.Submission) bool { return strconv.Itoa(sub.Number) == s.Asked })
	if s.Asked == "" && len(history) > 0 {
		found = cmp.Or(find(history, func(sub live.Submission) bool { return sub.Counts }), &history[0])
	}
	if len(history) == 0 {
		return refusal.New(live.ErrNotFound, "one of the two has submitted nothing")
	} else if found == nil {
		return refusal.New(live.ErrNotFound, "the submissions of %s are numbered 1 to %d", history[0].Entry, history[0].Number)
	}
	details, err := r.contest.Submission(r.who, found.ID)
	s.Details = &details
	return err
}

func (p *comparePage) fill(r *request) error {
	for i := range p.Sides {
		if err := p.Sides[i].open(r); err != nil {
			return err
		}
	}
	a, b := p.Sides[0], p.Sides[1]
	p.Sets = []comparedSet{{Set: live.Samples, Results: [2]live.Result{a.Samples, b.Samples}},
		{Set: live.Provisional, Results: [2]live.Result{a.Provisional, b.Provisional}}, {Set: live.Final, Results: [2]live.Result{a.Final, b.Final}}}
	for i := range p.Sets {
		if err := p.Sets[i].fill(r, a.ID, b.ID); err != nil {
			return err
		}
	}
	var err error
	p.Listings, err = changesBetween(r, a.ID, b.ID)
	return err
}

func (set *comparedSet) fill(r *request, ids ...string) error {
	if !set.Results[0].Done() || !set.Results[1].Done() {
		return nil
	}
	var runs [2][]score.Run
	for i, id := range ids {
		trial, err := r.contest.Trial(r.who, id, set.Set)
		if err != nil {
			return err
		}
		runs[i] = trial.Board.Standings[0].Runs
	}
	figure := func(run score.Run) float64 { return *cmp.Or(run.Metric(), new(0.0)) }
	for i := range min(len(runs[0]), len(runs[1])) {
		switch a, b := runs[0][i], runs[1][i]; {
		case a.Verdict == b.Verdict && figure(a) == figure(b):
		case len(set.Runs) < maxRunsShown:
			set.Runs = append(set.Runs, [2]score.Run{a, b})
		default:
			set.Omitted++
		}
	}
	return nil
}
