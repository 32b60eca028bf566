package store

import (
	"slices"

	"golang.org/x/sys/unix"
)

// FUSE is among these because it may be sshfs or a container's shared folder.
var networkFileSystems = []uint32{
	unix.NFS_SUPER_MAGIC, unix.SMB_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC,
	unix.AFS_SUPER_MAGIC, unix.AFS_FS_MAGIC, unix.CODA_SUPER_MAGIC, unix.CEPH_SUPER_MAGIC,
	unix.V9FS_MAGIC, unix.OCFS2_SUPER_MAGIC, unix.FUSE_SUPER_MAGIC,
	0x01161970, // GFS2
	0x0bd00bd0, // Lustre
	0x19830326, // BeeGFS
	0x47504653, // GPFS
	0x786f4256, // VirtualBox's shared folders
}

func isOnNetwork(path string) bool {
	var fs unix.Statfs_t
	return unix.Statfs(path, &fs) == nil && slices.Contains(networkFileSystems, uint32(fs.Type))
}
