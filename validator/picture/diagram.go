package picture

import (
	"fmt"
	"image"
	"image/color"
	"iter"
	"maps"
	"math"
	"slices"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// A diagram is a scene worked out, ready to be drawn in any medium.
type diagram struct {
	Scene
	Comparison
	plot
	style     style
	landmarks map[landmark][]maze.Point
}

// A plot is the part of a diagram that depends on how a kind's mazes are built.
type plot interface {
	layers() []layer            // of an image, from back to front
	symbolAt(maze.Point) symbol // in a terminal, where no landmark stands
	visits(maze.Point) int      // how often the entry was there
	remarks() []string          // the places that the picture is meant to point out, in words

	// A terminal's rulers. A column's label is "" if it has none.
	rowLabel(row int) string
	columnLabel(col int, first bool) string
	describeView(view image.Rectangle) string
}

func (s *diagram) addLandmark(l landmark, p maze.Point) { s.landmarks[l] = append(s.landmarks[l], p) }

// label returns what a legend calls a landmark.
func (s *diagram) label(l landmark) string {
	if l == keyLeft && (len(s.Marked) == 0 || s.Cut) {
		return "key"
	}
	return [landmarkCount]string{
		keyTaken: "key taken", keyLeft: "key missed", departed: "leaves the " + s.best(),
		start: "start", end: s.style.end, stopped: "stopped here", fault: s.style.fault,
	}[l]
}

func (s *diagram) cutNotice() string {
	return fmt.Sprintf("The walk is cut: only its first %d steps were stored.", len(s.Marked)-1)
}

// shown returns the landmarks that s has, from back to front.
func (s *diagram) shown() []landmark { return slices.Sorted(maps.Keys(s.landmarks)) }

// A style holds everything in this package that differs by kind.
type style struct {
	path     string // what the entry's cells are called
	end      string // what the last cell is called
	fault    string // what a cell at fault is called
	caveat   string // qualifies the optimum
	ordered  bool   // Marked is a walk, in order, and not a set
	stepwise bool   // that walk goes from the start north, east, south or west
	compare  func(Scene) Comparison
	plot     func(*diagram) plot
}

// radius returns the size of a landmark in cells. In a large maze it outgrows
// its cell so that it can be found, except that keys, if many, must not hide the maze.
func (s *diagram) radius(l landmark) float64 {
	share := 110.0
	if l == keyTaken || l == keyLeft {
		share = 130 + float64(len(s.landmarks[keyTaken])+len(s.landmarks[keyLeft]))
	}
	return max(0.46, float64(max(s.Maze.Rows, s.Maze.Cols))/share)
}

// margin returns the cells of paper around the maze, enough for a landmark on its edge.
func (s *diagram) margin() int { return int(1.35*s.radius(fault)-0.5) + 1 }

// A layer is everything that an image draws in one ink, between the paper and the landmarks.
type layer struct {
	ink     ink
	width   float64 // of its lines, in cells
	label   string  // "" for a layer that needs none
	square  bool    // its lines end in corners, and are not rounded
	strokes iter.Seq[stroke]
}

// A mask covers some cells, by their index, and joins some of them to the next
// one east or south. Cells that are filled whole have no south.
type mask struct{ covers, east, south func(i int) bool }

// A stroke is a straight line from the centre of one cell to that of another,
// along a row, a column or a diagonal. A lone cell is a stroke to itself.
type stroke struct{ from, to maze.Point }

// strokes yields the longest strokes that make up l.
func (l mask) strokes(m *maze.Maze) iter.Seq[stroke] {
	return func(yield func(stroke) bool) {
		for row := range m.Rows {
			first := m.Index(maze.Point{Row: row})
			for col := 0; col < m.Cols; col++ {
				if !l.covers(first + col) {
					continue
				}
				from := col
				for col+1 < m.Cols && l.east(first+col) {
					col++
				}
				inColumn := l.south != nil && (l.south(first+col) || l.south(first+col-m.Stride()))
				if (col > from || !inColumn) && !yield(stroke{maze.Point{Row: row, Col: from}, maze.Point{Row: row, Col: col}}) {
					return
				}
			}
			for col := 0; l.south != nil && col < m.Cols; col++ {
				if !l.south(first+col) || l.south(first+col-m.Stride()) {
					continue
				}
				to := maze.Point{Row: row, Col: col}
				for l.south(m.Index(to)) {
					to.Row++
				}
				if !yield(stroke{maze.Point{Row: row, Col: col}, to}) {
					return
				}
			}
		}
	}
}

// An ink is a colour, written 0xRRGGBB.
type ink uint32

// Images have their own background, so that they read the same on any page.
const (
	paperInk     ink = 0xfcfbf7
	wallInk      ink = 0x343c50
	paleWallInk  ink = 0xb9bec9
	edgeInk      ink = 0xd5d7dc // Not every maze has a wall round it.
	pathInk      ink = 0x6fb1f5
	deepPathInk  ink = 0x2f7fdc
	bestInk      ink = 0xb93c00
	goalInk      ink = 0x0b7a4b
	keyInk       ink = 0xffc933
	departureInk ink = 0x8a35d6
	faultInk     ink = 0xd6182f
)

// The path is a wide line and the optimum a thin one, so that width tells them apart
// and both show where they coincide. The unit is a cell.
const (
	pathWidth = 0.6
	bestWidth = 0.18
)

func (i ink) String() string { return fmt.Sprintf("#%06x", uint32(i)) }

func (i ink) rgba() color.RGBA { return color.RGBA{uint8(i >> 16), uint8(i >> 8), uint8(i), 0xff} }

// A landmark is a cell that gets a symbol of its own.
type landmark int

// The landmarks, each drawn over those before it.
const (
	keyTaken landmark = iota
	keyLeft
	departed
	start
	end
	stopped
	fault
	landmarkCount
)

// A shape is a rectangle with rounded corners, turned about its centre. That
// covers discs, squares, diamonds and bars. The unit is a landmark's radius.
type shape struct {
	halfWidth, halfHeight, corner float64
	degrees                       float64
	ink                           ink
}

func disc(r float64, i ink) shape { return shape{r, r, r, 0, i} }

func square(r float64, i ink) shape { return shape{r, r, r / 5, 0, i} }

func diamond(r float64, i ink) shape { return shape{r * 0.78, r * 0.78, r / 8, 45, i} }

func bar(halfLength, r, degrees float64, i ink) shape { return shape{halfLength, r, r, degrees, i} }

// shapes draws a landmark, from back to front. No two differ by colour alone.
// A fault is an open cross, so that a key or the start shows beneath it.
func (l landmark) shapes() []shape {
	return [landmarkCount][]shape{
		keyTaken: {diamond(0.9, wallInk), diamond(0.66, paperInk), disc(0.22, wallInk)},
		keyLeft:  {diamond(1, wallInk), diamond(0.76, keyInk)},
		departed: {disc(1.15, paperInk), disc(1, departureInk), disc(0.55, paperInk)},
		start:    {disc(1.15, paperInk), disc(1, goalInk)},
		end:      {square(1.05, paperInk), square(0.9, goalInk), square(0.55, paperInk), square(0.3, goalInk)},
		stopped:  {disc(1.15, paperInk), disc(1, wallInk), bar(0.62, 0.14, 0, paperInk)},
		fault:    {bar(1.7, 0.3, 45, paperInk), bar(1.7, 0.3, -45, paperInk), bar(1.6, 0.21, 45, faultInk), bar(1.6, 0.21, -45, faultInk)},
	}[l]
}

// distance returns how far a point lies outside s before it is turned; inside, it is negative.
func (s shape) distance(x, y float64) float64 {
	x, y = math.Abs(x)-s.halfWidth+s.corner, math.Abs(y)-s.halfHeight+s.corner
	return math.Hypot(max(x, 0), max(y, 0)) + min(max(x, y), 0) - s.corner
}

// The layout of an image's legend, in pixels.
const (
	legendMinWidth = 420
	legendPadding  = 12
	legendLine     = 22
	letterWidth    = 7 // that of a PNG's font, and generous for that of an SVG's viewer
	sampleRadius   = 7
	labelIndent    = 14 // from the centre of a sample
)

// A legend explains what an image shows. Its items stand side by side, in as many lines as they need.
type legend struct {
	width, height int
	items         []legendItem
}

// A legendItem has a sample of a layer's line or of a landmark, or neither if it is a notice.
type legendItem struct {
	label string
	line  *layer
	mark  *landmark
	at    image.Point // the centre of the sample
}

func (i legendItem) width() int { return 24 + letterWidth*len(i.label) }

// newLegend lists only what is drawn. It is at least as wide as asked.
func newLegend(s *diagram, layers []layer, width int) legend {
	l := legend{width: max(width, legendMinWidth)}
	add := func(item legendItem) {
		if item.label != "" {
			l.items, l.width = append(l.items, item), max(l.width, legendPadding+item.width())
		}
	}
	for _, line := range layers {
		for range line.strokes {
			add(legendItem{label: line.label, line: &line})
			break
		}
	}
	for _, mark := range s.shown() {
		add(legendItem{label: s.label(mark), mark: &mark})
	}
	if s.Cut {
		add(legendItem{label: s.cutNotice()})
	}

	x, y := legendPadding, legendLine/2
	for i, item := range l.items {
		if x+item.width() > l.width {
			x, y = legendPadding, y+legendLine
		}
		l.items[i].at = image.Pt(x+8, y)
		x += item.width() + legendPadding
	}
	l.height = y + legendLine
	return l
}
