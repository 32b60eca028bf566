package picture

import (
	"image"
	"image/color"
	"image/png"
	"io"
	"math"

	"golang.org/x/image/font"
	"golang.org/x/image/font/basicfont"
	"golang.org/x/image/math/fixed"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// pngSide is about the most pixels that a maze takes each way, while a cell
// keeps the five that tell a wide line from a thin one.
const pngSide = 1600

// A legend is magnified once for every so many pixels of the maze's width, to be legible when the whole image is in view.
const pixelsPerZoom = 700

// PNG draws s with a legend, at any size. It holds one byte for each pixel, and from 2,001
// cells a side a cell is one pixel.
func PNG(w io.Writer, scene Scene) error {
	if err := scene.check(); err != nil {
		return err
	}
	s, m := newDiagram(scene), scene.Maze
	side := max(m.Rows, m.Cols)
	c := canvas{scale: max(1, min(40, max(pngSide/side, min(5, 4000/side)))), margin: s.margin(), indexes: map[color.RGBA]uint8{}}
	width, height := (m.Cols+2*c.margin)*c.scale, (m.Rows+2*c.margin)*c.scale
	layers, zoom := s.layers(), max(1, width/pixelsPerZoom)
	legend := newLegend(s, layers, width/zoom)
	c.Paletted = image.NewPaletted(image.Rect(0, 0, max(width, legend.width*zoom), height+legend.height*zoom), nil)
	c.index(paperInk.rgba()) // The first colour is that of every pixel to begin with.

	whole := c.cell(maze.Point{}).Union(c.cell(maze.Point{Row: m.Rows - 1, Col: m.Cols - 1}))
	c.fill(whole.Inset(-1), c.index(edgeInk.rgba()))
	c.fill(whole, c.index(paperInk.rgba()))
	for _, l := range layers {
		c.drawLayer(l)
	}
	for _, l := range s.shown() {
		shapes, radius := l.shapes(), s.radius(l)*float64(c.scale)
		for _, p := range s.landmarks[l] {
			c.drawShapes(c.cell(p), shapes, radius)
		}
	}
	c.drawLegend(legend, height, zoom)
	encoder := png.Encoder{}
	if c.scale == 1 {
		encoder.CompressionLevel = png.BestSpeed // A maze this fine is noise, and searching it gains little.
	}
	return encoder.Encode(w, c.Paletted)
}

// A canvas is an image whose palette grows as colours are used.
type canvas struct {
	*image.Paletted
	scale   int // pixels to a cell
	margin  int // in cells
	indexes map[color.RGBA]uint8
}

// index returns the place of a colour in the palette, or of the nearest once that is full.
func (c canvas) index(colour color.RGBA) uint8 {
	i, known := c.indexes[colour]
	if !known {
		if len(c.Palette) < 256 {
			c.Palette = append(c.Palette, colour)
		}
		i = uint8(c.Palette.Index(colour))
		c.indexes[colour] = i
	}
	return i
}

// cell returns the pixels of p.
func (c canvas) cell(p maze.Point) image.Rectangle {
	corner := image.Pt(p.Col+c.margin, p.Row+c.margin).Mul(c.scale)
	return image.Rectangle{corner, corner.Add(image.Pt(c.scale, c.scale))}
}

func (c canvas) drawLayer(l layer) {
	colour := c.index(l.ink.rgba())
	inset := min((c.scale-1)/2, int(math.Round(float64(c.scale)*(1-l.width)/2)))
	for s := range l.strokes {
		from, to := c.cell(s.from), c.cell(s.to)
		if s.from.Row == s.to.Row || s.from.Col == s.to.Col {
			c.fill(from.Union(to).Inset(inset), colour)
			continue
		}
		// A diagonal is a bar with round ends, turned.
		span, radius := to.Min.Sub(from.Min), float64(c.scale)/2-float64(inset)
		bar := shape{math.Hypot(float64(span.X), float64(span.Y))/2 + radius, radius, radius, math.Copysign(45, float64(span.X*span.Y)), l.ink}
		c.drawShapes(from.Union(to), []shape{bar}, 1)
	}
}

// drawLegend fills the image from the row top down.
func (c canvas) drawLegend(l legend, top, zoom int) {
	for _, item := range l.items {
		at, text := item.at.Add(image.Pt(0, top)), wallInk
		switch {
		case item.line != nil:
			half := max(1, int(math.Round(sampleRadius*item.line.width)))
			c.fill(image.Rect(-8, -half, 8, half).Add(at), c.index(item.line.ink.rgba()))
		case item.mark != nil:
			c.drawShapes(image.Rect(-10, -10, 10, 10).Add(at), item.mark.shapes(), sampleRadius)
		default:
			text = faultInk
		}
		c.write(item.label, at.Add(image.Pt(labelIndent, 4)), text)
	}
	// Going backwards magnifies in place: no pixel is overwritten before it is read.
	pixels := c.Pix[top*c.Stride:]
	for i := len(pixels) - 1; i >= 0; i-- {
		pixels[i] = pixels[i/c.Stride/zoom*c.Stride+i%c.Stride/zoom]
	}
}

func (c canvas) fill(r image.Rectangle, colour uint8) {
	for y := r.Min.Y; y < r.Max.Y; y++ {
		row := c.Pix[y*c.Stride:][r.Min.X:r.Max.X]
		for x := range row {
			row[x] = colour
		}
	}
}

// write draws a line of text whose baseline begins at a pixel.
func (c canvas) write(text string, at image.Point, i ink) {
	c.index(i.rgba())
	(&font.Drawer{Dst: c.Paletted, Src: image.NewUniform(i.rgba()), Face: basicfont.Face7x13, Dot: fixed.P(at.X, at.Y)}).DrawString(text)
}

// drawShapes draws round the centre of box, at radius pixels to a shape's unit.
func (c canvas) drawShapes(box image.Rectangle, shapes []shape, radius float64) {
	centreX, centreY := float64(box.Min.X+box.Max.X-1)/2, float64(box.Min.Y+box.Max.Y-1)/2
	area := box.Inset(-max(0, int(1.35*radius-float64(c.scale)/2)) - 1).Intersect(c.Rect)
	for _, s := range shapes {
		sin, cos := math.Sincos(s.degrees * math.Pi / 180)
		for y := area.Min.Y; y < area.Max.Y; y++ {
			for x := area.Min.X; x < area.Max.X; x++ {
				dx, dy := (float64(x)-centreX)/radius, (float64(y)-centreY)/radius
				c.blend(x, y, s.ink.rgba(), 0.5-radius*s.distance(dx*cos+dy*sin, dy*cos-dx*sin))
			}
		}
	}
}

// blend covers a share of one pixel, in quarters so that the palette stays small.
func (c canvas) blend(x, y int, over color.RGBA, share float64) {
	quarters := int(min(1, share)*4 + 0.5)
	if quarters <= 0 {
		return
	}
	under := c.At(x, y).(color.RGBA)
	mix := func(a, b uint8) uint8 { return uint8((int(a)*quarters + int(b)*(4-quarters)) / 4) }
	c.SetColorIndex(x, y, c.index(color.RGBA{mix(over.R, under.R), mix(over.G, under.G), mix(over.B, under.B), 0xff}))
}
