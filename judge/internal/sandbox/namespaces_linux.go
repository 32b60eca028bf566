//go:build linux && (amd64 || arm64)

package sandbox

import (
	"fmt"
	"math/bits"
	"os"
	"slices"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// nobody is the entry's user and group inside its namespace.
const nobody = 65534

// namespaceAttributes starts a helper as process 1 of new namespaces.
//
// Root's helper keeps every id as it is, so it can reach any toolchain, and the
// entry really becomes nobody. Anyone else has only one id to give: helper and
// entry share it under nobody's name, and differ in their capabilities.
func namespaceAttributes() *syscall.SysProcAttr {
	attr := &syscall.SysProcAttr{Cloneflags: unix.CLONE_NEWUSER | unix.CLONE_NEWNS | unix.CLONE_NEWPID |
		unix.CLONE_NEWIPC | unix.CLONE_NEWNET | unix.CLONE_NEWUTS}
	if os.Geteuid() == 0 {
		if users, groups := identityMap("uid_map"), identityMap("gid_map"); users != nil && groups != nil {
			attr.UidMappings, attr.GidMappings, attr.GidMappingsEnableSetgroups = users, groups, true
			return attr
		}
	}
	attr.UidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Geteuid(), Size: 1}}
	attr.GidMappings = []syscall.SysProcIDMap{{ContainerID: nobody, HostID: os.Getegid(), Size: 1}}
	attr.AmbientCaps = []uintptr{unix.CAP_SYS_ADMIN, unix.CAP_SYS_CHROOT, unix.CAP_SYS_PTRACE}
	return attr
}

// identityMap maps each id that exists here to itself, if nobody is among them.
func identityMap(name string) (ranges []syscall.SysProcIDMap) {
	data, _ := os.ReadFile("/proc/self/" + name)
	for line := range strings.Lines(string(data)) {
		var first, outside, size int
		if _, err := fmt.Sscan(line, &first, &outside, &size); err == nil {
			ranges = append(ranges, syscall.SysProcIDMap{ContainerID: first, HostID: first, Size: size})
		}
	}
	if !slices.ContainsFunc(ranges, func(r syscall.SysProcIDMap) bool { return r.HostID <= nobody && nobody < r.HostID+r.Size }) {
		return nil
	}
	return ranges
}

// namespaceJail is level Namespaces. The helper keeps its view of the host, to
// take toolchains from, and each entry is shut in a root of its own below it.
type namespaceJail struct {
	filter rule
	system []string
	owner  int // As in scratch.
	key    viewKey
	view   *view
	size   string // The size options of the scratch space, kept from job to job.
}

func newNamespaceJail() (jail, error) {
	j := &namespaceJail{filter: newFilter(Namespaces), system: systemPaths(), size: "size=1m"}
	if os.Getuid() == 0 {
		j.owner = nobody
	}
	if err := mount("", "/", "", unix.MS_REC|unix.MS_SLAVE, ""); err != nil {
		return nil, err
	}
	if err := mount("proc", "/proc", "proc", inert, ""); err != nil {
		return nil, err
	}
	return j, buildStage()
}

func (j *namespaceJail) prepare() (*scratch, error) {
	options := fmt.Sprintf("mode=755,uid=%d,gid=%d,%s", nobody, nobody, j.size)
	if err := mount("scratch", stagedSpace, "tmpfs", unix.MS_NOSUID|unix.MS_NODEV, options); err != nil {
		return nil, err
	}
	fd, err := unix.Open(stagedSpace, unix.O_RDONLY|unix.O_DIRECTORY|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil, err
	}
	s := &scratch{fd: fd, path: "/tmp", tmpfs: true, owner: j.owner}
	return s, s.furnish()
}

func (j *namespaceJail) admit(r *request, s *scratch) error {
	if key := newViewKey(r); !j.key.equal(key) {
		v, err := newView(slices.Concat(j.system, r.Read), r.Hide)
		if err != nil {
			return err
		}
		if err := buildRoot(v, j.view != nil); err != nil {
			return err
		}
		j.key, j.view = key, v
	}
	// The tmpfs is only a backstop, at least twice the limit, so that the
	// watchdog sees an excess before the entry sees a full disk.
	roomFor := func(n int64) int64 { return 2 << bits.Len64(uint64(n)) }
	if size := fmt.Sprintf("nr_blocks=%d,nr_inodes=%d", roomFor(s.pages+s.files), roomFor(s.files)); size != j.size {
		if err := mount("", stagedSpace, "", unix.MS_REMOUNT|unix.MS_NOSUID|unix.MS_NODEV, size); err != nil {
			return err
		}
		j.size = size
	}
	if err := mount(stagedSpace, root+s.path, "", unix.MS_MOVE, ""); err != nil {
		return err
	}
	return place(j.view, true)
}

func (j *namespaceJail) start(r *request, space *scratch, fds []int) (family, error) {
	for _, fd := range fds {
		// To open /dev/stdout, the entry needs permission on the pipe.
		if stat := new(unix.Stat_t); j.owner != 0 && unix.Fstat(fd, stat) == nil && stat.Mode&unix.S_IFMT == unix.S_IFIFO {
			unix.Fchmod(fd, 0o666)
		}
	}
	return spawn(r, space, fds, j.filter, func(s *script) {
		s.add("changing the root", unix.SYS_CHROOT, s.text(root))
		if j.owner != 0 {
			s.add("leaving root's groups", unix.SYS_SETGROUPS, 0, 0)
			s.add("changing group", unix.SYS_SETRESGID, nobody, nobody, nobody)
			s.add("changing user", unix.SYS_SETRESUID, nobody, nobody, nobody)
		}
	})
}

func (j *namespaceJail) clear(s *scratch) error {
	unix.Close(s.fd)
	return unix.Unmount(root+s.path, unix.MNT_DETACH)
}
