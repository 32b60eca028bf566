package engine

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/engine/schedule"
	"github.com/mazejudge/mazejudge/judge/entry"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/kind"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/execute/program"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store"
	"github.com/mazejudge/mazejudge/store/record"
	"github.com/mazejudge/mazejudge/validator/maze"
)

// The parts of a contest's folder.
const (
	DatabaseFile  = contest.DatabaseName
	EntriesFolder = "entries"
	HandoutFolder = "handout"
	MazesFolder   = "mazes"
	SamplesFolder = "samples"
)

// Options say how to run a contest this once. The zero value is ready for use.
type Options struct {
	// Choices overrule contest.toml. Their paths are relative to the working folder.
	contest.Choices
	// Main picks one of several programs in the entries that are given by their paths. Run remembers it.
	Main string
	// Isolation is "namespaces", "landlock" or "none"; "" picks the strongest that works.
	Isolation string
	// Jobs is the number of runs at a time; 0 fits the cores and the free memory.
	Jobs int
	// CacheSize is the most bytes of builds that are kept; 0 means 2 GiB.
	CacheSize int64
	// Executor, if set, makes the contest's runs, as remote.Config.Open does on other machines. It is
	// given the limits, and the way to run entries on this machine. Timing stays here.
	Executor func(*store.Store, record.Limits, local.Config) (execute.Pool, error)
	// Accounts are those of the contest's site, if this process has them open already.
	Accounts *Accounts
	// Pseudonym replaces entries' names in public results. It may be nil.
	Pseudonym func(entry string) string
	// Log hears what the user should know along the way. It may be nil.
	Log *slog.Logger
	// Progress hears of each finished step of a stage, one call at a time. It may be nil.
	Progress func(stage string, done, total int)

	resumed map[string][]byte // see Folder.OptionsToResume
}

// A Folder is a contest's folder and its settings: contest.toml with the Options laid over it. A copy may be altered freely.
type Folder struct {
	Dir      string // absolute, without links
	Options  Options
	Settings contest.Settings
	Include  Include
	// Collections are the folders and archives, beside entries/, from which entries were ever read.
	Collections []string
	AnySize     bool // mazes that are read may be as large as their format allows

	accounts   *Accounts         // set in the folder of a State
	given      string            // Dir as the user wrote it
	served     bool              // so no setting lets an entry run without isolation
	refusal    error             // see ServersRefusal
	staleRules bool              // the refusal is of contest.toml, include/ or problem/
	drivers    entry.Drivers     // made of Include
	inForce    map[string][]byte // contest.toml, include/ and problem/, and the roster and the marks file once they are read; by their names in the settings
}

// LoadFolder reads the settings in dir.
func LoadFolder(dir string, options Options) (f Folder, err error) {
	if _, err := contest.DatabasePath(dir); err != nil {
		return f, err
	}
	f.given = dir
	if f.Dir, err = disk.RealPath(dir); err != nil {
		return f, err
	}
	for _, path := range []*string{&options.Plan.Path, &options.Roster} {
		if *path != "" {
			*path = f.relative(*path)
		}
	}
	if f.Options = options; options.resumed != nil {
		f.Options.resumed = nil
		return f.with(maps.Clone(options.resumed))
	}
	return f.loaded()
}

// with returns the folder with other files in force.
func (f Folder) with(files map[string][]byte) (_ Folder, err error) {
	if _, known := files[packageFolder]; !known { // before the settings read the package
		files[packageFolder] = problem.Stamp(f.Path(problem.Folder))
	}
	f.inForce = files
	f.Settings, err = contest.Parse(f.given, files[contest.FileName])
	f.Settings.Choices = f.Options.Or(f.Settings.Choices)
	f.Settings.Trusted = f.Settings.Trusted && !f.served
	if err != nil {
		return f, err
	}
	return f.withInclude(files[IncludeFolder])
}

// readSaved reads one file of the settings from the disk. It returns nil only if that is contest.toml, and missing.
func (f Folder) readSaved(name string) ([]byte, error) {
	if name == contest.FileName {
		return contest.Read(f.given)
	} else if name == IncludeFolder {
		return f.readInclude()
	} else if name == packageFolder {
		return problem.Stamp(f.Path(problem.Folder)), nil
	}
	data, err := disk.ReadSmallFile(f.Path(name))
	if err != nil && name == f.Settings.Roster {
		return nil, fmt.Errorf("read the roster: %w", err)
	} else if err != nil {
		return nil, fmt.Errorf("read the marks file: %w", err)
	}
	return append([]byte{}, data...), nil
}

// read returns one file of the settings, as it is in force.
func (f Folder) read(name string) ([]byte, error) {
	if data, known := f.inForce[name]; known {
		return data, nil
	}
	return f.readSaved(name)
}

// withFilesRead puts exactly the files that the settings name in force.
func (f Folder) withFilesRead() (_ Folder, err error) {
	files := map[string][]byte{contest.FileName: f.inForce[contest.FileName], IncludeFolder: f.inForce[IncludeFolder], packageFolder: f.inForce[packageFolder]}
	for _, name := range []string{f.Settings.MarksFile, f.Settings.Roster} {
		if name != "" && err == nil {
			files[name], err = f.read(name)
		}
	}
	f.inForce = files
	return f, err
}

// Roster returns the students of the roster, or nil if the contest has none.
func (f Folder) Roster() ([]course.Member, error) {
	if f.Settings.Roster == "" {
		return nil, nil
	}
	data, err := f.read(f.Settings.Roster)
	if err != nil {
		return nil, err
	}
	return course.ReadRoster(f.Settings.Roster, text.Decode(data, f.Settings.Encoding))
}

