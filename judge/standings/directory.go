package standings

import (
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"github.com/mazejudge/mazejudge/store/record"
)

// A Directory finds entries by what people call them.
type Directory struct {
	entries []record.Entry
	exact   map[string]int
	loose   map[string][]int // by folded name, and by number in the course system
}

// NewDirectory indexes entries.
func NewDirectory(entries []record.Entry) Directory {
	d := Directory{entries, map[string]int{}, map[string][]int{}}
	for i, entry := range entries {
		d.exact[entry.Name] = i
		keys := []string{fold(entry.Name)}
		for _, v := range entry.Versions {
			if number, ok := StudentNumber(v.Place); ok && !slices.Contains(keys, number) {
				keys = append(keys, number)
			}
		}
		for _, key := range keys {
			d.loose[key] = append(d.loose[key], i)
		}
	}
	return d
}

// StudentNumber returns the Canvas user or Moodle participant number in a place.
func StudentNumber(place string) (string, bool) {
	system, number, _ := strings.Cut(place, ":")
	return number, system == "canvas" || system == "moodle"
}

// Find returns the entry with the given name. Failing that, it takes the only
// one whose name differs in letter case, or whose student has that number.
func (d Directory) Find(name string) (record.Entry, error) {
	if i, ok := d.exact[name]; ok {
		return d.entries[i], nil
	}
	if matches := d.loose[fold(name)]; len(matches) == 1 {
		return d.entries[matches[0]], nil
	}
	var all, alike []string
	for _, entry := range d.entries {
		all = append(all, entry.Name)
		if strings.Contains(fold(entry.Name), fold(name)) {
			alike = append(alike, entry.Name)
		}
	}
	const few = 8
	switch {
	case len(alike) > 0 && len(alike) <= few:
		return record.Entry{}, fmt.Errorf("no entry is named %q; did you mean %s?", name, strings.Join(alike, " or "))
	case len(all) > 0 && len(all) <= few:
		return record.Entry{}, fmt.Errorf("no entry is named %q; there are: %s", name, strings.Join(all, ", "))
	}
	return record.Entry{}, fmt.Errorf("no entry is named %q; `mazejudge leaderboard` lists them", name)
}

func fold(name string) string { return cases.Fold().String(norm.NFC.String(strings.TrimSpace(name))) }
