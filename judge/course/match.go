package course

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// match returns the grade of each student of the gradebook, or nil, and reports
// the grades that are left over in f. A grade in the wrong row is worse than a
// missing one, so every doubt leaves the row alone.
func (b gradebook) match(grades []Grade, f *Filled) []*Grade {
	index := b.index()
	sharers := map[string]int{}
	for _, g := range grades {
		sharers[g.Place]++
	}
	// A number that several grades carry is their group's, and not theirs.
	numbered := func(g Grade) bool { return strings.HasPrefix(g.Place, b.system+":") && sharers[g.Place] == 1 }

	claims := make([][]int, len(b.students))
	for i, g := range grades {
		keys := nameKeys(g.Student)
		if numbered(g) {
			keys = []key{{byPlace, g.Place}}
		}
		switch rows := lookUp(index, keys); {
		case len(rows) == 1:
			claims[rows[0]] = append(claims[rows[0]], i)
		case len(rows) > 1:
			f.warnf("%s fits the rows on lines %d and %d, so neither gets the grade; list the student by login or e-mail address in the roster",
				tidy(g.Student), b.students[rows[0]].row.line, b.students[rows[1]].row.line)
		}
	}

	matched, placed := make([]*Grade, len(b.students)), make([]bool, len(grades))
	for at, claimants := range claims {
		if len(claimants) > 1 {
			outcome := "it is left as it was"
			first, second := grades[claimants[0]], grades[claimants[1]]
			if claimants = slices.DeleteFunc(claimants, func(i int) bool { return !numbered(grades[i]) }); len(claimants) == 1 {
				outcome = "it gets the one that carries its number"
			}
			f.warnf("the grades of %s (entry %s) and %s (entry %s) both fit the row of %s; %s",
				tidy(first.Student), quote(first.Entry), tidy(second.Student), quote(second.Entry), b.students[at].name, outcome)
		}
		if len(claimants) == 1 {
			matched[at], placed[claimants[0]] = &grades[claimants[0]], true
		}
	}
	for i, g := range grades {
		if !placed[i] {
			f.Unmatched = append(f.Unmatched, tidy(g.Student))
		}
	}
	return matched
}

// A key is one way to write who a student is.
type key struct {
	kind keyKind
	text string
}

type keyKind int

const (
	byPlace    keyKind = iota
	byLogin            // a login, an e-mail address or a number, whole
	byWords            // the words of a name, in any order
	bySquashed         // the letters of a name, without accents
)

func (b gradebook) index() map[key][]int {
	index := map[key][]int{}
	for i, st := range b.students {
		keys := []key{{byPlace, b.system + ":" + st.number}, {byWords, sortedWords(st.name)}}
		for _, login := range st.logins {
			user, _, _ := strings.Cut(login, "@")
			keys = append(keys, key{byLogin, strings.ToLower(login)}, key{byLogin, strings.ToLower(user)})
		}
		// Rotating the words gives "last first" from "first last" and the reverse,
		// however many words each has.
		const most = 12
		parts := words(strings.ToLower(st.name))
		for turn := range min(len(parts), most) {
			rotated := strings.Join(slices.Concat(parts[turn:], parts[:turn]), "")
			keys = append(keys, key{bySquashed, withoutAccents(rotated)}, key{bySquashed, asCanvasSquashes(rotated)})
		}
		for _, k := range keys {
			if rows := index[k]; k.text != "" && (len(rows) == 0 || rows[len(rows)-1] != i) {
				index[k] = append(rows, i)
			}
		}
	}
	return index
}

// nameKeys returns the readings of a name, from the strictest to the loosest.
func nameKeys(name string) []key {
	name = strings.ToLower(tidy(name))
	return []key{{byLogin, name}, {byWords, sortedWords(name)}, {bySquashed, withoutAccents(strings.Join(words(name), ""))}}
}

// lookUp returns the rows that any of the keys fits. Even a loose fit counts
// against a strict one: "Jose Luis" may have been typed for "José Luis". Only
// a login that cannot be a name settles the matter by itself.
func lookUp(index map[key][]int, keys []key) []int {
	var rows []int
	for _, k := range keys {
		rows = append(rows, index[k]...)
		if len(rows) > 0 && k.kind == byLogin && strings.ContainsAny(k.text, "@0123456789") {
			break
		}
	}
	slices.Sort(rows)
	return slices.Compact(rows)
}

func sortedWords(name string) string {
	parts := words(withoutAccents(strings.ToLower(name)))
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// plainLetters covers the Latin letters that Unicode does not split into a
// letter and an accent.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th", "ı", "i")

// withoutAccents leaves the marks of scripts such as Devanagari, where they are vowels.
func withoutAccents(lower string) string {
	return plainLetters.Replace(strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36F {
			return -1
		}
		return r
	}, norm.NFD.String(lower)))
}

// asCanvasSquashes drops accented letters whole, as the names of downloads do.
// What is left of a name in another script identifies nobody.
func asCanvasSquashes(lower string) string {
	ascii := strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII {
			return -1
		}
		return r
	}, lower)
	if 2*len(ascii) < len(lower) {
		return ""
	}
	return ascii
}
