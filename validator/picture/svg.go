package picture

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// maxSVGCells keeps a file near 10 MB, beyond which viewers stall.
const maxSVGCells = 2001 * 2001

// svgSide is about the most pixels that a maze takes each way.
const svgSide = 880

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
	layers := s.layers()
	legend := newLegend(s, layers, mazeWidth)

	out := bufio.NewWriter(w)
	rows, cols := m.Size()
	title := append([]string{fmt.Sprintf("A %s maze of %d rows and %d columns.", m.Kind, rows, cols)}, s.remarks()...)
	fmt.Fprintf(out, `<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %[1]d %[2]d" role="img">
<title>%s</title>
<rect width="100%%" height="100%%" rx="8" fill="%v"/>
<g transform="translate(%d %d) scale(%d) translate(.5 .5)">
`, legend.width, mazeHeight+legend.height, strings.Join(title, " "), paperInk, (legend.width-m.Cols*scale)/2, margin*scale, scale)
	fmt.Fprintf(out, `<path d="M-.5-.5h%dv%dH-.5z" fill="none" stroke="%v" stroke-width="%.3g"/>`+"\n", m.Cols, m.Rows, edgeInk, 2/float64(scale))
	for _, l := range layers {
		writeLayer(out, l)
	}
	for _, l := range s.shown() {
		fmt.Fprintf(out, `<defs><g id="mark%d" transform="scale(%.3g)">%s</g></defs>`, l, s.radius(l), glyphs()[l])
		for _, p := range s.landmarks[l] {
			fmt.Fprintf(out, `<use href="#mark%d" x="%d" y="%d"/>`, l, p.Col, p.Row)
		}
		out.WriteString("\n")
	}
	fmt.Fprintf(out, "</g>\n<g font-family=\"system-ui,sans-serif\" font-size=\"13\" fill=\"%v\">\n", wallInk)
	for _, item := range legend.items {
		writeLegendItem(out, item, mazeHeight)
	}
	out.WriteString("</g>\n</svg>\n")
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
	add := func(text []byte, before byte, n int) []byte {
		return strconv.AppendInt(append(text, before), int64(n), 10)
	}
	for s := range l.strokes {
		text := out.AvailableBuffer()
		if s.from.Row > pen.Row {
			text = append(text, '\n')
		}
		text = add(add(text, 'm', s.from.Col-pen.Col), ' ', s.from.Row-pen.Row)
		switch down, right := s.to.Row-s.from.Row, s.to.Col-s.from.Col; {
		case down == 0:
			text = add(text, 'h', right)
		case right == 0:
			text = add(text, 'v', down)
		default:
			text = add(add(text, 'l', right), ' ', down)
		}
		out.Write(text)
		pen = s.to
	}
	out.WriteString("\"/>\n")
}

var glyphs = sync.OnceValue(func() (svg [landmarkCount]string) {
	for l := range landmarkCount {
		for _, s := range l.shapes() {
			svg[l] += fmt.Sprintf(`<rect x="%.3g" y="%.3g" width="%.3g" height="%.3g" rx="%.3g" transform="rotate(%g)" fill="%v"/>`,
				-s.halfWidth, -s.halfHeight, 2*s.halfWidth, 2*s.halfHeight, s.corner, s.degrees, s.ink)
		}
	}
	return svg
})

func writeLegendItem(out *bufio.Writer, item legendItem, top int) {
	fmt.Fprintf(out, `<g transform="translate(%d %d)">`, item.at.X, top+item.at.Y)
	switch {
	case item.line != nil:
		fmt.Fprintf(out, `<path d="M-8 0h16" stroke="%v" stroke-width="%.3g"/>`, item.line.ink, 2*sampleRadius*item.line.width)
	case item.mark != nil:
		fmt.Fprintf(out, `<g transform="scale(%d)">%s</g>`, sampleRadius, glyphs()[*item.mark])
	}
	fmt.Fprintf(out, `<text x="%d" y="4.5">%s</text></g>`+"\n", labelIndent, item.label)
}
