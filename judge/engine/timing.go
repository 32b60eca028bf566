package engine

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"runtime"
	"slices"
	"time"

	"github.com/aclements/go-moremath/stats"
	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/score"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// A TimingPlan is a benchmark that is about to be taken.
type TimingPlan struct {
	Purpose           record.Purpose
	Round             record.Round
	Rivals, Baselines []schedule.Candidate
	Warmup            int // passes that are checked but not timed
	Repeat            int // timed passes; 0 picks enough to tell the rivals apart
	// Skip reports whether an entry sits out the maze at a position. It may be nil.
	Skip func(entry string, position int) bool
}

// A measurement is a benchmark under way.
type measurement struct {
	TimingPlan
	runner     schedule.Runner
	alone      func(context.Context, func())
	candidates []schedule.Candidate // the rivals, then the baselines
	builds     []schedule.Build
	kind       *kind.Kind
	cases      []timedMaze     // the start-up maze, then the round's
	outgrown   map[family]bool // in a ladder: it passed a limit, and sits out the larger mazes
	samples    []record.Sample
}

type timedMaze struct {
	record.Case
	position int
	failed   map[int]bool // by candidate
}

// A family is one candidate on the mazes of one algorithm.
type family struct {
	candidate int
	algorithm string
}

// Measure takes a benchmark on this machine, and stores it.
func (e *Engine) Measure(ctx context.Context, plan TimingPlan) (record.Bench, error) {
	plan.Repeat = cmp.Or(plan.Repeat, max(15, score.SamplesNeeded(len(plan.Rivals))+5))
	return e.measure(ctx, plan, func(m *measurement) error { return m.timeMazes(ctx, e.Folder()) })
}

// measure builds a plan's candidates, has sample time them, and stores the benchmark.
func (e *Engine) measure(ctx context.Context, plan TimingPlan, sample func(*measurement) error) (b record.Bench, err error) {
	f, db := e.Folder(), e.db
	k, err := f.Kind(plan.Round.Kind)
	if err != nil {
		return b, err
	}
	startUp, err := k.Smallest()
	if err != nil {
		return b, err
	}
	blobs := new(schedule.Blobs)
	executor, err := f.NewExecutor(plan.Round, blobs)
	if err != nil {
		return b, err
	}
	defer executor.Close()

	m := measurement{TimingPlan: plan, runner: schedule.Runner{DB: db, Blobs: blobs, Executor: executor}, outgrown: map[family]bool{},
		candidates: slices.Concat(plan.Rivals, plan.Baselines), kind: k, alone: e.alone}
	b = record.Bench{RoundID: plan.Round.ID, Purpose: plan.Purpose, Kind: plan.Round.Kind, Cases: plan.Round.Mazes,
		Machine: machine(), Isolation: executor.Isolation(), Started: time.Now().UTC()}
	if err := m.build(ctx, executor.Slots(), f.Progress("building", len(m.candidates))); err != nil {
		return b, err
	}
	for i, stored := range slices.Concat([]record.Case{startUp}, b.Cases) {
		if stored.Digest != "" { // A kind may have no case for start-up.
			m.cases = append(m.cases, timedMaze{stored, record.StartUp + i, map[int]bool{}})
		}
	}
	if err := sample(&m); err != nil {
		return b, err
	}
	b.Samples = m.samples
	return b, db.AddBench(b)
}

func (m *measurement) build(ctx context.Context, slots int, advance func(steps int)) error {
	m.builds = make([]schedule.Build, len(m.candidates))
	var group errgroup.Group
	group.SetLimit(slots)
	for i, c := range m.candidates {
		group.Go(func() (err error) {
			defer advance(1)
			m.builds[i], err = m.runner.Build(ctx, c)
			return err
		})
	}
	return group.Wait()
}

// timeMazes makes all the passes on one maze before it goes on to the next.
func (m *measurement) timeMazes(ctx context.Context, f Folder) error {
	advance := f.Progress("timing", len(m.cases)*(m.Warmup+m.Repeat))
	for i := range m.cases {
		for pass := -m.Warmup; pass < m.Repeat; pass++ {
			if _, err := m.timePass(ctx, &m.cases[i], pass); err != nil {
				return err
			}
			advance(1)
		}
	}
	return nil
}

