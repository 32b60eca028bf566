package entry

import (
	"bytes"
	"path"
	"slices"
	"strings"
)

var cFamily = anyOf(`.*\.(c|cc|cpp|cxx|c\+\+)`)

// companions returns main and every file that can serve it. Source size breaks
// ties, so the rule is the same both ways: what is kept counts, and what does
// not count never reaches the program.
func (d *draft) companions(main *file) []*file {
	kept := []*file{main}
	switch {
	case d.Sole && main.name == d.Expected:
		return kept
	case main.role == roleImage:
		return append(kept, where(d.nearby(main), func(f *file) bool {
			return f.role == roleData && !header(f.name) && isDataOf(f, main.folder())
		})...)
	}

	var java, doubtful, data []*file
	for _, f := range d.nearby(main) {
		switch {
		case f.role == roleImage:
			doubtful = append(doubtful, f)
		case f.role == roleData && (f.name == "go.mod" || header(f.name) && cFamily(main.name)):
			kept = append(kept, f)
		case f.role == roleData:
			data = append(data, f)
		case f.role != roleSource || unitTest(f.name):
		case !needsMain(main):
			kept = append(kept, f)
		case extension(main.name) == ".java" && f.language == main.language:
			java = append(java, f)
		case (f.language == main.language || cFamily(f.name) && cFamily(main.name)) && !d.hasMain(f):
			kept = append(kept, f)
		default: // It is another program, which would break the build.
			doubtful = append(doubtful, f)
		}
	}
	kept = append(d.javaClosure(main, java), kept[1:]...)

	sources, root := slices.Clone(kept), commonFolder(kept...)
	mentioned := func(text string) bool {
		return slices.ContainsFunc(sources, func(f *file) bool { return bytes.Contains(d.content(f), []byte(text)) })
	}
	const most = 100 // Each search reads all the sources.
	for i, f := range data {
		if isDataOf(f, root) || i < most && mentioned(f.name) {
			kept = append(kept, f)
		}
	}
	for _, f := range doubtful[:min(len(doubtful), most)] {
		// A script may start an executable, and a compiled program a script.
		if f.role == roleImage && !needsMain(main) && mentioned("/"+f.name) || f.role == roleSource && !needsMain(f) && mentioned(f.name) {
			kept = append(kept, f)
		}
	}
	return kept
}

// isDataOf reports whether a data file belongs to the program in folder even
// though no source names it.
func isDataOf(f *file, folder string) bool {
	return within(f.path, folder) && !sampleOrData(strings.TrimPrefix(f.path, folder+"/"))
}

// nearby returns the files that belong with main: not its other copies, nor
// what lies in their folders, nor what lies in folders of builds, tests and
// backups off main's own path.
func (d *draft) nearby(main *file) []*file {
	isRival := func(f *file) bool {
		name, _ := original(f.name)
		// Scripts may well have a solver.py in a package as well as at the top.
		return f != main && name == main.name && (needsMain(main) || f.folder() == main.folder())
	}
	rivalFolders := map[string]bool{}
	for _, f := range where(d.files, isRival) {
		rivalFolders[f.folder()] = !within(main.path, f.folder())
	}
	return where(d.files, func(f *file) bool {
		for folder := f.folder(); folder != "."; folder = path.Dir(folder) {
			if rivalFolders[folder] {
				return false
			}
		}
		return f != main && !isRival(f) && sideFolders(strings.TrimPrefix(f.path, commonFolder(f, main)+"/")) == 0
	})
}
