package engine

import (
	"context"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/trouble"
	"github.com/mazejudge/mazejudge/store"
)

// LockSite makes this process the only server of the site in dir, until the lock is closed.
func LockSite(dir string) (io.Closer, error) { return Folder{Dir: dir}.lock(false) }

// KeepBackups does for a site's own database what a server does for each contest's, until ctx ends.
func KeepBackups(ctx context.Context, site string, db *store.Store, now func() time.Time, troubles *trouble.Registry) {
	watchBackups(ctx, func() backups { return backups{Folder{Dir: site}} }, db, db.AccountsRevision, now, new(sync.Mutex), troubles)
}

// AwaitsRestart reports that a server has refused the saved settings only since it must keep the task that it has shown.
func (e *Engine) AwaitsRestart() bool { return e.server.promised.Load() }

// HasEdits reports that some file of settings is not as it is in force.
func (f Folder) HasEdits() bool { return f.edits() != nil }

// SettingsFiles returns the paths of the files of settings.
func (f Folder) SettingsFiles() (paths []string) {
	for _, name := range slices.Sorted(maps.Keys(f.inForce)) {
		paths = append(paths, f.Path(name))
	}
	return paths
}

// OptionsToResume returns those with which a server goes on under the settings that are in force now.
// It then adopts or refuses what has been saved since, as if it had never stopped.
func (f Folder) OptionsToResume() Options {
	f.Options.resumed = f.inForce
	return f.Options
}

// WasPublished reports what the database in dir says, whatever is wrong with the settings.
func WasPublished(dir string) bool {
	path := filepath.Join(dir, DatabaseFile)
	if !disk.Exists(path) {
		return false
	}
	db, err := store.Open(path)
	if err != nil {
		return false
	}
	defer db.Close()
	site, err := db.Site()
	return err == nil && !site.Published.IsZero()
}
