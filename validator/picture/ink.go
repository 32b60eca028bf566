package picture

import (
	"fmt"
	"image/color"
)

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

// heats gives the tint of the cells that a walk entered so often.
var heats = []struct {
	least, most int
	ink         ink
	label       string
}{
	{2, 2, 0xffe9b8, "2 visits"},
	{3, 4, 0xffbf73, "3 or 4 visits"},
	{5, manyVisits, 0xf07f5e, "5 visits or more"},
}

// A shape is a rectangle with rounded corners, turned about its centre. That
// covers discs, squares, diamonds and bars. The unit is a landmark's radius.
type shape struct {
	halfWidth, halfHeight, corner float64
	degrees                       float64
	ink                           ink
}

func disc(r float64, i ink) shape    { return shape{r, r, r, 0, i} }
func square(r float64, i ink) shape  { return shape{r, r, r / 5, 0, i} }
func diamond(r float64, i ink) shape { return shape{r * 0.78, r * 0.78, r / 8, 45, i} }
func bar(degrees float64) shape      { return shape{0.62, 0.14, 0.14, degrees, paperInk} }

// shapes draws a landmark, from back to front. No two differ by colour alone.
func (l landmark) shapes() []shape {
	return [landmarkCount][]shape{
		keyTaken: {diamond(0.9, wallInk), diamond(0.66, paperInk), disc(0.22, wallInk)},
		keyLeft:  {diamond(1, wallInk), diamond(0.76, keyInk)},
		departed: {disc(1.15, paperInk), disc(1, departureInk), disc(0.55, paperInk)},
		start:    {disc(1.15, paperInk), disc(1, goalInk)},
		end:      {square(1.05, paperInk), square(0.9, goalInk), square(0.55, paperInk), square(0.3, goalInk)},
		stopped:  {disc(1.15, paperInk), disc(1, wallInk), bar(0)},
		fault:    {disc(1.35, paperInk), disc(1.2, faultInk), bar(45), bar(-45)},
	}[l]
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
