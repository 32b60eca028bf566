package score

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/judge/score/course"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Directory finds entries by what people call them.
type Directory struct {
	entries []record.Entry
	folded  []string // the entries' names
	exact   map[string]int
	loose   map[string][]int // by folded name, and by number in the course system
	garbled bool             // some entry's name is
}

// NewDirectory indexes entries.
func NewDirectory(entries []record.Entry) Directory {
	d := Directory{entries: entries, exact: map[string]int{}, loose: map[string][]int{}}
	for i, entry := range entries {
		d.exact[entry.Name], d.garbled = i, d.garbled || identity.Garbled(entry.Name)
		d.folded = append(d.folded, identity.Fold(entry.Name))
		d.addAliases(entry.Name, entry.Name, identity.NumberOf(entry))
	}
	return d
}

func (d Directory) addAliases(entry string, aliases ...string) {
	for _, alias := range aliases {
		key := identity.Fold(alias)
		if key != "" && !slices.Contains(d.loose[key], d.exact[entry]) {
			d.loose[key] = append(d.loose[key], d.exact[entry])
		}
	}
}

// Lookup returns the entry with the given name. Failing that, it takes the only
// one whose name differs in letter case or in garbled letters, or whose student
// has that number.
func (d Directory) Lookup(name string) (_ record.Entry, found bool) {
	if matches := d.matches(name); len(matches) == 1 {
		return d.entries[matches[0]], true
	}
	return record.Entry{}, false
}

func (d Directory) matches(name string) []int {
	if i, ok := d.exact[name]; ok {
		return []int{i}
	}
	matches := d.loose[identity.Fold(name)]
	if matches != nil || !d.garbled && !identity.Garbled(name) {
		return matches
	}
	for i, entry := range d.entries {
		if identity.AlikeInASCII(name, entry.Name) {
			matches = append(matches, i)
		}
	}
	return matches
}

// Find is Lookup with an error that suggests other names.
func (d Directory) Find(name string) (record.Entry, error) {
	matches := d.matches(name)
	if len(matches) == 1 {
		return d.entries[matches[0]], nil
	}
	folded := identity.Fold(name)
	var all, alike, files []string
	for i, entry := range d.entries {
		all = append(all, entry.Name)
		if strings.Contains(d.folded[i], folded) || slices.Contains(matches, i) {
			alike = append(alike, entry.Name)
		}
		// An entry may be named for its folder, and be asked for by its file.
		if n := len(entry.Versions); n > 0 {
			file := path.Base(entry.Versions[n-1].Main)
			if strings.EqualFold(file, path.Base(name)) || strings.EqualFold(strings.TrimSuffix(file, path.Ext(file)), name) {
				files = append(files, fmt.Sprintf("the file %s is the entry %s", file, entry.Name))
			}
		}
	}
	const few = 8
	advice := "`mazejudge leaderboard` lists them"
	switch {
	case len(files) > 0 && len(files) <= few:
		advice = strings.Join(files, "; ")
	case len(alike) > 0 && len(alike) <= few:
		advice = "did you mean " + strings.Join(alike, " or ") + "?"
	case len(all) > 0 && len(all) <= few:
		advice = "there are: " + strings.Join(all, ", ")
	}
	return record.Entry{}, fmt.Errorf("no entry is named %q; %s", name, advice)
}

// courseOrigin returns the origin in Canvas or Moodle from which an entry last came, or "".
func courseOrigin(entry record.Entry) record.Origin {
	for _, v := range slices.Backward(entry.Versions) {
		if v.Origin.IsStudent() && !v.Removed {
			return v.Origin
		}
	}
	return ""
}

// personOf returns an entry's name without the number that a second student of one name is given.
func personOf(entry string, origin record.Origin) string {
	if number, ok := origin.StudentNumber(); ok {
		return strings.TrimSuffix(entry, "-"+number)
	}
	return entry
}

// Owners returns, for each student, the entry that has their number in Canvas, or else that only their
// name fits, or "". It also reports whether some entry is left without a student.
func Owners(entries []record.Entry, class []course.Member) (owned []string, unclaimed bool) {
	people, byOrigin := make([]identity.Person, len(class)), map[record.Origin][]int{}
	for i, m := range class {
		people[i] = identity.Person{Name: m.Student, Logins: []string{m.Student}}
		if m.Origin != "" {
			byOrigin[m.Origin] = []int{i}
		}
	}
	var names []string
	for _, e := range entries {
		names = append(names, personOf(e.Name, courseOrigin(e)))
	}
	byName, claims := identity.Match(names, people), make([][]string, len(class))
	for i, e := range entries {
		fitting := byName[names[i]]
		if _, inCanvas := courseOrigin(e).ID(record.Canvas); inCanvas && len(byOrigin) > 0 {
			fitting = byOrigin[courseOrigin(e)]
		}
		if len(fitting) == 1 {
			claims[fitting[0]] = append(claims[fitting[0]], e.Name)
		}
	}
	owned, left := make([]string, len(class)), len(entries)
	for i, claimed := range claims {
		if len(claimed) == 1 {
			owned[i], left = claimed[0], left-1
		}
	}
	return owned, left > 0
}

// directory indexes the entries, and returns the readings of ambiguous origins that
// the roster confirms. Those entries are found by their owner's name and number too.
func (f *Facts) directory() (Directory, map[record.Origin]identity.Reading) {
	names := NewDirectory(f.Entries)
	graded := slices.DeleteFunc(slices.Clone(f.Entries), func(e record.Entry) bool { return !isGraded(e) })
	var origins []record.Origin
	for _, e := range graded {
		origins = append(origins, courseOrigin(e))
	}
	var class []identity.Person
	for _, m := range f.Roster {
		p := identity.Person{Name: m.Student, Number: m.Entry}
		if _, isOwnName := names.exact[m.Entry]; !isOwnName {
			p.Entry = m.Entry
		}
		class = append(class, p)
	}
	resolved := identity.Resolve(origins, class)
	for i, e := range graded {
		names.addAliases(e.Name, resolved[origins[i]].Name, resolved[origins[i]].Number)
	}
	return names, resolved
}
