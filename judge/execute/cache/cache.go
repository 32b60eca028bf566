// Package cache keeps builds and blobs in a folder of bounded size, which processes may share.
//
// Nothing in the folder is needed, so any of it may be deleted or damaged at any
// time. Whoever uses an Item checks it afterwards, and starts again if it is lost.
package cache

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/disk"
)

const (
	defaultSize = 2 << 30
	keepUnused  = 14 * 24 * time.Hour
	blockSize   = 4096

	// ToolPrefix begins the key of what every build in a language needs. Only age removes that.
	ToolPrefix    = "tool-"
	partialPrefix = "partial-"
	// The ledger holds the size as last measured plus what was added since, so that the folder is seldom walked.
	ledgerName = "size"
	sweptName  = "swept" // Its time is that of the last sweep.
)

// A Cache is safe for concurrent use.
type Cache struct {
	Dir   string // without links
	mode  fs.FileMode
	limit int64

	mutex sync.Mutex
	later *time.Timer // nil unless items in use have kept the cache over its size
}

// UserDir returns a folder of this name that only the user can write to.
func UserDir(name string) (string, error) {
	base, err := os.UserCacheDir()
	dir := filepath.Join(base, name)
	if err == nil && privateFolder(dir) == nil {
		return dir, nil
	}
	dir = filepath.Join(os.TempDir(), fmt.Sprint(name, "-cache-", os.Getuid()))
	return dir, privateFolder(dir)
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
	if !isOwn(info) || info.Mode().Perm()&0o222 != 0o200 {
		return fmt.Errorf("%s must be writable by this user alone", dir)
	}
	return nil
}

func isOwn(info fs.FileInfo) bool { return int(info.Sys().(*syscall.Stat_t).Uid) == os.Getuid() }

// Open returns the cache in dir, or with "" the one that the user's contests share. A size of 0 means 2 GiB.
func Open(dir string, size int64) (_ *Cache, err error) {
	if dir == "" {
		if dir, err = UserDir("mazejudge"); err != nil {
			return nil, err
		}
	}
	info, err := os.Stat(dir)
	if err != nil {
		return nil, err
	}
	c := &Cache{mode: info.Mode().Perm(), limit: cmp.Or(size, defaultSize)}
	if c.Dir, err = filepath.EvalSymlinks(dir); err != nil {
		return nil, err
	}
	c.sweep()
	c.grow(0)
	return c, nil
}

// sweep removes what is stale, at most once an hour: looking at a term's builds takes longer than a whole `try`.
func (c *Cache) sweep() {
	mark := filepath.Join(c.Dir, sweptName)
	if info, err := os.Stat(mark); err == nil && time.Since(info.ModTime()).Abs() < time.Hour {
		return
	}
	for _, child := range c.children() {
		if isStale(child) {
			c.evict(child.Name())
		}
	}
	os.WriteFile(mark, nil, 0o600) // If this fails, the next Open sweeps again.
}

// Close removes what was over the size only because it was in use.
func (c *Cache) Close() {
	c.mutex.Lock()
	over := c.later != nil && c.later.Stop()
	c.mutex.Unlock()
	if over {
		c.grow(0)
	}
}

// PutBlob keeps a file under a name.
func (c *Cache) PutBlob(name string, data []byte) error {
	size := onDisk(len(data))
	if err := c.prepare(size); err != nil {
		return err
	}
	file, err := os.CreateTemp(c.Dir, partialPrefix)
	if err != nil {
		return err
	}
	_, err = file.Write(data)
	if err = cmp.Or(err, file.Close()); err == nil {
		c.grow(size)
		err = os.Rename(file.Name(), c.BlobPath(name))
	}
	if err != nil {
		os.Remove(file.Name())
	}
	return err
}

// BlobPath returns where PutBlob keeps a file. Whoever reads it must check it.
func (c *Cache) BlobPath(name string) string {
	return filepath.Join(c.Dir, "blob-"+filepath.Base(name))
}

// onDisk rounds the size of a file up to whole blocks, which matters for small ones.
func onDisk[Size int | int64](bytes Size) int64 {
	return (int64(bytes) + blockSize - 1) / blockSize * blockSize
}

// prepare makes the folder again if it was deleted, and refuses to take half of what is free on its disk.
func (c *Cache) prepare(size int64) error {
	if err := privateFolder(c.Dir); err != nil {
		return err
	}
	os.Chmod(c.Dir, c.mode)
	if 2*size > disk.Free(c.Dir) {
		c.grow(0)
	}
	if 2*size > disk.Free(c.Dir) {
		return fmt.Errorf("the disk that holds %s is full: %w", c.Dir, syscall.ENOSPC)
	}
	return nil
}

