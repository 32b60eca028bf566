package judge

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// Init makes dir a contest of the given kind, with a folder handout/ for the
// entrants and, for a graded kind, solution/ for the organiser. It overwrites
// nothing: an existing contest.toml is kept, and shapes the handout. Init
// returns the files that it wrote and those it kept.
func Init(dir string, kind maze.Kind) (made, kept []string, err error) {
	return initWith(dir, kind, func(*engine.HandoutRules) {})
}

// initWith is Init with a last say on the rules.
func initWith(dir string, kind maze.Kind, adjust func(*engine.HandoutRules)) (made, kept []string, err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, err
	}
	c, err := Open(dir, Options{})
	if err != nil {
		return nil, nil, err
	}
	defer c.Close()
	rules, err := c.handoutRules(dir, kind)
	if err != nil {
		return nil, nil, err
	}
	if rules.Kind == contest.Package && !disk.Exists(filepath.Join(dir, problem.Folder)) {
		return initExamplePackage(dir, rules.IsNew)
	}
	adjust(&rules)
	made, kept, err = engine.WriteHandout(c.engine.Folder().Dir, rules)
	if err != nil {
		return made, kept, err
	}
	return made, kept, os.MkdirAll(c.engine.Folder().Path(engine.EntriesFolder), 0o777)
}

// InitFrom is Init for the next edition of the contest in old: the same settings,
// less its name, dates and people, with a new seed and no entries. If it is to be of
// another kind, it takes only what holds for any. Notes say what is left to do.
func InitFrom(dir, old string, kind maze.Kind) (made, kept, notes []string, err error) {
	c, err := Open(old, Options{})
	if err != nil {
		return nil, nil, nil, err
	}
	defer c.Close()
	last, err := c.engine.DB().Round()
	switch {
	case err != nil:
	case last.ID == 0 && !disk.Exists(c.engine.Folder().Path(contest.FileName)):
		err = fmt.Errorf("%s holds no contest to start from; give --from the folder that has its contest.toml", old)
	case contest.IsSite(dir):
		err = fmt.Errorf("%s is a site; choose a new folder in it for the next edition", dir)
	case disk.Exists(filepath.Join(dir, contest.FileName)) || disk.Exists(filepath.Join(dir, engine.DatabaseFile)):
		err = fmt.Errorf("%s already holds a contest; choose a new folder for the next edition", dir)
	default:
		notes, err = nextEdition(dir, c.engine.Folder(), last, kind)
	}
	if err != nil {
		return nil, nil, nil, err
	}
	made, kept, err = Init(dir, "")
	return append(made, contest.FileName), slices.DeleteFunc(kept, func(name string) bool { return name == contest.FileName }), notes, err
}

func (c *Contest) handoutRules(dir string, kind maze.Kind) (engine.HandoutRules, error) {
	last, err := c.engine.DB().Round()
	if err != nil {
		return engine.HandoutRules{}, err
	}
	f := c.engine.Folder()
	stated := cmp.Or(f.Settings.Kind, maze.Kind(last.Kind))
	if kind != "" && stated != "" && kind != stated {
		return engine.HandoutRules{}, fmt.Errorf("%s is already a %s contest; choose another folder for a %s one", dir, stated, kind)
	}
	f.Settings.Kind = cmp.Or(kind, f.Settings.Kind)
	samples := f.SampleRound(context.Background(), last, []string{c.engine.Folder().Path(engine.EntriesFolder)})

	rules := engine.HandoutRules{Settings: f.Settings, Include: f.Include, Samples: samples.Plan, Count: samples.Plan.Count, Seed: engine.DrawSeed()}
	rules.Kind, rules.Limits = maze.Kind(samples.Kind), samples.Limits
	rules.IsNew = last.ID == 0 && !disk.Exists(f.Path(contest.FileName))
	if last.Plan.Seed != nil {
		rules.Seed = *last.Plan.Seed
	}
	own, _ := disk.List(f.Path(cmp.Or(f.Settings.Plan.Path, engine.MazesFolder)))
	rules.Count = cmp.Or(len(own), rules.Count)
	if p, err := f.Settings.Problem(); rules.Kind == contest.Package && err == nil {
		rules.Count = len(p.Set(problem.Secret))
		return rules, p.Require(problem.Secret)
	}
	return rules, nil
}

// nextEdition writes into dir the contest.toml of the edition that follows the one in old, whose
// last round is given. The kind may be "". It returns what the organiser must know.
func nextEdition(dir string, old engine.Folder, last record.Round, name maze.Kind) (notes []string, err error) {
	s := old.Settings
	if s.Name != "" || !s.Deadline.IsZero() || s.Roster != "" || s.MarksFile != "" || len(s.Entries)+len(s.Adjustments) > 0 {
		notes = append(notes, "The name, the dates, the roster, the marks and the settings of single entries were left out; set the new ones in "+contest.FileName+".")
	}
	round := old.NextRound(context.Background(), last, nil)
	switch {
	case name != "" && string(name) != round.Kind:
		notes = append(notes, fmt.Sprintf("The mazes, limits and scoring are those of a new %s contest, and so is who sees the scoreboard.", name))
		old.Settings, old.Include, round = s.WithoutTask(), nil, record.Round{Kind: string(name)}
		if k, err := kind.New(contest.KindSpec{Name: name}); err == nil { // A package is no kind yet, and has no mazes.
			round.Plan.Algorithm = k.Handout.Algorithm
		}
	case round.Kind == string(contest.Package):
		notes = append(notes, "It has a copy of the same package, whose cases the last edition's entrants may know.")
		if err := copyPackage(context.Background(), old.Path(problem.Folder), dir); err != nil {
			return nil, err
		}
		fallthrough
	default:
		k, err := old.Kind(round.Kind)
		if err != nil {
			return nil, err
		}
		for _, w := range k.Scoring.Weights {
			if w.Weight == 0 {
				notes = append(notes, fmt.Sprintf("Maze %s is still void; take it out of scoring.weights if it should count.", w.Maze))
			}
		}
	}
	if round.Plan.Seed = new(engine.DrawSeed()); round.Kind == string(contest.Package) {
		round.Plan = record.Plan{}
	}
	s = settingsOf(old, round)
	for _, path := range []*string{&s.Plan.Path, &s.ExtraMazes} {
		if *path != "" {
			*path = old.Path(*path)
			notes = append(notes, fmt.Sprintf("It still uses the mazes in %s, which the last edition's entrants may know.", *path))
		}
	}
	text, err := s.ForNextEdition()
	if err != nil {
		return nil, err
	}
	out, err := disk.NewWriter(dir)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	out.Write("", record.File{Name: contest.FileName, Data: append([]byte("# Keep this file private: its seed gives away the mazes.\n"), text...)}, disk.Private)
	writeInclude(out, old)
	return notes, out.Err
}
