package main

import (
	"io"
	"math"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/report/page"
)

func (s *session) similarCommand() *cli.Command {
	top := 20
	var pastTerms []string
	return &cli.Command{
		Name: "similar", Usage: "rank pairs of entries by how alike they are; runs nothing",
		Description: "It compares code, whatever its names, comments, layout and order, and needless detours.\n" +
			"The starter counts for nothing, and the solution that init writes is always compared.\n" +
			"A score is evidence, never a verdict.\n\n" +
			examples("mazejudge similar", "mazejudge similar --against ../autumn --out pairs.html"),
		Flags: []cli.Flag{
			s.dirFlag(), s.tableFormatFlag(report.HTML), s.outFlag(),
			valueFlag(s, "top", "the `NUMBER` of pairs to list, or 0 for all (default: 20)", &top, between(0, math.MaxInt32)),
			valueFlag(s, "against", "a past term's `DIR`: a contest, an export, or a folder or zip of entries; may be repeated", &pastTerms,
				func(path string) ([]string, error) {
					path, err := nonEmpty(path)
					return append(pastTerms, path), err
				}),
		},
		Action: s.withContest(func(c *cli.Context, contest *judge.Contest) error {
			limitGarbage(20) // What stays in memory is large, and has few pointers to follow.
			comparison, err := contest.Similar(c.Context, pastTerms...)
			if err != nil {
				return err
			}
			defer s.warn(comparison.Warnings...)
			if s.format == report.HTML {
				return s.write(func(w io.Writer) error { return page.WriteSimilar(w, comparison, top) })
			}
			return s.print(func(p *report.Printer) { p.Similar(comparison, top) })
		}),
	}
}
