package main

import (
	"errors"
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render/page"
	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/standings"
)

func (s *session) reportCommand() *cli.Command {
	var report page.Report
	return &cli.Command{
		Name: "report", Usage: "write the contest as one HTML page",
		Description: "The page needs no network. It has the leaderboard, a picture or replay of every run,\n" +
			"and the newest benchmarks.\n\n" +
			examples("mazejudge report --out results.html", "mazejudge report --public --out index.html"),
		Flags: s.resultFlags(textFlag(s, "out", "the `FILE` to write", &s.out),
			switchFlag("public", "leave out mazes, paths, entries' output and what depends on the roster", &report.Public)),
		Action: func(c *cli.Context) error {
			if s.out == "" {
				return usageError(c, "--out FILE is missing")
			}
			if err := wantArguments(c, 0, 0); err != nil {
				return err
			}
			return s.withContest(func(contest *judge.Contest) (err error) {
				if report.Benches, err = contest.Benches(); err != nil {
					return err
				}
				report.Board, err = leaderboard(contest, report.Public)
				if errors.Is(err, judge.ErrNoResults) && len(report.Benches) > 0 {
					report.Board = standings.Board{Kind: report.Benches[0].Kind, Complete: true}
				} else if err != nil {
					return err
				}
				report.Output = contest.Output
				s.warn(report.Board.Warnings)
				return s.write(func(w io.Writer) error { return page.Write(w, report) })
			})
		},
	}
}
