package remote

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"

	"github.com/nats-io/nats.go"

	"github.com/mazejudge/mazejudge/judge/execute/cache"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Worker says how this machine judges for a coordinator.
type Worker struct {
	JoinFile string  // its path; with a Cluster it gives only the name, and may be ""
	Cluster  Cluster // takes the place of the join file's address, if it has a URL
	Name     string  // without a join file; the default is the host's

	Isolation string // "namespaces" or "landlock"; "" picks the strongest that works
	Jobs      int    // the number of runs at a time; 0 fits the cores and the free memory
	CacheSize int64  // bytes of sources, builds and mazes to keep; 0 means 2 GiB
	Version   string // the program's

	// Log takes what the user should know. It may be nil.
	Log *slog.Logger
}

// Join judges until ctx ends or the coordinator refuses the worker. It waits for a coordinator that is not there.
func (w Worker) Join(ctx context.Context) error {
	name, url, options, err := w.destination()
	if err != nil {
		return err
	}
	folder, number, err := claimFolder(name)
	if err != nil {
		return fmt.Errorf("open the cache: %w", err)
	}
	defer folder.Unlock()
	blobs, err := cache.Open(folder.Path(), w.CacheSize)
	if err != nil {
		return fmt.Errorf("open the cache: %w", err)
	}
	defer blobs.Close()
	if w.JoinFile == "" && w.Name == "" && number > 1 {
		name = fmt.Sprint(name, "-", number)
	}

	c := &client{name: name}
	h, err := openHost(w.localConfig(c, blobs))
	if err != nil {
		return err
	}
	defer h.performer.executor.Close()
	m := &member{client: c, log: cmp.Or(w.Log, slog.New(slog.DiscardHandler)), perform: h.perform, missing: h.performer.executor.Missing, slotsFor: w.slotsFor,
		self: heartbeat{Process: rand.Text(), Version: w.Version, Platform: program.Platform, Isolation: h.performer.executor.Isolation(), Speed: measureSpeed()}}
	return m.serve(ctx, url, options)
}

func (w Worker) destination() (name, url string, options []nats.Option, err error) {
	if w.JoinFile == "" {
		host, _ := os.Hostname()
		host, _, _ = strings.Cut(host, ".")
		name = cmp.Or(w.Name, host)
		if w.Cluster.URL == "" {
			return "", "", nil, errors.New("a worker needs a join file or --queue")
		}
		if err := checkName(name); err != nil {
			return "", "", nil, err
		}
	} else {
		j, err := readJoinFile(w.JoinFile)
		if err != nil || w.Cluster.URL == "" {
			return j.Name, "tls://" + j.Address, j.options(), err
		}
		name = j.Name
	}
	options, err = w.Cluster.options()
	return name, w.Cluster.URL, options, err
}

func (w Worker) localConfig(c *client, blobs *cache.Cache) local.Config {
	config := local.Config{Blobs: &downloader{client: c, cache: blobs}, Isolation: w.Isolation, Cache: blobs.Dir, CacheSize: w.CacheSize,
		Slots: cmp.Or(w.Jobs, runtime.GOMAXPROCS(0)), Confinement: local.Confinement{Private: []string{filepath.Dir(blobs.Dir)}, Hide: absolute(w.JoinFile, w.Cluster.Credentials)}}
	if home, _ := os.UserHomeDir(); len(home) > 1 {
		config.Private = append(config.Private, home)
	}
	return config
}

func (w Worker) slotsFor(limits record.Limits) int { return cmp.Or(w.Jobs, local.SlotsFor(limits)) }

// A host is the part of a worker that judges.
type host struct {
	performer *performer
	mutex     sync.RWMutex // Every order holds it for reading, unless it must be alone.
}

func openHost(config local.Config) (*host, error) {
	config.Trusted = true // so that a lack of isolation gets the explanation below
	executor, err := local.New(config)
	if err != nil {
		return nil, err
	}
	if executor.Isolation() == "none" {
		executor.Close()
		return nil, errors.New("a worker declines to judge without isolation, since entries could then read its secret and the hidden mazes; " +
			"`mazejudge doctor` says which levels work here")
	}
	return &host{performer: newPerformer(executor)}, nil
}

func (h *host) perform(ctx context.Context, o order) report {
	lock := h.mutex.RLocker()
	if o.Alone {
		lock = &h.mutex
	}
	lock.Lock()
	defer lock.Unlock()
	return h.performer.perform(context.WithValue(ctx, orderKey{}, o), o)
}
