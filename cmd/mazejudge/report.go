package main

import (
	"io"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/deliver"
	"github.com/mazejudge/mazejudge/judge/report"
)

func (s *session) reportCommand() *cli.Command {
	var audience deliver.Audience
	return &cli.Command{
		Name: "report", Usage: "write the contest as one HTML page",
		Description: "The page needs no network. It has the leaderboard, a picture or replay of every run,\n" +
			"and the newest benchmarks.\n\n" +
			examples("mazejudge report --out results.html", "mazejudge report --public --out index.html"),
		Flags: append(s.resultFlags(textFlag(s, "out", "the `FILE` to write", &s.out), s.formatFlag(report.HTML)), audienceFlags(&audience)...),
		Action: s.withResults(func(c *cli.Context, contest *judge.Contest) error {
			if s.out == "" {
				return usageError(c, "--out FILE is missing; add one such as --out results.html")
			}
			file, runs, err := audience.Report(contest)
			if err != nil {
				return err
			}
			s.tell(file.Notes)
			if runs > 1_000_000 {
				limitGarbage(15) // The page is held too, until it is whole.
			}
			return s.write(func(w io.Writer) error { return file.Write(c.Context, w) })
		}),
	}
}
