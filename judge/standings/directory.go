package standings

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mazejudge/mazejudge/judge/internal/identity"
	"github.com/mazejudge/mazejudge/store/record"
)

// A Directory finds entries by what people call them.
type Directory struct {
	entries []record.Entry
	folded  []string // the entries' names
	exact   map[string]int
	loose   map[string][]int // by folded name, and by number in the course system
}

// NewDirectory indexes entries.
func NewDirectory(entries []record.Entry) Directory {
	d := Directory{entries: entries, exact: map[string]int{}, loose: map[string][]int{}}
	for i, entry := range entries {
		d.exact[entry.Name] = i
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

// StudentNumber returns the Canvas user or Moodle participant number in a place.
func StudentNumber(place string) (string, bool) { return identity.Number(place) }

// Find returns the entry with the given name. Failing that, it takes the only
// one whose name differs in letter case or in garbled letters, or whose student
// has that number.
func (d Directory) Find(name string) (record.Entry, error) {
	if i, ok := d.exact[name]; ok {
		return d.entries[i], nil
	}
	folded := identity.Fold(name)
	matches := d.loose[folded]
	if len(matches) == 1 {
		return d.entries[matches[0]], nil
	}
	var all, alike []string
	for i, entry := range d.entries {
		if d.loose[folded] == nil && identity.AlikeInASCII(name, entry.Name) {
			matches = append(matches, i)
		}
		all = append(all, entry.Name)
		if strings.Contains(d.folded[i], folded) || slices.Contains(matches, i) {
			alike = append(alike, entry.Name)
		}
	}
	const few = 8
	advice := "`mazejudge leaderboard` lists them"
	switch {
	case len(matches) == 1:
		return d.entries[matches[0]], nil
	case len(alike) > 0 && len(alike) <= few:
		advice = "did you mean " + strings.Join(alike, " or ") + "?"
	case len(all) > 0 && len(all) <= few:
		advice = "there are: " + strings.Join(all, ", ")
	}
	return record.Entry{}, fmt.Errorf("no entry is named %q; %s", name, advice)
}
