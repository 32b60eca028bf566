// Package judge runs a contest: it builds entries, runs them on mazes in a
// sandbox, validates their answers and records the runs.
//
// A verdict is a value; an error means that the judge itself failed, or was
// asked for something impossible. Importing the package lets the program be
// started again as a sandbox's helper, which happens before main runs.
package judge

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/handout"
	"github.com/mazejudge/mazejudge/store"
)

// The parts of a contest's folder.
const (
	databaseFile  = "mazejudge.db"
	entriesFolder = "entries"
	mazesFolder   = "mazes"
	samplesFolder = handout.SamplesFolder
)

// Options say how to run a contest this once. The zero value is ready for use.
type Options struct {
	// Choices overrule contest.toml. Their paths are relative to the working folder.
	contest.Choices
	// Isolation is "namespaces", "landlock" or "none"; "" picks the strongest that works.
	Isolation string
	// Jobs is the number of runs at a time; 0 fits the cores and the free memory.
	Jobs int
	// Pseudonym replaces entries' names in public results. It may be nil.
	Pseudonym func(entry string) string

	// Notify hears what the user should know along the way. It may be nil.
	Notify func(message string)
	// Progress hears of each finished step of a stage, one call at a time. It may be nil.
	Progress func(stage string, done, total int)
}

// A Contest is an open contest folder. It is not for concurrent use.
type Contest struct {
	dir      string // absolute
	options  Options
	settings contest.Settings // the flags laid over contest.toml

	// Until something is to be kept, db is an empty database in memory, so
	// that merely looking at a folder leaves nothing in it.
	db     *store.Store
	onDisk bool
	lock   *os.File
}

// Open opens the contest in dir.
func Open(dir string, options Options) (*Contest, error) {
	c := &Contest{options: options}
	err := c.loadSettings(dir)
	if err != nil {
		return nil, err
	}
	if _, err = os.Lstat(c.path(databaseFile)); errors.Is(err, fs.ErrNotExist) {
		c.db, err = store.OpenMemory()
	} else {
		c.db, err = store.Open(c.path(databaseFile))
		c.onDisk = true
	}
	if err != nil {
		return nil, err
	}
	return c, nil
}

func (c *Contest) loadSettings(dir string) (err error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is no folder; `mazejudge init` makes a contest", dir)
	}
	if c.settings, err = contest.Load(dir); err != nil {
		return err
	}
	if c.dir, err = realPath(dir); err != nil {
		return err
	}
	for _, path := range []*string{&c.options.Plan.Path, &c.options.Roster} {
		if *path != "" {
			*path = c.relative(*path)
		}
	}
	c.settings.Choices = c.options.Or(c.settings.Choices)
	return nil
}

// Holds reports whether path is a file that the contest depends on: its database, its settings or its roster.
func (c *Contest) Holds(path string) bool {
	info, err := os.Stat(path)
	return err == nil && slices.ContainsFunc([]string{databaseFile, contest.FileName, c.settings.Roster}, func(name string) bool {
		own, err := os.Stat(c.path(name))
		return err == nil && name != "" && os.SameFile(info, own)
	})
}

// Close releases the contest.
func (c *Contest) Close() error {
	err := c.db.Close()
	if c.lock != nil {
		c.lock.Close()
	}
	return err
}

// claim makes this process the contest's only writer. The lock is on the folder
// itself, so it leaves no file behind, and the kernel lifts it if the judge dies.
func (c *Contest) claim() error {
	if c.lock != nil {
		return nil
	}
	folder, err := os.Open(c.dir)
	if err != nil {
		return err
	}
	// A file system without locks is let through; SQLite still keeps its file whole.
	if err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err == syscall.EWOULDBLOCK {
		folder.Close()
		return fmt.Errorf("another mazejudge is already running in %s; try again when it has finished", c.dir)
	}
	c.lock = folder
	if exists(c.path(databaseFile)) {
		return c.persist() // someone may have made it since Open
	}
	return nil
}

// persist moves to the database on disk, creating it if need be.
func (c *Contest) persist() error {
	if c.onDisk {
		return nil
	}
	db, err := store.Open(c.path(databaseFile))
	if err != nil {
		return err
	}
	c.db.Close()
	c.db, c.onDisk = db, true
	return nil
}

// path resolves a path that is relative to the contest's folder.
func (c *Contest) path(name string) string {
	if home, err := os.UserHomeDir(); err == nil && strings.HasPrefix(name, "~/") {
		return filepath.Join(home, name[2:])
	}
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(c.dir, name)
}

// relative spells a path that is relative to the working folder as it is
// stored: relative to the contest if it lies inside, so that the contest can move.
func (c *Contest) relative(path string) string {
	path, _ = filepath.Abs(path)
	if parent, err := realPath(filepath.Dir(path)); err == nil && !strings.HasPrefix(path, c.dir+"/") {
		path = filepath.Join(parent, filepath.Base(path))
	}
	if inside, err := filepath.Rel(c.dir, path); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

func (c *Contest) notify(format string, args ...any) {
	if c.options.Notify != nil {
		c.options.Notify(fmt.Sprintf(format, args...))
	}
}

func realPath(path string) (string, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(absolute)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
