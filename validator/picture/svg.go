package picture

import (
	"bufio"
	"fmt"
	"io"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// maxSVGCells keeps a file near 10 MB, beyond which viewers stall.
const maxSVGCells = 2001 * 2001

// The layout of an SVG, in pixels.
const (
	svgSide     = 880 // about the most that the maze takes each way
	svgMinWidth = 420 // room for the longest label
	svgPadding  = 12
	legendLine  = 22
	letterWidth = 6.8 // generous, since the font is the viewer's
)

// SVG draws s with a legend. It refuses a maze of more than 2001 by 2001 cells.
func SVG(w io.Writer, scene Scene) error {
	if err := scene.check(); err != nil {
		return err
	}
	m := scene.Maze
	if m.Rows*m.Cols > maxSVGCells {
		return fmt.Errorf("a %dx%d maze is too large for SVG, which holds as many cells as 2001x2001: use PNG", m.Rows, m.Cols)
	}
	s := newDiagram(scene)
	margin := s.margin()
	scale := max(1, min(32, svgSide/max(m.Rows, m.Cols)))
	mazeWidth, mazeHeight := (m.Cols+2*margin)*scale, (m.Rows+2*margin)*scale
	legend := legend{width: max(mazeWidth, svgMinWidth), x: svgPadding, y: mazeHeight + legendLine/2}

	// The legend lists only what was drawn and decides the height, so it is laid out first.
	layers := s.layers()
	for _, l := range layers {
		for range l.strokes {
			legend.add(l.label, fmt.Sprintf(`<path d="M-8 0h16" stroke="%v" stroke-width="%.3g"/>`, l.ink, 14*l.width))
			break
		}
	}
	for _, l := range s.shown() {
		legend.add(s.label(l), `<g transform="scale(7)">`+glyph(l)+`</g>`)
	}
	if s.Cut {
		legend.add(s.cutNotice(), "")
	}

	out := bufio.NewWriter(w)
	rows, cols := m.Size()
	title := append([]string{fmt.Sprintf("A %s maze of %d rows and %d columns.", m.Kind, rows, cols)}, s.remarks()...)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>%s</title>
<rect width="100%%" height="100%%" rx="8" fill="%v"/>
<g transform="translate(%d %d) scale(%d) translate(.5 .5)">
`, legend.width, legend.y+legendLine, strings.Join(title, " "), paperInk, (legend.width-m.Cols*scale)/2, margin*scale, scale)
	fmt.Fprintf(out, `<path d="M-.5-.5h%dv%dH-.5z" fill="none" stroke="%v" stroke-width="%.3g"/>`+"\n", m.Cols, m.Rows, edgeInk, 2/float64(scale))
	for _, l := range layers {
		writeLayer(out, l)
	}
	for _, l := range s.shown() {
		fmt.Fprintf(out, `<defs><g id="mark%d" transform="scale(%.3g)">%s</g></defs>`, l, s.radius(l), glyph(l))
		for _, p := range s.landmarks[l] {
			fmt.Fprintf(out, `<use href="#mark%d" x="%d" y="%d"/>`, l, p.Col, p.Row)
		}
		out.WriteString("\n")
	}
	fmt.Fprintf(out, "</g>\n<g font-family=\"system-ui,sans-serif\" font-size=\"13\" fill=\"%v\">\n%s</g>\n</svg>\n", wallInk, legend.items)
	return out.Flush()
}

// writeLayer writes one path, in relative moves because they are short.
func writeLayer(out *bufio.Writer, l layer) {
	finish := `stroke-linecap="round"`
	if l.square {
		finish = `stroke-linecap="square" shape-rendering="crispEdges"`
	}
	fmt.Fprintf(out, `<path fill="none" stroke="%v" stroke-width="%.3g" %s d="M0 0`, l.ink, l.width, finish)
	var pen maze.Point
	for s := range l.strokes {
		if s.from.Row > pen.Row {
			out.WriteByte('\n')
		}
		fmt.Fprintf(out, "m%d %d", s.from.Col-pen.Col, s.from.Row-pen.Row)
		switch down, right := s.to.Row-s.from.Row, s.to.Col-s.from.Col; {
		case down == 0:
			fmt.Fprintf(out, "h%d", right)
		case right == 0:
			fmt.Fprintf(out, "v%d", down)
		default:
			fmt.Fprintf(out, "l%d %d", right, down)
		}
		pen = s.to
	}
	out.WriteString("\"/>\n")
}

func glyph(l landmark) (svg string) {
	for _, s := range l.shapes() {
		svg += fmt.Sprintf(`<rect x="%.3g" y="%.3g" width="%.3g" height="%.3g" rx="%.3g" transform="rotate(%g)" fill="%v"/>`,
			-s.halfWidth, -s.halfHeight, 2*s.halfWidth, 2*s.halfHeight, s.corner, s.degrees, s.ink)
	}
	return svg
}

// A legend sets its items side by side, and starts a new line when one is full.
type legend struct {
	width, x, y int
	items       string
}

func (l *legend) add(label, sample string) {
	if label == "" {
		return
	}
	width := 24 + int(letterWidth*float64(len(label)))
	if l.x > svgPadding && l.x+width > l.width {
		l.x, l.y = svgPadding, l.y+legendLine
	}
	l.items += fmt.Sprintf(`<g transform="translate(%d %d)">%s<text x="14" y="4.5">%s</text></g>`+"\n", l.x+8, l.y, sample, label)
	l.x += width + svgPadding
}
