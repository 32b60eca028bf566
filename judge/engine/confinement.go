package engine

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/execute"
	"github.com/mazejudge/mazejudge/judge/execute/local"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/judge/problem"
	"github.com/mazejudge/mazejudge/store/record"
)

// opaque returns the name under which a task asks for a contest's confinement, or for one of an entry's read_paths.
func opaque(path string) string { return string(execute.HashOf([]byte(path))) }

// NewExecutor returns a local executor for a round, whose entries can read nothing of the contest or of its site.
func (f Folder) NewExecutor(round record.Round, blobs execute.Blobs) (*local.Executor, error) {
	executor, err := local.New(f.localConfig(round, blobs))
	if err == nil && f.Options.Isolation == "" && executor.Isolation() == "none" {
		f.Warn("no isolation works here, so the entries of this trusted contest run without any; see `mazejudge doctor`")
	}
	return executor, err
}

func (f Folder) localConfig(round record.Round, blobs execute.Blobs) local.Config {
	config := f.Options.machine(round.Limits, blobs)
	config.Trusted, config.Confinement = f.Settings.Trusted, f.confinement(round)
	return config
}

// machine returns how the options use this machine, for any contest.
func (o Options) machine(limits record.Limits, blobs execute.Blobs) local.Config {
	return local.Config{Blobs: blobs, Isolation: o.Isolation, CacheSize: o.CacheSize, Slots: cmp.Or(max(0, o.Jobs), local.SlotsFor(limits))}
}

// confinement returns what the entries of a round may not read.
func (f Folder) confinement(round record.Round) local.Confinement {
	c := local.Confinement{Private: []string{f.Dir}, Hide: f.secrets(), Grants: map[string]string{}}
	if home, _ := os.UserHomeDir(); len(home) > 1 {
		c.Private = append(c.Private, home)
	}
	for _, path := range f.Collections {
		c.Private = append(c.Private, f.Path(path))
	}
	if round.Plan.Path != "" {
		c.Hide = append(c.Hide, f.Path(round.Plan.Path))
	}
	for _, own := range f.Settings.Entries {
		for _, path := range own.ReadPaths {
			c.Grants[opaque(path)] = f.Path(path)
		}
	}
	if site := contest.SiteOf(f.Dir); site != "" {
		c.Private, c.Hide = append(c.Private, site), append(c.Hide, f.secretsOfSite(site)...)
	}
	return c
}

// secrets returns the paths that no grant or toolchain opens to an entry.
func (f Folder) secrets() (paths []string) {
	s := f.Settings
	for _, name := range []string{DatabaseFile, DatabaseFile + "-wal", DatabaseFile + "-journal", BackupsFolder, contest.FileName,
		EntriesFolder, problem.Folder, s.Roster, s.MarksFile, s.ExtraMazes, s.Plan.Path} {
		if name != "" {
			paths = append(paths, f.Path(name))
		}
	}
	return paths
}

// secretsOfSite returns the site's own files, its other contests whole, and what those keep outside their folders.
func (f Folder) secretsOfSite(site string) []string {
	paths := append(Folder{Dir: site}.secrets(), filepath.Join(site, contest.SiteFileName))
	folders, _ := contest.FoldersOf(site) // If this fails, the site's folder is still private.
	for _, folder := range folders {
		dir, err := disk.RealPath(filepath.Join(site, folder))
		if err != nil || dir == f.Dir {
			continue
		}
		other := Folder{Dir: dir}
		if data, err := contest.Read(dir); err == nil {
			other.Settings, _ = contest.Parse(dir, data) // A faulty one is hidden too.
		}
		outside := slices.DeleteFunc(other.secrets(), func(path string) bool { return strings.HasPrefix(path, dir+"/") })
		paths = append(append(paths, dir), outside...)
	}
	return paths
}
