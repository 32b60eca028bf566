package folder

import (
	"fmt"
	"os"
	"syscall"
)

// commandLock is the file on which commands take turns while the folder is served.
const commandLock = ".mazejudge.lock"

// A Lock is a process's right to judge in a folder, until it is closed. The kernel lifts it if the process dies.
//
// A command that has the folder to itself locks the folder exclusively, which leaves
// no file behind. A server locks it shared, and that is how commands know of it.
type Lock struct {
	*os.File
	Served bool // the folder is being served, so the server's work is not this process's to do
}

// Lock makes this process the only one that judges in the folder.
func (f Folder) Lock() (*Lock, error) { return f.lock(f.Dir, os.O_RDONLY) }

// LockBesideServer makes this process the only one that judges in the folder, apart from a server.
func (f Folder) LockBesideServer() (*Lock, error) {
	lock, err := f.Lock()
	if err == nil || !f.Served() {
		return lock, err
	}
	lock, err = f.lock(f.Path(commandLock), os.O_RDWR|os.O_CREATE)
	if err == nil {
		lock.Served = true
	}
	return lock, err
}

// Serve tells commands that the holder is a server, and lets them in.
func (l *Lock) Serve() { syscall.Flock(int(l.Fd()), syscall.LOCK_SH) }

// Served reports whether a server holds the folder.
func (f Folder) Served() bool {
	dir, err := os.Open(f.Dir)
	if err != nil {
		return false
	}
	defer dir.Close()
	return isBusy(dir, syscall.LOCK_EX) && !isBusy(dir, syscall.LOCK_SH)
}

func (f Folder) lock(path string, flags int) (*Lock, error) {
	file, err := os.OpenFile(path, flags, 0o600)
	if err != nil {
		return nil, err
	}
	if isBusy(file, syscall.LOCK_EX) {
		file.Close()
		return nil, fmt.Errorf("another mazejudge is already running in %s; try again when it has finished", f.Dir)
	}
	return &Lock{File: file}, nil
}

// isBusy tries to lock a file. A file system without locks is let through; SQLite still keeps its file whole.
func isBusy(file *os.File, how int) bool {
	return syscall.Flock(int(file.Fd()), how|syscall.LOCK_NB) == syscall.EWOULDBLOCK
}
