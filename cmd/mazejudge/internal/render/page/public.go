package page

import (
	"slices"

	"github.com/mazejudge/mazejudge/judge/standings"
)

// redacted returns a copy of r without what a public page must not hold.
// Messages, notes and the places of faults go too: they quote output and mazes.
func (r Report) redacted() Report {
	r.Output = nil
	r.Board.Mazes = edited(r.Board.Mazes, func(m *standings.Maze) { m.Text, m.Route = nil, "" })
	r.Board.Standings = edited(r.Board.Standings, func(s *standings.Standing) {
		s.Items, s.Notes = nil, nil
		s.Runs = edited(s.Runs, func(run *standings.Run) { run.Message, run.Line, run.Column = "", 0, 0 })
	})
	r.Benches = edited(r.Benches, func(b *standings.Bench) {
		b.Entries = edited(b.Entries, func(e *standings.BenchEntry) {
			e.Cases = edited(e.Cases, func(c *standings.Case) { c.Message = "" })
		})
	})
	return r
}

// edited returns a copy of items with edit applied to each.
func edited[T any](items []T, edit func(*T)) []T {
	items = slices.Clone(items)
	for i := range items {
		edit(&items[i])
	}
	return items
}
