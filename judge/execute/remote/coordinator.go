package remote

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"maps"
	"reflect"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/cache"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// Config says how a coordinator reaches its workers.
type Config struct {
	Listen  string  // the HOST:PORT of an embedded server
	Cluster Cluster // takes the embedded server's place, if it has a URL
	NoLocal bool    // judge nothing on this machine

	// Version is the program's. A worker of another is refused, since it might judge differently.
	Version string
	// WorkerTimeout is how long a worker may be silent, and how long a task that every
	// machine has declined waits for another to join. The default is 10 seconds.
	WorkerTimeout time.Duration

	// Log takes what the organiser should know. It may be nil.
	Log *slog.Logger
	// Watch hears what the connected workers are doing, once a second at most. It may be nil.
	Watch func([]record.Worker)
}

// Check finds a mistake in the Config, without using the network.
func (config Config) Check() error {
	switch {
	case config.Cluster.URL == "":
		_, _, err := splitAddress(config.Listen)
		return err
	case config.Listen != "":
		return errors.New("--queue takes the place of --workers; give only one")
	}
	return nil
}

// Open starts a coordinator. It is made to be judge.Options.Executor.
func (config Config) Open(db *store.Store, limits record.Limits, machine local.Config) (execute.Pool, error) {
	kept, err := cache.Open(machine.Cache, machine.CacheSize)
	if err != nil {
		return nil, fmt.Errorf("open the build cache: %w", err)
	}
	ctx, stop := context.WithCancel(context.Background())
	c := &coordinator{config: config, db: db, limits: limits, isolation: machine.Isolation, blobs: &spool{kept, machine.Blobs}, stop: stop,
		missing: map[string][]string{}, retired: map[string]bool{}}
	c.fleet = newFleet(cmp.Or(config.WorkerTimeout, 10*time.Second), cmp.Or(config.Log, slog.New(slog.DiscardHandler)))
	if !config.NoLocal {
		if err := c.addLocal(machine); err != nil {
			c.Close()
			return nil, err
		}
	}
	if err := c.connect(ctx); err != nil {
		c.Close()
		return nil, err
	}
	c.ticking.Go(func() { c.supervise(ctx) })
	return c, nil
}

// A coordinator is an execute.Pool of workers, and of this machine unless Config.NoLocal.
type coordinator struct {
	config    Config
	db        *store.Store
	limits    record.Limits
	isolation string // that the organiser asked for, or ""

	blobs  *spool
	local  *performer // nil with NoLocal
	server *embedded  // nil with a Cluster
	conn   *nats.Conn
	js     jetstream.JetStream

	stop    context.CancelFunc
	ticking sync.WaitGroup

	mutex sync.Mutex // guards the rest
	fleet
	tools   []string            // that Missing has been asked about, for any contest
	missing map[string][]string // which of those each worker lacked when it was last heard
	retired map[string]bool     // the processes of workers that have left or were replaced
}

// update changes the fleet, and gives out whatever work can then be given out.
func (c *coordinator) update(change func()) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	change()
	c.dispatch()
}

// WatchSlots implements execute.Pool.
func (c *coordinator) WatchSlots(changed func(slots int)) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.slotsChanged = changed
	changed(c.slots)
}

