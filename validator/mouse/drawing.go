package mouse

import (
	"maps"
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
	maze     *maze.Maze
	layers   [3]layer
	recorded int
	cut      bool // MaxMarks was reached.
}

// A layer holds its values by their index in maze.Cells.
type layer struct {
	now    map[int]string
	before map[int]string // The last recorded value, wherever one was set or cleared since.
}

func newDrawing(m *maze.Maze) drawing {
	d := drawing{maze: m}
	for i := range d.layers {
		d.layers[i] = layer{map[int]string{}, map[int]string{}}
	}
	return d
}

func (l *layer) set(i int, value string) {
	old := l.now[i]
	if old == value {
		return
	}
	if _, touched := l.before[i]; !touched {
		l.before[i] = old
	}
	if value == "" {
		delete(l.now, i)
	} else {
		l.now[i] = strings.Clone(value)
	}
}

func (l *layer) clear() {
	for i := range l.now {
		l.set(i, "")
	}
	l.now = map[int]string{} // Even an empty map takes as long to range over as when it was full.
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
	mark, ok := parseMark(name, rest)
	if errX != nil || errY != nil || !ok {
		return false
	}
	// The simulator takes a cell outside the maze for a command, and draws nothing.
	if height, width := d.maze.Size(); x >= 0 && x < width && y >= 0 && y < height {
		middle := d.maze.Middle(x, y)
		d.layers[mark.Layer].set(d.maze.Index(maze.Point{Row: middle.Row + mark.At.Row, Col: middle.Col + mark.At.Col}), mark.Value)
	}
	return true
}

func (d *drawing) clearAll(l Layer, arguments string) bool {
	if strings.Trim(arguments, " ") != "" {
		return false
	}
	d.layers[l].clear()
	return true
}

// parseMark reads what follows X and Y. The mark's place is relative to the middle of that cell.
func parseMark(name, rest string) (mark Mark, ok bool) {
	word := strings.Trim(rest, " ")
	switch name {
	case "setText":
		return Mark{Layer: Texts, Value: cellText(rest)}, true
	case "clearText":
		return Mark{Layer: Texts}, word == ""
	case "setColor":
		return Mark{Layer: Colours, Value: word}, len(word) == 1 && strings.Contains(colours, word)
	case "clearColor":
		return Mark{Layer: Colours}, word == ""
	}
	side := strings.Index(sides, word)
	if len(word) != 1 || side < 0 {
		return mark, false
	}
	mark = Mark{Layer: Walls, At: maze.Point{}.Step(maze.Directions()[side])}
	if name == "setWall" {
		mark.Value = "w"
	}
	return mark, true
}

// cellText returns text as the simulator shows it.
func cellText(text string) string {
	shown := make([]byte, 0, maxText)
	for _, r := range text {
		if len(shown) == maxText {
			break
		}
		if r < ' ' || r > '~' {
			r = '?'
		}
		shown = append(shown, byte(r))
	}
	return strings.TrimRight(string(shown), " ")
}

// changes returns how the drawing differs from what was last recorded.
func (d *drawing) changes() (marks []Mark) {
	for kind, l := range d.layers {
		if len(l.before) == 0 {
			continue
		}
		for _, i := range slices.Sorted(maps.Keys(l.before)) {
			if l.now[i] != l.before[i] {
				marks = append(marks, Mark{Layer(kind), d.maze.Point(i), l.now[i]})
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
	for _, l := range d.layers {
		clear(l.before)
	}
	return marks
}

// cutWord returns the first word of text, and what follows the one space after it.
func cutWord(text string) (word, rest string) {
	word, rest, _ = strings.Cut(strings.TrimLeft(text, " "), " ")
	return word, rest
}
