package judge

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store/record"
)

// InitPackage is Init for a contest on the problem package in a folder or an archive, which it copies to problem/.
// If the package has solutions that may be too slow but no time limit, it derives one from the accepted ones, as its format asks.
func InitPackage(ctx context.Context, dir, from string, options Options) (made, kept, notes []string, err error) {
	settings, err := contest.Load(dir)
	if err != nil {
		return nil, nil, nil, err
	} else if settings.Kind != "" && settings.Kind != contest.Package {
		return nil, nil, nil, fmt.Errorf("%s is already a %s contest; choose another folder for a package", dir, settings.Kind)
	}
	if err := copyPackage(ctx, from, dir); err != nil {
		return nil, nil, nil, err
	}
	options.Kind = contest.Package
	f, err := engine.LoadFolder(dir, options)
	if err != nil {
		return nil, nil, nil, err
	}
	var derived time.Duration
	if p, err := f.Settings.Problem(); err == nil && p.Limits.Time == 0 && !disk.Exists(f.Path(contest.FileName)) {
		if derived, err = deriveTimeLimit(ctx, f.Quiet(), p); err != nil {
			notes = append(notes, fmt.Sprintf("The package sets no time limit, and none could be derived: %v. Set limits.time in %s.", err, contest.FileName))
		} else if derived > 0 {
			notes = append(notes, fmt.Sprintf("The package sets no time limit; %v follows from its accepted submissions on this machine.", derived))
		}
	}
	made, kept, err = initWith(dir, contest.Package, func(rules *engine.HandoutRules) {
		if derived > 0 {
			rules.Limits.Time, rules.StatesTime = derived, true
		}
	})
	return made, kept, notes, err
}

