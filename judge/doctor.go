package judge

import (
	"context"
	"os"
	"slices"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Diagnosis says what works on this machine.
type Diagnosis struct {
	Database  Finding   `json:"database"`
	Isolation []Finding `json:"isolation"` // strongest first
	Level     string    `json:"level"`     // the one at which the languages were tried
	Languages []Finding `json:"languages"`
	Package   []Finding `json:"package,omitempty"` // of a package contest: its validator, and its own submissions
}

// PackageFails reports whether the validator does not build, or a submission did not get the verdict of its folder.
func (d Diagnosis) PackageFails() bool {
	return slices.ContainsFunc(d.Package, func(f Finding) bool { return !f.Works && !f.Skipped })
}

// A Finding is the result of trying one thing.
type Finding struct {
	Name    string   `json:"name"`
	Works   bool     `json:"works"`
	Problem string   `json:"problem,omitempty"` // why not, and what to do
	Gaps    []string `json:"gaps,omitempty"`    // promises that this kernel cannot keep
	Skipped bool     `json:"skipped,omitempty"` // it was not tried, for the reason in Problem
}

func findingOf(f local.Finding) Finding {
	return Finding{Name: f.Name, Works: f.Works, Problem: f.Problem, Gaps: f.Gaps}
}

// Doctor really tries the database, each level of isolation and each language
// of the contest in dir, and its package if it has one. It changes nothing there, and needs no contest.
func Doctor(ctx context.Context, dir string, options Options) (d Diagnosis, err error) {
	if contest.IsSite(dir) { // The machine is then tried as for no contest.
		if dir, err = os.MkdirTemp("", "mazejudge-doctor-"); err != nil {
			return d, err
		}
		defer os.Remove(dir)
	}
	f, err := engine.LoadFolder(dir, options)
	if err != nil {
		return d, err
	}
	db, err := store.OpenMemory()
	if err == nil {
		db.Close()
	}
	d.Database = findingOf(local.NewFinding("database", err))
	for _, level := range local.TryLevels() {
		d.Isolation = append(d.Isolation, findingOf(level))
		if level.Works && f.Options.Isolation == "" {
			f.Options.Isolation = level.Name // even none will do: only the judge's own samples run
		}
	}

	executor, err := f.NewExecutor(record.Round{Limits: contest.BuildLimits()}, nil)
	if err != nil {
		return d, err
	}
	defer executor.Close()
	d.Level = executor.Isolation()
	var extra []contest.Language
	for _, k := range kind.All() {
		extra = append(extra, k.Languages...)
	}
	languages := f.Settings.Languages(extra...)
	findings, err := executor.TryLanguages(ctx, languages, f.Progress("trying", len(languages)))
	for _, finding := range findings {
		d.Languages = append(d.Languages, findingOf(finding))
	}
	if err == nil && f.NextRound(ctx, record.Round{}, nil).Kind == string(contest.Package) {
		f.Options.Isolation = options.Isolation // A package's programs are not the judge's own.
		d.Package, err = examinePackage(ctx, f, d.Languages)
	}
	return d, err
}
