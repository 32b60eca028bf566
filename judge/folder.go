package judge

import (
	"errors"
	"os"
	"path"

	"github.com/mazejudge/mazejudge/store/record"
)

// A folder writes new files below one root, and remembers its first error.
type folder struct {
	*os.Root
	made, kept []string // the files written, and those left alone because they existed
	err        error
}

func newFolder(dir string) (*folder, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(dir)
	return &folder{Root: root}, err
}

func (f *folder) write(name string, data []byte) { f.writeFile(name, record.File{Data: data}) }

func (f *folder) writeFile(name string, content record.File) {
	if f.err != nil {
		return
	}
	if f.err = f.MkdirAll(path.Dir(name), 0o777); f.err != nil {
		return
	}
	mode := os.FileMode(0o666)
	if content.Executable {
		mode = 0o777
	}
	file, err := f.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if errors.Is(err, os.ErrExist) {
		f.kept = append(f.kept, name)
		return
	}
	if f.err = err; err == nil {
		_, err = file.Write(content.Data)
		f.err, f.made = errors.Join(err, file.Close()), append(f.made, name)
	}
}
