package validator

import (
	"bytes"
	"fmt"
)

// judge gives the verdict on marks that cover the start and the end.
func (k *marking) judge(marks Marks) Result {
	m := k.maze
	needed, last := k.join(m.Index(m.End))
	switch {
	case last != m.Index(m.End):
		return k.faultIn(m.Point(last), PathBroken,
			"the path from the start stops here: expected another %s next to this one, found none that leads on", describeByte(k.mark))
	case needed == k.count:
		return Result{Valid: true, Length: k.count}
	case marks == PathMarks:
		return k.judgeOnePath()
	}
	surplus := fmt.Sprintf("%d surplus star", k.count-needed)
	if k.count-needed > 1 {
		surplus += "s"
	}
	return Result{Valid: true, Length: k.count, Message: fmt.Sprintf("%s: the other %d join the start to the finish", surplus, needed)}
}

// The one-path test asks whether some order of the marks walks from the start
// to the end and repeats none. That is the Hamiltonian path problem, so the
// test rejects only on a proof, and accepts when its fixed effort runs out.
// It tries the proofs in order of cost:
//
//  1. A mark is detached, or is a dead end.
//  2. A mark lies outside the chain of biconnected blocks from the start to the
//     end, or a block's chessboard colours cannot alternate.
//  3. A search is exhausted (onepath_search.go).

// maxGraphMarks bounds the memory of steps 2 and 3, which need 60 bytes a mark.
const maxGraphMarks = 2 << 20

// judgeOnePath gives the verdict on marks that join the start to the end.
func (k *marking) judgeOnePath() Result {
	m := k.maze
	notAPath := func(cell int, found string) Result {
		return k.faultIn(m.Point(cell), NotAPath, "expected one path from the start to the end, found %s", found)
	}

	for i, c := range k.cells {
		k.cells[i] = min(c, marked)
	}
	k.join(-1)
	if i := bytes.IndexByte(k.cells, marked); i >= 0 {
		return notAPath(i, "this mark detached from it")
	}
	stride, start, end := m.Stride(), m.Index(m.Start), m.Index(m.End)
	for i, c := range k.cells {
		if c == joined && i != start && i != end && k.cells[i-stride]+k.cells[i+1]+k.cells[i+stride]+k.cells[i-1] == joined {
			return notAPath(i, "this mark in a dead end")
		}
	}
	undecided := Result{Valid: true, Length: k.count,
		Message: "accepted in doubt: the search gave up before it could tell whether the marks are one path"}
	if k.count > maxGraphMarks {
		return undecided
	}

	g := k.markGraph()
	v, found := g.flawInBlocks()
	if found != "" {
		return notAPath(int(g.cell[v]), found)
	}
	switch newPathSearch(g).run() {
	case pathFound:
		return Result{Valid: true, Length: k.count}
	case gaveUp:
		return undecided
	}
	return Result{Fault: NotAPath, Message: fmt.Sprintf(
		"expected one path from the start to the end, found %d marks that no walk can visit once each", k.count)}
}
