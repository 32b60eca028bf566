package validator

import (
	"bytes"
	"fmt"
	"maps"
	"math"
	"math/bits"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/solver"
)

// With eight moves, marks may be one path in several orders, which differ in cost. They count
// as the cheapest, or as one that has the stated length. They are accepted only if an order is
// found, and rejected only on a proof; if a fixed effort gives neither, they are Undecided.

// judgeWithDiagonals gives the verdict on marks that cover the start and the end. Stated may be nil.
func (k *marking) judgeWithDiagonals(stated *float64) Result {
	m := k.maze
	tally, end := m.NewTally(), m.Index(m.End)
	atStart, prices := tally.Cost(), m.Grid.Costs()
	// A path without a short cut is the order in which a search finds its cells, so every optimal one is known for sure.
	at, direct, cheapest := m.Start, true, 0.0
	var before float64
	for i, cost := range solver.NewSearch(m, k.cells).Cells() {
		p := m.Point(i)
		if h, adjacent := at.HeadingTo(p); p != m.Start {
			price := prices[min(int(m.Cells[i]), len(prices)-1)] * [2]float64{1, m.Grid.Spec.DiagonalCost}[h%2]
			direct = direct && adjacent && m.CanStep(at, h) && at != m.End && math.Abs(before+price-cost) <= 1e-9*cost
			tally.Add(m.Cells[i], h)
		}
		if k.cells[i], at, before = joined, p, cost; i == end {
			cheapest = atStart + cost
		}
	}
	if k.cells[end] != joined {
		return k.brokenAt(at)
	} else if i := bytes.IndexByte(k.cells, marked); i >= 0 {
		return k.notAPath(i, "this mark detached from it")
	}
	r := Result{Valid: true, Length: m.Grid.LengthOf(k.count - 1), Cost: tally.Cost()}
	if direct && (stated == nil || sameCost(*stated, r.Cost)) {
		return r
	}

	s := orderSearch{effort: baseEffort/10 + effortPerMark*min(k.count, maxGraphMarks)/10, costs: []float64{atStart}}
	if flaw := s.run(k); direct {
		s.costs = append([]float64{r.Cost}, s.costs...)
	} else if flaw.Fault != "" {
		return flaw
	}
	r.Cost = s.costs[0]
	if stated != nil {
		if i := slices.IndexFunc(s.costs, func(cost float64) bool { return sameCost(*stated, cost) }); i >= 0 {
			r.Cost = s.costs[i]
		} else if s.effort < 0 && *stated > cheapest+0.01 && k.mayCost(*stated, s.cover) {
			r.Cost = *stated
		}
	}
	if s.effort < 0 && stated == nil && maze.Dearer(r.Cost, k.costIfAll(0)) {
		r.Message = fmt.Sprintf("the search gave up before it could tell whether some order of the marks costs less than %s", maze.FormatCost(r.Cost))
	}
	return r
}

