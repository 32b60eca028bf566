package entry

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// A version is the files that a student had handed in at one time.
type version struct {
	nodes []node
	late  bool
	notes []string

	added        []node // those of nodes that came after the version before it; nil in the first
	canvasPrefix string
}

// versions replays one student's attachments, oldest first. A version ends
// where one of its files comes again, or where the late files begin.
func (r reader) versions(attachments []attachment) []version {
	type upload struct {
		attachment
		prefix string
		key    string
		number int
	}
	var uploads []upload
	files := expandFolders(attachments)
	named, parts := r.namedInSources(files), r.separateParts(files)
	// Canvas never made utf-8.h of utf.h, nor sha-1.h of sha.h if a source includes sha-1.h.
	isOwn := func(stem string, number int) bool { return number > lastCanvasNumber || named[stem] || parts[stem] }
	for _, a := range files {
		u := upload{attachment: a}
		if a.serial != "" {
			u.prefix = strings.TrimSuffix(a.node.name, a.file)
		}
		u.node.name = a.file
		if number, ok := resembles(a.file, r.Expected); ok {
			u.key, u.number = r.Expected, number
		} else if a.serial != "" && a.node.list == nil { // Only Canvas renames what it is given.
			u.node.name, u.number = cutMarks(a.file, isOwn)
		}
		u.key = cmp.Or(u.key, u.node.name)
		uploads = append(uploads, u)
	}
	slices.SortStableFunc(uploads, func(a, b upload) int {
		return cmp.Or(cmp.Compare(len(a.serial), len(b.serial)), cmp.Compare(a.serial, b.serial), cmp.Compare(a.number, b.number))
	})

	var all []version
	var next version
	current, fresh := map[string]upload{}, map[string]bool{}
	finish := func() {
		for _, key := range slices.Sorted(maps.Keys(current)) {
			next.nodes = append(next.nodes, current[key].node)
			if fresh[key] && len(all) > 0 {
				next.added = append(next.added, current[key].node)
			}
		}
		all, next = append(all, next), version{late: next.late}
		clear(fresh)
	}
	for _, u := range uploads {
		if fresh[u.key] || u.late && !next.late && len(fresh) > 0 {
			finish()
		}
		if earlier, ok := current[u.key]; ok {
			next.notes = append(next.notes, excerpt(u.file)+" is taken as a resubmission of "+excerpt(earlier.file))
		}
		current[u.key], fresh[u.key], next.late = u, true, next.late || u.late
		next.canvasPrefix = u.prefix
	}
	finish()
	return all
}

// namedInSources returns the stems that end like that of a copy, but by which
// a source among files names a file.
func (r reader) namedInSources(files []attachment) map[string]bool {
	named := map[string]bool{}
	for _, a := range files {
		cutMarks(a.file, func(stem string, _ int) bool { named[stem] = false; return false })
	}
	isSource := func(a attachment) bool {
		name, _ := original(a.file)
		return len(named) > 0 && (r.language(name) != nil || header(name) || makefile(name))
	}
	for _, source := range r.survey(files, isSource) {
		for word := range mentions(source) {
			if _, marked := named[stem(word)]; marked && stem(word) != word {
				named[stem(word)] = true
			}
		}
	}
	return named
}

// survey yields the index and the text of each wanted file, up to maxSurveyBytes of them all.
func (r reader) survey(files []attachment, wanted func(attachment) bool) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		room := int64(maxSurveyBytes)
		for i, a := range files {
			if r.ctx.Err() != nil || a.node.open == nil || !wanted(a) {
				continue
			}
			source, _ := a.node.read(room) // Assembling the entry reports a failure.
			room -= min(room, a.node.size)
			if !yield(i, string(text.Decode(source, ""))) {
				return
			}
		}
	}
}

// expandFolders replaces Moodle's folders with what they hold.
func expandFolders(attachments []attachment) []attachment {
	var files []attachment
	for _, a := range attachments {
		if a.file == "" && a.node.list != nil {
			children, err := a.node.list()
			if err == nil {
				for _, child := range children {
					a.file, a.node = child.name, child
					files = append(files, a)
				}
				continue
			}
		}
		if strings.Trim(a.file, ".") == "" {
			a.file = a.node.name
		}
		files = append(files, a)
	}
	return files
}

func (r reader) fromCourse(name, place string, v version) Submission {
	s := r.submission(name, place, v.nodes)
	s.Late, s.Notes, s.CanvasPrefix = v.late, append(v.notes, s.Notes...), v.canvasPrefix
	if v.added != nil && !s.OnlyAttachments {
		later := r.submission(name, place, v.added)
		s.OnlyAttachments = later.OnlyAttachments && !usesAny(s.Files, later.Attachments)
	}
	s.Modified, s.ModifiedFile = time.Time{}, "" // The times in a download are those of the download.
	return s
}

// newestProgram returns the last version that brought a program, with the attachments that came after it.
func (r reader) newestProgram(name, place string, all []version) Submission {
	last := r.fromCourse(name, place, all[len(all)-1])
	s := last
	for i := len(all) - 2; i >= 0 && s.OnlyAttachments && r.ctx.Err() == nil; i-- {
		s = r.fromCourse(name, place, all[i])
	}
	s.Attachments, s.CanvasPrefix = last.Attachments, last.CanvasPrefix
	return s
}

// cFunction matches the head of a function's definition, where it is not indented, and any use of main.
var cFunction = lazy.Regexp(`(?m)\b(main)\s*\(|^(?:[A-Za-z_][^;(){}=\n]*[ *&:])?(\w+)[ \t]*\([^;{}]*\)[\s\w]*\{`)

// separateParts returns the stems of C and C++ files, such as part-1.c and
// part-2.c, that are named like copies of one file but define no function in
// common. A resubmitted file defines some function again; a part cannot.
func (r reader) separateParts(files []attachment) map[string]bool {
	const maxFunctions = 1000 // of one file, which bounds the memory
	families := map[string][]int{}
	for i, a := range files {
		if a.serial != "" && a.node.open != nil && cFamily(a.file) {
			for _, family := range familiesOf(a.file) {
				families[family] = append(families[family], i)
			}
		}
	}
	hasRelatives := func(a attachment) bool {
		return slices.ContainsFunc(familiesOf(a.file), func(family string) bool { return len(families[family]) > 1 })
	}

	type definition struct{ family, function string }
	definers, functions := map[definition]int{}, make([]map[string]bool, len(files))
	for i, source := range r.survey(files, hasRelatives) {
		functions[i] = map[string]bool{}
		for _, m := range cFunction().FindAllStringSubmatch(source, maxFunctions) {
			functions[i][m[1]+m[2]] = true
		}
		for _, family := range familiesOf(files[i].file) {
			for function := range functions[i] {
				definers[definition{family, function}]++
			}
		}
	}

	parts := map[string]bool{}
	for family, members := range families {
		separate := len(members) > 1
		for _, i := range members {
			separate = separate && len(functions[i]) > 0
			for function := range functions[i] {
				separate = separate && definers[definition{family, function}] == 1
			}
		}
		for _, i := range members {
			if separate && files[i].file != family {
				parts[stem(files[i].file)] = true
			}
		}
	}
	return parts
}

// familiesOf returns the families of a name. A family is a name and those that have one mark more.
func familiesOf(name string) []string {
	s := stem(name)
	return slices.Compact([]string{name, strings.TrimSuffix(s, copyMark().FindString(s)) + name[len(s):]})
}
