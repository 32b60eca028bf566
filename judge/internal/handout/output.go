package handout

import (
	"errors"
	"io/fs"
	"os"
	"path"

	"github.com/mazejudge/mazejudge/store/record"
)

// The permissions of new files, before the umask.
const (
	shared  fs.FileMode = 0o666
	private fs.FileMode = 0o600
)

// An output writes new files below one root, and stops at its first error.
type output struct {
	root       *os.Root
	made, kept []string // the files written, and those left alone because they existed
	err        error
}

func newOutput(dir string) (*output, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &output{root: root}, err
}

// write creates the file prefix+file.Name, unless it exists.
func (f *output) write(prefix string, file record.File, mode fs.FileMode) {
	if f.err != nil {
		return
	}
	name := prefix + file.Name
	searchable := mode | mode&0o444>>2
	if file.Executable {
		mode = searchable
	}
	f.err = f.root.MkdirAll(path.Dir(name), searchable)
	if f.err != nil {
		return
	}
	out, err := f.root.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	switch {
	case errors.Is(err, fs.ErrExist):
		f.kept = append(f.kept, name)
	case err != nil:
		f.err = err
	default:
		_, err = out.Write(file.Data)
		f.err = errors.Join(err, out.Close())
		f.made = append(f.made, name)
	}
}
