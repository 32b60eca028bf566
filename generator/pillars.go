package generator

import (
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// paint fills the cells of a with c.
func (p region) paint(a area, c maze.Cell) {
	for row := range a.rows {
		cells := p.row(a.top + row)[a.left:][:a.cols]
		for col := range cells {
			cells[col] = c
		}
	}
}

// pillars fills an open hall with posts, blocks and bars. None touches another,
// even at a corner, or spans the hall, so the floor stays in one piece. Loops is
// the share of the bars that have a gap.
func (p region) pillars(r *random, loops share) {
	p.paint(area{0, 0, p.rows, p.cols}, maze.Floor)
	shapes := [...]struct{ rows, cols int }{{1, 1}, {1, 1}, {2, 2}, {2, 2}, {1, 3}, {3, 1}, {1, 4}, {4, 1}}
	for row := range p.rows {
		for col := range p.cols {
			pick := r.below(3 * len(shapes))
			if pick >= len(shapes) {
				continue
			}
			a := area{row, col, shapes[pick].rows, shapes[pick].cols}
			if !p.hasRoomFor(a) {
				continue
			}
			p.paint(a, maze.Wall)
			if length := max(a.rows, a.cols); length > 2 && r.chance(loops) {
				p.row(row + a.rows/2)[col+a.cols/2] = maze.Floor
			}
		}
	}
}

func (p region) hasRoomFor(a area) bool {
	bottom, right := a.top+a.rows, a.left+a.cols
	edges := 0
	for _, gap := range [...]int{a.top, a.left, p.rows - bottom, p.cols - right} {
		if gap < 0 {
			return false
		}
		edges += 1 - min(gap, 1)
	}
	for row := max(a.top-1, 0); row < min(bottom+1, p.rows); row++ {
		if slices.Contains(p.row(row)[max(a.left-1, 0):min(right+1, p.cols)], maze.Wall) {
			return false
		}
	}
	return edges <= 1
}

// scatter walls up about a third of a very small region, one cell at a time, except for
// any cell whose neighbours have no short way around it.
func (p region) scatter(r *random, loops share) {
	p.paint(area{0, 0, p.rows, p.cols}, maze.Floor)
	if min(p.rows, p.cols) == 1 {
		return
	}
	cells, s := p.maze.Cells, p.maze.Stride()
	ring := [...]int{-s, -s + 1, 1, s + 1, s, s - 1, -1, -s - 1}
	walls := p.rows * p.cols / 3
	for tries := 8 * walls; tries > 0 && walls > 0; tries-- {
		i := p.index(r.below(p.rows), r.below(p.cols))
		stretches := 0 // Of floor, in the ring around i.
		for j, offset := range ring {
			if cells[i+offset] == maze.Floor && cells[i+ring[(j+1)%len(ring)]] == maze.Wall {
				stretches++
			}
		}
		if cells[i] == maze.Floor && (stretches == 1 || stretches == 0 && loops > 0) {
			cells[i] = maze.Wall
			walls--
		}
	}
}
