package entry

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// A node is a file or a folder, on disk or in an archive. One that can be
// neither opened nor listed is a link, a pipe or a device.
type node struct {
	name       string // one printable path element
	place      string
	size       int64
	modified   time.Time
	executable bool

	open func() (io.ReadCloser, error) // nil unless it is a regular file
	list func() ([]node, error)        // nil unless it is a folder

	packed bool // it lies in an archive
	// members and unpacked are the number and size of all that a packed node holds.
	members  int
	unpacked int64
	// refusal says why the entry that holds this node cannot be accepted.
	refusal error
}

func (n node) isZip() bool { return n.open != nil && extension(n.name) == ".zip" }

// follow returns the node at an absolute path, following a link there.
func follow(path string) (node, error) {
	info, err := os.Stat(path)
	if err != nil {
		return node{}, err
	}
	return diskNode(path, info, 0), nil
}

// followLink returns what n points to, if it is a link on disk.
func followLink(n node) node {
	if n.open != nil || n.list != nil || n.packed || isSystemLitter(n.name) {
		return n
	}
	target, err := follow(n.place)
	if err != nil {
		n.refusal = unreadable("the target of the link "+n.name, err)
		return n
	}
	return target
}

func diskNode(path string, info fs.FileInfo, openFlags int) node {
	n := node{
		name:       printable(filepath.Base(path)),
		place:      path,
		size:       info.Size(),
		modified:   info.ModTime(),
		executable: info.Mode()&0o100 != 0,
	}
	switch {
	case info.IsDir():
		n.list = func() ([]node, error) { return listFolder(path) }
	case info.Mode().IsRegular():
		n.open = func() (io.ReadCloser, error) { return openRegular(path, openFlags) }
	}
	return n
}

func listFolder(path string) ([]node, error) {
	children, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	nodes := make([]node, 0, len(children))
	for _, child := range children {
		childPath := filepath.Join(path, child.Name())
		info, err := child.Info()
		if err != nil {
			name := printable(child.Name())
			nodes = append(nodes, node{name: name, place: childPath, refusal: unreadable(name, err)})
			continue
		}
		nodes = append(nodes, diskNode(childPath, info, syscall.O_NOFOLLOW))
	}
	return nodes, nil
}

// openRegular cannot block, even if the file has become a pipe since it was listed.
func openRegular(path string, flags int) (io.ReadCloser, error) {
	f, err := os.OpenFile(path, os.O_RDONLY|syscall.O_NONBLOCK|flags, 0)
	if err != nil {
		return nil, err
	}
	if info, err := f.Stat(); err != nil || !info.Mode().IsRegular() {
		f.Close()
		return nil, errors.New("not a regular file")
	}
	return f, nil
}

// read returns the first bytes of a regular file, at most limit of them.
func (n node) read(limit int64) ([]byte, error) {
	r, err := n.open()
	if err != nil {
		return nil, unreadable(n.name, err)
	}
	defer r.Close()
	// Asking for one byte more than the size reaches the end of the file, which
	// is where an archive's checksum is verified.
	data := make([]byte, min(limit, n.size+1))
	filled := 0
	for filled < len(data) && err == nil {
		var count int
		count, err = r.Read(data[filled:])
		filled += count
	}
	if err != nil && err != io.EOF {
		return nil, unreadable(n.name, err)
	}
	if int64(filled) > n.size {
		return nil, fmt.Errorf("%s changed while it was being read", n.name)
	}
	return data[:filled], nil
}

// unreadable words an error without the path on the judge's machine, which
// would make the same submission differ from one folder to another.
func unreadable(name string, err error) error {
	if pathErr := (*fs.PathError)(nil); errors.As(err, &pathErr) {
		err = pathErr.Err
	}
	return fmt.Errorf("%s cannot be read: %w", name, err)
}