// mayCost reports whether counting the diagonal steps leaves it possible that some order has the stated cost. Cover may be nil.
func (k *marking) mayCost(stated float64, cover *coverSearch) bool {
	const diagonals = 0xAA
	m, prices := k.maze, k.maze.Grid.Costs()
	surcharge := func(i int) float64 {
		return prices[min(int(m.Cells[i]), len(prices)-1)] * (m.Grid.Spec.DiagonalCost - 1)
	}
	colour := func(p maze.Point) int { return 1 - (p.Row+p.Col)%2*2 }
	counts := map[float64]int{} // Of the marks that may be entered either way, by their surcharge.
	cost, forced := k.costIfAll(0), 0
	var v, fewest, most, balance int // The bounds count both ends of a diagonal.
	for i, c := range k.cells {
		if c == unmarked {
			continue
		}
		p, open, kept, links := m.Point(i), uint8(0xFF), uint8(0), 2
		if cover != nil {
			open, kept = cover.open[v], cover.kept[v]
		}
		if p == m.Start || p == m.End {
			links = 1
		}
		fewest += max(bits.OnesCount8(kept&diagonals), links-bits.OnesCount8(open&^diagonals))
		most += min(bits.OnesCount8(open&diagonals), links-bits.OnesCount8(kept&^diagonals))
		switch v, balance = v+1, balance+links*colour(p); {
		case p == m.Start || open&diagonals == 0:
		case open&^diagonals == 0:
			cost, forced = cost+surcharge(i), forced+1
		default:
			counts[surcharge(i)]++
		}
	}
	// A straight step joins the two colours of a chessboard, so diagonals make up for a lack of either, and their number has one parity.
	fewest = max(fewest, balance, -balance)
	parity := (k.count - 1 + m.Start.Row + m.Start.Col + m.End.Row + m.End.Col) % 2

	extras, effort := slices.Sorted(maps.Keys(counts)), baseEffort
	var reaches func(extras []float64, cost float64, steps int) bool
	reaches = func(extras []float64, cost float64, steps int) bool {
		if len(extras) == 0 {
			return sameCost(stated, cost) && steps%2 == parity && 2*steps >= fewest && 2*steps <= most
		}
		extra, room := extras[len(extras)-1], 0.0
		for _, other := range extras[:len(extras)-1] {
			room += other * float64(counts[other])
		}
		n := 0
		if extra > 0 {
			n = int(min(max(0, (stated-0.01-cost-room)/extra), float64(k.count)))
		}
		for ; n <= counts[extra] && cost+float64(n)*extra <= stated+0.01; n++ {
			if effort--; effort < 0 || reaches(extras[:len(extras)-1], cost+float64(n)*extra, steps+n) {
				return true
			}
		}
		return false
	}
	return reaches(extras, cost, forced)
}

// An orderSearch finds the costs of the orders in which the marks are one path, a block at a time.
type orderSearch struct {
	effort int       // What is left of it.
	costs  []float64 // Of the blocks so far, least first.
	cover  *coverSearch

	next  [][maze.Headings]int32 // By heading; noMark where there is no step.
	price [][2]float64           // Of entering each mark, straight and diagonally.
	open  []bool                 // The mark is in this block, and not yet visited.
	exit  int32
	known map[uint64][]float64 // The costs from a state on, by a hash of its last and its visited marks.
}

// run returns the fault, or else leaves at least one cost.
func (s *orderSearch) run(k *marking) Result {
	undecided := Result{Fault: Undecided, Message: "the search gave up before it could tell whether the marks are one path"}
	if k.count > maxGraphMarks {
		s.effort, s.costs = -1, nil
		return undecided
	}
	m, prices := k.maze, k.maze.Grid.Costs()
	var cells []int
	for i, c := range k.cells {
		if c != unmarked {
			cells = append(cells, i)
		}
	}
	markAt := func(p maze.Point) int32 {
		if v, found := slices.BinarySearch(cells, m.Index(p)); found {
			return int32(v)
		}
		return noMark
	}
	s.next, s.price, s.open = make([][maze.Headings]int32, len(cells)), make([][2]float64, len(cells)), make([]bool, len(cells))
	for v, i := range cells {
		p, price := m.Point(i), prices[min(int(m.Cells[i]), len(prices)-1)]
		s.price[v] = [2]float64{price, price * m.Grid.Spec.DiagonalCost}
		for h := range maze.Heading(maze.Headings) {
			if s.next[v][h] = noMark; m.CanStep(p, h) {
				s.next[v][h] = markAt(p.Toward(h))
			}
		}
	}

	const noWalk = "marks from here on that no walk can visit once each"
	cover := newCoverSearch(s.next, markAt(m.Start), markAt(m.End))
	s.cover = cover
	if _, stray := chainOfBlocks(s.next, cover.start, cover.end); stray != noMark {
		return k.notAPath(cells[stray], onABranch)
	} else if v := cover.deduce(); v != noMark {
		return k.notAPath(cells[v], "marks here that no walk can leave as often as it must enter them")
	}
	blocks, stray := chainOfBlocks(s.next, cover.start, cover.end)
	inBlocks := 1
	for _, b := range blocks {
		inBlocks += len(b.members)
	}
	if inBlocks < len(cells) {
		return k.notAPath(cells[max(stray, 0)], noWalk)
	}
	atStart := s.costs[0]
	for _, b := range blocks {
		for _, v := range b.members {
			s.open[v] = true
		}
		s.exit, s.known = b.exit, map[uint64][]float64{}
		var sums []float64
		for _, cost := range s.from(b.entrance, 0, len(b.members)) {
			sums = s.merge(sums, s.costs, cost)
		}
		if s.costs = sums; len(sums) == 0 && s.effort >= 0 {
			return k.notAPath(cells[b.entrance], noWalk)
		}
		for _, v := range b.members {
			s.open[v] = false
		}
	}
	if len(s.costs) > 0 {
		return Result{}
	}
	switch cover.run() {
	case noPath:
		return k.notAPath(cells[cover.start], noWalk)
	case gaveUp:
		return undecided
	}
	s.costs = []float64{atStart}
	for v, back := cover.start, uint8(0); v != cover.end; {
		side := lowest(cover.used[v] &^ back)
		v, back = s.next[v][side], 1<<(side^4)
		s.costs[0] += s.price[v][side%2]
	}
	return Result{}
}

