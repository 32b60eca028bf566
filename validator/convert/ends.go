package convert

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/validator/maze"
)

// place names a cell as --start and --end do.
func place(p maze.Point) string { return fmt.Sprintf("%d,%d", p.Row+1, p.Col+1) }

var endNames = [2]string{"start", "end"}

// statedEnds returns the ends that opts give, which lie inside the maze. Either may be nil.
func (g *Grid) statedEnds(opts Options) (start, end *maze.Point, err error) {
	m := g.Maze
	start, end = opts.Start, opts.End
	if p := opts.Problem; p != nil {
		if p.Rows != m.Rows || p.Cols != m.Cols {
			return nil, nil, fmt.Errorf("the maze is %d wide and %d high, but the problem in --scen is for %+q, %d wide and %d high", m.Cols, m.Rows, p.Map, p.Cols, p.Rows)
		}
		start, end = cmp.Or(start, &p.Start), cmp.Or(end, &p.End)
	}
	for i, p := range [2]*maze.Point{start, end} {
		if p != nil && !m.Contains(*p) {
			return nil, nil, fmt.Errorf("the %s %s lies outside the %d rows and %d columns%s", endNames[i], place(*p), m.Rows, m.Cols, g.hint())
		}
	}
	return start, end, nil
}

// hint names the flags that change how a PNG is read.
func (g *Grid) hint() string {
	if g.Form != PNG {
		return ""
	}
	return fmt.Sprintf(" (a cell is %d by %[1]d pixels; --scale changes that, and --wall which colour is wall)", g.sheet.scale)
}

// placeEnds gives the maze its ends. Those that are nil are the gaps in its
// border, if it has just as many.
func (g *Grid) placeEnds(start, end *maze.Point) error {
	m, ends := g.Maze, [2]*maze.Point{start, end}
	var missing []int
	for i, p := range ends {
		if p == nil {
			missing = append(missing, i)
		} else if m.At(*p) == maze.Wall {
			return fmt.Errorf("the %s %s is a wall; --%[1]s takes ROW,COLUMN in cells from 1%[3]s", endNames[i], place(*p), g.hint())
		}
	}
	var gaps []maze.Point
	for p := range m.Border() {
		if m.At(p) != maze.Wall && (start == nil || p != *start) && (end == nil || p != *end) {
			gaps = append(gaps, p)
		}
	}
	if len(missing) > 0 && (len(gaps) != len(missing) || g.hasWideGap(gaps)) {
		return g.explainMissing(missing)
	}
	for n, i := range missing {
		ends[i] = &gaps[n]
		g.Notes = append(g.Notes, fmt.Sprintf("the %s is the gap in the border at %s", endNames[i], place(gaps[n])))
	}
	m.Start, m.End = *ends[0], *ends[1]
	return nil
}

// hasWideGap reports whether one of the gaps has more floor beside it in the border.
func (g *Grid) hasWideGap(gaps []maze.Point) bool {
	for p := range g.Maze.Border() {
		for _, d := range maze.Directions() {
			if g.Maze.At(p) != maze.Wall && slices.Contains(gaps, p.Step(d)) {
				return true
			}
		}
	}
	return false
}

func (g *Grid) explainMissing(missing []int) error {
	var names, flags []string
	for _, i := range missing {
		names, flags = append(names, endNames[i]), append(flags, "--"+endNames[i]+" ROW,COLUMN")
	}
	message := fmt.Sprintf("neither a mark nor a gap in the border tells the %s of these %d rows and %d columns: give %s",
		strings.Join(names, " and the "), g.Maze.Rows, g.Maze.Cols, strings.Join(flags, " and "))
	if g.Form == MovingAI {
		message += ", or --scen FILE"
	}
	return errors.New(message + g.hint())
}
