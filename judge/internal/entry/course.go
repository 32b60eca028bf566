package entry

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// An attachment is a file or folder of a Canvas or Moodle download.
type attachment struct {
	student string
	place   string // "canvas:" or "moodle:" and the student's number
	serial  string // Canvas's attachment number, which grows with time
	file    string // the name under which it was handed in; "" for a Moodle folder
	late    bool
	// doubtful marks a name such as bfs_1_2_fast.c, which may fit by accident.
	doubtful bool
	node     node
}

var (
	moodleName      = regexp.MustCompile(`^(.*?)_(\d+)_assignsubmission_[a-z]+(?:_(.*))?$`)
	canvasAnonymous = regexp.MustCompile(`^(LATE_)?anon_([0-9A-Za-z]+)_(\d+)_(.+)$`)
	// A student's name may end in a number and a file's may begin with one, so
	// the readings are tried from the most telling to the least.
	canvasLate  = regexp.MustCompile(`^(\P{Lu}*?)(_LATE)_(\d+)_(\d+)_(.+)$`)
	canvasLong  = regexp.MustCompile(`^(\P{Lu}*?)()_([1-9]\d{2,})_([1-9]\d{2,})_(.+)$`)
	canvasShort = regexp.MustCompile(`^(\P{Lu}*?)()_(\d+)_(\d+)_(.+)$`)
	canvasTyped = regexp.MustCompile(`^(\P{Lu}*?)(_LATE)?_(\d+)_()((?:text|link)\.html)$`)
)

func parseAttachment(name string) (attachment, bool) {
	if m := moodleName.FindStringSubmatch(name); m != nil {
		return attachment{student: cmp.Or(strings.TrimSpace(m[1]), "participant_"+m[2]), place: "moodle:" + m[2], file: m[3]}, true
	}
	if m := canvasAnonymous.FindStringSubmatch(name); m != nil {
		return attachment{student: "anon_" + m[2], place: "canvas:" + m[2], serial: m[3], file: m[4], late: m[1] != ""}, true
	}
	for _, pattern := range []*regexp.Regexp{canvasLate, canvasLong, canvasShort, canvasTyped} {
		if m := pattern.FindStringSubmatch(name); m != nil {
			a := attachment{student: cmp.Or(m[1], "user_"+m[3]), place: "canvas:" + m[3], serial: m[4], file: m[5], late: m[2] != ""}
			a.doubtful = pattern == canvasShort && len(a.serial) < 4 && !isGeneric(a.file)
			return a, true
		}
	}
	return attachment{}, false
}

// splitCourse sorts nodes into each student's attachments and the rest.
func splitCourse(nodes []node) (students [][]attachment, rest []node) {
	byPlace := map[string][]attachment{}
	for _, n := range nodes {
		if a, ok := parseAttachment(n.name); ok && !isNoEntry(n) {
			a.node = n
			byPlace[a.place] = append(byPlace[a.place], a)
		} else {
			rest = append(rest, n)
		}
	}
	mostly := len(byPlace) > max(1, len(rest))
	for _, place := range slices.Sorted(maps.Keys(byPlace)) {
		group := byPlace[place]
		certain := slices.ContainsFunc(group, func(a attachment) bool { return !a.doubtful })
		// One number under two names is no user's, and would merge two entries.
		shared := group[0].serial != "" && slices.ContainsFunc(group, func(a attachment) bool { return a.student != group[0].student })
		if (certain || mostly) && !shared {
			students = append(students, group)
			continue
		}
		for _, a := range group {
			rest = append(rest, a.node)
		}
	}
	slices.SortStableFunc(students, func(a, b []attachment) int { return cmp.Compare(a[0].student, b[0].student) })
	return students, rest
}

// byName orders nodes by name, with copies after their original.
func byName(a, b node) int {
	nameA, numberA := original(a.name)
	nameB, numberB := original(b.name)
	return cmp.Or(cmp.Compare(nameA, nameB), cmp.Compare(numberA, numberB), cmp.Compare(a.name, b.name))
}
