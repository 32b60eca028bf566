package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score"
)

func (s *session) runCommand() *cli.Command {
	var request judge.Request
	return &cli.Command{
		Name: "run", ArgsUsage: "[ENTRY...]", Usage: "judge solver programs, and print the leaderboard",
		Description: "An ENTRY is one program: a source file, a folder or an archive, as PATH or NAME=PATH, or\n" +
			"else a stored NAME or NAME@N. With none, the entries are those in entries/. The mazes are\n" +
			"those in mazes/, or else generated ones. The file mazejudge.db keeps the entries, results,\n" +
			"kind, mazes and limits, so the next run judges only what is new.\n\n" + examples(
			"mazejudge run solvers/*",
			"mazejudge run --entries submissions.zip",
			"mazejudge run bfs.c golf=other/bfs.c --seed 7",
			"mazejudge run --time-limit 2s --rejudge",
			"mazejudge run --answers from-cluster/ fortran"),
		Flags: s.judgingFlags(
			textFlag(s, "entries", "a `PATH` to a folder or zip of entries", &request.From),
			textFlag(s, "answers", "a `DIR` of answers made elsewhere, to store under the name given as ENTRY", &request.Answers),
			switchFlag("rejudge", "judge again, with changed mazes or limits if need be, and show what changed", &request.Rejudge),
			switchFlag("update", "adopt changed mazes, and run only what has no result on them", &request.Update),
			switchFlag("keep-time", "take each ENTRY=PATH as your correction, which is only as late as the student's work", &request.KeepTime),
			switchFlag("forget", "take mazes and limits from their defaults, not from the last run", &request.Forget),
			s.cacheSizeFlag(), s.mainFlag(), s.tableFormatFlag(), s.rosterFlag(), s.algorithmFlag()),
		Action: s.withContest(func(c *cli.Context, contest *judge.Contest) error {
			request.Entries = c.Args().Slice()
			outcome, err := contest.Run(c.Context, request)
			if errors.Is(err, judge.ErrNoEntries) {
				s.notify(err.Error() + ".\n" + s.nextSteps())
				return nil
			}
			if err != nil {
				return err
			}
			for _, l := range outcome.Lowered {
				outcome.Warnings = append(outcome.Warnings, fmt.Sprintf("%s: new work lowered the %s from %s to %s; `mazejudge remove ENTRY@N` sets version N aside, and `mazejudge show ENTRY` lists the versions", l.Entry, l.What, l.Before, l.After))
			}
			if outcome.Judged > 0 && !s.isUnderWay(outcome.Board) {
				defer s.pointToFailure(outcome.Board)
				defer s.explainConvention(outcome.Kind.Spec, outcome.Standings...)
			}
			defer s.warn(outcome.Warnings...)
			err = s.print(func(p *report.Printer) { p.Outcome(outcome) })
			return errors.Join(append(outcome.Problems, err)...)
		}),
	}
}

// pointToFailure says how to see why an entry failed, if one did.
func (s *session) pointToFailure(board score.Board) {
	if i := slices.IndexFunc(board.Standings, func(s score.Standing) bool { return s.Solved < len(board.Mazes) }); i >= 0 {
		s.notify(fmt.Sprintf("to see why an entry failed, type for example: mazejudge show%s %s", s.dirOption(), shellWord(board.Standings[i].Entry)))
	}
}

// isUnderWay reports whether the organiser has set the contest up and seen it work, so that a failure is the entrant's.
func (s *session) isUnderWay(board score.Board) bool {
	_, err := os.Stat(filepath.Join(s.contestDir(), contest.FileName))
	return err == nil && slices.ContainsFunc(board.Standings, func(s score.Standing) bool { return s.Solved > 0 })
}
