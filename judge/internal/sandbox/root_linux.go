//go:build linux && (amd64 || arm64)

package sandbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// The helper builds on a stage, a tmpfs that covers a folder it has no use for.
// Nothing is made on the host, so nothing can be left there.
const (
	stage      = "/sys"
	root       = stage + "/root"
	rootTmp    = root + "/tmp" // The scratch space.
	stagedProc = stage + "/proc"
	stagedDev  = stage + "/dev"

	noSpecialFiles = unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC
)

// buildStage makes the parts that every root shares.
func buildStage() error {
	if err := cover(stage); err != nil {
		return err
	}
	for _, path := range []string{root, stagedProc, stagedDev} {
		if err := os.Mkdir(path, 0o755); err != nil {
			return err
		}
	}
	// The entry sees only its own processes, and nothing about the machine.
	errs := []error{mount("proc", stagedProc, "proc", noSpecialFiles, "hidepid=ptraceable,subset=pid")}
	// /dev/full reads like /dev/zero, but cannot map memory that no sample would show.
	for name, host := range map[string]string{"null": "null", "zero": "full", "random": "random", "urandom": "urandom"} {
		errs = append(errs, bind("/dev/"+host, stagedDev+"/"+name))
	}
	for name, target := range map[string]string{"fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2", "shm": "../tmp"} {
		errs = append(errs, os.Symlink(target, stagedDev+"/"+name))
	}
	return errors.Join(errs...)
}

// buildRoot makes a root that shows v. Only its /tmp, a tmpfs with the given
// size options, is writable.
func buildRoot(v *view, size string) error {
	if err := cover(root); err != nil {
		return err
	}
	options := fmt.Sprintf("mode=700,uid=%d,gid=%d,%s", nobody, nobody, size)
	err := errors.Join(bind(stagedProc, root+"/proc"), bind(stagedDev, root+"/dev"), unix.Mkdir(rootTmp, 0o755),
		mount("scratch", rootTmp, "tmpfs", unix.MS_NODEV, options))
	if err != nil {
		return err
	}
	for _, path := range v.paths() {
		if v.marks[path] {
			err = bind(path, inRoot(path))
		} else {
			err = cover(inRoot(path))
		}
		if err != nil {
			return err
		}
	}
	for path, destination := range v.links {
		if err := withParents(inRoot(path), func() error { return unix.Symlink(destination, inRoot(path)) }); err != nil {
			return err
		}
	}
	// Being private keeps out the host's later mounts, which would be writable.
	sealed := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID, Propagation: unix.MS_PRIVATE}
	err = unix.MountSetattr(unix.AT_FDCWD, root, unix.AT_RECURSIVE, &sealed)
	if err == nil {
		err = unix.MountSetattr(unix.AT_FDCWD, rootTmp, 0, &unix.MountAttr{Attr_clr: unix.MOUNT_ATTR_RDONLY})
	}
	return os.NewSyscallError("mount_setattr", err)
}

// inRoot returns where a host path appears. The entry's /dev/shm is its /tmp.
func inRoot(path string) string {
	if below(path, "/dev/shm") {
		return rootTmp + path[len("/dev/shm"):]
	}
	return root + path
}

// cover puts an empty folder or file over target.
func cover(target string) error {
	err := mount("empty", target, "tmpfs", noSpecialFiles, "mode=755")
	if errors.Is(err, unix.ENOTDIR) {
		return bind("/dev/null", target)
	}
	return err
}

// bind shows a file or folder at target too.
func bind(source, target string) error {
	var stat unix.Stat_t
	if err := unix.Stat(source, &stat); err != nil {
		return fmt.Errorf("showing %s: %w", source, err)
	}
	err := withParents(target, func() error {
		if isFolder(&stat) {
			return unix.Mkdir(target, 0o755)
		}
		return unix.Mknod(target, unix.S_IFREG|0o644, 0)
	})
	if err != nil {
		return err
	}
	return mount(source, target, "", unix.MS_BIND|unix.MS_REC, "")
}

// withParents creates path, unless it exists, and its parents if need be.
func withParents(path string, create func() error) error {
	err := create()
	if err == unix.ENOENT {
		parent := filepath.Dir(path)
		if err := withParents(parent, func() error { return unix.Mkdir(parent, 0o755) }); err != nil {
			return err
		}
		if filepath.Dir(parent) == rootTmp {
			// As a mount point, the folder is beyond the entry's reach and survives a reset.
			if err := cover(parent); err != nil {
				return err
			}
		}
		err = create()
	}
	if err != nil && err != unix.EEXIST {
		return fmt.Errorf("making %s: %w", path, err)
	}
	return nil
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return fmt.Errorf("mounting %s: %w", target, err)
	}
	return nil
}
