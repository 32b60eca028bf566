package entry

import (
	"maps"
	"path"
	"regexp"
	"slices"
)

var javaType = regexp.MustCompile(`\b(?:class|interface|enum|record)\s+([\w[:^ascii:]]+)`)

// javaClosure returns main and those of the others that it needs, much as javac
// would find them. A project's other exercises and its unit tests stay out, so
// that their faults and missing libraries cannot fail the build.
func (d *draft) javaClosure(main *file, others []*file) []*file {
	kept, isKept := []*file{main}, map[*file]bool{main: true}
	if len(others) == 0 {
		return kept
	}
	declaredIn := map[string][]*file{}
	for _, f := range append([]*file{main}, others...) {
		for _, m := range javaType.FindAllSubmatch(d.code(f), -1) {
			const most = 100 // Every use of the name is compared with them all.
			if name := string(m[1]); len(declaredIn[name]) < most || stem(f.name) == name {
				declaredIn[name] = append(declaredIn[name], f)
			}
		}
	}
	for i := 0; i < len(kept); i++ {
		user, words := kept[i], d.words(kept[i])
		for _, name := range slices.Sorted(maps.Keys(words)) {
			for _, f := range javaHomes(name, declaredIn[name], user, words, isKept) {
				if !isKept[f] {
					kept, isKept[f] = append(kept, f), true
				}
			}
		}
	}
	return kept
}

// javaHomes picks, of the files that declare a type, those that user may mean.
func javaHomes(name string, declaring []*file, user *file, words map[string]bool, isKept map[*file]bool) []*file {
	if slices.Contains(declaring, user) {
		return nil
	}
	// Another folder is another package, which has to be named to be used.
	visible := where(declaring, func(f *file) bool {
		return f.folder() == user.folder() || words[path.Base(f.folder())]
	})
	if named := where(visible, func(f *file) bool { return stem(f.name) == name }); len(named) > 0 {
		return named
	}
	visible = least(visible, func(f *file) int { return unless(isKept[f]) })
	return visible[:min(1, len(visible))]
}