// Missing implements execute.Pool. A worker that is away still counts, since it may be back in a
// moment. The workers answer with their next heartbeats, and until one has, nothing is known to be missing.
func (c *coordinator) Missing(ctx context.Context, tools []string) []string {
	missing := slices.Clone(tools)
	if c.local != nil {
		missing = c.local.executor.Missing(ctx, tools)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.tools = slices.Compact(slices.Sorted(slices.Values(slices.Concat(c.tools, tools))))
	if c.local == nil && len(c.missing) == 0 {
		return nil
	}
	for _, lacked := range c.missing {
		missing = slices.DeleteFunc(missing, func(tool string) bool { return !slices.Contains(lacked, tool) })
	}
	return missing
}

// Close implements execute.Pool. The workers stay, and wait for the next coordinator.
func (c *coordinator) Close() {
	c.stop()
	c.ticking.Wait()
	if c.conn != nil {
		c.conn.Close()
	}
	if c.server != nil {
		c.server.Shutdown()
	}
	if c.local != nil {
		c.local.executor.Close()
	}
	c.blobs.cache.Close()
}

func (c *coordinator) addLocal(config local.Config) error {
	config.Blobs = c.blobs
	config.Hide = append(absolute(c.config.Cluster.Credentials), config.Hide...)
	executor, err := local.New(config)
	if err != nil {
		return err
	}
	if config.Isolation == "" && executor.Isolation() == "none" {
		c.log.Warn("no isolation works here, so this machine runs the entries of this trusted contest without any")
	}
	c.local = newPerformer(executor)
	c.add(&machine{Worker: record.Worker{Slots: executor.Slots(), Speed: measureSpeed()}})
	return nil
}

func (c *coordinator) connect(ctx context.Context) (err error) {
	options, err := c.config.Cluster.options()
	if err != nil {
		return err
	}
	if c.config.Cluster.URL == "" {
		var inProcess nats.Option
		c.server, inProcess, err = startServer(c.config.Listen, c.db)
		if err != nil {
			return err
		}
		options = []nats.Option{inProcess}
		c.log.Info("listening for workers on " + c.server.Addr().String())
	}
	c.conn, err = connect(c.config.Cluster.URL, coordinatorAt, c.log, options...)
	if err != nil {
		return fmt.Errorf("connect to the queue: %w", err)
	}
	c.js, err = jetstream.New(c.conn)
	if err != nil {
		return err
	}
	if err := claimQueue(c.conn); err != nil {
		return err
	}

	election, cancel := context.WithTimeout(ctx, 3*requestTimeout) // the cluster may be choosing a leader
	defer cancel()
	err = retry(election, requestTimeout, func(ctx context.Context) error { return ensureStream(ctx, c.js) })
	if errors.Is(err, nats.ErrNoResponders) {
		return errors.New("the queue has no JetStream; enable it for this NATS account")
	} else if err != nil {
		return fmt.Errorf("create the queue's stream: %w", err)
	}
	_, err = c.conn.Subscribe(requestPrefix+"*.*", func(m *nats.Msg) { go c.answer(ctx, m) })
	return err
}

// Build implements execute.Executor.
func (c *coordinator) Build(ctx context.Context, t execute.Build) (execute.Built, error) {
	source, err := execute.ReadBlob(ctx, c.blobs, t.Source)
	if err != nil {
		return execute.Built{}, fmt.Errorf("load the source: %w", err)
	}
	c.blobs.add(t.Source, source) // so that each of its parts is read by itself
	r, err := c.execute(ctx, order{Build: t})
	if err == nil && r.Built.Failure == "" {
		r.Built.Artefact.Source = t.Source
		c.blobs.add(r.Built.Artefact.Hash, r.Archive)
	}
	return r.Built, err
}

// Run implements execute.Executor.
func (c *coordinator) Run(ctx context.Context, t execute.Run) (execute.Ran, error) {
	if len(t.Mazes) == 0 {
		return execute.Ran{}, nil
	}
	o := order{Build: execute.Build{Setup: t.Setup, Source: t.Artefact.Source}, Run: &t}
	t.Setup = execute.Setup{}
	r, err := c.execute(ctx, o)
	return execute.Ran{Results: r.Results}, err
}

// execute makes attempts at a task until one has a result, or no other is worth making.
func (c *coordinator) execute(ctx context.Context, o order) (r report, err error) {
	if len(o.Build.Grants) > 0 && c.local == nil {
		return r, errors.New("an entry with read_paths can run only on the coordinator's machine, which --no-local rules out")
	}
	o.Platform = program.Platform
	for ctx.Err() == nil {
		a := newAttempt(o)
		if err := c.await(ctx, a); err != nil {
			return report{Built: execute.Built{Language: r.Built.Language}}, err
		}
		r = c.carryOut(ctx, a)
		switch r.Problem {
		case noProblem:
			return r, nil
		case noBlob:
			return report{}, errors.New(r.Reason)
		}
	}
	return report{}, ctx.Err()
}

// await waits until the attempt has a machine.
func (c *coordinator) await(ctx context.Context, a *attempt) error {
	c.update(func() { c.waiting = append(c.waiting, a) })
	select {
	case err := <-a.assigned:
		return err
	case <-ctx.Done():
		c.update(func() { c.end(a, report{Problem: withdrawn}) })
		return ctx.Err()
	}
}

func (c *coordinator) carryOut(ctx context.Context, a *attempt) report {
	if a.machine.isLocal() {
		r := c.local.perform(ctx, a.order)
		c.update(func() { c.end(a, r) })
		return r
	}
	if err := c.publish(ctx, a); err != nil && ctx.Err() == nil {
		c.update(func() { c.end(a, report{Problem: failed, Reason: "the queue did not take its order: " + err.Error()}) })
	}
	select {
	case <-a.open.Done():
	case <-ctx.Done():
		c.update(func() { c.end(a, report{Problem: withdrawn}) })
	}
	return a.report
}

// publish puts an attempt's order into the stream, unless the attempt ends first.
func (c *coordinator) publish(ctx context.Context, a *attempt) error {
	o := a.order
	o.Build.Entry = "" // a worker need not know whose it is
	data, err := encode(o)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(a.open, cancel)()
	return retry(ctx, c.workerTimeout/5, func(ctx context.Context) error {
		_, err := c.js.Publish(ctx, orderPrefix+a.machine.Name, data, jetstream.WithMsgID(o.Attempt))
		return err
	})
}

// supervise does what depends on the clock or on other processes, until ctx ends.
func (c *coordinator) supervise(ctx context.Context) {
	check, publish := time.Tick(100*time.Millisecond), time.Tick(time.Second)
	var stored []record.Worker
	var alone bool
	for {
		select {
		case <-check:
			c.dropRemoved()
			c.update(c.dropSilent)
		case <-publish:
			stored = c.storeStatus(stored, false)
			wasAlone := alone
			c.update(func() { alone = len(c.machines) == 0 && len(c.waiting) > 0 })
			if alone && !wasAlone {
				c.log.Info("waiting for a worker: none is connected, and --no-local judges nothing here")
			}
		case <-ctx.Done():
			c.storeStatus(stored, true)
			return
		}
	}
}

// dropRemoved cuts off the workers that `worker remove` has removed.
func (c *coordinator) dropRemoved() {
	workers, err := c.db.Workers()
	if err != nil {
		return // the scheduler meets this too, and stops
	}
	var disconnected []string
	if c.server != nil {
		disconnected = c.server.disconnectOthers(workers)
	}
	c.update(func() {
		maps.DeleteFunc(c.missing, func(name string, _ []string) bool { return isRemoved(workers, name) })
		for name, m := range c.machines {
			if isRemoved(workers, name) || slices.Contains(disconnected, name) {
				c.drop(m, withdrawn, "was removed")
			}
		}
	})
}

// storeStatus stores the workers' status for other processes, given what it returned last. It
// writes little while nothing changes.
func (c *coordinator) storeStatus(stored []record.Worker, closing bool) []record.Worker {
	c.mutex.Lock()
	workers, departed := c.status(), c.departed
	c.departed = nil
	c.mutex.Unlock()

	if closing {
		for _, w := range workers {
			w.Slots, w.Doing = 0, nil
			departed = append(departed, w)
		}
		workers = nil
	}
	if len(departed) == 0 && slices.EqualFunc(workers, stored, isUnchanged) {
		return stored
	}
	if err := c.db.SaveWorkerStatus(slices.Concat(departed, workers)); err != nil {
		c.log.Warn(err.Error())
	}
	if c.config.Watch != nil {
		c.config.Watch(workers)
	}
	return workers
}

func isUnchanged(now, stored record.Worker) bool {
	fresh := now.Seen.Sub(stored.Seen) < record.WorkerRefresh
	now.Seen = stored.Seen
	return fresh && reflect.DeepEqual(now, stored)
}
