package judge

import (
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/program"
	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// A crew builds and runs programs, each of its workers in a sandbox of its own.
type crew struct {
	kind     kind
	level    sandbox.Level
	builder  *program.Builder
	boxes    []*sandbox.Box
	progress func(stage string, done, total int)

	// Every attempt holds machine for reading. One that must be alone holds it for writing.
	machine sync.RWMutex
}

func (c *Contest) hire(round record.Round, tasks int) (*crew, error) {
	level, err := c.isolation()
	if err != nil {
		return nil, err
	}
	hide := []string{c.dir}
	if home, err := os.UserHomeDir(); err == nil && home != "/" {
		hide = append(hide, home)
	}
	secrets := []string{c.path(databaseFile), c.path(databaseFile + "-wal"), c.path(contest.FileName), c.path(entriesFolder)}
	if round.Plan.Path != "" {
		secrets = append(secrets, c.path(round.Plan.Path))
	}
	w := &crew{kind: kindOf(maze.Kind(round.Kind)), level: level, progress: c.options.Progress}
	if w.builder, err = program.NewBuilder(c.languages(round), level, hide, secrets...); err != nil {
		return nil, err
	}
	for range min(c.jobs(round.Limits), tasks) {
		box, err := sandbox.Open(level)
		if err != nil {
			w.dismiss()
			return nil, fmt.Errorf("start the sandbox: %w", err)
		}
		w.boxes = append(w.boxes, box)
	}
	return w, nil
}

func (w *crew) dismiss() {
	for _, box := range w.boxes {
		box.Close()
	}
	w.builder.Close()
}

func (c *Contest) languages(round record.Round) contest.Languages {
	return c.settings.Languages(kindOf(maze.Kind(round.Kind)).languages...)
}

// jobs leaves every run a core and its whole memory limit, so that none crowds out another.
func (c *Contest) jobs(limits record.Limits) int {
	if c.options.Jobs > 0 {
		return c.options.Jobs
	}
	jobs := runtime.GOMAXPROCS(0)
	if free := sandbox.FreeMemory(); free > 0 {
		jobs = min(jobs, int(free/(limits.Memory+limits.Output)))
	}
	return max(1, jobs)
}

func levels() []sandbox.Level {
	return []sandbox.Level{sandbox.Namespaces, sandbox.Landlock, sandbox.None}
}

// isolation returns the level that was asked for, or the strongest that works.
func (c *Contest) isolation() (sandbox.Level, error) {
	candidates := levels()
	if asked := sandbox.Level(c.options.Isolation); slices.Contains(candidates, asked) {
		candidates = []sandbox.Level{asked}
	} else if asked != "" {
		return "", fmt.Errorf("unknown isolation %q; allowed: namespaces, landlock, none", asked)
	}

	var refusals []string
	for _, level := range candidates {
		if fallingBack := level == sandbox.None && len(refusals) > 0; fallingBack && !c.settings.Trusted {
			refusals = append(refusals, "to run entries that you trust without isolation, pass --isolation none, or set trusted = true in "+contest.FileName)
			break
		} else if fallingBack {
			c.notify("warning: no isolation works here, so the entries of this trusted contest run without any; see `mazejudge doctor`")
		}
		_, err := sandbox.Probe(level)
		if err == nil {
			return level, nil
		}
		refusals = append(refusals, fmt.Sprintf("isolation %s does not work here: %v", level, err))
	}
	return "", errors.New(strings.Join(refusals, "\n"))
}

// each calls do for 0 to n-1 on all workers, until one call fails or ctx ends.
func (w *crew) each(ctx context.Context, stage string, n int, do func(ctx context.Context, box *sandbox.Box, i int) error) error {
	var next atomic.Int64
	step := w.counter(stage, n)
	group, working := errgroup.WithContext(ctx)
	for _, box := range w.boxes {
		group.Go(func() error {
			for i := int(next.Add(1)) - 1; i < n && working.Err() == nil; i = int(next.Add(1)) - 1 {
				if err := do(working, box, i); err != nil {
					return err
				}
				step()
			}
			return nil
		})
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return ctx.Err()
}

// counter returns a function that reports one more step of a stage.
func (w *crew) counter(stage string, total int) func() {
	if w.progress == nil || total == 0 {
		return func() {}
	}
	var mutex sync.Mutex
	done := 0
	w.progress(stage, 0, total)
	return func() {
		mutex.Lock()
		defer mutex.Unlock()
		done++
		w.progress(stage, done, total)
	}
}

// settle makes an attempt and, if its outcome is doubtful, one more with nothing else running.
func (w *crew) settle(attempt func() (doubtful bool)) {
	w.machine.RLock()
	doubtful := attempt()
	w.machine.RUnlock()
	if doubtful {
		w.machine.Lock()
		defer w.machine.Unlock()
		attempt()
	}
}
