package entry

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"path"
	"slices"
	"strings"
)

// Scan yields the entries in a folder or an archive, in a stable order, holding one
// in memory at a time. Canvas and Moodle downloads are recognised whether they
// are path itself or lie in it, packed or not; a student's resubmissions come
// oldest first, with one Place. It fails only if ctx ends or path cannot be read:
// whatever is wrong with one entry is its Problem.
func Scan(ctx context.Context, path string, rules Rules) iter.Seq2[Submission, error] {
	return func(yield func(Submission, error) bool) {
		r := reader{Rules: rules, ctx: ctx}
		u := r.newUnpacker()
		defer u.close()
		nodes, err := topLevel(path, u)
		if err != nil {
			yield(Submission{}, fmt.Errorf("read the entries: %w", err))
			return
		}
		r.scan(nodes, true, func(s Submission) bool {
			err := ctx.Err() // Once it is set, s may be incomplete.
			return yield(s, err) && err == nil
		})
	}
}

func topLevel(path string, u *unpacker) ([]node, error) {
	root, err := locate(path)
	switch {
	case err != nil:
		return nil, err
	case root.open != nil:
		name, isArchive := root.name, root.isArchive()
		if root, err = u.unpack(root); err != nil && !isArchive {
			return nil, fmt.Errorf("%s is neither a folder nor a zip; to judge one program, leave out --entries", name)
		} else if err != nil {
			return nil, err
		}
		return unwrap(root)
	case root.list == nil:
		return nil, fmt.Errorf("%s is neither a folder nor a zip", root.name)
	}
	nodes, err := root.list()
	for i, n := range nodes {
		nodes[i] = followLink(n) // Links at this level, and only here, are the organiser's own.
	}
	return nodes, err
}

// unwrap lists a folder, looking through a lone folder in it that is not an entry.
func unwrap(folder node) ([]node, error) {
	nodes, err := folder.list()
	wanted := slices.DeleteFunc(slices.Clone(nodes), isNoEntry)
	if err != nil || len(wanted) != 1 || wanted[0].list == nil {
		return nodes, err
	}
	if _, ok := parseAttachment(wanted[0].name); ok {
		return nodes, nil
	}
	inner, err := wanted[0].list()
	if err != nil || len(inner) == 0 || !collection(wanted[0].name) && slices.ContainsFunc(inner, marksOneEntry) {
		return nodes, nil
	}
	return inner, nil
}

// marksOneEntry reports whether the folder that holds n is one entry, not many.
func marksOneEntry(n node) bool {
	_, fromCourse := parseAttachment(n.name)
	return n.name == "src" || n.open != nil && !fromCourse && isGeneric(n.name)
}

// scan yields the entries among nodes, and reports whether more are wanted.
// Downloads are looked for only in the outermost level.
func (r reader) scan(nodes []node, outermost bool, yield func(Submission) bool) bool {
	students, rest := splitCourse(slices.DeleteFunc(nodes, isNoEntry))
	for _, attachments := range students {
		for _, v := range r.versions(attachments) {
			if !yield(r.fromCourse(attachments[0].student, attachments[0].place, v)) {
				return false
			}
		}
	}
	stems := map[string]bool{}
	for _, n := range rest {
		stems[stem(n.name)] = stems[stem(n.name)] || r.language(n.name) != nil
	}
	slices.SortStableFunc(rest, byName)
	for _, n := range rest {
		source, _, _ := strings.Cut(stem(n.name), "$")
		if n.open != nil && n.refusal == nil && buildProduct(n.name) && stems[source] {
			continue // It was built from the entry beside it.
		}
		if !r.scanOne(n, outermost, yield) {
			return false
		}
	}
	return true
}

func (r reader) scanOne(n node, outermost bool, yield func(Submission) bool) bool {
	if outermost {
		u := r.newUnpacker()
		defer u.close()
		nodes, ok := r.download(n, u)
		if ok {
			return r.scan(nodes, false, yield)
		}
	}
	return yield(r.fromNode(entryName(n), n))
}

