// Package bench times entries against each other.
//
// Runs are made one at a time. On each maze the entries take turns, in an order
// that is shuffled for every pass, so that whatever drifts on the machine falls
// on all of them alike.
package bench

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"runtime"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/judge/internal/folder"
	"github.com/mazejudge/mazejudge/judge/internal/kind"
	"github.com/mazejudge/mazejudge/judge/internal/schedule"
	"github.com/mazejudge/mazejudge/judge/standings"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A Plan is a benchmark that is about to be taken.
type Plan struct {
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
	Plan
	runner     schedule.Runner
	candidates []schedule.Candidate // the rivals, then the baselines
	builds     []schedule.Build
	strict     bool // answers must pass the strict test of marks
	advance    func(steps int)
	outgrown   map[family]bool // in a ladder: it passed a limit, and sits out the larger mazes
	samples    []record.Sample
}

// A family is one candidate on the mazes of one algorithm.
type family struct {
	candidate int
	algorithm string
}

// Measure takes a benchmark on this machine, and stores it.
func Measure(ctx context.Context, f folder.Folder, db *store.Store, plan Plan) (b record.Bench, err error) {
	name := maze.Kind(plan.Round.Kind)
	scoring, err := f.Settings.Scoring(name)
	if err != nil {
		return b, err
	}
	startUp, err := startUpMaze(name)
	if err != nil {
		return b, err
	}
	blobs := new(schedule.Blobs)
	executor, err := f.NewExecutor(plan.Round, blobs)
	if err != nil {
		return b, err
	}
	defer executor.Close()

	plan.Repeat = cmp.Or(plan.Repeat, max(15, standings.SamplesNeeded(len(plan.Rivals))+5))
	m := measurement{Plan: plan, runner: schedule.Runner{DB: db, Blobs: blobs, Executor: executor}, outgrown: map[family]bool{},
		candidates: slices.Concat(plan.Rivals, plan.Baselines), strict: kind.All.Must(name).Traits().HasMarks && scoring.Marks == validator.PathMarks}
	b = record.Bench{RoundID: plan.Round.ID, Purpose: plan.Purpose, Kind: plan.Round.Kind, Cases: plan.Round.Mazes,
		Machine: machine(), Isolation: executor.Isolation(), Started: time.Now().UTC()}
	if err := m.build(ctx, executor.Slots(), f.Progress("building", len(m.candidates))); err != nil {
		return b, err
	}
	m.advance = f.Progress("timing", (len(b.Cases)+1)*(plan.Warmup+plan.Repeat)*len(m.candidates))
	for i, stored := range slices.Concat([]record.Maze{startUp}, b.Cases) {
		if err := m.timeMaze(ctx, record.StartUp+i, stored); err != nil {
			return b, err
		}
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

func (m *measurement) timeMaze(ctx context.Context, position int, stored record.Maze) error {
	grid, err := maze.Parse("maze "+stored.Name, stored.Text, maze.Kind(m.Round.Kind))
	if err != nil {
		return err
	}
	failed := make([]bool, len(m.candidates))
	for pass := -m.Warmup; pass < m.Repeat; pass++ {
		for _, i := range rand.Perm(len(m.candidates)) {
			c := m.candidates[i]
			m.advance(1)
			if failed[i] || m.outgrown[family{i, stored.Algorithm}] || m.Skip != nil && m.Skip(c.Entry, position) {
				continue
			}
			results := m.runner.Run(ctx, c, m.builds[i], m.Round.Limits, stored)
			if ctx.Err() != nil {
				return ctx.Err()
			}
			r := results[0]
			if r.Verdict == record.Accepted && m.strict {
				r.Judgement = kind.JudgeStrictly(grid, r.Output, r.ExitCode)
			}
			failed[i] = r.Verdict != record.Accepted
			if m.Purpose == record.Ladder && position != record.StartUp && (r.Verdict == record.TimeLimit || r.Verdict == record.MemoryLimit) {
				m.outgrown[family{i, stored.Algorithm}] = true
			}
			if pass >= 0 || failed[i] {
				m.samples = append(m.samples, record.Sample{VersionID: c.Version.ID, Baseline: i >= len(m.Rivals),
					Case: position, Pass: pass, Verdict: r.Verdict, Message: r.Message, Length: r.Length, Usage: r.Usage})
			}
		}
	}
	return nil
}

var cpuModel = regexp.MustCompile(`(?m)^model name\s*: (.+)$`)

// machine describes this computer. The host's name tells two alike apart, and
// is hashed because reports get published.
func machine() string {
	processor := runtime.GOARCH
	info, _ := os.ReadFile("/proc/cpuinfo")
	if found := cpuModel.FindSubmatch(info); found != nil {
		processor = string(found[1])
	}
	host, _ := os.Hostname()
	hash := sha256.Sum256([]byte(host))
	return fmt.Sprintf("%s, %d cores, %s/%s, host %x", processor, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, hash[:4])
}
