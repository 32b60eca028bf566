package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/report/page"
	"github.com/mazejudge/mazejudge/judge/score"
)

func (s *session) seasonCommand() *cli.Command {
	var public bool
	return &cli.Command{
		Name: "season", ArgsUsage: "DIR...", Usage: "add up the standings of several contests; runs nothing",
		Description: "Of the N entries that a contest ranks, the first earns N points and the last 1.\n" +
			"One that solves no maze earns none. Entries are matched by name.\n" +
			"A site's folder stands for those of its contests that are published.\n\n" +
			examples("mazejudge season march april may", "mazejudge season 1993/* --public --format markdown", "mazejudge season site --public --out season.html"),
		Flags: []cli.Flag{s.tableFormatFlag(report.HTML), s.outFlag(), switchFlag("public", "count only what may be published", &public)},
		Action: func(c *cli.Context) error {
			collectEarly()
			name, dirs, err := s.seasonFolders(c.Args().Slice())
			if err != nil {
				return err
			}
			var boards []score.Board
			for i, dir := range dirs {
				if slices.ContainsFunc(dirs[:i], func(other string) bool { return sameFile(dir, other) }) {
					return usageError(c, "%s is named twice; name each contest once", dir)
				}
				board, err := s.seasonBoard(dir, public)
				if err != nil {
					return fmt.Errorf("%s: %w", dir, err)
				}
				if slices.ContainsFunc(boards, func(b score.Board) bool { return b.Name == board.Name }) {
					board.Name = fmt.Sprintf("%s (%d)", board.Name, i+1)
				}
				boards = append(boards, board)
			}
			if public && slices.ContainsFunc(boards, func(b score.Board) bool { return b.HasPoints }) {
				s.warn("these names and results are students' records, which you may need their consent to publish")
			}
			season := score.SumSeason(boards)
			defer s.warn(season.Warnings...)
			if s.format == report.HTML {
				return s.write(func(w io.Writer) error { return page.WriteSeason(w, name, season) })
			}
			return s.print(func(p *report.Printer) { p.Season(season) })
		},
	}
}

// seasonFolders puts the published contests of a site in its place. The name is that of a site that is given alone.
func (s *session) seasonFolders(given []string) (name string, dirs []string, err error) {
	for _, dir := range given {
		if !contest.IsSite(dir) {
			dirs = append(dirs, dir)
			continue
		} else if sameFile(s.out, filepath.Join(dir, contest.SiteFileName)) || sameFile(s.out, filepath.Join(dir, contest.DatabaseName)) {
			return "", nil, fmt.Errorf("--out %s would overwrite a part of the site; choose another name", s.out)
		}
		site, err := contest.LoadSite(dir)
		if err != nil {
			return "", nil, err
		} else if len(given) == 1 {
			name = site.Name
		}
		counted, leftOut, err := judge.SeasonOf(dir)
		if s.warn(leftOut...); err != nil {
			return "", nil, err
		} else if counted == nil {
			return "", nil, fmt.Errorf("no contest of %s is published yet; to add up others, name their folders", dir)
		}
		dirs = append(dirs, counted...)
	}
	return name, dirs, nil
}

// seasonBoard returns the leaderboard of the contest in dir. One without a name is named for its folder.
func (s *session) seasonBoard(dir string, public bool) (board score.Board, err error) {
	contest, err := judge.Open(dir, s.judgeOptions())
	if err != nil {
		return board, err
	}
	defer contest.Close()
	if err := s.checkOut(contest, dir); err != nil {
		return board, err
	}
	read := contest.Leaderboard
	if public {
		read = contest.PublicLeaderboard
	}
	board, err = read()
	if errors.Is(err, judge.ErrNoResults) {
		return board, errors.New("nothing has been judged there yet; leave it out, or judge it with `mazejudge run --dir " + shellWord(dir) + "`")
	}
	if err != nil {
		return board, err
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return board, err
	}
	board.Name = cmp.Or(board.Name, filepath.Base(absolute))
	return contest.UnderPresentNames(board)
}
