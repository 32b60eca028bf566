package score

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Maze is one maze of a contest, and the best that can be done on it.
type Maze struct {
	Name       string  `json:"name"`
	Rows       int     `json:"rows"`
	Cols       int     `json:"cols"`
	Weight     float64 `json:"weight,omitempty"` // 0 if the contest has no weights
	Algorithm  string  `json:"algorithm,omitempty"`
	Optimal    *int    `json:"optimal"` // nil unless proven
	Proven     bool    `json:"proven"`
	BestKnown  int     `json:"best_known"`
	LowerBound int     `json:"lower_bound"`
	BestScore  float64 `json:"optimal_trip,omitempty"` // in a kind that ranks by score
	*Costs

	Text  []byte `json:"-"` // the clean form
	Route string `json:"-"` // the reference solution, in the letters N, E, S and W
}

// Costs are what a maze of a grid contest has beside its lengths.
type Costs struct {
	Solvable    bool     `json:"solvable"`
	OptimalCost *float64 `json:"optimal_cost"` // nil unless it is solvable
}

// CostsOf returns the Costs of a maze whose optimal cost is 0 if it has no solution.
func CostsOf(optimal float64) *Costs {
	if optimal == 0 {
		return &Costs{}
	}
	return &Costs{true, &optimal}
}

func (m *Maze) setCost(c record.Case) {
	if m.Costs, m.BestScore = CostsOf(cmp.Or(c.BestScore, float64(c.Best))), 0; !m.Solvable {
		m.Optimal = nil
	}
}

// IsOptimal reports whether an accepted answer is as good as the reference's: by its cost if it has one, or else by its length.
func IsOptimal(c record.Case, m record.Measures) bool {
	if m.Score != nil && m.Details.Comparable() == nil && c.BestScore > 0 {
		return !maze.Dearer(*m.Score, c.BestScore)
	}
	return m.Length <= c.Best
}

func (r Result) isOptimal(c *record.Case) bool {
	if r.scored {
		return !maze.Dearer(r.value, c.BestScore)
	}
	return int(r.length) == c.Best
}

// Case returns what its kind needs to draw the maze.
func (m Maze) Case() record.Case {
	return record.Case{Name: m.Name, Text: m.Text, Route: m.Route, Proven: m.Proven}
}

// Size returns the rows and columns with a sign between them, or "" for a case that has none.
func (m Maze) Size(sign string) string {
	if m.Rows == 0 {
		return ""
	}
	return fmt.Sprint(m.Rows, sign, m.Cols)
}

func optimal(m record.Case) *int {
	if !m.Proven {
		return nil
	}
	return &m.Best
}

// Pending stands for the verdict of a run that has not been made yet.
const Pending record.Verdict = "pending"

// A Result is what ranking needs of a run. A contest holds millions, so it is small. The zero value is Pending.
type Result struct {
	value     float64 // the score of an accepted run, or the credit of a failed one
	length    int32
	verdict   uint8 // an index into verdicts
	isolation uint8 // an index into isolations, or 0
	scored    bool
}

var (
	verdicts = [...]record.Verdict{Pending, record.Accepted, record.WrongAnswer, record.TimeLimit, record.MemoryLimit,
		record.OutputLimit, record.RuntimeError, record.CompileError, record.Cheated, record.JudgeError}
	isolations = [...]string{"", "none", "landlock", "namespaces"} // weakest first
)

// ResultOf returns the Result of a run.
func ResultOf(run *record.Run) Result {
	r := Result{value: run.Credit, length: int32(run.Length), verdict: uint8(slices.Index(verdicts[:], run.Verdict)),
		isolation: uint8(max(0, slices.Index(isolations[:], run.Isolation)))}
	if run.Verdict == record.Accepted && run.Score != nil {
		r.value, r.scored = *run.Score, true
	}
	return r
}

// Verdict returns the run's verdict.
func (r Result) Verdict() record.Verdict { return verdicts[r.verdict] }

// IsOpen reports whether the run is still to be made: it is pending, or the judge failed.
func (r Result) IsOpen() bool { return r.Verdict() == Pending || r.Verdict() == record.JudgeError }

func (r Result) accepted() bool { return r.Verdict() == record.Accepted }

// Metric is that of the Run.
func (r Result) Metric(m Measure) *float64 {
	if !r.accepted() {
		return nil
	} else if m.Costs {
		return new(RoundCost(r.metric()))
	}
	return new(r.metric())
}

func (r Result) metric() float64 {
	if r.scored {
		return r.value
	}
	return float64(r.length)
}

// Results are those of one version in one round. The zero value has none.
type Results struct {
	ByCase []Result  // by position in the round
	Reader RunReader // of the runs behind them
}

// A RunReader reads runs by position in their round. A zero Run stands for one that is missing.
type RunReader interface {
	ReadRuns() ([]record.Run, error)
}

func (r Results) complete(cases int) bool {
	return len(r.ByCase) == cases && !slices.ContainsFunc(r.ByCase, Result.IsOpen)
}

