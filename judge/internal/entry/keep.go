package entry

import (
	"iter"
	"path"
	"slices"
	"strings"
)

// companions marks and returns main and every file that can serve it. The size
// of the source breaks ties, so what is kept counts, and what does not count
// never reaches the program.
//
// Some files are kept for what they are. The others wait until a kept source
// imports or mentions them, so a name such as test_utils.py or build loses nothing.
func (d *draft) companions(main *file) []*file {
	if d.Sole && main.name == d.Expected {
		return markKept([]*file{main})
	}
	nearby := d.nearby(main)
	if main.role == roleImage {
		return markKept(append([]*file{main}, where(nearby, func(f *file) bool {
			return f.role == roleData && !header(f.name) && sideFolderOf(f, main) == "" && isDataOf(f, main.folder)
		})...))
	}

	buildFiles := d.buildFiles(main, nearby)
	var sources, javaSources, data []*file
	imported, mentioned := waiting{}, waiting{}
	for _, f := range nearby {
		side, withFolder := sideFolderOf(f, main), path.Base(f.folder)+"/"+f.name
		isData := f.role == roleData && f.name != "go.mod" && !(header(f.name) && cFamily(main.name))
		if side == "" && f.role != roleImage && !buildProduct(f.name) {
			imported.add(f.name, f)
		}
		switch {
		case isJava(main) && isJava(f):
			if side == "" || d.inPackage(f, side) {
				javaSources = append(javaSources, f)
			}
		case f.starter:
		case f.role == roleImage && !needsMain(main) && side == "":
			mentioned.add("/"+f.name, f) // A script may start an executable.
		case isData && side == "":
			data = append(data, f)
			mentioned.add(f.name, f)
		case isData && !sampleOrData(f.path):
			mentioned.add(withFolder, f)
		case isData || f.role != roleSource && f.role != roleData:
		case auxiliary(f.name):
			if compilesWith(f, main) {
				imported.add(stem(f.name), f)
			}
		case f.role == roleSource && needsMain(main) && !(compilesWith(f, main) && (buildFiles != nil || !d.hasMain(f))):
			if !needsMain(f) && side == "" { // Another compiled program would break the build.
				mentioned.add(f.name, f)
			}
		case side != "":
			imported.add(side, f)
			mentioned.add(withFolder, f)
		default:
			sources = append(sources, f)
		}
	}

	kept := slices.Concat(d.javaClosure(main, javaSources), sources)
	root := commonFolder(kept)
	data = where(data, func(f *file) bool { return isDataOf(f, root) })
	kept = markKept(slices.Concat(kept, buildFiles, data))
	for i := 0; i < len(kept) && len(imported)+len(mentioned) > 0 && !d.stopped(); i++ {
		if f := kept[i]; f.role == roleSource || header(f.name) || isBuildFile(f.name) {
			kept = append(kept, imported.take(d.imports(f))...)
			kept = append(kept, mentioned.take(mentions(d.text(f)))...)
		}
	}
	return kept
}

// markKept marks files as kept, and returns those that were not yet.
func markKept(files []*file) []*file {
	return where(files, func(f *file) bool {
		isNew := !f.kept
		f.kept = true
		return isNew
	})
}

// waiting holds files by the word with which a source would refer to them.
type waiting map[string][]*file

func (w waiting) add(name string, f *file) {
	var last string // A name with a space in it is known by its last word.
	for last = range words(name, "_-+./") {
	}
	w[last] = append(w[last], f)
}

// take marks as kept, and returns, the further files that names refer to.
func (w waiting) take(names iter.Seq[string]) (taken []*file) {
	for name := range names {
		taken = append(taken, markKept(w[name])...)
		delete(w, name)
	}
	return taken
}

func compilesWith(f, main *file) bool {
	return f.language == main.language || cFamily(f.name) && cFamily(main.name)
}

// buildFiles returns the files of make or Cargo, if main is built with them.
func (d *draft) buildFiles(main *file, nearby []*file) []*file {
	wanted := makefile
	switch {
	case extension(main.name) == ".rs" && slices.ContainsFunc(nearby, func(f *file) bool { return f.name == "lib.rs" || f.name == "build.rs" }):
		wanted = cargoFile // A single crate needs only rustc.
	case !cFamily(main.name):
		return nil
	}
	found := where(nearby, func(f *file) bool {
		return wanted(f.name) && sideFolderOf(f, main) == "" && !strings.HasPrefix(d.text(f), "# CMAKE generated")
	})
	if !slices.ContainsFunc(found, func(f *file) bool { return within(main.path, f.folder) }) {
		return nil
	}
	return found
}

// packageFolder returns the folder that a Python package needs around the files
// in root for its imports to work, with a slash, or "".
func (d *draft) packageFolder(main *file, kept []*file, root string) string {
	if main.name != "__main__.py" || main.folder != root {
		return ""
	}
	name := path.Base(root)
	if root == "." {
		name = stem(path.Base(d.place))
	}
	isModule := slices.ContainsFunc(kept, func(f *file) bool {
		return f.path == path.Join(root, name+".py") || within(f.path, path.Join(root, name))
	})
	folder := ""
	for _, f := range where(kept, func(f *file) bool { return f.language == main.language }) {
		for line := range strings.Lines(d.text(f)) {
			keyword, module, _ := strings.Cut(strings.TrimSpace(line), " ")
			module, _, _ = strings.Cut(module, " ")
			top, _, _ := strings.Cut(module, ".")
			switch {
			case (keyword == "from" || keyword == "import") && top == name && !isModule:
				return name + "/"
			case keyword == "from" && strings.HasPrefix(module, ".") && f.folder == root:
				folder = "solver/" // Any name will do, and the folder's may hold a dot.
			}
		}
	}
	return folder
}

// isDataOf reports whether a data file belongs to the program in folder even
// though no source names it.
func isDataOf(f *file, folder string) bool {
	return within(f.path, folder) && !sampleOrData(strings.TrimPrefix(f.path, folder+"/"))
}

// sideFolderOf returns the name of the innermost folder of builds, tests or
// backups that holds f but not main, or "".
func sideFolderOf(f, main *file) string {
	if f.sideFolder == "" || within(main.path, f.sideFolder) {
		return ""
	}
	return path.Base(f.sideFolder)
}

// nearby returns the other files, less the copies of main and what lies in their folders.
func (d *draft) nearby(main *file) []*file {
	isCopy := func(f *file) bool {
		name, _ := original(f.name)
		// Scripts may well have a solver.py in a package as well as at the top.
		return f != main && name == main.name && (needsMain(main) || f.folder == main.folder)
	}
	holdsCopy := map[string]bool{}
	for _, f := range where(d.files, isCopy) {
		holdsCopy[f.folder] = !within(main.path, f.folder)
	}
	return where(d.files, func(f *file) bool {
		for folder := f.folder; folder != "."; folder = path.Dir(folder) {
			if holdsCopy[folder] {
				return false
			}
		}
		return f != main && !isCopy(f)
	})
}
