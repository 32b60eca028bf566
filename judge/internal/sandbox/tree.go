package sandbox

import (
	"crypto/rand"
	"io"
	"strings"

	"golang.org/x/sys/unix"
)

// The functions here go through trees that an entry has made, or is still
// changing. They work from descriptors and never follow a link.

// maxDepth is how deeply an entry may nest folders.
const maxDepth = 64

func isRegular(stat *unix.Stat_t) bool { return stat.Mode&unix.S_IFMT == unix.S_IFREG }
func isFolder(stat *unix.Stat_t) bool  { return stat.Mode&unix.S_IFMT == unix.S_IFDIR }

// openBelow opens a file or folder in dir for reading, whatever its mode.
func openBelow(dir int, name string, stat *unix.Stat_t) (int, error) {
	flags, need := unix.O_RDONLY|unix.O_NOFOLLOW|unix.O_NONBLOCK|unix.O_CLOEXEC, uint32(0o400)
	if isFolder(stat) {
		flags, need = flags|unix.O_DIRECTORY, 0o500
	}
	if mode := uint32(stat.Mode); mode&need != need {
		chmodBelow(dir, name, mode&0o777|need) // If this fails and it matters, so does the open.
	}
	return unix.Openat(dir, name, flags, 0)
}

// list returns the names in dir.
func list(dir int) (names []string, err error) {
	if _, err := unix.Seek(dir, 0, io.SeekStart); err != nil {
		return nil, err
	}
	var buffer [4096]byte
	for {
		n, err := unix.ReadDirent(dir, buffer[:])
		if n <= 0 {
			return names, err
		}
		_, _, names = unix.ParseDirent(buffer[:n], -1, names)
	}
}

// changed reports whether err can come from a live entry's changing the tree.
func changed(err error) bool {
	return err == unix.ENOENT || err == unix.ENOTDIR || err == unix.ELOOP || err == unix.EACCES
}

// walk visits everything below dir. It gives visit the containing folder and
// the path from the top, and returns errTooMuch for a tree that is too deep.
func walk(dir int, prefix string, visit func(dir int, name string, stat *unix.Stat_t) error) error {
	if strings.Count(prefix, "/") > maxDepth {
		return errTooMuch
	}
	names, err := list(dir)
	if err != nil && !changed(err) {
		return err
	}
	step := func(name string) error {
		var stat unix.Stat_t
		if err := unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil {
			return err
		}
		if err := visit(dir, prefix+name, &stat); err != nil || !isFolder(&stat) {
			return err
		}
		sub, err := openBelow(dir, name, &stat)
		if err != nil {
			return err
		}
		defer unix.Close(sub)
		return walk(sub, prefix+name+"/", visit)
	}
	for _, name := range names {
		if err := step(name); err != nil && !changed(err) {
			return err
		}
	}
	return nil
}

// empty removes everything below top but the name keep, and mount points.
func empty(top int, keep string) error {
	for {
		r := remover{top: top, keep: keep}
		if err := r.empty(top, 0); err != nil || !r.moved {
			return err
		}
	}
}

// A remover moves what lies too deep to the top, for another pass, so that no
// tree can make it run out of descriptors.
type remover struct {
	top   int
	keep  string
	moved bool
}

func (r *remover) empty(dir, depth int) error {
	names, err := list(dir)
	for i := 0; err == nil && i < len(names); i++ {
		if depth > 0 || names[i] != r.keep {
			err = r.remove(dir, names[i], depth)
		}
	}
	return err
}

func (r *remover) remove(dir int, name string, depth int) error {
	err := unix.Unlinkat(dir, name, 0)
	var stat, parent unix.Stat_t
	switch {
	case err == nil || unix.Fstatat(dir, name, &stat, unix.AT_SYMLINK_NOFOLLOW) != nil || unix.Fstat(dir, &parent) != nil:
		return err
	case stat.Dev != parent.Dev:
		return nil
	case !isFolder(&stat):
		return err
	}
	if stat.Mode&0o700 != 0o700 {
		chmodBelow(dir, name, 0o700)
	}
	if depth == maxDepth {
		r.moved = true
		return unix.Renameat(dir, name, r.top, rand.Text())
	}
	sub, err := openBelow(dir, name, &unix.Stat_t{Mode: unix.S_IFDIR | 0o700})
	if err != nil {
		return err
	}
	defer unix.Close(sub)
	if err := r.empty(sub, depth+1); err != nil {
		return err
	}
	return unix.Unlinkat(dir, name, unix.AT_REMOVEDIR)
}
