package main

import (
	"errors"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/judge"
)

func (s *session) tryCommand() *cli.Command {
	return &cli.Command{
		Name: "try", ArgsUsage: "ENTRY", Usage: "try an entry on sample mazes; stores nothing",
		Description: "The mazes are those in samples/, or else generated ones, and never the contest's own.\n" +
			"The exit status is 1 if the entry fails on any.\n\n" + examples(
			"mazejudge try starter",
			"mazejudge try solver.py --count 20 --seed 5",
			"mazejudge try /autograder/submission --format gradescope --out results.json"),
		Flags: s.judgingFlags(s.tableFormatFlag(render.Gradescope), s.outFlag(), s.algorithmFlag()),
		Action: s.withContest(func(c *cli.Context, contest *judge.Contest) error {
			trial, err := contest.Try(c.Context, c.Args().First())
			if err != nil {
				return err
			}
			// Gradescope would record the judge's failure as the student's score.
			if len(trial.Problems) == 0 || s.format != render.Gradescope {
				err = s.print(func(p *render.Printer) { p.Trial(trial) })
			}
			err = errors.Join(append(trial.Problems, err)...)
			if err == nil && trial.Board.Standings[0].Solved < len(trial.Board.Mazes) {
				return status(statusWrong)
			}
			return err
		}),
	}
}
