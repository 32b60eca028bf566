package page

import (
	"encoding/json"
	"fmt"
	"slices"

	"github.com/mazejudge/mazejudge/judge/standings"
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
	Layout *layout `json:"layout"` // nil if it was left out
}

// A layout is a maze as the scripts draw it. Cells are numbered as in maze.Maze.
type layout struct {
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
	c.budget.shares = make([]share, len(r.Board.Standings))
	for _, m := range r.Board.Mazes {
		c.mazes = append(c.mazes, mazeData{Maze: m})
	}
	for _, s := range r.Board.Standings {
		runs := make([]runData, len(s.Runs))
		for i := range runs {
			runs[i].Run = &s.Runs[i]
		}
		c.runs = append(c.runs, runs)
	}
	return c
}

// attach adds the mazes, and each run's drawing and logs, within limit bytes.
// It holds one maze and one output at a time. Mazes may take half the room.
func (c *content) attach(limit int) error {
	mazeRoom := limit / 2
	for i, info := range c.Board.Mazes {
		var m *maze.Maze
		if mazeRoom > 0 {
			var err error
			if m, err = maze.Parse(info.Name, info.Text, c.Board.Kind); err != nil {
				return fmt.Errorf("read a stored maze: %w", err)
			}
			l := c.layoutOf(m, info.Route)
			if mazeRoom -= (len(l.Cells) + len(l.Route)) * 4 / 3; mazeRoom > 0 {
				c.mazes[i].Layout = l
			} else {
				m = nil
			}
		}
		for entry, s := range c.Board.Standings {
			if err := c.attachRun(entry, &c.runs[entry][i], m, maze.Route(info.Route)); err != nil {
				return fmt.Errorf("the run of %s on maze %s: %w", s.Entry, info.Name, err)
			}
			c.budget.trim(limit)
		}
	}
	return nil
}

func (c *content) layoutOf(m *maze.Maze, route string) *layout {
	cells := make([]byte, len(m.Cells))
	for i, cell := range m.Cells {
		cells[i] = byte(cell)
	}
	return &layout{c.pack(cells), m.Index(m.Start), m.Index(m.End), c.pack([]byte(route))}
}

// attachRun reads a run's output. The maze is nil if it was left out.
func (c *content) attachRun(entry int, run *runData, m *maze.Maze, optimal maze.Route) error {
	if run.ID == 0 || c.Output == nil {
		return nil
	}
	out, err := c.Output(run.ID)
	if err != nil {
		return err
	}
	if len(out.Stdout)+len(out.Stderr) > 0 {
		if run.Logs.data, err = json.Marshal(logs{c.pack(excerpt(out.Stdout)), c.pack(excerpt(out.Stderr))}); err != nil {
			return err
		}
		c.budget.add(entry, &run.Logs)
	}
	if m == nil {
		run.Drawing.leftOut = true
	} else if len(out.Answer) > 0 {
		if run.Drawing.data, err = json.Marshal(c.draw(m, optimal, run.Run, out.Answer)); err != nil {
			return err
		}
		c.budget.add(entry, &run.Drawing)
	}
	return nil
}

// excerpt returns the head and the tail of a long log.
func excerpt(log []byte) []byte {
	const half = 2048
	if len(log) <= 2*half {
		return log
	}
	return slices.Concat(log[:half], []byte("\n[... cut here; mazejudge show prints more ...]\n"), log[len(log)-half:])
}
