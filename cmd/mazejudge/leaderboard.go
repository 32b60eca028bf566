package main

import (
	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/standings"
)

func (s *session) leaderboardCommand() *cli.Command {
	var public bool
	return &cli.Command{
		Name: "leaderboard", Usage: "print the standings; runs nothing",
		Description: "The standings follow from the stored runs and today's scoring settings.\n\n" +
			examples("mazejudge leaderboard", "mazejudge leaderboard --public --format markdown"),
		Flags: s.resultFlags(s.tableFormatFlag(), switchFlag("public", "leave out what depends on the roster", &public)),
		Action: func(c *cli.Context) error {
			if err := wantArguments(c, 0, 0); err != nil {
				return err
			}
			return s.withContest(func(contest *judge.Contest) error {
				board, err := leaderboard(contest, public)
				if err != nil {
					return err
				}
				defer s.warn(board.Warnings)
				return s.print(func(p *render.Printer) { p.Board(board) })
			})
		},
	}
}

func leaderboard(contest *judge.Contest, public bool) (standings.Board, error) {
	if public {
		return contest.PublicLeaderboard()
	}
	return contest.Leaderboard()
}
