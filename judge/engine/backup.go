package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
)

// BackupsFolder holds the copies of the database that a server makes by itself.
const BackupsFolder = "mazejudge-backups"

const (
	rollingName      = "2006-01-02T15Z.db" // a layout of the hour, in UTC
	beforePublishing = "before-publishing.db"
	keptDays         = 3
)

func (e *Engine) watchBackups(ctx context.Context) {
	revision := func() (int64, error) {
		s, err := e.State()
		if err != nil {
			return 0, err
		}
		return s.revision, nil
	}
	watchBackups(ctx, e.backups, e.db, revision, e.Now, &e.server.backingUp, e.Troubles)
}

// watchBackups copies a database once in each hour in which its revision has changed, and gives back room that the disk needs.
func watchBackups(ctx context.Context, place func() backups, db *store.Store, revision func() (int64, error), now func() time.Time, backingUp *sync.Mutex, troubles *trouble.Registry) {
	copied := int64(-1)
	if current, err := revision(); err == nil && place().areCurrent() {
		copied = current
	}
	var notBefore time.Time
	for Sleep(ctx, checkInterval) {
		b := place()
		backingUp.Lock()
		b.makeRoom(0)
		name := now().UTC().Format(rollingName)
		if current, err := revision(); err == nil && current != copied && time.Now().After(notBefore) && !disk.Exists(b.path(name)) {
			began := time.Now()
			if err = b.add(name, db.Backup); err == nil {
				copied = current
				b.thinOut()
			}
			notBefore = time.Now().Add(20 * time.Since(began)) // A copy that keeps failing must not keep the disk busy.
			troubles.Report(trouble.Backup, err)
		}
		backingUp.Unlock()
	}
}

// BackUpBeforePublishing keeps a copy of a server's database that later ones do not replace.
func (e *Engine) BackUpBeforePublishing() error {
	e.server.backingUp.Lock()
	defer e.server.backingUp.Unlock()
	return e.backups().add(beforePublishing, e.db.Backup)
}

type backups struct{ contest Folder }

func (e *Engine) backups() backups { return backups{e.Folder()} }

func (b backups) path(name string) string { return filepath.Join(b.contest.Dir, BackupsFolder, name) }

// rolling returns the names of the hourly copies, newest first. No other file is ever deleted for age or room.
func (b backups) rolling() (names []string) {
	files, _ := os.ReadDir(b.path("")) // It may not exist yet.
	for _, file := range slices.Backward(files) {
		if _, err := time.Parse(rollingName, file.Name()); err == nil {
			names = append(names, file.Name())
		}
	}
	return names
}

// areCurrent reports whether the newest hourly copy was made after the database was last written.
func (b backups) areCurrent() bool {
	names := b.rolling()
	if names == nil {
		return false
	}
	newest, err := os.Stat(b.path(names[0]))
	return err == nil && !slices.ContainsFunc([]string{DatabaseFile, DatabaseFile + "-wal"}, func(file string) bool {
		info, err := os.Stat(b.contest.Path(file))
		return err == nil && info.Size() > 0 && !info.ModTime().Before(newest.ModTime())
	})
}

// WithScratch calls use with an empty folder that no entry can read, if the disk has room for a copy of the database. It is for one caller at a time.
func (e *Engine) WithScratch(use func(dir string) error) error {
	return e.backups().withFolder(".scratch", use)
}

// add has copyTo write a backup, which replaces one of that name.
func (b backups) add(name string, copyTo func(path string) error) error {
	return b.withFolder(".unfinished", func(unfinished string) error {
		if err := copyTo(filepath.Join(unfinished, name)); err != nil {
			return err
		}
		return os.Rename(filepath.Join(unfinished, name), b.path(name))
	})
}

func (b backups) withFolder(name string, use func(dir string) error) error {
	dir := b.path(name)
	os.RemoveAll(dir) // from a crash
	var size int64
	for _, file := range []string{DatabaseFile, DatabaseFile + "-wal"} {
		if info, err := os.Stat(b.contest.Path(file)); err == nil {
			size += info.Size()
		}
	}
	if short := b.makeRoom(size); short > 0 {
		return fmt.Errorf("a copy of the database would leave the disk nearly full; free %s", contest.FormatSize((short>>20+1)<<20))
	}
	defer os.RemoveAll(dir)
	os.Mkdir(b.path(""), 0o700) // and not the folder above it, which may have been moved away
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	return use(dir)
}

// makeRoom deletes rolling backups but the newest, oldest first, until so many
// bytes more would leave twice the room at which uploads are refused.
// It returns the number that are still lacking.
func (b backups) makeRoom(bytes int64) (short int64) {
	lacking := func() int64 {
		free, reserve := b.contest.Room()
		return bytes + 2*reserve - free
	}
	for names := b.rolling(); len(names) > 1 && lacking() > 0; names = names[:len(names)-1] {
		os.Remove(b.path(names[len(names)-1]))
	}
	return lacking()
}

// thinOut keeps the two newest backups, and the last of each of the newest days that have any.
func (b backups) thinOut() {
	days := map[string]bool{}
	for i, name := range b.rolling() {
		day := name[:len(time.DateOnly)]
		if i >= 2 && (days[day] || len(days) == keptDays) {
			os.Remove(b.path(name))
		} else {
			days[day] = true
		}
	}
}