// merge returns costs and those of more, each raised by extra, in order and once each.
func (s *orderSearch) merge(costs, more []float64, extra float64) []float64 {
	for _, cost := range more {
		costs = append(costs, cost+extra)
	}
	s.effort -= len(costs) / 8
	slices.Sort(costs)
	costs = slices.CompactFunc(costs, func(a, b float64) bool { return math.Abs(a-b) < 1e-7 })
	if s.effort < 0 {
		return costs[:min(len(costs), 1)]
	}
	return costs
}

// from returns the costs of the walks from v that visit the open marks, of which so many are left, and stop at the exit.
func (s *orderSearch) from(v int32, visited uint64, left int) (costs []float64) {
	if v == s.exit || left == 0 {
		return []float64{0}[:1-min(left, 1)]
	}
	state := visited ^ hashOf(^v)
	if costs, ok := s.known[state]; ok {
		return costs
	}
	// Once the effort is spent, a small block is still worth finishing, or those before it were for nothing.
	if s.effort--; s.effort < 0 && len(s.known)+left > 16 {
		return nil
	}
	// The neighbour with the fewest ways on is tried first, and one with a single way cannot wait.
	type step struct{ heading, ways int }
	steps := make([]step, 0, maze.Headings)
	for h, w := range s.next[v] {
		if w != noMark && s.open[w] && (w != s.exit || left == 1) {
			steps = append(steps, step{h, s.ways(w)})
		}
	}
	slices.SortStableFunc(steps, func(a, b step) int { return 2*(a.ways-b.ways) + a.heading%2 - b.heading%2 })
	if len(steps) > 1 && steps[0].ways <= 1 {
		steps = steps[:min(1, steps[1].ways-1)*steps[0].ways]
	}
	for _, step := range steps {
		w := s.next[v][step.heading]
		s.open[w] = false
		costs = s.merge(costs, s.from(w, visited^hashOf(w), left-1), s.price[w][step.heading%2])
		s.open[w] = true
	}
	s.known[state] = costs
	return costs
}

func (s *orderSearch) ways(v int32) (ways int) {
	for _, w := range s.next[v] {
		if w != noMark && s.open[w] {
			ways++
		}
	}
	return ways
}

// hashOf is the finaliser of SplitMix64.
func hashOf(v int32) uint64 {
	z := uint64(v)*0x9e3779b97f4a7c15 + 0x632be59bd9b4e019
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
