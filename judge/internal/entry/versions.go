package entry

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// A version is the files that a student had handed in at one time.
type version struct {
	nodes []node
	late  bool
	notes []string
}

// versions replays one student's attachments, oldest first. A version ends
// where one of its files comes again, or where the late files begin.
func (r reader) versions(attachments []attachment) []version {
	type upload struct {
		attachment
		key    string
		number int
	}
	var uploads []upload
	for _, a := range spread(attachments) {
		u := upload{attachment: a}
		u.node.name = a.file
		if number, ok := resembles(a.file, r.Expected); ok {
			u.key, u.number = r.Expected, number
		} else if a.serial != "" && a.node.list == nil { // Only Canvas renames what it is given.
			u.node.name, u.number = original(a.file)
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
	}
	finish()
	return all
}

// spread replaces Moodle's folders with what they hold.
func spread(attachments []attachment) []attachment {
	var files []attachment
	for _, a := range attachments {
		if a.file == "" && a.node.list != nil {
			if children, err := a.node.list(); err == nil {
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