// download returns what n holds, if n is a Canvas or Moodle download or is
// called a collection. Any other zip of entries looks like one entry's project.
func (r reader) download(n node, u *unpacker) ([]node, bool) {
	if n.isArchive() {
		var err error
		n, err = u.unpack(n)
		if err != nil {
			return nil, false
		}
	}
	if n.list == nil {
		return nil, false
	}
	nodes, err := unwrap(n)
	if err != nil {
		return nil, false
	}
	students, rest := splitCourse(slices.DeleteFunc(slices.Clone(nodes), isNoEntry))
	if collection(n.name) && len(students)+len(rest) > 0 && !slices.ContainsFunc(rest, marksOneEntry) {
		return nodes, true
	}
	// Sample mazes can be named like attachments, so only programs are evidence.
	programs := 0
	for _, attachments := range students {
		if slices.ContainsFunc(attachments, func(a attachment) bool {
			return a.serial == "" || a.node.isArchive() || isGeneric(a.file) || r.language(a.file) != nil
		}) {
			programs++
		}
	}
	// A folder with one student's Canvas files is an entry that the organiser named.
	named := len(students) == 1 && !n.packed && students[0][0].serial != ""
	return nodes, programs > 1 || len(students) > 0 && len(rest) == 0 && !named
}

// entryName names the entry that n is.
func entryName(n node) string {
	if n.list != nil {
		return n.name
	}
	if isGeneric(n.name) {
		folder := n.place[:max(0, strings.LastIndexByte(n.place, '/'))]
		if n.packed { // The folder may be the archive itself, or lie directly in it.
			folder = path.Dir(strings.ReplaceAll(n.place, "!", "/"))
		}
		name := path.Base(projectFolders().ReplaceAllString(folder, ""))
		if name != "." && !collection(name) {
			if n.packed && extension(name) == ".zip" {
				name = stem(name)
			}
			return printable(name)
		}
	}
	name := stem(n.name)
	if extension(name) == ".tar" || extension(n.name) == ".txt" && slices.Contains([]string{".java", ".h", ".c", ".py"}, extension(name)) {
		return stem(name)
	}
	return name
}

// byName orders nodes by name, with copies after their original.
func byName(a, b node) int {
	nameA, numberA := original(a.name)
	nameB, numberB := original(b.name)
	return cmp.Or(cmp.Compare(nameA, nameB), cmp.Compare(numberA, numberB), cmp.Compare(a.name, b.name))
}

// isNoEntry reports whether n, lying among entries, cannot be anyone's submission.
func isNoEntry(n node) bool {
	_, fromCourse := parseAttachment(n.name)
	switch {
	case n.refusal != nil, fromCourse && !strings.HasPrefix(n.name, "."):
		return false
	case n.list != nil:
		return IsSystemLitter(n.name)
	case strings.HasPrefix(n.name, ".") && (programName(n.name) || n.isArchive()):
		return systemLitter(n.name)
	}
	return IsSystemLitter(n.name) || paperwork(n.name) || contestFile(n.name)
}

// GuessExpected returns the file that most entries at path are built around,
// "Homework2.java" or "MazeSolver.h", or "" if there is no such majority. Path
// may be one entry or many. Only names are read, and in a large folder only
// those of the first entries.
func GuessExpected(ctx context.Context, path string) string {
	n, err := locate(path)
	if err != nil {
		return ""
	}
	u := reader{ctx: ctx}.newUnpacker() // Its limits bound the work on all archives together.
	defer u.close()
	expected, _ := u.vote(n, 0)
	return expected
}

// vote returns the expected file that n suggests. A folder takes the majority
// of its contents, and a file that could belong to any kind casts no vote.
func (u *unpacker) vote(n node, depth int) (expected string, cast bool) {
	if IsSystemLitter(n.name) && depth > 0 || installed(n.name) || depth > maxDepth || u.ctx.Err() != nil {
		return "", false
	}
	if n.isArchive() {
		n, _ = u.unpack(n) // What cannot be unpacked has no name, and so casts no vote.
	}
	if n.list == nil {
		return voteOfName(n.name)
	}
	children, _ := n.list() // Scan and Open report what cannot be read.
	const enough = 25
	tally, voters := map[string]int{}, 0
	for _, child := range children {
		if depth == 0 {
			child = followLink(child)
		}
		expected, cast := u.vote(child, depth+1)
		if cast {
			tally[expected]++
			voters++
		}
		if voters == enough {
			break
		}
	}
	for _, expected := range []string{digitsFile, keysFile} {
		if 2*tally[expected] >= voters && 2*tally[expected] > tally[digitsFile]+tally[keysFile] {
			return expected, true
		}
	}
	return "", voters > 0
}

func voteOfName(name string) (expected string, cast bool) {
	for _, expected := range []string{digitsFile, keysFile} {
		if _, ok := resembles(name, expected); ok {
			return expected, true
		}
	}
	name, _ = original(coursePrefix().ReplaceAllString(name, ""))
	return "", programName(name) && extension(name) != ".java" && name != "Main.c" && name != "Maze.c" && !buildScript(name)
}
