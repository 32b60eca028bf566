package judge

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
)

// A TryRequest says what Try does.
type TryRequest struct {
	Entries  []string // each PATH or NAME=PATH
	Against  string   // a baseline, which is given like them and tried last; there are then ComparedMazes, unless the Options say otherwise
	Shrink   bool     // reduce a failing maze of each entry to a small one on which it fails in the same way
	Optimal  bool     // for that, a valid answer that is not optimal is a failure
	Weighted bool     // the weights apply, if the Options give the path of the mazes
}

// ComparedMazes is how many mazes a comparison has by default. The few samples could show only a gross difference.
const ComparedMazes = 100

// Try judges entries on the same mazes, and stores nothing. Their ranks are among each
// other. It plays under the contest's rules, but never on its mazes: it takes those that
// the Options ask for, or those in samples/, or else makes some from a public seed.
func (c *Contest) Try(ctx context.Context, request TryRequest) ([]Trial, error) {
	last, err := c.engine.DB().Round()
	if err != nil {
		return nil, err
	}
	f := withoutCourse(c.engine.Folder())
	if request.Against != "" {
		request.Entries = append(slices.Clip(request.Entries), request.Against)
	}
	t := trial{samples: f.SampleRound(ctx, last, request.Entries)}
	if isPackage := t.samples.Kind == string(contest.Package); isPackage && (request.Shrink || request.Optimal) {
		return nil, kind.NotForPackages("--shrink or --optimal")
	} else if request.Against != "" {
		t.samples.Plan.Count = cmp.Or(f.Options.Plan.Count, ComparedMazes)
	} else if !isPackage && f.Options.Plan == (record.Plan{}) && !disk.IsEmpty(f.Path(engine.SamplesFolder)) {
		t.samples.Plan.Path = engine.SamplesFolder
	}
	if t.engine, err = engine.InMemory(f); err != nil {
		return nil, err
	}
	defer t.engine.Close()
	// Starting the sandboxes takes as long as all the rest. If that fails, it fails again when they are needed.
	var starting sync.WaitGroup
	defer starting.Wait()
	round := t.samples
	starting.Go(func() { t.engine.Runner(round) })

	names, err := t.addEntries(ctx, t.engine.Folder(), request.Entries)
	if err != nil {
		return nil, err
	}
	if err := f.LoadCases(engine.Samples, &t.samples, record.Round{}); err != nil {
		return nil, err
	}
	trials, err := t.judge(ctx, t.samples, request.Weighted && f.Options.Plan.Path != "", names...)
	for i := 0; i < len(trials) && request.Shrink && err == nil; i++ {
		trials[i].Shrunk, err = t.shrink(ctx, trials[i], request.Optimal)
	}
	return trials, err
}

// MazeFiles returns the files that hold one of a trial's mazes. Each name is an ending, such as ".txt", for that of the maze.
func (c *Contest) MazeFiles(rules score.Rules, m score.Maze) ([]record.File, error) {
	if !rules.Opaque {
		return []record.File{{Name: ".txt", Data: m.Text}}, nil
	}
	p, err := c.engine.Folder().Settings.Problem()
	if err != nil {
		return nil, err
	}
	at := slices.IndexFunc(p.Cases, func(c problem.Case) bool {
		return c.Group == m.Algorithm && (c.Name == m.Name || c.Set+"/"+c.Name == m.Name) // A sample may count in another set.
	})
	if at < 0 {
		return nil, fmt.Errorf("the package no longer has the case %s", m.Name)
	}
	input, errInput := p.Text(p.Cases[at].Input)
	answer, errAnswer := p.Text(p.Cases[at].Answer)
	files, err := []record.File{{Name: ".in", Data: input}, {Name: ".ans", Data: answer}}, cmp.Or(errInput, errAnswer)
	for name, path := range p.Cases[at].Files {
		data, errFile := p.File(path)
		files, err = append(files, record.File{Name: ".files/" + name, Data: data}), cmp.Or(err, errFile)
	}
	return files, err
}

// withoutCourse returns a folder in which nothing is late, and nobody has been given points by hand.
func withoutCourse(f engine.Folder) engine.Folder {
	f.Settings.Roster, f.Settings.Adjustments, f.Settings.Deadline = "", nil, time.Time{}
	f.Settings.MarksFile, f.Settings.Late = "", contest.LatePolicy{}
	return f
}

// A trial is a contest in memory, on sample mazes.
type trial struct {
	engine  *engine.Engine
	samples record.Round
}

// addEntries returns the name of the entry at each path.
func (t *trial) addEntries(ctx context.Context, f engine.Folder, paths []string) (names []string, err error) {
	k, err := f.Kind(t.samples.Kind)
	if err != nil {
		return nil, err
	}
	registry, err := t.engine.Registry()
	if err != nil {
		return nil, err
	}
	arguments, err := engine.NewReader(f, k).Arguments(ctx, paths, nil)
	if err != nil {
		return nil, err
	}
	namesakes := map[string]int{}
	for _, a := range arguments {
		namesakes[a.Read.Name]++
	}
	for i, a := range arguments {
		f.WarnOfUnusedRules(paths[i])
		if namesakes[a.Read.Name] > 1 {
			a.Read.Name = paths[i]
		}
		if slices.Contains(names, a.Read.Name) { // An entry that plays at random can be compared with itself.
			a.Read.Name = fmt.Sprintf("%s (%d)", a.Read.Name, i+1)
		}
		a.Read.Named = true
		ref, err := registry.AddOne(a)
		if err != nil {
			return nil, err
		}
		names = append(names, ref.Entry.Name)
	}
	return names, nil
}

// judge runs the named entries in a new round. Weighted says that its mazes are those that the weights name.
func (t *trial) judge(ctx context.Context, r record.Round, weighted bool, names ...string) ([]Trial, error) {
	if err := t.engine.DB().SaveRound(&r); err != nil {
		return nil, err
	}
	if _, err := t.engine.Judge(ctx, names...); err != nil {
		return nil, err
	}
	s, err := t.engine.State()
	if err != nil {
		return nil, err
	}
	return s.Trials(names, weighted)
}
