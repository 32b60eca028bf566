package identity

import (
	"slices"
	"strings"
	"unicode"
)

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
