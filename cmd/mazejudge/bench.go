package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/judge/execute/kind"

	"github.com/urfave/cli/v2"

	"github.com/mazejudge/mazejudge/generator"
	"github.com/mazejudge/mazejudge/judge"
	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/validator/maze"
)

func (s *session) benchCommand() *cli.Command {
	request := judge.BenchRequest{Warmup: 1}
	var stored bool
	var failAbove *float64
	return &cli.Command{
		Name: "bench", ArgsUsage: "[ENTRY...]", Usage: "time entries against each other",
		Description: "Runs are interleaved, one at a time, and every answer is validated. Entries that cannot\n" +
			"be told apart share a rank. An entry is also timed against its previous version.\n" +
			"With --against, the exit status is 1 if ENTRY fails a maze or is shown to be too slow,\n" +
			"and there is a warning if its answers are worse.\n\n" + examples(
			"mazejudge bench",
			"mazejudge bench bfs.c astar.c --sizes 101,301,1001",
			"mazejudge bench --algorithm all --sizes 301",
			"mazejudge bench bfs.c --against old/bfs.c --fail-above 10%",
			"mazejudge bench --stored --format benchstat"),
		Flags: s.judgingFlags(
			valueFlag(s, "sizes", "a `LIST` of sizes, such as 25,75,301 or 21x39, to fit each entry's growth", &request.Sizes, parseSizes),
			valueFlag(s, "algorithm", "a `LIST` of families, or all, to break the results down by", &request.Algorithms, parseAlgorithms),
			valueFlag(s, "repeat", "the `NUMBER` of samples (default: 15, or more for many entries)", &request.Repeat, between(1, 10_000)),
			valueFlag(s, "warmup", "the `NUMBER` of untimed runs before them (default: 1)", &request.Warmup, between(0, 10_000)),
			textFlag(s, "against", "test one entry against a `BASELINE`: a path, or a stored ENTRY@N", &request.Against),
			valueFlag(s, "fail-above", "the `SLOWDOWN` that --against allows, such as 10% (default: 5%)", &failAbove, optional(parsePercent)),
			valueFlag(s, "budget", "the `TIME` after which --against stops sampling (default: 60s)", &request.Budget, contest.ParseTime),
			switchFlag("stored", "print the newest stored benchmark, and run nothing", &stored),
			s.mainFlag(), s.tableFormatFlag(report.Benchstat), s.outFlag()),
		Action: s.withContest(func(c *cli.Context, contest *judge.Contest) error {
			request.Entries, request.FailAbove = c.Args().Slice(), *cmp.Or(failAbove, new(0.05))
			switch {
			case request.Against == "" && (failAbove != nil || request.Budget != 0):
				return usageError(c, "--fail-above and --budget need --against BASELINE")
			case request.Against != "" && stored:
				return usageError(c, "--against times both entries now; leave out --stored")
			}
			var bench score.Bench
			var err error
			if stored {
				bench, err = newestBench(contest)
			} else {
				bench, err = contest.Bench(c.Context, request)
			}
			if err != nil && !errors.Is(err, judge.ErrJudge) {
				return err
			}
			err = cmp.Or(s.print(func(p *report.Printer) { p.Bench(bench) }), err)
			s.warn(bench.Warnings...)
			for _, e := range bench.Entries {
				for _, warning := range e.Warnings {
					s.warn(e.Entry + ": " + warning)
				}
			}
			if c := bench.Comparison; c != nil && c.SeemsWorse() {
				s.warn(fmt.Sprintf("the answers of %s are %s worse than the baseline's on these mazes; this gate tests only time, and `mazejudge try NEW --against OLD` tests answers",
					c.Entry, score.Percent(*c.Ratio-1)))
			}
			return s.gateStatus(bench.Gate, err)
		}),
	}
}

// gateStatus turns a gate's result into an exit status. An entry is failed only for what was shown.
func (s *session) gateStatus(gate *score.Gate, err error) error {
	switch {
	case err != nil || gate == nil || gate.Result == score.GatePassed:
		return err
	case gate.Result == score.GateUndecided:
		s.warn(gate.Message)
		return nil
	}
	s.notify(gate.Message)
	return status(statusWrong)
}

// parsePercent insists on the sign, since a bare 0.5 could mean a half or half a percent.
func parsePercent(text string) (float64, error) {
	number, isPercent := strings.CutSuffix(text, "%")
	percent, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if !isPercent || err != nil || !(percent >= 0 && percent <= 1e6) {
		return 0, fmt.Errorf("%q is not a percentage, such as 10%%", text)
	}
	return percent / 100, nil
}

func newestBench(contest *judge.Contest) (score.Bench, error) {
	benches, err := contest.Benches()
	if len(benches) == 0 {
		return score.Bench{}, cmp.Or(err, errors.New("no benchmark is stored yet; leave out --stored to time the entries now"))
	}
	return slices.MaxFunc(benches, func(a, b score.Bench) int { return a.Started.Compare(b.Started) }), nil
}

func parseSizes(list string) ([]kind.Size, error) {
	var sizes []kind.Size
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
		sizes = append(sizes, kind.Size{Rows: r, Cols: c})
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
