package engine

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// wantedRuns returns the runs that an entry lacks, as a job for each version and set of mazes.
// The result needs those on the final mazes. Only a server wants the others.
func (s *State) wantedRuns(e *Entry, serving bool) (jobs []schedule.Job) {
	if e.Status == record.Removed {
		return nil
	}
	facts := s.Facts()
	contenders := facts.Contenders(e.Entry)
	for i := range slices.Backward(e.Versions) {
		v := &e.Versions[i]
		want := func(set record.MazeSet, priority schedule.Priority) {
			missing := s.missing(set, e, v)
			if len(missing) == 0 {
				return
			}
			if v.Rejudges > 0 {
				priority = min(priority, schedule.Background)
			} else if !v.IsUpload() {
				priority = min(priority, schedule.Scoreboard) // Nobody is waiting at a screen.
			}
			jobs = append(jobs, schedule.Job{Candidate: s.candidate(e.Entry, *v), Contest: s.Folder.Dir, Round: s.Round(set), Mazes: missing, Priority: priority})
		}
		if e.Status == record.Trial && v.Number == e.Count() { // Staff are waiting for all three.
			want(Samples, schedule.SystemTest)
			want(Provisional, schedule.Scoreboard)
			want(Final, schedule.Scoreboard)
			continue
		}
		contends := slices.ContainsFunc(contenders, func(c record.Version) bool { return c.ID == v.ID })
		if serving {
			if v.Number == e.Count() {
				want(Samples, schedule.SystemTest)
			} else {
				want(Samples, schedule.Background)
			}
			switch {
			case contends:
				want(Provisional, schedule.Scoreboard)
			case v.Received.Before(s.Folder.Settings.Live.Freeze): // It may count on the frozen scoreboard.
				want(Provisional, schedule.Background)
			default:
				want(Provisional, schedule.Spare)
			}
		}
		if contends || e.Status == record.Trial || v.WantedIn == facts.Round.ID || s.mayBuildNow(facts, e, v) {
			want(Final, schedule.Background)
		}
	}
	return jobs
}

// isAwaited reports whether the result needs a version, or it is the last that its entrant sent.
func (s *State) isAwaited(e *Entry, v record.Version) bool {
	facts := s.Facts()
	return v.Number == e.Count() && !v.Removed || v.WantedIn == facts.Round.ID || s.mayBuildNow(facts, e, &v) ||
		slices.ContainsFunc(facts.Contenders(e.Entry), func(c record.Version) bool { return c.ID == v.ID })
}

// mayBuildNow reports whether an upload is passed over for a compile_error that is out of date, as after a rejudge.
func (s *State) mayBuildNow(facts *score.Facts, e *Entry, v *record.Version) bool {
	if !v.CompileError || !v.IsUpload() || v.Problem != "" || v.Removed || facts.IsPractice(e.Name, *v) {
		return false
	}
	for set, r := range s.rounds {
		if len(s.missing(set, e, v)) < len(r.distinct) {
			return false
		}
	}
	return true
}

// AwaitsRuns reports whether runs that the final results depend on are missing or out of date.
func (s *State) AwaitsRuns() bool { return s.awaits() }

func (s *State) awaitsRuns() bool {
	return slices.ContainsFunc(s.Entries, func(e *Entry) bool { return s.wantedRuns(e, false) != nil })
}

// Judge makes the runs that the result needs, of the named entries or else of all, and returns their number.
// If ctx ends, finished runs are kept.
func (e *Engine) Judge(ctx context.Context, only ...string) (runs int, err error) {
	// Each pass may show that an upload does not build, so that an older one counts.
	for {
		s, err := e.State()
		if err != nil {
			return runs, err
		}
		var jobs []schedule.Job
		for _, entry := range s.Entries {
			if only == nil || slices.Contains(only, entry.Name) {
				jobs = append(jobs, s.wantedRuns(entry, false)...)
			}
		}
		if jobs == nil {
			return runs, nil
		}
		runner := schedule.Runner{DB: e.db} // which is enough to check answers
		if slices.ContainsFunc(jobs, func(job schedule.Job) bool { return job.Version.Form != record.Answers }) {
			if runner, err = e.Runner(*s.Round(Final)); err != nil {
				return runs, err
			}
		}
		advance := s.Folder.Progress("judging", countRuns(jobs))
		runs += countRuns(jobs)
		if err := schedule.Drain(ctx, runner, jobs, func(_ schedule.Job, stored []store.Result) { advance(len(stored)) }); err != nil {
			return runs, err
		}
	}
}

func countRuns(jobs []schedule.Job) (runs int) {
	for _, job := range jobs {
		runs += len(job.Mazes)
	}
	return runs
}

// A planner keeps a server's queue equal to the runs that are wanted.
type planner struct {
	queue *schedule.Client

	planning  sync.Mutex           // guards the next two
	planned   *State               // that the queue was last made to fit
	postponed map[string]time.Time // when each entry's next attempt is due, after a judge_error
}

// plan revises the jobs of the entries that have changed.
func (p *planner) plan(e *Engine) error {
	p.planning.Lock()
	defer p.planning.Unlock()
	// This comes first, so that the State holds the runs of all the jobs that it names.
	stale := p.queue.TakeFinished()
	s, err := e.State()
	if err != nil {
		return err
	}
	for entry, due := range p.postponed {
		if time.Now().After(due) {
			stale[entry] = true
		}
	}
	if s == p.planned && len(stale) == 0 {
		return nil
	}
	last := p.planned
	if last == nil || last.Config != s.Config {
		e.server.host.admit(s.Config)
	}
	allStale := last == nil || last.Config != s.Config || !last.Site.Published.Equal(s.Site.Published)
	wanted := map[string][]schedule.Job{}
	for _, entry := range append(slices.Clip(s.Entries), s.TrialSolutions()) {
		if !allStale && last.byID[entry.ID] == entry && !stale[entry.Name] {
			continue
		}
		delete(p.postponed, entry.Name)
		wanted[entry.Name] = s.wantedRuns(entry, true)
		if due := e.server.failures.postpone(s, entry, wanted[entry.Name]); !due.IsZero() {
			p.postponed[entry.Name] = due
		}
	}
	p.queue.Revise(wanted)
	p.planned = s
	return nil
}