// A Run is an entry's result on one maze.
type Run struct {
	Maze    string         `json:"maze"`
	Verdict record.Verdict `json:"verdict"`
	Length  *int           `json:"length"`          // nil unless accepted
	Score   *float64       `json:"score,omitempty"` // nil unless accepted, in a kind that ranks by score
	Cost    *float64       `json:"cost,omitempty"`  // nil unless accepted, in a grid contest
	record.Details
	Credit    float64 `json:"credit,omitempty"` // the share of the maze's points that a failed run earns
	CPU       float64 `json:"cpu_ms"`
	Wall      float64 `json:"wall_ms"`
	Memory    int64   `json:"memory_kib"`
	Message   string  `json:"message"`
	Fault     string  `json:"fault,omitempty"`
	Line      int     `json:"line,omitempty"`
	Column    int     `json:"column,omitempty"`
	Isolation string  `json:"isolation,omitempty"`
	Worker    string  `json:"worker,omitempty"` // if one made it; for the organiser alone

	ID int64 `json:"-"` // finds its output; 0 if pending
}

// newRun describes a stored run on the maze of some name. Of a hidden maze, it tells only the verdict and the length or score.
func newRun(maze string, stored *record.Run, hidden bool) Run {
	run := Run{Maze: maze, Verdict: cmp.Or(stored.Verdict, Pending)}
	if stored.Verdict == record.Accepted {
		run.Score = stored.Score
		if stored.Score == nil || !hidden {
			run.Length = new(stored.Length)
		}
	}
	switch {
	case hidden:
	case stored.Verdict == "":
		run.Message = "not judged yet"
	default:
		run.ID, run.Message, run.Isolation, run.Worker = stored.ID, stored.Message, stored.Isolation, stored.Worker
		run.CPU, run.Wall, run.Memory = milliseconds(stored.CPU), milliseconds(stored.Wall), stored.Memory/1024
		run.Fault, run.Line, run.Column, run.Credit = stored.Fault, stored.Line, stored.Column, stored.Credit
		if run.Score != nil {
			run.Details = stored.Details
		}
	}
	return run
}

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

// A Measure names the metric by which a kind compares answers: a length, or a score.
type Measure struct {
	Name    string // of an answer's metric
	Optimum string // of the maze's metric that it is set against
	Scored  bool   // it is a score
	Costs   bool   // results also give it as a cost, and say which mazes are solvable
}

var lengths = Measure{Name: "length", Optimum: "optimum"}

// RoundCost returns a cost as every Metric gives it to be shown. Entries are ranked by the exact one.
func RoundCost(cost float64) float64 { return math.Round(100*cost) / 100 }

// Metric returns the score of an accepted run if it has one, or else its length.
// For any other run it returns nil.
func (r Run) Metric() *float64 {
	if r.Cost != nil {
		return new(RoundCost(*r.Cost))
	} else if r.Score != nil || r.Length == nil {
		return r.Score
	}
	return new(float64(*r.Length))
}

// Metric returns the sum of the metrics of the accepted runs.
func (s Standing) Metric() float64 {
	if s.Cost != nil {
		return RoundCost(*s.Cost)
	} else if s.Score != 0 {
		return s.Score
	}
	return float64(s.Length)
}

// Unsolvable reports whether the right answer is that there is no path.
func (m Maze) Unsolvable() bool { return m.Costs != nil && !m.Solvable }

// Metric returns the best score if the maze has one, or else its best known length.
func (m Maze) Metric() float64 {
	if m.BestScore > 0 {
		return m.BestScore
	} else if m.Costs != nil && m.Solvable {
		return RoundCost(*m.OptimalCost)
	}
	return float64(m.BestKnown)
}

// Metric returns the sum of the mazes' metrics, and whether all are proven optimal.
func (b Board) Metric() (sum float64, proven bool) {
	if sum = b.exactMetric(); b.Kind.Measure.Costs {
		sum = RoundCost(sum)
	}
	_, proven = b.Best()
	return sum, proven
}

func (b Board) exactMetric() (sum float64) {
	for _, m := range b.Mazes {
		sum = roundPoints(sum + m.exactMetric()) // as a standing's is added up
	}
	return sum
}

func (m Maze) exactMetric() float64 {
	if m.Costs != nil && m.Solvable {
		return *m.OptimalCost
	}
	return m.Metric()
}

// OverOptimum returns an accepted run's length over the best known on its maze,
// or its comparable metric over the best score. For any other run it returns 0.
func (r Run) OverOptimum(m Maze) float64 {
	switch {
	case r.Comparable() != nil:
		return *r.Comparable() / m.BestScore
	case r.Score != nil && m.BestKnown > 0 && maze.Dearer(*r.Score, m.exactMetric()):
		return *r.Score / m.exactMetric()
	case r.Score != nil && m.BestKnown > 0, r.Length != nil && m.Rows > 0 && *r.Length == m.BestKnown:
		return 1
	case r.Length != nil && m.Rows+m.BestKnown > 0:
		return float64(*r.Length) / float64(m.BestKnown)
	}
	return 0
}

// Metrics returns the metric of a case, which is nil unless it was accepted, and that of its maze.
func (c Case) Metrics() (answer *float64, best float64) {
	return Run{Score: c.Score, Length: c.Length, Cost: c.Cost}.Metric(), Maze{BestScore: c.BestScore, BestKnown: c.BestKnown, Costs: c.Costs}.Metric()
}
