package picture

import "math"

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
