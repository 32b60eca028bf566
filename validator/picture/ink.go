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
