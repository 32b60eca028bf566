package folder

import (
	"syscall"
	"testing"
)

func TestClosingLiftsALockThatAChildHasInherited(t *testing.T) {
	f := Folder{Dir: t.TempDir()}
	lock, err := f.Lock()
	if err != nil {
		t.Fatal(err)
	}
	inherited, err := syscall.Dup(int(lock.Fd()))
	if err != nil {
		t.Fatal(err)
	}
	defer syscall.Close(inherited)
	if _, err := f.Lock(); err == nil {
		t.Error("the folder was locked twice")
	}
	lock.Close()
	again, err := f.Lock()
	if err != nil {
		t.Fatal(err)
	}
	again.Close()
}
