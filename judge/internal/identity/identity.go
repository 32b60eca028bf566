// Package identity decides which student a name or a number stands for. Where
// several fit it returns them all, or none: it never picks the likeliest.
package identity

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/mazejudge/mazejudge/judge/internal/text"
	"github.com/mazejudge/mazejudge/store/record"
)

// Fold returns the form in which names are compared: trimmed, composed and in lower case.
func Fold(name string) string {
	if !utf8.ValidString(name) {
		name = string(text.ToUTF8([]byte(name)))
	}
	// Going through upper case joins the two forms of sigma.
	return strings.ToLower(strings.ToUpper(norm.NFC.String(strings.TrimSpace(name))))
}

// Garbled reports whether some of a name's letters were lost to an encoding.
func Garbled(name string) bool { return strings.ContainsAny(name, "?\uFFFD") }

// AlikeInASCII reports whether one name is garbled, and both have the same ASCII letters.
func AlikeInASCII(a, b string) bool {
	return (Garbled(a) || Garbled(b)) && asciiLetters(a) != "" && asciiLetters(a) == asciiLetters(b)
}

// Contains reports whether one of two names has all the words of the other, as
// a full name has those of a name without its middle part.
func Contains(a, b string) bool {
	short, long := words(a), words(b)
	if len(short) > len(long) {
		short, long = long, short
	}
	return len(short) > 0 && !slices.ContainsFunc(short, func(word string) bool { return !slices.Contains(long, word) })
}

// Letters returns the letters and digits of a name, in lower case and without accents.
func Letters(name string) string { return strings.Join(words(name), "") }

func sortedWords(name string) string {
	return strings.Join(slices.Sorted(slices.Values(words(name))), " ")
}

// plainLetters covers the Latin letters that Unicode does not split into a
// letter and an accent.
var plainLetters = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d", "ð", "d", "þ", "th")

// Unaccented returns a name in lower case and without accents, but with the marks of scripts such as Devanagari, where they are vowels.
func Unaccented(name string) string {
	plain := strings.Map(func(r rune) rune {
		if r >= 0x300 && r <= 0x36F {
			return -1
		}
		return r
	}, norm.NFKD.String(Fold(name)))
	return plainLetters.Replace(plain)
}

func words(name string) []string {
	return strings.FieldsFunc(Unaccented(name), func(r rune) bool { return !isLetter(r) })
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r) }

// asciiLetters returns "" for a name that is all ASCII, which no encoding
// garbles, and for one in another script, of which too little would be left.
func asciiLetters(name string) string {
	var ascii []rune
	others := 0
	for _, r := range Fold(name) {
		switch {
		case r > unicode.MaxASCII || r == '?':
			others++
		case isLetter(r):
			ascii = append(ascii, r)
		}
	}
	if others == 0 || others > len(ascii) {
		return ""
	}
	return string(ascii)
}

// A Person is one row of a gradebook or a roster.
type Person struct {
	Name   string
	Number string   // in Canvas or Moodle
	Logins []string // and other identifiers that may be used for the name
	Entry  string   // what a roster calls their entry
}

// A key is one way to write who a student is.
type key struct {
	kind keyKind
	text string
}

type keyKind int

const (
	byLogin   keyKind = iota // a login, an e-mail address or a number, whole
	byWords                  // the words of a name, in any order
	byLetters                // the letters of a name, without spaces or accents
	byASCII                  // its ASCII letters alone, if it has others
)

// Match returns, for each name, the indexes of the people whom it fits.
func Match(names []string, class []Person) map[string][]int {
	// Only the keys that are asked for are indexed, so a large class costs no memory.
	index := map[key][]int{}
	for _, name := range names {
		for _, k := range nameKeys(name) {
			index[k] = nil
		}
	}
	for i, p := range class {
		for _, k := range p.keys() {
			if found, wanted := index[k]; wanted && k.text != "" {
				index[k] = append(found, i)
			}
		}
	}

	matches := map[string][]int{}
	for _, name := range names {
		keys := nameKeys(name)
		found := index[keys[byLogin]]
		// Even a loose fit counts against a strict one: "Jose Luis" may have been typed
		// for "José Luis". Only a login that cannot be a name decides by itself.
		if found == nil || !strings.ContainsAny(name, "@0123456789") {
			found = slices.Concat(found, index[keys[byWords]], index[keys[byLetters]])
		}
		if len(found) == 0 {
			found = slices.DeleteFunc(slices.Clone(index[keys[byASCII]]), func(i int) bool { return !Garbled(name) && !Garbled(class[i].Name) })
		}
		if len(found) > 0 {
			matches[name] = slices.Compact(slices.Sorted(slices.Values(found)))
		}
	}
	return matches
}

