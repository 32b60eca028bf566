// Package engine compares a contest's settings with its stored facts, and makes the
// runs that are missing. Run drives it until it is idle, Serve keeps it going, and
// a trial gives it a database in memory.
//
// The database holds the truth. A State is a copy in memory of what ranking and
// planning need from it, and each State is made from the last by reading the entries
// that have changed, whichever process changed them. Missing work is what a State
// wants less what it holds, so a crash needs no recovery.
package engine

import (
	"errors"
	"os"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

var (
	// ErrNoEntries is returned when there is nothing to judge.
	ErrNoEntries = errors.New("there are no entries yet")
	// ErrNoResults is returned when a contest is asked about before its first run.
	ErrNoResults = errors.New("nothing has been judged in this folder yet; judge some programs with `mazejudge run PROGRAM...`, or name the contest's folder with --dir")
)

// An Engine is an open contest. A process must not have one open twice. Once it
// is prepared for serving it is safe for concurrent use; until then only State is.
type Engine struct {
	// Now is the clock that deadlines are held against.
	Now func() time.Time
	// Troubles hears what is wrong with the machine. It is nil unless the contest is served.
	Troubles *trouble.Registry

	// Until something is to be kept, db is an empty database in memory, so
	// that merely looking at a folder leaves nothing in it.
	db     *store.Store
	onDisk bool
	lock   *lock   // nil until something is judged
	server *server // nil unless it is prepared for serving

	mutex     sync.Mutex
	folder    Folder
	retryUpTo int64  // as in Config
	state     *State // the last that was read, or nil
	// Of these, one is opened when it is first needed, unless the Options give the accounts.
	ownAccounts, siteAccounts *Accounts

	opening sync.Mutex
	runner  schedule.Runner // its Executor is nil until one is needed
}

// Open opens the contest in dir.
func Open(dir string, options Options) (*Engine, error) {
	f, err := LoadFolder(dir, options)
	if err != nil {
		return nil, err
	}
	return OpenFolder(f)
}

// OpenFolder opens the database of a folder, with settings that the caller may have altered.
func OpenFolder(f Folder) (*Engine, error) {
	if !disk.Exists(f.Path(DatabaseFile)) {
		return InMemory(f)
	}
	e := &Engine{Now: time.Now, folder: f}
	return e, e.Create()
}

// InMemory returns an Engine with an empty database, which is forgotten when it is closed.
func InMemory(f Folder) (*Engine, error) {
	db, err := store.OpenMemory()
	return &Engine{Now: time.Now, folder: f, db: db}, err
}

// Create moves to the database on disk, which is made if there is none.
func (e *Engine) Create() error {
	if e.onDisk {
		return nil
	}
	db, err := store.Open(e.folder.Path(DatabaseFile))
	if err != nil {
		return err
	}
	if e.folder.Collections, err = db.Collections(); err != nil {
		db.Close()
		return err
	}
	if e.db != nil {
		e.db.Close()
	}
	e.db, e.onDisk, e.state = db, true, nil
	return nil
}

// DB returns the database. It is another after Create.
func (e *Engine) DB() *store.Store { return e.db }

// OnDisk reports whether the folder has a database.
func (e *Engine) OnDisk() bool { return e.onDisk }

// Folder returns the folder, with the settings that are in force.
func (e *Engine) Folder() Folder {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	return e.folder
}

// Close releases the contest. Nothing may be under way.
func (e *Engine) Close() error {
	e.closeRunner()
	if e.lock != nil {
		defer e.lock.Close()
	}
	if e.server != nil {
		e.server.host.dismiss(e.Folder())
		os.Truncate(e.Folder().Path(commandLock), 0) // Commands ignore a note that stays, as after a crash.
	}
	if e.siteAccounts != nil {
		e.siteAccounts.DB.Close()
	}
	return e.db.Close()
}

// State returns a State that holds all that was stored before the call. While nothing changes, it is the same one.
func (e *Engine) State() (*State, error) {
	e.mutex.Lock()
	defer e.mutex.Unlock()
	var s *State
	var err error
	if e.state == nil {
		if e.folder.accounts, err = e.openAccounts(); err != nil {
			return nil, err
		}
		s, err = readState(e.db, e.folder, e.retryUpTo)
	} else {
		s, err = e.state.updated()
	}
	if err == nil {
		s, err = s.seated()
	}
	if err != nil {
		return nil, err
	}
	e.state, e.folder = s, s.Folder
	return s, nil
}

// StateUnder returns the facts under other settings than those in force.
func (e *Engine) StateUnder(f Folder) (_ *State, err error) {
	if f.accounts, err = e.Accounts(); err != nil {
		return nil, err
	}
	s, err := readState(e.db, f, 0)
	if err != nil {
		return nil, err
	}
	return s.seated()
}

// retryFailures has each judge_error that is stored so far tried once more.
func (e *Engine) retryFailures() (err error) {
	e.retryUpTo, err = e.db.LastRun()
	return err
}

// Runner returns what carries out the tasks of a round: the executor of the Options, or else
// this machine. Starting that takes a while, so a caller may do it early, from another goroutine.
func (e *Engine) Runner(round record.Round) (schedule.Runner, error) {
	e.opening.Lock()
	defer e.opening.Unlock()
	if e.runner.Executor != nil {
		return e.runner, nil
	}
	f, blobs := e.Folder(), new(schedule.Blobs)
	accounts, err := e.Accounts() // A site's workers are with those.
	if err != nil {
		return e.runner, err
	}
	var pool execute.Pool
	if f.Options.Executor != nil {
		pool, err = f.Options.Executor(accounts.DB, round.Limits, f.localConfig(round, blobs))
	} else {
		pool, err = f.NewExecutor(round, blobs)
	}
	if err == nil {
		e.runner = schedule.Runner{DB: e.db, Blobs: blobs, Executor: pool}
	}
	return e.runner, err
}

func (e *Engine) closeRunner() {
	e.opening.Lock()
	defer e.opening.Unlock()
	if e.runner.Executor != nil {
		e.runner.Executor.Close()
		e.runner = schedule.Runner{}
	}
}
