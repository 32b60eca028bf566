package page

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"html/template"
	"slices"

	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
	"github.com/mazejudge/mazejudge/validator/mouse"
	"github.com/mazejudge/mazejudge/validator/picture"
)

// An encoder turns outputs into attachments. It reuses its memory, so each goroutine has its own.
type encoder struct {
	packer
	style    kind.Style
	opaque   bool // the only drawing is the validator's
	faults   []string
	walk     []maze.Point
	comparer picture.Comparer

	maze  kind.Case                      // nil if it was left out
	drawn map[drawingKey]json.RawMessage // of the maze's short answers, since many entries give the same
}

// A drawingKey is all that a drawing takes from its run.
type drawingKey struct {
	answer, fault string
	refereed      bool
}

type logs struct {
	Stdout   packed `json:"stdout,omitempty"`
	Stderr   packed `json:"stderr,omitempty"`
	ForStaff packed `json:"for_staff,omitempty"`
}

func (e *encoder) startMaze(c kind.Case) {
	e.maze, e.drawn = c, map[drawingKey]json.RawMessage{}
}

// encode returns a run's attachments.
func (e *encoder) encode(run *briefRun, out record.Output) (attached [parts]json.RawMessage) {
	if !run.unbuilt { // A compiler's output is all that there is to see of such a run, so it stays whole.
		out.Stderr = excerpt(out.Stderr)
	}
	if len(out.Stdout)+len(out.Stderr)+len(out.JudgeMessage) > 0 {
		attached[logsPart] = encode(logs{e.pack(excerpt(out.Stdout)), e.pack(out.Stderr), e.pack(excerpt(out.JudgeMessage))})
	}
	if e.opaque {
		if image := imageURL(out); image != "" {
			attached[drawingPart] = encode(image)
		}
		return attached
	}
	run.leftOut[drawingPart] = e.maze == nil
	if e.maze != nil && len(out.Answer) > 0 {
		attached[drawingPart] = e.drawing(run, out.Answer)
	}
	return attached
}

func (e *encoder) drawing(run *briefRun, answer []byte) json.RawMessage {
	const longestKept = 16 << 10
	if len(answer) > longestKept {
		return encode(e.draw(run, answer))
	}
	key := drawingKey{string(answer), e.faults[run.fault], run.refereed}
	if e.drawn[key] == nil {
		e.drawn[key] = encode(e.draw(run, answer))
	}
	return e.drawn[key]
}

func encode[T drawing | logs | template.URL](value T) json.RawMessage {
	data, _ := json.Marshal(value) // None of the types can fail.
	return data
}

// excerpt returns the head and the tail of a long log.
func excerpt(log []byte) []byte {
	const half = 2048
	if len(log) <= 2*half {
		return log
	}
	head, tail := text.WholeLines(log[:half], log[len(log)-half:])
	return slices.Concat(head, []byte("\n[... cut here; mazejudge show prints more ...]\n"), tail)
}

func (e *encoder) draw(run *briefRun, answer []byte) drawing {
	scene := e.maze.Draw(answer, e.faults[run.fault], run.refereed)
	m, reference := scene.Maze, scene.Optimal
	scene.Marked = e.marked(m, answer, run)
	compared := e.comparer.Compare(scene)
	scene.Optimal = compared.Route
	d := drawing{Path: e.pack(e.encodePath(scene)), Optimal: e.detour(reference, compared.Route), Cut: scene.Cut}
	if compared.Step > 0 {
		d.Step, d.Goal = compared.Step, m.Index(compared.Goal)
	}
	if compared.Departure != nil {
		d.Departure = m.Index(*compared.Departure)
	}
	if scene.Fault != nil {
		d.Fault = m.Index(*scene.Fault)
	}
	return d
}

// encodePath returns an answer as the script that draws it reads it.
func (e *encoder) encodePath(s picture.Scene) []byte {
	switch {
	case e.style.Scene == "mouse":
		return encodeGame(s)
	case e.style.Replayed:
		return encodeWalk(s)
	}
	return encodeMarks(s)
}

func (e *encoder) detour(from, to maze.Route) detour {
	var d detour
	most := min(len(from), len(to))
	for d.Head < most && from[d.Head] == to[d.Head] {
		d.Head++
	}
	for d.Head+d.Tail < most && from[len(from)-1-d.Tail] == to[len(to)-1-d.Tail] {
		d.Tail++
	}
	d.Via = e.pack([]byte(to[d.Head : len(to)-d.Tail].String()))
	return d
}