// grow notes that some bytes were added, and trims the cache if that is due. If the ledger fails, it is due.
func (c *Cache) grow(added int64) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	ledger, _ := os.OpenFile(filepath.Join(c.Dir, ledgerName), os.O_RDWR|os.O_CREATE, 0o600)
	defer unlockAndClose(ledger)
	flock(ledger, syscall.LOCK_EX)
	var size int64
	err := binary.Read(ledger, binary.BigEndian, &size)
	if size += added; err != nil || size < 0 || size > c.limitAt(size) {
		size = c.trim()
	}
	ledger.WriteAt(binary.BigEndian.AppendUint64(nil, uint64(size)), 0)
}

// Limit returns the most bytes that the cache can be sure to keep.
func (c *Cache) Limit() int64 { return c.limitAt(0) }

// limitAt returns the limit for a cache that now has some size. It leaves others half of the room that the disk has.
func (c *Cache) limitAt(size int64) int64 { return min(c.limit, size/2+disk.Free(c.Dir)/2) }

// trim measures the cache, frees a quarter of it, and returns its size.
// Large items go sooner than small ones, so that one entry does not push out all others.
func (c *Cache) trim() int64 {
	type candidate struct {
		name  string
		size  int64
		waste float64
	}
	var candidates []candidate
	var tools, others int64
	for _, child := range c.children() {
		name := child.Name()
		if isStale(child) && c.evict(name) {
			continue
		}
		size := measure(filepath.Join(c.Dir, name))
		if strings.HasPrefix(name, ToolPrefix) {
			tools += size
			continue
		}
		others += size
		if !strings.HasPrefix(name, partialPrefix) {
			candidates = append(candidates, candidate{name, size, float64(size) * time.Since(child.ModTime()).Seconds()})
		}
	}
	limit := c.limitAt(tools + others)
	room := max(limit-tools, limit/4)
	slices.SortFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.waste, a.waste) })
	for _, candidate := range candidates {
		if others > room*3/4 && c.evict(candidate.name) {
			others -= candidate.size
		}
	}
	if c.later != nil {
		c.later.Stop()
	}
	if c.later = nil; others > room {
		c.later = time.AfterFunc(5*time.Second, func() { c.grow(0) })
	}
	return tools + others
}

func (c *Cache) children() (infos []fs.FileInfo) {
	children, _ := os.ReadDir(c.Dir)
	for _, child := range children {
		if info, err := child.Info(); err == nil && child.Name() != ledgerName && child.Name() != sweptName {
			infos = append(infos, info)
		}
	}
	return infos
}

// isStale reports whether something has gone unused, or was left half written by a judge that was killed.
func isStale(info fs.FileInfo) bool {
	age := time.Since(info.ModTime())
	return age > keepUnused || age > time.Minute && strings.HasPrefix(info.Name(), partialPrefix)
}

func measure(root string) (size int64) {
	filepath.Walk(root, func(_ string, info fs.FileInfo, err error) error {
		if err == nil {
			size += onDisk(info.Size())
		}
		return nil
	})
	return size
}

// evict removes a blob or an item, unless that is in use.
func (c *Cache) evict(name string) bool {
	index, _ := openIndex(filepath.Join(c.Dir, name), 0)
	defer unlockAndClose(index)
	if flock(index, syscall.LOCK_EX|syscall.LOCK_NB) == syscall.EWOULDBLOCK {
		return false
	}
	c.Remove(name)
	return true
}

// Remove deletes an item, even if it is in use.
func (c *Cache) Remove(key string) {
	// Under another name, its files cannot be mixed up with those of the next item that has this key.
	doomed := filepath.Join(c.Dir, fmt.Sprint(partialPrefix, time.Now().UnixNano()))
	if os.Rename(filepath.Join(c.Dir, key), doomed) != nil {
		doomed = filepath.Join(c.Dir, key)
	}
	os.RemoveAll(doomed)
}

// flock fails for a nil file, and where there are no locks. An item may then be evicted while it is used, and is made again.
func flock(file *os.File, how int) error { return syscall.Flock(int(file.Fd()), how) }

// unlockAndClose does not leave the lock to a child that is between fork and exec.
func unlockAndClose(file *os.File) {
	flock(file, syscall.LOCK_UN)
	file.Close()
}
