package live

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
)

// A folder is one contest, as a Registry reaches it. A process must not open a
// database twice, so whoever opens, uses or closes the engine holds the mutex.
type folder struct {
	mutex   sync.Mutex
	engine  *engine.Engine // nil unless it is open
	contest *Contest       // nil unless this process serves it
}

func (a *Registry) folder(dir string) *folder {
	real, _ := disk.RealPath(dir) // Opening a folder that is gone says so.
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if a.folders[real] == nil {
		a.folders[real] = new(folder)
	}
	return a.folders[real]
}

// visit calls use with the contest in dir open.
func (a *Registry) visit(dir string, use func(*folder) error) error {
	f := a.folder(dir)
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.engine != nil {
		return use(f)
	}
	e, err := engine.Open(dir, a.options)
	if err != nil {
		return refuse(ErrConflict, "%v", err)
	}
	defer e.Close()
	return use(&folder{engine: e})
}

// IsSite reports whether the accounts are those of a site of several contests.
func (a *Registry) IsSite() bool { return a.site != "" }

// Contests returns the folders of a site's contests, or nil for a contest that is served alone.
func (a *Registry) Contests() ([]string, error) {
	if a.site == "" {
		return nil, nil
	}
	return contest.FoldersOf(a.site)
}

func (a *Registry) contestPaths() ([]string, error) {
	if a.site == "" {
		return []string{a.home}, nil
	}
	paths, err := a.Contests()
	for i, name := range paths {
		paths[i] = filepath.Join(a.site, name)
	}
	return paths, err
}

// pathOf returns the path of one of Contests, or for "" that of the contest that calls are about, if there is one.
func (a *Registry) pathOf(name string) (string, error) {
	if name == "" {
		return a.home, nil
	}
	names, err := a.Contests()
	if err == nil && !slices.Contains(names, name) {
		err = refuse(ErrNotFound, "the site has no contest in a folder named %q", name)
	}
	return filepath.Join(a.site, name), err
}

// seating returns who has which entry in the contest now.
func (f *folder) seating() (*engine.Seating, error) {
	if f.contest != nil {
		s, err := f.engine.State()
		if err != nil {
			return nil, err
		}
		return s.Seating, nil
	}
	roster, err := f.engine.Folder().Roster()
	if err != nil {
		return nil, refuse(ErrConflict, "%v", err)
	}
	return f.engine.Seating(roster)
}

// entries returns what gives an account's entry: that in the contest which calls are about, or else its own.
// A roster that cannot be read keeps nobody from a new password.
func (a *Registry) entries() func(record.Account) string {
	var seating *engine.Seating
	if a.home != "" {
		a.visit(a.home, func(f *folder) (err error) {
			if seating, err = f.seating(); err != nil {
				f.engine.Folder().Warn("these entries are the accounts' own, and the roster may overrule them: %v", err)
			}
			return err
		})
	}
	return func(account record.Account) string {
		if Role(account.Role) != Entrant {
			return ""
		} else if seating == nil {
			return account.Entry
		}
		return seating.Of(account).Entry
	}
}

// namesInContests returns every name that means someone in a contest, be that over, faulty or still to come.
func (a *Registry) namesInContests() (map[string]bool, error) {
	dirs, err := a.contestPaths()
	if err != nil {
		return nil, err
	}
	used := map[string]bool{}
	for _, dir := range dirs {
		err := a.folder(dir).eachName(dir, func(name string) { used[name] = true })
		if a.site == "" && err != nil { // In a site, a contest that is damaged disturbs no other.
			return nil, err
		}
	}
	return used, nil
}

// eachName calls use for the names in each part of a contest that can be read.
func (f *folder) eachName(dir string, use func(string)) error {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	files, _ := os.ReadDir(filepath.Join(dir, engine.EntriesFolder)) // They may not have been taken in yet.
	for _, file := range files {
		use(disk.Stem(file.Name()))
	}
	if f.engine != nil {
		return errors.Join(eachSettingsName(f.engine.Folder(), use), eachStoredName(f.engine.DB(), use))
	}
	if settings, err := engine.LoadFolder(dir, engine.Options{}); err == nil {
		eachSettingsName(settings, use)
	}
	path := filepath.Join(dir, engine.DatabaseFile)
	if !disk.Exists(path) {
		return nil
	}
	db, err := store.Open(path)
	if err != nil {
		return err
	}
	defer db.Close()
	return eachStoredName(db, use)
}

func eachSettingsName(f engine.Folder, use func(string)) error {
	for name := range f.Settings.Entries {
		use(name)
	}
	for _, adjustment := range f.Settings.Adjustments {
		use(adjustment.Entry)
	}
	roster, err := f.Roster()
	for _, m := range roster {
		use(m.Student)
		use(m.Entry)
	}
	return err
}

// eachStoredName includes the accounts that a contest had while it was served alone.
func eachStoredName(db *store.Store, use func(string)) error {
	entries, errEntries := db.EntryNames()
	for _, name := range entries {
		use(name)
	}
	accounts, errAccounts := db.Accounts()
	for _, a := range accounts {
		use(a.Name)
		use(a.Entry)
	}
	return errors.Join(errEntries, errAccounts)
}
