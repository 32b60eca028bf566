package judge

import (
	"cmp"
	"context"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/folder"
	"github.com/mazejudge/mazejudge/judge/internal/intake"
	"github.com/mazejudge/mazejudge/judge/internal/results"
	"github.com/mazejudge/mazejudge/judge/internal/round"
	"github.com/mazejudge/mazejudge/judge/internal/schedule"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Trial is the result of trying one entry.
type Trial struct {
	Board    standings.Board // with the one entry
	BuildLog string
	Outputs  []record.Output // one for each maze
	PerMaze  float64         // what a solved maze is worth
	Problems []error         // what the judge failed to judge
}

// Try judges one entry, given as PATH or NAME=PATH, and stores nothing. It
// plays under the contest's rules, but never on its mazes: it takes those that
// the Options ask for, or those in samples/, or else makes some from a public seed.
func (c *Contest) Try(ctx context.Context, path string) (t Trial, err error) {
	last, err := c.db.Round()
	if err != nil {
		return t, err
	}
	f := c.folder
	samples := round.Samples(ctx, f, last, []string{path})
	if f.Options.Plan == (record.Plan{}) && !folder.IsEmpty(f.Path(folder.Samples)) {
		samples.Plan.Path = folder.Samples
	}
	db, err := store.OpenMemory()
	if err != nil {
		return t, err
	}
	defer db.Close()
	candidate, err := storeTrial(ctx, f, db, path, &samples)
	if err != nil {
		return t, err
	}
	_, err = schedule.Judge(ctx, f, db, schedule.Missing(&samples, nil, []schedule.Candidate{candidate}))
	if err != nil {
		return t, err
	}
	return readTrial(f, db, candidate.Version)
}

// storeTrial stores the entry at path and a round, to which it gives the mazes.
func storeTrial(ctx context.Context, f folder.Folder, db *store.Store, path string, samples *record.Round) (c schedule.Candidate, err error) {
	reader, errKind := intake.NewReader(f, maze.Kind(samples.Kind))
	candidate, errScoring := schedule.Candidates(f, maze.Kind(samples.Kind))
	registry, err := intake.Open(f, db)
	if err := cmp.Or(errKind, errScoring, err); err != nil {
		return c, err
	}
	arguments, err := reader.Arguments(ctx, []string{path}, nil)
	if err == nil {
		err = round.LoadMazes(f, samples, record.Round{})
	}
	if err != nil {
		return c, err
	}
	ref, err := registry.AddOne(arguments[0])
	if err != nil {
		return c, err
	}
	return candidate(ref.Entry, *ref.Version), db.SaveRound(samples)
}

func readTrial(f folder.Folder, db *store.Store, v record.Version) (t Trial, err error) {
	// There is nobody to compete against, and nothing to be late for.
	f.Settings.Roster, f.Settings.Adjustments, f.Settings.Deadline = "", nil, time.Time{}
	reader := results.Reader{Folder: f, DB: db}
	facts, err := reader.Facts(record.FinalMazes)
	if err != nil {
		return t, err
	}
	facts.Scoring.SpeedBonus = 0
	t.Board, err = standings.Compute(facts)
	if err != nil {
		return t, err
	}
	t.Board.Warnings, t.PerMaze, t.Problems = nil, facts.Scoring.PerMaze, judgeErrors(t.Board)
	for _, run := range t.Board.Standings[0].Runs {
		output, err := db.Output(run.ID)
		if err != nil {
			return t, err
		}
		t.Outputs = append(t.Outputs, output)
	}
	log, err := db.BuildLog(v.ID)
	t.BuildLog = string(log)
	return t, err
}
