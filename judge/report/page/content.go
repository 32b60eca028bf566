package page

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strconv"

	"github.com/klauspost/compress/flate"
	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/report"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// These bound the memory that attachments take before the budget has trimmed them.
const (
	maxEncoders = 4
	batch       = 50 // runs that an encoder reads with one query
)

// A Report is what a page shows.
type Report struct {
	Board   score.Board
	Benches []score.Bench

	// EachOutput gives use the stored answer and logs of each run, with its place among
	// runIDs, which are those of score.Run. Calls may be concurrent, and a public page makes none.
	EachOutput func(runIDs []int64, use func(i int, out record.Output)) error

	// Public says that Board and Benches are the public ones, which hold no mazes or runs to draw.
	Public bool

	comparison *report.Comparison // of the two entries of Board, if that is the page
}

// content is a report with the bulky parts that were chosen for its page.
type content struct {
	Report
	kind   *kind.Kind
	mazes  []mazeData
	faults []string // those of any run
	budget budget   // has the entries
	packer
}

type mazeData struct {
	score.Maze
	Metric float64 `json:"figure"`
	Layout *layout `json:"layout"`          // nil if it was left out
	Input  packed  `json:"input,omitempty"` // in its place, for a package's case
}

// A layout is a maze as the scripts draw it. Cells are numbered as in maze.Maze.
type layout struct {
	Rows  int    `json:"rows"`
	Cols  int    `json:"cols"`
	Cells packed `json:"cells"`
	Start int    `json:"start"`
	End   int    `json:"end"`
	Route packed `json:"route"` // in letters

	// Of a grid maze.
	Costs      []float64 `json:"costs,omitempty"` // by the value of a cell
	Diagonals  bool      `json:"diagonals,omitempty"`
	CutCorners bool      `json:"cutCorners,omitempty"`
}

// maxHeldRuns is how many runs are read once and held. More are read again, an entry at a time, whenever they are needed.
const maxHeldRuns = 100_000

func newContent(r Report) (*content, error) {
	k, err := kind.New(r.Board.Kind.Spec)
	if err == nil && len(r.Board.Standings)*len(r.Board.Mazes) <= maxHeldRuns {
		r.Board, err = r.Board.WithRuns()
	}
	if err != nil {
		return nil, err
	}
	c := &content{Report: r, kind: k, mazes: []mazeData{}, packer: newPacker()}
	for _, m := range r.Board.Mazes {
		c.mazes = append(c.mazes, mazeData{Maze: m, Metric: m.Metric()})
	}
	for range r.Board.Standings {
		c.budget.shares = append(c.budget.shares, new(share))
	}
	return c, nil
}

// A briefRun is what attaching needs of a run. There may be millions, so it is small.
type briefRun struct {
	id       int64
	length   int32 // -1 unless it was accepted
	fault    uint8 // an index into the content's faults
	refereed bool
	unbuilt  bool
	leftOut  [parts]bool
}

func (c *content) readBriefRuns() error {
	for i := range c.Board.Standings {
		runs, err := c.Board.Standings[i].ReadRuns()
		if err != nil {
			return err
		}
		brief := make([]briefRun, len(runs))
		for m, run := range runs {
			if !slices.Contains(c.faults, run.Fault) {
				c.faults = append(c.faults, run.Fault)
			}
			brief[m] = briefRun{id: run.ID, length: int32(*cmp.Or(run.Length, new(-1))), fault: uint8(slices.Index(c.faults, run.Fault)),
				refereed: run.Wall > 0, unbuilt: run.Verdict == record.CompileError}
		}
		c.budget.shares[i].runs = brief
	}
	return nil
}

