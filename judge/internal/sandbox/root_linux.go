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
	stage       = "/sys"
	root        = stage + "/root"
	stagedSpace = stage + "/space" // The next scratch space waits here for its job.
	stagedProc  = stage + "/proc"
	stagedDev   = stage + "/dev"

	inert = unix.MS_NOSUID | unix.MS_NODEV | unix.MS_NOEXEC
)

// buildStage makes the parts that every root shares.
func buildStage() error {
	if err := mount("stage", stage, "tmpfs", inert, "mode=755"); err != nil {
		return err
	}
	for _, path := range []string{root, stagedSpace, stagedProc, stagedDev} {
		if err := os.Mkdir(path, 0o755); err != nil {
			return err
		}
	}
	// The entry sees only its own processes, and nothing about the machine.
	errs := []error{mount("proc", stagedProc, "proc", inert, "hidepid=ptraceable,subset=pid")}
	// /dev/full reads like /dev/zero, but cannot map memory that no sample would show.
	for name, host := range map[string]string{"null": "null", "zero": "full", "random": "random", "urandom": "urandom"} {
		errs = append(errs, bind("/dev/"+host, stagedDev+"/"+name))
	}
	for name, target := range map[string]string{"fd": "/proc/self/fd", "stdin": "fd/0", "stdout": "fd/1", "stderr": "fd/2", "shm": "../tmp"} {
		errs = append(errs, os.Symlink(target, stagedDev+"/"+name))
	}
	return errors.Join(errs...)
}

// buildRoot makes a read-only root that shows v, in place of any earlier one.
func buildRoot(v *view, replace bool) error {
	if replace {
		if err := unix.Unmount(root, unix.MNT_DETACH); err != nil {
			return fmt.Errorf("unmounting the last root: %w", err)
		}
	}
	if err := mount("root", root, "tmpfs", inert, "mode=755"); err != nil {
		return err
	}
	err := errors.Join(os.Mkdir(root+"/tmp", 0o755), bind(stagedProc, root+"/proc"), bind(stagedDev, root+"/dev"), place(v, false))
	if err != nil {
		return err
	}
	return seal(root)
}

// inScratch returns where a host path appears in the root, and whether that is
// within the scratch space, which is the entry's /tmp and its /dev/shm.
func inScratch(path string) (target string, inside bool) {
	if below(path, "/dev/shm") {
		path = "/tmp" + path[len("/dev/shm"):]
	}
	return root + path, below(path, "/tmp")
}

// place mounts either the part of v that lies within the scratch space, which
// is new for each run, or else the rest.
func place(v *view, scratch bool) error {
	var mounted []string
	for _, path := range v.paths() {
		target, inside := inScratch(path)
		if inside != scratch {
			continue
		}
		var err error
		if v.marks[path] {
			err = bind(path, target)
		} else if err = mount("hidden", target, "tmpfs", inert, "mode=755"); errors.Is(err, unix.ENOTDIR) {
			err = bind("/dev/null", target)
		}
		if err != nil {
			return err
		}
		mounted = append(mounted, target)
	}
	for path, destination := range v.links {
		if target, inside := inScratch(path); inside == scratch {
			if err := withParents(target, func() error { return unix.Symlink(destination, target) }); err != nil {
				return err
			}
		}
	}
	for i := 0; scratch && i < len(mounted); i++ {
		if err := seal(mounted[i]); err != nil {
			return err
		}
	}
	return nil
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
		err = create()
	}
	if err != nil && err != unix.EEXIST {
		return fmt.Errorf("making %s: %w", path, err)
	}
	return nil
}

// seal makes every mount at or below path read-only, and deaf to the host's
// later mounts, which would be writable.
func seal(path string) error {
	attr := unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY | unix.MOUNT_ATTR_NOSUID, Propagation: unix.MS_PRIVATE}
	if err := unix.MountSetattr(unix.AT_FDCWD, path, unix.AT_RECURSIVE, &attr); err != nil {
		return fmt.Errorf("making %s read-only: %w", path, err)
	}
	return nil
}

func mount(source, target, kind string, flags uintptr, options string) error {
	if err := unix.Mount(source, target, kind, flags, options); err != nil {
		return fmt.Errorf("mounting %s: %w", target, err)
	}
	return nil
}
