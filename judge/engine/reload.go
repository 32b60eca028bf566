package engine

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

const (
	// settleTime is how long a saved file must stay the same, since an editor may write it in parts.
	settleTime = 500 * time.Millisecond
	// A refused file is tried again this often, since what it lacks may come: an entry, or another file.
	refusedRetry = 3 * time.Second
)

// Faults returns what is wrong with each file of settings whose last good state a server goes on with.
func (e *Engine) Faults() []string {
	if e.server == nil {
		return nil
	}
	return *e.server.faults.Load()
}

// packageFolder stands among the files of settings as its problem.Stamp, since it may be huge.
const packageFolder = problem.Folder + "/"

// An edit is the new state of contest.toml, include/, problem/, the roster or the marks file.
type edit struct {
	name    string
	data    []byte
	unknown string // why it cannot be read, or ""
}

// changesRules reports whether the edit bears on judging, as the roster and the marks do not.
func (e edit) changesRules() bool {
	return e.name == contest.FileName || e.name == IncludeFolder || e.name == packageFolder
}

// edits returns the files of settings that are not as they are in force.
func (f Folder) edits() (edits []edit) {
	for _, name := range slices.Sorted(maps.Keys(f.inForce)) {
		data, err := f.readSaved(name)
		if err != nil {
			edits = append(edits, edit{name: name, unknown: err.Error()})
		} else if data == nil && f.inForce[name] != nil {
			edits = append(edits, edit{name: name, unknown: name + " is gone"})
		} else if name == contest.FileName && len(data) == 0 && len(f.inForce[name]) > 0 {
			// A failed save leaves it so, and that would open the scoreboard and lift the freeze and the deadline.
			edits = append(edits, edit{name: name, unknown: name + " is empty"})
		} else if !bytes.Equal(data, f.inForce[name]) {
			edits = append(edits, edit{name: name, data: data})
		}
	}
	return edits
}

func sameEdits(a, b []edit) bool {
	return slices.EqualFunc(a, b, func(a, b edit) bool { return a.name == b.name && a.unknown == b.unknown && bytes.Equal(a.data, b.data) })
}

// watchSettings adopts contest.toml, include/, problem/, the roster and the marks file as they are saved.
// Reading them costs little, and unlike a watch it works with any editor and file system.
func (e *Engine) watchSettings(ctx context.Context) {
	var seen, refused []edit
	var nextTry time.Time
	// A package of thousands of files is looked at less often, so that this takes about a hundredth of a core.
	var costs [3]time.Duration
	for i := 0; Sleep(ctx, max(settleTime, 100*slices.Min(costs[:]))); i++ {
		looked := time.Now()
		edits := e.Folder().edits()
		costs[i%len(costs)] = time.Since(looked)
		settled := sameEdits(edits, seen)
		if seen = edits; !settled || edits == nil && e.Faults() == nil || edits != nil && sameEdits(edits, refused) && time.Now().Before(nextTry) {
			continue
		}
		began := time.Now()
		refused = e.reload(ctx, edits)
		nextTry = time.Now().Add(max(refusedRetry, 20*time.Since(began)))
	}
}

// AdoptSettings returns once a server has adopted or refused what was saved before the call.
func (e *Engine) AdoptSettings(ctx context.Context) {
	if edits := e.settledEdits(ctx); edits != nil || e.Faults() != nil {
		e.reload(ctx, edits)
	}
}

// settledEdits returns the edits once they have stopped changing.
func (e *Engine) settledEdits(ctx context.Context) []edit {
	edits := e.Folder().edits()
	for edits != nil && Sleep(ctx, settleTime) {
		seen := edits
		if edits = e.Folder().edits(); sameEdits(edits, seen) {
			break
		}
	}
	return edits
}

// reload adopts as many edits as it can, reports on the others, and returns those.
func (e *Engine) reload(ctx context.Context, edits []edit) (refused []edit) {
	e.server.reloading.Lock()
	defer e.server.reloading.Unlock()
	if !sameEdits(edits, e.Folder().edits()) { // Someone else has come first.
		return nil
	}
	var faults []string
	promised := false
	// Edits may need each other. Otherwise, one that is faulty holds up no other.
	if len(edits) < 2 || e.adopt(ctx, edits...) != nil {
		for _, change := range edits {
			if _, isUsed := e.Folder().inForce[change.name]; !isUsed {
				continue
			}
			err := e.adopt(ctx, change)
			if err == nil || ctx.Err() != nil {
				continue
			}
			refused, faults = append(refused, change), append(faults, err.Error())
			promised = promised || errors.Is(err, errPromised)
		}
	}
	f := e.Folder()
	for _, fault := range faults {
		if !slices.Contains(e.Faults(), fault) {
			f.Warn("the last good settings stay in force: %s", fault)
		}
	}
	e.server.faults.Store(&faults)
	e.server.promised.Store(promised)
	if err := f.leaveNote(refused, faults); err != nil {
		f.Warn("%v", err)
	}
	return refused
}

// adopt puts some edits in force, or else changes nothing and says why, in the words of `mazejudge run`.
func (e *Engine) adopt(ctx context.Context, edits ...edit) error {
	current, err := e.State()
	if err != nil {
		return err
	}
	f, err := current.Folder.edited(edits)
	if err != nil {
		return err
	}
	var rounds *servedRounds
	if slices.ContainsFunc(edits, edit.changesRules) {
		rounds = new(servedRounds)
		if *rounds, err = e.servedRounds(ctx, f.Quiet(), true); err != nil {
			return err
		}
	}
	next, err := current.under(f)
	if err != nil {
		return err
	}
	if rounds != nil {
		if err := e.saveRounds(*rounds); err != nil {
			return err
		}
	}
	err = e.db.Commit(func(tx *store.Store) error {
		for _, change := range edits {
			if err := tx.AddAuditEntry(record.AuditEntry{Time: e.Now(), Action: "change settings", Subject: change.name}); err != nil {
				return err
			}
		}
		return nil
	})
	if err == nil {
		e.putInForce(next, edits)
	}
	return err
}

// edited returns the folder with some edits in force.
func (f Folder) edited(edits []edit) (Folder, error) {
	files := maps.Clone(f.inForce)
	for _, change := range edits {
		if change.unknown != "" {
			return f, errors.New(change.unknown)
		}
		files[change.name] = change.data
	}
	return f.with(files)
}

// under reads the facts under other settings, unless those have a mistake that is new.
func (s *State) under(f Folder) (*State, error) {
	f.accounts = s.Folder.accounts
	next, err := readState(s.db, f, s.retryUpTo)
	if err == nil {
		next, err = next.seated()
	}
	if err != nil {
		return nil, err
	}
	if err := next.Mistake(); err != nil && fmt.Sprint(s.Mistake()) != err.Error() {
		return nil, err
	}
	return next, nil
}

func (e *Engine) putInForce(next *State, edits []edit) {
	e.mutex.Lock()
	e.state, e.folder = next, next.Folder
	e.mutex.Unlock()
	for _, change := range edits {
		next.Folder.Notify("%s has changed, and is in force", change.name)
	}
	e.Wake()
}
