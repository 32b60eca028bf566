package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/cmd/mazejudge/internal/render"
	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func (s *session) benchCommand() *cli.Command {
	request := judge.BenchRequest{Warmup: 1}
	var stored bool
	return &cli.Command{
		Name: "bench", ArgsUsage: "[ENTRY...]", Usage: "time entries against each other",
		Description: "Runs are interleaved, one at a time, and every answer is validated. Entries that cannot\n" +
			"be told apart share a rank. An entry is also timed against its previous version.\n\n" + examples(
			"mazejudge bench",
			"mazejudge bench bfs.c astar.c --sizes 101,301,1001",
			"mazejudge bench --algorithm all --sizes 301",
			"mazejudge bench --stored --format benchstat"),
		Flags: s.judgingFlags(
			valueFlag(s, "sizes", "a `LIST` of sizes, such as 25,75,301 or 21x39, to fit each entry's growth", &request.Sizes, parseSizes),
			valueFlag(s, "algorithm", "a `LIST` of families, or all, to break the results down by", &request.Algorithms, parseAlgorithms),
			valueFlag(s, "repeat", "the `NUMBER` of samples (default: 15, or more for many entries)", &request.Repeat, between(1, 10_000)),
			valueFlag(s, "warmup", "the `NUMBER` of untimed runs before them (default: 1)", &request.Warmup, between(0, 10_000)),
			switchFlag("stored", "print the newest stored benchmark, and run nothing", &stored),
			s.tableFormatFlag(render.Benchstat), s.outFlag()),
		Action: s.withContest(func(c *cli.Context, contest *judge.Contest) error {
			request.Entries = c.Args().Slice()
			var bench standings.Bench
			var err error
			if stored {
				bench, err = newestBench(contest)
			} else {
				bench, err = contest.Bench(c.Context, request)
			}
			if err != nil && !errors.Is(err, judge.ErrJudge) {
				return err
			}
			err = cmp.Or(s.print(func(p *render.Printer) { p.Bench(bench) }), err)
			s.warn(bench.Warnings...)
			for _, e := range bench.Entries {
				for _, warning := range e.Warnings {
					s.warn(e.Entry + ": " + warning)
				}
			}
			return err
		}),
	}
}

func newestBench(contest *judge.Contest) (standings.Bench, error) {
	benches, err := contest.Benches()
	if len(benches) == 0 {
		return standings.Bench{}, cmp.Or(err, errors.New("no benchmark is stored yet; leave out --stored to take one"))
	}
	return slices.MaxFunc(benches, func(a, b standings.Bench) int { return a.Started.Compare(b.Started) }), nil
}

func parseSizes(list string) ([]judge.Size, error) {
	var sizes []judge.Size
	side := between(1, maze.MaxSide)
	for item := range strings.SplitSeq(list, ",") {
		rows, cols, hasCols := strings.Cut(strings.ToLower(strings.TrimSpace(item)), "x")
		if !hasCols {
			cols = rows
		}
		r, errRows := side(rows)
		c, errCols := side(cols)
		if err := cmp.Or(errRows, errCols); err != nil {
			return nil, fmt.Errorf("%w; a list looks like 25,75,301", err)
		}
		sizes = append(sizes, judge.Size{Rows: r, Cols: c})
	}
	return sizes, nil
}

func parseAlgorithms(list string) ([]generator.Algorithm, error) {
	if list == "all" {
		return generator.Algorithms(maze.Potm), nil
	}
	var algorithms []generator.Algorithm
	for item := range strings.SplitSeq(list, ",") {
		algorithm, err := generator.ParseAlgorithm(strings.TrimSpace(item))
		if err != nil {
			return nil, err
		}
		if !slices.Contains(algorithms, algorithm) {
			algorithms = append(algorithms, algorithm)
		}
	}
	return algorithms, nil
}
