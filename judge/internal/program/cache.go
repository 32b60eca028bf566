package program

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/sandbox"
	"github.com/mazejudge/mazejudge/store/record"
)

// A cache is the folder of finished builds, shared by all of a user's contests.
// An item appears in it by a rename, so it is whole or absent.
type cache string

// An item is one folder of files in the cache.
type item struct {
	dir   string
	names []string // of what lies directly in dir
	log   []byte
}

const (
	keepUnused  = 14 * 24 * time.Hour
	keepPartial = 10 * time.Minute
)

func openCache() (cache, error) {
	base, err := os.UserCacheDir()
	dir := filepath.Join(base, "mazejudge")
	if err != nil || privateFolder(dir) != nil {
		dir = filepath.Join(os.TempDir(), fmt.Sprint("mazejudge-cache-", os.Getuid()))
		if err := privateFolder(dir); err != nil {
			return "", err
		}
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return "", err
	}
	cache(dir).trim()
	return cache(dir), nil
}

// privateFolder makes dir if need be, and checks that nobody else can plant a build in it.
func privateFolder(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	info, err := os.Stat(dir)
	if err != nil {
		return err
	}
	if int(info.Sys().(*syscall.Stat_t).Uid) != os.Getuid() || info.Mode().Perm()&0o222 != 0o200 {
		return fmt.Errorf("%s must be writable by this user alone", dir)
	}
	return nil
}

// trim removes what has gone unused, and what a killed judge left half written.
func (c cache) trim() {
	children, _ := os.ReadDir(string(c))
	for _, child := range children {
		keep := keepUnused
		if strings.HasPrefix(child.Name(), "partial-") {
			keep = keepPartial
		}
		if info, err := child.Info(); err == nil && time.Since(info.ModTime()) > keep {
			c.drop(filepath.Join(string(c), child.Name(), "files"))
		}
	}
}

// drop removes the item whose files are in dir. It renames it first, so that
// nobody finds it half removed.
func (c cache) drop(dir string) {
	whole := filepath.Dir(dir)
	doomed := filepath.Join(string(c), "partial-"+strings.TrimPrefix(filepath.Base(whole), "partial-"))
	os.Rename(whole, doomed)
	os.RemoveAll(doomed)
}

func (c cache) get(key string) (item, bool) {
	whole := filepath.Join(string(c), key)
	found := item{dir: filepath.Join(whole, "files")}
	children, err := os.ReadDir(found.dir)
	if err != nil || len(children) == 0 {
		return item{}, false
	}
	for _, child := range children {
		found.names = append(found.names, child.Name())
	}
	found.log, _ = os.ReadFile(filepath.Join(whole, "log"))
	os.Chtimes(whole, time.Time{}, time.Now())
	return found, true
}

func (c cache) put(key string, files []record.File, log []byte) (item, error) {
	partial, err := os.MkdirTemp(string(c), "partial-")
	if err != nil {
		return item{}, err
	}
	defer os.RemoveAll(partial)

	for _, f := range files {
		if !filepath.IsLocal(f.Name) {
			return item{}, fmt.Errorf("%q is no file name", f.Name)
		}
		if err := writeFile(filepath.Join(partial, "files", f.Name), f.Data); err != nil {
			return item{}, err
		}
	}
	if err := os.WriteFile(filepath.Join(partial, "log"), log, 0o600); err != nil {
		return item{}, err
	}
	// Whatever the umask, an entry that runs as another user must get at its own files.
	err = filepath.WalkDir(partial, func(path string, _ fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		return os.Chmod(path, 0o755)
	})
	if err != nil {
		return item{}, err
	}
	// The rename fails if the same build has just been finished by someone else.
	err = os.Rename(partial, filepath.Join(string(c), key))
	if found, ok := c.get(key); ok {
		return found, nil
	}
	return item{}, fmt.Errorf("the build left no files: %w", err)
}

// writeFile holds off forks, since a child that inherits a file open for
// writing makes it impossible to execute.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	return os.WriteFile(path, data, 0o755)
}

// links returns a private view of the item: folders of its own, under the
// given name, that hold a link to each file.
func (it item) links(name string) []sandbox.File {
	var links []sandbox.File
	filepath.WalkDir(it.dir, func(path string, d fs.DirEntry, err error) error {
		if err == nil && !d.IsDir() && d.Name() != ".keep" {
			links = append(links, sandbox.File{Name: name + strings.TrimPrefix(path, it.dir), Link: path})
		}
		return nil
	})
	return links
}

// Digest identifies files together with the terms on which they are taken.
func Digest(files []record.File, terms ...string) string {
	hash := sha256.New()
	fmt.Fprintf(hash, "%q", terms)
	for _, f := range files {
		fmt.Fprintf(hash, "%q %d\n", f.Name, len(f.Data))
		hash.Write(f.Data)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}
