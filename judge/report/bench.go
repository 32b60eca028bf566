package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// Bench writes a benchmark: each case, each family, and last the ranks.
func (p *Printer) Bench(b score.Bench) {
	switch {
	case p.json(b):
	case p.format == Benchstat:
		p.benchstat(b)
	case p.format == CSV:
		p.table(benchData(b))
	default:
		p.Line("%s benchmark on %s, isolation %s", b.Kind, b.Machine, b.Isolation)
		for _, t := range []*Table{benchCases(b), benchFamilies(b), benchRanks(b)} {
			if t.rows > 0 {
				p.Line("")
				p.table(t)
			}
		}
		p.Line("")
		p.Line("Times are CPU time. Entries that cannot be told apart share a rank.")
		if b.Ladder {
			p.Line("Time grows as the number of cells to the power of the exponent, net of start-up.")
		}
		if b.Comparison != nil {
			p.Line("")
			p.Line("Answers: %s.", b.Comparison.Message)
			p.difference(b.Kind, *b.Comparison)
		}
		if b.Gate != nil {
			p.Line("")
			p.Line("Gate %s: %s.", b.Gate.Result, b.Gate.Message)
		}
	}
}

func benchCases(b score.Bench) *Table {
	measure := b.Kind.Measure
	t := new(Table).left("Entry", "Maze").right("Median ms", "95% interval", "Memory", capitalise(measure.Name), "Best trip", capitalise(measure.Optimum)).left(" ") // A failure needs no heading.
	for _, e := range b.Entries {
		for _, c := range e.Cases {
			interval := when(c.Low != nil && c.High != nil, decimal(c.Low, 2)+" to "+decimal(c.High, 2))
			failure := when(c.Verdict != record.Accepted, fmt.Sprintf("%s: %s", c.Verdict, c.Message))
			figure, optimum := c.Metrics()
			t.add(e.Entry, c.Maze, decimal(c.Median, 2), interval, memory(c.Memory), points(figure), points(c.Comparable), best(optimum, c.Optimal != nil), failure)
		}
	}
	if b.Kind.HasOptimum() || b.Kind.Opaque {
		t.columns = slices.Delete(t.columns, 6, 7)
	}
	return t.fitted(b.Kind)
}

func benchFamilies(b score.Bench) *Table {
	t := new(Table).left("Ratio by family")
	for _, e := range b.Entries {
		row := []string{e.Entry}
		for _, f := range e.Families {
			if t.rows == 0 {
				t.right(f.Algorithm)
			}
			row = append(row, decimal(&f.Ratio, 2)+when(f.Exponent != nil, " (n^"+decimal(f.Exponent, 2)+")"))
		}
		if len(row) > 1 {
			t.add(row...)
		}
	}
	return t
}

func benchRanks(b score.Bench) *Table {
	compared := slices.ContainsFunc(b.Entries, func(e score.BenchEntry) bool { return e.Previous != nil })
	t := new(Table).right("Rank").left("Entry").right("Ratio", "Path / optimum", "Start-up ms")
	if b.Ladder {
		t.right("Exponent")
	}
	if compared {
		t.left("Against its previous version")
	}
	for _, e := range b.Entries {
		row := []string{cmp.Or(number(e.Rank), "-"), e.Entry, decimal(e.Ratio, 2), decimal(e.Path, 2), decimal(e.StartUp, 2)}
		if b.Ladder {
			row = append(row, cmp.Or(decimal(e.Exponent, 2), "?"))
		}
		if compared {
			row = append(row, describePrevious(e.Previous))
		}
		t.add(row...)
	}
	return t
}

func describePrevious(previous *score.Previous) string {
	switch {
	case previous == nil:
		return ""
	case !previous.Different:
		return fmt.Sprintf("cannot be told from version %d", previous.Version)
	case previous.Ratio < 1:
		return fmt.Sprintf("faster: %.2f times the time of version %d", previous.Ratio, previous.Version)
	}
	return fmt.Sprintf("slower: %.2f times the time of version %d", previous.Ratio, previous.Version)
}

func benchData(b score.Bench) *Table {
	t := new(Table).left("rank", "entry", "version", "ratio", "exponent", "maze", "algorithm", "cells", "verdict", "samples",
		"median_ms", "low_ms", "high_ms", "memory_kib", "length", "optimal", "machine", "path_ratio", "score", "best_trip", cmp.Or(when(b.Kind.Measure.Costs, "optimal_cost"), "optimal_trip"))
	for _, e := range b.Entries {
		for _, c := range e.Cases {
			if c.Costs != nil && c.Solvable {
				c.BestScore = *c.OptimalCost
			}
			t.add(number(e.Rank), e.Entry, strconv.Itoa(e.Version), decimal(e.Ratio, 3), decimal(e.Exponent, 3), c.Maze, c.Algorithm,
				strconv.Itoa(c.Cells), string(c.Verdict), strconv.Itoa(c.Samples), decimal(c.Median, 3), decimal(c.Low, 3), decimal(c.High, 3),
				number(&c.Memory), number(c.Length), number(c.Optimal), b.Machine, decimal(e.Path, 3), points(c.Score), points(c.Comparable),
				when(c.BestScore > 0, points(&c.BestScore)))
		}
	}
	return t
}

// benchstat writes every sample in Go's benchmark format. `benchstat -col /entry` compares the entries.
func (p *Printer) benchstat(b score.Bench) {
	fmt.Fprintf(p.w, "kind: %s\nmachine: %s\nisolation: %s\n", b.Kind, plain(b.Machine), b.Isolation)
	for _, e := range b.Entries {
		for _, c := range e.Cases {
			for _, ms := range c.Times {
				fmt.Fprintf(p.w, "BenchmarkSolve/maze=%s/entry=%s-1 1 %.0f ns/op %d peak-B\n", benchName(c.Maze), benchName(e.Entry), ms*1e6, c.Memory*1024)
			}
		}
	}
}

// benchSeparators matches what the format would split a name at.
var benchSeparators = lazy.Regexp(`[/=\pZ]`)

func benchName(name string) string { return benchSeparators().ReplaceAllString(plain(name), "_") }
