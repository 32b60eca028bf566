package generator

import (
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A node is a crossing of a lattice: a cell in an even row and an even column.
type node uint8

const (
	eastOpen  node = 1 << iota // The cell to the east is floor.
	southOpen                  // The cell to the south is floor.
	postOpen                   // The cell to the south-east is floor.
	unlinked                   // The node is not yet part of the maze.
	inside                     // The node is not part of the frame.
	queued                     // Prim's algorithm has the node on its list.

	headingShift = 6 // The top two bits hold a heading, for walks to retrace.
)

// A heading counts quarter turns clockwise from north.
type heading = uint8

// A lattice is a maze of corridors at a quarter of its size, in a frame of zero
// nodes. Carving it, rather than the cells, keeps large mazes in the cache.
type lattice struct {
	rows, cols int
	nodes      []node
	offsets    [4]int // By heading.
}

func newLattice(rows, cols int) *lattice {
	stride := cols + 2
	l := &lattice{rows, cols, make([]node, (rows+2)*stride), [4]int{-stride, 1, stride, -1}}
	fresh := slices.Repeat([]node{inside | unlinked}, cols)
	for row := range rows {
		copy(l.row(row), fresh)
	}
	return l
}

func (l *lattice) index(row, col int) int { return (row+1)*(l.cols+2) + col + 1 }

func (l *lattice) row(row int) []node { return l.nodes[l.index(row, 0):][:l.cols] }

func (l *lattice) anyNode(r *random) int { return l.index(r.below(l.rows), r.below(l.cols)) }

// link opens the wall on one side of node i, and returns the node beyond it.
func (l *lattice) link(i int, h heading) int {
	next := i + l.offsets[h&3]
	l.nodes[min(i, next)] |= southOpen >> (h & 1)
	return next
}

// addLoops opens a share of the walls that still stand between two nodes.
func (l *lattice) addLoops(r *random, loops share) {
	if loops == 0 {
		return
	}
	walls := l.rows*(l.cols-1) + l.cols*(l.rows-1)
	for _, n := range l.nodes {
		walls -= int(n&eastOpen + n&southOpen>>1)
	}
	// Trying walls at random is quick while most walls stand. To open most of them, it
	// is quicker to pick the ones that stay.
	count := loops.of(walls)
	if 2*count <= walls {
		l.openWalls(r, count)
		return
	}
	before := slices.Clone(l.nodes)
	l.openWalls(r, walls-count)
	for i, n := range l.nodes {
		if n&inside != 0 {
			between := eastOpen*min(1, l.nodes[i+1]&inside) | southOpen*min(1, l.nodes[i+l.cols+2]&inside)
			l.nodes[i] = before[i] | between&^n
		}
	}
}

func (l *lattice) openWalls(r *random, count int) {
	for count > 0 {
		i, h := l.anyNode(r), heading(1+r.below(2))
		if l.nodes[i+l.offsets[h]]&inside != 0 && l.nodes[i]&(southOpen>>(h&1)) == 0 {
			l.link(i, h)
			count--
		}
	}
}

// An area is a rectangle of nodes or of cells.
type area struct{ top, left, rows, cols int }

// clear removes every wall within a.
func (l *lattice) clear(a area) {
	for row := range a.rows {
		nodes := l.row(a.top + row)[a.left:][:a.cols]
		for col := range nodes {
			switch east, south := col < a.cols-1, row < a.rows-1; {
			case east && south:
				nodes[col] |= eastOpen | southOpen | postOpen
			case east:
				nodes[col] |= eastOpen
			case south:
				nodes[col] |= southOpen
			}
		}
	}
}

func (l *lattice) addClearings(r *random, count int) {
	for range count {
		long := r.below(4) // Half of the clearings are square.
		rows, cols := 2+long/3, 2+long%3/2
		l.clear(area{r.below(l.rows - rows + 1), r.below(l.cols - cols + 1), rows, cols})
	}
}

// draw turns the lattice into cells. A lattice spans an odd number of them, so
// where the region has an even number, one line of walls is drawn twice as thick.
func (l *lattice) draw(r *random, p region) {
	thickRow, thickCol := -1, -1
	if p.rows%2 == 0 {
		thickRow = r.below(l.rows - 1)
	}
	if p.cols%2 == 0 {
		thickCol = r.below(l.cols - 1)
	}
	upper, lower := make([]maze.Cell, 2*l.cols), make([]maze.Cell, 2*l.cols)
	drawn := 0
	emit := func(line []maze.Cell) {
		cells := p.row(drawn)
		copy(cells, line)
		if thickCol >= 0 {
			copy(cells[2*thickCol+2:], line[2*thickCol+1:])
		}
		drawn++
	}
	for row := range l.rows {
		for col, n := range l.row(row) {
			upper[2*col], upper[2*col+1] = maze.Floor, maze.Cell(n&eastOpen)
			lower[2*col], lower[2*col+1] = maze.Cell(n&southOpen>>1), maze.Cell(n&postOpen>>2)
		}
		emit(upper)
		if row < l.rows-1 {
			emit(lower)
		}
		if row == thickRow {
			emit(lower)
		}
	}
}