// attach adds the mazes, and each run's drawing and logs, within limit bytes.
// It holds one maze and a few outputs at a time. Mazes may take half the room.
func (c *content) attach(limit int) error {
	if err := c.readBriefRuns(); err != nil {
		return err
	}
	encoders := make([]*encoder, min(runtime.GOMAXPROCS(0), maxEncoders, 1+len(c.budget.shares)/batch))
	for i := range encoders {
		encoders[i] = &encoder{packer: newPacker(), style: c.kind.Style, opaque: c.kind.Opaque, faults: c.faults}
	}
	mazeRoom := limit / 2
	for i, info := range c.Board.Mazes {
		var drawn kind.Case // nil once the mazes have used up their room
		if mazeRoom > 0 && !c.kind.Opaque {
			opened, err := c.kind.Open(info.Case())
			if err != nil {
				return fmt.Errorf("read a stored maze: %w", err)
			}
			l := c.layoutOf(opened.Draw(nil, "", false).Maze, info.Route)
			mazeRoom -= (len(l.Cells) + len(l.Route)) * 4 / 3 // in base64
			if mazeRoom > 0 {
				drawn, c.mazes[i].Layout = opened, l
			}
		}
		if mazeRoom > 0 && c.kind.Opaque {
			input, _ := kind.Preview(info.Text)
			c.mazes[i].Input = c.pack(excerpt(input))
			mazeRoom -= len(c.mazes[i].Input) * 4 / 3
		}
		for _, e := range encoders {
			e.startMaze(drawn)
		}
		if err := c.attachRuns(i, encoders, limit); err != nil {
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
	l := &layout{Rows: m.Rows, Cols: m.Cols, Cells: c.pack(cells), Start: m.Index(m.Start), End: m.Index(m.End), Route: c.pack([]byte(route))}
	if m.Grid != nil {
		l.Costs, l.Diagonals, l.CutCorners = m.Grid.Costs(), m.Grid.Diagonals(), m.Grid.Spec.CutCorners
	}
	return l
}

// attachRuns reads the output of every run on one maze. The encoders take a batch of
// entries each, and the budget is then kept in order, so the page does not depend on their timing.
func (c *content) attachRuns(index int, encoders []*encoder, limit int) error {
	for shares := range slices.Chunk(c.budget.shares, batch*len(encoders)) {
		var group errgroup.Group
		encoded := make([][parts]json.RawMessage, len(shares))
		for first := 0; first < len(shares); first += batch {
			var ids []int64
			for _, s := range shares[first:min(first+batch, len(shares))] {
				ids = append(ids, s.runs[index].id)
			}
			group.Go(func() error {
				return c.EachOutput(ids, func(i int, out record.Output) {
					encoded[first+i] = encoders[first/batch].encode(&shares[first+i].runs[index], out)
				})
			})
		}
		if err := group.Wait(); err != nil {
			return err
		}
		for i, s := range shares {
			for part, data := range encoded[i] {
				c.budget.add(s, attachment{index, part, data})
			}
			c.budget.trim(limit)
		}
	}
	return nil
}

// data is what the scripts are given.
type data struct {
	Style    kind.Style       `json:"style"`
	Opaque   bool             `json:"opaque"`
	Public   bool             `json:"public"`
	Mazes    []mazeData       `json:"mazes"`
	Entries  []entryData      `json:"entries"`
	Verdicts []record.Verdict `json:"verdicts"`
	Benches  []packed         `json:"benches"` // each a score.Bench in JSON
}

type entryData struct {
	Name string `json:"name"`
	// Results is all that the grid needs: for each maze the figure of an
	// accepted answer, or else the verdict's place in Verdicts, as a string.
	Results []json.RawMessage `json:"results"`
	Runs    packed            `json:"runs"` // a list of runData in JSON
}

type runData struct {
	*score.Run
	Drawing json.RawMessage `json:"drawing"`
	Logs    json.RawMessage `json:"logs"`
}

// runsOf returns an entry's runs with their attachments. One that was left out is false, and none is null.
func (c *content) runsOf(entry int) ([]runData, error) {
	runs, err := c.Board.Standings[entry].ReadRuns()
	if err != nil {
		return nil, err
	}
	s, attached := c.budget.shares[entry], make([][parts]json.RawMessage, len(runs))
	for m, run := range s.runs {
		for part, leftOut := range run.leftOut {
			if leftOut {
				attached[m][part] = json.RawMessage("false")
			}
		}
	}
	for _, a := range s.kept {
		attached[a.maze][a.part] = a.data
	}
	all := make([]runData, len(runs))
	for m := range runs {
		all[m] = runData{&runs[m], attached[m][drawingPart], attached[m][logsPart]}
	}
	return all, nil
}

// json returns the data of the page, in pieces, since joining them would double a large page's memory.
// It holds no "<", so it cannot end its element.
func (c *content) json() ([][]byte, error) {
	d := data{Style: c.kind.Style, Opaque: c.kind.Opaque, Public: c.Public, Mazes: c.mazes, Entries: []entryData{}}
	var entries [][]byte
	for i, s := range c.Board.Standings {
		runs, err := c.runsOf(i)
		if err != nil {
			return nil, err
		}
		e := entryData{Name: s.Entry, Results: make([]json.RawMessage, len(runs))}
		for m, run := range runs {
			e.Results[m] = d.result(run.Run)
		}
		if e.Runs, err = c.packJSON(runs); err != nil {
			return nil, err
		}
		piece, err := json.Marshal(e)
		if err != nil {
			return nil, err
		}
		if i > 0 {
			entries = append(entries, []byte(","))
		}
		entries = append(entries, piece)
	}
	for _, b := range c.Benches {
		bench, err := c.packJSON(b)
		if err != nil {
			return nil, err
		}
		d.Benches = append(d.Benches, bench)
	}
	rest, err := json.Marshal(d)
	return insertAfter(rest, `"entries":[`, entries), err // In a string, those quotes would be escaped.
}

// insertAfter returns text in pieces, with more of them after the first place where it has a mark.
func insertAfter(text []byte, mark string, pieces [][]byte) [][]byte {
	before, after, _ := bytes.Cut(text, []byte(mark))
	return slices.Concat([][]byte{before, []byte(mark)}, pieces, [][]byte{after})
}

func (d *data) result(run *score.Run) json.RawMessage {
	if figure := run.Metric(); figure != nil {
		return strconv.AppendFloat(nil, *figure, 'f', -1, 64)
	}
	if !slices.Contains(d.Verdicts, run.Verdict) {
		d.Verdicts = append(d.Verdicts, run.Verdict)
	}
	return fmt.Appendf(nil, `"%d"`, slices.Index(d.Verdicts, run.Verdict))
}

// The parts of a run that the page can do without.
const (
	logsPart = iota
	drawingPart
	parts
)

// An attachment is one such part, of an entry's run on the maze at some position.
type attachment struct {
	maze, part int
	data       json.RawMessage
}

// A budget shares the room in a page fairly among entries. When room runs out,
// the entry that takes the most gives up its largest attachment. So rank and
// name play no part, and an entry loses nothing while it is within an equal share.
type budget struct {
	shares []*share // by entry
	total  int      // bytes
}

type share struct {
	runs  []briefRun   // by maze
	kept  []attachment // smallest first
	total int
}

// add counts an attachment, if it has data, towards an entry's share.
func (b *budget) add(s *share, a attachment) {
	if a.data == nil {
		return
	}
	i, _ := slices.BinarySearchFunc(s.kept, len(a.data), func(a attachment, size int) int { return len(a.data) - size })
	s.kept = slices.Insert(s.kept, i, a)
	s.total += len(a.data)
	b.total += len(a.data)
}

// trim leaves out attachments until the rest take at most limit bytes.
func (b *budget) trim(limit int) {
	for b.total > max(0, limit) {
		s := slices.MaxFunc(b.shares, func(x, y *share) int { return x.total - y.total })
		largest := s.kept[len(s.kept)-1]
		s.kept = slices.Delete(s.kept, len(s.kept)-1, len(s.kept))
		s.total -= len(largest.data)
		b.total -= len(largest.data)
		s.runs[largest.maze].leftOut[largest.part] = true
	}
}

// packed is deflated data, which JSON writes in base64.
type packed []byte

// A packer compresses many small things with one compressor, which is costly to set up.
// The standard library's also clears 640 KB for each thing.
type packer struct{ deflate *flate.Writer }

func newPacker() packer {
	deflate, _ := flate.NewWriter(nil, 5) // Only a level out of range is an error.
	return packer{deflate}
}

// pack returns nil for no data.
func (p packer) pack(data []byte) packed {
	if len(data) == 0 {
		return nil
	}
	var out bytes.Buffer // Writing to it cannot fail.
	p.deflate.Reset(&out)
	p.deflate.Write(data)
	p.deflate.Close()
	return out.Bytes()
}

func (p packer) packJSON(v any) (packed, error) {
	data, err := json.Marshal(v)
	return p.pack(data), err
}
