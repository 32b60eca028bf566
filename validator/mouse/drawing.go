package mouse

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// MaxMarks is how many changes to its drawing a game records as they happen.
// Any further ones are recorded together, as they stand at the end.
const MaxMarks = 20_000

const (
	maxText = 10 // The characters that the simulator shows in a cell.
	colours = "kbacgorwyBCAGORVY"
	sides   = "nesw"
)

// A Layer is one of the three things that a mouse can draw.
type Layer int

// The layers.
const (
	Walls Layer = iota
	Colours
	Texts
)

// A Mark is a change to the drawing.
type Mark struct {
	Layer Layer
	At    maze.Point // The edge of a wall, or else the middle of a cell.
	Value string     // "w" for a wall, a colour's letter, or printable ASCII; "" clears.
}

// A drawing holds what a mouse has drawn. Many mice draw everything afresh at each
// step, so it records only how the picture differs from one step to the next.
type drawing struct {
	maze          *maze.Maze
	height, width int // In cells.
	layers        [3]layer
	recorded      int
	cut           bool // MaxMarks was reached.
}

// A layer's lists make the work follow what was drawn, and not the size of the maze.
type layer struct {
	spots   []spot // Laid out like maze.Cells; nil until something is drawn.
	touched []int  // The spots that have changed since they were last recorded.
	filled  []int  // Those that have been set since the layer was last cleared.
}

type spot struct {
	now, recorded   value
	touched, filled bool // Whether it is in those lists.
}

// A value is that of a Mark, padded with zeros.
type value [maxText]byte

func (v *value) String() string { return string(bytes.TrimRight(v[:], "\x00")) }

func newDrawing(m *maze.Maze) drawing {
	height, width := m.Size()
	return drawing{maze: m, height: height, width: width}
}

func (l *layer) set(i int, v value) {
	s := &l.spots[i]
	if s.now == v {
		return
	}
	if !s.touched {
		l.touched = append(l.touched, i)
	}
	if !s.filled {
		l.filled = append(l.filled, i)
	}
	s.now, s.touched, s.filled = v, true, true
}

func (l *layer) clear() {
	for _, i := range l.filled {
		l.set(i, value{})
		l.spots[i].filled = false
	}
	l.filled = l.filled[:0]
}

func (l *layer) noteRecorded() {
	for _, i := range l.touched {
		l.spots[i].recorded, l.spots[i].touched = l.spots[i].now, false
	}
	l.touched = l.touched[:0]
}

// do carries out a command that draws, and reports whether it was one.
func (d *drawing) do(name, arguments string) bool {
	switch name {
	case "clearAllColor":
		return d.clearAll(Colours, arguments)
	case "clearAllText":
		return d.clearAll(Texts, arguments)
	case "setWall", "clearWall", "setColor", "clearColor", "setText", "clearText":
	default:
		return false
	}
	xWord, rest := cutWord(arguments)
	yWord, rest := cutWord(rest)
	x, errX := strconv.Atoi(xWord)
	y, errY := strconv.Atoi(yWord)
	kind, offset, v, ok := parseMark(name, rest)
	if errX != nil || errY != nil || !ok {
		return false
	}
	// The simulator takes a cell outside the maze for a command, and draws nothing.
	if x < 0 || x >= d.width || y < 0 || y >= d.height {
		return true
	}
	l, middle := &d.layers[kind], d.maze.Middle(x, y)
	if l.spots == nil {
		l.spots = make([]spot, len(d.maze.Cells))
	}
	l.set(d.maze.Index(maze.Point{Row: middle.Row + offset.Row, Col: middle.Col + offset.Col}), v)
	return true
}

func (d *drawing) clearAll(l Layer, arguments string) bool {
	if strings.Trim(arguments, " ") != "" {
		return false
	}
	d.layers[l].clear()
	return true
}

// parseMark reads what follows X and Y. The offset is from the middle of that cell.
func parseMark(name, rest string) (l Layer, offset maze.Point, v value, ok bool) {
	word := strings.Trim(rest, " ")
	switch name {
	case "setText":
		return Texts, offset, cellText(rest), true
	case "clearText":
		return Texts, offset, v, word == ""
	case "setColor":
		copy(v[:], word)
		return Colours, offset, v, len(word) == 1 && strings.Contains(colours, word)
	case "clearColor":
		return Colours, offset, v, word == ""
	}
	side := strings.Index(sides, word)
	if len(word) != 1 || side < 0 {
		return Walls, offset, v, false
	}
	if name == "setWall" {
		v = value{'w'}
	}
	return Walls, offset.Step(maze.Directions()[side]), v, true
}

// cellText returns text as the simulator shows it.
func cellText(text string) (shown value) {
	n := 0
	for _, r := range text {
		if n == maxText {
			break
		}
		if r < ' ' || r > '~' {
			r = '?'
		}
		shown[n] = byte(r)
		n++
	}
	clear(shown[len(bytes.TrimRight(shown[:n], " ")):])
	return shown
}

// changes returns how the drawing differs from what was last recorded.
func (d *drawing) changes() (marks []Mark) {
	for kind := range d.layers {
		l := &d.layers[kind]
		slices.Sort(l.touched)
		for _, i := range l.touched {
			if s := &l.spots[i]; s.now != s.recorded {
				marks = append(marks, Mark{Layer(kind), d.maze.Point(i), s.now.String()})
			}
		}
	}
	return marks
}

// takeChanges returns the changes and counts them as recorded, unless they would pass MaxMarks.
func (d *drawing) takeChanges() []Mark {
	if d.cut {
		return nil
	}
	marks := d.changes()
	if d.recorded+len(marks) > MaxMarks {
		d.cut = true
		return nil
	}
	d.recorded += len(marks)
	for kind := range d.layers {
		d.layers[kind].noteRecorded()
	}
	return marks
}

// cutWord returns the first word of text, and what follows the one space after it.
func cutWord(text string) (word, rest string) {
	word, rest, _ = strings.Cut(strings.TrimLeft(text, " "), " ")
	return word, rest
}