// copyPackage gives the contest in dir a copy of a package. It leaves nothing behind if that cannot be judged.
func copyPackage(ctx context.Context, from, dir string) error {
	to := filepath.Join(dir, problem.Folder)
	if disk.Exists(to) {
		return fmt.Errorf("%s exists, and nothing is overwritten; to use it, run `mazejudge init --kind package`", to)
	}
	if !disk.Exists(dir) {
		defer os.Remove(dir) // if it stays empty
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	partial, err := os.MkdirTemp(dir, ".problem-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(partial)
	if err := entry.CopyPackage(ctx, from, partial); err != nil {
		return fmt.Errorf("%s: %w", from, err)
	}
	p, err := problem.Open(partial)
	if err == nil {
		err = p.Require(problem.Secret)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", from, err)
	}
	return os.Rename(partial, to)
}

// initExamplePackage is Init with a small package to edit. Its validator holds no secret, so a new contest shares that.
func initExamplePackage(dir string, isNew bool) (made, kept []string, err error) {
	out, err := disk.NewWriter(dir)
	if err != nil {
		return nil, nil, err
	}
	defer out.Close()
	for _, file := range kind.ExamplePackage() {
		out.Write(problem.Folder+"/", file, disk.Private)
	}
	if out.Err != nil {
		return nil, nil, out.Err
	}
	made, kept, err = initWith(dir, contest.Package, func(rules *engine.HandoutRules) { rules.ShareValidator = rules.ShareValidator || isNew })
	return append(out.Made, made...), kept, err
}

// deriveTimeLimit returns 0 for a package that has no use for one.
func deriveTimeLimit(ctx context.Context, f engine.Folder, p *problem.Problem) (time.Duration, error) {
	all, err := p.Submissions()
	mayBeSlow := func(s problem.Submission) bool {
		return slices.Contains([]string{"time_limit_exceeded", "partially_accepted", "brute_force", "rejected"}, s.Folder())
	}
	if err != nil || !slices.ContainsFunc(all, mayBeSlow) {
		return 0, err
	}
	languages := f.Settings.Languages()
	accepted := slices.DeleteFunc(all, func(s problem.Submission) bool {
		_, known := languages.Named(languageOf(s, languages))
		return s.Folder() != "accepted" || !known
	})
	trials, err := judgeSubmissions(ctx, f, accepted)
	slowest := -1.0
	for _, t := range trials {
		if s := t.Board.Standings[0]; s.Solved == len(s.Runs) {
			for _, run := range s.Runs {
				slowest = max(slowest, run.CPU)
			}
		}
	}
	if err == nil && slowest < 0 {
		err = errors.New("none of its accepted submissions passes here, and `mazejudge doctor` says why")
	}
	if err != nil {
		return 0, err
	}
	return p.TimeLimitFor(time.Duration(slowest * float64(time.Millisecond))), nil
}

// languageOf returns our name for a submission's language, or else the extension of a file.
func languageOf(s problem.Submission, languages contest.Languages) (name string) {
	if s.Language != "" {
		return s.Language
	}
	for _, f := range s.Files {
		if language, known := languages.ForFile(f.Name); known {
			return language.Name
		}
		name = path.Ext(f.Name)
	}
	return name
}

// judgeSubmissions runs some of a package's own submissions on its samples and its secret cases, and stores nothing.
func judgeSubmissions(ctx context.Context, f engine.Folder, submissions []problem.Submission) ([]Trial, error) {
	f = withoutCourse(f)
	f.Settings.Entries = nil
	t := trial{samples: f.NextRound(ctx, record.Round{}, nil)}
	samples := record.Round{Kind: t.samples.Kind}
	if err := f.LoadCases(engine.Samples, &t.samples, record.Round{}); err != nil || len(submissions) == 0 {
		return nil, err
	}
	if err := f.LoadCases(engine.Samples, &samples, record.Round{}); err != nil {
		return nil, err
	}
	for i := range samples.Mazes {
		samples.Mazes[i].Name = path.Join(problem.Sample, samples.Mazes[i].Name)
	}
	// Where scores depend on them, the samples are among the cases already.
	t.samples.Mazes = append(samples.Mazes, slices.DeleteFunc(t.samples.Mazes, func(m record.Case) bool { return strings.HasPrefix(m.Algorithm, problem.Sample) })...)

	dir, err := os.MkdirTemp("", "mazejudge-submissions-") // They have the package's constants filled in.
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	out, err := disk.NewWriter(dir)
	if err != nil {
		return nil, err
	}
	defer out.Close()
	if t.engine, err = engine.InMemory(f); err != nil {
		return nil, err
	}
	defer t.engine.Close()
	var names []string
	for i, s := range submissions {
		name := fmt.Sprint("submission", i)
		for _, file := range s.Files {
			out.Write(name+"/", file, disk.Private)
		}
		if f.Options.Main = s.Main; out.Err != nil {
			return nil, out.Err
		}
		added, err := t.addEntries(ctx, f, []string{filepath.Join(dir, name)})
		if err != nil {
			return nil, fmt.Errorf("%s/%s: %w", problem.Folder, s.Path, err)
		}
		names = append(names, added...)
	}
	return t.judge(ctx, t.samples, false, names...)
}

// examinePackage builds a package's validator, and holds each of its submissions to the verdict of its folder.
func examinePackage(ctx context.Context, f engine.Folder, tried []Finding) (findings []Finding, err error) {
	p, err := f.Settings.Problem()
	if err != nil {
		return nil, err
	}
	round := f.NextRound(ctx, record.Round{}, nil)
	if err := f.LoadCases(engine.Samples, &round, record.Round{}); err != nil { // As for the final ones, a broken validator would be an error.
		return nil, err
	}
	if err := f.BuildValidators(ctx, round); err != nil {
		return []Finding{{Name: "the validator", Problem: err.Error()}}, ctx.Err()
	}
	for _, v := range p.Validators {
		findings = append(findings, Finding{Name: v.Path, Works: true})
	}
	all, err := p.Submissions()
	if err != nil {
		return nil, err
	}
	var judged []problem.Submission
	var skipped []Finding
	for _, s := range all {
		switch language := languageOf(s, f.Settings.Languages()); {
		case !s.HasExpectation():
			skipped = append(skipped, Finding{Name: s.Path, Skipped: true, Problem: "its folder stands for no verdict"})
		case !slices.ContainsFunc(tried, func(l Finding) bool { return l.Works && l.Name == language }):
			skipped = append(skipped, Finding{Name: s.Path, Skipped: true, Problem: "its language, " + language + ", is not installed"})
		default:
			judged = append(judged, s)
		}
	}
	trials, err := judgeSubmissions(ctx, f, judged)
	for i, t := range trials {
		standing, finding := t.Board.Standings[0], Finding{Name: judged[i].Path, Works: true}
		var runs []problem.Run
		var results []problem.Result
		for m, run := range standing.Runs {
			runs = append(runs, problem.Run{Case: run.Maze, Verdict: run.Verdict, Message: run.Message})
			results = append(results, problem.Result{Group: t.Board.Mazes[m].Algorithm, Accepted: run.Score != nil})
			if run.Score != nil {
				results[m].Score = *run.Score
			}
		}
		var score *float64
		total, scored := p.Groups.Total(results)
		if scored {
			score = &total.Score
		}
		if err := cmp.Or(total.OutOfRange, p.Check(judged[i], runs, score)); err != nil {
			finding.Works, finding.Problem = false, err.Error()
		}
		findings = append(findings, finding)
	}
	return append(findings, skipped...), err
}
