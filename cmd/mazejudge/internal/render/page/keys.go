package page

import (
	"bytes"
	"encoding/binary"
	"slices"

	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/picture"
)

// marked returns what validator.Marked does, and the result lasts until the next
// call. A class may take a billion steps, so it reuses its memory, and does not
// play again a walk that the judge has accepted.
func (e *encoder) marked(m *maze.Maze, answer []byte, run *standings.Run) []maze.Point {
	letters := bytes.TrimSpace(answer)
	if !e.style.Replayed || run.Length == nil || *run.Length != len(letters) {
		return validator.Marked(m, answer)
	}
	var steps [256]maze.Point
	for _, d := range maze.Directions() {
		steps[d] = maze.Point{}.Step(d)
		steps[d+'a'-'A'] = steps[d]
	}
	p := m.Start
	e.walk = append(slices.Grow(e.walk[:0], len(letters)+1), p)
	for _, letter := range letters {
		p = maze.Point{Row: p.Row + steps[letter].Row, Col: p.Col + steps[letter].Col}
		e.walk = append(e.walk, p)
	}
	return e.walk
}

// encodeWalk predicts each step and stores only the wrong predictions;
// assets/walk.js reads it back.
//
// Most solvers act alike in like situations: what lies on each side (wall, new
// or visited), how they first entered this cell, and their last step. So each
// step is predicted to be what the walk last did in its situation.
// One depth-first sweep of any length then takes under a
// kilobyte, where two bits a step would take up to 125 KB.
//
// The code is a list of varints: the number of steps, then for each wrong prediction
// four times the right ones before it, plus the direction that was taken.
func encodeWalk(s picture.Scene) []byte {
	m, walk := s.Maze, s.Marked
	// A cell holds its state in two bits, and above them the step that first entered it.
	const fresh, visited = 1, 2
	cells := make([]uint8, len(m.Cells))
	for i, c := range m.Cells {
		cells[i] = min(uint8(c), fresh)
	}
	at, stride := m.Index(m.Start), m.Stride()
	cells[at] = visited

	var predictions [1 << 12]uint8
	var last uint8
	var right uint64
	code := binary.AppendUvarint(nil, uint64(len(walk)-1))
	for i, p := range walk[1:] {
		around := cells[at-stride]&3 | cells[at+1]&3<<2 | cells[at+stride]&3<<4 | cells[at-1]&3<<6
		predicted := &predictions[int(around)<<4|int(cells[at]&^3|last)]
		from := walk[i]
		last = [5]uint8{0, 3, 0, 1, 2}[2+2*(p.Row-from.Row)+p.Col-from.Col] // Clockwise from north.
		if *predicted == last {
			right++
		} else {
			code = binary.AppendUvarint(code, right<<2|uint64(last))
			*predicted, right = last, 0
		}
		at = m.Index(p)
		if cells[at] == fresh {
			cells[at] = visited | last<<2
		}
	}
	return code
}
