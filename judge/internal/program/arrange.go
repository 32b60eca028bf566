package program

import (
	"cmp"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/contest"
	"github.com/mazejudge/mazejudge/judge/internal/java"
	"github.com/mazejudge/mazejudge/judge/internal/referee"
	"github.com/mazejudge/mazejudge/store/record"
)

// arrange returns an entry's files as its language's tools want them, and updates p's manifest to match.
func (p *Program) arrange(src Source) []record.File {
	files := src.Files
	if i := slices.IndexFunc(files, func(f record.File) bool { return p.Language.Compiles(f.Name) && !utf8.Valid(f.Data) }); i >= 0 {
		p.encodingHint = fmt.Sprintf(`; %.80q is not UTF-8, so contest.toml may need a setting such as encoding = "gbk"`, files[i].Name)
	}
	switch name := p.Language.Name; {
	case name == contest.HeaderLanguage:
		for _, own := range referee.Harness() {
			files = append(slices.DeleteFunc(files, func(f record.File) bool { return f.Name == own.Name }), own)
		}
	case name == "java" && src.Own.Build == "":
		return p.arrangeJava(files)
	case name == "go" && src.Own.Build == "":
		p.arrangeGo(files)
	case name == "python" && !src.Own.HasCommands() && strings.HasSuffix(p.Language.Run, " {main}"):
		return p.arrangePython(files)
	}
	return files
}

// arrangeGo renames a main file that the go command would ignore for its name,
// and with it the other files that start with an underscore.
func (p *Program) arrangeGo(files []record.File) {
	visible := func(name string) string {
		if dir, base := path.Split(name); strings.HasPrefix(base, "_") && p.Language.Owns(base) {
			return dir + "entry" + base
		}
		return name
	}
	if visible(p.Main) != p.Main {
		p.Main = visible(p.Main)
		for i, f := range files {
			files[i].Name = visible(f.Name)
		}
	}
}

// arrangePython runs the main file as a module if it imports from the package
// that it lies in, which a script cannot do.
func (p *Program) arrangePython(files []record.File) []record.File {
	main, _ := find(files, p.Main)
	dir := path.Dir(p.Main)
	ownPackage := regexp.QuoteMeta(strings.ToValidUTF8(path.Base(dir), "?")) + `\b`
	if _, found := find(files, path.Join(dir, path.Base(dir)+".py")); found {
		ownPackage += `\.` // the bare name may mean this module, which a script can import
	}
	if !regexp.MustCompile(`(?m)^[ \t]*(from[ \t]+\.|(from|import)[ \t]+` + ownPackage + `)`).Match(main) {
		return files
	}
	if dir == "." {
		dir = "entry_package" // the originals stay, since they may be opened by relative paths
		for _, f := range files {
			files = append(files, record.File{Name: dir + "/" + f.Name, Data: f.Data})
		}
	}
	p.Class = path.Base(dir) + "." + stem(p.Main)
	p.Root = path.Dir(dir)
	p.Language.Env = append(slices.Clip(p.Language.Env), "PYTHONPATH={entry}/{root}")
	p.Language.Run = strings.TrimSuffix(p.Language.Run, "{main}") + "-m {class}"
	return files
}

type javaFile struct {
	record.File
	java.Outline
	text string
}

// arrangeJava lays sources out as javac wants them, whatever their authors
// called them, and finds the class to start.
func (p *Program) arrangeJava(files []record.File) (arranged []record.File) {
	var sources []*javaFile
	var start *javaFile
	for _, f := range files {
		if !p.Language.Owns(f.Name) && f.Name != p.Main {
			arranged = append(arranged, f)
			continue
		}
		f.Data = java.ToUTF8(f.Data)
		text := string(f.Data)
		sources = append(sources, &javaFile{f, java.Scan(text), text})
		if f.Name == p.Main {
			start = sources[len(sources)-1]
		}
	}
	if i := slices.IndexFunc(sources, func(f *javaFile) bool { return f.MainClass != "" }); start.MainClass == "" && i >= 0 {
		start = sources[i]
	}

	if start.Package != "" {
		p.Notes = append(p.Notes, fmt.Sprintf("it has a package line (%.200s), which the assignment does not", start.Package))
	}
	class := cmp.Or(start.MainClass, start.Public, stem(start.Name))
	if class != stem(p.Main) {
		p.Notes = append(p.Notes, fmt.Sprintf("its main class is %.200s, not %s", class, stem(p.Main)))
	}
	p.Class = strings.TrimPrefix(start.Package+"."+class, ".")

	taken := map[string]bool{}
	for i, f := range neededJava(start, sources) {
		f.Name = path.Join(path.Dir(f.Name), cmp.Or(f.Public, stem(f.Name))+".java")
		if taken[f.Name] {
			f.Name = path.Join(fmt.Sprint("part", i), f.Name)
		}
		arranged, taken[f.Name] = append(arranged, f.File), true
	}
	p.Main = start.Name
	return arranged
}

// neededJava returns start and the files that it leads to, so that a broken
// exercise beside it does no harm. Of two files that declare one type, it takes
// the one that is named for it.
func neededJava(start *javaFile, sources []*javaFile) (needed []*javaFile) {
	declaredIn := map[string][]*javaFile{}
	for _, wellNamed := range []bool{true, false} {
		for _, f := range sources {
			if slices.Contains(f.Types, stem(f.Name)) == wellNamed {
				for _, name := range f.Types {
					declaredIn[name] = append(declaredIn[name], f)
				}
			}
		}
	}
	seen, declared := map[*javaFile]bool{}, map[string]map[string]bool{} // by package and type
	add := func(f *javaFile) {
		if seen[f] {
			return
		}
		seen[f] = true
		if declared[f.Package] == nil {
			declared[f.Package] = map[string]bool{}
		}
		types := declared[f.Package]
		if !slices.ContainsFunc(f.Types, func(name string) bool { return types[name] }) {
			needed = append(needed, f)
			for _, name := range f.Types {
				types[name] = true
			}
		}
	}
	add(start)
	for i := 0; i < len(needed); i++ {
		for word := range java.Words(needed[i].text) {
			for _, f := range declaredIn[word] {
				add(f)
			}
			delete(declaredIn, word)
		}
	}
	return needed
}
