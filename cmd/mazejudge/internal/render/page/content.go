package page

import (
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// content is a report with the bulky parts that were chosen for its page.
type content struct {
	Report
	style  style
	mazes  []mazeData
	runs   [][]runData // by entry, then by maze
	budget budget
	walk   []maze.Point // reused by marked
	packer
}

type mazeData struct {
	standings.Maze
	Figure float64 `json:"figure"`
	Layout *layout `json:"layout"` // nil if it was left out
}

// A layout is a maze as the scripts draw it. Cells are numbered as in maze.Maze.
type layout struct {
	Rows  int    `json:"rows"`
	Cols  int    `json:"cols"`
	Cells packed `json:"cells"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Route packed `json:"route"` // in letters
}

type runData struct {
	*standings.Run
	Drawing attachment `json:"drawing"`
	Logs    attachment `json:"logs"`
}

type logs struct {
	Stdout packed `json:"stdout,omitempty"`
	Stderr packed `json:"stderr,omitempty"`
}

func newContent(r Report, s style) *content {
	c := &content{Report: r, style: s, mazes: []mazeData{}, packer: newPacker()}
	for _, m := range r.Board.Mazes {
		c.mazes = append(c.mazes, mazeData{Maze: m, Figure: m.Figure()})
	}
	for _, s := range r.Board.Standings {
		runs := make([]runData, len(s.Runs))
		for i := range runs {
			runs[i].Run = &s.Runs[i]
		}
		c.runs, c.budget.shares = append(c.runs, runs), append(c.budget.shares, new(share))
	}
	return c
}

// attach adds the mazes, and each run's drawing and logs, within limit bytes.
// It holds one maze and one output at a time. Mazes may take half the room.
func (c *content) attach(limit int) error {
	mazeRoom := limit / 2
	for i, info := range c.Board.Mazes {
		var m *maze.Maze // nil once the mazes have used up their room
		if mazeRoom > 0 {
			parsed, err := maze.Parse(info.Name, info.Text, c.Board.Kind)
			if err != nil {
				return fmt.Errorf("read a stored maze: %w", err)
			}
			l := c.layoutOf(parsed, info.Route)
			mazeRoom -= (len(l.Cells) + len(l.Route)) * 4 / 3 // in base64
			if mazeRoom > 0 {
				m, c.mazes[i].Layout = parsed, l
			}
		}
		if err := c.attachRuns(i, m, limit); err != nil {
			return fmt.Errorf("the runs on maze %s: %w", info.Name, err)
		}
	}
	return nil
}

func (c *content) layoutOf(m *maze.Maze, route string) *layout {
	cells := make([]byte, len(m.Cells))
	for i, cell := range m.Cells {
		cells[i] = byte(cell)
	}
	return &layout{m.Rows, m.Cols, c.pack(cells), m.Index(m.Start), m.Index(m.End), c.pack([]byte(route))}
}

// attachRuns reads the output of every run on one maze, which is nil if it was left out.
func (c *content) attachRuns(index int, m *maze.Maze, limit int) error {
	if c.EachOutput == nil {
		return nil
	}
	ids := make([]int64, len(c.runs))
	for entry, runs := range c.runs {
		ids[entry] = runs[index].ID
		runs[index].Drawing.leftOut = m == nil && ids[entry] != 0
	}
	optimal, drawn := maze.Route(c.Board.Mazes[index].Route), drawings{}
	return c.EachOutput(ids, func(entry int, out record.Output) {
		run := &c.runs[entry][index]
		if len(out.Stdout)+len(out.Stderr) > 0 {
			c.budget.add(entry, &run.Logs, encode(logs{c.pack(excerpt(out.Stdout)), c.pack(excerpt(out.Stderr))}))
		}
		if m != nil && len(out.Answer) > 0 {
			c.budget.add(entry, &run.Drawing, drawn.of(run.Run, out.Answer, func() drawing { return c.draw(m, optimal, run.Run, out.Answer) }))
		}
		c.budget.trim(limit)
	})
}

// excerpt returns the head and the tail of a long log.
func excerpt(log []byte) []byte {
	const half = 2048
	if len(log) <= 2*half {
		return log
	}
	return slices.Concat(log[:half], []byte("\n[... cut here; mazejudge show prints more ...]\n"), log[len(log)-half:])
}
