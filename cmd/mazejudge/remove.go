package main

import (
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
)

func (s *session) removeCommand() *cli.Command {
	var reason string
	return &cli.Command{
		Name: "remove", ArgsUsage: "ENTRY", Usage: "take an entry off the leaderboard",
		Description: "Its history stays, and it stays removed until run names it. ENTRY@N sets only that\n" +
			"version aside, so that an older one counts. --reason disqualifies the entry, whose\n" +
			"students then get the grade 0.\n\n" +
			examples("mazejudge remove bfs", "mazejudge remove bfs@2", `mazejudge remove bfs --reason "copied"`),
		Flags: []cli.Flag{s.dirFlag(), textFlag(s, "reason", "the `TEXT` that says why it is disqualified, to staff, and on a live site to the entrant", &reason)},
		Action: s.withContest(func(c *cli.Context, contest *judge.Contest) error {
			reason = strings.Join(strings.Fields(reason), " ")
			if c.IsSet("reason") && reason == "" {
				return usageError(c, `--reason needs some text, such as --reason "copied"`)
			}
			removed, err := contest.Disqualify(c.Args().First(), reason)
			if err != nil {
				return err
			}
			verb := "Removed"
			if reason != "" {
				verb = "Disqualified"
			}
			return s.say("%s %s. Its history stays, and `mazejudge run %s` brings it back.", verb, removed, shellWord(removed))
		}),
	}
}
