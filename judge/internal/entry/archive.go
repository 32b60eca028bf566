package entry

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
)

// The zip library holds an archive's whole index in memory, at several times
// its size in the file, so the index is limited before members can be counted.
const (
	maxEntryIndex = 3 << 20
	maxBulkIndex  = 8 << 20 // for the zip that the organiser names
	// minIndexRecord turns those into limits on files and folders, of which one
	// short name can imply many.
	minIndexRecord = 100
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
	tooMany := fmt.Errorf("%s lists too many files; the limit for an entry is %d, and a large zip of many entries must be unpacked first", n.name, MaxFiles)
	metered := &meteredReader{content, maxIndex}
	archive, err := zip.NewReader(metered, n.size)
	switch {
	case errors.Is(err, errLongIndex):
		return node{}, tooMany
	case err != nil && !errors.Is(err, zip.ErrInsecurePath):
		return node{}, fmt.Errorf("%s is damaged, or is not a zip archive", n.name)
	}
	metered.left = math.MaxInt64

	root := &branch{}
	for _, member := range archive.File {
		if root.add(member, n.modified); int64(root.members) > maxIndex/minIndexRecord {
			return node{}, tooMany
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
