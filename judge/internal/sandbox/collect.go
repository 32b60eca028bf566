package sandbox

import (
	"fmt"
	"io"
	"path"
	"slices"
	"strings"

	"golang.org/x/sys/unix"
)

// A problem is the entry's fault in what it left to be collected.
type problem string

func (p problem) Error() string { return string(p) }

const (
	errMissing   problem = "it is missing"
	errLink      problem = "it is a symbolic link, or lies behind one"
	errIrregular problem = "it is not a regular file"
	errTooMuch   problem = "it is past the output limit"
)

// collect adds the file or folder called name to result. The entry is dead, so
// nothing changes between a look at a file and its reading.
func (s *scratch) collect(name string, result *Result) error {
	c := collector{bytes: s.bytes, files: s.files}
	err := c.find(s.fd, strings.Split(path.Join(workName, name), "/"))
	if p, ok := err.(problem); ok {
		result.CollectProblem = string(p)
		if p == errTooMuch && (result.Ending == Exited || result.Ending == Signaled) {
			result.Ending = OutputLimit
		}
		return nil
	}
	if err != nil {
		return fmt.Errorf("collecting %s: %w", name, err)
	}
	slices.SortFunc(c.found, func(a, b File) int { return strings.Compare(a.Name, b.Name) })
	result.Files = c.found
	return nil
}

type collector struct {
	bytes, files int64 // What is left of the limits.
	found        []File
}

// find goes down one step at a time, so as to follow no link.
func (c *collector) find(dir int, steps []string) error {
	var stat unix.Stat_t
	err := unix.Fstatat(dir, steps[0], &stat, unix.AT_SYMLINK_NOFOLLOW)
	if err == unix.EACCES && unix.Fchmod(dir, 0o700) == nil {
		err = unix.Fstatat(dir, steps[0], &stat, unix.AT_SYMLINK_NOFOLLOW)
	}
	switch last := len(steps) == 1; {
	case err == unix.ENOENT:
		return errMissing
	case err != nil:
		return err
	case stat.Mode&unix.S_IFMT == unix.S_IFLNK:
		return errLink
	case last && isRegular(&stat):
		return c.add(dir, steps[0], &stat)
	case last && !isFolder(&stat):
		return errIrregular
	case !isFolder(&stat):
		return errMissing
	}
	sub, err := openBelow(dir, steps[0], &stat)
	if err != nil {
		return err
	}
	defer unix.Close(sub)
	if len(steps) > 1 {
		return c.find(sub, steps[1:])
	}
	if err = walk(sub, "", c.add); err == nil && len(c.found) == 0 {
		return problem("it is a folder without a regular file")
	}
	return err
}

func (c *collector) add(dir int, name string, stat *unix.Stat_t) error {
	if c.files--; c.files < 0 {
		return errTooMuch
	}
	if !isRegular(stat) {
		return nil
	}
	if c.bytes -= stat.Size; c.bytes < 0 {
		return errTooMuch
	}
	fd, err := openBelow(dir, path.Base(name), stat)
	if err != nil {
		return err
	}
	defer unix.Close(fd)
	data := make([]byte, stat.Size)
	_, err = io.ReadFull(descriptor(fd), data)
	c.found = append(c.found, File{Name: name, Data: data, Executable: stat.Mode&0o100 != 0})
	return err
}