func (f Folder) marks() (marks []course.Mark, warnings []string, err error) {
	if f.Settings.MarksFile == "" {
		return nil, nil, nil
	}
	data, err := f.read(f.Settings.MarksFile)
	if err != nil {
		return nil, nil, err
	}
	return course.ReadMarks(f.Settings.MarksFile, text.Decode(data, f.Settings.Encoding))
}

// Kind returns the kind of a round, as the settings shape it.
func (f Folder) Kind(name string) (*kind.Kind, error) { return kind.Of(f.Settings, maze.Kind(name)) }

// Path resolves a path that is relative to the folder.
func (f Folder) Path(name string) string {
	home, err := os.UserHomeDir()
	switch {
	case err == nil && strings.HasPrefix(name, "~/"):
		return filepath.Join(home, name[2:])
	case filepath.IsAbs(name):
		return name
	}
	return filepath.Join(f.Dir, name)
}

// relative converts a path that is relative to the working folder to the form
// that is stored: relative to the contest if it lies inside, so that the contest can move.
func (f Folder) relative(path string) string {
	path, _ = filepath.Abs(path)
	parent, err := disk.RealPath(filepath.Dir(path))
	if err == nil && !strings.HasPrefix(path, f.Dir+"/") {
		path = filepath.Join(parent, filepath.Base(path))
	}
	inside, err := filepath.Rel(f.Dir, path)
	if err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

// Notify tells the user something along the way.
func (f Folder) Notify(format string, args ...any) { f.log(slog.LevelInfo, format, args) }

// Warn tells the user of something that is probably a mistake.
func (f Folder) Warn(format string, args ...any) { f.log(slog.LevelWarn, format, args) }

func (f Folder) log(level slog.Level, format string, args []any) {
	if f.Options.Log != nil {
		f.Options.Log.Log(context.Background(), level, fmt.Sprintf(format, args...))
	}
}

// Quiet returns the folder without its log.
func (f Folder) Quiet() Folder {
	f.Options.Log = nil
	return f
}

// Progress begins a stage, and returns a function that reports more finished
// steps of it. That function is safe for concurrent use.
func (f Folder) Progress(stage string, total int) (advance func(steps int)) {
	if f.Options.Progress == nil || total == 0 {
		return func(int) {}
	}
	var mutex sync.Mutex
	done := 0
	f.Options.Progress(stage, done, total)
	return func(steps int) {
		mutex.Lock()
		defer mutex.Unlock()
		done += steps
		f.Options.Progress(stage, done, total)
	}
}

// warnOfOldHandout warns if the handout would make an entrant's try build otherwise than the contest does.
func (f Folder) warnOfOldHandout() {
	if !disk.Exists(filepath.Join(f.Path(HandoutFolder), contest.FileName)) {
		return
	}
	theirs, err := LoadFolder(f.Path(HandoutFolder), Options{})
	if err != nil {
		return
	}
	if program.Digest(theirs.Include.Files()) != program.Digest(f.Include.Files()) {
		f.Warn("%s differs from the handout's, so an entrant's try builds differently; "+
			"delete %s/%[1]s and run `mazejudge init` again", IncludeFolder, HandoutFolder)
	}
	if !reflect.DeepEqual(theirs.Settings.Languages(), f.Settings.Languages()) {
		f.Warn("the languages or the encoding in %s differ from the handout's, so an entrant's try builds differently; "+
			"delete %s and run `mazejudge init` again", contest.FileName, HandoutFolder)
	}
}

// WarnOfUnusedRules warns if the folder has no settings, while a folder around an entry has.
func (f Folder) WarnOfUnusedRules(entryPath string) {
	path, err := disk.RealPath(entryPath)
	if err != nil || disk.Exists(f.Path(contest.FileName)) {
		return
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if disk.Exists(filepath.Join(path, contest.FileName)) {
			f.Warn("the rules in %s are not used; add --dir %s to build and judge by them", filepath.Join(path, contest.FileName), path)
			return
		}
	}
}

// own returns the commands and paths that [entry.NAME] grants to a version. An
// upload gets none, since its sender may have chosen the name.
func (f Folder) own(e record.Entry, v record.Version) contest.Entry {
	if v.IsUpload() {
		return contest.Entry{}
	}
	return f.Settings.For(e)
}

// Candidates returns a function that gives a version the terms on which it is built and run.
func (f Folder) Candidates(k *kind.Kind) func(record.Entry, record.Version) schedule.Candidate {
	languages, probes, name := f.Settings.Languages(k.Languages...), k.Probes(), opaque(f.Dir)
	return func(e record.Entry, v record.Version) schedule.Candidate {
		own, driver := f.own(e, v), f.drivers.For(v.Main)
		c := schedule.Candidate{Entry: e.Name, Version: v, Driver: driver,
			CommandsHash: k.CommandsHash(program.CommandsHash(languages, v.Main, own) + driver.Hash),
			Setup:        execute.Setup{Entry: e.Name, Contest: name, Kind: k.Spec, Languages: languages, BuildCommand: own.Build, RunCommand: own.Run, Probes: probes}}
		if refusal := k.Refusal(v, languages); refusal != "" {
			c.Version.Problem, c.CommandsHash = cmp.Or(v.Problem, refusal), k.CommandsHash(program.Digest(nil, refusal))
		}
		for _, path := range own.ReadPaths {
			c.Setup.Grants = append(c.Setup.Grants, opaque(path))
		}
		return c
	}
}
