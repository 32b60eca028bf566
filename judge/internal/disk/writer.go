package disk

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/mazejudge/mazejudge/store/record"
)

// The permissions of new files, before the umask.
const (
	Shared  fs.FileMode = 0o666
	Private fs.FileMode = 0o600
)

// A Writer writes new files below one root, and stops at its first error.
type Writer struct {
	root       *os.Root
	Made, Kept []string // the files written, and those left alone because they existed
	Err        error
	Divert     Diversion // may be nil
}

// A Diversion takes the files of Write in place of the folder. It returns fs.ErrExist for a name that it has had.
type Diversion = func(name string, data []byte, mode fs.FileMode) error

// NewWriter returns a Writer below dir, which it makes if need be.
func NewWriter(dir string) (*Writer, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &Writer{root: root}, err
}

// Write creates the file prefix+file.Name, unless it exists.
func (f *Writer) Write(prefix string, file record.File, mode fs.FileMode) {
	if file.Executable {
		mode = searchable(mode)
	}
	name := prefix + file.Name
	if f.Divert == nil {
		f.Stream(name, mode, func(w io.Writer) error { _, err := w.Write(file.Data); return err })
	} else if f.Err == nil && !filepath.IsLocal(name) {
		f.Err = fmt.Errorf("%q lies outside the folder", name)
	} else if f.Err == nil {
		f.note(name, f.Divert(name, file.Data, mode))
	}
}

func searchable(mode fs.FileMode) fs.FileMode { return mode | mode&0o444>>2 }

// Stream is Write for a file that is too large to hold.
func (f *Writer) Stream(name string, mode fs.FileMode, write func(io.Writer) error) {
	if f.Err == nil {
		f.Err = f.root.MkdirAll(path.Dir(name), searchable(mode))
	}
	if f.Err != nil {
		return
	}
	out, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil {
		err = errors.Join(write(out), out.Close())
	}
	f.note(name, err)
}

func (f *Writer) note(name string, err error) {
	if errors.Is(err, fs.ErrExist) {
		f.Kept = append(f.Kept, name)
	} else if f.Err = err; err == nil {
		f.Made = append(f.Made, name)
	}
}

// Close releases the folder.
func (f *Writer) Close() error { return f.root.Close() }
