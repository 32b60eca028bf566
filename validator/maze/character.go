package maze

// A Character describes the part of a maze that can be reached from the start.
type Character struct {
	Floor     int // Cells that are not wall.
	DeadEnds  int // Cells with one way out, other than the start and the end.
	Junctions int // Cells with three or four ways out.
	Loops     int // Islands of wall that one can walk around; an open room is no loop.
}

// Character measures m.
func (m *Maze) Character() Character {
	var c Character
	stride, start, end := m.Stride(), m.Index(m.Start), m.Index(m.End)
	seen := make([]bool, len(m.Cells))
	seen[start] = true
	sides, squares := 0, 0
	for level, next := []int{start}, []int(nil); len(level) > 0; level, next = next, level[:0] {
		for _, i := range level {
			ways := 0
			for _, n := range [...]int{i - stride, i + 1, i + stride, i - 1} {
				if m.Cells[n] == Wall {
					continue
				}
				ways++
				if !seen[n] {
					seen[n] = true
					next = append(next, n)
				}
			}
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
	}
	// Euler's formula counts the faces of the floor's graph. Each is either a
	// square of four floor cells or an island.
	c.Loops = sides/2 - c.Floor + 1 - squares
	return c
}
