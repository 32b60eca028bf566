package entry

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/validator/lazy"
)

// An attachment is a file or folder of a Canvas or Moodle download.
type attachment struct {
	student string
	place   string // "canvas:" or "moodle:" and the owner's number; see also identity.Readings
	serial  string // Canvas's attachment number, which grows with time
	file    string // the name under which it was handed in; "" for a Moodle folder
	late    bool
	// uncertain marks a name such as bfs_1_2_fast.c, which may fit by accident.
	uncertain bool
	node      node
}

var (
	// Moodle's default group has no number.
	moodleName      = lazy.Regexp(`^(.*?)(?:_(\d+))?_assignsubmission_[a-z]+(?:_(.*))?$`)
	canvasAnonymous = lazy.Regexp(`^(LATE_)?anon_([0-9A-Za-z]+)_(\d+)_(.+)$`)
	canvasName      = lazy.Regexp(`^(\P{Lu}*?)(_LATE)?_([1-9]\d*)_` + canvasFile)
	// canvasRest matches what follows the user's ID.
	canvasRest = lazy.Regexp(`^` + canvasFile)
)

const canvasFile = `(?:([1-9]\d*)_(.+)|((?:text|link)\.html))$`

// readAttachment returns the ways to read a name as that of a course's download:
// none, one, or two for a Canvas name that is ambiguous. The leftmost numbers
// count, since the student chooses whatever follows them.
func readAttachment(name string) []attachment {
	if m := canvasAnonymous().FindStringSubmatch(name); m != nil {
		return []attachment{{student: "anon_" + m[2], place: "canvas:" + m[2], serial: m[3], file: m[4], late: m[1] != ""}}
	}
	canvas, moodle := canvasName().FindStringSubmatch(name), moodleName().FindStringSubmatch(name)
	if moodle != nil && (canvas == nil || len(moodle[1]) <= len(name)-len(canvas[5]+canvas[6])) {
		number := cmp.Or(moodle[2], "0")
		return []attachment{{student: cmp.Or(strings.TrimSpace(moodle[1]), "participant_"+number), place: "moodle:" + number, file: moodle[3]}}
	}
	if canvas == nil {
		return nil
	}
	student, late, user, serial, file := canvas[1], canvas[2] != "", canvas[3], canvas[4], canvas[5]+canvas[6]
	readings := []attachment{canvasAttachment(student, user, serial, file, late)}
	if m := canvasRest().FindStringSubmatch(file); m != nil && serial != "" && !late {
		readings = append(readings, canvasAttachment(student+"_"+user, serial, m[1], m[2]+m[3], false))
	}
	return readings
}

func canvasAttachment(student, user, serial, file string, late bool) attachment {
	short := serial != "" && len(serial) < 4 && min(len(user), len(serial)) < 3
	return attachment{student: cmp.Or(student, "user_"+user), place: "canvas:" + user, serial: serial, file: file, late: late,
		uncertain: short && !late && !isGeneric(file)}
}

// parseAttachment reads a name by itself. If it is ambiguous, its owner is
// neither of the two, and its file has the shorter name.
func parseAttachment(name string) (attachment, bool) {
	readings := readAttachment(name)
	if readings == nil {
		return attachment{}, false
	}
	a := readings[len(readings)-1]
	if len(readings) > 1 {
		a.student += "_" + readings[0].serial
		a.place, a.uncertain = "canvas:"+a.student, a.uncertain && readings[0].uncertain
	}
	return a, true
}

// An owner is whom a reading gives a file to. The files of one upload have
// attachment numbers of one length, unlike a user's ID that is read as one.
type owner struct {
	student, place string
	serialDigits   int
}

func (a attachment) owner() owner { return owner{a.student, a.place, len(a.serial)} }

// provenOwners returns the owners of the unambiguous files, and of any two
// ambiguous ones whose other reading would give both one attachment number.
func provenOwners(nodes []node) map[owner]bool {
	type pair struct {
		owner
		otherSerial string
	}
	proven, serials := map[owner]bool{}, map[pair]string{}
	for _, n := range nodes {
		readings := readAttachment(n.name)
		for i, a := range readings {
			p := pair{a.owner(), readings[len(readings)-1-i].serial}
			if len(readings) == 1 || p.otherSerial != "" && serials[p] != "" && serials[p] != a.serial {
				proven[a.owner()] = true
			}
			serials[p] = a.serial
		}
	}
	return proven
}

// splitCourse sorts nodes into each student's attachments and the rest.
func splitCourse(nodes []node) (students [][]attachment, rest []node) {
	proven := provenOwners(nodes)
	byPlace := map[string][]attachment{}
	for _, n := range nodes {
		a, ok := parseAttachment(n.name)
		if !ok || isNoEntry(n) {
			rest = append(rest, n)
			continue
		}
		readings := slices.DeleteFunc(readAttachment(n.name), func(a attachment) bool { return !proven[a.owner()] })
		if len(readings) == 1 {
			a = readings[0]
		}
		a.node = n
		byPlace[a.place] = append(byPlace[a.place], a)
	}
	mostlyCourse := len(byPlace) > max(1, len(rest))
	for _, place := range slices.Sorted(maps.Keys(byPlace)) {
		group := byPlace[place]
		certain := slices.ContainsFunc(group, func(a attachment) bool { return !a.uncertain })
		// One number under two names, such as a Moodle group's and a participant's, must not merge two entries.
		shared := slices.ContainsFunc(group, func(a attachment) bool { return identity.Fold(a.student) != identity.Fold(group[0].student) })
		if (certain || mostlyCourse) && !shared {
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
