package engine

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store/record"
)

// packageRound is NextRound for a package, whose limits come between those of the settings and those that are remembered.
func (f Folder) packageRound(remembered record.Limits) record.Round {
	chosen, defaults := f.Settings.Choices, contest.DefaultLimits()
	if p, err := f.Settings.Problem(); err == nil { // LoadCases reports an error.
		chosen = chosen.Or(contest.Choices{Limits: kind.PackageLimits(p)})
	}
	defaults.Memory = 1 << 30 // Packages that set no limit count on more than a maze needs.
	chosen = chosen.Or(contest.Choices{Limits: remembered}).Or(contest.Choices{Limits: defaults, Plan: record.Plan{Path: kind.SetPath(problem.Secret)}})
	if (chosen.Plan != record.Plan{Path: chosen.Plan.Path}) {
		f.Warn("the cases come from %s, so the settings for generated mazes have no effect", chosen.Plan.Path)
	}
	return record.Round{Kind: string(contest.Package), Plan: record.Plan{Path: chosen.Plan.Path}, Limits: chosen.Limits}
}

// BuildValidators builds the validators of a round's cases, if they have any, and says why it cannot.
func (f Folder) BuildValidators(ctx context.Context, r record.Round) error {
	parts := kind.ValidatorsOf(r)
	if parts == nil {
		return nil
	}
	p, err := f.Settings.Problem()
	if err != nil {
		return err
	}
	executor, err := f.Quiet().NewExecutor(r, nil)
	if err != nil {
		return err
	}
	defer executor.Close()
	for i, part := range parts {
		source, err := part.Read()
		if err == nil {
			err = executor.CheckValidator(ctx, f.Settings.Languages(), source)
		}
		if err != nil {
			return fmt.Errorf("%s/%s: %w", problem.Folder, p.Validators[i].Path, err)
		}
	}
	return nil
}

// checkNewValidator refuses one that does not build. What this machine lacks for it is no reason, since workers may have that.
func (f Folder) checkNewValidator(next, last record.Round) error {
	if slices.EqualFunc(kind.ValidatorsOf(next), kind.ValidatorsOf(last), func(a, b record.Part) bool { return a.Hash == b.Hash }) {
		return nil
	} else if err := f.BuildValidators(context.Background(), next); errors.Is(err, local.ErrBrokenValidator) {
		return err
	}
	return nil
}

// CheckUnchanged fails if the folder's package no longer has the cases of a round.
func (f Folder) CheckUnchanged(r record.Round) error {
	now := r
	same := func(a, b record.Case) bool {
		return a.Digest == b.Digest && a.Name == b.Name && a.Algorithm == b.Algorithm
	}
	if err := f.LoadCases(Final, &now, r); err != nil {
		return err
	} else if !slices.EqualFunc(now.Mazes, r.Mazes, same) {
		return fmt.Errorf("%s/ has changed since the entries were judged; undo that, or judge them again with `mazejudge run --update`", problem.Folder)
	}
	return nil
}

// servedPackage returns the handout of a package from the one that init wrote, if any, and a fresh one.
// What comes from the package is always fresh, so that the site shows today's statement and samples.
func servedPackage(own string, fresh []record.File, p *problem.Problem) ([]record.File, error) {
	if disk.IsEmpty(own) {
		return fresh, nil
	}
	statement, _, err := p.Statement()
	if err != nil {
		return nil, err
	}
	isPackages := func(f record.File) bool {
		top, _, _ := strings.Cut(f.Name, "/")
		return slices.Contains([]string{problem.Folder, problem.StatementFolder, "attachments", "include"}, top) || f.Name == "README.md" && statement != ""
	}
	written, err := readFiles(own)
	return append(slices.DeleteFunc(fresh, func(f record.File) bool { return !isPackages(f) }), slices.DeleteFunc(written, isPackages)...), err
}
