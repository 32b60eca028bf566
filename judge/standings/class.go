package standings

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/mazejudge/mazejudge/judge/course"
	"github.com/mazejudge/mazejudge/judge/internal/identity"
)

// A student is one person to be graded.
type student struct {
	course.Member
	standing *Standing // nil if they have no entry in the contest
	listed   bool      // is on the roster
	unlisted bool      // stands in for an entry that the roster leaves out
	unknown  bool      // the roster gives them an entry that does not exist
	byName   bool      // the roster gives the entry's name, not its number
	barred   string    // why they get no speed bonus, or ""
}

// resolveOwners returns the readings of ambiguous places that the roster
// confirms, and lets names find those entries by their owner's name and number.
func (b *Board) resolveOwners(roster []course.Member, names Directory) map[string]identity.Reading {
	var places []string
	for _, s := range b.Standings {
		places = append(places, s.place)
	}
	var class []identity.Person
	for _, m := range roster {
		p := identity.Person{Name: m.Student, Number: m.Entry}
		if _, isOwnName := names.exact[m.Entry]; !isOwnName {
			p.Entry = m.Entry
		}
		class = append(class, p)
	}
	resolved := identity.Resolve(places, class)
	for _, s := range b.Standings {
		names.addAliases(s.Entry, resolved[s.place].Name, resolved[s.place].Number)
	}
	return resolved
}

// enrol pairs students with entries. An entry that no roster claims is its own student.
func (b *Board) enrol(roster []course.Member, names Directory, resolved map[string]identity.Reading) []*student {
	byName := map[string]*Standing{}
	for i := range b.Standings {
		byName[b.Standings[i].Entry] = &b.Standings[i]
	}
	var class []*student
	claimed := map[string]bool{}
	for _, member := range roster {
		s := &student{Member: member, listed: true}
		class = append(class, s)
		if member.Entry == "" {
			continue
		}
		entry, err := names.Find(member.Entry)
		if err != nil {
			s.unknown = true
			b.warn("roster line %d (%s): %v", member.Line, member.Student, err)
			continue
		}
		s.byName = identity.Fold(member.Entry) != identity.NumberOf(entry)
		s.Entry, s.standing, claimed[entry.Name] = entry.Name, byName[entry.Name], true
	}

	if i := slices.IndexFunc(roster, func(m course.Member) bool { return !utf8.ValidString(m.Student + m.Entry) }); i >= 0 {
		b.warn(`roster line %d is not UTF-8, so its names are garbled; set encoding in contest.toml, such as encoding = "windows-1252"`, roster[i].Line)
	}

	var unlisted []string
	for i := range b.Standings {
		s := &b.Standings[i]
		reading, isResolved := resolved[s.place]
		switch {
		case !claimed[s.Entry]:
			class = append(class, &student{Member: course.Member{Student: s.Entry, Entry: s.Entry}, standing: s, unlisted: roster != nil})
			unlisted = append(unlisted, s.Entry)
		case isResolved:
			s.place = reading.Place()
		}
	}
	if roster != nil && len(unlisted) > 0 {
		b.warn("not on the roster: %s", strings.Join(unlisted, ", "))
	}
	return class
}
