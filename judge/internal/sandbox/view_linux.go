//go:build linux && (amd64 || arm64)

package sandbox

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// systemView shows what every entry may read.
func systemView() *view {
	paths := []string{"/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/libx32", "/etc/alternatives", "/etc/localtime",
		"/etc/perl", "/etc/ssl/openssl.cnf", "/etc/pki/tls/openssl.cnf", "/etc/crypto-policies"}
	names, _ := os.ReadDir("/etc")
	for _, entry := range names {
		for _, prefix := range []string{"ld.so.", "ld-musl", "java", "python"} {
			if strings.HasPrefix(entry.Name(), prefix) {
				paths = append(paths, "/etc/"+entry.Name())
			}
		}
	}
	v := &view{marks: make(map[string]bool), links: make(map[string]string)}
	for _, path := range paths {
		if real, found := v.resolve(path); found && real != "/" {
			v.marks[real] = true
		}
	}
	return v
}

// A view is the part of the host's file system that an entry sees.
type view struct {
	// marks says, for paths free of links, whether they are shown or hidden.
	// The nearest mark at or above a path decides.
	marks map[string]bool
	links map[string]string // The symbolic links on the way to shown paths.
}

// with returns a view that also shows and hides these paths. Of the two, showing wins.
func (v *view) with(shown, hidden []string) (*view, error) {
	v = &view{maps.Clone(v.marks), maps.Clone(v.links)}
	for _, path := range hidden {
		if real, err := filepath.EvalSymlinks(path); err == nil && !v.marks[real] {
			v.marks[real] = false
		}
	}
	for _, path := range shown {
		switch real, found := v.resolve(path); {
		case real == "/" || real == "/tmp" || real == "/dev/shm":
			return nil, fmt.Errorf("an entry cannot be allowed to read all of %s", real)
		case found:
			v.marks[real] = true
		}
	}
	// Only marks that differ from their surroundings have any effect.
	for _, path := range v.paths() {
		if v.marks[path] == v.shows(filepath.Dir(path)) {
			delete(v.marks, path)
		}
	}
	maps.DeleteFunc(v.links, func(path, _ string) bool { return v.shows(path) })
	return v, nil
}

// resolve follows the links in path, and notes each of them.
func (v *view) resolve(path string) (real string, found bool) {
	const maxLinks = 40
	real, steps := "/", strings.Split(path, "/")
	for followed := 0; len(steps) > 0; {
		next := filepath.Join(real, steps[0])
		steps = steps[1:]
		var buffer [unix.PathMax]byte
		n, err := unix.Readlink(next, buffer[:])
		if err == unix.EINVAL {
			real = next
			continue
		}
		if followed++; err != nil || followed > maxLinks {
			return "", false
		}
		target := string(buffer[:n])
		v.links[next], steps = target, append(strings.Split(target, "/"), steps...)
		if filepath.IsAbs(target) {
			real = "/"
		}
	}
	return real, true
}

func (v *view) shows(path string) bool {
	for ; path != "/"; path = filepath.Dir(path) {
		if shown, marked := v.marks[path]; marked {
			return shown
		}
	}
	return false
}

// paths returns the marked paths, each before those below it.
func (v *view) paths() []string { return slices.Sorted(maps.Keys(v.marks)) }

func below(path, folder string) bool { return strings.HasPrefix(path, folder+"/") }

// A viewKey tells whether one job's view will do for the next. It holds the
// identity of each path, since a folder may be rebuilt under the same name.
type viewKey []pathKey

type pathKey struct {
	path          string
	shown         bool
	device, inode uint64
	changed       unix.Timespec
}

func newViewKey(r *request) viewKey {
	key := viewKey{}
	for i, path := range slices.Concat(r.Read, r.Hide) {
		var stat unix.Stat_t
		unix.Stat(path, &stat) // A missing path has an identity too: zero.
		key = append(key, pathKey{path, i < len(r.Read), stat.Dev, stat.Ino, stat.Ctim})
	}
	return key
}

func (k viewKey) equal(other viewKey) bool { return k != nil && slices.Equal(k, other) }
