package picture

import "image"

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
	label  string
	line   *layer
	shapes []shape
	at     image.Point // the centre of the sample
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
		add(legendItem{label: s.label(mark), shapes: mark.shapes()})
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
