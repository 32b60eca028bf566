package maze

// Bytes returns m in the clean form that entries get. It returns nil for a maze
// that is too broken to write, and Validate then says why.
func (m *Maze) Bytes() []byte {
	if m.checkShape() != nil {
		return nil
	}
	return formats.Must(m.Kind).write(m)
}

// Answer returns what an entry that takes route r hands in: the maze with stars
// for potm, the grid with 0s for digits, a line of letters for keys, commands for
// mouse. A wrong route gives a wrong answer, or nil if it cannot be written, as
// one that leaves the grid cannot be drawn. So does a maze whose Bytes are nil.
func (m *Maze) Answer(r Route) []byte {
	if m.checkShape() != nil {
		return nil
	}
	return formats.Must(m.Kind).answer(m, r)
}
