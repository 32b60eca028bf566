package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/judge"
)

func (s *session) exportCommand() *cli.Command {
	var dir string
	return &cli.Command{
		Name: "export", Usage: "write the seed, mazes, sources and answers as plain files",
		Description: "The folder must be new or empty.\n\n" + examples("mazejudge export --out archive"),
		Flags:       []cli.Flag{s.dirFlag(), textFlag(s, "out", "the `DIR` to write", &dir)},
		Action: s.withContest(func(c *cli.Context, contest *judge.Contest) error {
			if dir == "" {
				return usageError(c, "--out DIR is missing")
			}
			if err := contest.Export(dir); err != nil {
				return err
			}
			return s.print(func(p *render.Printer) {
				p.Line("Exported the contest to %s. It holds the mazes and each entrant's work under their name, so keep it private.", dir)
			})
		}),
	}
}