// timePass runs each candidate once on a maze, and returns their samples by
// candidate. One that sits out has a zero sample.
func (m *measurement) timePass(ctx context.Context, c *timedMaze, pass int) ([]record.Sample, error) {
	samples := make([]record.Sample, len(m.candidates))
	for _, i := range rand.Perm(len(m.candidates)) {
		candidate := m.candidates[i]
		if c.failed[i] || m.outgrown[family{i, c.Algorithm}] || m.Skip != nil && m.Skip(candidate.Entry, c.position) {
			continue
		}
		var results []execute.Result
		m.alone(ctx, func() { results = m.runner.Run(ctx, candidate, m.builds[i], m.Round.Limits, c.Case) })
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		r, err := m.kind.Reviewed(c.Case, results[0], m.Round.Limits)
		if err != nil {
			return nil, err
		}
		if r.Stopped != nil { // Even the number of a cheat's samples may be published.
			r.Verdict, r.Measures = r.Stopped.Verdict, r.Stopped.Measures
		}
		c.failed[i] = r.Verdict != record.Accepted
		if m.Purpose == record.Ladder && c.position != record.StartUp && (r.Verdict == record.TimeLimit || r.Verdict == record.MemoryLimit) {
			m.outgrown[family{i, c.Algorithm}] = true
		}
		samples[i] = record.Sample{VersionID: candidate.Version.ID, Baseline: i >= len(m.Rivals),
			Case: c.position, Pass: pass, Verdict: r.Verdict, Message: r.Message, Measures: r.Measures, Usage: r.Usage}
		if pass >= 0 || c.failed[i] {
			m.samples = append(m.samples, samples[i])
		}
	}
	return samples, nil
}

// Gate times the first of a plan's two rivals against the second, a pass over
// all mazes at a time, until it is shown whether the ratio of their times is
// above limit, or the budget is spent. It stores the benchmark.
func (e *Engine) Gate(ctx context.Context, plan TimingPlan, limit float64, budget time.Duration) (record.Bench, *score.Gate, error) {
	g := gate{Gate: score.Gate{Result: score.GateUndecided, Limit: limit}}
	b, err := e.measure(ctx, plan, func(m *measurement) error { return g.sample(ctx, m, cmp.Or(budget, time.Minute)) })
	return b, &g.Gate, cmp.Or(err, g.baselineError)
}

type gate struct {
	score.Gate
	ratios        []float64 // by pass
	above         int       // how many of those are above the limit
	baselineError error
}

func (g *gate) sample(ctx context.Context, m *measurement, budget time.Duration) error {
	started := time.Now()
	// A very slow entry must not escape by using up the budget, so sampling goes on
	// while every pass is above the limit. Nine such passes decide.
	for pass := -m.Warmup; g.Result == score.GateUndecided && (pass < m.Repeat || g.above == g.Passes || time.Since(started) < budget); pass++ {
		ratio, err := g.timePass(ctx, m, pass)
		if err != nil || g.Message != "" {
			return err
		}
		if pass >= 0 {
			g.add(ratio, m.Repeat)
		}
	}
	found := map[score.GateResult]string{score.GatePassed: "within", score.GateSlower: "above", score.GateUndecided: "not yet shown to be within or above"}
	g.Message = fmt.Sprintf("%s takes %.3f times as long as the baseline, which after %d passes is %s the limit of %.3f",
		m.Rivals[0].Entry, *g.Ratio, g.Passes, found[g.Result], g.Limit)
	if g.Result == score.GateUndecided {
		g.Message += "; a larger --budget may decide it"
	}
	return nil
}

