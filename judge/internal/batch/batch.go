// Package batch gets the runs that one `mazejudge run` wants made: by this
// process, or by the server if the contest is being served.
package batch

import (
	"context"
	"maps"
	"slices"

	"github.com/mazejudge/mazejudge/judge/internal/intake"
	"github.com/mazejudge/mazejudge/judge/internal/results"
	"github.com/mazejudge/mazejudge/judge/internal/schedule"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Batch is every version that could count, and those that were named.
type Batch struct {
	*results.Reader
	Named   []intake.Ref
	Rejudge bool // the runs of the named entries are made again
}

// Judge makes every run that is missing or out of date, and returns their number.
func (b Batch) Judge(ctx context.Context, facts standings.Facts) (runs int, err error) {
	wanted, err := b.candidates(facts)
	if err != nil {
		return 0, err
	}
	uploads := facts.Uploads // so that the stored runs leave memory while the others are made
	runs, err = schedule.Judge(ctx, b.Folder, b.DB, b.missing(facts, wanted))
	if err != nil || len(uploads) == 0 {
		return runs, err
	}

	// Older uploads count in place of those that turned out not to build.
	facts, err = b.Facts(record.FinalMazes)
	if err != nil || maps.Equal(facts.Uploads, uploads) {
		return runs, err
	}
	more, err := Batch{Reader: b.Reader}.Judge(ctx, facts)
	return runs + more, err
}

func (b Batch) candidates(facts standings.Facts) (wanted []schedule.Candidate, err error) {
	candidate, err := schedule.Candidates(b.Folder, maze.Kind(facts.Round.Kind))
	if err != nil {
		return nil, err
	}
	for _, e := range facts.Entries {
		if e.Status == record.Competing {
			for _, v := range facts.Contenders(e) {
				wanted = append(wanted, candidate(e, v))
			}
		}
	}
	for _, ref := range b.Named {
		if ref.Version != nil {
			wanted = append(wanted, candidate(ref.Entry, *ref.Version))
		}
	}
	return wanted, nil
}

// missing returns the jobs of some candidates. It uses up the runs of facts.
func (b Batch) missing(facts standings.Facts, wanted []schedule.Candidate) []schedule.Job {
	repeat := b.repeated()
	stored := slices.DeleteFunc(facts.Runs, func(run record.Run) bool { return repeat[run.VersionID] })
	return schedule.Missing(new(facts.Round), stored, wanted)
}

// repeated returns the IDs of the versions whose runs are made again.
func (b Batch) repeated() map[int64]bool {
	repeat := map[int64]bool{}
	for _, ref := range b.Named {
		for _, v := range ref.Entry.Versions {
			if b.Rejudge && (ref.Version == nil || ref.Version.ID == v.ID) {
				repeat[v.ID] = true
			}
		}
	}
	return repeat
}
