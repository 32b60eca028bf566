// Package local carries out tasks on this machine, each in a sandbox. It knows
// no contest and no database.
//
// Importing the package lets the program be started again as a sandbox's
// helper, which happens before main runs.
package local

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	lru "github.com/hashicorp/golang-lru/v2"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/cache"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/execute/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

// Config says how an Executor uses the machine.
type Config struct {
	Blobs execute.Blobs // supplies sources, mazes, and artefacts that were built elsewhere

	// Isolation is "namespaces", "landlock" or "none"; "" picks the strongest that works.
	Isolation string
	// Trusted lets that choice fall back to "none".
	Trusted bool
	// Slots is the number of tasks at a time; see SlotsFor. It is at least 1.
	Slots int
	// Cache is the folder for builds; "" is the one that all of the user's contests share.
	Cache string
	// CacheSize is the most bytes that it keeps there; 0 means 2 GiB.
	CacheSize int64

	Confinement // of every task
	// Contests, if it is set, returns what further holds for the tasks of a Setup.Contest.
	Contests func(name string) (Confinement, error)
}

// A Confinement says what entries may read, beyond the system and their toolchains.
type Confinement struct {
	Private []string          // folders that entries cannot read, except for a toolchain or grant inside them
	Hide    []string          // files and folders that they cannot read at all
	Grants  map[string]string // the absolute path that each of a task's Grants stands for
}

// SlotsFor returns the number of slots that leaves every run a core and its
// whole memory limit, so that none crowds out another.
func SlotsFor(limits record.Limits) int {
	slots := runtime.GOMAXPROCS(0)
	if free := freeMemory(); free > 0 {
		slots = min(slots, int(free/(limits.Memory+limits.Output)))
	}
	return max(1, slots)
}

// An Executor is an execute.Executor on this machine. Tasks beyond its slots wait.
type Executor struct {
	config      Config
	level       sandbox.Level
	cache       *cache.Cache
	removeCache func() // nil unless the cache is a temporary one

	slots   chan struct{} // holds a token for each task under way
	idle    chan *sandbox.Box
	seconds chan *sandbox.Box // idle ones for validators
	machine *machine

	mazes      *mazeCache
	artefacts  *lru.Cache[execute.Hash, program.Bookmark] // those that were used last
	validating sync.Mutex                                 // held while a package's validator is looked up or built

	builders *lru.Cache[execute.Hash, *program.Builder] // by their languages and confinement
}

// New returns an Executor, or says why the isolation that it needs does not work here.
func New(config Config) (*Executor, error) {
	level, box, err := chooseLevel(config.Isolation, config.Trusted)
	if err != nil {
		return nil, err
	}
	slots := max(1, config.Slots)
	e := &Executor{config: config, level: level, slots: make(chan struct{}, slots), idle: make(chan *sandbox.Box, slots), seconds: make(chan *sandbox.Box, slots),
		machine: newMachine(slots), mazes: newMazeCache()}
	e.artefacts, _ = lru.New[execute.Hash, program.Bookmark](1024) // Only a size below 1 fails.
	e.builders, _ = lru.NewWithEvict(64, func(_ execute.Hash, b *program.Builder) { b.Close() })
	if config.Cache == "" {
		if e.config.Cache, e.removeCache, err = box.ReachableFolder(); err != nil {
			box.Close()
			return nil, fmt.Errorf("make a folder for builds: %w", err)
		}
	}
	e.idle <- box
	if e.cache, err = cache.Open(e.config.Cache, config.CacheSize); err != nil {
		box.Close()
		return nil, fmt.Errorf("open the build cache: %w", err)
	}
	return e, nil
}

// Isolation returns the level at which entries run.
func (e *Executor) Isolation() string { return string(e.level) }

// Slots returns the number of tasks that can be under way at a time.
func (e *Executor) Slots() int { return cap(e.slots) }

