package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/judge"
)

func (s *session) removeCommand() *cli.Command {
	return &cli.Command{
		Name: "remove", ArgsUsage: "ENTRY", Usage: "take an entry off the leaderboard",
		Description: "Its history stays, and it stays removed until run names it. ENTRY@N sets only that\n" +
			"version aside, so that an older one counts.\n\n" +
			examples("mazejudge remove bfs", "mazejudge remove bfs@2"),
		Flags: []cli.Flag{s.dirFlag()},
		Action: s.withContest(func(c *cli.Context, contest *judge.Contest) error {
			removed, err := contest.Remove(c.Args().First())
			if err != nil {
				return err
			}
			return s.print(func(p *render.Printer) {
				p.Line("Removed %s. Its history stays, and `mazejudge run %s` brings it back.", removed, shellWord(removed))
			})
		}),
	}
}
