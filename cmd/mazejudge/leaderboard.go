package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/deliver"
	"github.com/mazejudge/mazejudge/judge/report"
)

func (s *session) leaderboardCommand() *cli.Command {
	var audience deliver.Audience
	return &cli.Command{
		Name: "leaderboard", Usage: "print the standings; runs nothing",
		Description: "The standings follow from the stored runs and today's scoring settings.\n\n" +
			examples("mazejudge leaderboard", "mazejudge leaderboard --public --format markdown"),
		Flags: append(s.resultFlags(s.tableFormatFlag()), audienceFlags(&audience)...),
		Action: s.withResults(func(_ *cli.Context, contest *judge.Contest) error {
			board, notes, err := audience.Leaderboard(contest)
			if err != nil {
				return err
			}
			defer s.tell(notes)
			return s.print(func(p *report.Printer) { p.Board(board) })
		}),
	}
}

// audienceFlags say whom results are for: the organiser, or with --public anyone.
func audienceFlags(a *deliver.Audience) []cli.Flag {
	return []cli.Flag{
		switchFlag("public", "show only what may be published", &a.Public),
		switchFlag("pseudonyms", "as --public, with random names that are kept in "+deliver.PseudonymsFile, &a.Pseudonyms),
	}
}
