package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/deliver"
	"github.com/mazejudge/mazejudge/judge/live"
)

func (s *session) exportCommand() *cli.Command {
	var dir string
	return &cli.Command{
		Name: "export", Usage: "write the settings, standings, mazes, sources, answers and event feed to a folder",
		Description: "The folder must be new or empty.\n\n" + examples("mazejudge export --out archive"),
		Flags:       []cli.Flag{s.dirFlag(), textFlag(s, "out", "the `DIR` to write", &dir)},
		Action: func(c *cli.Context) error {
			if dir == "" {
				return usageError(c, "--out DIR is missing; add a new folder such as --out archive")
			}
			// One after the other, since a process may not have the database open twice.
			feed, err := live.ReadArchive(s.contestDir(), live.Options{Options: s.options})
			if err != nil {
				return err
			}
			return s.withContest(func(c *cli.Context, contest *judge.Contest) error {
				export := deliver.NewExport(contest, feed)
				if err := export.Save(c.Context, dir); err != nil {
					return err
				}
				s.tell(export.Notes)
				return s.say("Exported the contest to %s. It holds the mazes and each entrant's work under their name, so keep it private.", dir)
			})(c)
		},
	}
}