// timePass returns the geometric mean over the mazes of the entry's time over
// the baseline's. If either fails, it sets the Message instead.
func (g *gate) timePass(ctx context.Context, m *measurement, pass int) (float64, error) {
	var ratios []float64
	for i := range m.cases {
		c := &m.cases[i]
		samples, err := m.timePass(ctx, c, pass)
		if err != nil {
			return 0, err
		}
		entry, baseline := samples[0], samples[1]
		switch {
		case c.position == record.StartUp: // it is not one of the mazes that were asked for
		case entry.Verdict != record.Accepted:
			g.Message = fmt.Sprintf("%s got %s on maze %s: %s", m.Rivals[0].Entry, entry.Verdict, c.Name, entry.Message)
			if entry.Verdict != record.JudgeError {
				g.Result = score.GateFailed
			}
			return 0, nil
		case baseline.Verdict != record.Accepted:
			g.baselineError = fmt.Errorf("there is nothing to compare with: the baseline got %s on maze %s: %s", baseline.Verdict, c.Name, baseline.Message)
			g.Message = g.baselineError.Error()
			return 0, nil
		case entry.Forked || baseline.Forked: // a parent can hide the CPU time of its children, but not the clock's
			ratios = append(ratios, ratio(max(entry.CPU, entry.Wall), max(baseline.CPU, baseline.Wall)))
		default:
			ratios = append(ratios, ratio(entry.CPU, baseline.CPU))
		}
	}
	return stats.GeoMean(ratios), nil
}

func ratio(a, b time.Duration) float64 {
	return float64(max(a, time.Microsecond)) / float64(max(b, time.Microsecond))
}

// add counts a pass, and decides if it can, once there are enough.
func (g *gate) add(ratio float64, enough int) {
	g.ratios = append(g.ratios, ratio)
	g.Passes, g.Ratio = len(g.ratios), new(math.Round(1000*stats.Sample{Xs: g.ratios}.Quantile(0.5))/1000)
	if ratio > g.Limit {
		g.above++
	}
	switch {
	case g.Passes < enough:
	case evidence(g.above, g.Passes-g.above) >= decisive:
		g.Result = score.GateSlower
	case evidence(g.Passes-g.above, g.above) >= decisive:
		g.Result = score.GatePassed
	}
}

// decisive is the evidence that decides. By Ville's inequality, a false claim
// ever reaches it with a chance of at most 1 in this many.
const decisive = 100

// evidence is a sign test that may be looked at after every pass. It is the
// likelihood ratio of a coin that favours wins, averaged over several biases, against a fair one.
func evidence(wins, losses int) (sum float64) {
	biases := []float64{0.55, 0.6, 0.7, 0.8, 0.9, 0.99}
	for _, p := range biases {
		sum += math.Exp(float64(wins)*math.Log(2*p) + float64(losses)*math.Log(2*(1-p)))
	}
	return sum / float64(len(biases))
}

var cpuModel = lazy.Regexp(`(?m)^model name\s*: (.+)$`)

// machine describes this computer. The host's name tells two alike apart, and
// is hashed because reports get published.
func machine() string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo")
	if found := cpuModel().FindSubmatch(info); found != nil {
		processor = string(found[1])
	}
	host, _ := os.Hostname()
	hash := sha256.Sum256([]byte(host))
	return fmt.Sprintf("%s, %d cores, %s/%s, host %x", processor, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, hash[:4])
}

// timeSpeedBonus takes the benchmark that decides who was fastest on each maze
// of the final board: every version that counts, on the mazes that it solved.
func (e *Engine) timeSpeedBonus(ctx context.Context, s *State, board score.Board) error {
	solved := map[string][]score.Result{}
	plan := TimingPlan{Purpose: record.SpeedBonus, Round: *s.Round(Final), Warmup: 1, Skip: func(entry string, position int) bool {
		return position == record.StartUp || solved[entry][position].Verdict() != record.Accepted
	}}
	plan.Round.Mazes = s.Scorer(Final).CountedMazes() // as on the board
	for _, standing := range board.Standings {
		entry := s.Entry(standing.Entry).Entry
		if v := *entry.Version(standing.Version); v.Form != record.Answers {
			plan.Rivals, solved[entry.Name] = append(plan.Rivals, s.candidate(entry, v)), standing.Results
		}
	}
	_, err := e.Measure(ctx, plan)
	return err
}

// IsTimingAsked reports whether the server has yet to answer AskForTiming.
func (e *Engine) IsTimingAsked() bool { return e.server.timingAsked.Load() }
