package maze

// Goal is what the middle of a goal cell of a mouse maze holds.
const Goal = Key + 1

// The fewest and the most cells on a side of a mouse maze.
const leastMouseSide, mostMouseSide = 3, 64

// NewMouse returns a mouse maze that has every wall, and no goal yet.
func NewMouse(width, height int) *Maze {
	m := New(Mouse, 2*height+1, 2*width+1)
	for y := range height {
		for x := range width {
			m.Set(m.Middle(x, y), Floor)
		}
	}
	m.Start = m.Middle(0, 0)
	return m
}

// Middle returns the middle of the cell of a mouse maze that lies x cells east
// and y cells north of the start.
func (m *Maze) Middle(x, y int) Point { return Point{m.Rows - 2 - 2*y, 2*x + 1} }

// XY is the inverse of Middle. An edge belongs to the cell north or east of it.
func (m *Maze) XY(p Point) (x, y int) { return p.Col / 2, (m.Rows - 1 - p.Row) / 2 }

// InGoal reports whether p belongs to a goal cell of a mouse maze.
func (m *Maze) InGoal(p Point) bool { return m.At(m.Middle(m.XY(p))) == Goal }

// Goals returns the middles of the goal cells of a mouse maze, in reading order.
func (m *Maze) Goals() []Point { return m.pointsOf(Goal) }

// SetGoals makes the cells with the given middles goals. A valid maze has at least one.
func (m *Maze) SetGoals(middles []Point) {
	for _, p := range middles {
		m.Set(p, Goal)
	}
	if goals := m.Goals(); len(goals) > 0 {
		m.End = goals[0]
	}
}

// Centre returns the middles of the one, two or four central cells of a mouse
// maze, in reading order.
func (m *Maze) Centre() []Point {
	height, width := m.Rows/2, m.Cols/2
	var centre []Point
	for y := height / 2; y >= (height-1)/2; y-- {
		for x := (width - 1) / 2; x <= width/2; x++ {
			centre = append(centre, m.Middle(x, y))
		}
	}
	return centre
}

// checkMouseSize returns an error at offset for a size outside the rules.
func (s source) checkMouseSize(offset, width, height int) *SyntaxError {
	if min(width, height) < leastMouseSide || max(width, height) > mostMouseSide {
		return s.errorAt(offset, "the maze is %d cells wide and %d high, but a mouse maze has %d to %d each way",
			width, height, leastMouseSide, mostMouseSide)
	}
	return nil
}