// marked returns what kind.Case.Marked does, and the result lasts until the next
// call. A class may take a billion steps, so it reuses its memory, and does not
// play again a walk that the judge has accepted.
func (e *encoder) marked(m *maze.Maze, answer []byte, run *briefRun) []maze.Point {
	letters := bytes.TrimSpace(answer)
	if !e.style.Replayed || int(run.length) != len(letters) {
		return e.maze.Marked(answer)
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

// A drawing is what the picture of a run adds to its maze. Cells are numbered
// as in maze.Maze, so that 0 is none.
type drawing struct {
	Path      packed `json:"path"` // as encodePath returns it
	Optimal   detour `json:"optimal"`
	Fault     int    `json:"fault,omitempty"`
	Departure int    `json:"departure,omitempty"`
	Step      int    `json:"step,omitempty"` // of the departure
	Goal      int    `json:"goal,omitempty"` // of the optimal route at that step
	Cut       bool   `json:"cut,omitempty"`  // only the beginning of the walk was stored
}

// A detour describes a route by how it differs from the maze's own: it keeps the
// first Head and the last Tail steps, and has the letters of Via between them.
type detour struct {
	Head int    `json:"head"`
	Via  packed `json:"via,omitempty"`
	Tail int    `json:"tail"`
}

// encodeMarks lists the cells that are either marked or on the optimal route, but not both,
// so an optimal answer takes nothing. Each is a varint: how far it lies after the one before.
func encodeMarks(s picture.Scene) []byte {
	const onRoute, marked = 1, 2
	m := s.Maze
	cells, at := make([]byte, len(m.Cells)), m.Start
	for _, d := range s.Optimal {
		next := at.Toward(d.Heading())
		cells[m.Index(at)], cells[m.Index(next)], at = onRoute, onRoute, next
	}
	for _, p := range s.Marked {
		cells[m.Index(p)] |= marked
	}
	var code []byte
	last := 0
	for i, cell := range cells {
		if cell == onRoute || cell == marked {
			code, last = binary.AppendUvarint(code, uint64(i-last)), i
		}
	}
	return code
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

// A game is a mouse's run as assets/mouse-scene.js reads it.
type game struct {
	Frames []frame `json:"frames"` // the start, and then one after each step
	Best   [2]int  `json:"best"`   // the frames at which the best trip begins and ends
	Cut    bool    `json:"cut"`    // the last frame's marks stand for many steps

	// What resets added to the cost of everything, and to that of the best trip.
	Penalty     float64 `json:"penalty"`
	BestPenalty float64 `json:"bestPenalty"`
}

type frame struct {
	Cell    int          `json:"cell"`
	Heading maze.Heading `json:"heading"`
	Command string       `json:"command,omitempty"` // that led here
	Crashed bool         `json:"crashed,omitempty"`
	Reset   bool         `json:"reset,omitempty"`
	Marks   []mark       `json:"marks,omitempty"` // drawn while the mouse stood here
}

type mark struct {
	Layer mouse.Layer `json:"layer"`
	Cell  int         `json:"cell"`
	Value string      `json:"value"`
}

func encodeGame(s picture.Scene) []byte {
	m, played := s.Maze, mouse.Play(s.Maze, s.Answer)
	replay := played.Replay()
	g := game{Frames: []frame{{Cell: m.Index(m.Start)}}, Best: [2]int{replay.BestFrom, replay.BestTo}, Cut: replay.Cut,
		Penalty: played.Total.Penalty.Points(), BestPenalty: played.Best.Penalty.Points()}
	addMarks := func(marks []mouse.Mark) {
		last := &g.Frames[len(g.Frames)-1]
		for _, k := range marks {
			last.Marks = append(last.Marks, mark{k.Layer, m.Index(k.At), k.Value})
		}
	}
	for _, step := range replay.Steps {
		addMarks(step.Marks)
		g.Frames = append(g.Frames, frame{m.Index(step.At), step.Heading, step.Command, step.Crashed, step.Reset, nil})
	}
	addMarks(replay.LastMarks)
	data, _ := json.Marshal(g) // None of its types can fail.
	return data
}
