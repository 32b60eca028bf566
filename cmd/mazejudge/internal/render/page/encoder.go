package page

import (
	"encoding/json"
	"slices"

	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// An encoder turns outputs into attachments. It reuses its memory, so each goroutine has its own.
type encoder struct {
	packer
	style style
	walk  []maze.Point

	maze    *maze.Maze // nil if it was left out
	optimal maze.Route
	drawn   map[drawingKey]json.RawMessage // of the maze's short answers, since many entries give the same
}

// A drawingKey is all that a drawing takes from its run.
type drawingKey struct {
	answer, fault string
	refereed      bool
}

type logs struct {
	Stdout packed `json:"stdout,omitempty"`
	Stderr packed `json:"stderr,omitempty"`
}

func (e *encoder) startMaze(m *maze.Maze, optimal maze.Route) {
	e.maze, e.optimal, e.drawn = m, optimal, map[drawingKey]json.RawMessage{}
}

// attach gives a run its logs and its drawing.
func (e *encoder) attach(run *runData, out record.Output) {
	if len(out.Stdout)+len(out.Stderr) > 0 {
		run.Logs.data = encode(logs{e.pack(excerpt(out.Stdout)), e.pack(excerpt(out.Stderr))})
	}
	run.Drawing.leftOut = e.maze == nil
	if e.maze != nil && len(out.Answer) > 0 {
		run.Drawing.data = e.drawing(run.Run, out.Answer)
	}
}

func (e *encoder) drawing(run *standings.Run, answer []byte) json.RawMessage {
	const longestKept = 16 << 10
	if len(answer) > longestKept {
		return encode(e.draw(run, answer))
	}
	key := drawingKey{string(answer), run.Fault, run.Wall > 0}
	if e.drawn[key] == nil {
		e.drawn[key] = encode(e.draw(run, answer))
	}
	return e.drawn[key]
}

func encode[T drawing | logs](value T) json.RawMessage {
	data, _ := json.Marshal(value) // Neither type can fail.
	return data
}

// excerpt returns the head and the tail of a long log.
func excerpt(log []byte) []byte {
	const half = 2048
	if len(log) <= 2*half {
		return log
	}
	return slices.Concat(log[:half], []byte("\n[... cut here; mazejudge show prints more ...]\n"), log[len(log)-half:])
}
