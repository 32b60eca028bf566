//go:build !linux || !(amd64 || arm64)

package sandbox

import (
	"errors"
	"os/exec"
	"syscall"
)

func helperCommand(level Level) (*exec.Cmd, error) {
	if level != None {
		return nil, errors.New("it needs Linux on amd64 or arm64")
	}
	path, err := executable()
	return &exec.Cmd{Path: path, SysProcAttr: new(syscall.SysProcAttr)}, err
}

func newJail(_ Level, path string) (jail, error) { return newNoJail(path) }
func advice(Level) string                        { return "" }
func kernelGaps(Level) []string                  { return nil }
