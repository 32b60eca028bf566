package maze

import "iter"

// Reachable yields the index of each cell that can be reached from the start,
// nearest first. No way leads on from the cell at index locked; 0 locks none.
func (m *Maze) Reachable(locked int) iter.Seq[int] {
	return func(yield func(int) bool) {
		if m.checkShape() != nil {
			return
		}
		seen, start := make([]bool, len(m.Cells)), m.Index(m.Start)
		seen[start] = true
		for level, next := []int{start}, []int(nil); len(level) > 0; level, next = next, level[:0] {
			for _, i := range level {
				if !yield(i) {
					return
				}
				for _, n := range m.Neighbours(i) {
					if i != locked && m.Cells[n] != Wall && !seen[n] {
						seen[n] = true
						next = append(next, n)
					}
				}
			}
		}
	}
}

// Ways returns how many neighbours of the cell at index i are not Wall.
func (m *Maze) Ways(i int) (ways int) {
	for _, n := range m.Neighbours(i) {
		ways += int(min(m.cell(n), Floor))
	}
	return ways
}

// A Character describes the part of a maze that can be reached from the start.
type Character struct {
	Floor     int // Cells that are not wall.
	DeadEnds  int // Cells with one way out, other than the start and the end.
	Junctions int // Cells with three or four ways out.
	Loops     int // Islands of wall that one can walk around; an open room is not a loop.
}

// Character measures m. All is 0 for a maze whose Bytes are nil.
func (m *Maze) Character() Character {
	var c Character
	if m.checkShape() != nil {
		return c
	}
	stride, start, end := m.Stride(), m.Index(m.Start), m.Index(m.End)
	sides, squares := 0, 0
	for i := range m.Reachable(0) {
		ways := m.Ways(i)
		c.Floor++
		sides += ways
		if ways >= 3 {
			c.Junctions++
		} else if ways == 1 && i != start && i != end {
			c.DeadEnds++
		}
		if m.Cells[i+1] != Wall && m.Cells[i+stride] != Wall && m.Cells[i+stride+1] != Wall {
			squares++
		}
	}
	// Euler's formula counts the faces of the floor's graph. Each is either a
	// square of four floor cells or an island.
	c.Loops = sides/2 - c.Floor + 1 - squares
	return c
}
