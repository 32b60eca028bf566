package sandbox

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/sys/unix"
)

// Without a mount namespace, a Box's scratch space is a temporary folder of
// the host. Judge and helper share a lock on it, so an unlocked one is stale.
const spacePrefix = "mazejudge-scratch-"

// claimSpace makes a scratch space and locks it.
func claimSpace() (*os.File, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err == nil {
		parent, err = filepath.EvalSymlinks(parent)
	}
	if err != nil {
		return nil, err
	}
	for {
		path, err := os.MkdirTemp(parent, spacePrefix)
		if err != nil {
			return nil, err
		}
		// Another Box's sweep may get to the new folder first.
		space, err := lockSpace(path)
		if err != unix.EWOULDBLOCK && !errors.Is(err, fs.ErrNotExist) {
			return space, err
		}
	}
}

// lockSpace opens and locks a scratch space of this user's.
func lockSpace(path string) (*os.File, error) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	var held, named unix.Stat_t
	if err = unix.Flock(fd, unix.LOCK_EX|unix.LOCK_NB); err == nil {
		err = errors.Join(unix.Fstat(fd, &held), unix.Lstat(path, &named))
	}
	if err == nil && (held.Ino != named.Ino || int(held.Uid) != os.Geteuid()) {
		err = fmt.Errorf("%s belongs to someone else", path)
	}
	if err != nil {
		unix.Close(fd)
		return nil, err
	}
	return os.NewFile(uintptr(fd), path), nil
}

// removeSpace removes the scratch space that is open as fd, if it still exists.
func removeSpace(fd int, path string) error {
	unix.Fchmod(fd, 0o700)
	err := empty(fd, "")
	if err == nil {
		err = unix.Rmdir(path)
	}
	if err != nil && err != unix.ENOENT {
		return fmt.Errorf("removing %s: %w", path, err)
	}
	return nil
}

// sweep removes stale scratch spaces as far as it can.
func sweep() {
	dir, err := os.Open(os.TempDir())
	if err != nil {
		return
	}
	defer dir.Close()
	names, _ := dir.Readdirnames(0)
	for _, name := range names {
		if !strings.HasPrefix(name, spacePrefix) {
			continue
		}
		if space, err := lockSpace(filepath.Join(dir.Name(), name)); err == nil {
			removeSpace(int(space.Fd()), space.Name())
			space.Close()
		}
	}
}

// hostScratch is the helper's view of the space that the judge claimed for it.
func hostScratch(path string) (*scratch, error) {
	s := &scratch{fd: spaceFD, path: path}
	return s, s.reset()
}
