package judge

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/engine"
	"github.com/mazejudge/mazejudge/judge/internal/disk"
	"github.com/mazejudge/mazejudge/store"
)

// BackUpSite copies the site in dir, which may be being served, to a new folder that can be served in its
// place. It leaves out the server's own backups. The warnings name the databases that it could not read.
func BackUpSite(dir, out string) (warnings []string, err error) {
	out = filepath.Clean(out)
	if !disk.IsEmpty(out) {
		return nil, fmt.Errorf("%s exists, and a backup overwrites nothing; choose another name", out)
	}
	var b siteBackup
	if b.from, err = disk.RealPath(dir); err != nil {
		return nil, err
	}
	if parent, err := disk.RealPath(filepath.Dir(out)); err != nil {
		return nil, err
	} else if b.holds(parent) {
		return nil, fmt.Errorf("%s lies in the site itself; choose a folder elsewhere", out)
	}
	if b.to, err = os.MkdirTemp(filepath.Dir(out), ".backup-"); err != nil {
		return nil, err
	}
	defer os.RemoveAll(b.to)
	if err := filepath.WalkDir(b.from, b.visit); err != nil {
		return nil, err
	}
	// The site's own comes last, so that it has the account behind every submission.
	slices.SortStableFunc(b.databases, func(x, y string) int { return strings.Count(y, "/") - strings.Count(x, "/") })
	for _, path := range b.databases {
		db, err := store.Open(path)
		if err == nil {
			err = errors.Join(db.Backup(b.copyOf(path)), db.Close())
		}
		if err != nil && filepath.Dir(path) != b.from { // One damaged contest must not cost the others their backup.
			warnings = append(warnings, fmt.Sprintf("%s is copied as it is, and may be damaged: %v", path, err))
			err = b.copyFile(path)
		}
		if err != nil {
			return nil, err
		}
	}
	os.Remove(out) // if it is an empty folder
	return warnings, os.Rename(b.to, out)
}

type siteBackup struct {
	from, to  string
	databases []string // which cannot be copied as files while they are in use
}

func (b *siteBackup) holds(path string) bool { return strings.HasPrefix(path+"/", b.from+"/") }

func (b *siteBackup) copyOf(path string) string { return b.to + strings.TrimPrefix(path, b.from) }

func (b *siteBackup) visit(path string, d fs.DirEntry, err error) error {
	isOwn := strings.Count(strings.TrimPrefix(path, b.from), "/") <= 2 // Deeper files may be an entrant's, whatever their names.
	switch {
	case err != nil:
	case isOwn && d.IsDir() && d.Name() == engine.BackupsFolder && path != b.from:
		return filepath.SkipDir
	case d.IsDir():
		err = os.MkdirAll(b.copyOf(path), 0o777)
	case isOwn && d.Name() == engine.DatabaseFile:
		b.databases = append(b.databases, path)
	case isOwn && strings.HasPrefix(d.Name(), engine.DatabaseFile+"-"): // its log
	case d.Type() == fs.ModeSymlink:
		err = b.copyLink(path)
	case d.Type().IsRegular():
		err = b.copyFile(path)
	}
	if errors.Is(err, fs.ErrNotExist) { // It was deleted meanwhile.
		return nil
	}
	return err
}

// copyFile keeps the time of a file, which may say whether an entry was late.
func (b *siteBackup) copyFile(path string) error {
	in, err := os.Open(path)
	if err != nil {
		return err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return err
	}
	out, err := os.OpenFile(b.copyOf(path), os.O_WRONLY|os.O_CREATE|os.O_EXCL, info.Mode().Perm())
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), os.Chtimes(out.Name(), info.ModTime(), info.ModTime()))
}

// copyLink makes a link that leads to the copy of what lies in the site, and to anything else where it is.
func (b *siteBackup) copyLink(path string) error {
	target, err := os.Readlink(path)
	if err != nil {
		return err
	}
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(path), target)
	}
	if b.holds(target) {
		target, _ = filepath.Rel(filepath.Dir(path), target) // Both are absolute.
	}
	return os.Symlink(target, b.copyOf(path))
}
