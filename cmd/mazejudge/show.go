package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score"
)

func (s *session) showCommand() *cli.Command {
	var private bool
	return &cli.Command{
		Name: "show", ArgsUsage: "ENTRY [MAZE]", Usage: "explain why an entry stands where it does",
		Description: "Shows points, verdicts and compiler output. With a MAZE it draws the entry's answer\n" +
			"against the optimum, and shows what the entry printed. ENTRY@N picks a version.\n\n" +
			examples("mazejudge show bfs", "mazejudge show bfs@1 02", "mazejudge show bfs 02 --out path.svg"),
		Flags: s.resultFlags(s.tableFormatFlag(report.SVG, report.PNG), s.outFlag(),
			switchFlag("private", "show only what the entrant may see, as feedback does", &private)),
		Action: s.withResults(func(c *cli.Context, contest *judge.Contest) error {
			if s.format.IsPicture() && c.NArg() == 1 {
				return usageError(c, "a picture shows one run, so name its maze too, as in `mazejudge show %s 01`", shellWord(c.Args().First()))
			}
			show := contest.Explain
			if private {
				show = contest.ExplainPrivate
			}
			entry, err := show(c.Args().First())
			if err != nil {
				return err
			}
			defer s.warn(entry.Warnings...)
			if !private {
				defer s.explainConvention(entry.Kind.Spec, entry.Standing)
			}
			if c.NArg() == 1 {
				return s.print(func(p *report.Printer) { p.EntryReport(entry, contest.Output) })
			}
			if entry.Hidden {
				return errors.New("the mazes are hidden from entrants while anyone's work can still count; leave out --private to see one yourself")
			}
			if slices.Contains(entry.Void, c.Args().Get(1)) {
				return fmt.Errorf("maze %s has the weight 0 in contest.toml, so it does not count; give it a higher one to see its runs", c.Args().Get(1))
			}
			position, err := findMaze(entry.Mazes, c.Args().Get(1))
			if err != nil {
				return err
			}
			return s.print(func(p *report.Printer) { p.Run(entry, position, contest.Output) })
		}),
	}
}

// findMaze takes a maze's name, also with an extension or without its leading zeros.
func findMaze(mazes []score.Maze, name string) (int, error) {
	short := func(name string) string { return strings.TrimLeft(strings.TrimSuffix(name, ".txt"), "0") }
	i := slices.IndexFunc(mazes, func(m score.Maze) bool { return m.Name == name })
	if i < 0 {
		i = slices.IndexFunc(mazes, func(m score.Maze) bool { return short(m.Name) == short(name) })
	}
	if i >= 0 {
		return i, nil
	}
	return 0, fmt.Errorf("no maze is named %q; the first is %s and the last %s", name, mazes[0].Name, mazes[len(mazes)-1].Name)
}
