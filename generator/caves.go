package generator

import "github.com/mazejudge/mazejudge/validator/maze"

// caves digs a coarse maze of wandering tunnels, which keeps the floor in one
// piece, and lets a cellular automaton erode the rock around them.
func (p region) caves(r *random, loops share) {
	const pitch = 8
	l := newLattice(max(2, p.rows/pitch), max(2, p.cols/pitch))
	l.backtrack(r)
	l.addLoops(r, loops)

	// Each node gets a spot in the middle half of its patch of the region.
	within := func(i, patches, side int) int { return (4*i*side + side + r.below(2*side)) / (4 * patches) }
	spots := make([]maze.Point, len(l.nodes))
	for row := range l.rows {
		for col := range l.cols {
			spots[l.index(row, col)] = maze.Point{Row: within(row, l.rows, p.rows), Col: within(col, l.cols, p.cols)}
		}
	}
	for row := range p.rows {
		cells := p.row(row)
		for col := range cells {
			cells[col] = maze.Cell(r.below(100)+41) / 100 // Floor 41 times in 100.
		}
	}
	p.dig(r, maze.Point{}, spots[l.index(0, 0)])
	p.dig(r, maze.Point{Row: p.rows - 1, Col: p.cols - 1}, spots[l.index(l.rows-1, l.cols-1)])
	for i, n := range l.nodes {
		if n&eastOpen != 0 {
			p.dig(r, spots[i], spots[i+1])
		}
		if n&southOpen != 0 {
			p.dig(r, spots[i], spots[i+l.cols+2])
		}
	}
	for range 2 {
		p.erode()
	}

	for i, c := range p.maze.Cells {
		p.maze.Cells[i] = c & maze.Floor
	}
	keepReachable(p.maze, p.index(0, 0), func(int, bool) {})
}

// dig cuts a tunnel that wanders, but never away from its goal.
func (p region) dig(r *random, from, to maze.Point) {
	for p.row(from.Row)[from.Col] = tunnel; from != to; p.row(from.Row)[from.Col] = tunnel {
		down, right := to.Row-from.Row, to.Col-from.Col
		if rows, cols := max(down, -down), max(right, -right); r.below(rows+cols) < rows {
			from.Row += down / rows
		} else {
			from.Col += right / cols
		}
	}
}

// erode makes each cell, tunnels apart, like most of the nine around it.
func (p region) erode() {
	cells, stride := p.maze.Cells, p.maze.Stride()
	// Each column's count of floor in three rows, before this row changed.
	above, counts := make([]maze.Cell, p.cols+2), make([]maze.Cell, p.cols+2)
	for row := range p.rows {
		first := p.index(row, -1)
		for col := range counts {
			here := cells[first+col] & 1
			counts[col], above[col] = above[col]+here+cells[first+stride+col]&1, here
		}
		line := p.row(row)
		for col, c := range line {
			line[col] = c>>1*tunnel | (counts[col]+counts[col+1]+counts[col+2])/5
		}
	}
}