// WatchSlots implements execute.Pool. The number never changes.
func (e *Executor) WatchSlots(changed func(slots int)) { changed(e.Slots()) }

// Missing implements execute.Pool.
func (e *Executor) Missing(ctx context.Context, tools []string) []string {
	return slices.DeleteFunc(slices.Clone(tools), func(tool string) bool { return program.IsInstalled(ctx, tool) })
}

// Close ends the sandboxes. No task may be under way.
func (e *Executor) Close() {
	var closing sync.WaitGroup
	defer closing.Wait()
	for _, idle := range []chan *sandbox.Box{e.idle, e.seconds} {
		for range len(idle) {
			box := <-idle
			closing.Go(func() { box.Close() })
		}
	}
	e.builders.Purge()
	e.cache.Close()
	if e.removeCache != nil {
		e.removeCache()
	}
}

// acquire waits for a free slot, and returns a sandbox for release.
func (e *Executor) acquire(ctx context.Context) (*sandbox.Box, error) {
	select {
	case e.slots <- struct{}{}:
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	// A busy sandbox may come free in less time than a new one takes to start.
	select {
	case box := <-e.idle:
		return box, nil
	case <-time.After(10 * time.Millisecond):
	}
	// Both may have been ready, and there must never be more sandboxes than slots.
	select {
	case box := <-e.idle:
		return box, nil
	default:
	}
	box, err := sandbox.Open(e.level)
	if err != nil {
		<-e.slots
		return nil, fmt.Errorf("start the sandbox: %w", err)
	}
	return box, nil
}

func (e *Executor) release(box *sandbox.Box) {
	e.idle <- box
	<-e.slots
}

// retryLost repeats a task for as long as the cache loses what it needs, within reason.
func retryLost[Result any](task func() (Result, error)) (result Result, err error) {
	for pause := 10 * time.Millisecond; ; pause *= 2 {
		result, err = task()
		if !errors.Is(err, cache.ErrLost) || pause > 200*time.Millisecond {
			return result, err
		}
		time.Sleep(pause) // Whatever is deleting it may not have finished.
	}
}

// levels lists the levels of isolation, strongest first.
var levels = []sandbox.Level{sandbox.Namespaces, sandbox.Landlock, sandbox.None}

// chooseLevel returns the level that was asked for, or the strongest that works, and the box that showed it.
func chooseLevel(asked string, trusted bool) (sandbox.Level, *sandbox.Box, error) {
	candidates := levels
	if slices.Contains(levels, sandbox.Level(asked)) {
		candidates = []sandbox.Level{sandbox.Level(asked)}
	} else if asked != "" {
		return "", nil, fmt.Errorf("unknown isolation %q; allowed: namespaces, landlock, none", asked)
	}

	var refusals error
	for _, level := range candidates {
		if level == sandbox.None && asked == "" && !trusted {
			return "", nil, fmt.Errorf("%w\nto run entries that you trust without isolation, pass --isolation none, or set trusted = true in contest.toml", refusals)
		}
		box, err := sandbox.OpenTried(level)
		if err == nil {
			return level, box, nil
		}
		refusals = errors.Join(refusals, fmt.Errorf("isolation %s does not work here: %w", level, err))
	}
	return "", nil, refusals
}

// freeMemory returns the bytes of memory that are available, or 0 if unknown.
// In a container /proc/meminfo describes the host, so the cgroup's limit counts too.
func freeMemory() int64 {
	meminfo, _ := os.ReadFile("/proc/meminfo")
	return freeWithin(meminfo, memlimit.FromCgroup)
}

func freeWithin(meminfo []byte, cgroupLimit func() (uint64, error)) int64 {
	var free int64
	_, available, _ := bytes.Cut(meminfo, []byte("MemAvailable:"))
	fmt.Sscan(string(available), &free) // It stays 0 without that line.
	free <<= 10
	limit, err := cgroupLimit()
	if err == nil && (free == 0 || limit < uint64(free)) {
		return int64(limit)
	}
	return free
}
