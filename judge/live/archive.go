package live

import (
	"cmp"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// An Archive is a contest with all its events so far, as staff see them.
type Archive struct {
	Info   Info
	Events []Event
}

// ReadArchive reads the contest in dir, which must have a database. Another process may be serving it.
//
// A contest that was never served has a submission for each version that counts,
// lasts from the first of them to the last, and is published once all are judged.
func ReadArchive(dir string, options Options) (a Archive, err error) {
	e, err := engine.Open(dir, options.Options)
	if err != nil {
		return a, err
	}
	defer e.Close()
	if options.Now != nil {
		e.Now = options.Now
	}
	if site, err := e.DB().Site(); err != nil {
		return a, err
	} else if site.Opened.IsZero() {
		return readUnserved(e)
	}
	c, err := newContest(e, nil, false)
	if err != nil {
		return a, err
	}
	return c.Archive(Operator())
}

func readUnserved(e *engine.Engine) (Archive, error) {
	f, now := e.Folder(), e.Now()
	f.Settings.Roster = "" // it has no part in a rank
	s, err := e.StateUnder(f)
	if err != nil {
		return Archive{}, err
	}
	public, err := s.Public(now)
	if err != nil {
		return Archive{}, err
	}
	facts, submissions := public.Scorer, countingSubmissions(s, public.Scorer, now)
	mazes := len(facts.Round.Mazes)
	info := Info{Name: nameOf(f), Kind: facts.Rules, Limits: facts.Round.Limits, Languages: languagesOf(f.Settings, s.Kind),
		Mazes: map[record.MazeSet]int{Provisional: mazes, Final: mazes}, MostPoints: facts.MostPoints(), Start: now, End: now}
	if len(submissions) > 0 {
		info.Start, info.End = submissions[0].Received, submissions[len(submissions)-1].Received
	}
	// The ICPC tools leave out a submission that comes at the very end.
	info.End = info.End.Add(time.Second)
	info.Started = info.Start

	events, complete := []Event{{Type: StateEvent, State: info.State}}, true
	for _, s := range submissions {
		events = append(events, Event{Type: TeamEvent, Team: Team{ID: s.TeamID, Name: s.Entry}},
			Event{Type: SubmissionEvent, Submission: *s}, Event{Type: JudgementEvent, Submission: *s})
		complete = complete && s.Final.Done() && s.Final.Verdict != record.JudgeError
	}
	info.Ended = info.End
	if complete {
		info.Published = info.End
	}
	return Archive{info, append(events, Event{Type: StateEvent, State: info.State})}, nil
}

// countingSubmissions returns the submissions that count in a contest that was never served, in order of receipt.
func countingSubmissions(s *engine.State, sc *score.Scorer, now time.Time) (list []*Submission) {
	for _, e := range s.Entries {
		choice := sc.Choose(e.Entry)
		if !choice.Counts || e.Status != record.Competing {
			continue
		}
		v := e.Versions[choice.Version-1]
		v.Received = cmp.Or(v.Received, v.Modified, now)
		sub := Submission{Receipt: receiptOf(e.Entry, v, v.Language), Counts: true, Published: true, Final: summarise(s.Alone(e, &v, Final, engine.Everything, true))}
		sub.Stopped.Final = sub.Final
		list = append(list, &sub)
	}
	slices.SortStableFunc(list, byReceipt)
	return list
}