// nameKeys returns one key of each kind, in the order of the kinds.
func nameKeys(name string) []key {
	return []key{{byLogin, Fold(name)}, {byWords, sortedWords(name)}, {byLetters, Letters(name)}, {byASCII, asciiLetters(name)}}
}

func (p Person) keys() []key {
	keys := []key{{byWords, sortedWords(p.Name)}}
	for _, login := range p.Logins {
		user, _, _ := strings.Cut(login, "@")
		keys = append(keys, key{byLogin, Fold(login)}, key{byLogin, Fold(user)})
	}
	// Rotating the words gives "last first" from "first last" and the reverse,
	// however many words each has.
	const maxRotations = 12
	parts := strings.FieldsFunc(Fold(p.Name), func(r rune) bool { return r <= unicode.MaxASCII && r != '?' && !isLetter(r) || unicode.IsSpace(r) })
	for turn := range min(len(parts), maxRotations) {
		rotated := strings.Join(slices.Concat(parts[turn:], parts[:turn]), "")
		// Some Canvas downloads drop accented letters whole.
		ascii := asciiLetters(rotated)
		keys = append(keys, key{byLetters, Letters(rotated)}, key{byLetters, ascii}, key{byASCII, ascii})
	}
	return keys
}

// NumberOf returns the number under which an entry was last handed in to Canvas
// or Moodle, or "". Older versions do not count, as a newer one may correct them.
func NumberOf(entry record.Entry) string {
	for _, v := range slices.Backward(entry.Versions) {
		if number, ok := v.Origin.StudentNumber(); ok {
			return number
		}
	}
	return ""
}

// A Reading is one way to split the name of a Canvas file into its owner's name and user ID.
type Reading struct{ Name, Number string }

// Origin returns the origin of the file, if this reading is the right one.
func (r Reading) Origin() record.Origin { return record.Canvas.Origin(r.Number) }

// Readings returns the two readings of an ambiguous origin, or nil for any other.
// A group's name may end in a number and a file's may begin with one, so
// team_101_45015_9000105_hw.py is from team, user 101, or from team_101, user
// 45015. Its origin is canvas:team_101_45015.
func Readings(origin record.Origin) []Reading {
	prefix, isCanvas := origin.ID(record.Canvas)
	parts := strings.Split(prefix, "_")
	n := len(parts)
	if !isCanvas || n < 3 {
		return nil
	}
	return []Reading{{strings.Join(parts[:n-2], "_"), parts[n-2]}, {strings.Join(parts[:n-1], "_"), parts[n-1]}}
}

// Resolve returns the reading of each ambiguous origin that the class confirms.
// Origins are those of all submissions, since a student has only one.
//
// The first reading needs the name to agree as well as the number, because a
// group's small number is often some user's too. The second is a group's, whose
// name a gradebook lacks, so its number suffices once the first is ruled out.
func Resolve(origins []record.Origin, class []Person) map[record.Origin]Reading {
	var names []string
	taken := map[record.Origin]bool{}
	for _, origin := range origins {
		taken[origin] = true
		for _, r := range Readings(origin) {
			names = append(names, r.Name)
		}
	}
	if names == nil {
		return nil
	}
	byName := Match(names, class)
	numbers, entries := map[string]bool{}, map[string]bool{}
	for _, p := range class {
		numbers[p.Number], entries[Fold(p.Entry)] = true, true
	}
	confirmed := func(r Reading) bool {
		return r.Name != "" && entries[Fold(r.Name)] || slices.ContainsFunc(byName[r.Name], func(i int) bool { return class[i].Number == r.Number })
	}

	resolved := map[record.Origin]Reading{}
	var open []record.Origin
	for _, origin := range origins {
		switch r := Readings(origin); {
		case r == nil, confirmed(r[0]) && confirmed(r[1]):
		case confirmed(r[1]):
			resolved[origin] = r[1]
		case !confirmed(r[0]):
			open = append(open, origin)
		case !numbers[r[1].Number] || !taken[r[0].Origin()]:
			resolved[origin] = r[0]
		}
	}
	for _, r := range resolved {
		taken[r.Origin()] = true
	}
	for _, origin := range open {
		r := Readings(origin)
		ruledOut := (!numbers[r[0].Number] || taken[r[0].Origin()]) && byName[r[0].Name] == nil
		if ruledOut && numbers[r[1].Number] {
			resolved[origin] = r[1]
		}
	}
	return resolved
}
