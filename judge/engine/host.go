package engine

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Host is what the contests of one server share: the queue, and the executor with its workers. It is safe for concurrent use.
type Host struct {
	options   Options
	db        func() *store.Store
	scheduler *schedule.Scheduler
	blobs     *schedule.Blobs
	contests  sync.Map // of *hosted, by the name that their tasks give

	mutex    sync.Mutex
	executor execute.Pool             // nil until it has started
	failure  error                    // why it has not
	limits   map[string]record.Limits // of each contest, by its folder; one that rests stays, or each visit would restart the executor
	sizedFor record.Limits            // those that the executor was started with
	restart  context.CancelFunc
}

// NewHost returns a Host whose workers are those of a database, which it asks for when it first needs it.
func NewHost(options Options, db func() *store.Store) *Host {
	return &Host{options: options, db: db, scheduler: schedule.New(), blobs: new(schedule.Blobs), limits: map[string]record.Limits{}, restart: func() {}}
}

// Start starts the executor, unless a contest has done so. It refuses a machine without
// isolation, whatever flags or settings allow that elsewhere. A full disk is left for Serve to outlast.
func (h *Host) Start() error {
	if _, err := h.started(); !lacksRoom(err) {
		return err
	}
	return nil
}

var errNoIsolation = errors.New("serve runs strangers' programs, and never without isolation; `mazejudge doctor` says what this machine lacks")

func (h *Host) started() (execute.Pool, error) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	if h.executor != nil {
		return h.executor, nil
	}
	if len(h.limits) == 0 { // A site starts before its contests, and is ready for ordinary ones.
		h.limits["/"] = contest.DefaultLimits()
	}
	h.sizedFor = h.greatest()
	h.executor, h.failure = h.newExecutor()
	return h.executor, h.failure
}

func (h *Host) newExecutor() (execute.Pool, error) {
	machine := h.options.machine(h.sizedFor, h.blobs)
	machine.Contests = h.confinement
	if machine.Isolation == "none" {
		return nil, errNoIsolation
	} else if h.options.Executor != nil { // This machine may judge nothing; if it does, it is not trusted.
		return h.options.Executor(h.db(), h.sizedFor, machine)
	}
	machine.Trusted = true // An executor that may fall back tells what works, without advice to do without.
	executor, err := local.New(machine)
	if err != nil {
		return nil, err
	} else if executor.Isolation() == "none" {
		executor.Close()
		return nil, errNoIsolation
	}
	return executor, nil
}

// fit notes a contest's limits. The executor starts again, with other slots, if the most memory that any run needs has changed.
func (h *Host) fit(f Folder, limits record.Limits) {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.limits[f.Dir] = limits
	h.resize()
}

func (h *Host) resize() {
	maps.DeleteFunc(h.limits, func(dir string, _ record.Limits) bool { return !disk.Exists(dir) })
	if h.isMissized() {
		h.restart()
	}
}

func (h *Host) greatest() (most record.Limits) {
	for _, limits := range h.limits {
		if footprint(limits) > footprint(most) {
			most = limits
		}
	}
	return most
}

func (h *Host) isMissized() bool {
	return len(h.limits) > 0 && footprint(h.greatest()) != footprint(h.sizedFor)
}

func footprint(l record.Limits) int64 { return l.Memory + l.Output }

// Serve carries out the contests' jobs until ctx ends.
func (h *Host) Serve(ctx context.Context) {
	for ctx.Err() == nil {
		serving, stop := context.WithCancel(ctx)
		h.mutex.Lock()
		if h.restart = stop; h.isMissized() {
			h.closeExecutor()
		}
		h.mutex.Unlock()
		if executor, err := h.started(); err == nil {
			h.scheduler.Serve(serving, schedule.Runner{Blobs: h.blobs, Executor: executor})
		} else {
			Sleep(ctx, 5*checkInterval)
		}
		stop()
	}
}

// Close releases the executor. Serve must have returned, and the database must still be open.
func (h *Host) Close() {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.closeExecutor()
}

func (h *Host) closeExecutor() {
	if h.executor != nil {
		h.executor.Close()
		h.executor = nil
	}
}

// Failure returns why nothing can be judged at present, or nil.
func (h *Host) Failure() error {
	h.mutex.Lock()
	defer h.mutex.Unlock()
	return h.failure
}

// MissingTools returns those of some programs that no machine has. That is not known while there is no executor.
func (h *Host) MissingTools(ctx context.Context, tools []string) (missing []string, known bool) {
	h.mutex.Lock()
	executor := h.executor
	h.mutex.Unlock()
	if executor == nil {
		return nil, false
	}
	return executor.Missing(ctx, tools), true
}

// Workers returns the workers, with what each is doing.
func (h *Host) Workers() ([]record.Worker, error) {
	workers, err := h.db().Workers()
	return slices.DeleteFunc(workers, func(w record.Worker) bool { return w.Removed }), err
}

// A hosted is a contest whose entries the Host may run.
type hosted struct {
	mutex       sync.Mutex
	config      *Config
	confinement local.Confinement
	expires     time.Time // The site's other contests may have changed by then.
}

// admit lets the Host run a contest's entries under these settings.
func (h *Host) admit(config *Config) {
	h.contests.Store(opaque(config.Folder.Dir), &hosted{config: config})
	h.fit(config.Folder, config.Round(Final).Limits)
}

func (h *Host) dismiss(f Folder) {
	h.contests.Delete(opaque(f.Dir))
	h.mutex.Lock()
	defer h.mutex.Unlock()
	h.resize()
}

func (h *Host) confinement(name string) (local.Confinement, error) {
	found, isHosted := h.contests.Load(name)
	if !isHosted {
		return local.Confinement{}, errors.New("its contest is not served")
	}
	c := found.(*hosted)
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if now := time.Now(); now.After(c.expires) {
		c.confinement, c.expires = c.config.Folder.confinement(*c.config.Round(Final)), now.Add(checkInterval)
	}
	return c.confinement, nil
}
