package engine

import (
	"context"
	"errors"
	"io/fs"
	"syscall"
	"time"

	"github.com/mazejudge/mazejudge/judge/execute/cache"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
)

const (
	// checkInterval is how often a server looks at its database and its disk.
	checkInterval = time.Second
	// serverLockWait is how long a request waits for another process's lock before it is refused.
	serverLockWait = 5 * time.Second
	// With less room than this, a small write may still succeed where the next results would not.
	leastRoom = 1 << 20
)

// Room returns the free bytes on the folder's disk, and how many of them a server keeps for judging.
func (f Folder) Room() (free, reserve int64) {
	free, total := disk.Space(f.Dir)
	return free, min(total/8, max(256<<20, f.Settings.Live.WithDefaults(false).Storage))
}

var errDiskFull = errors.New("the disk is full")

// lacksRoom reports whether a file could not be made or written for want of room. A kernel that allows no more namespaces gives the same number.
func lacksRoom(err error) bool {
	failed, ofFile := errors.AsType[*fs.PathError](err)
	return ofFile && failed.Op != "fork/exec" && (failed.Err == syscall.ENOSPC || failed.Err == syscall.EDQUOT)
}

func (e *Engine) writable() error {
	if disk.Free(e.Folder().Dir) < leastRoom {
		return errDiskFull
	}
	return e.db.Writable()
}

// watchDatabase tells of an outage as it begins and ends, even while nobody writes.
func (e *Engine) watchDatabase(ctx context.Context) {
	for Sleep(ctx, checkInterval) {
		e.Troubles.Report(trouble.Database, e.writable())
	}
}

// takeIn stores the rounds, and what is new in entries/.
func (e *Engine) takeIn(ctx context.Context, rounds servedRounds) error {
	if err := e.saveRounds(rounds); err != nil {
		return err
	}
	return e.addFolderEntries(ctx, rounds.final)
}

// takeInOrPostpone is takeIn for a server that is starting. While the database cannot be written, a
// contest that was served before starts as it was then. Any other has nothing to show yet, and waits.
func (e *Engine) takeInOrPostpone(ctx context.Context, rounds servedRounds) error {
	e.db.LimitWait(serverLockWait)
	for {
		err := e.takeIn(ctx, rounds)
		if !errors.Is(err, store.ErrUnwritable) {
			return err
		}
		e.Troubles.Report(trouble.Database, err)
		if s, err := e.State(); err == nil && len(s.rounds) == len(sets) && s.Round(Final).Kind == rounds.final.Kind {
			e.server.handout.Store(&rounds.handout)
			e.server.postponed = true
			return nil
		} else if !Sleep(ctx, checkInterval) {
			return ctx.Err()
		}
	}
}

// catchUp does what takeInOrPostpone has postponed, under the settings that are now in force.
func (e *Engine) catchUp(ctx context.Context) error {
	if !e.server.postponed {
		return nil
	}
	e.server.reloading.Lock()
	defer e.server.reloading.Unlock()
	rounds, err := e.servedRounds(ctx, e.Folder().Quiet(), false)
	if err == nil {
		err = e.takeIn(ctx, rounds)
	}
	e.server.postponed = err != nil
	return err
}

// keepJudging judges until ctx ends. After any failure it starts afresh
// from what is stored, so the runs that were under way are simply still missing.
func (e *Engine) keepJudging(ctx context.Context) {
	for {
		err := e.catchUp(ctx)
		if err == nil {
			err = e.judgeServed(ctx)
		}
		if ctx.Err() != nil {
			return
		}
		e.Troubles.Report(trouble.Paused, err)
		pause := checkInterval
		if !errors.Is(err, store.ErrUnwritable) {
			pause *= 5 // Only trying shows whether this has passed.
		}
		for Sleep(ctx, pause) && e.writable() != nil {
		}
	}
}

// FreeBytes returns the room on the disks of the "contest" in dir and of the "cache".
func FreeBytes(dir string) map[string]int64 {
	free := map[string]int64{"contest": disk.Free(dir)}
	if dir, err := cache.UserDir("mazejudge"); err == nil {
		free["cache"] = disk.Free(dir)
	}
	return free
}
