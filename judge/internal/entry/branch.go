package entry

import (
	"archive/zip"
	"errors"
	"fmt"
	"io/fs"
	"time"
)

// A branch is a folder of an archive, whose members come as a flat list.
type branch struct {
	folders map[string]*branch
	order   []string
	files   []node

	members  int // files and folders at any depth
	unpacked int64
	refusal  error
}

// add files one member under its folders. A member that must be refused marks
// only those, so that in a zip of many entries the others are unharmed.
func (b *branch) add(member *zip.File, archived time.Time) {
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
		modified:   memberTime(member.Modified, archived),
		executable: member.Mode()&0o100 != 0,
		packed:     true,
		refusal:    refusal,
	}
	file.members, file.unpacked = 1, file.size
	if member.Mode().IsRegular() {
		file.open = member.Open
	}
	b.insert(folders, file)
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
