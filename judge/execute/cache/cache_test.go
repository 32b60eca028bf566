package cache

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/mazejudge/mazejudge/store/record"
)

func open(t *testing.T, dir string, size int64) *Cache {
	c, err := Open(dir, size)
	check(err)
	t.Cleanup(c.Close)
	return c
}

func put(c *Cache, key string, size int) Item {
	it, err := c.Put(key, []record.File{{Name: "a/b", Data: make([]byte, size)}, {Name: "c"}}, []byte("note"))
	check(err)
	return it
}

func has(c *Cache, key string) bool {
	it, err := c.Get(key)
	it.Close()
	return err == nil
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func TestProcessesKeepOneCacheWithinItsSize(t *testing.T) {
	const size = 1 << 20
	dir := t.TempDir()
	caches := []*Cache{open(t, dir, size), open(t, dir, size)}
	put(caches[0], ToolPrefix+"warm", size/10).Close()
	inUse := put(caches[0], "in-use", size/10)
	for i := range 100 {
		put(caches[i%2], fmt.Sprint(i), i*1000).Close()
		check(caches[i%2].PutBlob(fmt.Sprint(i), make([]byte, i*500)))
		if got := measure(dir); got > size+4*blockSize { // the folder itself, and the ledger
			t.Fatalf("after %d items the cache takes %d bytes", i, got)
		}
	}
	if inUse.Check() != nil || !has(caches[0], ToolPrefix+"warm") {
		t.Error("a tool, or an item in use, was evicted")
	}
}

func TestAnItemLargerThanTheCacheStaysOnlyWhileItIsUsed(t *testing.T) {
	c := open(t, t.TempDir(), 1<<20)
	large := put(c, "large", 2<<20)
	check(large.Check())
	large.Close()
	if c.Close(); has(c, "large") {
		t.Error("it stays")
	}
}

func TestWhatIsUnusedOrHalfWrittenIsRemoved(t *testing.T) {
	c := open(t, t.TempDir(), 0)
	for key, age := range map[string]time.Duration{"fresh": time.Hour, ToolPrefix + "old": 2 * keepUnused, partialPrefix + "1": time.Hour} {
		put(c, key, 1).Close()
		check(os.Chtimes(filepath.Join(c.Dir, key), time.Time{}, time.Now().Add(-age)))
	}
	if left := open(t, c.Dir, 0).children(); len(left) != 3 {
		t.Errorf("within the hour, %d items are left", len(left))
	}
	check(os.Chtimes(filepath.Join(c.Dir, sweptName), time.Time{}, time.Now().Add(-2*time.Hour)))
	if left := open(t, c.Dir, 0).children(); len(left) != 1 || left[0].Name() != "fresh" {
		t.Errorf("%d items are left", len(left))
	}
}

func TestDamageIsNoticedAndMended(t *testing.T) {
	for name, damage := range map[string]func(c *Cache, file string) error{
		"folder deleted": func(c *Cache, _ string) error { return os.RemoveAll(c.Dir) },
		"file deleted":   func(_ *Cache, file string) error { return os.Remove(file) },
		"mode changed":   func(_ *Cache, file string) error { return os.Chmod(file, 0) },
		"overwritten": func(_ *Cache, file string) error {
			return errors.Join(os.Chmod(file, 0o755), os.WriteFile(file, []byte("12345"), 0))
		},
	} {
		c := open(t, t.TempDir(), 0)
		it := put(c, "key", 5)
		check(os.WriteFile(it.Dir+"/__pycache__", nil, 0o644))
		check(it.Check())
		time.Sleep(20 * time.Millisecond) // the clock of file times is coarse
		check(damage(c, it.Dir+"/a/b"))
		if it.Check() != ErrLost || has(c, "key") {
			t.Errorf("%s: not noticed", name)
		}
		if again := put(c, "key", 5); again.Check() != nil || string(again.Note) != "note" || it.Check() != ErrLost {
			t.Errorf("%s: not mended, or the old item passes for the new", name)
		}
	}
}
