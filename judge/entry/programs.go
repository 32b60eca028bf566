package entry

import (
	"path"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/validator/lazy"
)

// Several describes a folder or archive that may hold several entries in place of one.
type Several struct {
	Folder   string   // the one within it that holds them all, or "."
	Programs []string // a file that starts each
	// Evident says that nothing marks it as one project, as a Makefile or a main.c at its top would.
	Evident bool
}

var (
	// helper is what a project calls the programs beside its own, and their folders.
	helper = anyOf(`(gen|test|check|verify|validat|run|plot|draw|vi[sz]|bench|make|build|convert|compare|tool|script|util|helper|example|demo).*`)
	// talks matches a script's input or output, which a mere module has no need of.
	talks = lazy.Regexp(`argv|stdin|\b(open|input|print)\(|readFileSync|console\.log`)
)

// several returns nil unless at least two of the files and folders at the top of the entry are programs of their own.
// It is given the error of assembling the entry.
func (d *draft) several(err error) *Several {
	if len(d.files) < 2 || d.picked != nil || d.own.HasCommands() {
		return nil
	}
	s := Several{Folder: commonFolder(d.files), Evident: true}
	top := func(f *file) (name string, isFile bool) {
		name, _, inFolder := strings.Cut(strings.TrimPrefix(f.path, s.Folder+"/"), "/")
		return name, !inFolder
	}
	for _, f := range d.files {
		switch name, isFile := top(f); {
		case name == "src" || isFile && (IsBuildFile(name) || name == "CMakeLists.txt" || name == "go.mod"):
			return nil
		case isFile && f.kept && f.role == roleSource && (isGeneric(name) || name == "__main__.py" || strings.EqualFold(stem(name), d.name)):
			s.Evident = false
		}
	}
	seen := map[string]bool{}
	for _, f := range d.starts(err != nil) {
		// Where one program was chosen, those with a helper's name are no rivals of it.
		if name, _ := top(f); !seen[name] && (err != nil || f == d.main || !helper(name)) {
			seen[name], s.Programs = true, append(s.Programs, strings.TrimPrefix(f.path, s.Folder+"/"))
		}
	}
	if len(s.Programs) < 2 {
		return nil
	}
	return &s
}

// starts returns the files that could start a program, and that no other uses. Undecided says that none was chosen.
func (d *draft) starts(undecided bool) []*file {
	sources := where(d.withRole(roleSource), func(f *file) bool { return f.sideFolders == 0 && !auxiliary(f.name) })
	if len(d.withRole(roleSource)) == 0 {
		return d.withRole(roleImage)
	}
	used := d.imported(sources)
	for _, f := range sources {
		for name := range mentions(d.code(f)) {
			used[name] = used[name] || !undecided && name != f.name && extension(name) != ""
		}
	}
	return where(sources, func(f *file) bool {
		switch {
		case d.Sole && (f.name == d.Expected || courseFile(f.name) && !undecided && d.main.name == d.Expected):
			return f.name == d.Expected
		case needsMain(f):
			return d.hasMain(f) && !(isJava(f) && f.kept && f != d.main)
		case used[f.name] && f != d.main || used[stem(f.name)] && !isGeneric(f.name):
			return false
		}
		return f == d.main || d.hasMain(f) || !slices.Contains([]string{".py", ".js"}, path.Ext(f.name)) || talks().MatchString(d.code(f))
	})
}
