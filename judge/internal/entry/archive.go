package entry

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"time"
)

// The zip library holds an archive's whole index in memory, at several times
// its size in the file, so the index is limited before members can be counted.
const (
	maxEntryIndex = 4 << 20
	maxBulkIndex  = 16 << 20
)

var errLongIndex = errors.New("the index is too long")

// An unpacker opens zips as folders, which stay readable until it is closed.
type unpacker struct {
	held  int64 // bytes of inner zips in memory
	files []io.Closer
}

func (u *unpacker) close() {
	for _, f := range u.files {
		f.Close()
	}
}

// unpack returns a folder with the contents of the zip n.
func (u *unpacker) unpack(n node, maxIndex int64) (node, error) {
	content, err := u.content(n)
	if err != nil {
		return node{}, err
	}
	metered := &meteredReader{content, maxIndex}
	archive, err := zip.NewReader(metered, n.size)
	switch {
	case errors.Is(err, errLongIndex):
		return node{}, fmt.Errorf("%s lists too many files; the limit for an entry is %d", n.name, MaxFiles)
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return node{}, fmt.Errorf("%s is damaged, or is not a zip archive", n.name)
	}
	metered.left = math.MaxInt64

	root := &branch{}
	for _, member := range archive.File {
		if err := root.add(member, n); err != nil {
			return node{}, err
		}
	}
	folder := root.node(stem(n.name), n.place, "!")
	folder.modified = n.modified
	return folder, nil
}

func (u *unpacker) content(n node) (io.ReaderAt, error) {
	if n.refusal != nil {
		return nil, n.refusal
	}
	if n.packed {
		if u.held += n.size; u.held > MaxArchiveBytes {
			return nil, fmt.Errorf("%s is too large: zips inside a zip may take %d MiB together", n.name, MaxArchiveBytes>>20)
		}
		data, err := n.read(math.MaxInt64)
		return bytes.NewReader(data), err
	}
	f, err := n.open()
	if err != nil {
		return nil, unreadable(n.name, err)
	}
	u.files = append(u.files, f)
	return f.(io.ReaderAt), nil
}

type meteredReader struct {
	io.ReaderAt
	left int64
}

func (m *meteredReader) ReadAt(p []byte, offset int64) (int, error) {
	if m.left -= int64(len(p)); m.left < 0 {
		return 0, errLongIndex
	}
	return m.ReaderAt.ReadAt(p, offset)
}

// A branch is a folder of an archive, whose members come as a flat list.
type branch struct {
	folders map[string]*branch
	order   []string
	files   []node

	members  int // files and folders at any depth
	unpacked int64
	refusal  error
}

// maxBulkMembers bounds the tree of one archive, in which a short name can
// imply many folders.
const maxBulkMembers = 20 * MaxFiles

// add files one member under its folders. A member that must be refused marks
// only those, so that in a zip of many entries the others are unharmed.
func (b *branch) add(member *zip.File, archive node) error {
	name := memberName(&member.FileHeader)
	folders, base, refusal := splitMember(name)
	const encrypted = 1
	switch {
	case refusal != nil:
	case member.Mode()&fs.ModeSymlink != 0:
		refusal = fmt.Errorf("the archive is refused: %s is a link", excerpt(name))
	case member.Flags&encrypted != 0:
		refusal = errors.New("the archive is protected by a password")
	}
	file := node{
		name:       base,
		size:       int64(min(member.UncompressedSize64, 1<<40)),
		modified:   memberTime(member.Modified, archive.modified),
		executable: member.Mode()&0o100 != 0,
		packed:     true,
		refusal:    refusal,
	}
	file.members, file.unpacked = 1, file.size
	if member.Mode().IsRegular() {
		file.open = member.Open
	}
	if b.insert(folders, file); b.members > maxBulkMembers {
		return fmt.Errorf("%s lists too many files; the limit for an entry is %d", archive.name, MaxFiles)
	}
	return nil
}

// insert returns the number of files and folders that it added.
func (b *branch) insert(folders []string, file node) (added int) {
	switch {
	case len(folders) > 0:
		child := b.folders[folders[0]]
		if child == nil {
			if b.folders == nil {
				b.folders = map[string]*branch{}
			}
			child, added = &branch{}, 1
			b.folders[folders[0]], b.order = child, append(b.order, folders[0])
		}
		added += child.insert(folders[1:], file)
	case file.name != "":
		b.files, added = append(b.files, file), 1
	}
	b.members += added
	b.unpacked += file.size
	if b.refusal == nil {
		b.refusal = file.refusal
	}
	return added
}

func (b *branch) node(name, place, separator string) node {
	list := func() ([]node, error) {
		nodes := make([]node, 0, len(b.order)+len(b.files))
		for _, folder := range b.order {
			nodes = append(nodes, b.folders[folder].node(folder, place+separator+folder, "/"))
		}
		for _, file := range b.files {
			file.place = place + separator + file.name
			nodes = append(nodes, file)
		}
		return nodes, nil
	}
	return node{name: name, place: place, list: list, packed: true, members: b.members, unpacked: b.unpacked, refusal: b.refusal}
}

// memberTime corrects what it can of a zip's times. Old ones carry no zone, so
// the organiser's is assumed, and no file is newer than the archive it is in.
func memberTime(t, archive time.Time) time.Time {
	if t.Year() <= 1980 {
		return time.Time{}
	}
	if t.Location() == time.UTC {
		t = time.Date(t.Year(), t.Month(), t.Day(), t.Hour(), t.Minute(), t.Second(), 0, time.Local)
	}
	if !archive.IsZero() && t.After(archive) {
		return archive
	}
	return t
}
