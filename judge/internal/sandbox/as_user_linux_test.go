package sandbox

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
)

const ordinaryUser = 65534

// TestAsOrdinaryUser repeats every test of the package without root.
func TestAsOrdinaryUser(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("the other tests are running as an ordinary user")
	}
	self, err := os.ReadFile("/proc/self/exe")
	must(t, err)
	tests := exec.Command(filepath.Join(workshop, "tests"), "-test.timeout=5m")
	syscall.ForkLock.RLock() // A child that inherited the open file would make it busy.
	err = os.WriteFile(tests.Path, self, 0o755)
	syscall.ForkLock.RUnlock()
	must(t, err)
	must(t, os.Chmod(tests.Path, 0o755))
	tests.Dir = "/"
	tests.Env = append(os.Environ(), "HOME=/nonexistent", "TMPDIR=/tmp")
	tests.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: ordinaryUser, Gid: ordinaryUser}}
	var out bytes.Buffer
	tests.Stdout, tests.Stderr = &out, &out
	must(t, tests.Start())
	t.Parallel() // Root's own tests go on meanwhile.
	if err := tests.Wait(); err != nil {
		t.Fatalf("%v\n%s", err, &out)
	}
}
